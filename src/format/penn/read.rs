//! From the grammar's pieces to trees.

use super::{BRACKETS, EMPTY_TAG, cut::TreeCutter};
use crate::corpus::Treebank;
use crate::error::{Error, Fault, Result, line_breaks, shorten};
use crate::format::Input;
use crate::format::records::{self, Record};
use crate::progress::Progress;
use crate::tree::{Leaf, Tree, TreeBuilder};
use pest::Parser;
use std::borrow::Cow;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/penn.pest"]
struct Grammar;

/// Reads all the trees of a file, and stops at the first fault.
pub fn read(input: Input, progress: &dyn Progress) -> Result<Treebank> {
    let mut treebank = Treebank { name: input.name().into(), ..Treebank::default() };
    records::parse(input, TreeCutter::default(), read_record, |trees| {
        for (line, tree) in trees? {
            treebank.lines.push(line);
            treebank.trees.push(tree);
            progress.advance(1);
        }
        Ok(())
    })?;
    Ok(treebank)
}

/// Reads the one tree in `text`.
///
/// ```
/// let tree = treelink::format::penn::parse("(S (NP-SBJ (-NONE- *)) (VP (VB Run)))")?;
/// assert_eq!(tree.word_count(), 1);
/// # Ok::<(), treelink::Error>(())
/// ```
pub fn parse(text: &str) -> Result<Tree> {
    let trees = read(Input::from_text("<text>", text), &())?.trees;
    let count = trees.len();
    let [tree] = trees.try_into().map_err(|_| Error::Job(format!("{count} trees, not one")))?;
    Ok(tree)
}

/// The trees of one record, each with its line.
fn read_record(
    builder: &mut TreeBuilder,
    record: Record<'_>,
) -> Result<Vec<(usize, Tree)>, Box<Fault>> {
    let text = record.text()?;
    let mut reading = |rule| {
        let trees = Assembly::new(builder, text).run(rule);
        if trees.is_err() {
            builder.finish();
        }
        trees
    };
    let mut trees = reading(Rule::strict)
        .or_else(|fault| reading(Rule::loose).map_err(|_| fault))
        .map_err(|(offset, message)| record.fault(offset, message))?;
    let (mut line, mut counted) = (record.line, 0);
    for (place, _) in &mut trees {
        line += line_breaks(&text.as_bytes()[counted..*place]);
        counted = std::mem::replace(place, line);
    }
    Ok(trees)
}

/// A byte offset and what is wrong there.
type Problem = (usize, String);

/// Matches the brackets of one record.
struct Assembly<'a> {
    builder: &'a mut TreeBuilder,
    text: &'a str,
    /// Finished trees, each with the offset of its first bracket.
    trees: Vec<(usize, Tree)>,
    current: Current,
}

/// What is known of the tree that is being read. Places are byte offsets.
#[derive(Default)]
struct Current {
    start: usize,
    last_opened: usize,
    tagged_words: usize,
    untagged_words: usize,
    first_untagged: Option<usize>,
    first_childless: Option<usize>,
    first_unlabelled: Option<usize>,
    has_label: bool,
}

impl<'a> Assembly<'a> {
    fn new(builder: &'a mut TreeBuilder, text: &'a str) -> Self {
        Self { builder, text, trees: Vec::with_capacity(1), current: Current::default() }
    }

