//! The default word model: both directions trained together on one table, by EM.
//!
//! A word's translations back off from its whole form to its first letters and its tag. One pass of
//! IBM Model 1 is followed by passes of an HMM. The corpus is cut into batches, and a batch's own
//! counts are taken out of the tables while it is aligned, so a rare word cannot vouch for itself.
//! `docs/method.md` has the formulas.

mod batch;
mod cell;
mod cognates;
mod counts;
mod expectation;
mod level;
mod nulls;

use super::StoredPosteriors;
use super::jumps::Jumps;
use crate::corpus::{Bitext, Factor, Text};
use crate::progress::Progress;
use batch::{BATCHES, Example};
use expectation::{Expectation, Workspace, expect};
use fearless_simd::dispatch;
use level::Level;
use nulls::Nulls;
use rayon::prelude::*;
use std::borrow::Cow;
use std::sync::Mutex;

const PASSES: usize = 4;
const LEVELS: usize = 3;
/// Jumps have few parameters, so this many pairs of each batch are enough to count them.
const JUMP_SAMPLE: usize = 64;
/// Jumps are re-estimated after this many batches.
const JUMP_INTERVAL: usize = BATCHES / 4;

/// The number of a pass, from 0.
#[derive(Debug, Clone, Copy)]
struct Pass(usize);

impl Pass {
    fn is_hmm(self) -> bool {
        self.0 > 0
    }

    fn limits_fertility(self) -> bool {
        self.0 > 1
    }

    fn is_last(self) -> bool {
        self.0 + 1 == PASSES
    }
}

struct Model {
    /// From coarse to fine.
    levels: [Level; LEVELS],
    /// The first level that is made of letters.
    first_spelled_level: usize,
    jumps: [Jumps; 2],
    nulls: [Nulls; 2],
}

/// Trains on `bitext`, and returns each pair's posteriors from the last pass.
///
/// The result is the same for any number of threads, and mirrored if the sides are swapped.
pub fn train(bitext: &Bitext, progress: &dyn Progress) -> StoredPosteriors {
    let (mut model, mut batches) = prepare(bitext);
    progress.begin("learning words", Some(PASSES * batches.iter().map(Vec::len).sum::<usize>()));
    let mut posteriors = vec![Box::default(); bitext.len()];
    let workspaces: Vec<Mutex<Workspace>> =
        (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    let simd = fearless_simd::Level::new();

    for pass in (0..PASSES).map(Pass) {
        for index in 0..BATCHES {
            let stride = batches[index].len().div_ceil(JUMP_SAMPLE);
            let examples = batches[index].par_iter_mut().enumerate().with_max_len(4);
            let results = examples.map(|(n, example)| {
                let workspace = &workspaces[rayon::current_thread_index().unwrap_or(0)];
                let mut work = workspace.lock().expect("no holder panics");
                dispatch!(simd, simd => expect(simd, &model, pass, example, n % stride == 0, &mut work))
            });
            let results: Vec<Expectation> = results.collect();
            model.update(&batches[index], &results, &batches[(index + 1) % BATCHES]);
            for (example, result) in batches[index].iter().zip(results) {
                posteriors[example.pair] = result.posteriors;
            }
            if pass.is_hmm() && (index + 1) % JUMP_INTERVAL == 0 {
                model.jumps.iter_mut().for_each(Jumps::estimate);
            }
            progress.advance(batches[index].len());
        }
        if !pass.is_last() {
            model.nulls.iter_mut().for_each(Nulls::estimate);
            model.levels.par_iter_mut().for_each(Level::compact);
        }
        tracing::debug!(pass = pass.0 + 1, "word model");
    }
    StoredPosteriors(posteriors)
}

/// The levels are tag, four letters and word; without tags, three letters, five letters and word.
fn prepare(bitext: &Bitext) -> (Model, Vec<Vec<Example>>) {
    let texts = bitext.sides().each_ref();
    let words = texts.map(Text::words);
    let prefixes = |letters: usize| {
        let cut =
            |words: &Factor| Cow::Owned(words.map(|word| word.chars().take(letters).collect()));
        rayon::join(|| cut(words[0]), || cut(words[1])).into()
    };
    let (coarse, first_spelled_level) = match texts.map(Text::tags) {
        [Some(source), Some(target)] => ([[source, target].map(Cow::Borrowed), prefixes(4)], 1),
        _ => ([prefixes(3), prefixes(5)], 0),
    };
    let [first, second] = coarse.each_ref().map(|factors| factors.each_ref().map(Cow::as_ref));
    let factors = [first, second, words];
    let model = Model {
        levels: std::array::from_fn(|n| Level::new(n, n > first_spelled_level, factors[n])),
        first_spelled_level,
        jumps: [Jumps::new(), Jumps::new()],
        nulls: words.map(|words| Nulls::new(words.names().len())),
    };
    (model, batch::batches(bitext, factors))
}

impl Model {
    /// The M step: puts one batch's new counts in, and takes the next batch's old counts out.
    fn update(&mut self, entering: &[Example], results: &[Expectation], leaving: &[Example]) {
        let added = entering.iter().map(|example| (example, 1));
        let changes: Vec<_> = added.chain(leaving.iter().map(|example| (example, -1))).collect();
        rayon::join(
            || self.levels.par_iter_mut().for_each(|level| level.update(&changes)),
            || {
                for (example, result) in entering.iter().zip(results) {
                    for (side, words) in example.words().into_iter().enumerate() {
                        self.nulls[side].add(words, &result.nulls[side]);
                        self.jumps[side].add(&result.jumps[side]);
                    }
                }
            },
        );
    }
}
