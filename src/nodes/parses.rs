//! Choosing among n-best parses: the pair of trees whose links and parser's scores add up highest.

use super::{Candidates, Decided, Evidence, Greedy, Overlap, Scorer, Search};
use crate::tree::Tree;

/// So many parses of each side are tried with each of the other's.
const SHORTLIST: usize = 6;
/// A link speaks for its trees by as much as its score is above this.
const NEUTRAL: f64 = 0.3;

/// How a pair of parses is chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ParseChoice {
    /// Only so many parses of each list are looked at.
    pub limit: usize,
    /// What one unit of the parser's log probability is worth, in sure links.
    pub parser_weight: f64,
}

impl Default for ParseChoice {
    fn default() -> Self {
        Self { limit: usize::MAX, parser_weight: 0.05 }
    }
}

impl ParseChoice {
    /// Of each tree and its alternatives, the one to link. A tie goes to the earlier parses.
    pub fn choose<'a>(
        self,
        trees: [&'a Tree; 2],
        evidence: Evidence<'_>,
        scorer: &dyn Scorer,
    ) -> [&'a Tree; 2] {
        let lists = trees.map(|tree| tree.parses().take(self.limit.max(1)).collect::<Vec<_>>());
        if lists.iter().all(|list| list.len() == 1) {
            return trees;
        }
        let priors = lists.each_ref().map(|list| self.priors(list));
        let candidates = lists
            .each_ref()
            .map(|list| list.iter().map(|tree| Candidates::of(tree)).collect::<Vec<_>>());
        let [sources, targets] = shortlists(&candidates, &priors, evidence);
        let mut best = (f64::NEG_INFINITY, trees);
        for (s, t) in sources.iter().flat_map(|&s| targets.iter().map(move |&t| (s, t))) {
            let pair = [candidates[0][s].clone(), candidates[1][t].clone()];
            let mut hypotheses = scorer.score(&pair, evidence);
            hypotheses.retain(|hypothesis| hypothesis.score > NEUTRAL);
            let links = Greedy::default().search(&pair, hypotheses, &Decided::default());
            let linked: f64 = links.iter().map(|link| link.score - NEUTRAL).sum();
            let value = linked + (priors[0][s] + priors[1][t]);
            if value > best.0 {
                best = (value, [lists[0][s], lists[1][t]]);
            }
        }
        best.1
    }

    /// A list without scores is taken to follow Zipf's law.
    fn priors(self, list: &[&Tree]) -> Vec<f64> {
        let scores: Option<Vec<f64>> = list.iter().map(|tree| tree.parser_score()).collect();
        let by_rank = || (1..=list.len()).map(|rank| -(rank as f64).ln()).collect();
        scores.unwrap_or_else(by_rank).iter().map(|score| self.parser_weight * score).collect()
    }
}

/// For each side, the parses whose yields find the best partners in any parse of the other side.
/// The lists are packed, so a yield that many parses share is scored once.
fn shortlists(
    parses: &[Vec<Candidates<'_>>; 2],
    priors: &[Vec<f64>; 2],
    evidence: Evidence<'_>,
) -> [Vec<usize>; 2] {
    let [(source, in_sources), (target, in_targets)] =
        parses.each_ref().map(|list| Candidates::packed(list));
    let (packed, members) = ([source, target], [in_sources, in_targets]);
    let hypotheses = Overlap { floor: NEUTRAL }.score(&packed, evidence);
    [0, 1].map(|side| {
        let mut gains = vec![0.0_f64; packed[side].len()];
        for hypothesis in &hypotheses {
            let gain = &mut gains[hypothesis.indices()[side] as usize];
            *gain = gain.max(hypothesis.score - NEUTRAL);
        }
        let promise = |(members, prior): (&Vec<u32>, &f64)| {
            prior + members.iter().map(|&index| gains[index as usize]).sum::<f64>()
        };
        let promise: Vec<_> = members[side].iter().zip(&priors[side]).map(promise).collect();
        let mut order: Vec<_> = (0..promise.len()).collect();
        // The parser's favourite is always tried.
        order[1..].sort_by(|&a, &b| promise[b].total_cmp(&promise[a]));
        order.truncate(SHORTLIST);
        order.sort_unstable();
        order
    })
}
