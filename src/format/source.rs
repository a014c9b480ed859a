//! Reading trees in any format.

use super::penn::{LeafStyle, Style};
use super::records::{self, Cutter, Record, each_line};
use super::{Encoding, Format, Input};
use super::{alpino, conllu, discbracket, export, jsonl, moses, nbest, penn, psd, tiger, xml};
use crate::corpus::Treebank;
use crate::tree::{Tree, TreeBuilder};
use crate::{Error, Fault, Progress, Result};
use std::path::Path;

/// What a file cannot say for itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Overrides detection.
    pub format: Option<Format>,
    /// For text that is not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// For Penn brackets; overrides detection.
    pub leaves: Option<LeafStyle>,
}

/// What a reader finds, in file order.
#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    /// A tree, with the line on which it starts. A failed parse is an empty tree.
    Tree(usize, Tree),
    /// A tree that could not be read. It has a place in the corpus.
    FaultyTree(Box<Fault>),
    /// A fault outside any tree, which has no place in the corpus.
    Stray(Box<Fault>),
    /// Something that is no fault and that trees have no room for, named in the plural.
    Skipped(&'static str),
    /// The start of a TIGER-XML file, up to its body.
    Header(String),
}

impl Item {
    pub(super) fn of(line: usize, tree: Result<Tree, Box<Fault>>) -> Self {
        tree.map_or_else(Self::FaultyTree, |tree| Self::Tree(line, tree))
    }
}

/// An open file whose format is known.
pub struct Source {
    pub(super) input: Input,
    /// `None` if nothing says that the file holds trees. It is then read as brackets.
    format: Option<Format>,
    head: String,
    leaves: Option<LeafStyle>,
}

impl Source {
    /// Opens a file; `-` is standard input.
    pub fn open(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        Ok(Self {
            leaves: options.leaves,
            ..Self::new(Input::open_as(path.as_ref(), options.encoding)?, options.format)?
        })
    }

    /// Looks at the start of `input`, and finds its format unless one is given.
    pub fn new(mut input: Input, format: Option<Format>) -> Result<Self> {
        let head = input.head()?;
        Ok(Self {
            format: format.or_else(|| Format::detect(input.name(), &head)),
            input,
            head,
            leaves: None,
        })
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        self.input.name()
    }

    /// How it will be read.
    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Penn)
    }

    /// Whether its name or its start says that it holds trees.
    pub fn is_recognised(&self) -> bool {
        self.format.is_some()
    }

    /// Whether it holds both sides of a corpus.
    pub fn is_parallel(&self) -> bool {
        match self.format() {
            Format::Jsonl => jsonl::holds_pairs(&self.head),
            format => matches!(format, Format::Stockholm | Format::Dublin),
        }
    }

    /// How it spells its labels, if it is in Penn brackets.
    pub fn style(&self) -> Style {
        if self.format() == Format::Penn {
            Style::of(&self.head, self.leaves)
        } else {
            Style::default()
        }
    }

    /// The text, for the reader of a parallel format.
    pub fn into_input(self) -> Input {
        self.input
    }

    /// Hands everything in the file to `take`, a block at a time, and goes on after faults.
    pub fn read(self, take: impl FnMut(Vec<Item>) -> Result<()> + Send) -> Result<()> {
        let (format, style, head) = (self.format(), self.style(), &self.head);
        if self.is_parallel() {
            return Err(Error::Job(format!(
                "{} holds both sides of a corpus, not one treebank",
                self.name()
            )));
        }
        let reading = Reading { input: self.input, take };
        match format {
            Format::Psd => {
                let leaves = psd::leaves(head);
                reading.run(penn::cutter(head), |b, r, out| psd::read(b, r, leaves, out))
            }
            Format::Discbracket => reading.run(penn::cutter(head), discbracket::read),
            Format::Export => {
                let version = export::version(head);
                reading.run(export::cutter(), |b, r, out| export::read(b, r, version, out))
            }
            Format::TigerXml => {
                let root = if head.contains("<corpus") { "corpus" } else { "subcorpus" };
                reading.run(xml::cutter("s"), |b, r, out| tiger::read(b, r, root, out))
            }
            Format::AlpinoXml => reading.run(xml::cutter("alpino_ds"), alpino::read),
            Format::MosesXml => reading.run(each_line(), moses::read),
            Format::Conllu => reading.run(conllu::cutter(), conllu::read),
            Format::BerkeleyKbest | Format::BllipNbest => {
                reading.run(nbest::cutter(), |b, r, out| nbest::read(b, r, format, out))
            }
            Format::Jsonl => reading.run(each_line(), jsonl::read_tree),
            Format::Penn | Format::Stockholm | Format::Dublin => {
                reading.run(penn::cutter(head), |b, r, out| style.read(b, r, out))
            }
        }
    }

    /// Reads one tree for each sentence, the best of an n-best list, and stops at the first fault.
    pub fn read_treebank(self, progress: &dyn Progress) -> Result<Treebank> {
        let mut treebank = Treebank { name: self.name().into(), ..Treebank::default() };
        self.read(|items| {
            progress.advance(items.len());
            for item in items {
                match item {
                    Item::Tree(line, tree) if tree.is_best_parse() => treebank.push(line, tree),
                    Item::FaultyTree(fault) | Item::Stray(fault) => return Err(fault.into()),
                    _ => {}
                }
            }
            Ok(())
        })?;
        Ok(treebank)
    }
}

struct Reading<F> {
    input: Input,
    take: F,
}

impl<F: FnMut(Vec<Item>) -> Result<()> + Send> Reading<F> {
    fn run(
        self,
        cutter: impl Cutter,
        read: impl Fn(&mut TreeBuilder, Record<'_>, &mut Vec<Item>) + Sync,
    ) -> Result<()> {
        records::parse(self.input, cutter, read, self.take)
    }
}
