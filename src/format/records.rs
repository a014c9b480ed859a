//! Cutting a stream into records with a byte scan, and parsing the records on all threads.

use super::Input;
use crate::error::{Error, Fault, Result};
use rayon::prelude::*;
use std::io::Read;

/// The most bytes that one record may have. A tree of a thousand words has well under 1 MB.
const MAX_RECORD: usize = 32 << 20;
/// How much is read at a time for each thread.
const BLOCK: usize = 1 << 20;

/// Finds where the records of one format begin.
pub(super) trait Cutter: Send {
    /// Sees the start of the file, before any line.
    fn preview(&mut self, _head: &[u8]) {}
    /// Sees each line in turn, without its line end, and says whether a new record starts with it.
    fn starts_record(&mut self, line: &[u8]) -> bool;
}

/// Makes a record of each line.
pub(super) struct EachLine;

impl Cutter for EachLine {
    fn starts_record(&mut self, _: &[u8]) -> bool {
        true
    }
}

/// Whole lines of a file that can be parsed apart from the rest.
#[derive(Debug, Clone, Copy)]
pub(super) struct Record<'a> {
    file: &'a str,
    /// Its number in the file, from 0.
    pub index: usize,
    /// The number of its first line, from 1.
    pub line: usize,
    bytes: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn text(&self) -> Result<&'a str, Box<Fault>> {
        std::str::from_utf8(self.bytes).map_err(|error| {
            let at = error.valid_up_to();
            let byte = self.bytes[at];
            self.fault(
                at,
                format!(
                    "byte 0x{byte:02X} is not UTF-8 text; save the file as UTF-8 (it may be Latin-1), \
                     or unpack it if it is compressed with anything but gzip"
                ),
            )
        })
    }

    /// A fault at byte `offset` of the record.
    pub fn fault(&self, offset: usize, message: impl Into<String>) -> Box<Fault> {
        let before = String::from_utf8_lossy(&self.bytes[..offset]);
        let after = &self.bytes[offset..self.bytes.len().min(offset + 256)];
        let text = [&*before, &*String::from_utf8_lossy(after)].concat();
        Fault::at(self.file, self.line, &text, before.len(), message)
    }
}

/// Text with the start and the line number of each record in it.
#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    starts: Vec<(usize, usize)>,
}

struct Blocks<C> {
    input: Input,
    cutter: C,
    /// The last record so far, which may go on.
    pending: Block,
    /// How much of `pending` the cutter has seen.
    scanned: usize,
    lines: usize,
    done: bool,
}

impl<C: Cutter> Blocks<C> {
    fn next(&mut self) -> Result<Option<Block>> {
        if self.done {
            return Ok(None);
        }
        let mut block = std::mem::take(&mut self.pending);
        if block.bytes.len() > MAX_RECORD {
            let line = block.starts.first().map_or(1, |start| start.1);
            let record = Record { file: self.input.name(), index: 0, line, bytes: &block.bytes };
            let limit = MAX_RECORD >> 20;
            let message = format!("what starts here does not end within the limit of {limit} MB");
            return Err(record.fault(0, message).into());
        }
        let size = BLOCK * rayon::current_num_threads().min(16);
        block.bytes.reserve(size);
        let read = self.input.reader.by_ref().take(size as u64).read_to_end(&mut block.bytes);
        self.done = read.map_err(Error::io(self.input.name()))? < size;
        if self.lines == 0 {
            self.cutter.preview(&block.bytes[..block.bytes.len().min(BLOCK)]);
        }
        self.scan(&mut block);
        if !self.done {
            let last = block.starts.pop();
            let start = last.map_or(0, |(start, _)| start);
            self.pending.bytes = block.bytes.split_off(start);
            self.pending.starts.extend(last.map(|(_, line)| (0, line)));
            self.scanned -= start;
        }
        Ok(Some(block))
    }

    /// Lines end in LF, CRLF or a lone CR.
    fn scan(&mut self, block: &mut Block) {
        while self.scanned < block.bytes.len() {
            let rest = &block.bytes[self.scanned..];
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let ending = match rest[length..] {
                [] | [b'\r'] if !self.done => return,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.lines += 1;
            if self.cutter.starts_record(&rest[..length]) || self.lines == 1 {
                block.starts.push((self.scanned, self.lines));
            }
            self.scanned += length + ending;
        }
    }
}

/// Parses the records of `input` in parallel, and hands the results to `take` in file order.
///
/// `parse` also gets scratch space that lasts for many records. Memory does not grow with the file.
pub(super) fn parse<S: Default, T: Send>(
    input: Input,
    cutter: impl Cutter,
    parse: impl Fn(&mut S, Record<'_>) -> T + Sync,
    mut take: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let file = input.name().to_owned();
    let mut blocks =
        Blocks { input, cutter, pending: Block::default(), scanned: 0, lines: 0, done: false };
    let mut next = blocks.next();
    let mut first = 0;
    while let Some(Block { bytes, starts }) = next? {
        let record = |n: usize| {
            let (start, line) = starts[n];
            let end = starts.get(n + 1).map_or(bytes.len(), |next| next.0);
            Record { file: &file, index: first + n, line, bytes: &bytes[start..end] }
        };
        let records = (0..starts.len()).into_par_iter().with_max_len(256);
        let parsed: Vec<T>;
        (next, parsed) = rayon::join(
            || blocks.next(),
            || records.map_init(S::default, |scratch, n| parse(scratch, record(n))).collect(),
        );
        first += starts.len();
        parsed.into_iter().try_for_each(&mut take)?;
    }
    Ok(())
}
