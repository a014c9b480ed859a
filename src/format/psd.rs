//! CorpusSearch brackets, as in the Penn historical corpora, IcePaHC and Keyaki.
//!
//! `(ID ...)` gives the sentence's id. Starred leaves, the leaf `0`, and leaves of `CODE` or below
//! `METADATA` are empty elements. In corpora that have lemmas, a leaf is `word-lemma`.

use super::records::Record;
use super::{Item, Notes, penn};
use crate::tree::{EMPTY_TAG, ID, LEMMA, Leaf, NodeId, Tree, TreeBuilder, category};

const METADATA: &str = "METADATA";

fn is_id(tree: &Tree, node: NodeId) -> bool {
    tree.is_leaf(node) && tree.label(node) == "ID"
}

/// `0`, perhaps with an index. `0-0` is the number with its lemma.
fn is_zero(word: &str) -> bool {
    word == "0"
        || word
            .strip_prefix("0-")
            .is_some_and(|index| index.parse::<u32>().is_ok_and(|index| index > 0))
}

fn is_silent(tag: &str, word: &str) -> bool {
    word.starts_with('*')
        || (is_zero(word) && !matches!(category(tag), "NUM" | "CD"))
        || tag == "CODE"
}

pub(super) fn fits(head: &str) -> bool {
    head.contains("(ID ")
        && penn::sample(head).iter().any(|tree| tree.children(0).any(|child| is_id(tree, child)))
}

/// The words of `trees`, and how many of them have a lemma or could be cut into a word and one.
fn count_lemmas(trees: &[Tree]) -> [usize; 2] {
    let (mut words, mut lemmas) = (0, 0);
    for tree in trees {
        for word in
            tree.words().filter(|&w| !is_id(tree, w) && !is_silent(tree.label(w), tree.word(w)))
        {
            let has_lemma = tree.attribute(Some(word), LEMMA).is_some();
            words += 1;
            lemmas += usize::from(has_lemma || split_lemma(tree.word(word)).is_some());
        }
    }
    [words, lemmas]
}

/// Either half may hold hyphens too. The right one has halves that start alike, and is the nearest
/// to the middle.
fn split_lemma(leaf: &str) -> Option<(&str, &str)> {
    let initial = |text: &str| text.chars().flat_map(char::to_lowercase).find(|&c| c != '$');
    let hyphens = (1..leaf.len().saturating_sub(1)).filter(|&at| leaf.as_bytes()[at] == b'-');
    let misfit = |(word, lemma): (&str, &str)| {
        (initial(word) != initial(lemma), word.len().abs_diff(lemma.len()))
    };
    hyphens
        .take(16)
        .map(|at| (&leaf[..at], &leaf[at + 1..]))
        .min_by(|&a, &b| misfit(a).cmp(&misfit(b)))
}

/// What the leaves of a file are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leaves {
    Words,
    WithLemmas,
    Deep,
}

impl Leaves {
    pub fn of(head: &str) -> Self {
        let [words, lemmas] = count_lemmas(&penn::sample(head));
        match 5 * lemmas > 4 * words {
            _ if head.contains("(ORTHO ") => Self::Deep,
            true => Self::WithLemmas,
            false => Self::Words,
        }
    }

    /// A file may have been joined from corpora with and without lemmas. A tree of three words shows
    /// which it is from.
    fn corrected(self, tree: &Tree) -> Self {
        match count_lemmas(std::slice::from_ref(tree)) {
            [words, _] if words < 3 || self == Self::Deep => self,
            [words, lemmas] if lemmas == words => Self::WithLemmas,
            [words, lemmas] if 2 * lemmas < words => Self::Words,
            _ => self,
        }
    }

    fn reader(self) -> penn::Leaves {
        let add = match self {
            Self::Words => add_leaf::<false>,
            Self::WithLemmas => add_leaf::<true>,
            Self::Deep => add_deep_leaf,
        };
        penn::Leaves { untagged: false, add }
    }
}

