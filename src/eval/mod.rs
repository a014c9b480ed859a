//! Measuring results against gold data.

mod analysis;
mod links;
pub mod translation;
mod words;

pub use analysis::{Analysis, DIFFERENCES, FREQUENCIES, LONGEST_JUMP, Nulls, RARE};
pub use links::{LinkScores, Punctuation, Tally, score_links};
pub use words::WordScores;
