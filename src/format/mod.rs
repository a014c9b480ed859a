//! Reading and writing: one file for each exchange format, and the plumbing that they share.
//!
//! [`Source`] reads trees in any [`Format`], and [`Writer`] writes them.

mod alpino;
pub mod apertium;
pub mod bitext;
mod conllu;
mod detect;
mod discbracket;
pub mod dublin;
mod export;
mod input;
pub mod journal;
pub mod jsonl;
pub mod lexicon;
mod lines;
pub mod links;
pub mod model;
mod moses;
mod nbest;
mod notes;
mod output;
pub mod penn;
pub mod pharaoh;
mod plain;
mod psd;
mod records;
pub mod rule_text;
mod source;
pub mod stockholm;
#[cfg(feature = "subwords")]
pub(crate) mod subwords;
pub mod tables;
mod tiger;
pub mod translations;
mod writer;
mod xml;

pub use detect::Format;
pub use input::{Encoding, Input};
pub use lines::{Batch, Lines};
pub use notes::Notes;
pub use output::Output;
pub use source::{Blocks, Item, ReadOptions, Source};
pub use writer::{TreeFormat, Writer, raise};
