//! `imset bootstrap`, shards and `imset merge`.

use crate::output::{AWKWARD_HEADER, with_data};
use crate::support::{Scratch, project_file};
use serde_json::Value;
use std::process::Stdio;
use std::time::Duration;

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// A JSON result, byte for byte, but for its timings.
fn timeless(scratch: &Scratch, name: &str) -> String {
    let text = scratch.read(name);
    let (before, rest) = text.split_once("\"seconds\"").unwrap();
    before.to_string() + rest.split_once('}').unwrap().1
}

/// Runs every shard of `command`, and returns their files from the last to the first.
fn shards(scratch: &Scratch, command: &str, count: usize) -> String {
    let run = |number| {
        scratch.ok(&words(&format!("{command} --shard {number}/{count} -o {number}.shard")));
        format!("{number}.shard ")
    };
    (1..=count).rev().map(run).collect()
}

#[test]
fn strong_edges_are_always_found_and_weak_ones_sometimes() {
    let scratch = with_data("a,b,c,d,e");
    let result = scratch.json(&words("bootstrap data.csv --replicates 30 -o b.csv -o b.html"));
    let found = &result["bootstrap"];
    assert_eq!((&found["replicates"], &found["proved"]), (&30.into(), &30.into()));
    let strength = |from: &str, to: &str| {
        let mut arcs = found["strengths"].as_array().unwrap().iter();
        arcs.find(|arc| arc["from"] == from && arc["to"] == to).unwrap()["strength"]
            .as_f64()
            .unwrap()
    };
    assert_eq!((strength("a", "c"), strength("d", "c")), (1.0, 1.0));
    assert!(0.0 < strength("a", "e") && strength("a", "e") < 1.0);
    let csv = scratch.read("b.csv");
    assert!(csv.starts_with("from,to,strength,direction\na,b,") && csv.lines().count() == 21);
    assert!(!scratch.path("b.csv.journal").exists());
}

#[test]
fn every_heuristic_can_be_resampled_and_proves_nothing() {
    let scratch = with_data("a,b,c,d,e");
    for algorithm in words("relax pc edge-opt hybrid hill-climb ges") {
        let command = format!("bootstrap data.csv --replicates 4 --algorithm {algorithm}");
        let result = scratch.json(&words(&command));
        assert_eq!(result["settings"]["method"], algorithm);
        assert_eq!(result["bootstrap"]["proved"], 0);
        assert!(result["dag"].as_array().unwrap().len() >= 3);
    }
}

#[test]
fn merged_shards_equal_the_whole_for_any_count() {
    let scratch = with_data(AWKWARD_HEADER);
    scratch.write("known.txt", "require plain -> =1+1\nforbid plain -> <script>\n");
    let scores = "scores data.csv --knowledge known.txt";
    let bootstrap = "bootstrap data.csv --knowledge known.txt --replicates 6 --seed 3";
    scratch.ok(&words(&format!("{scores} -o whole.jkl")));
    scratch.ok(&words(&format!("{bootstrap} --threads 1 -o whole.json -o whole.csv -o whole.svg")));
    for count in [1, 2, 4, 7] {
        let files = shards(&scratch, scores, count);
        scratch.ok(&words(&format!("merge {files} -o merged.jkl")));
        let files = shards(&scratch, bootstrap, count);
        scratch.ok(&words(&format!("merge {files} -o merged.json -o merged.csv -o merged.svg")));
        for ending in ["jkl", "csv", "svg"] {
            let [merged, whole] =
                ["merged", "whole"].map(|s| scratch.read(&format!("{s}.{ending}")));
            assert_eq!(merged, whole);
        }
        assert_eq!(timeless(&scratch, "merged.json"), timeless(&scratch, "whole.json"));
    }
}

#[test]
fn merge_refuses_missing_repeated_mismatched_and_damaged_shards() {
    let scratch = with_data("a,b,c,d,e");
    shards(&scratch, "bootstrap data.csv --replicates 6", 3);
    let refusal = |files: &str| scratch.error(&words(&format!("merge {files} -o m.json")));
    assert!(refusal("1.shard 3.shard").contains("missing 1 of 3 shards: 2/3"));
    assert!(refusal("1.shard 2.shard 3.shard 2.shard").contains("2/3 is repeated"));
    assert!(refusal("data.csv").contains("not a shard"));

    let (data, third) = (scratch.read("data.csv"), scratch.read("3.shard"));
    scratch.write("other.csv", data.replacen("yes", "no", 1));
    scratch.write("known.txt", "forbid a -> b\n");
    for (command, cause) in [
        ("bootstrap data.csv --replicates 6 --shard 3/3 --seed 1", "seed 1, not 0"),
        ("bootstrap data.csv --replicates 6 --shard 3/3 --ess 2", "ess 2.0, not 1.0"),
        ("bootstrap data.csv --replicates 6 --shard 3/3 --knowledge known.txt", "other knowledge"),
        ("bootstrap data.csv --replicates 7 --shard 3/3", "replicates 7, not 6"),
        ("bootstrap data.csv --replicates 6 --shard 3/4", "shard 3/4"),
        ("bootstrap other.csv --replicates 6 --shard 3/3", "another table"),
        ("scores data.csv --shard 3/3", "command \"scores\""),
    ] {
        scratch.ok(&words(&format!("{command} -o odd.shard")));
        assert!(refusal("1.shard 2.shard odd.shard").contains(cause), "{command}");
    }
    for (text, cause) in [
        (&third[..third.len() - 9], "line 3: the record is damaged"),
        (third.trim_end().rsplit_once('\n').unwrap().0, "replicate 5 is missing"),
        (&third.replace("\"lines\":[", "\"lines\":[[0,9],"), "line 2: the record is damaged"),
        (&third.replace("\"format_version\":1", "\"format_version\":2"), "newer"),
    ] {
        scratch.write("odd.shard", text);
        assert!(refusal("1.shard 2.shard odd.shard").contains(cause), "{cause}");
    }
    assert!(!scratch.path("m.json").exists());
}

