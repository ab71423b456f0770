\name{predict.imset}
\alias{predict.imset}
\alias{imset_predict}
\alias{imset_sample}
\title{Predict and Sample}
\description{
\code{predict} gives one variable's distribution given each new row's other filled cells. It is
exact where the network allows, and otherwise sampled, with a warning. \code{imset_predict} does so
for any graph, and \code{imset_sample} draws rows.
}
\usage{
\method{predict}{imset}(object, newdata = NULL, target,
        type = c("distribution", "response"), ...)
imset_predict(graph, data = NULL, new = NULL, target, ...)
imset_sample(network, rows, ...)
}
\arguments{
\item{object}{A result of \code{\link{imset}}.}
\item{newdata, new}{A data frame or a path. It is read with the training table's bins and levels.}
\item{target}{The variable's name.}
\item{type}{\code{"response"} gives only the likeliest level, or the mean.}
\item{graph}{A graph as for \code{\link{imset_evaluate}}.}
\item{data}{The table to fit \code{graph} to. A result or a network's file needs none.}
\item{network}{A result, the path of a BIF, Hugin or JSON network, or \code{"random"}.}
\item{rows}{How many to draw.}
\item{...}{\link[=imset-options]{Options}, such as \code{seed}. \code{set = list(x = 1)} takes
  \code{x} as set from outside, and \code{given} as observed. \code{keep} copies columns of the new rows.}
}
\value{
A data frame. A prediction has a column for each level, or \code{mean} and \code{sd}. With
\code{type = "response"} it is a vector.
}
\examples{
result <- imset(iris, score = "bic-cg", threads = 2)
predict(result, iris[c(1, 51, 101), 1:4], target = "Species", threads = 2)
imset_sample(result, 5, given = list(Species = "setosa"), seed = 1, threads = 2)
}
