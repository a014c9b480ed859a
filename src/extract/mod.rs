//! Translation rules from linked trees, counted and weighted.

mod count;
mod linked;
pub mod templates;

pub use count::RuleCounter;
pub use linked::{RuleKind, Skipped, rules_of_pair};
