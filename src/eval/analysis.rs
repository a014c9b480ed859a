//! Where a system's word links go wrong, after Ngo Ho and Yvon (2019, 2021).

use super::WordScores;
use crate::corpus::{Text, WordAlignment, WordLink};
use std::collections::BTreeMap;

/// Jumps longer than this are counted with it.
pub const LONGEST_JUMP: usize = 5;
/// The upper ends of the classes of word frequency.
pub const FREQUENCIES: [u64; 5] = [1, 3, 10, 100, u64::MAX];
/// The upper ends of the classes of difference in length.
pub const DIFFERENCES: [usize; 6] = [0, 2, 4, 7, 12, usize::MAX];
/// A rare word occurs at most so often, and it collects garbage if it has at least so many links.
pub const RARE: u64 = 3;

/// Words without a link.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Nulls {
    /// No predicted link, and no sure one.
    pub right: usize,
    /// No predicted link, but a sure one.
    pub wrong: usize,
    /// A predicted link, but not even a possible one.
    pub missed: usize,
}

/// The analysis of one system. Arrays of two are for the source and the target side.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Analysis {
    /// Over all links.
    pub scores: WordScores,
    /// Words without a link.
    pub nulls: [Nulls; 2],
    /// One-to-one, one-to-many, many-to-one and many-to-many: predicted links by their type in the
    /// prediction, and sure links by their type in the gold.
    pub link_types: [WordScores; 4],
    /// By the frequency of the word in the whole text; a word that occurs once is unknown elsewhere.
    pub frequencies: [[WordScores; FREQUENCIES.len()]; 2],
    /// By the word's tag, where the text has tags.
    pub tags: [BTreeMap<String, WordScores>; 2],
    /// By the difference in length of the two sentences.
    pub differences: [WordScores; DIFFERENCES.len()],
    /// From one target word to the next, how far the source moves: by the gold jump, then the
    /// predicted one, each from `-LONGEST_JUMP`.
    pub jumps: [[usize; 2 * LONGEST_JUMP + 1]; 2 * LONGEST_JUMP + 1],
    /// Rare words with many links, of which some are wrong: the wrong links, all links, the word and
    /// its pair. The worst come first.
    pub collectors: Vec<(usize, usize, String, usize)>,
}

fn word(link: WordLink, side: usize) -> usize {
    usize::from([link.source, link.target][side])
}

/// How many of `links` each word of each side has.
fn degrees(links: &[WordLink], lengths: [usize; 2]) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        let mut degrees = vec![0; lengths[side]];
        links.iter().for_each(|&link| degrees[word(link, side)] += 1);
        degrees
    })
}

impl Analysis {
    /// The links must lie within the sentences of `texts`. Pairs that it has left empty count only
    /// towards `scores`.
    pub fn new(texts: &[Text; 2], gold: &[WordAlignment], predicted: &[WordAlignment]) -> Self {
        let mut analysis = Self { scores: WordScores::new(gold, predicted), ..Self::default() };
        for (pair, (gold, predicted)) in gold.iter().zip(predicted).enumerate() {
            if !texts[0].sentence(pair).is_empty() {
                analysis.count(texts, pair, gold, &predicted.all);
            }
        }
        analysis.collectors.sort_by_key(|collector| std::cmp::Reverse(collector.0));
        analysis
    }

    fn count(
        &mut self,
        texts: &[Text; 2],
        pair: usize,
        gold: &WordAlignment,
        predicted: &[WordLink],
    ) {
        let lengths = texts.each_ref().map(|text| text.sentence(pair).len());
        let [sure, possible, ours] =
            [&gold.sure[..], &gold.all, predicted].map(|links| degrees(links, lengths));
        let difference = DIFFERENCES.partition_point(|&end| end < lengths[0].abs_diff(lengths[1]));
        self.differences[difference].count(gold, predicted, |_| true);

        let kind = |degrees: &[Vec<usize>; 2], link| {
            usize::from(degrees[0][word(link, 0)] > 1)
                + 2 * usize::from(degrees[1][word(link, 1)] > 1)
        };
        for (n, scores) in self.link_types.iter_mut().enumerate() {
            let [mut by_ours, mut by_gold] = [WordScores::default(); 2];
            by_ours.count(gold, predicted, |link| kind(&ours, link) == n);
            by_gold.count(gold, predicted, |link| kind(&sure, link) == n);
            *scores += WordScores { sure: by_gold.sure, sure_found: by_gold.sure_found, ..by_ours };
        }

        for (side, text) in texts.iter().enumerate() {
            for (at, token) in text.sentence(pair).enumerate() {
                let nulls = &mut self.nulls[side];
                match (ours[side][at], sure[side][at], possible[side][at]) {
                    (0, 0, _) => nulls.right += 1,
                    (0, ..) => nulls.wrong += 1,
                    (_, _, 0) => nulls.missed += 1,
                    _ => {}
                }
                let mut scores = WordScores::default();
                scores.count(gold, predicted, |link| word(link, side) == at);
                let key = text.words().tokens()[token] as usize;
                let frequency = text.words().counts()[key];
                self.frequencies[side][FREQUENCIES.partition_point(|&end| end < frequency)] +=
                    scores;
                if let Some(tags) = text.tags() {
                    let tag = tags.names()[tags.tokens()[token] as usize].to_string();
                    *self.tags[side].entry(tag).or_default() += scores;
                }
                if frequency <= RARE
                    && scores.predicted as u64 >= RARE
                    && scores.possible_found < scores.predicted
                {
                    self.collectors.push((
                        scores.predicted - scores.possible_found,
                        scores.predicted,
                        text.words().names()[key].to_string(),
                        pair,
                    ));
                }
            }
        }

        // A word with several links counts as coming from the first; sure links go before possible ones.
        let origin = |links: &[WordLink], j: usize| {
            links.iter().find(|&&link| word(link, 1) == j).map(|&link| word(link, 0) as isize)
        };
        let origins =
            |j| Some([origin(&gold.sure, j).or(origin(&gold.all, j))?, origin(predicted, j)?]);
        for (before, after) in (1..lengths[1]).filter_map(|j| origins(j - 1).zip(origins(j))) {
            let longest = LONGEST_JUMP as isize;
            let [gold, ours] = [0, 1]
                .map(|n| ((after[n] - before[n]).clamp(-longest, longest) + longest) as usize);
            self.jumps[gold][ours] += 1;
        }
    }
}
