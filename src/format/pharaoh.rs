//! Word links.
//!
//! Pharaoh has a line for each pair, with `i-j` from 0 and the source first. In gold data `i?j` or
//! `ipj` is a possible link. The NAACL 2003 form has a line for each link: the pair, the two words,
//! all from 1, and perhaps `S` or `P`; word 0 is NULL.

use super::records::Record;
use super::{Input, Lines};
use crate::corpus::{WordAlignment, WordLink};
use crate::error::{Fault, Result, shorten};

/// Without this limit one mistyped pair number could ask for any amount of memory.
const MAX_NAACL_PAIRS: usize = 10_000_000;
/// The most links that one pair may have: four for each word of the longest sentence.
const MAX_LINKS: usize = 4096;

/// Appends the links of one pair, without a line end. Each is followed by `=` and its `score`, if
/// it has one.
pub fn write(
    links: &[WordLink],
    is_sure: impl Fn(WordLink) -> bool,
    score: impl Fn(WordLink) -> Option<f32>,
    out: &mut String,
) {
    let mut digits = itoa::Buffer::new();
    for (n, &link) in links.iter().enumerate() {
        if n > 0 {
            out.push(' ');
        }
        out.push_str(digits.format(link.source));
        out.push(if is_sure(link) { '-' } else { '?' });
        out.push_str(digits.format(link.target));
        if let Some(score) = score(link) {
            out.push('=');
            super::links::write_score(score, out);
        }
    }
}

/// Reads either form, or at most the first `limit` pairs of it. `lengths` gives the two sentences'
/// lengths of each pair for which they are known; a link beyond them is an error.
pub fn read(
    input: Input,
    limit: usize,
    lengths: impl Fn(usize) -> Option<[usize; 2]>,
) -> Result<Vec<WordAlignment>> {
    let (mut lines, mut pairs, mut is_naacl) =
        (Lines::new(input), Vec::<WordAlignment>::new(), None);
    while is_naacl == Some(true) || pairs.len() < limit {
        let batch = lines.next(None)?;
        if batch.is_empty() {
            break;
        }
        for record in batch.records() {
            let line = record.text()?;
            let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
            is_naacl = is_naacl.or(line.split_ascii_whitespace().next().map(is_number));
            let mut add = |pair: usize, field: &str, words: [usize; 2], is_sure: bool| {
                pairs.resize_with(pairs.len().max(pair + 1), WordAlignment::default);
                let [rows, columns] = lengths(pair).unwrap_or([usize::from(u16::MAX); 2]);
                if words[0] >= rows || words[1] >= columns {
                    return Err(record.fault_at(field, format!("this link is out of range: pair {} has {rows} source and {columns} target words", pair + 1)));
                }
                if pairs[pair].all.len() == MAX_LINKS {
                    return Err(record
                        .fault_at(field, format!("a pair may have at most {MAX_LINKS} links")));
                }
                pairs[pair]
                    .push(WordLink { source: words[0] as u16, target: words[1] as u16 }, is_sure);
                Ok(())
            };
            if is_naacl == Some(true) {
                match naacl_link(record, line)? {
                    Some((pair, [source @ (1..), target @ (1..)], is_sure)) if pair < limit => {
                        add(pair, line, [source - 1, target - 1], is_sure)?
                    }
                    Some((pair, ..)) if pair < limit => {
                        pairs.resize_with(pairs.len().max(pair + 1), WordAlignment::default)
                    }
                    _ => {}
                }
            } else if record.line <= limit {
                for field in line.split_ascii_whitespace() {
                    let (words, is_sure) = pharaoh_link(field).ok_or_else(|| {
                        record.fault_at(
                            field,
                            format!(
                                "`{}` is not a word link such as `0-1`",
                                shorten(field.chars(), 40)
                            ),
                        )
                    })?;
                    add(record.line - 1, field, words, is_sure)?;
                }
                pairs.resize_with(record.line, WordAlignment::default);
            }
        }
    }
    pairs.iter_mut().for_each(WordAlignment::sort);
    Ok(pairs)
}

fn pharaoh_link(field: &str) -> Option<([usize; 2], bool)> {
    let link = field.split_once('=').map_or(field, |(link, _)| link);
    let (source, target) = link.split_once(['-', '?', 'p'])?;
    Some(([source.parse().ok()?, target.parse().ok()?], link.as_bytes()[source.len()] == b'-'))
}

type NaaclLink = (usize, [usize; 2], bool);

fn naacl_link(record: Record<'_>, line: &str) -> Result<Option<NaaclLink>, Box<Fault>> {
    let fields: Vec<_> = line.split_ascii_whitespace().collect();
    let numbers: Option<Vec<usize>> =
        fields.iter().take(3).map(|field| field.parse().ok()).collect();
    match numbers.as_deref() {
        Some([]) => Ok(None),
        Some(&[pair @ 1..=MAX_NAACL_PAIRS, source, target]) => Ok(Some((
            pair - 1,
            [source, target],
            fields.get(3).is_none_or(|mark| !mark.eq_ignore_ascii_case("P")),
        ))),
        _ => Err(record.fault(
            0,
            "expected the numbers of a pair and of two words, from 1, and perhaps S or P",
        )),
    }
}
