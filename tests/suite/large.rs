//! Trees far larger than any sentence. Work that grew with their square would stall these tests.

use crate::random;
use proptest::prelude::*;
use treelink::tree::{EDGE, NodeId, Sketch, Tree, TreeBuilder, Yields, raise};

const WORDS: usize = 100_000;

/// Phrase n holds the word at `position(n)`, which is its head, and phrase n + 1.
fn chain(position: impl Fn(usize) -> usize) -> Tree {
    let (mut sketch, mut above) = (Sketch::default(), None);
    for position in (0..WORDS).map(position) {
        above = Some(sketch.phrase("P", above));
        let word = sketch.leaf("W", position.to_string(), position, above);
        sketch.attribute(Some(word), EDGE, "HD");
    }
    sketch.build(&mut TreeBuilder::default()).unwrap().0
}

#[test]
fn a_long_chain_of_crossing_phrases_is_raised() {
    // The odd positions, and then the even ones: 1 3 5 ... 0 2 4 ...
    let half = WORDS / 2;
    let raised = raise(&chain(|n| if n < half { 2 * n + 1 } else { 2 * (n - half) }));
    let (tree, yields) = (&raised.tree, Yields::new(&raised.tree));
    assert!(!tree.is_reordered());
    assert!(tree.words().map(|word| tree.word(word).parse()).eq((0..WORDS).map(Ok)));
    // Only the root and the last phrase stay whole. An even word's phrase keeps that word alone,
    // and an odd word's keeps all from the word before it to the end.
    assert_eq!(raised.split, WORDS - 2);
    let phrases = tree.nodes().filter(|&node| !tree.is_leaf(node));
    let spans = phrases.map(|node| yields.span(node).range());
    assert!(spans.eq((0..WORDS).step_by(2).flat_map(|even| [even..WORDS, even..even + 1])));
}

#[test]
fn a_gap_is_found_at_the_bottom_of_a_deep_tree() {
    let swapped = |a: usize| move |n| if n == a || n == a + 1 { 2 * a + 1 - n } else { n };
    assert!(!Yields::new(&chain(swapped(WORDS - 2))).has_gap());
    assert!(Yields::new(&chain(swapped(WORDS - 3))).has_gap());
}

proptest! {
    #![proptest_config(random::seeded(256))]

    #[test]
    fn a_gap_is_a_word_missing_between_two_of_a_phrase(tree in random::tree_of("[a-z]", true)) {
        let has_gap = |node: NodeId| random::offsets(&tree, node).windows(2).any(|two| two[0] + 1 < two[1]);
        prop_assert_eq!(Yields::new(&tree).has_gap(), tree.nodes().any(has_gap));
    }
}
