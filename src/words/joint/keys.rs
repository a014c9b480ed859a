//! What each token is known by at each level, from coarse to fine.

use super::LEVELS;
use crate::corpus::{Bitext, Key, Ranked, Text, Vocabulary, prefix};
use serde::{Deserialize, Serialize};

/// What the keys of a level are made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Unit {
    Tag,
    Letters(u32),
}

/// Tag, four letters and word; without tags, three letters, five letters and word.
pub(super) fn units(bitext: &Bitext) -> [Unit; LEVELS] {
    let word = Unit::Letters(u32::MAX);
    match bitext.has_tags() {
        true => [Unit::Tag, Unit::Letters(4), word],
        false => [Unit::Letters(3), Unit::Letters(5), word],
    }
}

/// The vocabulary of one side at one level, and the key there of each of the text's words or tags.
pub(super) fn rank(text: &Text, unit: Unit) -> (Ranked, Vec<Key>) {
    let (factor, letters) = match unit {
        Unit::Tag => (text.tags().expect("the text has tags"), u32::MAX),
        Unit::Letters(letters) => (text.words(), letters),
    };
    Ranked::new(factor.names(), factor.counts(), |name| prefix(name, letters as usize).into())
}

/// Appends the keys of a sentence of the training text, by the table from [`rank`].
pub(super) fn push_known(
    text: &Text,
    sentence: usize,
    unit: Unit,
    keys: &[Key],
    out: &mut Vec<Key>,
) {
    let factor = text.tags().filter(|_| unit == Unit::Tag).unwrap_or(text.words());
    out.extend(factor.tokens()[text.sentence(sentence)].iter().map(|&key| keys[key as usize]));
}

/// Appends the keys of a sentence of any text.
pub(super) fn push_any(
    text: &Text,
    sentence: usize,
    unit: Unit,
    vocabulary: &Vocabulary,
    out: &mut Vec<Key>,
) {
    let tag = |at: usize| text.tags().map_or("", |tags| &tags.names()[tags.tokens()[at] as usize]);
    match unit {
        Unit::Tag => out.extend(text.sentence(sentence).map(|at| vocabulary.key(tag(at)))),
        Unit::Letters(letters) => out.extend(
            text.forms(sentence).map(|word| vocabulary.key(prefix(word, letters as usize))),
        ),
    }
}
