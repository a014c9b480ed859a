//! Forward-backward for the alignment HMM (Vogel et al. 1996, with the null states of Och and Ney
//! 2003).
//!
//! The states are the `n` words of one sentence, and the steps are the `m` words of the other. Each
//! state has a null twin that remembers its position. A state and its twin have the same future, so
//! they share one entry in `position` and in `beta`.

use super::grid::{Grid, Selection, columns, load};
use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;

/// A position with less of the probability than this is not followed. Few have more, so a step costs
/// a few rows of the transition matrix and not all of them.
const NEGLIGIBLE: f32 = 1e-5;

/// The moves of one HMM, apart from those into null states.
#[derive(Debug, Default)]
pub(super) struct Moves {
    /// `n` by `n`: from the row's position to the column's word. The padding is zero.
    pub between: Grid,
    /// One row: from the start to each word.
    pub first: Grid,
    /// One row: from each position to the end.
    pub last: Grid,
}

/// The weight of ending when every word came from NULL, so that no position was ever reached.
const END_FROM_START: f32 = 1e-3;

/// Working memory, kept from one sentence pair to the next.
#[derive(Debug, Default)]
pub(super) struct Lattice {
    /// Row `j`: the distribution over positions before step `j`, given the words so far.
    position: Grid,
    /// The share of that distribution that has not left the start.
    unstarted: Vec<f32>,
    /// One over the probability of word `j`, given the words before it.
    scale: Vec<f32>,
    into: Grid,
    beta: Grid,
    arrival: Grid,
    flow: Grid,
    active: Selection,
}

impl Lattice {
    /// Fills `posteriors` (`m` by `n`) with the probability that word `i` produced word `j`, and
    /// `used`, if given, with the expected number of times that each move was made.
    ///
    /// `emissions` is `m` by `n`. `null[j]` is the weight of entering a null state and emitting `j`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        emissions: &Grid,
        null: &[f32],
        posteriors: &mut Grid,
        used: Option<&mut Moves>,
    ) {
        forward(simd, self, moves, emissions, null, posteriors);
        backward(simd, self, moves, emissions, null, posteriors, used);
    }
}

/// Leaves the scaled forward probabilities of the real states in `real`.
#[simd]
fn forward<S: Simd>(
    simd: S,
    lattice: &mut Lattice,
    moves: &Moves,
    emissions: &Grid,
    null: &[f32],
    real: &mut Grid,
) {
    let Lattice { position, unstarted, scale, active, beta: current, .. } = lattice;
    let (m, n) = (emissions.rows(), emissions.columns());
    real.reshape(m, n);
    position.reshape(m + 1, n);
    position.row_mut(0).fill([0.0; _]);
    current.reset(1, n, 0.0);
    let current = current.row_mut(0);
    scale.clear();
    unstarted.clear();
    unstarted.push(1.0);
    active.restart(n);
    for j in 0..m {
        let row = real.row_mut(j);
        let mut total = f32x8::splat(simd, 0.0);
        let inputs = moves.first.row(0).iter().zip(emissions.row(j));
        for (block, (out, (first, emission))) in row.iter_mut().zip(inputs).enumerate() {
            let moved =
                moves.between.weighted_rows(simd, active.values(), current.as_flattened(), block);
            let value = (moved + load(simd, first) * unstarted[j]) * load(simd, emission);
            value.store_array(out);
            total += value;
        }
        scale.push(1.0 / (total.reduce_sum() + null[j]));
        let stay = null[j] * scale[j];
        unstarted.push(flush(unstarted[j] * stay));
        active.restart(n);
        let outputs = current.iter_mut().zip(position.row_mut(j + 1));
        for (block, (real, (current, saved))) in row.iter_mut().zip(outputs).enumerate() {
            let value = load(simd, real) * scale[j];
            value.store_array(real);
            let here = flush_all(value + load(simd, current) * stay);
            here.store_array(current);
            here.store_array(saved);
            active.push_above(columns(simd, block), here, NEGLIGIBLE);
        }
    }
}

