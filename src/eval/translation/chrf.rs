//! chrF, as sacreBLEU computes it: white space is left out, and precision and recall are averaged
//! over the orders that both texts are long enough to have.

use super::{Statistics, ngrams, tokenize};

const ORDER: usize = 6;
const BETA: f64 = 2.0;

/// For each order: the n-grams of the translation, those of the reference, and the matches.
pub(super) fn statistics(translation: &str, reference: &str) -> Statistics {
    let letters = |text| tokenize::words(text).flat_map(str::chars).collect::<Vec<_>>();
    let (translation, references) = (letters(translation), [letters(reference)]);
    let orders = (1..=ORDER.min(references[0].len())).flat_map(|n| {
        let matches = ngrams::matched(&translation, &references, n).count();
        [translation.windows(n).len(), references[0].windows(n).len(), matches]
    });
    Statistics::of(orders.map(|count| count as f64))
}

pub(super) fn score(statistics: &Statistics) -> f64 {
    let orders = || statistics.0.chunks(3).filter(|order| order[0] > 0.0 && order[1] > 0.0);
    let [precision, recall] = [0, 1].map(|side| {
        orders().map(|order| order[2] / order[side]).sum::<f64>() / orders().count().max(1) as f64
    });
    if precision == 0.0 {
        return 0.0;
    }
    100.0 * (1.0 + BETA * BETA) * precision * recall / (BETA * BETA * precision + recall)
}
