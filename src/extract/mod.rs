//! Translation rules from node links or word links, counted and weighted.
//!
//! A [`Counter`] cuts each occurrence of a rule out of its pair as a short record of bytes. Sorted
//! by target side, the records give the counts of rules and of targets, and the lexical weights.
//! Sorted again by source side, they are a [`Table`]. Both sorts spill to disk as needed.

mod ahead;
mod batch;
mod compose;
mod counter;
mod cut;
mod filter;
mod frontier;
mod hiero;
mod lexical;
mod linked;
mod phrases;
mod ranks;
mod record;
mod sentence;
mod settings;
mod shard;
mod sort;
mod table;
pub mod templates;
mod weigh;

pub use batch::Pairs;
pub use counter::{Counter, Resources};
pub use filter::SourceFilter;
pub(crate) use filter::as_token;
pub use linked::Skipped;
pub use phrases::phrase_pairs;
pub use settings::{Kind, Limits, RuleKind, Settings, Syntax};
pub use table::Table;
pub use weigh::Pruning;
