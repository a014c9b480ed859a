//! The errors that WER and PER count.

use super::ngrams;
use crate::corpus::Key;

/// The Levenshtein distance.
pub(super) fn ordered(translation: &[Key], reference: &[Key]) -> usize {
    strsim::generic_levenshtein(&translation.to_vec(), &reference.to_vec())
}

/// The edits that are needed when order does not matter: the longer length less the shared words.
pub(super) fn unordered(translation: &[Key], reference: &[Key]) -> usize {
    let shared = ngrams::matched(translation, &[reference], 1).count();
    translation.len().max(reference.len()) - shared
}
