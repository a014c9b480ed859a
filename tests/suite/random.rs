//! Random trees, and naive answers about them that share no code with the library.

use ndarray::Array2;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use treelink::tree::{Leaf, NodeId, Tree, TreeBuilder};
use treelink::words::Posteriors;

/// The same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[derive(Debug, Clone)]
enum Shape {
    Leaf(&'static str, String),
    Phrase(&'static str, Vec<Shape>),
}

fn build(shape: &Shape, builder: &mut TreeBuilder, leaves: &mut Vec<NodeId>) {
    match shape {
        Shape::Leaf(tag, word) => {
            leaves.push(builder.leaf(
                tag,
                word,
                if *tag == "-NONE-" { Leaf::Empty } else { Leaf::Word },
            ));
        }
        Shape::Phrase(label, children) => {
            builder.open(label);
            children.iter().for_each(|child| build(child, builder, leaves));
            builder.close();
        }
    }
}

/// Trees with unary chains, empty elements, and words that match `words`.
pub fn tree_of(words: &'static str, discontinuous: bool) -> impl Strategy<Value = Tree> {
    let tags = select(vec!["N", "N", "V", "V", "P", "PRP$", ":", "-NONE-"]);
    let leaf = (tags, words).prop_map(|(tag, word)| Shape::Leaf(tag, word));
    let shape = leaf.prop_recursive(4, 14, 3, |inner| {
        (select(vec!["NP", "NP-SBJ-1", "VP", "ROOT"]), prop::collection::vec(inner, 1..4))
            .prop_map(|(label, children)| Shape::Phrase(label, children))
    });
    let swaps = prop::collection::vec(
        any::<[prop::sample::Index; 2]>(),
        0..=2 * usize::from(discontinuous),
    );
    (prop::collection::vec(shape, 1..4), swaps).prop_map(|(children, swaps)| {
        let (mut builder, mut leaves) = (TreeBuilder::default(), Vec::new());
        build(&Shape::Phrase("S", children), &mut builder, &mut leaves);
        for swap in swaps {
            let [a, b] = swap.map(|index| index.index(leaves.len()));
            leaves.swap(a, b);
        }
        builder.order(leaves);
        builder.finish()
    })
}

/// Few distinct words, so that scores tie.
pub fn pair() -> impl Strategy<Value = [Tree; 2]> {
    let tree = || tree_of("[a-d.]", true).prop_filter("has words", |tree| tree.word_count() > 0);
    [tree(), tree()]
}

pub fn pairs() -> impl Strategy<Value = Vec<[Tree; 2]>> {
    prop::collection::vec(pair(), 1..12)
}

/// Sparse posteriors made from `values`, whose rows and columns sum to at most 1.
pub fn posteriors(trees: [&Tree; 2], values: &[f32]) -> Posteriors {
    let shape = trees.map(Tree::word_count);
    let mut values = values.iter().cycle().map(|&x| if x < 0.6 { 0.0 } else { x });
    let [forward, reverse] = [0, 1].map(|axis| {
        let matrix = Array2::from_shape_simple_fn(shape, || values.next().unwrap());
        let totals = matrix.sum_axis(ndarray::Axis(axis)).mapv(|sum| sum.max(1.0));
        matrix / totals.insert_axis(ndarray::Axis(axis))
    });
    Posteriors { forward, reverse }
}

/// Whether `below` is a proper descendant of `above`.
pub fn dominates(tree: &Tree, above: NodeId, below: NodeId) -> bool {
    tree.children(above).any(|child| child == below || dominates(tree, child, below))
}

/// The sentence offsets of the words under `node`.
pub fn offsets(tree: &Tree, node: NodeId) -> Vec<usize> {
    let under = |&(_, word): &(usize, NodeId)| word == node || dominates(tree, node, word);
    tree.words().enumerate().filter(under).map(|(offset, _)| offset).collect()
}

/// The definition, word for word.
pub fn compatible([source, target]: [&Tree; 2], a: [NodeId; 2], b: [NodeId; 2]) -> bool {
    a[0] != b[0]
        && a[1] != b[1]
        && dominates(source, a[0], b[0]) == dominates(target, a[1], b[1])
        && dominates(source, b[0], a[0]) == dominates(target, b[1], a[1])
}

pub fn well_formed(trees: [&Tree; 2], links: &[[NodeId; 2]]) -> bool {
    (0..links.len()).all(|n| links[..n].iter().all(|&other| compatible(trees, links[n], other)))
}
