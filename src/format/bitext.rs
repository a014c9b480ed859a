//! Tokenised text: a sentence on each line, or `source ||| target`.
//!
//! Runs of ASCII white space separate tokens. A sentence in which most tokens have the same number of
//! `|` is factored, as in Moses: `form|lemma|tag`.

use super::penn::{LeafStyle, Style};
use super::records::{self, MARK, Record, each_line};
use super::{Batch, Input, Item, Lines};
use crate::corpus::{PairLinks, ParallelText, ParallelTreebank, Text, Token};
use crate::tree::TreeBuilder;
use crate::{Fault, Result};

const SEPARATOR: &str = "|||";

fn tokens(sentence: &str, factors: Factors) -> impl Iterator<Item = Token<'_>> {
    let tokens = || sentence.trim_start_matches(MARK).split_ascii_whitespace();
    let bars = (factors == Factors::Split).then(|| usual_bars(sentence, tokens)).flatten();
    tokens().map(move |token| {
        let whole = Token { form: token, ..Token::default() };
        let Some(bars) = bars else { return whole };
        // From the right, so that a form keeps bars of its own.
        let mut fields: Vec<_> = token.rsplitn(bars + 1, '|').collect();
        let mut next = || fields.pop().filter(|field| !field.is_empty());
        next().map_or(whole, |form| Token { form, lemma: next(), tag: next() })
    })
}

fn push_sentence(sentence: &str, factors: Factors, text: &mut Text) {
    text.push(tokens(sentence, factors));
}

/// A line as a string, which stands where a tree would. A blank line is a failed parse.
pub(super) fn read_string(builder: &mut TreeBuilder, record: Record<'_>, out: &mut Vec<Item>) {
    let string = record.text().map(|line| {
        let words = tokens(line, Factors::Split);
        builder.string(words.map(|word| (word.form, word.tag.unwrap_or_default(), word.lemma)))
    });
    out.push(Item::of(record.line, string));
}

/// The number of `|` that over half of the tokens have between their factors, if any.
fn usual_bars<'a, T: Iterator<Item = &'a str>>(
    sentence: &str,
    tokens: impl Fn() -> T,
) -> Option<usize> {
    memchr::memchr(b'|', sentence.as_bytes())?;
    let mut bars: Vec<_> =
        tokens().map(|token| token.trim_start_matches('|').matches('|').count()).collect();
    bars.sort_unstable();
    let median = bars[bars.len() / 2];
    (median > 0 && 2 * bars.iter().filter(|&&count| count == median).count() > bars.len())
        .then_some(median)
}

/// What becomes of tokens such as `form|lemma|tag`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Factors {
    /// They are split.
    Split,
    /// They stay whole, for text that is written out again.
    Keep,
}

/// Adds each line of `batch` as a sentence.
pub fn read_sentences(batch: &Batch, factors: Factors, text: &mut Text) -> Result<()> {
    for record in batch.records() {
        push_sentence(record.text()?, factors, text);
    }
    Ok(())
}

/// A blank line is a pair of empty sentences.
fn split_pair<'a>(record: Record<'a>) -> Result<[&'a str; 2], Box<Fault>> {
    let line = record.text()?;
    match line.split_once(SEPARATOR) {
        Some((source, target)) if !target.contains(SEPARATOR) => Ok([source, target]),
        Some((_, target)) => Err(record.fault_at(
            &target[target.find(SEPARATOR).unwrap_or(0)..],
            "a second `|||`: which one separates the two sides?",
        )),
        None if line.trim_ascii().is_empty() => Ok([line; 2]),
        None => Err(record.fault(0, "this line has no `|||` between its source and its target")),
    }
}

/// Adds each line of `batch` as a pair.
pub fn read_pairs(batch: &Batch, text: &mut ParallelText) -> Result<()> {
    for record in batch.records() {
        split_pair(record)?
            .into_iter()
            .zip(&mut text.sides)
            .for_each(|(sentence, side)| push_sentence(sentence, Factors::Split, side));
    }
    Ok(())
}