#[simd]
fn backward<S: Simd>(
    simd: S,
    lattice: &mut Lattice,
    moves: &Moves,
    emissions: &Grid,
    null: &[f32],
    posteriors: &mut Grid,
    mut used: Option<&mut Moves>,
) {
    let Lattice { position, unstarted, scale, into, beta, arrival, flow, active } = lattice;
    let (m, n) = (emissions.rows(), emissions.columns());
    moves.between.transpose_into(simd, into);
    let ends = moves.last.cells(0).iter().zip(position.cells(m));
    let total = ends.map(|(last, here)| last * here).sum::<f32>() + END_FROM_START * unstarted[m];
    beta.reshape(1, n);
    for (beta, last) in beta.row_mut(0).iter_mut().zip(moves.last.row(0)) {
        (load(simd, last) / total).store_array(beta);
    }
    if let Some(used) = &mut used {
        flow.reset(n, n, 0.0);
        used.first.reset(1, n, 0.0);
        used.last.reset(1, n, 0.0);
        for (k, count) in used.last.cells_mut(0).iter_mut().enumerate() {
            *count = beta.cells(0)[k] * position.cells(m)[k];
        }
    }
    arrival.reshape(1, n);
    let (beta, arrival) = (beta.row_mut(0), arrival.row_mut(0));
    for j in (0..m).rev() {
        active.restart(n);
        let inputs = beta.iter().zip(emissions.row(j));
        let outputs = posteriors.row_mut(j).iter_mut().zip(arrival.iter_mut());
        for (block, ((beta, emission), (posterior, arrival))) in inputs.zip(outputs).enumerate() {
            let beta = load(simd, beta);
            (beta * load(simd, emission) * scale[j]).store_array(arrival);
            let value = load(simd, posterior) * beta;
            value.store_array(posterior);
            active.push_above(columns(simd, block), value, NEGLIGIBLE);
        }
        let arrival = arrival.as_flattened();
        let stay = null[j] * scale[j];
        for (block, beta) in beta.iter_mut().enumerate() {
            let moved = into.weighted_rows(simd, active.values(), arrival, block);
            flush_all(moved + load(simd, beta) * stay).store_array(beta);
        }
        if let Some(used) = &mut used {
            for i in active.values().iter().map(|&i| i as usize) {
                used.first.cells_mut(0)[i] += unstarted[j] * moves.first.cells(0)[i] * arrival[i];
                let sources = position.row(j).iter().zip(into.row(i));
                for (flow, (here, into)) in flow.row_mut(i).iter_mut().zip(sources) {
                    let moved = load(simd, here) * load(simd, into) * arrival[i];
                    (load(simd, flow) + moved).store_array(flow);
                }
            }
        }
    }
    if let Some(used) = used {
        flow.transpose_into(simd, &mut used.between);
    }
}

/// Subnormal numbers are slow, so values on their way there are made zero.
const TINY: f32 = 1e-12;

#[inline(always)]
fn flush(value: f32) -> f32 {
    if value > TINY { value } else { 0.0 }
}

#[inline(always)]
fn flush_all<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    values.simd_gt(TINY).select(values, f32x8::splat(values.simd, 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    fn grid(rows: usize, columns: usize, values: &mut impl Iterator<Item = f32>) -> Grid {
        let mut grid = Grid::default();
        grid.reset(rows, columns, 0.0);
        for row in 0..rows {
            grid.cells_mut(row).fill_with(|| values.next().unwrap());
        }
        grid
    }

    /// Sums over every alignment. Digit `n` of a path stands for NULL. Returns the posteriors, and
    /// the counts of moves with row `n` for the start and row `n + 1` for the end.
    fn brute_force(moves: &Moves, emissions: &Grid, null: &[f32]) -> [Vec<Vec<f64>>; 2] {
        let (m, n) = (emissions.rows(), emissions.columns());
        let (mut posteriors, mut counts) = (vec![vec![0.0; n]; m], vec![vec![0.0; n]; n + 2]);
        let mut total = 0.0;
        for path in 0..(n + 1).pow(m as u32) {
            let (mut weight, mut at, mut steps) = (1.0, n, Vec::new());
            for (j, &null) in null.iter().enumerate() {
                let i = path / (n + 1).pow(j as u32) % (n + 1);
                if i == n {
                    weight *= f64::from(null);
                } else {
                    let row = if at == n { moves.first.cells(0) } else { moves.between.cells(at) };
                    weight *= f64::from(row[i] * emissions.cells(j)[i]);
                    steps.push((j, at, i));
                    at = i;
                }
            }
            weight *= f64::from(if at == n { END_FROM_START } else { moves.last.cells(0)[at] });
            total += weight;
            for (j, from, i) in steps {
                posteriors[j][i] += weight;
                counts[from][i] += weight;
            }
            if at < n {
                counts[n + 1][at] += weight;
            }
        }
        posteriors.iter_mut().chain(&mut counts).flatten().for_each(|value| *value /= total);
        [posteriors, counts]
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn equals_the_sum_over_all_alignments(
            n in 1..12_usize,
            m in 1..5_usize,
            values in prop::collection::vec(0.01..1.0_f32, 256),
        ) {
            let values = &mut values.into_iter();
            let moves =
                Moves { between: grid(n, n, values), first: grid(1, n, values), last: grid(1, n, values) };
            // Emission ratios span many orders of magnitude, which makes the pruning bite.
            let emissions = grid(m, n, &mut values.map(|x| 1e3 * x.powi(8)));
            let null: Vec<f32> = values.take(m).map(|x| 0.1 * x).collect();
            let [posteriors, counts] = brute_force(&moves, &emissions, &null);

            let results = [Level::new(), Level::baseline()].map(|level| {
                let (mut found, mut used) = (Grid::default(), Moves::default());
                dispatch!(level, simd => Lattice::default()
                    .run(simd, &moves, &emissions, &null, &mut found, Some(&mut used)));
                let rows = (0..m).map(|j| found.cells(j)).chain((0..n).map(|k| used.between.cells(k)));
                rows.chain([used.first.cells(0), used.last.cells(0)]).flatten().copied().collect::<Vec<_>>()
            });
            prop_assert_eq!(&results[0], &results[1], "instruction sets disagree");
            for (found, expected) in results[0].iter().zip(posteriors.iter().chain(&counts).flatten()) {
                prop_assert!((f64::from(*found) - expected).abs() < 2e-3, "{found} is not {expected}");
            }
        }
    }
}
