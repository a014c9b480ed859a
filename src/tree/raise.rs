//! Making a discontinuous tree continuous, with its words in the same order.

use super::{EDGE, NodeId, Sketch, Tree, TreeBuilder};

/// A continuous tree, and how it differs from the one that it came from.
#[derive(Debug, Clone)]
pub struct Raised {
    /// The new tree.
    pub tree: Tree,
    /// What each old node became; `None` for a phrase that lost children.
    pub nodes: Vec<Option<NodeId>>,
    /// Punctuation marks that were moved down from the root.
    pub lowered: usize,
    /// Phrases that lost children.
    pub split: usize,
}

/// A part with the range of leaves that it covers.
type Piece = (usize, usize, usize);

/// First, punctuation that hangs from the root moves under the lowest phrase with words on both
/// sides of it, since it alone breaks most phrases. Then each phrase that still has a gap keeps the
/// block that holds its head, or else its longest block, and its other children are raised.
pub fn raise(tree: &Tree) -> Raised {
    let mut sketch = Sketch::of(tree);
    let lowered = lower_punctuation(tree, &mut sketch);
    let mut pieces: Vec<Vec<Piece>> = vec![Vec::new(); tree.len()];
    for (leaf, part) in sketch.parts.iter().enumerate() {
        if let (Some(word), Some(parent)) = (&part.word, part.parent) {
            pieces[parent].push((word.position, word.position + 1, leaf));
        }
    }
    let mut split = Vec::new();
    for phrase in tree.nodes().rev().filter(|&node| !tree.is_leaf(node)).map(|node| node as usize) {
        let mut own = std::mem::take(&mut pieces[phrase]);
        own.sort_unstable();
        let is_head = |&(.., part): &Piece| {
            let edge = tree.attribute(Some(part as NodeId), EDGE);
            sketch.parts[part].parent == Some(phrase)
                && edge.is_some_and(|edge| edge.eq_ignore_ascii_case("HD"))
        };
        let blocks = || own.chunk_by(|a, b| a.1 == b.0);
        let extent = |block: &[Piece]| (block[0].0, block[block.len() - 1].1);
        let rank =
            |block: &&[Piece]| (block.iter().any(is_head), extent(block).1 - extent(block).0);
        let kept = blocks().rev().max_by_key(rank).expect("a phrase has a leaf");
        let (start, end) = extent(kept);
        if let Some(parent) = sketch.parts[phrase].parent {
            pieces[parent].push((start, end, phrase));
            pieces[parent].extend(own.iter().filter(|piece| !(start..end).contains(&piece.0)));
        }
        split.extend((kept.len() < own.len()).then_some(phrase));
        kept.iter().for_each(|&(.., part)| sketch.parts[part].parent = Some(phrase));
    }
    let (tree, mut nodes) =
        sketch.build(&mut TreeBuilder::default()).expect("raising makes no cycle");
    split.iter().for_each(|&phrase| nodes[phrase] = None);
    Raised { tree, nodes, lowered, split: split.len() }
}

fn lower_punctuation(tree: &Tree, sketch: &mut Sketch<'_>) -> usize {
    let parents = tree.parents();
    let hangs = |leaf: NodeId| {
        parents[leaf as usize] == Some(0) && !tree.word(leaf).chars().any(char::is_alphanumeric)
    };
    let (mut lowered, mut left, mut marks) = (0, None, Vec::new());
    for leaf in tree.leaves() {
        if hangs(leaf) {
            marks.push(leaf as usize);
            continue;
        }
        if !marks.is_empty() {
            let mut above = std::iter::successors(left, |&node: &NodeId| parents[node as usize]);
            let common = above.find(|&node| (node..tree.end(node)).contains(&leaf));
            if let Some(phrase) = common.filter(|&phrase| phrase != 0) {
                lowered += marks.len();
                marks.iter().for_each(|&mark| sketch.parts[mark].parent = Some(phrase as usize));
            }
            marks.clear();
        }
        left = Some(leaf);
    }
    lowered
}
