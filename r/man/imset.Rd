\name{imset}
\alias{imset}
\alias{imset_learn}
\alias{imset_bootstrap}
\title{Learn a Bayesian Network}
\description{
\code{imset} finds the network that scores best, and proves that no other scores higher.
\code{imset_learn} runs a heuristic, which proves nothing. \code{imset_bootstrap} averages the
networks of resampled tables.
}
\usage{
imset(data, ...)
imset_learn(data, algorithm, ...)
imset_bootstrap(data, replicates, ...)
}
\arguments{
\item{data}{A data frame, a tibble, a matrix, or the path of a table. \code{imset} also takes the
  path of local scores.}
\item{algorithm}{A heuristic, such as \code{"orders"} or \code{"pc"}. The
  \link[=imset-options]{options} list them.}
\item{replicates}{How many tables to draw.}
\item{...}{Named \link[=imset-options]{options}, such as \code{max_parents}, \code{score},
  \code{whitelist}, \code{blacklist} and \code{time_limit}.}
}
\details{
A factor is discrete, and keeps the order of its levels and those that never occur. An ordered factor
is scored by its ranks. Numbers are numbers, unless the table shows them to be codes. Other columns are read as a file's are, dates as ISO text
and durations as seconds; \code{\link{imset_inspect}} shows what was decided.

In a labelled column from \pkg{haven}, codes that are declared missing are gaps. If every other
value has a label, the column is a factor of those labels; otherwise it keeps its codes.

Gaps are filled by structural EM, whose proof covers only the completed table. Without
\code{max_parents} or \code{time_limit}, the search ends after about half a minute's work.

An interrupt stops the search, which returns its best graph with a warning. Errors have the class
\code{imset_error}, and warnings \code{imset_warning}.
}
\value{
A list of class \code{imset}, which \code{\link{saveRDS}} can store. It has the fields of the JSON
result, such as \code{top}, \code{edge_support} and \code{bootstrap}, and these:
\item{status}{\code{"optimal"} if no DAG under the settings scores higher. Otherwise
  \code{"work_limit"}, \code{"time_limit"}, \code{"memory_limit"}, \code{"interrupted"},
  \code{"heuristic"} or \code{"feasible"}.}
\item{score, bound}{The network's score, and what no DAG exceeds (\code{NULL} if unknown).}
\item{arcs}{One DAG of the equivalence class, as a matrix with columns \code{from} and \code{to}.}
\item{arrows, lines}{The edges as printed: those that the class or the knowledge directs, and the
  others.}
\item{essential_arrows, essential_lines}{The same for the class alone.}
\item{notes}{What was decided on the way, and caveats, each named by its kind.}
\item{json}{The text that the command line writes.}
}
\seealso{\code{\link{plot.imset}}, \code{\link{predict.imset}}, \code{\link{as.bn}}.}
\examples{
result <- imset(iris, tiers = list("Species", names(iris)[1:4]), threads = 2)
result$status
result$arrows

imset_learn(iris, "hill-climb", threads = 2)$score
imset_bootstrap(iris, replicates = 10, threads = 2)$bootstrap$strengths
}
