//! Node links as spans: one line for each pair, `s0:s1-t0:t1=SCORE`.
//!
//! Offsets are half-open and count overt words. `?` in place of `-` marks a fuzzy link, and a
//! discontinuous yield is written `0:2,5:7`.

use super::Input;
use super::records::{self, Record, each_line};
use crate::corpus::{Author, LinkKind, NodeLink, ParallelTreebank};
use crate::error::{Error, Fault, Result, shorten};
use crate::tree::{NodeId, Span, Tree, Yields};
use foldhash::HashMap;

/// Appends the line of one pair. Links to nodes without overt words have no span, and are left out.
pub fn write(trees: [&Tree; 2], links: &[NodeLink], out: &mut String) {
    let [source, target] = trees.map(Yields::new);
    let has_words = |link: &&NodeLink| {
        !source.span(link.source).is_empty() && !target.span(link.target).is_empty()
    };
    for (n, link) in links.iter().filter(has_words).enumerate() {
        if n > 0 {
            out.push(' ');
        }
        write_blocks(source.blocks(link.source), out);
        out.push(if link.kind == LinkKind::Fuzzy { '?' } else { '-' });
        write_blocks(target.blocks(link.target), out);
        out.push('=');
        write_score(link.score, out);
    }
    out.push('\n');
}

/// Appends a number between 0 and 1, with four decimals.
pub fn write_score(score: f32, out: &mut String) {
    let units = (score.clamp(0.0, 1.0) * 1e4).round() as u32;
    out.push_str(if units == 10_000 { "1." } else { "0." });
    // A leading 1 keeps the zeros.
    out.push_str(&itoa::Buffer::new().format(10_000 + units % 10_000)[1..]);
}

fn write_blocks(blocks: impl Iterator<Item = Span>, out: &mut String) {
    let mut digits = itoa::Buffer::new();
    for (n, block) in blocks.enumerate() {
        if n > 0 {
            out.push(',');
        }
        out.push_str(digits.format(block.start));
        out.push(':');
        out.push_str(digits.format(block.end));
    }
}

/// Reads the links of every pair of `corpus`. A span that matches no node is an error.
pub fn read(input: Input, corpus: &ParallelTreebank) -> Result<Vec<Vec<NodeLink>>> {
    let name = input.name().to_owned();
    let line = |(): &mut (), record: Record<'_>| read_line(record, corpus).map(Some);
    let mut pairs = records::collect(input, each_line(), line)?;
    if pairs.len() < corpus.len() {
        let (lines, wanted) = (pairs.len(), corpus.len());
        return Err(Error::Job(format!(
            "{name} has {lines} lines, but the corpus has {wanted} pairs; \
             a pair without links needs an empty line"
        )));
    }
    pairs.truncate(corpus.len());
    Ok(pairs)
}

fn read_line(record: Record<'_>, corpus: &ParallelTreebank) -> Result<Vec<NodeLink>, Box<Fault>> {
    let text = record.text()?.trim_start_matches(records::MARK);
    if text.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    if record.index >= corpus.len() {
        let cause = "each line, even an empty one, stands for one pair";
        let message = format!("links past the last of the {} pairs; {cause}", corpus.len());
        return Err(record.fault(0, message));
    }
    let nodes = corpus.trees(record.index).map(NodeIndex::new);
    let link = |item: &str| {
        read_link(item, &nodes, record.index).map_err(|message| record.fault_at(item, message))
    };
    text.split_ascii_whitespace().map(link).collect()
}

fn read_link(item: &str, nodes: &[NodeIndex; 2], pair: usize) -> Result<NodeLink, String> {
    let malformed = || {
        let item = shorten(item.chars(), 40);
        format!("`{item}` is not a node link such as `0:2-1:3` or `0:2-1:3=0.9`")
    };
    let (spans, score) = match item.split_once('=') {
        Some((spans, score)) => (spans, score.parse().map_err(|_| malformed())?),
        None => (item, 1.0),
    };
    if !(0.0..=1.0).contains(&score) {
        return Err(format!("the score {score} is not between 0 and 1"));
    }
    let (source, target) = spans.split_once(['-', '?']).ok_or_else(malformed)?;
    let node = |side: usize, text: &str| {
        let blocks = read_blocks(text).ok_or_else(malformed)?;
        nodes[side].find(&blocks).ok_or_else(|| {
            let (name, words) = (["source", "target"][side], nodes[side].words);
            format!(
                "{text} matches no node in the {name} tree of pair {} ({words} words)",
                pair + 1
            )
        })
    };
    Ok(NodeLink {
        source: node(0, source)?,
        target: node(1, target)?,
        kind: if spans.contains('?') { LinkKind::Fuzzy } else { LinkKind::Good },
        score,
        author: Author::Unknown,
    })
}

fn read_blocks(text: &str) -> Option<Vec<Span>> {
    let block = |block: &str| {
        let (start, end) = block.split_once(':')?;
        Some(Span { start: start.parse().ok()?, end: end.parse().ok()? })
    };
    text.split(',').map(block).collect()
}

/// The node that each yield of a tree stands for.
struct NodeIndex {
    nodes: HashMap<Vec<Span>, NodeId>,
    words: usize,
}

impl NodeIndex {
    fn new(tree: &Tree) -> Self {
        let yields = Yields::new(tree);
        let nodes = yields.constituents().map(|node| (yields.blocks(node).collect(), node));
        Self { nodes: nodes.collect(), words: yields.word_count() }
    }

    fn find(&self, blocks: &[Span]) -> Option<NodeId> {
        self.nodes.get(blocks).copied()
    }
}
