//! The HMM of one direction, over any translation probabilities and any jumps.

use super::forward_backward::{Lattice, Moves, Transitions};
use super::grid::Grid;
use super::jumps::{JumpCounts, Jumps};
use crate::corpus::Key;
use fearless_simd::{Simd, dispatch};
use ndarray::{Array2, Axis};
use std::cell::RefCell;

/// The probability of entering a null state.
pub(super) const P0: f32 = 0.4;
/// The share of a table's jumps that is uniform.
const UNIFORM_JUMPS: f32 = 0.2;

/// The jumps of a table among the words of one sentence.
pub(super) struct Table<'a, const BUCKETS: usize> {
    jumps: &'a Jumps<BUCKETS>,
    words: &'a [Key],
    pub counts: JumpCounts<BUCKETS>,
}

impl<'a, const BUCKETS: usize> Table<'a, BUCKETS> {
    pub fn new(jumps: &'a Jumps<BUCKETS>, words: &'a [Key]) -> Self {
        Self { jumps, words, counts: Vec::new() }
    }
}

impl<const BUCKETS: usize> Transitions for Table<'_, BUCKETS> {
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, _: usize, moves: &mut Moves) {
        self.jumps.moves(simd, self.words, (1.0 - P0) * (1.0 - UNIFORM_JUMPS), moves);
        let uniform = (1.0 - P0) * UNIFORM_JUMPS / self.words.len() as f32;
        for from in 0..self.words.len() {
            moves.between.cells_mut(from).iter_mut().for_each(|p| *p += uniform);
        }
        moves.first.cells_mut(0).iter_mut().for_each(|p| *p += uniform);
    }

    fn tally(&mut self, _: usize, used: &Moves) {
        self.counts = self.jumps.count(self.words, used);
    }
}

#[derive(Default)]
struct Workspace {
    emissions: Grid,
    posteriors: Grid,
    lattice: Lattice,
}

thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());

/// The posteriors and the log-likelihood. Like `t`, the posteriors have a row for each produced word
/// and a column for each given one, with NULL last.
pub(super) fn run(
    t: &Array2<f32>,
    transitions: &mut impl Transitions,
    counts: bool,
) -> (Array2<f32>, f64) {
    WORKSPACE.with_borrow_mut(|Workspace { emissions, posteriors, lattice }| {
        let (m, l) = (t.nrows(), t.ncols() - 1);
        emissions.reset(m, l, 0.0);
        for (j, row) in t.rows().into_iter().enumerate() {
            emissions.cells_mut(j).iter_mut().zip(row).for_each(|(cell, &p)| *cell = p);
        }
        let null = t.column(l).mapv(|p| P0 * p).to_vec();
        dispatch!(fearless_simd::Level::new(), simd => lattice.run(simd, transitions, emissions, &null, posteriors, counts));
        let cell = |(j, i): (usize, usize)| posteriors.cells(j).get(i).copied().unwrap_or(0.0);
        let mut result = Array2::from_shape_fn((m, l + 1), cell);
        let unlinked = result.sum_axis(Axis(1)).mapv(|linked| (1.0 - linked).max(0.0));
        result.column_mut(l).assign(&unlinked);
        (result, lattice.log_likelihood())
    })
}
