//! From a linked treebank to a rule table.

use crate::Progress;
use crate::corpus::ParallelTreebank;
use crate::extract::{RuleCounter, RuleKind, Skipped, rules_of_pair};
use crate::rule::WeightedRule;
use rayon::prelude::*;

/// The rules of a corpus.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleTable {
    /// Grouped by source side, commonest first.
    pub rules: Vec<WeightedRule>,
    /// The links that gave no rule.
    pub skipped: Skipped,
}

/// Counts the rules that the node links of `corpus` license. Oversize pairs give none.
pub fn extract_rules(
    corpus: &ParallelTreebank,
    kind: RuleKind,
    progress: &dyn Progress,
) -> RuleTable {
    progress.begin("counting rules", Some(corpus.len()));
    let counter = RuleCounter::default();
    let pairs = corpus.links().par_iter().enumerate().with_max_len(256);
    let skipped =
        pairs.filter(|&(pair, _)| corpus.oversize(pair).is_none()).map(|(pair, links)| {
            progress.advance(1);
            rules_of_pair(corpus.trees(pair), &links.nodes, kind, |rule| counter.add(rule))
        });
    let skipped = skipped.reduce(Skipped::default, |a, b| a + b);
    let rules = counter.into_table();
    tracing::info!(rules = rules.len(), "counted");
    RuleTable { rules, skipped }
}
