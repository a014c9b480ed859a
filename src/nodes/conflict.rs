//! Well-formedness: a node is linked at most once, descendants of a linked node link only to
//! descendants of its partner, and ancestors only to ancestors.

use crate::corpus::NodeLink;
use crate::tree::{Span, Yields};
use std::cmp::Reverse;

/// Whether two links, each a source and a target yield in tree order, cannot both be made.
#[inline]
pub fn conflict(a: [Span; 2], b: [Span; 2]) -> bool {
    let relation = |a: Span, b: Span| {
        let (above, below) = (a.contains(b), b.contains(a));
        let apart = (a.end <= b.start) | (b.end <= a.start);
        // The same yield twice is never allowed, and neither are two that cross.
        ((above != below) | apart, above, below)
    };
    let (source, target) = (relation(a[0], b[0]), relation(a[1], b[1]));
    !source.0 | (source != target)
}

/// The links that remain when each one that conflicts with a better one is dropped. Good links come
/// before fuzzy ones, then higher scores, then larger phrases.
pub fn well_formed_subset<'a>(
    yields: &[Yields<'_>; 2],
    links: &'a [NodeLink],
) -> Vec<&'a NodeLink> {
    let spans = |link: &NodeLink| [yields[0].span(link.source), yields[1].span(link.target)];
    let mut ranked: Vec<_> = links.iter().map(|link| (spans(link), link)).collect();
    ranked.retain(|([source, target], _)| !source.is_empty() && !target.is_empty());
    ranked.sort_by_key(|([source, target], link)| {
        (link.kind as u8, Reverse((link.score.abs().to_bits(), source.len() + target.len())))
    });
    let mut kept: Vec<([Span; 2], &NodeLink)> = Vec::with_capacity(ranked.len());
    for (spans, link) in ranked {
        if !kept.iter().any(|other| conflict(spans, other.0)) {
            kept.push((spans, link));
        }
    }
    kept.into_iter().map(|(_, link)| link).collect()
}
