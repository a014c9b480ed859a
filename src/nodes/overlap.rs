//! How much of two nodes' word-link mass they share.

use super::mass::{Mass, each};
use super::{Candidates, Evidence, Hypothesis, Scorer, strings};

/// The share of a score that depends on the two nodes' parents.
const CONTEXT: f64 = 0.25;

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
        self.hypotheses(candidates, &Mass::new(candidates, evidence.posteriors))
    }
}

impl Overlap {
    pub(super) fn hypotheses(
        self,
        candidates: &[Candidates<'_>; 2],
        mass: &Mass,
    ) -> Vec<Hypothesis> {
        let mut hypotheses = Vec::with_capacity(8 * candidates[0].words().len());
        let mut weigh = |[source, target]: [u32; 2]| {
            let mut hypothesis = Hypothesis { source, target, score: 0.0 };
            let fit = mass.fit(hypothesis.spans(candidates));
            if fit > self.floor {
                let parents = each(|side| candidates[side].parent_span([source, target][side]));
                hypothesis.score = fit * (1.0 - CONTEXT + CONTEXT * mass.shared(parents));
                hypotheses.extend((hypothesis.score > self.floor).then_some(hypothesis));
            }
        };
        if candidates.iter().any(Candidates::is_string) {
            strings::contenders(candidates, mass, weigh);
            return hypotheses;
        }
        // Sharing more than the floor takes more than that much of each side's own mass.
        let needed = |side, span| (self.floor * f64::from(mass.extent(side, span).mass)) as i32;
        let targets: Vec<_> = candidates[1].iter().map(|t| (t.span, needed(1, t.span))).collect();
        let mut passed = vec![0; targets.len()];
        for (source, s) in (0..).zip(candidates[0].iter()) {
            let (strip, ours, mut count) = (mass.strip(s.span), needed(0, s.span), 0);
            for (target, &(span, theirs)) in (0..).zip(&targets) {
                passed[count] = target;
                count += usize::from(strip(span) > ours.max(theirs));
            }
            passed[..count].iter().for_each(|&target| weigh([source, target]));
        }
        hypotheses
    }
}
