//! Cutting sentences into words before they are compared.

use regex::Regex;
use std::sync::LazyLock;

/// How a sentence is cut into words.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Tokenizer {
    /// As mteval-v13a does: ASCII punctuation is split off, except within numbers
    #[default]
    #[cfg_attr(feature = "cli", value(name = "13a"))]
    V13a,
    /// At white space only
    None,
    /// Each character is a word, for scripts without spaces
    Char,
}

const ENTITIES: [(&str, &str); 5] =
    [("<skipped>", ""), ("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];

static SPLITS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        (r"([[:punct:]--[-.,']])", " $1 "),
        (r"([^0-9])([.,])", "$1 $2 "),
        (r"([.,])([^0-9])", " $1 $2"),
        (r"([0-9])(-)", "$1 $2 "),
    ]
    .map(|(pattern, spaced)| (Regex::new(pattern).expect("the patterns are valid"), spaced))
});

impl Tokenizer {
    /// `text` with white space between its words.
    pub(super) fn apply(self, text: &str) -> String {
        match self {
            Self::None => text.into(),
            Self::Char => text.chars().flat_map(|c| [c, ' ']).collect(),
            Self::V13a => {
                let plain = ENTITIES
                    .iter()
                    .fold(format!(" {text} "), |text, (entity, sign)| text.replace(entity, sign));
                SPLITS
                    .iter()
                    .fold(plain, |text, (at, spaced)| at.replace_all(&text, *spaced).into())
            }
        }
    }
}

/// White space as Python knows it, so that scores agree with sacreBLEU's.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ('\x1C'..='\x1F').contains(&c))
        .filter(|word| !word.is_empty())
}
