//! The limits hold while any input is read. bench/limits.md has the times and the memory.

use super::{assert_has, refusal, with_rows, with_text};
use crate::support::Scratch;

fn small() -> Scratch {
    with_rows("a,b", 6, |n| format!("{},{}", n % 2, n % 3))
}

#[test]
fn a_line_or_a_quote_that_would_fill_the_memory_is_refused() {
    let commas = with_text(format!("a,b\nx,y\n{}\n", ",".repeat(1 << 20)));
    assert_has(&refusal(&commas, "--memory-limit 30M"), "line 3: over");
    let quote = with_text(format!("a,b\nx,y\nx,\"y\n{}", "x,y\n".repeat(1 << 18)));
    assert_has(&refusal(&quote, "--memory-limit 30M"), "line 3: a quote (\") is never closed, or");
}

#[test]
fn knowledge_or_a_graph_that_would_fill_the_memory_is_refused() {
    let scratch = small();
    scratch.write("k", "forbid a -> b\n".repeat(30_000));
    scratch.write("g", "a,b\n".repeat(30_000));
    for (option, file) in [("--knowledge", "k"), ("--warm-start", "g")] {
        let command = ["solve", "t.csv", option, file, "--memory-limit"];
        let error = scratch.error(&[&command[..], &["30M"]].concat());
        assert!(error.contains(&format!("{file}: the first")) && error.contains("--memory-limit"));
        scratch.ok(&[&command[..], &["300M"]].concat());
    }
}

#[cfg(target_os = "linux")]
mod stalled {
    use super::*;
    use crate::support::words;
    use std::process::{Command, Stdio};

    const READERS: [&str; 5] = [
        "solve PIPE",
        "solve t.csv --knowledge PIPE",
        "solve t.csv --warm-start PIPE",
        "solve t.csv --columns PIPE",
        "cv t.csv --knowledge PIPE",
    ];

    fn with_pipe() -> Scratch {
        let scratch = small();
        assert!(Command::new("mkfifo").arg(scratch.path("PIPE")).status().unwrap().success());
        scratch
    }

    #[test]
    fn a_pipe_that_nobody_writes_ends_at_the_time_limit() {
        let scratch = with_pipe();
        for line in READERS {
            let error = scratch.error(&words(&format!("{line} --time-limit 0.1")));
            assert_has(&error, "PIPE: the time limit came while reading");
        }
    }

    #[test]
    fn a_signal_ends_a_wait_for_standard_input() {
        use std::io::Write;
        let scratch = small();
        for (line, signal) in
            [("solve -", "INT"), ("solve -", "TERM"), ("solve t.csv --knowledge -", "TERM")]
        {
            let mut command = scratch.command(&words(line));
            let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            // More than a pipe holds, so the program is reading once this returns.
            let mut input = child.stdin.take().unwrap();
            input.write_all(&[b'\n'; 200_000][..]).unwrap();
            let kill = format!("kill -{signal} {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            let output = child.wait_with_output().unwrap();
            assert_has(&String::from_utf8_lossy(&output.stderr), "interrupted while reading");
            assert_eq!(output.status.code(), Some(130));
        }
    }
}
