//! The lossless form: one JSON object for each pair, with its trees and all its links.

use super::Input;
use super::records::{self, EachLine, Record};
use crate::corpus::{Author, LinkKind, NodeLink, PairLinks, ParallelTreebank, Treebank, WordLink};
use crate::error::{Fault, Result};
use crate::progress::Progress;
use crate::tree::{Leaf, NodeId, Tree, TreeBuilder};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The format version that is written. Every line carries it, so files can be cut and joined.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Pair<'a> {
    version: u32,
    #[serde(borrow)]
    source: Sentence<'a>,
    #[serde(borrow)]
    target: Sentence<'a>,
    #[serde(default)]
    word_links: Vec<[u16; 2]>,
    #[serde(default, borrow)]
    links: Vec<Link<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scorer: Option<Cow<'a, str>>,
}

type Attributes<'a> = BTreeMap<Cow<'a, str>, Cow<'a, str>>;

#[derive(Serialize, Deserialize)]
struct Sentence<'a> {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    attributes: Attributes<'a>,
    #[serde(borrow)]
    nodes: Vec<Node<'a>>,
    /// The leaves in sentence order, where that is not their order in `nodes`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    order: Vec<NodeId>,
}

#[derive(Serialize, Deserialize)]
struct Node<'a> {
    id: NodeId,
    parent: Option<NodeId>,
    #[serde(borrow)]
    label: Cow<'a, str>,
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    word: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    empty: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    attributes: Attributes<'a>,
}

#[derive(Serialize, Deserialize)]
struct Link<'a> {
    source: NodeId,
    target: NodeId,
    #[serde(rename = "type")]
    kind: Option<LinkKind>,
    score: Option<f32>,
    author: Option<Cow<'a, str>>,
}

/// Appends the line of one pair.
pub fn write(trees: [&Tree; 2], links: &PairLinks, out: &mut String) {
    let [source, target] = trees.map(Sentence::new);
    let link = |link| {
        let &NodeLink { source, target, kind, score, ref author } = link;
        let author = author.name().map(Cow::from);
        Link { source, target, kind: Some(kind), score: Some(score), author }
    };
    let pair = Pair {
        version: VERSION,
        source,
        target,
        word_links: links.words.iter().map(|link| [link.source, link.target]).collect(),
        links: links.nodes.iter().map(link).collect(),
        scorer: links.scorer.as_deref().map(Cow::from),
    };
    out.push_str(&serde_json::to_string(&pair).expect("all keys are strings"));
    out.push('\n');
}

/// Reads a whole file, with its links.
pub fn read(input: Input, progress: &dyn Progress) -> Result<ParallelTreebank> {
    let mut sides = [(); 2].map(|()| Treebank { name: input.name().into(), ..Treebank::default() });
    let mut links = Vec::new();
    records::parse(input, EachLine, read_line, |pair| {
        if let Some((line, trees, pair_links)) = pair? {
            for (side, tree) in sides.iter_mut().zip(trees) {
                side.lines.push(line);
                side.trees.push(tree);
            }
            links.push(pair_links);
            progress.advance(2);
        }
        Ok(())
    })?;
    let mut corpus = ParallelTreebank::new(sides);
    corpus.links_mut().swap_with_slice(&mut links);
    Ok(corpus)
}

type Line = (usize, [Tree; 2], PairLinks);

fn read_line(builder: &mut TreeBuilder, record: Record<'_>) -> Result<Option<Line>, Box<Fault>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = record.text()?.trim_ascii_end();
    if text.is_empty() {
        return Ok(None);
    }
    if !text.trim_ascii_start().starts_with('{') {
        let cause = "give two treebanks, or one file that `align --to jsonl` wrote";
        return Err(record.fault(0, format!("expected a JSON object; {cause}")));
    }
    let pair = serde_json::from_str::<Pair<'_>>(text);
    let version = match &pair {
        Ok(pair) => pair.version,
        Err(_) => serde_json::from_str(text).map_or(VERSION, |line: Versioned| line.version),
    };
    if version != VERSION {
        let message =
            format!("format version {version}, but this treelink reads version {VERSION}");
        return Err(record.fault(0, message));
    }
    let pair = pair.map_err(|error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
        record.fault(error.column().saturating_sub(1).min(text.len()), message)
    })?;
    let (trees, links) = pair.into_data(builder).map_err(|message| record.fault(0, message))?;
    Ok(Some((record.line, trees, links)))
}

