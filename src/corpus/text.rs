//! Sentences as runs of small integers, which is how the word models see them.

use super::{MAX_WORDS, ParallelTreebank};
use crate::tree::Tree;
use foldhash::HashMap;
use std::{cmp::Reverse, hash::Hash, ops::Range};
use unicode_normalization::UnicodeNormalization;

/// The number of a word, tag or prefix in its [`Factor`]. Frequent ones have low numbers.
pub type Key = u32;

/// One property of every token of a text: its form, its tag, its first letters.
#[derive(Debug, Clone, Default)]
pub struct Factor {
    names: Vec<Box<str>>,
    counts: Vec<u64>,
    tokens: Vec<Key>,
}

impl Factor {
    /// Interns the value of each token in turn.
    pub fn new<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        let (names, tokens) = intern(values);
        Self::by_frequency(names.into_iter().map(Box::from).collect(), tokens)
    }

    /// A coarser factor; `rename` is called once for each distinct value.
    pub fn map(&self, rename: impl Fn(&str) -> String) -> Self {
        let (names, keys) = intern(self.names.iter().map(|name| rename(name)));
        let tokens = self.tokens.iter().map(|&key| keys[key as usize]).collect();
        Self::by_frequency(names.into_iter().map(Box::from).collect(), tokens)
    }

    fn by_frequency(mut names: Vec<Box<str>>, mut tokens: Vec<Key>) -> Self {
        let mut counts = vec![0; names.len()];
        for &key in &tokens {
            counts[key as usize] += 1;
        }
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&key| Reverse(counts[key]));
        let mut ranks = vec![0; order.len()];
        for (rank, &key) in (0..).zip(&order) {
            ranks[key] = rank;
        }
        for key in &mut tokens {
            *key = ranks[*key as usize];
        }
        tokens.shrink_to_fit();
        Self {
            names: order.iter().map(|&key| std::mem::take(&mut names[key])).collect(),
            counts: order.iter().map(|&key| counts[key]).collect(),
            tokens,
        }
    }

    /// The text of each key.
    pub fn names(&self) -> &[Box<str>] {
        &self.names
    }

    /// How often each key occurs.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The key of each token; [`Text::sentence`] gives the range of one sentence.
    pub fn tokens(&self) -> &[Key] {
        &self.tokens
    }
}

/// The distinct values in order of appearance, and the number of each value.
fn intern<T: Hash + Eq + Clone>(values: impl Iterator<Item = T>) -> (Vec<T>, Vec<Key>) {
    let mut keys: HashMap<T, Key> = HashMap::default();
    let mut names = Vec::new();
    let numbered = values.map(|value| {
        *keys.entry(value).or_insert_with_key(|value| {
            names.push(value.clone());
            names.len() as Key - 1
        })
    });
    let tokens = numbered.collect();
    (names, tokens)
}

/// One side of a [`Bitext`].
#[derive(Debug, Clone, Default)]
pub struct Text {
    starts: Vec<usize>,
    words: Factor,
    tags: Option<Factor>,
}

impl Text {
    fn from_trees(trees: &[&Tree]) -> Self {
        let tokens = || trees.iter().flat_map(|tree| tree.words().map(move |word| (*tree, word)));
        let mut starts = vec![0];
        for tree in trees {
            starts.push(starts[starts.len() - 1] + tree.word_count());
        }
        let (words, tags) = rayon::join(
            || Factor::new(tokens().map(|(tree, word)| tree.word(word))).map(fold_case),
            || Factor::new(tokens().map(|(tree, word)| tree.label(word))),
        );
        Self { starts, words, tags: (tags.names.len() > 1).then_some(tags) }
    }

    /// Where sentence `index` lies among the tokens of each factor.
    pub fn sentence(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }

    /// The words, in lower case and composed (NFC).
    pub fn words(&self) -> &Factor {
        &self.words
    }

    /// The part-of-speech tags, if the text has any to tell apart.
    pub fn tags(&self) -> Option<&Factor> {
        self.tags.as_ref()
    }
}

/// A word as the models know it: in lower case, and composed (NFC).
pub fn fold_case(word: &str) -> String {
    word.to_lowercase().nfc().collect()
}

/// Sentence pairs for a word model. No sentence is longer than [`MAX_WORDS`].
#[derive(Debug, Clone)]
pub struct Bitext {
    sides: [Text; 2],
}

impl Bitext {
    /// The overt words of a treebank. A pair that is too large, or that has no words on one side,
    /// keeps its place as two empty sentences.
    pub fn from_treebank(corpus: &ParallelTreebank) -> Self {
        let nothing = Tree::default();
        let usable = |pair: usize| {
            let has_words = |tree: &&Tree| tree.words().next().is_some();
            corpus.oversize(pair).is_none() && corpus.trees(pair).iter().all(has_words)
        };
        let side = |side: usize| {
            let tree = |pair| if usable(pair) { corpus.trees(pair)[side] } else { &nothing };
            Text::from_trees(&(0..corpus.len()).map(tree).collect::<Vec<_>>())
        };
        const { assert!(MAX_WORDS <= u16::MAX as usize) };
        Self { sides: rayon::join(|| side(0), || side(1)).into() }
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.sides[0].starts.len() - 1
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The source and the target text.
    pub fn sides(&self) -> &[Text; 2] {
        &self.sides
    }

    /// The source and the target words of one pair.
    pub fn words(&self, pair: usize) -> [&[Key]; 2] {
        self.sides.each_ref().map(|text| &text.words.tokens[text.sentence(pair)])
    }
}
