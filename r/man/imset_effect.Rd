\name{imset_effect}
\alias{imset_effect}
\alias{coef.imset_effect}
\alias{confint.imset_effect}
\title{Estimate What One Variable Does to Another}
\description{
The graph says what to adjust for, and the rows give the estimate and its interval. Where the graph
leaves that open, there is an estimate for each possibility. All assume that no common cause is hidden.
}
\usage{
imset_effect(graph, data, cause, outcome, ...)
\method{coef}{imset_effect}(object, ...)
\method{confint}{imset_effect}(object, parm, level = 0.95, ...)
}
\arguments{
\item{graph}{A graph as for \code{\link{imset_evaluate}}.}
\item{data}{A data frame or a path.}
\item{cause, outcome}{The two variables' names.}
\item{...}{\link[=imset-options]{Options}, such as \code{from} and \code{to}, the cause's two values,
  and \code{replicates}, which learns the graph again for each resample.}
\item{object}{The effect.}
\item{parm}{Which estimates; all by default.}
\item{level}{The confidence level.}
}
\value{
A list that prints as a paragraph, with the fields of the command line's JSON. \code{identified} says
whether there is one way to adjust. \code{estimates} is a data frame with \code{contrast},
\code{estimate}, \code{standard_error}, \code{lower}, \code{upper} and \code{adjust_for}.
}
\examples{
graph <- cbind(c("hp", "hp", "wt"), c("wt", "mpg", "mpg"))
found <- imset_effect(graph, mtcars[c("hp", "wt", "mpg")], "wt", "mpg", threads = 2)
found
confint(found)
}
