//! CoNLL-U dependency trees, read as phrases.
//!
//! A word with dependents gets a phrase above it, labelled with its tag and `P`. The phrase takes
//! the word's relation as its edge label, and the word's own edge is `HD`.

use super::Item;
use super::records::{ByLine, Cutter, MAX_FAULTS, Record, filled_lines};
use crate::Fault;
use crate::tree::{Cycle, EDGE, ID, LEMMA, MORPH, Sketch, Tree, TreeBuilder};
use std::borrow::Cow;

const COLUMNS: usize = 10;

/// The ten columns. Spaces may separate them if there is no tab.
fn columns(line: &str) -> Option<[&str; COLUMNS]> {
    let mut columns = [""; COLUMNS];
    let mut fill = |fields: &mut dyn Iterator<Item = _>| {
        let filled =
            columns.iter_mut().zip(&mut *fields).map(|(column, field)| *column = field).count();
        filled == COLUMNS && fields.next().is_none()
    };
    (fill(&mut line.split('\t').map(str::trim_ascii)) || fill(&mut line.split_ascii_whitespace()))
        .then_some(columns)
}

pub(super) fn is_token(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit())
        && columns(line)
            .is_some_and(|columns| columns[6] == "_" || columns[6].parse::<u32>().is_ok())
}

/// Blank lines get lost and doubled, so a sentence also ends where the numbers start again.
pub(super) fn cutter() -> impl Cutter {
    let (mut last, mut has_id, mut after_blank) = (0, false, false);
    ByLine(move |line: &[u8]| {
        let line = line.trim_ascii_start();
        if std::mem::replace(&mut after_blank, line.is_empty())
            && last > 0
            && !line.is_empty()
            && !line[0].is_ascii_digit()
        {
            (last, has_id) = (0, line.starts_with(b"# sent_id"));
            return true;
        }
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).take(8);
        let (length, number) = digits
            .fold((0, 0), |(n, number), digit| (n + 1, 10 * number + usize::from(digit - b'0')));
        let is_id = line.starts_with(b"# sent_id");
        let starts = match line.get(length) {
            Some(b'#') if length == 0 => last > 0 || (is_id && has_id),
            Some(b'.') => number == 0 && last > 0,
            _ => number == 1 && last > 0,
        };
        if starts {
            (last, has_id) = (0, false);
        }
        has_id |= is_id;
        if matches!(line.get(length), Some(b'\t' | b' ')) {
            last = last.max(number);
        }
        starts
    })
}

pub(super) fn read(builder: &mut TreeBuilder, record: Record<'_>, out: &mut Vec<Item>) {
    let text = match record.text() {
        Ok(text) => text,
        Err(fault) => return out.push(Item::FaultyTree(fault)),
    };
    // Text before a sentence is no part of it.
    let mut lines = filled_lines(text).peekable();
    let is_stray = |line: &&str| !line.starts_with('#') && !line.contains('\t') && !is_token(line);
    for line in std::iter::from_fn(|| lines.next_if(is_stray)).take(MAX_FAULTS) {
        out.push(Item::Stray(
            record.fault_at(line, "expected a comment or a word with 10 columns"),
        ));
    }
    if let Some(first) = lines.peek().copied() {
        match read_sentence(builder, record, lines) {
            Ok(tree) if tree.is_empty() && tree.attribute(None, ID).is_none() => {
                out.push(Item::Skipped("comments"))
            }
            tree => out.push(Item::of(record.line_at(record.offset(first)), tree)),
        }
    }
}

fn read_sentence<'a>(
    builder: &mut TreeBuilder,
    record: Record<'a>,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Tree, Box<Fault>> {
    let mut sketch = Sketch::default();
    let mut words: Vec<[&str; COLUMNS]> = Vec::new();
    for line in lines {
        let (name, value) = match line.strip_prefix('#').map(str::trim_ascii) {
            Some(comment) => match comment.split_once(" = ") {
                Some(("sent_id", id)) => (ID, id),
                other => other.unwrap_or(("comment", comment)),
            },
            None => {
                let columns = columns(line).ok_or_else(|| {
                    record.fault_at(line, "expected 10 columns with tabs between them")
                })?;
                if !columns[0].contains(['-', '.']) {
                    if columns[0].parse() != Ok(words.len() + 1) || columns[1].is_empty() {
                        return Err(record
                            .fault_at(line, format!("expected word {} here", words.len() + 1)));
                    }
                    words.push(columns);
                    continue;
                }
                (if columns[0].contains('-') { "multiword" } else { "empty-node" }, line)
            }
        };
        match sketch.attributes.iter_mut().rev().take(16).find(|attribute| attribute.1 == name) {
            Some(earlier) => earlier.2.to_mut().extend(["\n", value]),
            None => sketch.attribute(None, name, value),
        }
    }

    // Part n is word n + 1, and `top[n]` is its phrase once it has one.
    let tag = |word: &[&'a str; COLUMNS]| if word[3] == "_" { word[4] } else { word[3] };
    let mut top: Vec<usize> =
        (0..words.len()).map(|n| sketch.leaf(tag(&words[n]), words[n][1], n, None)).collect();
    let mut heads = Vec::with_capacity(words.len());
    for word in &words {
        let head = if word[6] == "_" {
            Some(0)
        } else {
            word[6].parse().ok().filter(|&head| head <= words.len())
        };
        let head = head.ok_or_else(|| {
            record.fault_at(word[6], format!("the head must be 0 to {}", words.len()))
        })?;
        heads.push(usize::checked_sub(head, 1));
    }
    for &head in heads.iter().flatten() {
        if top[head] == head {
            top[head] = sketch.phrase(Cow::from([tag(&words[head]), "P"].concat()), None);
            sketch.parts[head].parent = Some(top[head]);
        }
    }
    for (n, word) in words.iter().enumerate() {
        sketch.parts[top[n]].parent = heads[n].map(|head| top[head]);
        sketch.attribute(Some(n), ID, word[0]);
        sketch.attributes.extend((top[n] != n).then(|| (Some(n), EDGE.into(), "HD".into())));
        for (part, name, column) in [
            (top[n], EDGE, 7),
            (n, LEMMA, 2),
            (n, "xpos", 4),
            (n, MORPH, 5),
            (n, "deps", 8),
            (n, "misc", 9),
        ] {
            if word[column] != "_" {
                sketch.attribute(Some(part), name, word[column]);
            }
        }
    }
    sketch.build(builder).map(|(tree, _)| tree).map_err(|Cycle(part)| {
        let start = top.iter().position(|&top| top == part).unwrap_or(0);
        let path =
            std::iter::successors(heads[start], |&word| heads[word].filter(|_| word != start))
                .take(12);
        let path: Vec<_> = std::iter::once(start).chain(path).map(|word| words[word][0]).collect();
        record.fault_at(words[start][0], format!("the heads form a cycle: {}", path.join(" -> ")))
    })
}