pub(super) fn read(
    builder: &mut TreeBuilder,
    record: Record<'_>,
    usual: Leaves,
    out: &mut Vec<Item>,
) {
    let mut start = record.bytes.iter().filter(|&&byte| byte != b'(' && byte > b' ');
    if b"VERSION".iter().all(|letter| start.next() == Some(letter)) {
        return out.push(Item::Skipped("headers"));
    }
    let first = out.len();
    penn::read_record(builder, record, usual.reader(), out);
    if let [Item::Tree(_, tree)] = &out[first..]
        && let own = usual.corrected(tree)
        && own != usual
    {
        out.truncate(first);
        penn::read_record(builder, record, own.reader(), out);
    }
}

/// In the deep format a word is `(N (ORTHO owls) (META (LEMMA owl)))`.
fn add_deep_leaf(builder: &mut TreeBuilder, tag: &str, word: &str) {
    match tag {
        "ORTHO" | "ID" => add_leaf::<false>(builder, tag, word),
        _ => add_silent(builder, tag, word),
    }
}

fn add_silent(builder: &mut TreeBuilder, tag: &str, word: &str) {
    builder.open(tag);
    builder.leaf(EMPTY_TAG, word, Leaf::Empty);
    builder.close();
}

fn add_leaf<const LEMMAS: bool>(builder: &mut TreeBuilder, tag: &str, word: &str) {
    if tag == "ID" && builder.depth() == 1 {
        builder.attribute(None, ID, word);
    } else if Leaf::of_tag(tag) == Leaf::Empty {
        builder.leaf(tag, word, Leaf::Empty);
    } else if is_silent(tag, word)
        || tag == "ID"
        || builder.open_labels().take(2).any(|label| label == METADATA)
    {
        add_silent(builder, tag, word);
    } else if LEMMAS && let Some((word, lemma)) = split_lemma(word) {
        let leaf = builder.leaf(tag, word, Leaf::Word);
        builder.attribute(Some(leaf), LEMMA, lemma);
    } else {
        builder.leaf(tag, word, Leaf::Word);
    }
}

pub(super) fn write(tree: &Tree, number: usize, pretty: bool, out: &mut String, notes: &mut Notes) {
    let mut builder = TreeBuilder::default();
    let is_wrapped = !tree.is_empty() && !tree.is_leaf(0) && tree.label(0).is_empty();
    let has_lemmas = tree.all_attributes().any(|attribute| attribute.1 == LEMMA);
    builder.open("");
    let mut silent_until = 0;
    builder.append(tree, NodeId::from(is_wrapped), |builder, node| {
        let label = if tree.is_word(node) { tree.label(node) } else { tree.nonempty_label(node) };
        silent_until = silent_until.max(if label == METADATA { tree.end(node) } else { 0 });
        let holds_empty = tree.end(node) == node + 2 && tree.is_empty_element(node + 1);
        if holds_empty && (node < silent_until || is_silent(label, tree.word(node + 1))) {
            builder.leaf(label, tree.word(node + 1), Leaf::Word);
        } else if !tree.is_leaf(node) {
            builder.open(label);
        } else if has_lemmas && tree.is_word(node) {
            let (word, lemma) = (tree.word(node), tree.attribute(Some(node), LEMMA));
            let leaf = [word, lemma.unwrap_or(word)].join("-");
            notes.change("words written as their own lemma", usize::from(lemma.is_none()));
            notes.change(
                "word-lemma leaves that read back otherwise",
                usize::from(split_lemma(&leaf).is_none_or(|read| read.0 != word)),
            );
            builder.leaf(label, &leaf, Leaf::Word);
        } else {
            let misread = tree.is_word(node) && is_silent(label, tree.word(node));
            notes.change("words that CorpusSearch takes for empty elements", usize::from(misread));
            builder.leaf(label, tree.word(node), Leaf::Word);
        }
    });
    // The format is known by its ids.
    builder.leaf(
        "ID",
        tree.attribute(None, ID).unwrap_or(itoa::Buffer::new().format(number)),
        Leaf::Word,
    );
    penn::write_styled(&builder.finish(), penn::Style::default(), pretty, out, notes);
}
