# A result as bnlearn's objects.

need_bnlearn <- function() {
  if (!requireNamespace("bnlearn", quietly = TRUE)) {
    fail("this needs bnlearn: install.packages(\"bnlearn\")")
  }
}

# bnlearn's own generics, so that it does not matter which package was attached last.
as.bn <- function(x, ...) {
  need_bnlearn()
  bnlearn::as.bn(x, ...)
}

as.bn.fit <- function(x, ...) {
  need_bnlearn()
  bnlearn::as.bn.fit(x, ...)
}

to_bn <- function(x, ..., essential = FALSE) {
  if (is.null(x[["dag"]]) && !essential) {
    fail("no DAG fits this graph; `essential = TRUE` gives it as it is")
  }
  graph <- bnlearn::empty.graph(x$variables)
  arcs <- if (essential) rbind(x$arrows, x$lines, x$lines[, 2:1, drop = FALSE]) else x$arcs
  bnlearn::arcs(graph, check.cycles = FALSE) <- arcs
  graph
}

to_bn_fit <- function(x, ...) {
  nodes <- .Call(c_parse_json, run_result("network", x)$json)$nodes
  names(nodes) <- records(nodes, "name")$name
  graph <- to_bn(x)
  local <- function(node) {
    parents <- bnlearn::parents(graph, node$name)
    if (node$kind == "softmax" || !is.null(node$cuts)) {
      fail(paste0(
        "bnlearn has no distribution for `", node$name, "`, whose states depend on a measurement; ",
        "learn with `score = \"bic-cg\"`"
      ))
    }
    distribution <- if (node$kind == "table") table_for else regression_for
    distribution(node, nodes, parents)
  }
  tables <- names(Filter(function(node) node$kind == "table", nodes))
  ordinal <- intersect(ordered_variables(x), tables)
  # bnlearn refuses an empty list of ordinal nodes.
  arguments <- c(list(graph, lapply(nodes, local)), if (length(ordinal)) list(ordinal = ordinal))
  do.call(bnlearn::custom.fit, arguments)
}

# Our last parent varies fastest, and bnlearn's first. This gives our places in its order.
configurations <- function(ours, theirs, nodes) {
  if (length(ours) == 0) {
    return(1)
  }
  sizes <- vapply(nodes[rev(ours)], function(node) length(node$states), numeric(1))
  as.vector(aperm(array(seq_len(prod(sizes)), sizes), match(theirs, rev(ours))))
}

table_for <- function(node, nodes, parents) {
  states <- lapply(nodes[c(node$name, parents)], `[[`, "states")
  rows <- node$probabilities[configurations(unlist(node$parents), parents, nodes)]
  as.table(array(unlist(rows), unname(lengths(states)), states))
}

regression_for <- function(node, nodes, parents) {
  given <- unlist(node$given)
  equations <- node$equations[configurations(given, intersect(parents, given), nodes)]
  slopes <- function(equation) c(equation$intercept, unlist(equation$coefficients))
  terms <- c("(Intercept)", as.character(records(node$terms, "variable")$variable))
  coefficients <- matrix(unlist(lapply(equations, slopes)), length(terms), dimnames = list(terms))
  coefficients <- coefficients[c(terms[1], setdiff(parents, given)), , drop = FALSE]
  if (length(given) == 0) coefficients <- stats::setNames(coefficients[, 1], rownames(coefficients))
  list(coef = coefficients, sd = records(equations, "sd")$sd)
}

as.bn.strength <- function(x) {
  if (!inherits(x, "imset") || is.null(x[["bootstrap"]])) {
    fail("`x` must be a result of imset_bootstrap()", "argument")
  }
  # A pair that no replicate joined is not listed, and bnlearn wants every one.
  pairs <- expand.grid(to = x$variables, from = x$variables, stringsAsFactors = FALSE)
  pairs <- pairs[pairs$from != pairs$to, c("from", "to")]
  key <- function(arcs) paste(match(arcs$from, x$variables), match(arcs$to, x$variables))
  listed <- x$bootstrap$strengths
  for (share in c("strength", "direction")) {
    pairs[[share]] <- 0
    pairs[[share]][match(key(listed), key(pairs))] <- listed[[share]]
  }
  row.names(pairs) <- NULL
  structure(
    pairs,
    nodes = x$variables, method = "bootstrap", threshold = x$bootstrap$threshold,
    class = c("bn.strength", "data.frame")
  )
}
