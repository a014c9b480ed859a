//! Posteriors that were worked out once and kept, sparse and rounded.

use super::{Posteriors, WordModel};
use crate::corpus::Bitext;
use ndarray::Array2;

/// One cell of a pair's two posterior matrices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct StoredCell {
    source: u16,
    target: u16,
    forward: u16,
    reverse: u16,
}

const ONE: f32 = u16::MAX as f32;

impl StoredCell {
    pub fn new(source: usize, target: usize, forward: f32, reverse: f32) -> Self {
        let [forward, reverse] = [forward, reverse].map(|p| (p * ONE + 0.5) as u16);
        Self { source: source as u16, target: target as u16, forward, reverse }
    }
}

/// The posteriors of every pair of one bitext. It answers for that bitext only.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredPosteriors(pub(super) Vec<Box<[StoredCell]>>);

impl WordModel for StoredPosteriors {
    fn posteriors(&self, bitext: &Bitext, pair: usize) -> Posteriors {
        let shape = bitext.words(pair).map(<[_]>::len);
        let (mut forward, mut reverse) = (Array2::zeros(shape), Array2::zeros(shape));
        for cell in &self.0[pair] {
            let at = [cell.source, cell.target].map(usize::from);
            forward[at] = f32::from(cell.forward) / ONE;
            reverse[at] = f32::from(cell.reverse) / ONE;
        }
        Posteriors { forward, reverse }
    }
}
