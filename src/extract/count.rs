//! Counting rules over a corpus, on many threads.

use crate::rule::{Rule, WeightedRule};
use dashmap::DashMap;
use rayon::prelude::*;
use std::cmp::Reverse;

/// Counts rules from any thread.
#[derive(Debug, Default)]
pub struct RuleCounter(DashMap<Rule, u64, foldhash::fast::RandomState>);

impl RuleCounter {
    /// Counts one occurrence.
    pub fn add(&self, rule: &Rule) {
        match self.0.get_mut(rule) {
            Some(mut count) => *count += 1,
            None => *self.0.entry(rule.clone()).or_default() += 1,
        }
    }

    /// The rules, grouped by source side. The commonest source comes first, and within a group the
    /// commonest target.
    pub fn into_table(self) -> Vec<WeightedRule> {
        let weighted = |(rule, count)| WeightedRule { rule, count, source_count: 0 };
        let mut table = Vec::with_capacity(self.0.len());
        table.extend(self.0.into_iter().map(weighted));
        table.par_sort_unstable_by(|a, b| a.rule.cmp(&b.rule));
        table.par_chunk_by_mut(|a, b| a.rule.sides()[0] == b.rule.sides()[0]).for_each(|group| {
            let total = group.iter().map(|entry| entry.count).sum();
            group.iter_mut().for_each(|entry| entry.source_count = total);
            group.sort_by_key(|entry| Reverse(entry.count));
        });
        table.par_sort_by_key(|entry| Reverse(entry.source_count));
        table
    }
}
