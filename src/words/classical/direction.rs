//! One direction's models of where words come from.

use super::Stage;
use super::distortion::{Absolute, Relative};
use super::fertility::{self, Fertility, LONGEST};
use super::table::Table;
use crate::corpus::Key;
use crate::words::forward_backward::{Lattice, Moves};
use crate::words::grid::Grid;
use crate::words::jumps::{JumpCounts, Jumps};
use fearless_simd::dispatch;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// The HMM's probability of entering a null state.
const P0: f32 = 0.4;
/// The share of the HMM's jumps that is uniform.
const UNIFORM_JUMPS: f32 = 0.2;

/// What an E step counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Counting {
    Nothing,
    All,
    /// Only the tables of this later model, from the best alignment.
    Transfer(Stage),
}

/// Each table exists from its model's first iteration on.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Direction {
    /// Model 2: a(i | j, l).
    positions: Option<Table>,
    jumps: Option<Jumps>,
    fertility: Option<Fertility>,
    absolute: Option<Absolute>,
    relative: Option<Relative>,
}

/// The condition and the outcome of a(i | j, l), with NULL as outcome `LONGEST`. Longer sentences
/// are scaled down to the table.
fn position([l, m]: [usize; 2], j: usize, i: usize) -> (usize, usize) {
    let scale =
        |at: usize, length: usize| if length > LONGEST { at * LONGEST / length } else { at };
    ((l.min(LONGEST) - 1) * LONGEST + scale(j, m), if i == l { LONGEST } else { scale(i, l) })
}

impl Direction {
    pub fn prepare(&mut self, stage: Stage, words: usize, classes: Option<[Vec<u8>; 2]>) {
        match stage {
            Stage::Ibm1 => {}
            Stage::Ibm2 => self.positions = Some(Table::uniform(LONGEST * LONGEST, LONGEST + 1)),
            Stage::Hmm => self.jumps = Some(Jumps::new()),
            Stage::Ibm3 => self.absolute = Some(Absolute::new()),
            Stage::Ibm4 => self.relative = classes.map(Relative::new),
        }
        if stage >= Stage::Ibm3 {
            self.fertility.get_or_insert_with(|| Fertility::new(words));
        }
    }

    /// The posteriors of one pair under `stage`. `words` are the given and the produced ones.
    pub fn expect(
        &self,
        stage: Stage,
        words: [&[Key]; 2],
        t: Array2<f32>,
        counting: Counting,
        count_jumps: bool,
    ) -> (Array2<f32>, JumpCounts) {
        let lengths = words.map(<[_]>::len);
        let (mut posteriors, jumps) = match &self.jumps {
            Some(jumps) => hmm(
                jumps,
                words[0],
                &t,
                count_jumps && stage == Stage::Hmm && counting == Counting::All,
            ),
            None => (
                self.independent(
                    lengths,
                    t.clone(),
                    stage == Stage::Ibm2 && counting == Counting::All,
                ),
                Vec::new(),
            ),
        };
        let Some((fertility, mut alignment)) =
            self.fertility.as_ref().zip(fertility::start(&posteriors))
        else {
            return (posteriors, jumps);
        };
        let counts = counting == Counting::All;
        let model = fertility.of(words, &t);
        match (stage, &self.absolute, &self.relative) {
            (Stage::Ibm3, Some(absolute), _) => {
                posteriors = model.climb(&absolute.of(words), &mut alignment, counts)
            }
            (Stage::Ibm4, _, Some(relative)) => {
                posteriors = model.climb(&relative.of(words), &mut alignment, counts)
            }
            _ => {}
        }
        match (counting, &self.absolute, &self.relative) {
            (Counting::Transfer(Stage::Ibm3), Some(absolute), _) => {
                model.count(&absolute.of(words), &alignment, 1.0)
            }
            (Counting::Transfer(Stage::Ibm4), _, Some(relative)) => {
                model.count(&relative.of(words), &alignment, 1.0)
            }
            _ => {}
        }
        (posteriors, jumps)
    }

    /// Models 1 and 2, in which each word chooses its origin alone.
    fn independent(
        &self,
        lengths: [usize; 2],
        mut weights: Array2<f32>,
        counts: bool,
    ) -> Array2<f32> {
        if let Some(positions) = &self.positions {
            for ((j, i), weight) in weights.indexed_iter_mut() {
                let (condition, outcome) = position(lengths, j, i);
                *weight *= positions.get(condition, outcome).max(1e-7);
            }
        }
        for mut row in weights.rows_mut() {
            row *= 1.0 / row.sum();
        }
        if let Some(positions) = self.positions.as_ref().filter(|_| counts) {
            for ((j, i), &count) in weights.indexed_iter() {
                let (condition, outcome) = position(lengths, j, i);
                positions.add(condition, outcome, count);
            }
        }
        weights
    }

    pub fn add_jumps(&mut self, counts: &JumpCounts) {
        self.jumps.iter_mut().for_each(|jumps| jumps.add(counts));
    }

    pub fn estimate(&mut self, stage: Stage) {
        match stage {
            Stage::Ibm1 => {}
            Stage::Ibm2 => self.positions.iter_mut().for_each(|positions| positions.estimate(1e-3)),
            Stage::Hmm => self.jumps.iter_mut().for_each(|jumps| jumps.estimate(0.0)),
            Stage::Ibm3 => self.absolute.iter_mut().for_each(Absolute::estimate),
            Stage::Ibm4 => self.relative.iter_mut().for_each(Relative::estimate),
        }
        self.fertility.iter_mut().for_each(Fertility::estimate);
    }
}

#[derive(Default)]
struct Workspace {
    moves: Moves,
    used: Moves,
    emissions: Grid,
    posteriors: Grid,
    lattice: Lattice,
}

fn hmm(
    jumps: &Jumps,
    given: &[Key],
    t: &Array2<f32>,
    count_jumps: bool,
) -> (Array2<f32>, JumpCounts) {
    thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());
    WORKSPACE.with_borrow_mut(|Workspace { moves, used, emissions, posteriors, lattice }| {
        let (m, l) = (t.nrows(), given.len());
        emissions.reset(m, l, 0.0);
        for (j, row) in t.rows().into_iter().enumerate() {
            emissions.cells_mut(j).iter_mut().zip(row).for_each(|(cell, &p)| *cell = p);
        }
        let null = t.column(l).mapv(|p| P0 * p).to_vec();
        dispatch!(fearless_simd::Level::new(), simd => {
            jumps.moves(simd, given, (1.0 - P0) * (1.0 - UNIFORM_JUMPS), moves);
            let uniform = (1.0 - P0) * UNIFORM_JUMPS / l as f32;
            (0..l).for_each(|from| moves.between.cells_mut(from).iter_mut().for_each(|p| *p += uniform));
            moves.first.cells_mut(0).iter_mut().for_each(|p| *p += uniform);
            lattice.run(simd, moves, emissions, &null, posteriors, count_jumps.then_some(&mut *used));
        });
        let mut result = Array2::from_shape_fn((m, l + 1), |(j, i)| posteriors.cells(j).get(i).copied().unwrap_or(0.0));
        let unlinked = result.sum_axis(Axis(1)).mapv(|linked| (1.0 - linked).max(0.0));
        result.column_mut(l).assign(&unlinked);
        (result, if count_jumps { Jumps::count(given, used) } else { Vec::new() })
    })
}
