//! Pairing two treebanks by position, and refusing when that would be wrong.

use super::slip::{Lengths, Slip};
use crate::corpus::{ParallelTreebank, Treebank};
use crate::error::{Error, OutOfStep, Quote, Result, shorten};
use crate::tree::Tree;
use rayon::prelude::*;

/// Which sentences of two treebanks go together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Pairing {
    /// Tree n with tree n
    #[default]
    Position,
    /// Sentences with the same id
    Id,
    /// By length and by their words, allowing 1:2, 2:1 and unmatched sentences
    Auto,
}

/// Whether sides of equal length are checked for having slipped out of step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum StepCheck {
    /// Stop where sentence lengths show a slip.
    #[default]
    On,
    /// Trust the order.
    Off,
}

/// Pairs tree n of the source with tree n of the target.
pub fn pair(sides: [Treebank; 2], step_check: StepCheck) -> Result<ParallelTreebank> {
    check(&sides, step_check)?;
    Ok(ParallelTreebank::new(sides))
}

pub(super) fn check(sides: &[Treebank; 2], check: StepCheck) -> Result<()> {
    sides.iter().try_for_each(require_trees)?;
    let counts = sides.each_ref().map(|side| side.trees.len());
    if check == StepCheck::Off && counts[0] == counts[1] {
        return Ok(());
    }
    let lengths = Lengths::new(
        sides.each_ref().map(|side| side.trees.par_iter().map(Tree::word_count).collect()),
    );
    let slip = lengths.first_slip();
    let (pair, reason) = match slip {
        _ if counts[0] != counts[1] => different_counts(sides, &lengths, slip),
        Some(slip) => (slip.pairs.start, slipped(sides, &slip)),
        None => return Ok(()),
    };
    let trees = sides.each_ref().map(|side| quote(side, pair));
    Err(Box::new(OutOfStep { counts, pair, reason, trees }).into())
}

/// An empty file is what a failed export leaves.
pub(super) fn require_trees(side: &Treebank) -> Result<()> {
    match side.trees.is_empty() {
        true => Err(Error::Job(format!("{} holds no trees", side.name))),
        false => Ok(()),
    }
}

fn different_counts(
    sides: &[Treebank; 2],
    lengths: &Lengths,
    slip: Option<Slip>,
) -> (usize, String) {
    let [source, target] = sides.each_ref().map(|side| side.trees.len());
    let difference = target as isize - source as isize;
    // With trees missing in several places, the first slip is by less than the whole difference.
    let (pair, shift) = match slip {
        Some(Slip { pairs, repair: Some((shift, _)), .. }) if shift != difference => {
            (pairs.start, shift)
        }
        _ => (lengths.best_cut(), difference),
    };
    let reason = format!(
        "the sides differ in length: {} has {source} trees and {} has {target}; {}",
        sides[0].name,
        sides[1].name,
        missing(sides, pair, shift)
    );
    (pair, reason)
}

fn slipped(sides: &[Treebank; 2], slip: &Slip) -> String {
    let Slip { pairs, correlation, repair } = slip;
    let found = format!(
        "the sides are out of step in pairs {} to {}: sentence lengths correlate at {correlation:.2}",
        pairs.start + 1,
        pairs.end
    );
    match *repair {
        Some((shift, moved)) => format!(
            "{found}, but at {moved:.2} with one side moved by {}; {}",
            shift.abs(),
            missing(sides, pairs.start, shift)
        ),
        None => format!("{found}, so these trees may not translate each other"),
    }
}

fn missing(sides: &[Treebank; 2], pair: usize, shift: isize) -> String {
    let short = &sides[usize::from(shift < 0)];
    let what =
        if shift.abs() == 1 { "a tree is".into() } else { format!("{} trees are", shift.abs()) };
    let place = match pair < short.trees.len() {
        true => format!("near line {} (tree {})", short.line(pair), pair + 1),
        false => format!("at its end, after line {}", short.line(short.trees.len() - 1)),
    };
    format!("{what} probably missing from {} {place}", short.name)
}

fn quote(side: &Treebank, pair: usize) -> Quote {
    let text = side.trees.get(pair).map_or("(the file ends after this tree)".into(), |tree| {
        let words: Vec<_> = tree.words().take(40).map(|word| tree.word(word)).collect();
        shorten(words.join(" ").chars(), 70)
    });
    Quote { file: side.name.clone(), line: side.line(pair.min(side.trees.len() - 1)), text }
}
