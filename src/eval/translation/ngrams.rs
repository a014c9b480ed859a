//! BLEU and NIST, as sacreBLEU and mteval-v13a compute them.

use super::Statistics;
use crate::corpus::Key;
use foldhash::HashMap;
use std::hash::Hash;

const BLEU_ORDER: usize = 4;
const NIST_ORDER: usize = 5;

/// The n-grams of `translation` that are matched, from left to right. Each matches at most as often
/// as one reference has it.
pub(super) fn matched<'a, T: Eq + Hash>(
    translation: &'a [T],
    references: &'a [impl AsRef<[T]>],
    n: usize,
) -> impl Iterator<Item = &'a [T]> {
    let counts = references.iter().map(AsRef::as_ref).map(|reference| {
        let mut counts = HashMap::<&[T], u32>::default();
        counts.reserve(reference.len());
        reference.windows(n).for_each(|ngram| *counts.entry(ngram).or_default() += 1);
        counts
    });
    let most = counts.reduce(|mut most, counts| {
        for (ngram, count) in counts {
            most.entry(ngram).and_modify(|most| *most = count.max(*most)).or_insert(count);
        }
        most
    });
    let mut left = most.unwrap_or_default();
    translation.windows(n).filter(move |ngram| {
        left.get_mut(ngram).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    })
}

/// The two lengths, then the matches and the n-grams of each order.
pub(super) fn bleu_statistics(translation: &[Key], references: &[Vec<Key>]) -> Statistics {
    let lengths = references.iter().map(Vec::len);
    let closest = lengths.min_by_key(|&length| (length.abs_diff(translation.len()), length));
    let orders = (1..=BLEU_ORDER)
        .flat_map(|n| [matched(translation, references, n).count(), translation.windows(n).len()]);
    Statistics::of(
        [translation.len(), closest.unwrap_or(0)].into_iter().chain(orders).map(|n| n as f64),
    )
}

pub(super) fn bleu(&Statistics([length, reference, ref orders @ ..]): &Statistics) -> f64 {
    let orders = &orders[..2 * BLEU_ORDER];
    if orders[0] == 0.0 || orders[2 * BLEU_ORDER - 1] == 0.0 {
        return 0.0;
    }
    // The k-th order without a match gets 1 / 2^k of one (Chen and Cherry 2014, method 3).
    let mut smoothed = 1.0;
    let logs = orders.chunks(2).map(|order| {
        smoothed /= if order[0] == 0.0 { 2.0 } else { 1.0 };
        (order[0].max(smoothed) / order[1]).ln()
    });
    let brevity = (1.0 - reference / length).min(0.0);
    100.0 * (logs.sum::<f64>() / BLEU_ORDER as f64 + brevity).exp()
}

/// How often the references have each n-gram. The empty one stands for all their words.
#[derive(Debug)]
pub(super) struct Information(HashMap<smallvec::SmallVec<[Key; NIST_ORDER]>, usize>);

impl Information {
    pub fn new(references: &[Vec<Vec<Key>>]) -> Self {
        let mut counts = HashMap::default();
        for reference in references.iter().flatten() {
            *counts.entry(Default::default()).or_default() += reference.len();
            for ngram in (1..=NIST_ORDER).flat_map(|n| reference.windows(n)) {
                *counts.entry(ngram.into()).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// log2 (count(w1 … wn-1) / count(w1 … wn))
    fn of(&self, ngram: &[Key]) -> f64 {
        (self.0[&ngram[..ngram.len() - 1]] as f64 / self.0[ngram] as f64).log2()
    }
}

/// The length and the references' mean length, then the information matched and the n-grams of each
/// order.
pub(super) fn nist_statistics(
    translation: &[Key],
    references: &[Vec<Key>],
    information: &Information,
) -> Statistics {
    let mean = references.iter().map(Vec::len).sum::<usize>() as f64 / references.len() as f64;
    let orders = (1..=NIST_ORDER).flat_map(|n| {
        let matched = matched(translation, references, n).map(|ngram| information.of(ngram));
        [matched.sum(), translation.windows(n).len() as f64]
    });
    Statistics::of([translation.len() as f64, mean].into_iter().chain(orders))
}

pub(super) fn nist(&Statistics([length, reference, ref orders @ ..]): &Statistics) -> f64 {
    let precision: f64 = orders.chunks(2).map(|order| order[0] / order[1].max(1.0)).sum();
    // The penalty is one half at two thirds of the reference's length.
    let shortfall = (length / reference).min(1.0).ln() / 1.5_f64.ln();
    precision * 0.5_f64.powf(shortfall * shortfall)
}
