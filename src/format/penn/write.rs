//! From trees to brackets.

use super::{BRACKETS, Style};
use crate::format::{Notes, raise};
use crate::tree::{EDGE, MORPH, NodeId, Tree};

/// Appends `tree` as one line, without the line end. A failed parse is written `(())`, and a
/// discontinuous tree is raised.
pub fn write(tree: &Tree, out: &mut String) {
    let notes = &mut Notes::default();
    let raised = tree.is_reordered().then(|| raise(tree, notes).tree);
    write_styled(raised.as_ref().unwrap_or(tree), Style::default(), false, out, notes);
}

pub(in crate::format) fn write_styled(
    tree: &Tree,
    style: Style,
    pretty: bool,
    out: &mut String,
    notes: &mut Notes,
) {
    Brackets { tree, pretty }.write(out, |node, out| {
        let label =
            if tree.is_empty_element(node) { tree.nonempty_label(node) } else { tree.label(node) };
        escape(label, out, notes);
        for (on, name, [before, after]) in
            [(style.edges, EDGE, [":", ""]), (style.features, MORPH, ["##", "##"])]
        {
            if on && let Some(value) = tree.attribute(Some(node), name) {
                out.push_str(before);
                escape(value, out, notes);
                out.push_str(after);
            }
        }
        if tree.is_leaf(node) {
            if !label.is_empty() {
                out.push(' ');
            }
            escape(tree.word(node), out, notes);
        }
    });
}

#[inline]
pub(in crate::format) fn escape(text: &str, out: &mut String, notes: &mut Notes) {
    notes.token(text, out, |byte| match byte {
        b'(' => Some(BRACKETS[0].1),
        b')' => Some(BRACKETS[1].1),
        _ => None,
    });
}

/// The layout that all bracket formats share.
pub(in crate::format) struct Brackets<'a> {
    pub tree: &'a Tree,
    pub pretty: bool,
}

/// Deeper levels are indented no further, or the text would grow with the square of the depth.
const MAX_INDENT: usize = 100;

impl Brackets<'_> {
    /// `inside` writes a phrase's label, or a leaf's tag and word. An untagged word gets no brackets.
    pub fn write(&self, out: &mut String, mut inside: impl FnMut(NodeId, &mut String)) {
        let tree = self.tree;
        if tree.is_empty() {
            out.push_str("(())");
        }
        // For each open phrase: its end, and whether its children get lines of their own.
        let mut open: Vec<(NodeId, bool)> = Vec::with_capacity(32);
        for node in tree.nodes() {
            match open.last() {
                Some((_, true)) if !(node == 1 && tree.label(0).is_empty()) => {
                    out.push('\n');
                    out.extend(std::iter::repeat_n("  ", open.len().min(MAX_INDENT)));
                }
                Some(_) => out.push(' '),
                None => {}
            }
            let is_bare = node > 0 && tree.is_word(node) && tree.label(node).is_empty();
            if !is_bare {
                out.push('(');
            }
            inside(node, out);
            if !tree.is_leaf(node) {
                open.push((
                    tree.end(node),
                    self.pretty && tree.children(node).any(|child| !tree.is_leaf(child)),
                ));
                continue;
            }
            if !is_bare {
                out.push(')');
            }
            while open.pop_if(|phrase| phrase.0 == node + 1).is_some() {
                out.push(')');
            }
        }
    }
}
