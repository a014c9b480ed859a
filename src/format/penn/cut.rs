//! Where one bracketed tree ends and the next begins.
//!
//! Counting brackets is not enough: one missing bracket, or one inside a word, would join all the
//! trees after it. So the layout decides: a tree goes on over the lines that are indented further
//! than its first. Counting is used only for files that do not indent.

use crate::format::records::Cutter;

#[derive(Default)]
pub(super) struct TreeCutter {
    /// Whether trees in this file go on over lines that are not indented.
    flush: bool,
    /// Of the current record: the first line's indentation, open brackets, and lines with text.
    indent: usize,
    depth: isize,
    lines: usize,
}

fn balance(line: &[u8]) -> isize {
    let count = |bracket| memchr::memchr_iter(bracket, line).count() as isize;
    count(b'(') - count(b')')
}

/// The width of the white space at the start, and the first byte after it.
fn opening(line: &[u8]) -> Option<(usize, u8)> {
    let text = line.trim_ascii_start();
    Some((line.len() - text.len(), *text.first()?))
}

impl Cutter for TreeCutter {
    /// The layout is flush if a tenth of the trees balance only by taking in unindented lines.
    fn preview(&mut self, head: &[u8]) {
        let (mut trees, mut flush_trees) = (0, 0);
        let (mut depth, mut first_indent, mut flush) = (0, 0, false);
        for line in head.split(|byte| matches!(byte, b'\n' | b'\r')) {
            let Some((indent, first)) = opening(line) else { continue };
            if depth == 0 {
                (first_indent, flush) = (indent, false);
            } else {
                flush |= first == b'(' && indent <= first_indent;
            }
            depth = (depth + balance(line)).max(0);
            trees += usize::from(depth == 0);
            flush_trees += usize::from(depth == 0 && flush);
        }
        self.flush = flush_trees > 0 && 10 * flush_trees >= trees;
    }

    fn starts_record(&mut self, line: &[u8]) -> bool {
        let Some((indent, first)) = opening(line) else { return false };
        let closed = self.depth <= 0;
        let starts = if self.flush || self.lines == 0 {
            closed
        } else if indent <= self.indent {
            first == b'(' || (closed && first != b')')
        } else {
            self.depth == 0 && self.lines == 1
        };
        if starts {
            (self.indent, self.depth, self.lines) = (indent, 0, 0);
        }
        self.depth += balance(line);
        self.lines += 1;
        starts
    }
}
