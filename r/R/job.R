# A call into the library. It runs on threads of its own, while R waits and listens for Ctrl-C.

# The commands that have something to give when they are cut short.
searches <- c("solve", "learn", "bootstrap", "cv")

run_job <- function(command, arguments, table = NULL) {
  arguments <- checked_arguments(arguments)
  progress <- progress_line(arguments[["progress"]] %||% getOption("imset.progress", interactive()))
  arguments[["progress"]] <- NULL
  is_frame <- vapply(arguments, inherits, logical(1), "imset_frame")
  values <- Map(plain_argument, arguments[!is_frame], names(arguments)[!is_frame])
  job <- .Call(c_job_start, command, values, arguments[is_frame], table)
  on.exit({
    .Call(c_job_interrupt, job)
    progress$clear()
  })
  interrupt <- tryCatch(wait_for(job, progress$show), interrupt = identity)
  if (!is.null(interrupt)) {
    .Call(c_job_interrupt, job)
    wait_for(job, progress$show)
  }
  progress$clear()
  parts <- .Call(c_job_finish, job)
  reply <- c(parts$plain, parts[c("columns", "table")])
  if (!is.null(interrupt)) {
    if (!is.null(reply$failure) || !command %in% searches) {
      signalCondition(interrupt)
      invokeRestart("abort")
    }
    caution("interrupted: this is the best that was found so far", "imset_interrupted")
  }
  for (message in reply$warnings) caution(message)
  if (!is.null(reply$failure)) fail(reply$failure$message, reply$failure$kind)
  reply$ordered <- attr(arguments[["data"]], "ordered")
  reply
}

wait_for <- function(job, show) {
  while (!is.null(state <- .Call(c_job_wait, job))) show(state$words, state$share)
  NULL
}

checked_arguments <- function(arguments) {
  given <- names(arguments)
  if (!all(nzchar(given))) fail("every option must have a name", "argument")
  if (anyDuplicated(given)) {
    fail(sprintf("`%s` is given twice", given[anyDuplicated(given)]), "argument")
  }
  Filter(Negate(is.null), arguments)
}

plain_argument <- function(value, name) {
  if (name %in% c("set", "given") && !is.null(names(value))) value <- as.list(value)
  if (is.list(value)) {
    return(lapply(value, plain_argument, name))
  }
  if (is.factor(value)) value <- as.character(value)
  if (!is.null(value) && !is.atomic(value) || is.complex(value) || is.raw(value)) {
    fail(sprintf("`%s` cannot be a %s", name, class(value)[1]), "argument")
  }
  if (anyNA(value)) fail(sprintf("`%s` cannot be NA", name), "argument")
  if (!is.character(value)) {
    return(value)
  }
  utf8(if (name %in% path_arguments) path.expand(value) else value, sprintf("`%s`", name))
}

# It appears once a call has taken a moment, and leaves nothing behind.
progress_line <- function(wanted, quiet_seconds = 0.5, cells = 20) {
  force(wanted)
  started <- Sys.time()
  state <- new.env()
  state$width <- 0
  show <- function(words, share) {
    seconds <- as.numeric(Sys.time() - started, units = "secs")
    if (isTRUE(wanted) && seconds >= quiet_seconds) {
      places <- seq_len(cells)
      marker <- 1 + floor(5 * seconds) %% cells
      lit <- if (is.null(share)) places == marker else places <= share * cells
      bar <- paste(ifelse(lit, "#", "-"), collapse = "")
      line <- sprintf("[%s] %.0fs %s", bar, seconds, gsub(" +", " ", words))
      line <- substr(line, 1, getOption("width") - 1)
      state$width <- max(state$width, nchar(line))
      cat("\r", formatC(line, width = -state$width), sep = "", file = stderr())
    }
  }
  clear <- function() {
    if (state$width > 0) cat("\r", strrep(" ", state$width), "\r", sep = "", file = stderr())
    state$width <- 0
  }
  list(show = show, clear = clear)
}

fail <- function(message, kind = "usage") {
  stop(errorCondition(message, class = c(paste0("imset_", kind, "_error"), "imset_error")))
}

caution <- function(message, class = NULL) {
  warning(warningCondition(message, class = c(class, "imset_warning")))
}

# Base R has it only from 4.4.
`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value
