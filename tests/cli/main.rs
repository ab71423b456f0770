//! The program as users run it. One test binary, because each would link HiGHS anew.

mod advice;
mod bootstrap;
mod claims;
mod defaults;
mod degenerate;
mod designs;
mod effect;
mod endings;
mod exchange;
mod export;
mod gaussian;
mod graphs;
mod heuristics;
mod lags;
mod library;
mod networks;
mod output;
mod patterns;
mod readers;
mod report;
mod score_files;
mod searches;
mod solve;
mod support;
mod surprises;
mod tables;