impl Pair<'_> {
    fn into_data(self, builder: &mut TreeBuilder) -> Result<([Tree; 2], PairLinks), String> {
        let mut tree = |sentence: Sentence<'_>, side| {
            let built = sentence.build(builder);
            let tree = builder.finish();
            built.map(|()| tree).map_err(|problem| format!("in the {side} tree, {problem}"))
        };
        let trees = [tree(self.source, "source")?, tree(self.target, "target")?];
        let lengths = trees.each_ref().map(Tree::word_count);
        let word_link = |&[source, target]: &[u16; 2]| {
            (usize::from(source) < lengths[0] && usize::from(target) < lengths[1])
                .then_some(WordLink { source, target })
                .ok_or_else(|| format!("the word link [{source}, {target}] is out of range"))
        };
        let node_link = |Link { source, target, kind, score, author }| {
            if !trees[0].nodes().contains(&source) || !trees[1].nodes().contains(&target) {
                return Err(format!("the link from {source} to {target} names no node"));
            }
            let score = score.unwrap_or(1.0);
            if !(0.0..=1.0).contains(&score) {
                return Err(format!("the score {score} is not between 0 and 1"));
            }
            let author = Author::from_name(author.as_deref());
            Ok(NodeLink { source, target, kind: kind.unwrap_or(LinkKind::Good), score, author })
        };
        let links = PairLinks {
            words: self.word_links.iter().map(word_link).collect::<Result<_, _>>()?,
            nodes: self.links.into_iter().map(node_link).collect::<Result<_, _>>()?,
            scorer: self.scorer.map(|name| name.into_owned().into()),
        };
        Ok((trees, links))
    }
}

impl<'a> Sentence<'a> {
    fn new(tree: &'a Tree) -> Self {
        let attributes = |owner| {
            tree.attributes(owner).map(|(name, value)| (name.into(), value.into())).collect()
        };
        let node = |(id, parent)| Node {
            id,
            parent,
            label: tree.label(id).into(),
            word: tree.word(id).into(),
            empty: tree.is_empty_element(id),
            attributes: attributes(Some(id)),
        };
        Self {
            attributes: attributes(None),
            nodes: tree.nodes().zip(tree.parents()).map(node).collect(),
            order: if tree.is_reordered() { tree.leaves().collect() } else { Vec::new() },
        }
    }

    fn build(self, builder: &mut TreeBuilder) -> Result<(), String> {
        let (mut open, mut leaves) = (Vec::new(), Vec::new());
        for (id, node) in (0..).zip(&self.nodes) {
            while open.pop_if(|last| Some(*last) != node.parent).is_some() {
                builder.close();
            }
            if node.id != id || open.last().copied() != node.parent || (id > 0) == open.is_empty() {
                return Err(format!("node {} is not in preorder below one root", node.id));
            }
            let has_child = self.nodes.get(id as usize + 1).is_some_and(|n| n.parent == Some(id));
            if !has_child && !node.word.is_empty() {
                let kind = if node.empty { Leaf::Empty } else { Leaf::Word };
                leaves.push(builder.leaf(&node.label, &node.word, kind));
            } else if has_child && node.word.is_empty() {
                open.push(builder.open(&node.label));
            } else {
                return Err(format!("node {id} must have either a word or children"));
            }
            node.attributes
                .iter()
                .for_each(|(name, value)| builder.attribute(Some(id), name, value));
        }
        self.attributes.iter().for_each(|(name, value)| builder.attribute(None, name, value));
        let mut named = self.order.clone();
        named.sort_unstable();
        if !named.is_empty() && named != leaves {
            return Err("`order` must name each leaf once".into());
        }
        builder.order(self.order);
        Ok(())
    }
}
