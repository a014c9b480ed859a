//! TIGER-XML: each sentence lists its terminals, and then its nonterminals with their edges.
//!
//! Nodes without a parent, such as unattached punctuation, are joined under a virtual root.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{FOOTER, Ids, carries, header, write};
