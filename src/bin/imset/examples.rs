//! The examples that end each page of the help.

use imset::options::Task;

pub const PROGRAM: &str = "Examples:
  imset solve survey.csv                     the proven best network
  imset solve survey.xlsx -o report.html     the same, as a page to share
  imset inspect survey.csv                   how the file will be read
  imset solve big.csv --time-limit 60        a minute for the proof, in place of the budget

Run `imset COMMAND --help` for a command's options and examples.";

pub const COMPLETIONS: &str = "Examples:
  imset completions bash > ~/.local/share/bash-completion/completions/imset
  imset completions zsh > ~/.zfunc/_imset
  imset completions fish > ~/.config/fish/completions/imset.fish";

/// `None` for a task that is no command.
#[rustfmt::skip]
pub fn of(task: Task) -> Option<&'static str> {
    Some(match task {
        Task::Solve => "Examples:
  imset solve survey.csv -o report.html
  imset solve visits.csv --cluster patient --ordinal pain
  imset solve panel.csv --lags 1 --time year --cluster person
  imset solve survey.csv --max-parents 4 --score bic --format json
  imset solve survey.csv --knowledge known.txt --top 10 --edge-support
  imset solve survey.csv --certificate proof.gz
  imset solve large.csv --max-parents 2 --time-limit 60
  imset solve scores.jkl --solver highs --warm-start earlier.json",
        Task::Inspect => "Examples:
  imset inspect survey.csv                     states, gaps, bins, cost, and the command to run
  imset inspect survey.csv -o columns.toml     also a first draft for --columns
  imset inspect survey.csv --max-parents 5     the cost at another parent limit",
        Task::Scores => "Examples:
  imset scores survey.csv -o survey.jkl               score once, then `imset solve survey.jkl`
  imset scores survey.csv --no-prune -o all.jkl       every parent set, for later constraints
  imset scores survey.csv --shard 3/20 -o 3.shard     one of 20 parts, for `imset merge`",
        Task::Export => "Examples:
  imset export survey.csv -o model.lp                       also writes model.lp.json
  imset export survey.csv -o model.mps --formulation pure --cuts none
  imset export survey.csv -o model.lp --warm-start relax    also writes start files",
        Task::Import => "Examples:
  imset import model.lp.json model.lp.sol
  imset import model.lp.json model.lp.sol -o result.json -o graph.dot",
        Task::Relax => "Examples:
  imset relax survey.csv                              the graph, and the constraints it relaxed
  imset relax survey.csv --test chi2 --alpha 0.01     other independence tests
  imset relax survey.csv --published --time-limit 600 the paper's procedure, without shortcuts",
        Task::Learn => "Examples:
  imset learn survey.csv --algorithm orders           no parent limit, for thousands of variables
  imset learn survey.csv --algorithm hill-climb       quick, on hundreds of variables too
  imset learn survey.csv --algorithm pc --alpha 0.01  fewer edges
  imset learn survey.csv --algorithm ges -o ges.json  a graph for `imset compare`",
        Task::Evaluate => "Examples:
  imset evaluate models/garden.bif data/garden.csv
  imset evaluate result.json training.csv --test held-out.csv
  imset evaluate '[A][B|A][C|A:B]' table.csv --score bic-g --format json",
        Task::Predict => "Examples:
  imset predict result.json training.csv --new patients.csv --target disease
  imset predict result.json --new patients.csv --target disease --keep id -o risks.csv
  imset predict result.json --set smoker=no --given age=60 --target disease
  imset predict '[A][B|A][C|A:B]' table.csv --score bic-g --new rows.csv --target B",
        Task::Effect => "Examples:
  imset effect result.json trial.csv --cause treatment --outcome recovery
  imset effect result.json survey.csv --cause bmi --outcome systolic --from 25 --to 30
  imset effect result.json survey.csv --cause smoker --outcome systolic --replicates 200",
        Task::Impute => "Examples:
  imset impute result.json survey.csv -o filled.csv               the mean or the mode
  imset impute result.json survey.csv --draws 20 -o drawn.csv     for multiple imputation
  imset impute result.json --new more.csv -o filled.csv           by the result's own parameters",
        Task::Compare => "Examples:
  imset compare result.json models/garden.bif
  imset compare '[A][B|A][C|B]' '[A][C][B|A:C]' --format json
  imset compare amat.csv result.adj.csv --transpose=graph",
        Task::Sample => "Examples:
  imset sample alarm.bif --rows 5000 -o alarm.csv
  imset sample result.json --rows 1000 -o synthetic.csv.gz
  imset sample result.json --rows 1000 --set smoker=no --given sex=female
  imset sample random --rows 1000 --seed 7 -o rows.csv --save-network truth.bif",
        Task::Bootstrap => "Examples:
  imset bootstrap survey.csv --replicates 200 -o boot.html -o boot.csv
  imset bootstrap survey.csv --replicates 1000 --algorithm hill-climb
  imset bootstrap survey.csv --replicates 1000 --shard 3/20 -o boot-3.shard

With -o, replicates are saved as they end, in its first file plus .journal unless --journal
names another: after a kill, run the same command to go on.
--time-limit covers the whole run, and --replicate-time-limit each replicate.",
        Task::Cv => "Examples:
  imset cv survey.csv --ess 1,10,100                      which prior predicts best
  imset cv trial.csv --edge-penalty 0,2,auto --cluster patient
  imset cv survey.csv --max-parents 1,2,3 -o best.html    also the best setting's report",
        Task::Merge => "Examples:
  imset merge scores-*.shard -o survey.jkl             the shards of `imset scores`
  imset merge boot-*.shard -o boot.json -o boot.csv    the shards of `imset bootstrap`",
        Task::Write => return None,
    })
}
