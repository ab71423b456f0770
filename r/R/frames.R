# Data frames as plain vectors and factors.

# A frame for the library, or a path. New rows come with `states`, the training table's by name.
as_source <- function(data, argument, states = list()) {
  if (is.character(data) && length(data) == 1 && is.null(dim(data))) {
    return(path.expand(data))
  }
  if (is.matrix(data) && !is.table(data)) data <- as.data.frame(data)
  if (!is.data.frame(data)) {
    cause <- "`%s` must be a data frame, a matrix or a path, not %s"
    fail(sprintf(cause, argument, class(data)[1]), "argument")
  }
  given <- names(data) %||% character(length(data))
  given <- utf8(replace(given, is.na(given), ""), "a column's name")
  columns <- Map(plain_column, unclass(data), given, MoreArgs = list(states, nrow(data)))
  ordered <- given[vapply(unclass(data), is.ordered, logical(1))]
  structure(columns, names = given, ordered = ordered, class = "imset_frame")
}

plain_column <- function(column, name, states, rows) {
  # It is no error if it is left out, which the library knows.
  unreadable <- function(holds) structure(logical(rows), unreadable = holds)
  # `scale` returns a matrix of one column.
  if (is.matrix(column) && ncol(column) == 1) dim(column) <- NULL
  column <- from_times(column)
  if (inherits(column, "haven_labelled")) column <- from_labelled(column, states[[name]])
  if (length(dim(column)) > 1) {
    return(unreadable("a table"))
  }
  if (!typeof(column) %in% c("logical", "integer", "double", "character")) {
    return(unreadable(if (is.list(column)) "lists" else paste(typeof(column), "values")))
  }
  plain <- plain_vector(column)
  text <- if (is.character(plain)) plain else levels(plain) %||% character()
  if (all(validUTF8(text))) plain else unreadable("text that is not valid UTF-8 (see iconv)")
}

plain_vector <- function(column) {
  if (is.factor(column)) {
    # A level that is NA, as `addNA` makes, is a gap.
    kept <- levels(column)[!is.na(levels(column))]
    codes <- match(levels(column), kept)[as.integer(column)]
    return(structure(codes, levels = recoded(kept), ordered = if (is.ordered(column)) TRUE))
  }
  cells <- as.vector(unclass(column))
  # The bits of each double are an integer's, which R can read only with bit64 loaded.
  if (inherits(column, "integer64")) attr(cells, "integer64") <- TRUE
  if (is.character(cells)) recoded(cells) else cells
}

# The seconds in each part of a period, as lubridate counts them.
period_parts <- c(year = 31557600, month = 2629800, day = 86400, hour = 3600, minute = 60)

# Moments as ISO text, and lengths of time as seconds. Any other column stays as it is.
from_times <- function(column) {
  if (isS4(column) && class(column)[1] == "Period") {
    parts <- Map(`*`, attributes(column)[names(period_parts)], period_parts)
    Reduce(`+`, parts, column@.Data)
  } else if (inherits(column, "Date")) {
    format(column, "%Y-%m-%d")
  } else if (inherits(column, "POSIXt")) {
    sub(" 00:00:00$", "", moments(as.numeric(as.POSIXct(column))))
  } else if (inherits(column, "nanotime")) {
    format(column)
  } else if (inherits(column, "difftime")) {
    as.numeric(column, units = "secs")
  } else {
    column
  }
}

# To the microsecond, which is all that a double holds. R's `%OS6` would truncate 0.1 to 0.099999.
moments <- function(seconds) {
  micro <- round(seconds %% 1 * 1e6)
  whole <- floor(seconds) + (micro %in% 1e6)
  text <- format(.POSIXct(whole, "UTC"), "%Y-%m-%d %H:%M:%S")
  is_finer <- which(micro %% 1e6 > 0)
  replace(text, is_finer, sprintf("%s.%06d", text[is_finer], micro[is_finer]))
}

# SPSS's and Stata's codes. Those declared missing are gaps. A column with a label for every other
# value is a factor; one with only some, such as the ends of a scale or a top code, stays numbers.
# New rows follow the training table, whatever values they happen to hold.
from_labelled <- function(column, states) {
  span <- attr(column, "na_range")
  is_gap <- function(codes) {
    is_within <- if (is.null(span)) FALSE else codes >= span[1] & codes <= span[2]
    is.na(codes) | codes %in% attr(column, "na_values") | is_within
  }
  codes <- as.vector(unclass(column))
  codes[is_gap(codes)] <- NA
  labels <- attr(column, "labels", exact = TRUE)
  labels <- sort(labels[!is_gap(labels)])
  words <- make.unique(as.character(names(labels)), sep = " ")
  is_factor <- if (is.null(states)) all(codes %in% c(labels, NA)) else any(words %in% states)
  if (length(labels) == 0 || !is_factor) {
    return(codes)
  }
  others <- setdiff(codes, c(labels, NA))
  factor(codes, levels = c(labels, others), labels = c(words, others))
}

# Each variable's states in a result or in a frame for the library. A measurement has none.
known_states <- function(x) {
  if (inherits(x, "imset")) {
    states <- lapply(x$schema$variables, function(variable) as.character(variable[["states"]]))
    return(stats::setNames(states, x$variables[seq_along(states)]))
  }
  if (inherits(x, "imset_frame")) lapply(x, function(column) as.character(levels(column)))
}

recoded <- function(text) {
  text <- as.character(text)
  # Valid UTF-8 of no declared encoding is UTF-8, in the C locale too.
  is_unmarked <- Encoding(text) == "unknown"
  if (l10n_info()[["Latin-1"]]) is_unmarked[] <- FALSE
  replace(text, !is_unmarked, enc2utf8(text[!is_unmarked]))
}

utf8 <- function(text, what) {
  text <- recoded(text)
  if (!all(validUTF8(text))) {
    fail(paste(what, "is not valid UTF-8: convert it with iconv()"), "input")
  }
  text
}

# A list of JSON objects, with NA where one lacks a field.
records <- function(rows, fields) {
  column <- function(field) unlist(lapply(rows, function(row) row[[field]] %||% NA)) %||% logical()
  list2DF(sapply(fields, column, simplify = FALSE))
}

# A list of pairs, in the form of bnlearn's arcs.
arc_matrix <- function(pairs) {
  ends <- as.character(unlist(pairs))
  matrix(ends, ncol = 2, byrow = TRUE, dimnames = list(NULL, c("from", "to")))
}
