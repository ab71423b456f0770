//! `imset solve --certificate` and `imset-check`, against brute force and against damage.

mod accepted;
#[path = "../../src/bin/imset-check/main.rs"]
#[allow(dead_code)]
mod checker;
mod damage;
mod defaults;
mod forgery;
mod questions;
mod rejected;
mod support;
mod tables;
mod usage;
