# One function for each command.

imset <- function(data, ...) {
  new_result(run_on("solve", data, ...))
}

imset_learn <- function(data, algorithm, ...) {
  new_result(run_on("learn", data, algorithm = algorithm, ...))
}

imset_bootstrap <- function(data, replicates, ...) {
  new_result(run_on("bootstrap", data, replicates = replicates, ...))
}

imset_cv <- function(data, ...) {
  found <- new_figures(run_on("cv", data, ...))
  settings <- c("score", "ess", "penalty", "edge_penalty", "max_parents")
  fields <- c("log_likelihood", "standard_error", "edges", "status")
  found$trials <- records(found$trials, c(settings, fields))
  found$trials$max_parents[is.na(found$trials$max_parents)] <- Inf
  found$best <- found$best + 1
  found
}

imset_inspect <- function(data, ...) {
  new_figures(run_on("inspect", data, ...))
}

imset_export <- function(data, path, ...) {
  invisible(run_on("export", data, path = path, ...)$text)
}

imset_evaluate <- function(graph, data, ..., test = NULL) {
  data <- as_source(data, "data")
  test <- if (!is.null(test)) as_source(test, "test", known_states(data))
  arguments <- list(graph = as_graph(graph, "graph"), data = data, test = test, ...)
  found <- new_figures(run_job("evaluate", arguments))
  found$local_scores <- unlist(found$local_scores)
  found
}

imset_compare <- function(graph, truth, ...) {
  graphs <- list(graph = as_graph(graph, "graph"), truth = as_graph(truth, "truth"))
  new_figures(run_job("compare", c(graphs, list(...))))
}

imset_effect <- function(graph, data, cause, outcome, ...) {
  data <- as_source(data, "data", known_states(graph))
  asked <- options_of(cause = cause, outcome = outcome, ...)
  reply <- run_job("effect", c(list(graph = as_graph(graph, "graph"), data = data), asked))
  found <- new_figures(reply)
  found$estimates <- estimate_rows(found$estimates)
  structure(found, class = c("imset_effect", class(found)))
}

imset_impute <- function(graph, data = NULL, ..., new = NULL) {
  training <- if (!is.null(data)) as_source(data, "data", known_states(graph))
  rows <- if (!is.null(new)) as_source(new, "new", known_states(training %||% graph))
  arguments <- list(graph = as_graph(graph, "graph"), data = training, new = rows, ...)
  reply <- run_job("impute", arguments, table_of(graph))
  if (is.character(rows %||% training)) {
    return(invisible(NULL))
  }
  copies <- lapply(.Call(c_parse_json, reply$json), filled, new %||% data)
  if (is.null(arguments[["draws"]])) copies[[1]] else copies
}

imset_predict <- function(graph, data = NULL, new = NULL, target, ...) {
  data <- if (!is.null(data)) as_source(data, "data", known_states(graph))
  rows <- if (!is.null(new)) as_source(new, "new", known_states(data %||% graph))
  arguments <- list(graph = as_graph(graph, "graph"), data = data, new = rows, target = target, ...)
  found <- list2DF(run_job("predict", arguments, table_of(graph))$columns)
  if (is.data.frame(new)) {
    # The columns that are kept have their own types.
    for (place in which(vapply(found, is.factor, logical(1)) & names(found) %in% names(new))) {
      found[[place]] <- new[[names(found)[place]]][seq_len(nrow(found))]
    }
  }
  if (is.data.frame(new) && .row_names_info(new) > 0) {
    # A last row of totals is left out.
    row.names(found) <- row.names(new)[seq_len(nrow(found))]
  }
  found
}

imset_sample <- function(network, rows, ...) {
  arguments <- list(network = as_graph(network, "network"), rows = rows, ...)
  with_order(list2DF(run_job("sample", arguments, table_of(network))$columns), network)
}

# The dots keep an option from matching these by a part of their names.
run_on <- function(.command, .data, ...) {
  run_job(.command, c(list(data = as_source(.data, "data")), options_of(...)))
}

new_figures <- function(reply) {
  fields <- .Call(c_parse_json, reply$json)
  fields[c("notes", "json", "text")] <- list(notes_of(reply), reply$json, reply$text)
  structure(fields, class = "imset_figures")
}

print.imset_figures <- function(x, ...) {
  cat(x$text)
  invisible(x)
}
