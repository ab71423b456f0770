# What R asks of any fitted model, for a result and for an effect.

coefficient_rows <- function(x) {
  rows <- .Call(c_parse_json, run_result("coefficients", x)$json)
  if (length(rows) == 0) fail("this network has tables of probabilities, and no coefficients")
  rows <- records(rows, names(rows[[1]]))
  child <- paste0(rows$variable, ifelse(is.na(rows$state), "", paste0("=", rows$state)))
  case <- ifelse(nzchar(rows$given), paste(" |", rows$given), "")
  cbind(rows, name = paste0(child, " ~ ", rows$term, case))
}

coef.imset <- function(object, ...) {
  rows <- coefficient_rows(object)
  stats::setNames(rows$estimate, rows$name)
}

confint.imset <- function(object, parm, level = 0.95, ...) {
  rows <- coefficient_rows(object)
  intervals(rows, rows$name, level)[parm, , drop = FALSE]
}

logLik.imset <- function(object, newdata = NULL, ...) {
  rows <- if (!is.null(newdata)) as_source(newdata, "newdata", known_states(object))
  reply <- run_job("likelihood", list(graph = as_graph(object), new = rows), table_of(object))
  found <- .Call(c_parse_json, reply$json)
  structure(found$log_likelihood, df = found$parameters, nobs = found$rows, class = "logLik")
}

simulate.imset <- function(object, nsim = 1, seed = NULL, ...) {
  # So that set.seed() decides, as it does for other models.
  imset_sample(object, nsim, seed = seed %||% sample.int(.Machine$integer.max, 1), ...)
}

# An effect's estimates as a data frame, in which `adjust_for` is a list.
estimate_rows <- function(estimates) {
  rows <- records(estimates, setdiff(names(estimates[[1]]), c("adjust_for", "interval")))
  rows$lower <- vapply(estimates, function(row) row$interval[[1]] %||% NA_real_, numeric(1))
  rows$upper <- vapply(estimates, function(row) row$interval[[2]] %||% NA_real_, numeric(1))
  rows$adjust_for <- lapply(estimates, function(row) as.character(row$adjust_for))
  rows
}

estimate_names <- function(rows) {
  state <- ifelse(is.na(rows$state), "", paste0(": ", rows$state))
  paste0(rows$contrast, state, ifelse(nzchar(rows$directions), paste(" if", rows$directions), ""))
}

coef.imset_effect <- function(object, ...) {
  stats::setNames(object$estimates$estimate, estimate_names(object$estimates))
}

confint.imset_effect <- function(object, parm, level = 0.95, ...) {
  intervals(object$estimates, estimate_names(object$estimates), level)[parm, , drop = FALSE]
}

intervals <- function(rows, names, level) {
  degrees <- replace(rows$degrees_of_freedom, is.na(rows$degrees_of_freedom), Inf)
  half <- rows$standard_error * stats::qt(0.5 + level / 2, degrees)
  ends <- paste(format(50 + c(-50, 50) * level, trim = TRUE, digits = 3), "%")
  matrix(c(rows$estimate - half, rows$estimate + half), ncol = 2, dimnames = list(names, ends))
}
