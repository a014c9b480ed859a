//! Word-alignment models. They all meet in [`WordModel`].

mod forward_backward;
mod grid;
pub mod joint;
mod jumps;
mod stored;

pub use stored::StoredPosteriors;

use crate::corpus::{Bitext, Lexicon, LinkCounts, WordLink};
use ndarray::Array2;
use rayon::prelude::*;

/// Anything that can say which words of a sentence pair translate each other.
pub trait WordModel: Sync {
    /// The posteriors of pair number `pair` of `bitext`.
    fn posteriors(&self, bitext: &Bitext, pair: usize) -> Posteriors;
}

/// For source word `i` and target word `j`, the probability of a link in each direction.
///
/// Both matrices are indexed `[i, j]`. What a word's links lack of 1 belongs to NULL.
#[derive(Debug, Clone, PartialEq)]
pub struct Posteriors {
    /// That `i` produced `j`: each column sums to at most 1.
    pub forward: Array2<f32>,
    /// That `j` produced `i`: each row sums to at most 1.
    pub reverse: Array2<f32>,
}

impl Posteriors {
    /// The word links: the mean of the two directions is above one half.
    pub fn links(&self) -> Vec<WordLink> {
        self.links_where(|forward, reverse| forward + reverse > 1.0)
    }

    /// The links that either direction would make alone.
    pub fn union(&self) -> Vec<WordLink> {
        self.links_where(|forward, reverse| forward.max(reverse) > 0.5)
    }

    fn links_where(&self, keep: impl Fn(f32, f32) -> bool) -> Vec<WordLink> {
        let mut links = Vec::new();
        for (source, (forward, reverse)) in
            (0..).zip(self.forward.rows().into_iter().zip(self.reverse.rows()))
        {
            let cells = (0..).zip(forward.iter().zip(reverse));
            let kept = cells.filter(|&(_, (&forward, &reverse))| keep(forward, reverse));
            links.extend(kept.map(|(target, _)| WordLink { source, target }));
        }
        links
    }
}

/// Sparse translation tables from the union of a model's two directions.
pub fn count_lexicon(model: &dyn WordModel, bitext: &Bitext) -> Lexicon {
    let count = |mut counts: LinkCounts, pair| {
        counts.count(bitext.words(pair), &model.posteriors(bitext, pair).union());
        counts
    };
    let pairs = (0..bitext.len()).into_par_iter().with_min_len(1024);
    pairs.fold(LinkCounts::default, count).reduce(LinkCounts::default, LinkCounts::merge).lexicon(0)
}