    fn run(mut self, rule: Rule) -> Result<Vec<(usize, Tree)>, Problem> {
        let pieces = Grammar::parse(rule, self.text).map_err(|error| (0, error.to_string()))?;
        let mut pieces = pieces.tokens().map(|token| match token {
            pest::Token::Start { rule, pos } | pest::Token::End { rule, pos } => (rule, pos.pos()),
        });
        let text = self.text;
        let mut pieces = std::iter::from_fn(|| {
            let ((rule, start), (_, end)) = (pieces.next()?, pieces.next()?);
            Some((rule, start, &text[start..end]))
        })
        .peekable();
        while let Some((rule, at, piece)) = pieces.next() {
            match rule {
                Rule::label => {
                    let bracket = text[..at].trim_end().len() - 1;
                    match pieces.next_if(|next| matches!(next.0, Rule::word | Rule::loose_word)) {
                        Some((Rule::word, _, word)) => self.tagged(bracket, piece, word)?,
                        Some((_, _, word)) => {
                            let word = word.replace("\\(", "(").replace("\\)", ")");
                            self.tagged(bracket, piece, &word)?;
                        }
                        None => self.open(bracket, piece),
                    }
                }
                Rule::bracket_leaf => self.tagged(at, &piece[1..2], &piece[3..4])?,
                Rule::close => self.close(at)?,
                Rule::bare => self.untagged(at, piece)?,
                Rule::stray => {
                    let code = piece.as_bytes()[0];
                    let cause = "this is not text, or it is UTF-16 without a byte-order mark";
                    return Err((at, format!("control character U+{code:04X}: {cause}")));
                }
                _ => {}
            }
        }
        match self.builder.depth() {
            0 => Ok(self.trees),
            open => {
                let brackets = if open == 1 { "bracket is" } else { "brackets are" };
                let message = format!(
                    "the tree that opens here never closes: {open} closing {brackets} missing"
                );
                Err((self.current.start, message))
            }
        }
    }

    fn begin_node(&mut self, at: usize) {
        if self.builder.depth() == 0 {
            self.current = Current { start: at, ..Current::default() };
        }
    }

    fn open(&mut self, at: usize, label: &str) {
        self.begin_node(at);
        if label.is_empty() && self.current.has_label {
            self.current.first_unlabelled.get_or_insert(at);
        }
        self.current.has_label |= !label.is_empty();
        self.current.last_opened = at;
        self.builder.open(label);
    }

    fn tagged(&mut self, at: usize, tag: &str, word: &str) -> Result<(), Problem> {
        self.begin_node(at);
        let kind = if tag.eq_ignore_ascii_case(EMPTY_TAG) { Leaf::Empty } else { Leaf::Word };
        self.builder.leaf(tag, &unescape(word), kind);
        self.current.tagged_words += 1;
        self.end_node()
    }

    fn untagged(&mut self, at: usize, word: &str) -> Result<(), Problem> {
        if self.builder.depth() == 0 {
            let found = shorten(self.text[at..].lines().next().unwrap_or(word).chars(), 40);
            return Err((at, format!("expected `(` to open a tree, but found `{found}`")));
        }
        self.builder.leaf("", &unescape(word), Leaf::Word);
        self.current.untagged_words += 1;
        self.current.first_untagged.get_or_insert(at);
        Ok(())
    }

    fn close(&mut self, at: usize) -> Result<(), Problem> {
        if self.builder.depth() == 0 {
            return Err((at, "this `)` closes nothing: the tree has a bracket too many".into()));
        }
        if !self.builder.close() {
            self.current.first_childless.get_or_insert(self.current.last_opened);
        }
        self.end_node()
    }

    fn end_node(&mut self) -> Result<(), Problem> {
        if self.builder.depth() > 0 {
            return Ok(());
        }
        let tree = self.builder.finish();
        let current = &self.current;
        // Brackets with no word in them at all are a failed parse, and keep their place.
        if !tree.is_empty() {
            let problems = [
                (current.first_childless, "these brackets hold no word"),
                (
                    current.first_unlabelled,
                    "this bracket has no label; a `)` may be missing before it",
                ),
                (
                    current
                        .first_untagged
                        .filter(|_| current.untagged_words < current.tagged_words),
                    "this word has no tag, though most words of the tree have one",
                ),
            ];
            if let Some((at, message)) = problems.iter().filter_map(|p| Some((p.0?, p.1))).min() {
                return Err((at, message.into()));
            }
        }
        self.trees.push((current.start, tree));
        Ok(())
    }
}

fn unescape(word: &str) -> Cow<'_, str> {
    if word.len() < 5 || !word.contains('-') {
        return word.into();
    }
    BRACKETS.iter().fold(word.into(), |word, (bracket, name)| match word.contains(name) {
        true => word.replace(name, bracket).into(),
        false => word,
    })
}
