// Every option of every interface. `run/hint.rs` expands the rows into `Setting`, with their names
// and ranges, and `given.rs` into `Options`. After a change, run `scripts/options`.
//
//     /// Help
//     Setting(field: type) in range => row(tasks, "PLACEHOLDER").more(), builder's method;
//
// The name is the field's, unless `as` gives another. The type is `bool` for a switch, `Option<T>`
// for one value, `Vec<T>` for many, and `Option<Vec<T>>` for many that the method takes at once.
options! {
    "Arguments" {
        /// A result, a network, a model string, an arc list, or another tool's graph file
        Graph(graph: Option<GraphSource>) => operand(FITTING | COMPARE, "GRAPH").worded(
            PREDICT | IMPUTE, "GRAPH",
            "A result, which brings its score, bins and states; or a network, or any other graph");
        /// The true graph, in any of the same formats
        Truth(truth: Option<GraphSource>) => operand(COMPARE, "TRUTH");
        /// A BIF, Hugin or Gaussian JSON network, a JSON result, or the word `random`
        Network(network: Option<GraphSource>) => operand(SAMPLE, "NETWORK");
        /// The result to write
        Stored(stored as "result": Option<GraphSource>) => operand(WRITE, "RESULT");
        /// The table to learn from
        Data(data: Option<TableSource>) => operand(READING, "DATA")
            .needed(READING & !(PREDICT | IMPUTE))
            .worded(SOLVE | INSPECT | EXPORT, "INPUT",
                "A table (CSV, TSV, .xlsx, .dat) or a local-score file; - is standard input")
            .worded(SCORES | EVALUATE, "DATA", "The table to score on")
            .worded(EFFECT, "DATA", "The table to estimate from")
            .worded(IMPUTE, "DATA", "The table to fit it to, and to fill")
            .worded(PREDICT, "DATA",
                "The table to fit it to [default: the parameters that a result or a network holds]");
        /// The .json file that `imset export` wrote beside the model
        Map(map: Option<PathBuf>) => operand(IMPORT, "MAP");
        /// A solution from HiGHS, CBC, GLPK, SCIP or Gurobi, or lines of `name value`
        Solution(solution: Option<PathBuf>) => operand(IMPORT, "SOLUTION");
        /// Every shard of one job, in any order
        Shards(shards: Vec<PathBuf>) => operand(MERGE, "SHARDS");
    }
    "Score" {
        /// The criterion to maximise
        Score(score: Option<Score>)
            => row(SCORED, "SCORE").default("auto"), Settings::score;
        /// BDeu's equivalent sample size
        // Outside this range, BDeu's terms lose the digits that a proof needs.
        Ess(ess: Option<f64>) in From(1e-12, 1e6) => row(SCORED, "X").default("1"), Settings::ess;
        /// Multiplies the penalty of a BIC, an AIC, dg or mixed; more gives fewer edges
        Penalty(penalty: Option<f64>) in Above(0.0, 1e6)
            => row(SCORED, "X").default("1"), Settings::penalty;
        /// What each edge costs on top of the score; `auto` is ln(n-1) for n variables
        EdgePenalty(edge_penalty: Option<EdgePenalty>) in From(0.0, 1e6) => row(SCORED, "X|auto")
            .default("auto if the score is auto, otherwise 0"), Settings::edge_penalty;
    }
    "Constraints" {
        /// Most parents of any variable; `auto` proves as many as a budget of work allows
        MaxParents(max_parents: Option<ParentLimit>)
            => row(CONSTRAINED & !CV | EFFECT, "K|none|auto").default("auto"), Settings::max_parents;
        /// Required and forbidden arcs and adjacencies, and tiers, in our format or Tetrad's
        Knowledge(knowledge: Option<PathBuf>) => row(CONSTRAINED | EFFECT, "FILE").of(Kind::Knowledge);
    }
    "Search" {
        /// Learn with this heuristic in place of exact search
        Algorithm(algorithm: Option<Algorithm>) => row(LEARN | BOOTSTRAP | CV | EFFECT, "ALGORITHM")
            .needed(LEARN).worded(LEARN, "ALGORITHM", "The heuristic to run"), Settings::algorithm;
        /// The exact solver
        Solver(solver: Option<Solver>) => row(SOLVE | BOOTSTRAP | CV, "SOLVER").default("auto")
            .not_with(&[Setting::Algorithm]), Settings::solver;
        /// The integer program to use
        Formulation(formulation: Option<Formulation>)
            => row(SOLVE | EXPORT, "FORMULATION").default("lifted"), Settings::formulation;
        /// Which cuts to add; the file is complete without any
        Cuts(cuts: Option<Cuts>) => row(EXPORT, "CUTS").default("root");
        /// Start from this graph, or with `relax` from the RELAX heuristic's
        WarmStart(warm_start: Option<GraphSource>) => row(SOLVE | EXPORT, "relax|FILE");
        /// Also find this many best equivalence classes
        Top(top: Option<usize>) in AtLeast(1.0) => row(SOLVE, "K"), Settings::top;
        /// Also find how much the best network loses without each edge
        EdgeSupport(edge_support: bool) => switch(SOLVE), Settings::edge_support;
        /// Also write a proof of the bound, which imset-check verifies
        Certificate(certificate: Option<PathBuf>)
            => row(SOLVE, "FILE").written(), Settings::certificate;
    }
    "Heuristics" {
        /// The test of independence
        Test(test: Option<Test>) => row(TESTING, "TEST").default("auto"), Settings::test;
        /// A p-value above this counts as independence
        Alpha(alpha: Option<f64>) in Between(0.0, 1.0)
            => row(TESTING, "P").default("0.05"), Settings::alpha;
        /// Condition a test on at most this many variables
        MaxDepth(max_depth: Option<usize>)
            => row(TESTING, "K").default("no limit"), Settings::max_depth;
        /// Run RELAX exactly as published, which is far slower
        Published(published: bool) => switch(TESTING), Settings::published;
    }
    "Resampling" {
        /// How many resampled tables to learn from, over all shards
        Replicates(replicates: Option<usize>) in From(1.0, 1e6)
            => row(BOOTSTRAP | EFFECT, "N").needed(BOOTSTRAP).worded(EFFECT, "N",
                "Also learn the graph again from this many resampled tables, for an interval that does not take it as given"),
            EffectOptions::replicates;
        /// Edges stronger than this, or in every replicate, make the averaged graph
        Threshold(threshold: Option<f64>) in Above(0.0, 1.0)
            => row(BOOTSTRAP, "P").default("0.5"), BootstrapOptions::threshold;
        /// Stop each replicate after this long, and count its best graph
        ReplicateTimeLimit(replicate_time_limit: Option<Duration>)
            => row(BOOTSTRAP, "SECONDS"), BootstrapOptions::replicate_time_limit;
        /// Save the replicates here as they end, go on from those that it holds, and keep the file
        Journal(journal: Option<PathBuf>)
            => row(BOOTSTRAP, "FILE").written(), BootstrapOptions::journal;
        /// How many parts the rows are split into
        Folds(folds: Option<usize>) => row(CV, "K").default("5"), ValidationOptions::folds;
    }
    "Settings to try" {
        /// Scores to try: all discrete, all Gaussian or all mixed
        Scores(scores as "score": Option<Vec<Score>>)
            => row(CV, "LIST").default("auto"), ValidationOptions::scores;
        /// Equivalent sample sizes to try
        SampleSizes(sample_sizes as "ess": Option<Vec<f64>>)
            => row(CV, "LIST").default("1"), ValidationOptions::ess;
        /// Multipliers of the penalty to try
        Penalties(penalties as "penalty": Option<Vec<f64>>)
            => row(CV, "LIST").default("1"), ValidationOptions::penalties;
        /// Prices of an edge to try; `auto` is one
        EdgePenalties(edge_penalties as "edge_penalty": Option<Vec<EdgePenalty>>)
            => row(CV, "LIST").default("auto if the score is auto, otherwise 0"),
            ValidationOptions::edge_penalties;
        /// Parent limits to try; `none` and `auto` are two
        ParentLimits(parent_limits as "max_parents": Option<Vec<ParentLimit>>)
            => row(CV, "LIST").default("auto"), ValidationOptions::max_parents;
    }
    "Effect" {
        /// The variable that would be changed
        Cause(cause: Option<String>) => row(EFFECT, "NAME").needed(EFFECT);
        /// The variable that it may act on
        Outcome(outcome: Option<String>) => row(EFFECT, "NAME").needed(EFFECT);
        /// The cause's value before the change
        From(from: Option<String>) => row(EFFECT, "VALUE").of(Kind::Cell).default("its first state"),
            |asked: EffectOptions, value: String| asked.from(value);
        /// The cause's value after it
        To(to: Option<String>) => row(EFFECT, "VALUE").of(Kind::Cell)
            .default("each other state, or one unit more"), EffectOptions::to;
    }
    "Graphs and networks" {
        /// Draw this many completed tables, for multiple imputation, in place of the best guess
        Draws(draws: Option<usize>) in From(1.0, 1e4) => row(IMPUTE, "N");
        /// Also give the log-likelihood of these held-out rows once fitted to the table, and their BDeu
        HeldOut(held_out as "test": Option<TableSource>) => row(EVALUATE, "FILE");
        /// The rows to predict for; a blank cell or an absent column is unknown
        New(new: Option<TableSource>) => row(PREDICT | IMPUTE, "FILE")
            .worded(IMPUTE, "FILE", "Fill these rows in place of the table, which a result then does not need");
        /// The variable to predict: a probability for each state, or a measurement's mean and sd
        Target(target: Option<String>) => row(PREDICT, "NAME").needed(PREDICT);
        /// Set this variable from outside, as an experiment would; may be repeated
        Set(imposed as "set": Vec<String>) => row(PREDICT | SAMPLE, "NAME=VALUE").of(Kind::Assignment);
        /// Take this variable as observed in every row; may be repeated
        Given(observed as "given": Vec<String>)
            => row(PREDICT | SAMPLE, "NAME=VALUE").of(Kind::Assignment);
        /// Copy these columns of the new rows, such as an identifier, before the predictions
        Keep(keep: Vec<String>) => row(PREDICT, "NAMES").of(Kind::Column);
        /// How many rows to draw
        Rows(rows: Option<usize>) in From(1.0, u32::MAX as f64) => row(SAMPLE, "N").needed(SAMPLE);
        /// Compare the edges as printed or drawn, and not the equivalence classes
        AsPrinted(as_printed: bool) => switch(COMPARE), CompareOptions::as_printed;
        /// An adjacency matrix has i -> j in row j, as Tetrad's amat.cpdag does, and not in row i
        Transpose(transpose: bool) => switch(SOLVE | EXPORT | FITTING | COMPARE)
            .in_shell(!COMPARE), GraphOptions::transpose;
        /// Which adjacency matrix has i -> j in row j, as Tetrad's amat.cpdag does, and not in row i
        Transposed(transposed as "transpose": Option<Side>)
            => row(COMPARE, "WHICH").bare("both").in_packages(NONE);
    }
    "Random networks" {
        /// How many variables
        Variables(variables: Option<usize>) in From(2.0, 200.0)
            => row(SAMPLE, "N").default("drawn from 15 to 25"), RandomNetwork::variables;
        /// Most parents of any variable
        MaxRandomParents(max_random_parents as "max_parents": Option<usize>) in From(1.0, 200.0)
            => row(SAMPLE, "K").default("4"), RandomNetwork::max_parents;
        /// Most children of any variable
        MaxChildren(max_children: Option<usize>) in From(1.0, 200.0)
            => row(SAMPLE, "K").default("5"), RandomNetwork::max_children;
        /// Most states of any variable
        MaxStates(max_states: Option<usize>) in From(2.0, 1000.0)
            => row(SAMPLE, "K").default("5"), RandomNetwork::max_states;
    }
    "Limits" {
        /// Stop after this long, reading and scoring included, with the best graph so far
        TimeLimit(time_limit: Option<Duration>) => row(ALL, "SECONDS"), Control::with_time_limit;
        /// Stay within this much memory, such as 500M or 4G; a bare number is megabytes
        MemoryLimit(memory_limit: Option<Bytes>)
            => row(ALL, "SIZE").default("60% of the machine's");
        /// Threads to use
        Threads(threads: Option<usize>) in From(1.0, 1024.0) => row(ALL, "N").default("all cores");
        /// Seed of every random choice
        Seed(seed: Option<u64>) => row(READING | SAMPLE | MERGE, "N").default("0"), Settings::seed;
        /// Report the time and the work of each phase: on standard error, and in a result's `stats`
        Profile(profile: bool) => switch(READING).in_packages(RESULTS), Control::with_profile;
        /// Show a progress bar
        Progress(progress: bool) => switch(ALL).in_shell(NONE).default("on, if interactive");
    }
    "Reading the table" {
        /// Turn off every rule for columns: each distinct cell is a state
        Raw(raw: bool) => switch(READING), ReadOptions::raw;
        /// What to do about missing cells
        Missing(missing: Option<Missing>)
            => rule("HOW").default("em").in_shell(!IMPUTE).in_packages(!IMPUTE), ReadOptions::missing;
        /// More cells that mean missing, such as -99,unknown
        Na(na: Vec<String>) => rule("LIST"), ReadOptions::na;
        /// Cells that are data although they look missing, such as NA or -999
        NotNa(not_na: Vec<String>) => row(READING, "LIST"), ReadOptions::not_na;
        /// The decimal mark, where the cells leave it open
        Decimal(decimal: Option<Decimal>) => row(READING, "MARK"), ReadOptions::decimal;
        /// Keep columns that look like identifiers, free text or counts
        Include(include: Vec<String>) => column("NAMES"), ReadOptions::include;
        /// Leave columns out
        Exclude(exclude: Vec<String>) => column("NAMES"), ReadOptions::exclude;
        /// Take these columns for measurements, however few their values
        Continuous(continuous: Vec<String>) => column("NAMES"), ReadOptions::continuous;
        /// Take each value of these columns for a state, however many they are
        Discrete(discrete: Vec<String>) => column("NAMES"), ReadOptions::discrete;
        /// Take these columns for ordered levels, which are scored by their ranks
        Ordinal(ordinal: Vec<String>) => column("NAMES"), ReadOptions::ordinal;
        /// Take these columns' cells as written: no merged spellings, missing codes or units
        AsWritten(as_written: Vec<String>) => column("NAMES"), ReadOptions::as_written;
        /// The column that says how many equal rows each row stands for
        Counts(counts: Option<String>)
            => column("COLUMN").not_with(&[Setting::Weights]), ReadOptions::counts;
        /// The column of survey weights
        Weights(weights: Option<String>) => column("COLUMN"), ReadOptions::weights;
        /// The column that names the variables set in each row, with ; between them
        Interventions(interventions: Option<String>)
            => column("COLUMN"), ReadOptions::interventions;
        /// The column that names each row's subject, where a subject has several rows
        Cluster(cluster: Option<String>) => column("COLUMN"), ReadOptions::cluster;
        /// Join each row to its subject's rows at this many earlier times, as NAME_lag1 and so on
        Lags(lags: Option<usize>) in From(1.0, 100.0) => row(READING, "K"), ReadOptions::lags;
        /// The column that gives each row's time, for lags
        Time(time: Option<String>) => column("COLUMN"), ReadOptions::time;
        /// Bins for a column of over 20 distinct numbers
        Bins(bins: Option<usize>) in From(2.0, 1000.0) => rule("N").default("3"), ReadOptions::bins;
        /// How to cut such a column
        Discretize(discretize: Option<Discretize>)
            => rule("HOW").default("quantile"), ReadOptions::discretize;
        /// Merge all states that differ only in case, even AA and aa
        IgnoreCase(ignore_case: bool) => rule(""), ReadOptions::ignore_case;
        /// Kinds, cut points, states, missing codes and labels by column (TOML; `inspect -o` writes a draft)
        Columns(columns: Option<PathBuf>) => row(READING, "FILE");
        /// Write the table as analysed: .csv or .tsv, with .gz to compress it
        SaveTable(save_table: Option<PathBuf>) => row(READING, "FILE").written();
    }
    "Layout of the file" {
        /// The text's encoding, such as windows-1252
        Encoding(encoding: Option<String>)
            => layout("NAME").default("UTF-8, or as a byte-order mark says"),
            |all: ReadOptions, name| all.encoding(&name);
        /// The sheet of a workbook, by name or number
        Sheet(sheet: Option<String>)
            => layout("NAME").default("the first visible table"), ReadOptions::sheet;
        /// What separates cells: one character, `tab` or `blanks`
        Delimiter(delimiter: Option<String>) => layout("CHAR").default("detected from the text"),
            |all: ReadOptions, delimiter| all.delimiter(&delimiter);
        /// Pass over this many lines at the top
        Skip(skip: Option<usize>) => layout("N"), ReadOptions::skip;
        /// The first row holds names, even if it looks like data
        // Python's and R's own readers say with a false `header` that there is none.
        Header(header: Option<bool>) => layout(""),
            |all: ReadOptions, has| if has { all.header(true) } else { all.header_rows(0) };
        /// The first row is data; columns are called V1, V2, ...
        NoHeader(no_header: bool) => layout("").not_with(&[Setting::Header, Setting::HeaderRows]),
            |all: ReadOptions, _| all.header_rows(0);
        /// Rows of names; with 2, a name is "question: option"
        HeaderRows(header_rows: Option<usize>) in From(0.0, 255.0)
            => layout("N"), ReadOptions::header_rows;
        /// Read last rows that hold totals or notes as data
        KeepFooter(keep_footer: bool) => switch(READING), ReadOptions::keep_footer;
        /// The row below the names gives each column's number of states
        Arities(arities: bool) => layout(""), ReadOptions::arities;
    }
    "Output" {
        /// What goes to standard output
        Format(format: Option<Format>)
            => row(RESULTS | WRITE, "FORMAT").default("text").in_packages(WRITE);
        /// What goes to standard output
        Figures(figures as "format": Option<Figures>)
            => row(INSPECT | EVALUATE | EFFECT | COMPARE | CV, "FORMAT").default("text")
            .in_packages(NONE);
        /// Also write this file, in the format of its extension; may be repeated
        Outputs(outputs as "output": Vec<PathBuf>)
            => row(RESULTS | CV, "FILE").written().in_packages(NONE).worded(CV, "FILE",
                "Also learn from all rows with the best setting, and write that result here; may be repeated");
        /// The file to write
        Output(output: Option<PathBuf>)
            => row(INSPECT | SCORES | EXPORT | PREDICT | EFFECT | IMPUTE | SAMPLE, "FILE")
            .written().needed(EXPORT).in_packages(NONE)
            .worded(INSPECT, "FILE.toml", "Write a first draft of the file for --columns")
            .worded(EFFECT, "FILE.html", "Also write a report of the effect and the graph")
            .worded(SCORES, "F.jkl", "The file to write [default: standard output]")
            .worded(EXPORT, "FILE", "The model, as .lp or .mps; FILE.json names its columns")
            .worded(PREDICT | IMPUTE | SAMPLE, "FILE",
                "The file to write: .csv or .tsv, with .gz or without [default: standard output]");
        /// The file to write
        Path(path: Option<PathBuf>)
            => row(EXPORT | EFFECT | IMPUTE | WRITE, "FILE").written().needed(EXPORT).in_shell(NONE)
            .worded(EFFECT, "FILE.html", "Also write a report of the effect and the graph");
        /// Draw only this variable and its neighbourhood
        Focus(focus: Option<String>) => row(RESULTS | WRITE, "NAME").in_packages(WRITE);
        /// Also write the network: as .json, .net or .xdsl if the name ends so, and otherwise as BIF
        SaveNetwork(save_network: Option<PathBuf>) => row(SAMPLE, "FILE").written();
        /// Keep the parent sets that no optimum needs, too
        NoPrune(no_prune: bool) => switch(SCORES);
        /// Number the variables of a score file from 0, as BLIP and ELSA need
        Numbered(numbered: bool) => switch(SCORES | MERGE).not_with(&[Setting::Shard]);
        /// Do part I of N of the work, counting from 1, and write it for `imset merge`
        Shard(shard: Option<Shard>) => row(SCORES | BOOTSTRAP, "I/N").in_packages(NONE);
    }
}
