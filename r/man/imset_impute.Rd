\name{imset_impute}
\alias{imset_impute}
\title{Fill the Blanks of a Table}
\description{
Each blank gets its mean or its likeliest level, given the other cells of its row. Every other cell
stays as it was.
}
\usage{
imset_impute(graph, data = NULL, ..., new = NULL)
}
\arguments{
\item{graph}{A graph as for \code{\link{imset_evaluate}}.}
\item{data}{The data frame to fit the graph to, and to fill. A file is filled into the file at the
  option \code{path}.}
\item{...}{\link[=imset-options]{Options}, such as \code{draws}, for multiple imputation.}
\item{new}{Rows to fill in place of \code{data}, which a result then does not need.}
}
\value{
The data frame, or with \code{draws} a list of that many.
}
\examples{
air <- airquality[1:4]
result <- imset(air, threads = 2)
head(imset_impute(result, air, threads = 2))
}
