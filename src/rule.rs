//! Plain data: translation rules and their weights.

/// A word or a gap on one side of a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symbol<'a> {
    /// A word as it was written.
    Word(&'a str),
    /// A place for another rule.
    Gap {
        /// The label of the node that was cut out, or `X`.
        label: &'a str,
        /// From 1, in source order. The two gaps with one index translate each other.
        index: u16,
    },
}

// A corpus gives millions of rules, so each is one string of bytes. The marks never occur in UTF-8.
const WORD: u8 = 0xF8;
const GAP: u8 = 0xF9;
const TARGET: u8 = 0xFA;

/// A source side and a target side that translate each other.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rule(Vec<u8>);

impl Rule {
    /// Starts over with the source side. An empty label means that the kind of rule has none.
    pub fn begin_source(&mut self, label: &str) {
        self.0.clear();
        self.0.extend_from_slice(label.as_bytes());
    }

    /// Ends the source side and starts the target side.
    pub fn begin_target(&mut self, label: &str) {
        self.0.push(TARGET);
        self.0.extend_from_slice(label.as_bytes());
    }

    /// Adds a symbol to the side that was started last. A gap's index is below 16,384.
    pub fn push(&mut self, symbol: Symbol<'_>) {
        match symbol {
            Symbol::Word(word) => {
                self.0.push(WORD);
                self.0.extend_from_slice(word.as_bytes());
            }
            Symbol::Gap { label, index } => {
                self.0.extend([GAP, (index >> 7 & 0x7F) as u8, (index & 0x7F) as u8]);
                self.0.extend_from_slice(label.as_bytes());
            }
        }
    }

    /// The source side and the target side.
    pub fn sides(&self) -> [Side<'_>; 2] {
        let middle = memchr::memchr(TARGET, &self.0).unwrap_or(self.0.len());
        [Side(&self.0[..middle]), Side(self.0.get(middle + 1..).unwrap_or_default())]
    }
}

/// One side of a [`Rule`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Side<'a>(&'a [u8]);

impl<'a> Side<'a> {
    /// The label on the left of the arrow, if the kind of rule has one.
    pub fn label(self) -> Option<&'a str> {
        Some(text_before_mark(self.0).0).filter(|label| !label.is_empty())
    }

    /// The words and gaps, from left to right.
    pub fn symbols(self) -> impl Iterator<Item = Symbol<'a>> {
        let mut rest = text_before_mark(self.0).1;
        std::iter::from_fn(move || {
            let text;
            match *rest {
                [GAP, high, low, ref tail @ ..] => {
                    (text, rest) = text_before_mark(tail);
                    Some(Symbol::Gap { label: text, index: u16::from(high) << 7 | u16::from(low) })
                }
                [_, ref tail @ ..] => {
                    (text, rest) = text_before_mark(tail);
                    Some(Symbol::Word(text))
                }
                [] => None,
            }
        })
    }
}

fn text_before_mark(bytes: &[u8]) -> (&str, &[u8]) {
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    (text, &bytes[text.len()..])
}

/// A rule, counted over a corpus.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WeightedRule {
    /// The rule.
    pub rule: Rule,
    /// How often it was found.
    pub count: u64,
    /// How often any rule with the same source side was found.
    pub source_count: u64,
}

impl WeightedRule {
    /// The relative frequency of the target side, given the source side.
    pub fn weight(&self) -> f64 {
        self.count as f64 / self.source_count as f64
    }
}
