\name{as.bn}
\alias{as.bn}
\alias{as.bn.fit}
\alias{as.bn.strength}
\title{Convert a Result for 'bnlearn'}
\description{
These give the graph, the fitted network, and a bootstrap's strengths. The first two call
\pkg{bnlearn}'s generics of the same names, so either package may be attached last.
}
\usage{
as.bn(x, ...)
as.bn.fit(x, ...)
as.bn.strength(x)
}
\arguments{
\item{x}{A result of \code{\link{imset}}, or for the strengths one of \code{imset_bootstrap}.}
\item{...}{\code{essential = TRUE} makes \code{as.bn} give the result's \code{arrows} and
  \code{lines}, not one DAG.}
}
\details{
\pkg{bnlearn} has no fitted form for most networks of the score \code{"mixed"}, which is the default
for mixed data. Learn with \code{score = "bic-cg"} to convert one.

Levels keep their order. Under a discrete score, an ordered factor becomes an ordinal node.
}
\value{An object of class \code{bn}, \code{bn.fit} or \code{bn.strength}.}
\examples{
if (requireNamespace("bnlearn", quietly = TRUE)) {
  result <- imset(iris, score = "bic-cg", threads = 2)
  print(c(result$score, bnlearn::score(as.bn(result), iris, type = "bic-cg")))
  print(as.bn.fit(result)$Sepal.Width)
  as.bn.strength(imset_bootstrap(iris[1:4], 10, threads = 2))
}
}
