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
    let mut extractor = RuleExtractor::new(kind);
    extractor.add(corpus, progress);
    extractor.finish()
}

/// [`extract_rules`] for a corpus that comes in parts.
#[derive(Debug)]
pub struct RuleExtractor {
    kind: RuleKind,
    counter: RuleCounter,
    skipped: Skipped,
}

impl RuleExtractor {
    /// With no rules yet.
    pub fn new(kind: RuleKind) -> Self {
        Self { kind, counter: RuleCounter::default(), skipped: Skipped::default() }
    }

    /// Counts the rules of one part.
    pub fn add(&mut self, corpus: &ParallelTreebank, progress: &dyn Progress) {
        progress.begin("counting rules", Some(corpus.len()));
        let pairs = corpus.links().par_iter().enumerate().with_max_len(256);
        let skipped =
            pairs.filter(|&(pair, _)| corpus.oversize(pair).is_none()).map(|(pair, links)| {
                progress.advance(1);
                rules_of_pair(corpus.trees(pair), &links.nodes, self.kind, |rule| {
                    self.counter.add(rule)
                })
            });
        self.skipped = self.skipped + skipped.reduce(Skipped::default, |a, b| a + b);
    }

    /// The rules of all parts.
    pub fn finish(self) -> RuleTable {
        let rules = self.counter.into_table();
        tracing::info!(rules = rules.len(), "counted");
        RuleTable { rules, skipped: self.skipped }
    }
}
