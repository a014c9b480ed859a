//! Paired bootstrap resampling (Koehn 2004).

use super::Statistics;
use rayon::prelude::*;

/// A figure with its 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Estimate {
    /// On the whole corpus.
    pub score: f64,
    /// The 2.5th percentile of the resampled scores.
    pub low: f64,
    /// The 97.5th percentile.
    pub high: f64,
}

/// The scores of one system on corpora that were drawn from the real one with replacement. Corpora
/// of one size are always drawn alike, so any two systems are paired.
#[derive(Debug, Clone, PartialEq)]
pub struct Bootstrap {
    score: f64,
    resampled: Vec<f64>,
}

impl Bootstrap {
    /// Draws `samples` corpora, and at least one.
    pub fn new(
        sentences: &[Statistics],
        score: impl Fn(&Statistics) -> f64 + Sync,
        samples: usize,
    ) -> Self {
        let resampled = (0..samples.max(1) as u64).into_par_iter().map(|seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            // Counting the draws first lets the statistics be read in order.
            let (mut draws, mut sum) = (vec![0_u32; sentences.len()], Statistics::default());
            sentences.iter().for_each(|_| draws[random.usize(..sentences.len())] += 1);
            for (sentence, &times) in sentences.iter().zip(&draws) {
                sum.0.iter_mut().zip(&sentence.0).for_each(|(sum, x)| *sum += f64::from(times) * x);
            }
            score(&sum)
        });
        Self { resampled: resampled.collect(), score: score(&sentences.iter().copied().sum()) }
    }

    /// How much higher this system scores than `baseline`.
    #[must_use]
    pub fn less(&self, baseline: &Self) -> Self {
        let resampled = self.resampled.iter().zip(&baseline.resampled).map(|(a, b)| a - b);
        Self { score: self.score - baseline.score, resampled: resampled.collect() }
    }

    /// The score and its interval.
    pub fn estimate(&self) -> Estimate {
        let mut sorted = self.resampled.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let tail = sorted.len() / 40;
        Estimate { score: self.score, low: sorted[tail], high: sorted[sorted.len() - 1 - tail] }
    }

    /// For a difference: the two-sided chance of one so large between equally good systems. The
    /// resampled differences, moved to lie around zero, stand for those.
    pub fn p_value(&self) -> f64 {
        let mean = self.resampled.iter().sum::<f64>() / self.resampled.len() as f64;
        let as_large = self.resampled.iter().filter(|&x| (x - mean).abs() >= self.score.abs());
        (as_large.count() + 1) as f64 / (self.resampled.len() + 1) as f64
    }
}
