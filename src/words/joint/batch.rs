//! The training pairs, dealt out to batches and laid out in the order in which they are visited.

use super::LEVELS;
use super::cell::Cell;
use super::cognates::Spellings;
use crate::corpus::{Bitext, Factor, Key};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

pub(super) const BATCHES: usize = 256;

/// One sentence pair, with all that training keeps of it.
#[derive(Debug)]
pub(super) struct Example {
    /// Its number in the bitext.
    pub pair: usize,
    source_length: usize,
    /// For each level, the source keys and then the target keys.
    keys: Box<[Key]>,
    pub cognates: Box<[Cell]>,
    /// What it has put into the tables.
    pub counts: Box<[Cell]>,
}

impl Example {
    #[inline(always)]
    pub fn keys(&self, level: usize) -> [&[Key]; 2] {
        let tokens = self.keys.len() / LEVELS;
        self.keys[level * tokens..][..tokens].split_at(self.source_length).into()
    }

    /// The keys of the finest level.
    #[inline(always)]
    pub fn words(&self) -> [&[Key]; 2] {
        self.keys(LEVELS - 1)
    }
}

/// Deals the pairs out by a hash of their text, so that copies of a pair share a batch. Pairs
/// without words are left out.
pub(super) fn batches(bitext: &Bitext, levels: [[&Factor; 2]; LEVELS]) -> Vec<Vec<Example>> {
    let texts = bitext.sides().each_ref();
    let hashes = texts.map(|text| {
        text.words().names().iter().map(|word| xxh3_64(word.as_bytes())).collect::<Vec<_>>()
    });
    let mut batches = vec![Vec::new(); BATCHES];
    for pair in (0..bitext.len()).filter(|&pair| !bitext.words(pair)[0].is_empty()) {
        let [source, target] = [0, 1].map(|side| {
            let words = bitext.words(pair)[side].iter().map(|&word| hashes[side][word as usize]);
            words.fold(0_u64, |hash, word| hash.rotate_left(5) ^ word)
        });
        // A sum does not depend on which side is the source.
        let hash = xxh3_64(&source.wrapping_add(target).to_le_bytes());
        batches[(hash % BATCHES as u64) as usize].push(pair);
    }

    let spellings = Spellings::new(texts.map(|text| text.words()));
    let example = |pair: usize| {
        let keys = levels
            .map(|factors| [0, 1].map(|side| &factors[side].tokens()[texts[side].sentence(pair)]));
        Example {
            pair,
            source_length: keys[0][0].len(),
            keys: keys.as_flattened().concat().into(),
            cognates: spellings.cognates(bitext.words(pair)),
            counts: Box::default(),
        }
    };
    batches.into_par_iter().map(|pairs| pairs.into_iter().map(example).collect()).collect()
}
