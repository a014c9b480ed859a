//! What one side of a pair offers to be linked.

use crate::tree::{NodeId, Span, Tree, Yields};

/// A node that may be linked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidate<'a> {
    /// Its words, in tree order (see [`Yields`]).
    pub span: Span,
    /// The node that stands for these words.
    pub node: NodeId,
    /// That node's label.
    pub label: &'a str,
    /// The index of the nearest candidate above it.
    pub parent: Option<u32>,
}

/// The candidates of one sentence, in preorder. A unary chain is one candidate.
#[derive(Debug, Clone)]
pub struct Candidates<'a> {
    items: Vec<Candidate<'a>>,
    /// The sentence offset and the text of each word, in tree order.
    words: Vec<(usize, &'a str)>,
}

impl<'a> Candidates<'a> {
    /// One candidate for each distinct yield of `tree`, apart from virtual roots.
    pub fn of_tree(tree: &'a Tree) -> Self {
        let yields = Yields::new(tree);
        let mut items: Vec<Candidate<'a>> = Vec::with_capacity(tree.len());
        for node in yields.constituents().filter(|&node| !tree.is_virtual(node)) {
            let span = yields.span(node);
            let mut parent = (items.len() as u32).checked_sub(1);
            while let Some(closed) = parent.filter(|&p| !items[p as usize].span.contains(span)) {
                parent = items[closed as usize].parent;
            }
            items.push(Candidate { span, node, label: tree.label(node), parent });
        }
        let mut words = Vec::with_capacity(yields.word_count());
        let nodes = tree.nodes().filter(|&node| tree.is_word(node));
        words.extend(
            (0..).zip(nodes).map(|(rank, node)| (yields.offset(rank) as usize, tree.word(node))),
        );
        Self { items, words }
    }

    /// The sentence offset and the text of each word, in tree order.
    pub fn words(&self) -> &[(usize, &'a str)] {
        &self.words
    }
}

impl<'a> std::ops::Deref for Candidates<'a> {
    type Target = [Candidate<'a>];

    fn deref(&self) -> &Self::Target {
        &self.items
    }
}
