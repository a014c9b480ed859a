//! From the grammar's pieces to trees.

use super::{BRACKETS, cutter};
use crate::error::{line_breaks, shorten};
use crate::format::records::{Cutter, MAX_FAULTS, Record, filled_lines};
use crate::format::{Input, Item};
use crate::tree::{ID, Leaf, Tree, TreeBuilder};
use pest::{Parser, Token};
use std::borrow::Cow;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/penn.pest"]
struct Grammar;

/// How the leaves of a file are read.
#[derive(Clone, Copy)]
pub(in crate::format) struct Leaves {
    /// Otherwise a bare word in a tagged tree is a fault.
    pub untagged: bool,
    /// Adds what a tag and a word stand for.
    pub add: fn(&mut TreeBuilder, &str, &str),
}

impl Leaves {
    pub const TAGGED: Self = Self {
        untagged: false,
        add: |builder, tag, word| _ = builder.leaf(tag, word, Leaf::of_tag(tag)),
    };
    pub const ANY: Self = Self { untagged: true, ..Self::TAGGED };
}

/// Adds what one record holds to `out`.
pub(in crate::format) fn read_record(
    builder: &mut TreeBuilder,
    record: Record<'_>,
    leaves: Leaves,
    out: &mut Vec<Item>,
) {
    let text = match record.text() {
        Ok(text) => text,
        Err(fault) if record.bytes.contains(&b'(') => return out.push(Item::FaultyTree(fault)),
        Err(fault) => return out.push(Item::Stray(fault)),
    };
    let mut reading = |rule, out: &mut Vec<Item>| {
        let first = out.len();
        let assembly = Assembly {
            builder,
            record,
            text,
            leaves,
            out,
            first,
            faults: 0,
            current: Current::default(),
            id: None,
            place: (0, record.line),
        };
        assembly.run(rule);
        !out[first..].iter().any(|item| matches!(item, Item::FaultyTree(_) | Item::Stray(_)))
    };
    let (first, mut loose) = (out.len(), Vec::new());
    if !reading(Rule::strict, out) && reading(Rule::loose, &mut loose) {
        out.truncate(first);
        out.append(&mut loose);
    }
}

/// The first trees of a file that have words, from which its dialect is told.
pub(in crate::format) fn sample(head: &str) -> Vec<Tree> {
    const ENOUGH_WORDS: usize = 200;
    let (input, mut starts) = (Input::from_text("", ""), vec![0]);
    cutter(head).scan(head.as_bytes(), 0, true, &mut starts);
    starts.push(head.len());
    let (mut builder, mut trees, mut words) = (TreeBuilder::default(), Vec::new(), 0);
    for record in starts.windows(2) {
        let mut items = Vec::new();
        read_record(
            &mut builder,
            Record::whole(&input, &head.as_bytes()[record[0]..record[1]]),
            Leaves::ANY,
            &mut items,
        );
        for item in items {
            if let Item::Tree(_, tree) = item
                && !tree.is_empty()
            {
                words += tree.word_count();
                trees.push(tree);
            }
        }
        if words > ENOUGH_WORDS {
            break;
        }
    }
    trees
}

/// Matches the brackets of one record. Places are byte offsets.
struct Assembly<'a> {
    builder: &'a mut TreeBuilder,
    record: Record<'a>,
    text: &'a str,
    leaves: Leaves,
    out: &'a mut Vec<Item>,
    /// Where this record's items start in `out`.
    first: usize,
    faults: usize,
    current: Current,
    /// From an `<S ID=..>` before the tree.
    id: Option<&'a str>,
    /// An offset, and its line.
    place: (usize, usize),
}

/// What is known of the tree that is being read.
#[derive(Default)]
struct Current {
    start: usize,
    last_opened: usize,
    has_label: bool,
    tagged_words: usize,
    untagged_words: usize,
    first_untagged: Option<usize>,
    first_childless: Option<usize>,
    first_unlabelled: Option<usize>,
}

