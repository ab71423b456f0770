//! Output formats and files, `imset scores` and `imset completions`.

use crate::support::Scratch;
use serde_json::Value;
use std::process::Command;

pub const AWKWARD_HEADER: &str = "<script>,=1+1,\"a\"\"b\\c\",x &lt; y\\,plain";

/// A folder with `data.csv`: a collider, a noisy copy, and a variable that is tied to them weakly.
pub fn with_data(header: &str) -> Scratch {
    let mut state = 1u64;
    let mut chance = |percent: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % 100 < percent
    };
    let mut text = format!("{header}\n");
    for _ in 0..300 {
        let (a, b) = (chance(50), chance(50));
        let c = (a || b) ^ chance(8);
        let row = [a, b, c, c ^ chance(15), a ^ chance(41)];
        text += &(row.map(|cell| if cell { "yes" } else { "no" }).join(",") + "\n");
    }
    let scratch = Scratch::new();
    scratch.write("data.csv", text);
    scratch
}

fn solve<'a>(options: &[&'a str]) -> Vec<&'a str> {
    [&["solve", "data.csv"], options].concat()
}

#[test]
fn the_extension_picks_the_format() {
    let scratch = with_data("a,b,c,d,e");
    let files = [
        ("r.txt", "optimal"),
        ("r.JSON", "\"format_version\": 1"),
        ("r.dot", "\"a\" -> \"c\";"),
        ("r.svg", "<svg xmlns"),
        ("r.html", "<pre id=\"command\">imset solve data.csv -o r.txt"),
        ("r.bif", "probability ( d | c )"),
        ("r.modelstring", "[c|a:b]"),
        ("r.csv", "\nc,d"),
        ("r.adj.csv", "a,b,c,d,e\n0,"),
        ("r.tetrad.txt", "c --> d"),
        ("r.dagitty", "\"c\" -> \"d\""),
        ("r.graphml", "<graphml"),
    ];
    let printed = scratch.ok(&solve(&files.map(|(name, _)| ["-o", name]).concat()));
    for (name, expected) in files {
        assert!(scratch.read(name).contains(expected), "{name}: {}", scratch.read(name));
    }
    let result: Value = scratch.read("r.JSON").parse().unwrap();
    assert!(printed.contains(&format!("{:.6}", result["score"].as_f64().unwrap())));
    assert_eq!(scratch.ok(&solve(&["--format", "dot"])), scratch.read("r.dot"));
}

#[test]
fn a_bad_destination_is_reported_before_the_input_is_read() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("folder.json")).unwrap();
    assert!(scratch.error(&solve(&["-o", "nowhere/r.json"])).contains("no folder nowhere"));
    assert!(scratch.error(&solve(&["-o", "folder.json"])).contains("is a folder"));
    let (status, _, error) = scratch.run(&solve(&["-o", "r.pdf"]));
    assert!(status == 2 && error.contains("unknown extension") && error.contains(".svg"));
}

#[test]
#[cfg(unix)]
fn no_output_replaces_an_input() {
    let scratch = with_data("a,b,c,d,e");
    let data = scratch.read("data.csv");
    scratch.write("known.txt", "forbid a -> b\n");
    std::os::unix::fs::symlink("data.csv", scratch.path("soft.txt")).unwrap();
    std::fs::hard_link(scratch.path("data.csv"), scratch.path("hard.txt")).unwrap();
    for command in [&["solve"][..], &["scores"], &["bootstrap", "--replicates", "2"]] {
        for output in ["./data.csv", "soft.txt", "hard.txt", "known.txt"] {
            let args = [command, &["data.csv", "--knowledge", "known.txt", "-o", output]].concat();
            assert!(scratch.error(&args).contains("overwrite an input"));
        }
    }
    let redirected = std::fs::File::open(scratch.path("data.csv")).unwrap();
    let run = scratch.command(&["solve", "-", "-o", "data.csv"]).stdin(redirected).output();
    assert_eq!(run.unwrap().status.code(), Some(1));
    assert_eq!(scratch.read("data.csv"), data);
}

#[test]
fn an_output_that_fails_loses_neither_the_others_nor_the_old_file() {
    let scratch = with_data("a,b,c,d,e");
    scratch.write("r.bif", "old");
    // With 29 parents, one probability table is too large to fit.
    let names: Vec<String> = (0..30).map(|v| format!("v{v}")).collect();
    let row = |cell: &str| vec![cell; 30].join(",") + "\n";
    scratch.write("wide.csv", names.join(",") + "\n" + &(row("x") + &row("y")).repeat(4));
    let required: Vec<_> = names[1..].iter().map(|name| format!("require {name} -> v0")).collect();
    scratch.write("known.txt", required.join("\n"));
    let learn = ["learn", "wide.csv", "--algorithm", "hill-climb", "--knowledge", "known.txt"];
    let (status, printed, error) =
        scratch.run(&[&learn[..], &["-o", "r.bif", "-o", "r.json"]].concat());
    assert!(status == 1 && error.contains("error: r.bif: "), "{error}");
    assert!(printed.contains("v0") && scratch.read("r.json").contains("essential_graph"));
    assert_eq!(scratch.read("r.bif"), "old");
}

#[test]
fn graphviz_draws_awkward_names_as_typed() {
    let scratch = with_data(AWKWARD_HEADER);
    scratch.ok(&solve(&["-o", "r.dot"]));
    let drawn = Command::new("dot").arg("-Tsvg").arg(scratch.path("r.dot")).output().unwrap();
    let drawn = String::from_utf8(drawn.stdout).unwrap();
    assert_eq!(drawn.matches("class=\"node\"").count(), 5);
    for label in ["&lt;script&gt;", "=1+1", "a&quot;b\\c", "x &amp;lt; y\\"] {
        assert!(drawn.contains(&format!(">{label}</text>")), "{label} in {drawn}");
    }
}

#[test]
fn a_score_file_has_the_optimum_of_its_table() {
    let scratch = with_data("a,b,c,d,e");
    let optimum = |file| scratch.json(&["solve", file])["score"].as_f64().unwrap();
    scratch.ok(&["scores", "data.csv", "-o", "pruned.jkl"]);
    scratch.ok(&["scores", "data.csv", "--no-prune", "-o", "all.jkl"]);
    // The count, and for each variable its name and the 16 sets of the 4 others.
    assert_eq!(scratch.read("all.jkl").lines().count(), 1 + 5 * 17);
    assert!(scratch.read("pruned.jkl").lines().count() < 50);
    assert!(
        ["pruned.jkl", "all.jkl"].iter().all(|f| (optimum(f) - optimum("data.csv")).abs() < 1e-8)
    );
    assert_eq!(scratch.ok(&["scores", "data.csv"]), scratch.read("pruned.jkl"));
}

#[test]
fn scoring_that_is_cut_short_writes_nothing() {
    let scratch = with_data("a,b,c,d,e");
    let error = scratch.error(&["scores", "data.csv", "--time-limit", "0", "-o", "part.jkl"]);
    assert!(error.contains("time") && !scratch.path("part.jkl").exists(), "{error}");
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Scratch::new().ok(&["completions", shell]);
        assert!(script.contains("bootstrap") && script.contains("max-parents"));
    }
}
