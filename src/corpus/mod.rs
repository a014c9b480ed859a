//! Plain data: parallel treebanks, interned sentences, links and lexicons.

mod lexicon;
mod links;
mod text;
mod treebank;

pub use lexicon::{Lexicon, LinkCounts};
pub use links::{Author, LinkKind, NodeLink, PairLinks, Signature, WordLink};
pub use text::{Bitext, Factor, Key, Text, fold_case};
pub use treebank::{Bead, MAX_DEPTH, MAX_WORDS, Oversize, ParallelTreebank, Treebank};

/// The index of the source side in any `[_; 2]` of this crate.
pub const SOURCE: usize = 0;
/// The index of the target side in any `[_; 2]` of this crate.
pub const TARGET: usize = 1;
