//! Small problems with a known optimum, and certificates as text.

use crate::checker;
use flate2::read::MultiGzDecoder;
use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use std::fs::{self, File};
use std::io::read_to_string;
use std::path::PathBuf;
use std::process::Command;

pub const UNITS_IN_ONE: f64 = (1u64 << 44) as f64;

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn project_file(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The exit status, standard output and standard error of `imset` or `imset-check`.
    pub fn run(&self, line: &str) -> (i32, String, String) {
        let mut words = line.split_whitespace();
        let program = match words.next() {
            Some("imset") => env!("CARGO_BIN_EXE_imset"),
            _ => env!("CARGO_BIN_EXE_imset-check"),
        };
        let output = Command::new(program).args(words).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    pub fn ok(&self, line: &str) -> String {
        let (status, out, err) = self.run(line);
        assert_eq!(status, 0, "{line}: {err}");
        out
    }

    /// The text of `proof.gz`.
    pub fn certificate(&self) -> String {
        read_to_string(MultiGzDecoder::new(File::open(self.path("proof.gz")).unwrap())).unwrap()
    }

    /// The checker's verdict on these bytes.
    pub fn check(&self, certificate: impl AsRef<[u8]>) -> Result<String, String> {
        self.check_with(certificate, "")
    }

    /// The same with options, in which a word that names a file here stands for its path.
    pub fn check_with(
        &self,
        certificate: impl AsRef<[u8]>,
        options: &str,
    ) -> Result<String, String> {
        self.write("edited", certificate);
        let words = ["imset-check", "edited"].into_iter().chain(options.split_whitespace());
        let placed = |word: &str| {
            if self.path(word).exists() { self.path(word).into() } else { word.into() }
        };
        match checker::answer(words.map(placed).collect()) {
            (0, report) => Ok(report),
            (status, cause) => {
                assert_eq!(status, 1, "{cause}");
                Err(cause)
            }
        }
    }

    /// The certificate of a solve, which also saves its table and its result.
    pub fn solve(&self, options: &str) -> String {
        self.ok(&format!(
            "imset solve {options} --certificate proof.gz --save-table saved.csv -o result.json"
        ));
        self.certificate()
    }

    #[track_caller]
    pub fn assert_rejected(&self, certificate: &str, options: &str, cause: &str) {
        let error = self.check_with(certificate, options).expect_err(options);
        assert!(error.contains(cause), "{options}: {error}");
    }

    /// Writes `proof.gz` for a problem, which may have no solution, and returns its text.
    pub fn certify(&self, problem: &Problem, options: &str) -> String {
        let mut scores = format!("{}\n", problem.families.len());
        for (child, list) in problem.families.iter().enumerate() {
            scores += &format!("v{child} {}\n", list.len());
            for (parents, score) in list {
                let names = parents.iter().map(|parent| format!(" v{parent}")).join("");
                scores += &format!("{score} {}{names}\n", parents.len());
            }
        }
        self.write("p.jkl", scores);
        self.write(
            "known.txt",
            problem.adjacent.iter().map(|(a, b)| format!("require v{a} -- v{b}\n")).join(""),
        );
        let _ = fs::remove_file(self.path("proof.gz"));
        self.run(&format!(
            "imset solve p.jkl --knowledge known.txt --certificate proof.gz {options}"
        ));
        let text = self.certificate();
        if problem.adjacent.is_empty() || !text.contains("\nparents") {
            return text;
        }
        // The solver takes the file for pruned, and allows for sets that an adjacency may need.
        // There are none here, so its proof must bear the full claim.
        let given_up = text.lines().find(|line| line.starts_with("given-up")).unwrap();
        text.replace(given_up, "given-up 0").replace("claim bound", "claim optimal")
    }
}

pub struct Problem {
    /// By variable: parent sets and their scores.
    pub families: Vec<Vec<(Vec<usize>, f64)>>,
    pub adjacent: Vec<(usize, usize)>,
}

impl Problem {
    /// Larger parent sets score more, so the best families have many cycles. Parents come from a
    /// variable's own block of `block` variables, and now and then from an earlier one.
    pub fn random(seed: u64, variables: usize, block: usize, draws: usize) -> Self {
        let random = &mut seeded(seed);
        let mut list = |child: usize| {
            let start = child / block * block;
            let draw = |_| {
                let first = if random.random_bool(0.2) { 0 } else { start };
                let others = (first..variables.min(start + block)).filter(|&v| v != child);
                let size = random.random_range(1..=3);
                others.choose_multiple(random, size).into_iter().sorted().collect_vec()
            };
            let sets = (0..draws).map(draw).chain([Vec::new()]).unique().collect_vec();
            let scored = |set: Vec<usize>| {
                let score = 3.0 * set.len() as f64 + random.random_range(-20.0..-19.0);
                (set, score)
            };
            sets.into_iter().map(scored).collect()
        };
        let families: Vec<Vec<(Vec<usize>, f64)>> = (0..variables).map(&mut list).collect();
        let adjacent = (0..seed as usize % 3).map(|a| (a, families[a][0].0[0])).collect();
        Self { families, adjacent }
    }

    /// The best score over every order, by subsets; −∞ if there is no solution.
    pub fn optimum(&self) -> f64 {
        let count = self.families.len();
        let mut best = vec![f64::NEG_INFINITY; 1 << count];
        best[0] = 0.0;
        for (placed, next) in (0..1usize << count).cartesian_product(0..count) {
            let is_placed = |v: &usize| placed >> v & 1 == 1;
            let ends = self.adjacent.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
            let needed = ends.filter(|(a, b)| *b == next && is_placed(a)).collect_vec();
            for (parents, score) in self.families[next].iter().filter(|_| !is_placed(&next)) {
                if parents.iter().all(is_placed) && needed.iter().all(|(a, _)| parents.contains(a))
                {
                    let wider = placed | 1 << next;
                    best[wider] = best[wider].max(best[placed] + score);
                }
            }
        }
        best[best.len() - 1]
    }
}

pub fn lines_of<'a>(report: &'a str, kind: &str) -> Vec<&'a str> {
    report.lines().filter_map(|line| line.strip_prefix(kind)).collect()
}

/// The bound in an accepting report; −∞ if it says that there is no DAG.
pub fn proved_bound(report: &str) -> f64 {
    match report.split_once("no DAG scores above ") {
        Some((_, rest)) => rest.lines().next().unwrap().parse().unwrap(),
        None if report.contains("there is no DAG") => f64::NEG_INFINITY,
        None => panic!("no bound in {report}"),
    }
}

/// A chain of four columns of whole numbers or measurements, with the columns `w` and `set` of a design.
pub fn chain(seed: u64, rows: usize, is_measured: [bool; 4]) -> Vec<Vec<String>> {
    let random = &mut seeded(seed);
    let row = |row: usize| {
        let mut value = 0.0f64;
        let mut cells = Vec::from(is_measured.map(|is_measured| {
            value = 0.9 * value + random.random_range(-1.0..1.0);
            if is_measured {
                format!("{value:.5}")
            } else {
                format!("{}", 1 + u8::from(value > 0.0))
            }
        }));
        cells.extend([random.random_range(1..5).to_string(), ["", "b", "c;d"][row % 3].into()]);
        cells
    };
    let heading = ["a", "b", "c", "d", "w", "set"].map(String::from).to_vec();
    [heading].into_iter().chain((0..rows).map(row)).collect()
}

/// Some columns of a table, as CSV.
pub fn csv(table: &[Vec<String>], columns: &[usize]) -> String {
    table.iter().map(|row| columns.iter().map(|&column| &row[column]).join(",") + "\n").collect()
}
