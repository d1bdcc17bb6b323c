//! The benchmarks. Wherever contenders are listed, ours is first.

pub mod builds;
pub mod commands;
pub mod generated;
pub mod maps;
pub mod pulumi;
pub mod routing;
pub mod scale;
pub mod start;
pub mod trivial;
