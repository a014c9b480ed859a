//! EM over the batches.

use super::batch::{self, BATCHES, Example};
use super::cell::{Cell, ONE};
use super::cognates::Spellings;
use super::expectation::Expectation;
use super::level::Level;
use super::nulls::Nulls;
use super::settings::Settings;
use super::{JointModel, LEVELS, Pass, keys};
use crate::corpus::{Bitext, Key};
use crate::progress::Progress;
use crate::words::StoredPosteriors;
use crate::words::jumps::Jumps;
use rayon::prelude::*;

/// Jumps have few parameters, so this many pairs of each batch are enough to count them.
const JUMP_SAMPLE: usize = 64;
/// Jumps are re-estimated after this many batches.
const JUMP_INTERVAL: usize = BATCHES / 4;
/// A dictionary entry counts as much as so many links.
const ENTRY_COUNT: i32 = 3;

/// Trains on `bitext`. Also returns each pair's posteriors from the last pass, which are better
/// than what the model gives for them, because the pair's own counts were left out.
///
/// The result is the same for any number of threads, and mirrored if the sides are swapped.
pub fn train(bitext: &Bitext, progress: &dyn Progress) -> (JointModel, StoredPosteriors) {
    let ((mut model, tables), mut batches) =
        rayon::join(|| JointModel::new(bitext), || batch::batches(bitext));
    let (units, settings) = (model.units, model.settings);
    let passes = (0..settings.passes())
        .map(|number| Pass { number, is_last: number + 1 == settings.passes() });
    let fetch = |batch: &mut [Example]| {
        batch.par_iter_mut().with_min_len(32).for_each(|example| {
            let mut keys = Vec::with_capacity(
                LEVELS * bitext.words(example.pair).map(<[_]>::len).iter().sum::<usize>(),
            );
            for (&unit, tables) in units.iter().zip(&tables) {
                (0..2).for_each(|side| {
                    keys::push_known(
                        &bitext.sides()[side],
                        example.pair,
                        unit,
                        &tables[side],
                        &mut keys,
                    )
                });
            }
            example.keys = keys.into();
        });
    };
    let mut entries = batches.pop().expect("the last batch is the dictionary");
    fetch(&mut entries);
    model.add_entries(bitext, &mut entries);
    let spellings = Spellings::new(
        bitext
            .sides()
            .each_ref()
            .map(|text| text.words().names().iter().map(|name| &**name).collect()),
    );
    batches
        .par_iter_mut()
        .flatten()
        .for_each(|example| example.cognates = spellings.cognates(bitext.words(example.pair)));
    drop(spellings);

    let turns = passes.clone().flat_map(|pass| &batches[..settings.batches(pass)]);
    progress.begin("learning words", Some(turns.map(Vec::len).sum()));
    let mut posteriors = vec![Box::default(); bitext.len()];
    fetch(&mut batches[0]);
    for pass in passes {
        let turns = settings.batches(pass);
        for index in 0..turns {
            let [batch, next] = batches
                .get_disjoint_mut([index, (index + 1) % turns])
                .expect("there are many batches");
            let next = if pass.is_last && index + 1 == turns { &mut [] } else { &mut next[..] };
            let stride = batch.len().div_ceil(JUMP_SAMPLE);
            let examples = batch.par_iter_mut().enumerate().with_max_len(4);
            let expect = |(n, example): (usize, &mut Example)| {
                if let Some(unguided) = example.unguided.take() {
                    example.counts = unguided;
                }
                let result = model.expect(pass, example, n % stride == 0);
                bitext.guide(example.pair).into_iter().for_each(|guide| example.follow(guide));
                result
            };
            let (results, ()): (Vec<Expectation>, ()) =
                rayon::join(|| examples.map(expect).collect(), || fetch(next));
            model.update(batch, &results, next);
            progress.advance(batch.len());
            for (example, result) in batch.iter_mut().zip(results) {
                (example.keys, posteriors[example.pair]) = (Box::default(), result.posteriors);
            }
            if pass.is_last {
                *batch = Vec::new();
            }
            if pass.is_hmm() && (index + 1) % JUMP_INTERVAL == 0 {
                model.jumps.iter_mut().for_each(|jumps| jumps.estimate(0.5));
            }
        }
        model.nulls.iter_mut().for_each(Nulls::estimate);
        model.levels.par_iter_mut().for_each(Level::compact);
        tracing::debug!(pass = pass.number + 1, "word model");
    }
    (model, StoredPosteriors(posteriors))
}

impl JointModel {
    /// With no counts yet. Also returns, for each level and side, the table for [`keys::push_known`].
    fn new(bitext: &Bitext) -> (Self, Vec<[Vec<Key>; 2]>) {
        let (units, [source, target]) = (keys::units(bitext), bitext.sides());
        let settings = Settings::new(bitext, units[0] == keys::Unit::Tag);
        let level = |(index, &unit): (usize, &keys::Unit)| {
            let (source, target) =
                rayon::join(|| keys::rank(source, unit), || keys::rank(target, unit));
            let nested = index > 0 && units[index - 1] != keys::Unit::Tag;
            (
                Level::new(index, nested, settings.smoothing(index), [source.0, target.0]),
                [source.1, target.1],
            )
        };
        let (levels, tables) = units.iter().enumerate().map(level).unzip();
        let nulls =
            [source, target].map(|text| Nulls::new(text.words().names().len() + 1, settings.p0));
        (Self { settings, units, levels, jumps: [Jumps::new(), Jumps::new()], nulls }, tables)
    }

    /// Entries are believed as they are, and stay in the tables throughout.
    fn add_entries(&mut self, bitext: &Bitext, entries: &mut [Example]) {
        for entry in &mut *entries {
            let [rows, columns] = entry.words().map(<[_]>::len);
            let share = (bitext.entry_weight(entry.pair).unwrap_or(1.0) * ONE
                / rows.max(columns) as f32) as u8;
            entry.counts = (0..rows * columns)
                .filter(|_| share > 0)
                .map(|n| Cell::new(n / columns, n % columns, share))
                .collect();
        }
        let changes: Vec<_> = entries.iter().map(|entry| (entry, ENTRY_COUNT)).collect();
        self.levels.par_iter_mut().for_each(|level| level.update(&changes));
    }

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
