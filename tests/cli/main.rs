//! The program as users run it. One test binary, because each would link HiGHS anew.

mod bootstrap;
mod export;
mod graphs;
mod heuristics;
mod output;
mod solve;
mod support;
mod tables;
