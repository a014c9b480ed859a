//! Aligning with a saved model, a stretch of the input at a time.

use crate::console::Console;
use crate::{files, method};
use std::path::PathBuf;
use treelink::corpus::ParallelTreebank;
use treelink::pipeline::{self, Aligner, LoadOptions, Summary};
use treelink::{Progress, Result};

/// Hands each stretch to `take`, and warns of the pairs that are too large to align.
pub fn trees(
    paths: &[PathBuf],
    options: &LoadOptions,
    console: &Console,
    mut take: impl FnMut(ParallelTreebank) -> Result<()>,
) -> Result<()> {
    let mut before = 0;
    pipeline::stream_trees(paths, options, |corpus| {
        for tree in (0..corpus.len()).filter_map(|pair| corpus.oversize(pair)) {
            let (side, pair) = (&corpus.sides()[tree.side], before + tree.pair + 1);
            files::warn_of_tree(
                format_args!("{}:{}: pair {pair}", side.name, side.line(tree.pair)),
                tree,
                console,
            );
        }
        before += corpus.len();
        take(corpus)
    })
}

/// Hands each aligned stretch to `take`, and returns the totals.
pub fn align(
    paths: &[PathBuf],
    options: &LoadOptions,
    aligner: &Aligner<'_>,
    console: &Console,
    mut take: impl FnMut(&ParallelTreebank) -> Result<()>,
) -> Result<Summary> {
    let mut summary = Summary::default();
    trees(paths, options, console, |mut corpus| {
        summary.merge(&aligner.align(&mut corpus, &())?);
        console.advance(corpus.len());
        take(&corpus)
    })?;
    method::warn(&summary, console);
    Ok(summary)
}
