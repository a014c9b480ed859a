//! Measuring results against gold data.

mod links;

pub use links::{LinkScores, Punctuation, Tally, score_links};
