//! However a run ends, no work and no file is lost.

use crate::output::with_data;
use crate::support::{Scratch, project_file, words};

#[cfg(target_os = "linux")]
mod signals {
    use super::*;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    const ENDLESS: &str = "bootstrap data.csv --replicates 1000000 -o b.json";

    fn wait_for_replicates(scratch: &Scratch, child: &mut Child, count: usize) -> usize {
        loop {
            let journal = std::fs::read_to_string(scratch.path("b.json.journal"));
            let lines = journal.unwrap_or_default().lines().count();
            if lines > count {
                return lines;
            }
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn send(signal: &str, child: &Child) {
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[test]
    fn term_and_hup_act_like_ctrl_c() {
        for signal in ["TERM", "HUP"] {
            let scratch = with_data("a,b,c,d,e");
            // The tests themselves may run under nohup.
            let mut command = Command::new("env");
            command.args(["--default-signal", env!("CARGO_BIN_EXE_imset")]).args(words(ENDLESS));
            let mut child =
                command.current_dir(scratch.path("")).stdout(Stdio::null()).spawn().unwrap();
            wait_for_replicates(&scratch, &mut child, 1);
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), Some(130));
            assert!(scratch.read("b.json").contains("\"status\": \"interrupted\""));
            assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 3);
        }
    }

    #[test]
    fn nohup_still_shields_a_run() {
        let scratch = with_data("a,b,c,d,e");
        let mut command = Command::new("nohup");
        command.arg(env!("CARGO_BIN_EXE_imset")).args(words(ENDLESS));
        let mut child =
            command.current_dir(scratch.path("")).stdout(Stdio::null()).spawn().unwrap();
        let before = wait_for_replicates(&scratch, &mut child, 1);
        send("HUP", &child);
        wait_for_replicates(&scratch, &mut child, before + 100);
        send("TERM", &child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_saved_table_replaces_no_input_and_no_other_output() {
    let scratch = with_data("a,b,c,d,e");
    scratch.write("known.txt", "forbid a -> b\n");
    scratch.write("start.csv", "from,to\na,c\n");
    for command in
        ["solve", "relax", "scores", "inspect", "bootstrap --replicates 2", "cv", "export -o m.lp"]
    {
        let line = format!("{command} data.csv --knowledge known.txt --save-table known.txt");
        assert!(scratch.error(&words(&line)).contains("overwrite an input"), "{command}");
    }
    let line = "solve data.csv --warm-start start.csv --save-table ./start.csv";
    assert!(scratch.error(&words(line)).contains("overwrite an input"));
    let (status, _, error) = scratch.run(&words("solve data.csv -o t.csv --save-table ./t.csv"));
    assert!(status == 2 && error.contains("same file"), "{error}");
    assert_eq!(
        scratch.read("known.txt") + &scratch.read("start.csv"),
        "forbid a -> b\nfrom,to\na,c\n"
    );
    assert!(!scratch.path("t.csv").exists());
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_mode_and_its_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = with_data("a,b,c,d,e");
    std::fs::create_dir(scratch.path("kept")).unwrap();
    scratch.write("kept/private.json", "old");
    std::fs::set_permissions(scratch.path("kept/private.json"), PermissionsExt::from_mode(0o600))
        .unwrap();
    symlink("kept/private.json", scratch.path("link.json")).unwrap();
    symlink("kept/new.txt", scratch.path("dangling.txt")).unwrap();
    scratch.ok(&words("solve data.csv -o link.json -o dangling.txt"));
    for (link, target) in [("link.json", "kept/private.json"), ("dangling.txt", "kept/new.txt")] {
        assert!(scratch.path(link).is_symlink() && scratch.read(target).contains("optimal"));
    }
    assert_eq!(
        scratch.path("kept/private.json").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

/// Never regenerate these files: release 44a338f wrote them.
#[test]
fn journals_and_shards_of_the_first_release_go_on() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    let stored = |name: &str| project_file(&format!("tests/stored/{name}"));
    std::fs::copy(stored("bootstrap-v1.journal"), scratch.path("j")).unwrap();
    let command = ["bootstrap", &data, "--replicates", "5", "--knowledge", &stored("tiers.txt")];
    let resumed = [&command[..], &["--journal", "j"]].concat();
    assert!(scratch.run(&resumed).2.contains("resuming with 3 replicates"));
    let fresh = [&command[..], &words("--score bdeu --max-parents 3")].concat();
    assert_eq!(scratch.json(&resumed)["bootstrap"], scratch.json(&fresh)["bootstrap"]);

    scratch.ok(&[
        &["bootstrap", &data],
        &words("--score bdeu --replicates 4 --algorithm pc --shard 2/2 -o 2.shard")[..],
    ]
    .concat());
    let merged = scratch.json(&["merge", &stored("bootstrap-v1-half.shard"), "2.shard"]);
    assert_eq!(merged["bootstrap"]["replicates"], 4);
}

#[test]
fn a_picture_is_written_after_the_cheap_outputs() {
    let scratch = with_data("a,b,c,d,e");
    scratch.ok(&words("solve data.csv -o r.html -o r.svg -o r.json"));
    let written = |name: &str| scratch.path(name).metadata().unwrap().modified().unwrap();
    assert!(written("r.json") <= written("r.html").min(written("r.svg")));
}
