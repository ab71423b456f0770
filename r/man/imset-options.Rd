% Made from src/options/table.rs by scripts/options.
\name{imset-options}
\alias{imset-options}
\title{Options of the Functions}
\description{
Options are named after the flags of the \command{imset} program, with underscores.
\code{max_parents = Inf} is no limit, and \code{\link{set.seed}} has no effect. The default of
\code{progress} is \code{getOption("imset.progress", interactive())}. The package has neither HiGHS
nor CBC.
}
\section{Knowledge from R}{\describe{
\item{\code{whitelist}, \code{blacklist}}{Arcs that the graph must and must not hold. An arc
  that is listed both ways is an edge, and the whitelist wins over the blacklist.}
\item{\code{tiers}}{A list of groups of names. No arc runs from a later one to an earlier one.}
}
They are added to the file that \code{knowledge} names.}
\section{Score}{\describe{
\item{\code{score}}{
  The criterion to maximise. One of \code{"bdeu"}, \code{"bic"}, \code{"aic"}, \code{"loglik"},
  \code{"bic-g"}, \code{"aic-g"}, \code{"loglik-g"}, \code{"bge"}, \code{"bic-cg"}, \code{"aic-cg"},
  \code{"loglik-cg"}, \code{"dg"}, \code{"mixed"}, \code{"auto"}. The default is \code{"auto"}. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}.
}
\item{\code{ess}}{
  BDeu's equivalent sample size. It is from 1e-12 to 1000000. The default is \code{1}. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}.
}
\item{\code{penalty}}{
  Multiplies the penalty of a BIC, an AIC, dg or mixed; more gives fewer edges. It is above 0 and at
  most 1000000. The default is \code{1}. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}.
}
\item{\code{edge_penalty}}{
  What each edge costs on top of the score; \code{auto} is ln(n-1) for n variables. It is from 0 to
  1000000. The default is auto if the score is auto, otherwise 0. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}.
}
}}
\section{Constraints}{\describe{
\item{\code{max_parents}}{
  Most parents of any variable; \code{auto} proves as many as a budget of work allows. The default
  is \code{"auto"}. For \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_effect}, \code{imset_bootstrap}.
}
\item{\code{knowledge}}{
  Required and forbidden arcs and adjacencies, and tiers, in our format or Tetrad's. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_effect},
  \code{imset_bootstrap}, \code{imset_cv}.
}
}}
\section{Search}{\describe{
\item{\code{algorithm}}{
  Learn with this heuristic in place of exact search. One of \code{"relax"}, \code{"pc"},
  \code{"edge-opt"}, \code{"hybrid"}, \code{"hill-climb"}, \code{"ges"}, \code{"orders"}. For
  \code{imset_learn}, \code{imset_effect}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{solver}}{
  The exact solver. One of \code{"auto"}, \code{"branch-and-cut"}, \code{"highs"}, \code{"cbc"},
  \code{"dp"}. The default is \code{"auto"}. For \code{imset}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{formulation}}{
  The integer program to use. One of \code{"lifted"}, \code{"pure"}, \code{"family"}. The default is
  \code{"lifted"}. For \code{imset}, \code{imset_export}.
}
\item{\code{cuts}}{
  Which cuts to add; the file is complete without any. One of \code{"root"}, \code{"none"}. The
  default is \code{"root"}. For \code{imset_export}.
}
\item{\code{warm_start}}{
  Start from this graph, or with \code{relax} from the RELAX heuristic's. For \code{imset},
  \code{imset_export}.
}
\item{\code{top}}{
  Also find this many best equivalence classes. It is at least 1. For \code{imset}.
}
\item{\code{edge_support}}{
  Also find how much the best network loses without each edge. For \code{imset}.
}
\item{\code{certificate}}{
  Also write a proof of the bound, which imset-check verifies. For \code{imset}.
}
}}
\section{Heuristics}{\describe{
\item{\code{test}}{
  The test of independence. One of \code{"auto"}, \code{"g2"}, \code{"chi2"}, \code{"fisher-z"},
  \code{"lr"}. The default is \code{"auto"}. For \code{imset_learn}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{alpha}}{
  A p-value above this counts as independence. It is between 0 and 1. The default is \code{0.05}.
  For \code{imset_learn}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{max_depth}}{
  Condition a test on at most this many variables. The default is no limit. For \code{imset_learn},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{published}}{
  Run RELAX exactly as published, which is far slower. For \code{imset_learn},
  \code{imset_bootstrap}, \code{imset_cv}.
}
}}
\section{Resampling}{\describe{
\item{\code{replicates}}{
  Also learn the graph again from this many resampled tables, for an interval that does not take it
  as given. It is from 1 to 1000000. For \code{imset_effect}, \code{imset_bootstrap}.
}
\item{\code{threshold}}{
  Edges stronger than this, or in every replicate, make the averaged graph. It is above 0 and at
  most 1. The default is \code{0.5}. For \code{imset_bootstrap}.
}
\item{\code{replicate_time_limit}}{
  Stop each replicate after this long, and count its best graph. For \code{imset_bootstrap}.
}
\item{\code{journal}}{
  Save the replicates here as they end, go on from those that it holds, and keep the file. For
  \code{imset_bootstrap}.
}
\item{\code{folds}}{
  How many parts the rows are split into. The default is \code{5}. For \code{imset_cv}.
}
}}
\section{Settings to try}{\describe{
\item{\code{score}}{
  Scores to try: all discrete, all Gaussian or all mixed. One of \code{"bdeu"}, \code{"bic"},
  \code{"aic"}, \code{"loglik"}, \code{"bic-g"}, \code{"aic-g"}, \code{"loglik-g"}, \code{"bge"},
  \code{"bic-cg"}, \code{"aic-cg"}, \code{"loglik-cg"}, \code{"dg"}, \code{"mixed"}, \code{"auto"}.
  The default is \code{"auto"}. For \code{imset_cv}.
}
\item{\code{ess}}{
  Equivalent sample sizes to try. The default is \code{1}. For \code{imset_cv}.
}
\item{\code{penalty}}{
  Multipliers of the penalty to try. The default is \code{1}. For \code{imset_cv}.
}
\item{\code{edge_penalty}}{
  Prices of an edge to try; \code{auto} is one. The default is auto if the score is auto, otherwise
  0. For \code{imset_cv}.
}
\item{\code{max_parents}}{
  Parent limits to try; \code{none} and \code{auto} are two. The default is \code{"auto"}. For
  \code{imset_cv}.
}
}}
\section{Effect}{\describe{
\item{\code{from}}{
  The cause's value before the change. The default is its first state. For \code{imset_effect}.
}
\item{\code{to}}{
  The cause's value after it. The default is each other state, or one unit more. For
  \code{imset_effect}.
}
}}
\section{Graphs and networks}{\describe{
\item{\code{draws}}{
  Draw this many completed tables, for multiple imputation, in place of the best guess. It is from 1
  to 10000. For \code{imset_impute}.
}
\item{\code{test}}{
  Also give the log-likelihood of these held-out rows once fitted to the table, and their BDeu. For
  \code{imset_evaluate}.
}
\item{\code{new}}{
  The rows to predict for; a blank cell or an absent column is unknown. For \code{imset_predict},
  \code{imset_impute}.
}
\item{\code{set}}{
  Set this variable from outside, as an experiment would; may be repeated. For \code{imset_predict},
  \code{imset_sample}.
}
\item{\code{given}}{
  Take this variable as observed in every row; may be repeated. For \code{imset_predict},
  \code{imset_sample}.
}
\item{\code{keep}}{
  Copy these columns of the new rows, such as an identifier, before the predictions. For
  \code{imset_predict}.
}
\item{\code{as_printed}}{
  Compare the edges as printed or drawn, and not the equivalence classes. For \code{imset_compare}.
}
\item{\code{transpose}}{
  An adjacency matrix has i -> j in row j, as Tetrad's amat.cpdag does, and not in row i. For
  \code{imset}, \code{imset_export}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_compare}.
}
}}
\section{Random networks}{\describe{
\item{\code{variables}}{
  How many variables. It is from 2 to 200. The default is drawn from 15 to 25. For
  \code{imset_sample}.
}
\item{\code{max_parents}}{
  Most parents of any variable. It is from 1 to 200. The default is \code{4}. For
  \code{imset_sample}.
}
\item{\code{max_children}}{
  Most children of any variable. It is from 1 to 200. The default is \code{5}. For
  \code{imset_sample}.
}
\item{\code{max_states}}{
  Most states of any variable. It is from 2 to 1000. The default is \code{5}. For
  \code{imset_sample}.
}
}}
\section{Limits}{\describe{
\item{\code{time_limit}}{
  Stop after this long, reading and scoring included, with the best graph so far. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_compare},
  \code{imset_sample}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{memory_limit}}{
  Stay within this much memory, such as 500M or 4G; a bare number is megabytes. The default is 60\%
  of the machine's. For \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_compare}, \code{imset_sample}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{threads}}{
  Threads to use. It is from 1 to 1024. The default is all cores. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_compare},
  \code{imset_sample}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{seed}}{
  Seed of every random choice. The default is \code{0}. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_sample}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{profile}}{
  Report the time and the work of each phase: on standard error, and in a result's \code{stats}. For
  \code{imset}, \code{imset_learn}, \code{imset_bootstrap}.
}
\item{\code{progress}}{
  Show a progress bar. The default is on, if interactive. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_compare}, \code{imset_sample},
  \code{imset_bootstrap}, \code{imset_cv}.
}
}}
\section{Reading the table}{\describe{
\item{\code{raw}}{
  Turn off every rule for columns: each distinct cell is a state. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{missing}}{
  What to do about missing cells. One of \code{"state"}, \code{"drop-rows"}, \code{"error"},
  \code{"em"}. The default is \code{"em"}. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{na}}{
  More cells that mean missing, such as -99,unknown. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{not_na}}{
  Cells that are data although they look missing, such as NA or -999. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{decimal}}{
  The decimal mark, where the cells leave it open. One of \code{"point"}, \code{"comma"}. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{include}}{
  Keep columns that look like identifiers, free text or counts. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{exclude}}{
  Leave columns out. For \code{imset}, \code{imset_inspect}, \code{imset_export},
  \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect},
  \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{continuous}}{
  Take these columns for measurements, however few their values. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{discrete}}{
  Take each value of these columns for a state, however many they are. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{ordinal}}{
  Take these columns for ordered levels, which are scored by their ranks. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{as_written}}{
  Take these columns' cells as written: no merged spellings, missing codes or units. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{counts}}{
  The column that says how many equal rows each row stands for. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{weights}}{
  The column of survey weights. For \code{imset}, \code{imset_inspect}, \code{imset_export},
  \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect},
  \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{interventions}}{
  The column that names the variables set in each row, with ; between them. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{cluster}}{
  The column that names each row's subject, where a subject has several rows. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{lags}}{
  Join each row to its subject's rows at this many earlier times, as NAME_lag1 and so on. It is from
  1 to 100. For \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{time}}{
  The column that gives each row's time, for lags. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{bins}}{
  Bins for a column of over 20 distinct numbers. It is from 2 to 1000. The default is \code{3}. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{discretize}}{
  How to cut such a column. One of \code{"quantile"}, \code{"interval"}, \code{"none"}. The default
  is \code{"quantile"}. For \code{imset}, \code{imset_inspect}, \code{imset_export},
  \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect},
  \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{ignore_case}}{
  Merge all states that differ only in case, even AA and aa. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{columns}}{
  Kinds, cut points, states, missing codes and labels by column (TOML; \code{inspect -o} writes a
  draft). For \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{save_table}}{
  Write the table as analysed: .csv or .tsv, with .gz to compress it. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
}}
\section{Layout of the file}{\describe{
\item{\code{encoding}}{
  The text's encoding, such as windows-1252. The default is UTF-8, or as a byte-order mark says. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{sheet}}{
  The sheet of a workbook, by name or number. The default is the first visible table. For
  \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{delimiter}}{
  What separates cells: one character, \code{tab} or \code{blanks}. The default is detected from the
  text. For \code{imset}, \code{imset_inspect}, \code{imset_export}, \code{imset_learn},
  \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect}, \code{imset_impute},
  \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{skip}}{
  Pass over this many lines at the top. For \code{imset}, \code{imset_inspect}, \code{imset_export},
  \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict}, \code{imset_effect},
  \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{header}}{
  The first row holds names, even if it looks like data. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{no_header}}{
  The first row is data; columns are called V1, V2, .... For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{header_rows}}{
  Rows of names; with 2, a name is "question: option". It is from 0 to 255. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
\item{\code{keep_footer}}{
  Read last rows that hold totals or notes as data. For \code{imset}, \code{imset_inspect},
  \code{imset_export}, \code{imset_learn}, \code{imset_evaluate}, \code{imset_predict},
  \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap}, \code{imset_cv}.
}
\item{\code{arities}}{
  The row below the names gives each column's number of states. For \code{imset},
  \code{imset_inspect}, \code{imset_export}, \code{imset_learn}, \code{imset_evaluate},
  \code{imset_predict}, \code{imset_effect}, \code{imset_impute}, \code{imset_bootstrap},
  \code{imset_cv}.
}
}}
\section{Output}{\describe{
\item{\code{path}}{
  Also write a report of the effect and the graph. For \code{imset_export}, \code{imset_effect},
  \code{imset_impute}.
}
\item{\code{save_network}}{
  Also write the network: as .json, .net or .xdsl if the name ends so, and otherwise as BIF. For
  \code{imset_sample}.
}
}}
\examples{
imset(mtcars[1:6], discrete = "cyl", score = "bic-cg", max_parents = Inf, threads = 2)
}
