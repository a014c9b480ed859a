//! Parsers for the kinds of value that several options take.

use crate::Failure;
use crate::console::count;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ops::Range;
use treelink::format::Encoding;

pub fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let spellings = [name.into(), name.replace('_', "-"), name.replace(['-', '_'], "")];
    let found =
        spellings.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    found.ok_or("no such encoding; try utf-8, latin1, windows-1250, gbk, big5, shift_jis or euc-kr")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

/// One value for both sides, or `SOURCE,TARGET`.
pub fn sides<T>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Option<[T; 2]> {
    let (source, target) = text.split_once(',').unwrap_or((text, text));
    Some([parse(source.trim())?, parse(target.trim())?])
}

/// Help offers only the values that the command `takes`. It refuses the others itself, with a reason.
pub fn only<T: ValueEnum + Send + Sync + 'static>(
    takes: fn(&T) -> bool,
) -> impl TypedValueParser<Value = T> {
    let names = T::value_variants()
        .iter()
        .filter_map(|value| Some(value.to_possible_value()?.hide(!takes(value))));
    PossibleValuesParser::new(names).try_map(|name| T::from_str(&name, true))
}

/// Some neighbouring pairs, as a user counts them: from 1.
#[derive(Clone, Copy)]
pub struct PairRange {
    first: usize,
    /// `None` is the last of the corpus.
    last: Option<usize>,
}

impl std::str::FromStr for PairRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let last = Some(last.trim()).filter(|last| !last.is_empty()).map(str::parse).transpose();
        match (first.trim().parse(), last) {
            (Ok(first @ 1..), Ok(last)) if last.is_none_or(|last| first <= last) => {
                Ok(Self { first, last })
            }
            _ => Err("expected pairs counted from 1, such as 7, 201-500 or 201-"),
        }
    }
}

impl PairRange {
    /// The pairs of `ranges` that a corpus of this size has, from 0. Without a range, all.
    pub fn within(ranges: &[Self], pairs: usize) -> Result<Vec<Range<usize>>, Failure> {
        let ranges = if ranges.is_empty() { &[Self { first: 1, last: None }] } else { ranges };
        let within = |&Self { first, last }: &Self| {
            if first > pairs {
                let total = count(pairs, "pair");
                return Err(Failure::Usage(format!(
                    "there is no pair {first}: the corpus has {total}"
                )));
            }
            Ok(first - 1..last.unwrap_or(pairs).min(pairs))
        };
        ranges.iter().map(within).collect()
    }
}
