\name{coef.imset}
\alias{coef.imset}
\alias{confint.imset}
\alias{logLik.imset}
\alias{simulate.imset}
\title{A Result as a Fitted Model}
\description{
\code{coef} gives the coefficients of every regression in the network, each with the other parents held
fixed, and \code{confint} their intervals, which take the graph as given. \code{logLik} gives the
log-likelihood of the observed cells, and \code{simulate} draws rows.
}
\usage{
\method{coef}{imset}(object, ...)
\method{confint}{imset}(object, parm, level = 0.95, ...)
\method{logLik}{imset}(object, newdata = NULL, ...)
\method{simulate}{imset}(object, nsim = 1, seed = NULL, ...)
}
\arguments{
\item{object}{A result of \code{\link{imset}}.}
\item{parm}{Which coefficients, by name or by place; all by default.}
\item{level}{The confidence level.}
\item{newdata}{Rows in place of those that it was learned from, which a stored result no longer has.}
\item{nsim}{How many rows to draw.}
\item{seed}{Without one, \code{\link{set.seed}} decides.}
\item{...}{For \code{simulate}, the options of \code{\link{imset_sample}}.}
}
\value{
A vector with names such as \code{"mpg ~ wt"}; a matrix of two columns; a \code{logLik}, which
\code{\link{AIC}} and \code{\link{BIC}} take; and a data frame.
}
\examples{
result <- imset(trees, threads = 2)
coef(result)
confint(result)
BIC(result)
simulate(result, 3, threads = 2)
}
