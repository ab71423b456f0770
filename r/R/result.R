# A learned network: the fields of the JSON result, and its text, which the library reads back.

new_result <- function(reply) {
  fields <- .Call(c_parse_json, reply$json)
  fields$arcs <- arc_matrix(fields[["dag"]])
  fields$essential_arrows <- arc_matrix(fields$essential_graph$directed)
  fields$essential_lines <- arc_matrix(fields$essential_graph$undirected)
  fields[c("arrows", "lines")] <- printed_edges(fields)
  if (!is.null(fields[["edge_support"]])) {
    losses <- c("from", "to", "loss_if_absent", "loss_if_not_directed")
    fields$edge_support <- records(fields$edge_support, losses)
  }
  if (!is.null(fields[["bootstrap"]])) {
    shares <- c("from", "to", "strength", "direction")
    fields$bootstrap$strengths <- records(fields$bootstrap$strengths, shares)
  }
  fields$notes <- notes_of(reply)
  fields$json <- reply$json
  ordered <- fields$variables[squished(fields$variables) %in% squished(reply$ordered)]
  structure(fields, table = reply$table, ordered = ordered, class = "imset")
}

# The arrows and the lines of the text: the knowledge or the score may direct a line of the class.
printed_edges <- function(fields) {
  directed <- arc_matrix(fields[c("knowledge_arrows", "score_arrows", "model_arrows")])
  arrows <- rbind(fields$essential_arrows, directed)
  places <- matrix(match(arrows, fields$variables), ncol = 2)
  lines <- fields$essential_lines
  is_directed <- has_arcs(rbind(directed, directed[, 2:1, drop = FALSE]), lines)
  list(arrows[order(places[, 1], places[, 2]), , drop = FALSE], lines[!is_directed, , drop = FALSE])
}

# The text of each note, named by its kind.
notes_of <- function(reply) {
  stats::setNames(as.character(reply$notes), unlist(reply$note_kinds))
}

# What the reader's tidying of a name leaves as it was.
squished <- function(names) trimws(gsub("[[:space:][:cntrl:]]+", " ", names))

# The variables that were ordered factors.
ordered_variables <- function(x) {
  if (inherits(x, "imset")) attr(x, "ordered", exact = TRUE)
}

# Columns that a result gave, ordered if those that it was learned from were.
with_order <- function(columns, x) {
  for (name in intersect(names(Filter(is.factor, columns)), ordered_variables(x))) {
    columns[[name]] <- factor(columns[[name]], levels(columns[[name]]), ordered = TRUE)
  }
  columns
}

# The table that a result was learned from, which lasts as long as the session.
table_of <- function(x) {
  if (inherits(x, "imset")) attr(x, "table", exact = TRUE)
}

run_result <- function(command, x, ...) {
  if (!inherits(x, "imset")) fail("`x` must be a result of imset()", "argument")
  run_job(command, list(result = list(json = x$json), ...), table_of(x))
}

read_imset <- function(path) {
  new_result(run_job("load", list(result = path.expand(path))))
}

write_imset <- function(x, path, focus = NULL) {
  run_result("save", x, path = path, focus = focus)
  invisible(x)
}

print.imset <- function(x, ...) {
  cat(run_result("render", x, format = "text")$text)
  print_notes(x$notes)
  invisible(x)
}

print_notes <- function(notes) {
  if (length(notes) > 0) cat("\nNotes:", strwrap(notes, indent = 2, exdent = 4), sep = "\n")
}

summary.imset <- function(object, ...) {
  ends <- function(arcs, side) as.vector(table(factor(arcs[, side], object$variables)))
  schema <- object$schema$variables
  variables <- data.frame(
    variable = object$variables,
    kind = if (is.null(schema)) NA else records(schema, "kind")$kind,
    arrows_in = ends(object$arrows, "to"),
    arrows_out = ends(object$arrows, "from"),
    lines = ends(object$lines, 1:2)
  )
  text <- run_result("render", object, format = "text")$text
  parts <- list(text = text, variables = variables, notes = object$notes)
  structure(c(object[c("status", "score", "bound")], parts), class = "summary.imset")
}

print.summary.imset <- function(x, ...) {
  cat(x$text, "\n", sep = "")
  print(x$variables, row.names = FALSE)
  print_notes(x$notes)
  invisible(x)
}

predict.imset <- function(object, newdata = NULL, target,
                          type = c("distribution", "response"), ...) {
  type <- match.arg(type)
  found <- imset_predict(object, new = newdata, target = target, ...)
  if (type == "distribution") {
    return(found)
  }
  found <- found[seq_along(found) > length(list(...)[["keep"]])]
  if (identical(names(found), c("mean", "sd"))) {
    return(found$mean)
  }
  likeliest <- names(found)[max.col(found, "first")]
  factor(likeliest, levels = names(found), ordered = target %in% ordered_variables(object))
}
