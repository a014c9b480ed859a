//! Whether a rule could be used on some sentences.

use crate::corpus::{Key, Text, Vocabulary};
use foldhash::HashMap;

/// Source sentences that are to be translated.
#[derive(Debug, Clone, Default)]
pub struct SourceFilter {
    vocabulary: Vocabulary,
    sentences: Vec<Vec<Key>>,
    /// The sentences that have each word, and each two neighbouring words.
    holders: HashMap<(Key, Option<Key>), Vec<u32>>,
    longest: usize,
}

impl SourceFilter {
    /// From their words as written.
    pub fn new(text: &Text) -> Self {
        let mut filter = Self::default();
        for n in 0..text.len() {
            let words: Vec<_> = text.forms(n).map(|word| filter.vocabulary.intern(word)).collect();
            let neighbours = words.windows(2).map(|two| (two[0], Some(two[1])));
            for held in words.iter().map(|&word| (word, None)).chain(neighbours) {
                let holders = filter.holders.entry(held).or_default();
                holders.extend(Some(n as u32).filter(|n| holders.last() != Some(n)));
            }
            filter.longest = filter.longest.max(words.len());
            filter.sentences.push(words);
        }
        filter
    }

    /// The key of a word, if any sentence has it.
    pub fn key(&self, word: &str) -> Option<Key> {
        self.vocabulary.get(word)
    }

    /// Whether one sentence has these words in this order, with one word or more for each `None`.
    pub fn matches(&self, pattern: &[Option<Key>]) -> bool {
        let mut fewest: Option<&[u32]> = None;
        for (n, word) in pattern.iter().enumerate() {
            let Some(word) = *word else { continue };
            let next = pattern.get(n + 1).copied().flatten();
            let Some(holders) = self.holders.get(&(word, next)) else { return false };
            fewest = fewest.filter(|fewest| fewest.len() <= holders.len()).or(Some(holders));
        }
        fewest.map_or(pattern.len() <= self.longest, |holders| {
            holders.iter().any(|&n| holds(&self.sentences[n as usize], pattern))
        })
    }
}

/// Each run of words is matched as early as it can be, which leaves the most room for the rest.
fn holds(mut sentence: &[Key], pattern: &[Option<Key>]) -> bool {
    pattern.chunk_by(|a, b| a.is_some() == b.is_some()).all(|run| {
        let fits = |words: &[Key]| {
            run.iter().zip(words).all(|(own, word)| own.is_none_or(|own| own == *word))
        };
        let start = sentence.windows(run.len()).position(fits);
        start.map(|start| sentence = &sentence[start + run.len()..]).is_some()
    })
}
