\name{imset_inspect}
\alias{imset_inspect}
\alias{imset_export}
\title{Describe a Problem Without Solving It}
\description{
\code{imset_inspect} shows how a table will be read, and what a solve will cost.
\code{imset_export} writes the integer program for another solver.
}
\usage{
imset_inspect(data, ...)
imset_export(data, path, ...)
}
\arguments{
\item{data}{A data frame or a path.}
\item{path}{An \file{.lp} or \file{.mps} file. A \file{.json} file beside it names its columns.}
\item{...}{\link[=imset-options]{Options}. \code{imset_export} also takes \code{formulation},
  \code{warm_start} and \code{cuts}.}
}
\value{
\code{imset_inspect} returns a list with the fields of the command line's JSON and \code{notes}.
\code{imset_export} invisibly returns the commands that solve the model, as text.
}
\examples{
imset_inspect(airquality, threads = 2)
cat(imset_export(iris, tempfile(fileext = ".lp"), threads = 2))
}
