//! Translation rules from linked trees, counted and weighted.

mod count;
mod linked;
mod phrases;
pub mod templates;

pub use count::RuleCounter;
pub use linked::{RuleKind, Skipped, rules_of_pair};
pub use phrases::phrase_pairs;
