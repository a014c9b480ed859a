//! Reading and writing: one file for each exchange format, and the plumbing that they share.

mod input;
pub mod jsonl;
pub mod links;
mod output;
pub mod penn;
mod records;
pub mod rule_text;

pub use input::Input;
pub use output::Output;
