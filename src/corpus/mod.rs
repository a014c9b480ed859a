//! Plain data: parallel treebanks, interned sentences, links and lexicons.

mod lexicon;
mod links;
mod text;
mod treebank;

pub use lexicon::Lexicon;
pub use links::{Author, LinkKind, NodeLink, PairLinks, WordLink};
pub use text::{Bitext, Factor, Key, Text};
pub use treebank::{MAX_DEPTH, MAX_WORDS, Oversize, ParallelTreebank, Treebank};

/// The index of the source side in any `[_; 2]` of this crate.
pub const SOURCE: usize = 0;
/// The index of the target side in any `[_; 2]` of this crate.
pub const TARGET: usize = 1;
