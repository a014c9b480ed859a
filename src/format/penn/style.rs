//! The dialects of Penn brackets that pack more into a label or a leaf.
//!
//! A colon or a second word means different things in different treebanks, so the dialect is told
//! once for each file, from its first trees.

use super::{Leaves, read_record, sample};
use crate::Fault;
use crate::format::Item;
use crate::format::records::Record;
use crate::tree::{EDGE, LEMMA, Leaf, MORPH, NodeId, Tree, TreeBuilder};

/// How a file spells its labels and leaves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    /// `NX:ON`: a label, then an edge label.
    pub edges: bool,
    /// `NN##lem=Haus|case=nom##`, as in the SPMRL treebanks.
    pub features: bool,
    leaves: LeafStyle,
}

/// What several words in one bracket are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum LeafStyle {
    /// A fault: each word has a tag of its own
    #[default]
    Tagged,
    /// Words without tags: (VP hunt (NP field mice))
    Untagged,
    /// A word and its lemma: (NNS owls owl)
    Lemma,
    /// One word with spaces in it: (NNP New York)
    Multiword,
}

fn split_edge(label: &str) -> Option<(&str, &str)> {
    label.rsplit_once(':').filter(|(label, edge)| !label.is_empty() && !edge.is_empty())
}

fn split_features(label: &str) -> Option<(&str, &str)> {
    let body = label.strip_suffix("##")?;
    // The tag itself may be `#`.
    let cut = body
        .get(1..)
        .and_then(|rest| rest.find("##"))
        .map(|at| at + 1)
        .or_else(|| body.find("##"))?;
    Some((&body[..cut], &body[cut + 2..]))
}

/// The words of a phrase that holds several bare words and nothing else.
fn bare_words(tree: &Tree, node: NodeId) -> Option<Vec<&str>> {
    let below = node + 1..tree.end(node);
    let bare = |leaf| tree.is_leaf(leaf) && tree.label(leaf).is_empty();
    (below.len() > 1 && below.clone().all(bare))
        .then(|| below.map(|leaf| tree.word(leaf)).collect())
}

impl Style {
    pub(in crate::format) fn of(head: &str, leaves: Option<LeafStyle>) -> Self {
        let trees = sample(head);
        let count = |test: &dyn Fn(&Tree, NodeId) -> bool| -> usize {
            trees.iter().map(|tree| tree.nodes().filter(|&node| test(tree, node)).count()).sum()
        };
        let start =
            |word: &str| word.chars().flat_map(char::to_lowercase).take(2).collect::<String>();
        let words = count(&|tree, node| tree.is_word(node));
        let bare = count(&|tree, node| tree.is_word(node) && tree.label(node).is_empty());
        let couples =
            count(&|tree, node| bare_words(tree, node).is_some_and(|words| words.len() == 2));
        let alike = count(&|tree, node| {
            bare_words(tree, node).is_some_and(|words| start(words[0]) == start(words[1]))
        });
        let leaves =
            leaves.unwrap_or(if 2 * couples == bare && 2 * bare > words && 3 * alike >= couples {
                LeafStyle::Lemma
            } else if bare > 2 && 5 * bare > 2 * words {
                LeafStyle::Untagged
            } else {
                LeafStyle::Tagged
            });
        let features = head.contains("##")
            && count(&|tree, node| split_features(tree.label(node)).is_some()) > 0;
        // Some tag sets have a colon in a tag or two, such as VER:pres, but not in their phrases.
        let labelled =
            |tree: &Tree, node| node > 0 && !tree.is_leaf(node) && !tree.label(node).is_empty();
        let with_edge =
            count(&|tree, node| labelled(tree, node) && split_edge(tree.label(node)).is_some());
        let edges = !features && 2 * with_edge > count(&labelled);
        Self { edges, features, leaves }
    }

    pub(in crate::format) fn read(
        self,
        builder: &mut TreeBuilder,
        record: Record<'_>,
        out: &mut Vec<Item>,
    ) {
        let first = out.len();
        read_record(
            builder,
            record,
            Leaves { untagged: self.leaves != LeafStyle::Tagged, ..Leaves::TAGGED },
            out,
        );
        if self.edges || self.features || self.packs_leaves() {
            for item in &mut out[first..] {
                if let Item::Tree(_, tree) = item {
                    *tree = self.unpack(builder, tree);
                }
            }
        }
    }

    /// The one tree that `record` must hold.
    pub(in crate::format) fn read_one(
        self,
        builder: &mut TreeBuilder,
        record: Record<'_>,
    ) -> Result<Tree, Box<Fault>> {
        let (mut items, mut trees) = (Vec::with_capacity(1), Vec::with_capacity(1));
        self.read(builder, record, &mut items);
        for item in items {
            match item {
                Item::Tree(_, tree) => trees.push(tree),
                Item::FaultyTree(fault) | Item::Stray(fault) => return Err(fault),
                Item::Skipped(_) | Item::Header(_) => {}
            }
        }
        let count = trees.len();
        trees
            .pop()
            .filter(|_| count == 1)
            .ok_or_else(|| record.fault(0, format!("expected one tree here, but found {count}")))
    }

    fn packs_leaves(self) -> bool {
        matches!(self.leaves, LeafStyle::Lemma | LeafStyle::Multiword)
    }

    fn unpack(self, builder: &mut TreeBuilder, tree: &Tree) -> Tree {
        builder.copy(tree, |builder, node| {
            let whole = tree.label(node);
            let split = if self.features {
                split_features(whole)
            } else {
                split_edge(whole).filter(|_| self.edges)
            };
            let label = split.map_or(whole, |(label, _)| label);
            let mut words = bare_words(tree, node).filter(|_| self.packs_leaves());
            let lemma =
                words.as_mut().filter(|_| self.leaves == LeafStyle::Lemma).and_then(Vec::pop);
            let new = match words {
                Some(words) => builder.leaf(label, &words.join(" "), Leaf::of_tag(label)),
                None if tree.is_leaf(node) => {
                    builder.leaf(label, tree.word(node), Leaf::of_tag(label))
                }
                None => builder.open(label),
            };
            if let Some(lemma) = lemma {
                builder.attribute(Some(new), LEMMA, lemma);
            }
            match split {
                Some((_, features)) if self.features => {
                    builder.attribute(Some(new), MORPH, features);
                    let mut lemmas = features
                        .split('|')
                        .filter_map(|f| f.strip_prefix("lem=").or(f.strip_prefix("lemma=")));
                    lemmas
                        .next()
                        .into_iter()
                        .for_each(|lemma| builder.attribute(Some(new), LEMMA, lemma));
                }
                Some((_, edge)) => builder.attribute(Some(new), EDGE, edge),
                None => {}
            }
        })
    }
}