impl<'a> Assembly<'a> {
    fn run(mut self, rule: Rule) {
        let text = self.text;
        let mut tokens =
            Grammar::parse(rule, text).expect("the rule matches any text").tokens().skip(1);
        let mut pieces = std::iter::from_fn(|| match (tokens.next()?, tokens.next()?) {
            (Token::Start { rule, pos }, Token::End { pos: end, .. }) => {
                Some((rule, pos.pos(), &text[pos.pos()..end.pos()]))
            }
            _ => None,
        })
        .peekable();
        while let Some((rule, at, piece)) = pieces.next() {
            match rule {
                _ if self.faults == MAX_FAULTS => {
                    return self
                        .abandon(at, "too many faults; the rest of this line is not read".into());
                }
                Rule::label => {
                    let bracket = text[..at].trim_ascii_end().len() - 1;
                    let word =
                        pieces.next_if(|next| matches!(next.0, Rule::word | Rule::loose_word));
                    if self.builder.depth() == 0
                        && self.continues_last_tree(bracket, word.is_some())
                    {
                        return self.closed_early(
                            bracket,
                            "this belongs to the tree before it, which has closed too early",
                        );
                    }
                    match word {
                        Some((Rule::word, _, word)) => self.tagged(bracket, piece, word),
                        Some((_, _, word)) => self.tagged(
                            bracket,
                            piece,
                            &word.replace("\\(", "(").replace("\\)", ")"),
                        ),
                        None => self.open(bracket, piece),
                    }
                }
                Rule::bracket_leaf => self.tagged(at, &piece[1..2], &piece[3..4]),
                Rule::close if self.builder.depth() == 0 => {
                    return self.closed_early(
                        at,
                        "this `)` closes nothing: the tree has a bracket too many",
                    );
                }
                Rule::close => self.close(),
                Rule::bare if self.builder.depth() == 0 => {
                    let Some(end) = self.between_trees(at) else { return };
                    while pieces.next_if(|next| next.1 < end).is_some() {}
                }
                Rule::bare => self.bare(at, piece),
                _ => {
                    let cause = "this is not text, or it is UTF-16 without a byte-order mark";
                    let message =
                        format!("control character U+{:04X}: {cause}", piece.as_bytes()[0]);
                    return match self.builder.depth() == 0 && !text[at..].contains('(') {
                        true => self.out.push(Item::Stray(self.record.fault(at, message))),
                        false => self.abandon(at, message),
                    };
                }
            }
        }
        let open = self.builder.depth();
        if open > 0 {
            let brackets = if open == 1 { "bracket is" } else { "brackets are" };
            let message =
                format!("the tree that opens here never closes: {open} closing {brackets} missing");
            self.abandon(self.current.start, message);
        }
    }

