//! Files in and out.

mod checksum;
pub mod graph;
pub mod ilp;
pub mod jkl;
pub mod json;
pub mod knowledge;
pub mod network;
pub mod shard;
pub mod strengths;
pub mod table;
pub mod text;
pub mod validation;
