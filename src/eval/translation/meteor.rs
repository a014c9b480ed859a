//! METEOR with its original parameters. Words are matched in lower case, and then by their stems;
//! there is no synonym stage. Within a stage, words pair up from the right, as in NLTK.

use super::Statistics;
use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

/// A language that has a Snowball stemmer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Language(Algorithm);

const LANGUAGES: [(&str, Algorithm); 18] = [
    ("ar", Algorithm::Arabic),
    ("da", Algorithm::Danish),
    ("de", Algorithm::German),
    ("el", Algorithm::Greek),
    ("en", Algorithm::English),
    ("es", Algorithm::Spanish),
    ("fi", Algorithm::Finnish),
    ("fr", Algorithm::French),
    ("hu", Algorithm::Hungarian),
    ("it", Algorithm::Italian),
    ("nl", Algorithm::Dutch),
    ("no", Algorithm::Norwegian),
    ("pt", Algorithm::Portuguese),
    ("ro", Algorithm::Romanian),
    ("ru", Algorithm::Russian),
    ("sv", Algorithm::Swedish),
    ("ta", Algorithm::Tamil),
    ("tr", Algorithm::Turkish),
];

impl std::str::FromStr for Language {
    type Err = String;

    /// From its ISO 639-1 code or its English name.
    fn from_str(name: &str) -> Result<Self, String> {
        let found = LANGUAGES.iter().find(|(code, algorithm)| {
            name.eq_ignore_ascii_case(code) || name.eq_ignore_ascii_case(&format!("{algorithm:?}"))
        });
        let codes = || LANGUAGES.map(|(code, _)| code).join(", ");
        found
            .map(|found| Self(found.1))
            .ok_or_else(|| format!("there are stemmers for {}", codes()))
    }
}

/// The matches, the words of the translation and of the reference, and the chunks.
pub(super) fn statistics<'a>(
    translation: impl Iterator<Item = &'a str>,
    reference: impl Iterator<Item = &'a str>,
    stems: Option<Language>,
) -> Statistics {
    let mut sides: [Vec<_>; 2] =
        [translation.map(str::to_lowercase).collect(), reference.map(str::to_lowercase).collect()];
    let mut partners = vec![None; sides[0].len()];
    pair_up(&sides, &mut partners);
    if let Some(Language(algorithm)) = stems {
        let stemmer = Stemmer::create(algorithm);
        sides.iter_mut().flatten().for_each(|word| *word = stemmer.stem(word).into_owned());
        pair_up(&sides, &mut partners);
    }
    let matches = partners.iter().flatten().count();
    let joined = partners.windows(2).filter(|two| matches!(two, [Some(a), Some(b)] if a + 1 == *b));
    Statistics::of(
        [matches, sides[0].len(), sides[1].len(), matches - joined.count()].map(|n| n as f64),
    )
}

/// Gives words of the translation that have no partner yet an equal word of the reference.
fn pair_up([translation, reference]: &[Vec<String>; 2], partners: &mut [Option<usize>]) {
    let mut is_free = vec![true; reference.len()];
    partners.iter().flatten().for_each(|&taken| is_free[taken] = false);
    let mut places = HashMap::<&str, Vec<usize>>::default();
    for (place, word) in reference.iter().enumerate().filter(|&(place, _)| is_free[place]) {
        places.entry(word).or_default().push(place);
    }
    for (word, partner) in translation.iter().zip(partners).rev() {
        *partner = partner.or_else(|| places.get_mut(word.as_str())?.pop());
    }
}

/// 10PR / (R + 9P) × (1 - (chunks / matches)³ / 2)
pub(super) fn score(&Statistics([matches, length, reference, chunks, ..]): &Statistics) -> f64 {
    if matches == 0.0 {
        return 0.0;
    }
    100.0 * matches / (0.9 * reference + 0.1 * length) * (1.0 - 0.5 * (chunks / matches).powi(3))
}
