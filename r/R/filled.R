# A copy of the user's frame with some cells filled, and every other cell and type as it was.

# Each filling has a `column`, its `rows` and their `values`; all count from 0. For each row, `like`
# may name one that holds the same state.
filled <- function(fillings, data) {
  for (filling in fillings) {
    place <- filling$column + 1
    if (is.matrix(data)) {
      data[, place] <- filled_column(data[, place], filling)
    } else {
      data[[place]] <- filled_column(data[[place]], filling)
    }
  }
  data
}

filled_column <- function(column, filling) {
  rows <- unlist(filling$rows) + 1
  like <- vapply(filling$like, function(row) row %||% NA_real_, numeric(1)) + 1
  is_new <- is.na(like)
  if (!all(is_new)) column[rows[!is_new]] <- column[like[!is_new]]
  if (!any(is_new)) {
    return(column)
  }
  values <- unlist(filling$values[is_new])
  if (is.factor(column)) {
    values <- as.character(values)
    levels(column) <- union(levels(column), values)
  } else if (!is.character(column)) {
    values <- utils::type.convert(values, as.is = TRUE)
    if (inherits(column, "difftime")) values <- as.difftime(values, units = "secs")
  }
  column[rows[is_new]] <- values
  column
}
