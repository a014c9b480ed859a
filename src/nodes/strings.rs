//! Which of the many spans of a bare string are worth weighing.

use super::Candidates;
use super::mass::{Mass, sided};
use crate::tree::Span;

/// Between two strings, the longest source span short of the whole sentence.
const LONGEST: usize = 64;
/// How many words a span's edge may lie outside, and inside, that of the best span.
const SLACK: [u32; 2] = [3, 2];
/// The same between two strings, where each neighbour of the source span has its own turn.
const STRING_SLACK: [u32; 2] = [1, 0];

/// Hands `take` the pairs of candidates that could score well: for each candidate of one side, the
/// span of the string that fits it best, and the spans around that one.
pub(super) fn contenders(
    candidates: &[Candidates<'_>; 2],
    mass: &Mass,
    mut take: impl FnMut([u32; 2]),
) {
    let from = usize::from(!candidates[1].is_string());
    let (own, string) = (&candidates[from], &candidates[1 - from]);
    let [outside, inside] = if own.is_string() { STRING_SLACK } else { SLACK };
    let length = string.sentence().end;
    for (index, candidate) in (0..).zip(own.iter()) {
        let span = candidate.span;
        if own.is_string() && span.len() > LONGEST && span != own.sentence() {
            continue;
        }
        let Some(best) = best_span(mass, from, span, length) else { continue };
        let mut offer = |other: Span| take(sided(from, index, string.index_in_string(other)));
        for start in best.start.saturating_sub(outside)..=best.start + inside {
            let ends = best.end.saturating_sub(inside)..=(best.end + outside).min(length);
            // A word is offered every word below.
            let shortest = if span.len() == 1 { 2 } else { 1 };
            ends.filter(|&end| end >= start + shortest).for_each(|end| offer(Span { start, end }));
        }
        if span.len() == 1 {
            (0..length).map(Span::word).for_each(offer);
        }
    }
}

/// The run of words with the most mass inside `span`, less half of their mass outside it (Kadane).
fn best_span(mass: &Mass, side: usize, span: Span, length: u32) -> Option<Span> {
    let (mut best, mut start, mut sum) = (None, 0, 0);
    let mut record = 0;
    for word in 0..length {
        let extent = mass.extent(1 - side, Span::word(word));
        let inside = mass.inside(sided(side, span, Span::word(word)));
        if sum <= 0 {
            (start, sum) = (word, 0);
        }
        // The small charge for length keeps unlinked words off the edges.
        sum += inside - (extent.mass - inside) / 2 - extent.weight / 16;
        if sum > record {
            (best, record) = (Some(Span { start, end: word + 1 }), sum);
        }
    }
    best
}
