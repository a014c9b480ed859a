//! Penn Treebank brackets.
//!
//! Labels are kept as written. In words, `-LRB-` and `-RRB-` stand for the two brackets.

mod cut;
mod read;
mod write;

pub use read::{parse, read};
pub use write::write;

/// The tag of an empty element.
const EMPTY_TAG: &str = "-NONE-";
/// How each bracket is spelled inside a word.
const BRACKETS: [(&str, &str); 2] = [("(", "-LRB-"), (")", "-RRB-")];
