//! Measuring results against gold data.

mod analysis;
mod comparison;
mod links;
pub mod translation;
mod words;

pub use analysis::{Analysis, DIFFERENCES, FREQUENCIES, LONGEST_JUMP, Nulls, RARE};
pub use comparison::{Agreement, Bin, Compared, Comparison, Linked};
pub use links::{LinkScores, Punctuation, Tally, link_yields, score_links, trimmed_yields};
pub use words::WordScores;
