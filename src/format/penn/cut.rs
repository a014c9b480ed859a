//! Where one bracketed tree ends and the next begins.
//!
//! Counting brackets is not enough: one missing bracket, or one inside a word, would join all the
//! trees after it. So the layout decides: a tree goes on over the lines that are indented further
//! than its first. Counting is used only for files that do not indent.

use crate::format::records::{ByLine, Cutter};

pub(in crate::format) fn cutter(head: &str) -> impl Cutter + use<> {
    let mut cutter = TreeCutter { flush: is_flush(head), ..TreeCutter::default() };
    ByLine(move |line: &[u8]| cutter.starts_record(line))
}

#[derive(Default)]
struct TreeCutter {
    /// Whether trees in this file go on over lines that are not indented.
    flush: bool,
    /// Of the current record: the first line's indentation, open brackets, and lines with text.
    indent: usize,
    depth: isize,
    lines: usize,
    /// What will end the comment that is open.
    comment_end: Option<&'static [u8]>,
    /// A line such as `<S ID=7>` belongs to the tree after it.
    awaits_tree: bool,
    /// How the record's first line starts, and whether a blank line came last.
    root: Vec<u8>,
    after_blank: bool,
}

fn balance(line: &[u8]) -> isize {
    // Short runs keep the sums in one byte each, which vectorises well.
    let run = |run: &[u8]| {
        run.iter().fold(0_i8, |sum, &byte| sum + i8::from(byte == b'(') - i8::from(byte == b')'))
    };
    line.chunks(96).map(|bytes| isize::from(run(bytes))).sum()
}

/// The width of the white space at the start, and the text after it.
fn opening(line: &[u8]) -> Option<(usize, &[u8])> {
    let text = line.trim_ascii_start();
    (!text.is_empty()).then_some((line.len() - text.len(), text))
}

fn label(text: &[u8]) -> &[u8] {
    text.split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

/// Whether trees balance by taking in unindented lines often enough for that to be the layout.
///
/// A missing bracket and a later extra one look much the same, and must not join two trees. So a
/// tree counts for sure only if its first line breaks off after a label. Otherwise most of its
/// further lines must start with another label than its root's, and most trees must be like that.
fn is_flush(head: &str) -> bool {
    let (mut trees, mut sure, mut likely) = (0, 0, 0);
    let (mut depth, mut first, mut unindented, mut other_labels) = (0, (0, &b""[..]), 0, 0);
    for (indent, text) in
        head.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r')).filter_map(opening)
    {
        match depth {
            0 if text[0] != b'(' => continue,
            0 => (first, unindented, other_labels) = ((indent, text), 0, 0),
            _ if text[0] == b'(' && indent <= first.0 => {
                unindented += 1;
                other_labels += usize::from(label(text) != label(first.1));
            }
            _ => {}
        }
        depth = (depth + balance(text)).max(0);
        if depth == 0 {
            trees += 1;
            sure += usize::from(unindented > 0 && !first.1.trim_ascii_end().ends_with(b")"));
            likely += usize::from(2 * other_labels > unindented);
        }
    }
    (sure > 0 && 10 * sure >= trees) || 2 * likely > trees
}

impl TreeCutter {
    fn starts_record(&mut self, line: &[u8]) -> bool {
        let Some((indent, text)) = opening(line) else {
            self.after_blank = true;
            return false;
        };
        let in_comment = self.comment_end.is_some();
        let starts = !in_comment && self.begins(indent, text);
        if starts {
            (self.indent, self.depth, self.lines) = (indent, 0, 0);
            self.root.clear();
            self.root.extend(label(text));
            self.comment_end = match text {
                [b'/', b'*', ..] => Some(b"*/"),
                [b'/', b'~', b'*', ..] => Some(b"*~/"),
                _ => None,
            };
        }
        self.after_blank = false;
        self.comment_end.take_if(|end| memchr::memmem::find(text, end).is_some());
        let awaited = std::mem::replace(
            &mut self.awaits_tree,
            text.starts_with(b"<S ") && !text.contains(&b'('),
        );
        // Brackets in a comment or a log line open nothing.
        if !in_comment && (self.lines > 0 || matches!(text[0], b'(' | b'<')) {
            self.depth += balance(text);
            self.lines += 1;
        }
        starts && !(awaited && text[0] == b'(')
    }

    fn begins(&self, indent: usize, text: &[u8]) -> bool {
        let closed = self.depth <= 0;
        if text.starts_with(b"<S ")
            || (self.after_blank && indent <= self.indent + 1 && label(text) == self.root)
        {
            true
        } else if self.flush || self.lines == 0 {
            // No tree goes on with a bare outer bracket or a wrapper.
            closed
                || [&b"( ("[..], b"((", b"(ROOT", b"(TOP"].iter().any(|root| text.starts_with(root))
                    && self.lines > 1
        } else if indent <= self.indent {
            text[0] == b'(' || (closed && text[0] != b')') || text.starts_with(b"</S>")
        } else {
            self.depth == 0 && (self.lines == 1 || text[0] == b'<')
        }
    }
}
