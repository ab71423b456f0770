//! Files in and out.

pub mod graph;
pub mod ilp;
pub mod jkl;
pub mod knowledge;
pub mod network;
pub mod result;
pub mod shard;
pub mod table;
pub mod text;
