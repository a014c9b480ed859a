//! Fits the built-in weights of the calibrated scorer, and prints the rows of
//! `src/nodes/calibrated/built_in.rs`.
//!
//!     cargo run --release --example fit_weights -- [FOLDER PAIRS COPIES all|phrases]...
//!
//! Each folder has `source.penn`, `target.penn` and `gold.links`. Its first PAIRS pairs are fitted to,
//! each COPIES times. `phrases` is for gold that lacks its lexical links.

use rayon::prelude::*;
use std::error::Error;
use treelink::corpus::{NodeLink, PairLinks, ParallelTreebank};
use treelink::eval::{Punctuation, link_yields, trimmed_yields};
use treelink::format::{Input, links};
use treelink::nodes::{Candidates, Lessons, Penalties, Weights};
use treelink::pipeline::{self, AlignOptions, Linker, LoadOptions, Training, Words};
use treelink::tree::{Tree, TreeBuilder};

/// Which sides are taken as plain text, and the stride through the pairs, which have more hypotheses then.
const VIEWS: [([bool; 2], usize); 4] =
    [([false, false], 1), ([false, true], 3), ([true, false], 3), ([true, true], 9)];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let mut all = Lessons::default();
    for [folder, pairs, copies, links] in arguments.as_chunks().0 {
        let files = ["source", "target"].map(|side| format!("{folder}/{side}.penn").into());
        let trees = pipeline::load(&files, &LoadOptions::default(), &())?.corpus;
        let gold = links::read(Input::open(format!("{folder}/gold.links"))?, &trees)?;
        for (strings, stride) in VIEWS {
            let lessons =
                lessons(&trees, &gold[..pairs.parse()?], links == "all", strings, stride)?;
            all = std::iter::repeat_n(lessons, copies.parse()?).fold(all, Lessons::merge);
        }
    }
    let weights = all.fit(&Weights::zero(), Penalties { features: 10.0, cues: None });
    for (name, weights) in weights.table() {
        let weights = weights.map(|weight| format!("{weight:6.3}")).join(", ");
        println!("    ({:25} [{weights}]),", format!("{name:?},"));
    }
    Ok(())
}

fn lessons(
    trees: &ParallelTreebank,
    gold: &[Vec<NodeLink>],
    has_words: bool,
    strings: [bool; 2],
    stride: usize,
) -> treelink::Result<Lessons> {
    let mut corpus = ParallelTreebank::default();
    for pair in 0..trees.len() {
        let sides = [0, 1].map(|side| view(trees.trees(pair)[side], strings[side]));
        corpus.push([pair + 1; 2], sides, PairLinks::default());
    }
    let words = Words::Train(&Training::default());
    let linker = Linker::train(&corpus, words, &AlignOptions::default(), &())?;
    let gold: Vec<Vec<_>> = (gold.iter().enumerate())
        .map(|(pair, links)| link_yields(trees.trees(pair), links, Punctuation::Trim))
        .map(|links| links.into_iter().flatten().collect())
        .collect();
    let is_word = |blocks: &Vec<treelink::tree::Span>| blocks[0].len() == 1;
    let of_pair = |(pair, gold): (usize, &Vec<_>)| {
        let trim = trimmed_yields(corpus.trees(pair), Punctuation::Trim);
        let judge = |spans: [_; 2]| {
            let link = trim(spans.map(|span| vec![span]))?;
            (has_words || !link.iter().any(is_word)).then(|| gold.contains(&link))
        };
        let candidates = corpus.trees(pair).map(Candidates::of);
        Lessons::of_pair(&candidates, &linker.posteriors(pair), linker.habits(), judge)
    };
    let sample = gold.par_iter().enumerate().step_by(stride);
    Ok(sample.map(of_pair).reduce(Lessons::default, Lessons::merge))
}

fn view(tree: &Tree, as_string: bool) -> Tree {
    let words = tree.words().map(|word| (tree.word(word), "", None));
    if as_string { TreeBuilder::default().string(words) } else { tree.clone() }
}
