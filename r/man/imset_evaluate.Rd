\name{imset_evaluate}
\alias{imset_evaluate}
\alias{imset_compare}
\alias{imset_cv}
\title{Judge Graphs and Settings}
\description{
\code{imset_evaluate} scores a given graph. \code{imset_compare} measures how far one equivalence
class is from another. \code{imset_cv} gives the held-out log-likelihood of each setting.
}
\usage{
imset_evaluate(graph, data, ..., test = NULL)
imset_compare(graph, truth, ...)
imset_cv(data, ...)
}
\arguments{
\item{graph, truth}{A result, a \code{bn} or \code{bn.fit} object, arcs in two columns, a model
  string such as \code{"[a][b|a]"}, or the path of a graph file.}
\item{data}{A data frame or a path.}
\item{test}{Held-out rows, whose log-likelihood is wanted too.}
\item{...}{\link[=imset-options]{Options}. \code{imset_cv} takes \code{folds}, and its \code{score}, \code{ess},
  \code{penalty} and \code{max_parents} may be vectors. \code{imset_compare} takes
  \code{as_printed = TRUE} to compare edges as they stand.}
}
\value{
A list with the fields of the command line's JSON and \code{notes}: \code{score} and
\code{local_scores}; \code{shd} and other distances; or the data frame \code{trials}, whose best row
is \code{best}.
}
\examples{
result <- imset(iris, threads = 2)
imset_evaluate(result, iris, threads = 2)$local_scores
imset_compare(imset_learn(iris, "hill-climb", threads = 2), result)$shd
imset_cv(iris[1:4], max_parents = 1:2, threads = 2)
}
