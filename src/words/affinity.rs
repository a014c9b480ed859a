//! What an encoder's similarities do to any word model: they weigh its emissions while it learns,
//! and then refine its posteriors. `docs/method.md` has the formulas.

use super::Posteriors;
use crate::corpus::Similarities;
use ndarray::{Array2, Axis};

/// How steeply a similarity counts, between words and between pieces.
const SHARPNESS: [f32; 2] = [30.0, 18.0];
/// No similarity rules a link out altogether.
const LEAST: f32 = 1e-6;
/// A link supports its neighbours by so much less for each step away.
const DECAY: f32 = 0.45;
/// The support of two words with no link around them.
const UNSUPPORTED: f32 = 0.2;
/// The weights of a posterior and of the pieces' share. Shares fall short of 1, so they sum to more.
const BLEND: [f32; 2] = [0.3, 0.8];

/// For each side that is given, a factor for each source and each target word. Those of one produced
/// word are 1 on average.
pub(super) struct Affinities(pub [Array2<f32>; 2]);

impl Affinities {
    pub fn new(similarities: &Similarities) -> Self {
        let powers = powers(&similarities.words(), SHARPNESS[0]);
        Self([Axis(0), Axis(1)].map(|given| {
            &powers / powers.mean_axis(given).expect("a pair has words").insert_axis(given) + LEAST
        }))
    }

    /// The model's own emission counts half as much as it does alone.
    #[inline(always)]
    pub fn weigh(emission: f32, affinity: f32) -> f32 {
        emission.sqrt() * affinity
    }

    /// For translation probabilities with a row for each produced word, and NULL in the last column.
    pub fn apply(&self, given: usize, t: &mut Array2<f32>) {
        let words = if given == 0 { self.0[0].t() } else { self.0[1].view() };
        for (cell, p) in t.indexed_iter_mut() {
            *p = Self::weigh(*p, words.get(cell).copied().unwrap_or(1.0));
        }
    }
}

/// A second look, at the pieces. One word may stand for several, as a noun with its case ending does
/// for a preposition and a noun, which neither direction of a word model can say alone.
///
/// Two pieces get the share of each other that their similarity and the links around them give.
pub(super) fn refine(
    mut posteriors: Posteriors,
    similarities: Option<&Similarities>,
) -> Posteriors {
    let Some(similarities) = similarities else { return posteriors };
    let Some((cosines, [rows, columns])) = similarities.pieces() else { return posteriors };
    let (mean, powers) =
        ((&posteriors.forward + &posteriors.reverse) * 0.5, powers(&cosines, SHARPNESS[1]));
    // The side with more words has more to place.
    let lean = mean.nrows() as f32 / (mean.nrows() + mean.ncols()) as f32;
    let mut shares = mean.clone();
    for _round in 0..2 {
        let support = (neighbours((&mean + &shares) * 0.5) + UNSUPPORTED).pow2();
        let mut weights = powers.clone();
        for ((i, j), weight) in weights.indexed_iter_mut() {
            *weight *= support[[rows[i], columns[j]].map(usize::from)];
        }
        let [of_row, of_column] = [(Axis(1), lean), (Axis(0), 1.0 - lean)]
            .map(|(axis, power)| weights.sum_axis(axis).powf(power).insert_axis(axis));
        shares = similarities.by_word(&(weights / of_row / of_column));
    }
    for matrix in [&mut posteriors.forward, &mut posteriors.reverse] {
        matrix.zip_mut_with(&shares, |p, share| *p = (BLEND[0] * *p + BLEND[1] * share).min(1.0));
        // Like a word model's own, they stay sparse.
        matrix.mapv_inplace(|p| if p > 0.01 { p } else { 0.0 });
    }
    posteriors
}

/// exp(sharpness * similarity), up to a common factor.
fn powers(similarities: &Array2<f32>, sharpness: f32) -> Array2<f32> {
    let top = similarities.fold(0.0_f32, |top, &value| top.max(value));
    similarities.mapv(|value| (sharpness * (value - top)).exp())
}

/// For each cell, the sum of all others, each times `DECAY` to the power of its steps away.
fn neighbours(cells: Array2<f32>) -> Array2<f32> {
    let mut sums = cells.clone();
    for axis in [Axis(0), Axis(1)] {
        let (own, mut after) = (sums.clone(), sums.clone());
        sums.accumulate_axis_inplace(axis, |&before, sum| *sum += DECAY * before);
        after.invert_axis(axis);
        after.accumulate_axis_inplace(axis, |&before, sum| *sum += DECAY * before);
        after.invert_axis(axis);
        sums = sums + after - own;
    }
    sums - cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn neighbours_are_the_weighted_sum_of_all_other_cells() {
        let cells = Array2::from_shape_fn((4, 6), |(i, j)| ((7 * i + 3 * j) % 5) as f32);
        for ((i, j), found) in neighbours(cells.clone()).indexed_iter() {
            let others = cells.indexed_iter().filter(|other| other.0 != (i, j));
            let sum: f32 = others
                .map(|((k, l), x)| x * DECAY.powi((i.abs_diff(k) + j.abs_diff(l)) as i32))
                .sum();
            assert!((found - sum).abs() < 1e-4);
        }
    }

    #[test]
    fn a_preposition_joins_the_noun_whose_ending_it_matches() {
        // "sleeps in houses" and "alszik házak-ban". Only one direction has linked "in".
        let cosines = array![[0.8, 0.3, 0.3], [0.3, 0.4, 0.8], [0.3, 0.8, 0.4]];
        let similarities =
            Similarities::new([3, 2], [vec![0, 1, 2], vec![0, 1, 1]], cosines.view());
        let posteriors = Posteriors {
            forward: array![[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]],
            reverse: array![[1.0, 0.0], [0.0, 0.6], [0.0, 1.0]],
        };
        let links = |posteriors: &Posteriors| -> Vec<_> {
            posteriors.links().iter().map(|link| (link.source, link.target)).collect()
        };
        assert_eq!(links(&posteriors), [(0, 0), (2, 1)]);
        assert_eq!(links(&refine(posteriors, Some(&similarities))), [(0, 0), (1, 1), (2, 1)]);
    }
}
