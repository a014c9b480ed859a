//! Lists of parses. A blank line ends each sentence's list.
//!
//! The Berkeley parser writes one parse a line, perhaps after a score and a tab. BLLIP writes a line
//! with the count and the sentence's id, then for each parse a line of scores and a line of brackets.

use super::records::{ByLine, Cutter, Record, filled_lines};
use super::{Format, Item, penn};
use crate::Fault;
use crate::tree::{PARSER_SCORE, RANK, Tree, TreeBuilder};

fn is_scores(text: &str) -> bool {
    text.split_ascii_whitespace().all(|score| score.parse::<f64>().is_ok())
}

/// The scores before a parse, and the parse. Either may be empty.
fn split_line(line: &str) -> (&str, &str) {
    let (scores, tree) = line.split_at(line.find('(').unwrap_or(line.len()));
    if is_scores(scores) { (scores.trim_ascii(), tree) } else { ("", line) }
}

pub(super) fn is_scored(line: &str) -> bool {
    matches!(split_line(line), (scores, tree) if !scores.is_empty() && !tree.is_empty())
}

fn header(line: &str) -> Option<(usize, &str)> {
    let (count, id) = line.split_once(['\t', ' '])?;
    Some((count.parse().ok()?, id.trim_ascii())).filter(|_| !id.contains('('))
}

fn same_words(a: &Tree, b: &Tree) -> bool {
    a.is_empty()
        || b.is_empty()
        || a.words().map(|word| a.word(word)).eq(b.words().map(|word| b.word(word)))
}

pub(super) fn format(head: &str) -> Option<Format> {
    let mut lines = filled_lines(head);
    let first = lines.next()?;
    if header(first).is_some()
        && lines.next().is_some_and(|line| is_scores(line) || header(line).is_some())
    {
        return Some(Format::BllipNbest);
    }
    if filled_lines(head).take(20).all(|line| is_scored(line) || line == "(())")
        && filled_lines(head).take(20).any(is_scored)
    {
        // Numbered trees are no list: a score is a logarithm.
        return first.starts_with(['-', '(']).then_some(Format::BerkeleyKbest);
    }
    // Without scores, only lists of different parses of the same words tell.
    let mut lists = vec![Vec::new()];
    let line_end = if head.contains('\n') { '\n' } else { '\r' };
    let whole_lines = head.rsplit_once(line_end).map_or(head, |(lines, _)| lines);
    for line in whole_lines.split(line_end).map(str::trim_ascii).take(200) {
        let list = lists.last_mut()?;
        match penn::sample(line).pop() {
            _ if line.is_empty() => lists.push(Vec::new()),
            None if line == "(())" => {}
            Some(tree) if list.iter().all(|other| same_words(other, &tree)) => list.push(tree),
            _ => return None,
        }
    }
    let is_long = lists[0].len() > 5;
    ((lists.len() > 1 || is_long)
        && lists.iter().any(|list| list.iter().any(|tree| *tree != list[0])))
    .then_some(Format::BerkeleyKbest)
}

pub(super) fn cutter() -> impl Cutter {
    let mut after_blank = true;
    ByLine(move |line: &[u8]| {
        let blank = line.trim_ascii().is_empty();
        std::mem::replace(&mut after_blank, blank) && !blank
    })
}

/// A list with a fault is one faulty tree, since it stands for one sentence.
pub(super) fn read(
    builder: &mut TreeBuilder,
    record: Record<'_>,
    format: Format,
    out: &mut Vec<Item>,
) {
    match read_list(builder, record, format) {
        Ok(parses) => out.extend(parses.into_iter().map(|(line, tree)| Item::Tree(line, tree))),
        Err(fault) => out.push(Item::FaultyTree(fault)),
    }
}

fn read_list(
    builder: &mut TreeBuilder,
    record: Record<'_>,
    format: Format,
) -> Result<Vec<(usize, Tree)>, Box<Fault>> {
    let text = record.text()?;
    let mut lines = filled_lines(text).peekable();
    let mut promised = None;
    if let Some(line) = lines.next_if(|_| format == Format::BllipNbest) {
        let expected = "expected the number of parses and the sentence's id";
        promised = Some(header(line).ok_or_else(|| record.fault_at(line, expected))?);
    }
    let (mut parses, mut score, mut rest): (Vec<(usize, Tree)>, _, _) = (Vec::new(), "", record);
    for line in lines {
        let (scores, brackets) = split_line(line);
        score = if scores.is_empty() { score } else { scores };
        if brackets.is_empty() {
            continue;
        }
        rest = rest.narrow(&text[record.offset(brackets)..]);
        let mut tree = penn::Style::default().read_one(builder, rest.narrow(brackets))?;
        if parses.first().is_some_and(|(_, best)| !same_words(best, &tree)) {
            let cause = "a blank line is missing, or this is no list of parses (see --from)";
            return Err(record
                .fault_at(brackets, format!("these words differ from the parse before: {cause}")));
        }
        tree.annotate(RANK, itoa::Buffer::new().format(parses.len() + 1));
        for (name, value) in [
            ("nbest.sentence", promised.map_or("", |(_, id)| id)),
            (PARSER_SCORE, std::mem::take(&mut score)),
        ] {
            if !value.is_empty() {
                tree.annotate(name, value);
            }
        }
        parses.push((rest.line, tree));
    }
    match promised {
        Some((count, _)) if count != parses.len() => {
            Err(record
                .fault(0, format!("this list promises {count} parses, but has {}", parses.len())))
        }
        Some((0, _)) => Ok(vec![(record.line, Tree::default())]),
        _ => Ok(parses),
    }
}