    /// Whether what opens at `at` is laid out as a part of the record's last tree: a lone word, or
    /// an indented line.
    fn continues_last_tree(&self, at: usize, is_leaf: bool) -> bool {
        let indent = |at: usize| {
            let before = self.text[..at].trim_end_matches([' ', '\t']);
            (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(at - before.len())
        };
        matches!(self.out[self.first..].last(), Some(Item::Tree(_, tree)) if tree.len() > 1)
            && (is_leaf
                || indent(at).zip(indent(self.current.start)).is_some_and(|(own, last)| own > last))
    }

    /// The last trees are only the pieces of one, from the last whose root is like the first's.
    fn closed_early(&mut self, at: usize, message: &str) {
        let root = |item: &Item| match item {
            Item::Tree(_, tree) if !tree.is_empty() => Some(tree.label(0).to_owned()),
            _ => None,
        };
        let items = &self.out[self.first..];
        let usual = items.iter().find_map(root);
        let last = items.iter().rposition(|item| root(item) == usual);
        // Where other lines have trees too, a line is one tree unless it plainly is a row of them.
        let is_alone = self.record.index == 0 && self.record.is_last;
        let is_row = |&last: &usize| {
            is_alone || (last > 2 && items[..last].iter().all(|item| root(item) == usual))
        };
        let is_one_line = filled_lines(self.text).nth(1).is_none();
        let whole = last.filter(|last| is_one_line && items.len() > 3 && is_row(last));
        self.out.truncate(self.first + whole.unwrap_or(0));
        self.abandon(at, message.into());
    }

    /// Gives up on the rest of the record, as one faulty tree.
    fn abandon(&mut self, at: usize, message: String) {
        self.builder.finish();
        self.out.push(Item::FaultyTree(self.record.fault(at, message)));
    }

    /// Takes the text at `at`, and returns where it ends, unless the record is given up.
    fn between_trees(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        if let Some(aside) =
            Grammar::parse(Rule::aside, rest).ok().and_then(|mut pairs| pairs.next())
        {
            let length = aside.as_str().len();
            match aside.into_inner().flatten().last() {
                Some(id) if id.as_rule() == Rule::sentence_id => self.id = Some(id.as_str()),
                Some(markup) if markup.as_rule() == Rule::markup => {
                    self.out.push(Item::Skipped("SGML tags"))
                }
                Some(mark) if mark.as_rule() == Rule::byte_order_mark => {}
                _ => self.out.push(Item::Skipped("comments")),
            }
            return Some(at + length);
        }
        let line = filled_lines(rest).next().unwrap_or(rest);
        let message =
            format!("expected `(` to open a tree, but found `{}`", shorten(line.chars(), 40));
        // A tree that has lost its opening bracket still has its place in the corpus.
        if line.ends_with("))") || line.ends_with(") )") {
            self.out.truncate(self.first);
            self.abandon(at, message);
            return None;
        }
        self.faults += 1;
        self.out.push(Item::Stray(self.record.fault(at, message)));
        Some(at + line.len())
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

    fn tagged(&mut self, at: usize, tag: &str, word: &str) {
        self.begin_node(at);
        (self.leaves.add)(self.builder, tag, &unescape(word));
        self.current.tagged_words += 1;
        self.end_node();
    }

    fn bare(&mut self, at: usize, word: &str) {
        self.builder.leaf("", &unescape(word), Leaf::Word);
        self.current.untagged_words += 1;
        self.current.first_untagged.get_or_insert(at);
    }

    fn close(&mut self) {
        if !self.builder.close() {
            self.current.first_childless.get_or_insert(self.current.last_opened);
        }
        self.end_node();
    }

    fn end_node(&mut self) {
        if self.builder.depth() > 0 {
            return;
        }
        if let Some(id) = self.id.take() {
            self.builder.attribute(None, ID, id);
        }
        let (tree, current) = (self.builder.finish(), &self.current);
        let is_tagged = !self.leaves.untagged && current.untagged_words <= current.tagged_words;
        let problems = [
            (current.first_childless, "these brackets hold no word"),
            (current.first_unlabelled, "this bracket has no label; a `)` may be missing before it"),
            (
                current.first_untagged.filter(|_| is_tagged),
                "this word has no tag, though most words of the tree have (see --leaves)",
            ),
        ];
        // Brackets with no word in them at all are a failed parse, and keep their place.
        let problem =
            problems.iter().filter_map(|p| Some((p.0?, p.1))).min().filter(|_| !tree.is_empty());
        let (counted, line) = self.place;
        self.place =
            (current.start, line + line_breaks(&self.text.as_bytes()[counted..current.start]));
        self.faults += usize::from(problem.is_some());
        self.out.push(match problem {
            Some((at, message)) => Item::FaultyTree(self.record.fault(at, message)),
            None => Item::Tree(self.place.1, tree),
        });
    }
}

fn unescape(word: &str) -> Cow<'_, str> {
    if word.len() < 5 || !word.bytes().any(|byte| byte == b'-') {
        return word.into();
    }
    BRACKETS.iter().fold(word.into(), |word, (bracket, name)| match word.contains(name) {
        true => word.replace(name, bracket).into(),
        false => word,
    })
}
