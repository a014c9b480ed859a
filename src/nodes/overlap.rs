//! The default node score: how much of two nodes' word-link mass they share.

use super::{Candidates, Evidence, Hypothesis, Scorer};
use crate::tree::Span;
use crate::words::Posteriors;

/// The weight of a word with no letter or digit.
const PUNCTUATION: f32 = 0.3;
/// The share of a score that depends on the two nodes' parents.
const CONTEXT: f64 = 0.25;
/// Masses are summed as integers, so that differences of prefix sums are exact in either direction.
const UNIT: f32 = (1 << 18) as f32;

/// With I the posterior mass inside both yields, r all the mass of a yield and l its weight:
///
/// ```text
/// shared(s, t) = I / (r_s + r_t - I)
/// score(s, t)  = shared(s, t) * min(1, 2 I / (l_s + l_t)) * (0.75 + 0.25 shared(parent s, parent t))
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Overlap {
    /// Hypotheses that score no more than this are left out.
    pub floor: f64,
}

impl Scorer for Overlap {
    fn name(&self) -> &'static str {
        "overlap"
    }

    fn score(&self, candidates: &[Candidates<'_>; 2], evidence: Evidence<'_>) -> Vec<Hypothesis> {
        let weights = candidates.each_ref().map(|side| {
            let weight = |word: &str| {
                if word.chars().any(char::is_alphanumeric) { 1.0 } else { PUNCTUATION }
            };
            side.words().iter().map(|&(_, word)| weight(word) * UNIT).collect::<Vec<f32>>()
        });
        let mass = Mass::new(candidates, &weights, evidence.posteriors);
        let [sources, targets] = [0, 1].map(|side| {
            let extent = |candidate: &super::Candidate<'_>| Extent {
                span: candidate.span,
                mass: mass.of(side, candidate.span),
                length: weights[side][candidate.span.range()].iter().map(|&w| w as i32).sum(),
                parent: candidate.parent.map_or(candidates[side].len(), |parent| parent as usize),
            };
            let span = Span { start: 0, end: mass.words[side] };
            let sentence = Extent { span, mass: mass.of(side, span), length: 0, parent: 0 };
            candidates[side].iter().map(extent).chain([sentence]).collect::<Vec<_>>()
        });

        let mut hypotheses = Vec::with_capacity(4 * sources.len());
        for (source, s) in (0..candidates[0].len() as u32).zip(&sources) {
            // Sharing more than the floor takes more than that much of the source's own mass.
            let needed = (self.floor * f64::from(s.mass)) as i32;
            let strip = mass.strip(s.span);
            for (target, t) in (0..).zip(&targets[..candidates[1].len()]) {
                let inside = strip(t.span);
                if inside <= needed {
                    continue;
                }
                let coverage = (2.0 * f64::from(inside) / f64::from(s.length + t.length)).min(1.0);
                let own = shared(inside, s, t) * coverage;
                if own > self.floor {
                    let (s, t) = (&sources[s.parent], &targets[t.parent]);
                    let context = shared(mass.strip(s.span)(t.span), s, t);
                    let score = own * (1.0 - CONTEXT + CONTEXT * context);
                    hypotheses.extend((score > self.floor).then_some(Hypothesis {
                        source,
                        target,
                        score,
                    }));
                }
            }
        }
        hypotheses
    }
}

/// A candidate, measured. After the candidates comes the sentence, as the parent of those at the top.
struct Extent {
    span: Span,
    mass: i32,
    length: i32,
    parent: usize,
}

fn shared(inside: i32, source: &Extent, target: &Extent) -> f64 {
    f64::from(inside) / f64::from(source.mass + target.mass - inside)
}

/// Entry (i, j): all the mass between the first i source words and the first j target words. A
/// cell's mass is its mean posterior, times the smaller of its two words' weights.
struct Mass {
    sums: Vec<i32>,
    words: [u32; 2],
}

impl Mass {
    fn new(
        candidates: &[Candidates<'_>; 2],
        weights: &[Vec<f32>; 2],
        posteriors: &Posteriors,
    ) -> Self {
        let [source, target] = candidates.each_ref().map(Candidates::words);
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
        Self { sums, words: [source.len() as u32, target.len() as u32] }
    }

    /// The mass between `source` and any target span.
    fn strip(&self, source: Span) -> impl Fn(Span) -> i32 {
        let width = self.words[1] as usize + 1;
        let [top, bottom] =
            [source.start, source.end].map(|i| &self.sums[i as usize * width..][..width]);
        move |target| {
            let (start, end) = (target.start as usize, target.end as usize);
            (bottom[end] - top[end]) - (bottom[start] - top[start])
        }
    }

    /// All the mass of a span on one side.
    fn of(&self, side: usize, span: Span) -> i32 {
        let mut spans = self.words.map(|end| Span { start: 0, end });
        spans[side] = span;
        self.strip(spans[0])(spans[1])
    }
}