/// Adds a word list as dictionary entries. On each line are a source and a target, with `|||` or a
/// tab between them, or just two words. Further columns, and lines that start with `#`, are ignored.
pub fn read_dictionary(input: Input, text: &mut ParallelText) -> Result<()> {
    Lines::each_batch(input, |batch| {
        for record in batch.records() {
            let line = record.text()?.trim_ascii();
            let fields: Vec<_> =
                match [SEPARATOR, "\t"].into_iter().find(|separator| line.contains(separator)) {
                    _ if line.is_empty() || line.starts_with('#') => continue,
                    Some(separator) => line.split(separator).take(2).collect(),
                    None => line.split_ascii_whitespace().collect(),
                };
            let [source, target] = fields[..] else {
                return Err(record.fault(0, "expected a source and a target: two words, or two phrases with a tab or `|||` between them").into());
            };
            text.push_entry([source, target].map(bare_cell), 1.0);
        }
        Ok(())
    })
}

/// Without a spreadsheet's quotes, or the backslash with which `export` guards against formulas.
fn bare_cell(cell: &str) -> &str {
    let cell = cell.trim_ascii();
    let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.or(cell.strip_prefix('\\')).filter(|bare| !bare.is_empty()).unwrap_or(cell)
}

/// Whether the first line is `TREE ||| TREE`, of which one may be a failed parse.
pub(super) fn holds_tree_pairs(head: &str) -> bool {
    let first = records::filled_lines(head).find(|&line| line != SEPARATOR);
    first.and_then(|line| line.split_once(SEPARATOR)).is_some_and(|(source, target)| {
        (source.is_empty() || source.trim_ascii_end().ends_with(')'))
            && (target.is_empty() || target.trim_ascii_start().starts_with('('))
    })
}

/// Whether every line is. Too few trees to tell them from prose by counting brackets still show this.
pub(super) fn holds_only_tree_pairs(head: &str) -> bool {
    // An aside in text is `( applause )` or `(applause)`, and a tree opens with `(S ` or brackets alone.
    let opens_tree = |side: &str| {
        let mut tokens = side.split_ascii_whitespace();
        match tokens.next() {
            Some("(") => tokens.next().is_some_and(|next| next.starts_with('(')),
            Some(first) if first.contains(')') => first.trim_matches(['(', ')']).is_empty(),
            first => first.is_none_or(|first| first.starts_with('(')),
        }
    };
    holds_tree_pairs(head)
        && records::filled_lines(head).all(|line| line.split(SEPARATOR).all(opens_tree))
}

/// Whether these lines have no sentence, and so no sign of their format.
pub(super) fn is_blank(lines: &[u8]) -> bool {
    lines.iter().all(|byte| byte.is_ascii_whitespace() || *byte == b'|')
}

/// Reads lines of the form `TREE ||| TREE`, in Penn brackets. A blank side is a failed parse.
pub fn read_tree_pairs(input: Input) -> Result<ParallelTreebank> {
    read_tree_pairs_as(input, None)
}

/// The same, for trees with other `leaves`. No dialect is guessed, so that a line reads alike in any
/// shard.
pub fn read_tree_pairs_as(input: Input, leaves: Option<LeafStyle>) -> Result<ParallelTreebank> {
    let (mut corpus, style) = (ParallelTreebank::named([input.name(); 2]), Style::of("", leaves));
    let pair = |builder: &mut TreeBuilder, record: Record<'_>| {
        let mut tree = |text: &str| match text.trim_ascii().is_empty() {
            true => Ok(Default::default()),
            false => style.read_one(
                builder,
                record.narrow(&record.text()?[record.offset(text)..][..text.len()]),
            ),
        };
        let [source, target] = split_pair(record)?;
        Ok(Some((record.line, [tree(source)?, tree(target)?])))
    };
    for (line, trees) in records::collect(input, each_line(), pair)? {
        corpus.push([line; 2], trees, PairLinks::default());
    }
    Ok(corpus)
}
