//! Links between words and between nodes.

use crate::tree::NodeId;
use std::sync::Arc;

/// A link between two overt words, by their offsets in the two sentences.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WordLink {
    /// From 0.
    pub source: u16,
    /// From 0.
    pub target: u16,
}

/// A link between two nodes that translate each other.
#[derive(Debug, Clone, PartialEq)]
pub struct NodeLink {
    /// A node of the source tree.
    pub source: NodeId,
    /// A node of the target tree.
    pub target: NodeId,
    /// Exact or approximate.
    pub kind: LinkKind,
    /// Between 0 and 1, and higher is better. A link that was given without a score has 1.
    pub score: f32,
    /// Who made it.
    pub author: Author,
}

impl NodeLink {
    /// The source node and the target node.
    pub fn nodes(&self) -> [NodeId; 2] {
        [self.source, self.target]
    }
}

/// How close a translation is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkKind {
    /// The two sides mean the same.
    Good,
    /// They mean about the same.
    Fuzzy,
}

/// Who made a link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Author {
    /// This program.
    Treelink,
    /// The file did not say.
    Unknown,
    /// A person, or another program.
    Named(Arc<String>),
}

impl Author {
    /// The author that a file calls `name`.
    pub fn from_name(name: Option<&str>) -> Self {
        match name {
            None => Self::Unknown,
            Some("treelink") => Self::Treelink,
            Some(name) => Self::Named(Arc::new(name.into())),
        }
    }

    /// What files call this author.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Treelink => Some("treelink"),
            Self::Unknown => None,
            Self::Named(name) => Some(name),
        }
    }
}

/// All the links of one sentence pair.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PairLinks {
    /// Sorted by source word.
    pub words: Vec<WordLink>,
    /// The aligner sorts these by source node.
    pub nodes: Vec<NodeLink>,
    /// The name of the scorer that gave the scores.
    pub scorer: Option<std::borrow::Cow<'static, str>>,
}
