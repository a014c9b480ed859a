//! Penn Treebank brackets, which the other bracket formats build on.
//!
//! Labels are kept as written. In words, `-LRB-` and `-RRB-` stand for the two brackets.

mod cut;
mod read;
mod style;
mod write;

pub(super) use cut::cutter;
pub(super) use read::{Leaves, read_record, sample};
pub use style::{LeafStyle, Style};
pub use write::write;
pub(super) use write::{Brackets, escape, write_styled};

use super::{Format, Input, Source};
use crate::tree::Tree;
use crate::{Error, Result};

/// How each bracket is spelled inside a word.
const BRACKETS: [(&str, &str); 2] = [("(", "-LRB-"), (")", "-RRB-")];

/// Reads the one tree in `text`.
///
/// ```
/// let tree = treelink::format::penn::parse("(S (NP-SBJ (-NONE- *)) (VP (VB Run)))")?;
/// assert_eq!(tree.word_count(), 1);
/// # Ok::<(), treelink::Error>(())
/// ```
pub fn parse(text: &str) -> Result<Tree> {
    let trees = Source::new(Input::from_text("<text>", text), Some(Format::Penn))?
        .read_treebank(&())?
        .trees;
    let count = trees.len();
    let [tree] = trees.try_into().map_err(|_| Error::Job(format!("{count} trees, not one")))?;
    Ok(tree)
}
