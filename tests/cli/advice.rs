//! Every command that the program prints runs, and so does every setting that it suggests.

use crate::output::with_data;
use crate::support::{Scratch, project_file, uniform, words};
use imset::options::{Caller, Options, Row, Task};
use itertools::Itertools;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Runs that end with advice: in the result, a note, an error or the report.
const RUNS: &[&str] = &[
    "solve sum.csv --max-parents 1 -o r.html",
    "solve sum.csv --time-limit 0.000001 -o r.html",
    "solve sum.csv --max-parents 3 --time-limit 0.000001 -o r.html",
    "solve sum.csv --knowledge three.txt --time-limit 0.000001 -o r.html",
    "learn sum.csv --algorithm orders --time-limit 0.000001 -o r.html",
    "solve sum.csv --max-parents many",
    "solve sum.csv --score bdeu",
    "solve data.csv --score bic-g",
    "learn data.csv --algorithm pc --test fisher-z",
    "learn sum.csv --algorithm pc --test fisher-z --score bdeu",
    "solve mixed.csv --bins 3",
    "solve mixed.csv --score bic-g",
    "solve mixed.csv --score bic-cg --knowledge into.txt",
    "evaluate [x][g|x][y] mixed.csv --score bic-cg",
    "solve gaps.csv --missing state",
    "solve gaps.csv --missing state --score bic-g",
    "solve headers.csv",
    "solve western.csv",
    "solve codes.csv",
    "inspect mixed.csv --score bdeu -o draft.toml",
    "inspect counted.csv",
    "cv data.csv --folds 2 --score bdeu,bic --max-parents 1,2",
    "cv data.csv --folds 2 --algorithm hill-climb --score bdeu --ess 1,10",
];

fn tables() -> Scratch {
    let (scratch, mut draw) = (with_data("a,b,c,d,e"), uniform());
    let mut table = |name: &str, header: &str, row: &dyn Fn(usize, [f64; 4]) -> String| {
        let rows = (0..120).map(|number| row(number, [(); 4].map(|()| draw()))).join("\n");
        scratch.write(name, format!("{header}\n{rows}\n"));
    };
    let flag = |x: f64| if x < 0.5 { "u" } else { "v" };
    table("sum.csv", "a,b,c,y", &|_, [a, b, c, e]| {
        format!("{a:.3},{b:.3},{c:.3},{:.3}", a + b + c + e / 4.0)
    });
    table("mixed.csv", "x,g,y", &|_, [x, g, y, _]| format!("{x:.3},{},{:.3}", flag(g), x + y));
    table("gaps.csv", "a,b,c,d", &|number, cells| {
        cells.map(|x| if number % 3 == 0 { "NA" } else { flag(x) }).join(",")
    });
    table("headers.csv", "a,b\nResponse,Response", &|_, [a, b, ..]| {
        format!("{},{}", flag(a), flag(b))
    });
    table("codes.csv", "a,b", &|number, [a, b, ..]| {
        format!("{},{}", if number % 9 == 0 { -99.0 } else { (5.0 * a).ceil() }, flag(b))
    });
    scratch.write("counted.csv", "a,b,count\nu,u,30\nu,v,12\nv,u,9\nv,v,41\n");
    scratch.write("western.csv", b"caf\xe9,b\nu,u\nv,v\nu,v\nv,v\n");
    scratch.write("three.txt", "require a -> y\nrequire b -> y\nrequire c -> y\n");
    scratch.write("into.txt", "require x -> g\n");
    scratch
}

/// Each flag in the text that is followed by a value, and not by the rest of a sentence.
fn suggestions<'a>(text: &'a str, help: &str) -> Vec<(&'a str, &'a str)> {
    let words = text.split([' ', '\n', '(', ')', '<', '>']).filter(|word| !word.is_empty());
    let words = words.map(|word| word.trim_end_matches([',', ';', ':', '.']));
    let is_value = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit())
            || ["auto", "none"].contains(&word)
            || help.contains(&format!("- {word}:"))
    };
    let flags = words.tuple_windows().filter(|(flag, _)| flag.len() > 2 && flag.starts_with("--"));
    let flags = flags.inspect(|(flag, _)| assert!(help.contains(flag), "there is no {flag}"));
    flags.filter(|(_, word)| is_value(word)).unique().collect()
}

#[test]
fn following_the_advice_of_a_run_is_never_refused() {
    let scratch = tables();
    let help = ["solve", "learn", "cv"].map(|task| scratch.ok(&[task, "--help"])).concat();
    for run in RUNS {
        let (status, out, err) = scratch.run(&words(run));
        // After a refusal, only the error tells how to get past it.
        let err = err.lines().filter(|line| status == 0 || line.starts_with("error:"));
        let page = if run.ends_with("r.html") { scratch.read("r.html") } else { String::new() };
        let between = |open, close| {
            page.split(open).skip(1).filter_map(move |rest: &str| rest.split(close).next())
        };
        let lines = out.lines().chain(err).chain(between("<pre id=\"command\">", "</pre>"));
        let (commands, prose): (Vec<&str>, Vec<&str>) = lines
            .chain(between("<code>", "</code>"))
            .map(str::trim)
            .partition(|line| line.starts_with("imset "));
        let prose = prose.join("\n");
        let mut suggested = suggestions(&prose, &help);
        suggested.retain(|(flag, value)| !run.contains(&format!("{flag} {value}")));
        assert!(commands.len() + suggested.len() > 0, "{run} gives no advice: {prose}");
        for command in commands {
            scratch.ok(&words(command)[1..]);
        }
        for (flag, value) in suggested {
            let mut given = words(run);
            if let Some(place) = given.iter().position(|word| *word == flag) {
                given.drain(place..place + 2);
            }
            let (status, _, refusal) = scratch.run(&[given, vec![flag, value]].concat());
            assert_eq!(status, 0, "{run} suggests {flag} {value}:\n{prose}\nand then: {refusal}");
        }
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn every_value_that_a_message_spells_out_is_one_that_its_option_takes() {
    let rows = Task::ALL
        .iter()
        .flat_map(|&task| Row::of_task(task, Caller::Shell).map(move |row| (task, row)));
    let (rows, mut count) = (rows.collect_vec(), 0);
    for path in sources(project_file("src").as_ref()) {
        let source = std::fs::read_to_string(&path).unwrap();
        for rest in source.split("Setting::").skip(1) {
            let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap());
            let Some((value, _)) = rest.strip_prefix(".to(\"").and_then(|r| r.split_once('"'))
            else {
                continue;
            };
            let (task, row) =
                rows.iter().find(|(_, row)| format!("{:?}", row.setting) == name).expect(name);
            let taken = Options::new(*task, Caller::Shell).set(row.setting, OsStr::new(value));
            assert!(taken.is_ok(), "{}: {name} {value}", path.display());
            count += 1;
        }
    }
    assert!(count > 40, "{count}");
}
