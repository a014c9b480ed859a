//! The rules that one pair's node links license.

use crate::corpus::NodeLink;
use crate::nodes::well_formed_subset;
use crate::rule::{Rule, Symbol};
use crate::tree::{NodeId, Span, Tree, Yields};
use std::cmp::Reverse;

/// How much of the trees a rule shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum RuleKind {
    /// All the words under two linked nodes: `click -> cliquez sur`
    Lexical,
    /// Linked nodes below them become gaps: `click X[1] -> cliquez sur X[1]`
    Gapped,
    /// Gaps keep their labels: `click NP[1] -> cliquez sur NP[1]`
    Labelled,
    /// Both sides keep their labels too: `VP -> click NP[1] : VP -> cliquez sur NP[1]`
    Synchronous,
}

/// Links that gave no rule.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Skipped {
    /// They conflict with a better link, or have no words.
    pub ill_formed: usize,
    /// One side has a gap in its words, which these rules cannot show.
    pub discontinuous: usize,
}

impl std::ops::Add for Skipped {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            ill_formed: self.ill_formed + other.ill_formed,
            discontinuous: self.discontinuous + other.discontinuous,
        }
    }
}

/// A link between two continuous nodes, with their spans in sentence order.
#[derive(Debug, Clone, Copy)]
struct Linked {
    nodes: [NodeId; 2],
    spans: [Span; 2],
}

/// Calls `found` with each rule of one pair.
///
/// Every link gives a rule in which the nearest links below it are gaps. Where some of those are
/// bare words, it gives a second rule with those words written out, so that `click NP` is found as
/// well as `VB NP`.
pub fn rules_of_pair(
    trees: [&Tree; 2],
    links: &[NodeLink],
    kind: RuleKind,
    mut found: impl FnMut(&Rule),
) -> Skipped {
    let yields = trees.map(Yields::new);
    let well_formed = well_formed_subset(&yields, links);
    let continuous = well_formed.iter().filter_map(|link| {
        let spans = [yields[0].continuous(link.source)?, yields[1].continuous(link.target)?];
        Some(Linked { nodes: link.nodes(), spans })
    });
    let mut linked: Vec<Linked> = continuous.collect();
    linked.sort_unstable_by_key(|link| (link.spans[0].start, Reverse(link.spans[0].end)));

    let mut writer = Writer {
        trees,
        words: trees.map(|tree| tree.words().map(|word| tree.word(word)).collect()),
        kind,
        rule: Rule::default(),
    };
    let mut gaps = Vec::new();
    for (n, root) in linked.iter().enumerate() {
        gaps.clear();
        if kind != RuleKind::Lexical {
            let mut covered = 0;
            let below =
                linked[n + 1..].iter().take_while(|link| root.spans[0].contains(link.spans[0]));
            for link in below {
                if link.spans[0].start >= covered {
                    gaps.push((0, *link));
                    covered = link.spans[0].end;
                }
            }
        }
        found(writer.rule(root, &mut gaps));
        let all = gaps.len();
        gaps.retain(|(_, gap)| (0..2).all(|side| !trees[side].is_leaf(gap.nodes[side])));
        if gaps.len() < all {
            found(writer.rule(root, &mut gaps));
        }
    }
    Skipped {
        ill_formed: links.len() - well_formed.len(),
        discontinuous: well_formed.len() - linked.len(),
    }
}

struct Writer<'a> {
    trees: [&'a Tree; 2],
    words: [Vec<&'a str>; 2],
    kind: RuleKind,
    rule: Rule,
}

impl<'a> Writer<'a> {
    /// `gaps` come with room for their indices.
    fn rule(&mut self, root: &Linked, gaps: &mut [(u16, Linked)]) -> &Rule {
        for side in 0..2 {
            gaps.sort_unstable_by_key(|(_, gap)| gap.spans[side].start);
            let label = match self.kind {
                RuleKind::Synchronous => self.label(side, root),
                _ => "",
            };
            if side == 0 {
                (1..).zip(&mut *gaps).for_each(|(index, gap)| gap.0 = index);
                self.rule.begin_source(label);
            } else {
                self.rule.begin_target(label);
            }
            let mut start = root.spans[side].start;
            for &(index, gap) in &*gaps {
                self.push_words(side, Span { start, end: gap.spans[side].start });
                let label =
                    if self.kind == RuleKind::Gapped { "X" } else { self.label(side, &gap) };
                self.rule.push(Symbol::Gap { label, index });
                start = gap.spans[side].end;
            }
            self.push_words(side, Span { start, end: root.spans[side].end });
        }
        &self.rule
    }

    fn push_words(&mut self, side: usize, span: Span) {
        self.words[side][span.range()].iter().for_each(|word| self.rule.push(Symbol::Word(word)));
    }

    /// A bare outer bracket is called ROOT, and an untagged word X.
    fn label(&self, side: usize, link: &Linked) -> &'a str {
        match (self.trees[side].label(link.nodes[side]), link.nodes[side]) {
            ("", 0) => "ROOT",
            ("", _) => "X",
            (label, _) => label,
        }
    }
}
