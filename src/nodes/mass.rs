//! The word-link mass between any two spans, in constant time.

use super::Candidates;
use crate::tree::Span;
use crate::words::Posteriors;

/// The weight of a word with no letter or digit.
const PUNCTUATION: f32 = 0.3;
/// Masses are summed as integers, so that differences of prefix sums are exact in either direction.
pub(super) const UNIT: f32 = (1 << 18) as f32;

/// A cell's mass is its mean posterior, times the smaller of its two words' weights.
pub(super) struct Mass {
    /// Entry (i, j): all the mass between the first i source words and the first j target words.
    sums: Vec<i32>,
    /// For each side, the first i words.
    prefixes: [Vec<Extent>; 2],
}

/// What some words of one side amount to.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Extent {
    /// Their mass with the whole other side.
    pub mass: i32,
    pub weight: i32,
}

impl Mass {
    pub fn new(candidates: &[Candidates<'_>; 2], posteriors: &Posteriors) -> Self {
        let [source, target] = candidates.each_ref().map(Candidates::words);
        let weights = [source, target].map(|words| {
            let weight = |word: &str| {
                if word.chars().any(char::is_alphanumeric) { 1.0 } else { PUNCTUATION }
            };
            words.iter().map(|&(_, word)| weight(word) * UNIT).collect::<Vec<f32>>()
        });
        let width = target.len() + 1;
        let mut sums = vec![0; (source.len() + 1) * width];
        for (i, (&(at, _), &weight)) in source.iter().zip(&weights[0]).enumerate() {
            let (forward, reverse) = (posteriors.forward.row(at), posteriors.reverse.row(at));
            let (above, row) = sums[i * width..].split_at_mut(width);
            let cells = target.iter().zip(&weights[1]);
            let mut sum = 0;
            for ((&(at, _), &other), (out, above)) in
                cells.zip(row[1..].iter_mut().zip(&above[1..]))
            {
                let posterior = 0.5 * (forward[at] + reverse[at]);
                if posterior > 0.0 {
                    sum += (posterior * weight.min(other)) as i32;
                }
                *out = above + sum;
            }
        }
        let prefixes = [0, 1].map(|side| {
            let mut prefixes = Vec::with_capacity(weights[side].len() + 1);
            prefixes.push(Extent::default());
            for (i, &weight) in weights[side].iter().enumerate() {
                let corner = [(i + 2) * width - 1, source.len() * width + i + 1][side];
                let weight = prefixes[i].weight + weight as i32;
                prefixes.push(Extent { mass: sums[corner], weight });
            }
            prefixes
        });
        Self { sums, prefixes }
    }

    /// The mass between `source` and any target span.
    #[inline(always)]
    pub fn strip(&self, source: Span) -> impl Fn(Span) -> i32 {
        let width = self.prefixes[1].len();
        let row = |i: u32| &self.sums[i as usize * width..][..width];
        let (top, bottom) = (row(source.start), row(source.end));
        move |target| {
            let (start, end) = (target.start as usize, target.end as usize);
            (bottom[end] - top[end]) - (bottom[start] - top[start])
        }
    }

    /// The mass between a source and a target span.
    #[inline(always)]
    pub fn inside(&self, spans: [Span; 2]) -> i32 {
        self.strip(spans[0])(spans[1])
    }

    #[inline(always)]
    pub fn extent(&self, side: usize, span: Span) -> Extent {
        let (start, end) =
            (self.prefixes[side][span.start as usize], self.prefixes[side][span.end as usize]);
        Extent { mass: end.mass - start.mass, weight: end.weight - start.weight }
    }

    /// Whether a word has no letter or digit.
    #[inline(always)]
    pub fn is_mark(&self, side: usize, word: u32) -> bool {
        self.extent(side, Span::word(word)).weight < UNIT as i32
    }

    /// I / (r_s + r_t - I), with I the mass inside both spans and r all the mass of one.
    #[inline(always)]
    pub fn shared(&self, spans: [Span; 2]) -> f64 {
        let inside = self.inside(spans);
        let either = self.extent(0, spans[0]).mass + self.extent(1, spans[1]).mass - inside;
        f64::from(inside) / f64::from(either.max(1))
    }

    /// min(1, 2 I / (l_s + l_t)), with l the weight of a span.
    #[inline(always)]
    pub fn coverage(&self, spans: [Span; 2]) -> f64 {
        let weight = self.extent(0, spans[0]).weight + self.extent(1, spans[1]).weight;
        (2.0 * f64::from(self.inside(spans)) / f64::from(weight)).min(1.0)
    }

    /// How well two spans fit, whatever stands around them.
    #[inline(always)]
    pub fn fit(&self, spans: [Span; 2]) -> f64 {
        self.shared(spans) * self.coverage(spans)
    }
}

/// `own` for `side`, and `other` for the other one.
#[inline(always)]
pub(super) fn sided<T>(side: usize, own: T, other: T) -> [T; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}

/// The value of each side. Unlike `[0, 1].map`, it is sure to be inlined.
#[inline(always)]
pub(super) fn each<T>(value: impl Fn(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}