#[test]
fn a_score_shard_is_not_solved_as_if_whole() {
    let scratch = with_data("a,b,c,d,e");
    for name in ["part.jkl", "part.shard", "part.txt"] {
        scratch.ok(&words(&format!("scores data.csv --shard 1/2 -o {name}")));
        assert!(scratch.error(&["solve", name]).contains(name));
    }
}

#[test]
fn a_run_that_is_killed_and_resumed_equals_one_that_was_not() {
    let scratch = with_data("a,b,c,d,e");
    let command = "bootstrap data.csv --replicates 40";
    scratch.ok(&words(&format!("{command} -o whole.json")));
    // A journal does not depend on the number of replicates, so this run need never come to an end.
    let mut endless = scratch.command(&words("bootstrap data.csv --replicates 1000000 -o b.json"));
    let mut running = endless.stderr(Stdio::null()).spawn().unwrap();
    let journal = || std::fs::read_to_string(scratch.path("b.json.journal")).unwrap_or_default();
    while journal().lines().count() < 5 && running.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    let (_, _, rival) = scratch.run(&words(&format!("{command} -o b.json")));
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(rival.contains("another run is writing"), "{rival}");
    let (status, _, notes) = scratch.run(&words(&format!("{command} -o b.json")));
    assert!(status == 0 && notes.contains("resuming with"), "{notes}");
    assert_eq!(timeless(&scratch, "b.json"), timeless(&scratch, "whole.json"));
}

#[test]
fn a_journal_may_be_torn_anywhere() {
    let scratch = with_data("a,b,c,d,é");
    let command = words("bootstrap data.csv --replicates 4 --journal j -o b.json");
    scratch.ok(&command);
    let (whole, journal) = (timeless(&scratch, "b.json"), scratch.read("j"));
    let (header, accent) = (journal.find('\n').unwrap(), journal.find('é').unwrap());
    for length in
        [0, 5, accent + 1, header, header + 1, header + 20, journal.len() - 30, journal.len() - 1]
    {
        scratch.write("j", &journal.as_bytes()[..length]);
        scratch.ok(&command);
        assert_eq!(timeless(&scratch, "b.json"), whole);
        assert_eq!(scratch.read("j").lines().flat_map(str::parse::<Value>).count(), 5);
    }
}

#[test]
fn a_journal_of_something_else_is_refused_and_left_alone() {
    let scratch = with_data("a,b,c,d,e");
    scratch.ok(&words("bootstrap data.csv --replicates 2 --journal j"));
    scratch.write("notes", "one line with no end");
    for (name, cause) in [("j", "seed 0, not 1"), ("notes", "not a shard or a journal")] {
        let before = scratch.read(name);
        let command = format!("bootstrap data.csv --replicates 2 --seed 1 --journal {name}");
        assert!(scratch.error(&words(&command)).contains(cause));
        assert_eq!(scratch.read(name), before);
    }
}

#[test]
fn a_stale_journal_beside_the_output_starts_afresh() {
    let scratch = with_data("a,b,c,d,e");
    let command = words("bootstrap data.csv --replicates 3 -o b.json");
    scratch.ok(&command);
    let whole = timeless(&scratch, "b.json");
    scratch.write("earlier.csv", scratch.read("data.csv").trim_end().rsplit_once('\n').unwrap().0);
    for earlier in ["data.csv --seed 1", "earlier.csv"] {
        scratch.ok(&words(&format!("bootstrap {earlier} --replicates 2 --journal b.json.journal")));
        let (status, _, notes) = scratch.run(&command);
        assert!(status == 0 && notes.contains("starting afresh"), "{notes}");
        assert_eq!(timeless(&scratch, "b.json"), whole);
    }
}

#[test]
fn the_time_limit_gives_the_average_so_far_but_no_shard() {
    let scratch = with_data("a,b,c,d,e");
    scratch.ok(&words("bootstrap data.csv --replicates 3 --journal j"));
    let endless = "bootstrap data.csv --replicates 1000000 --journal j --time-limit 0.3";
    let result = scratch.json(&words(endless));
    assert_eq!(result["status"], "time_limit");
    assert_eq!(result["bootstrap"]["proved"], scratch.read("j").lines().count() - 1);
    let error = scratch.error(&words(&format!("{endless} --shard 1/2 -o 1.shard")));
    assert!(error.contains("goes on from j") && !scratch.path("1.shard").exists());
}

/// Never regenerate these files: they stand for the shards that users have stored.
#[test]
fn version_1_shards_still_merge() {
    let scratch = Scratch::new();
    let scores = scratch.ok(&["merge", &project_file("tests/stored/scores-v1.shard")]);
    assert!(scores.starts_with("3\nrain "), "{scores}");
    let result = scratch.json(&["merge", &project_file("tests/stored/bootstrap-v1.shard")]);
    assert_eq!(result["bootstrap"]["proved"], 3);
}
