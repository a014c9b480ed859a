//! From trees to brackets.

use super::BRACKETS;
use crate::tree::Tree;

/// Appends `tree` as one line, without the line end. A failed parse is written `(())`.
///
/// Plain brackets cannot show a discontinuous phrase: leaves are written in tree order.
pub fn write(tree: &Tree, out: &mut String) {
    if tree.is_empty() {
        out.push_str("(())");
    }
    let mut open = Vec::new();
    for node in tree.nodes() {
        if node > 0 {
            out.push(' ');
        }
        let label = tree.label(node);
        if !tree.is_leaf(node) {
            out.push('(');
            escape(label, out);
            open.push(tree.end(node));
        } else if label.is_empty() {
            escape(tree.word(node), out);
        } else {
            out.push('(');
            escape(label, out);
            out.push(' ');
            escape(tree.word(node), out);
            out.push(')');
        }
        while open.pop_if(|end| *end == node + 1).is_some() {
            out.push(')');
        }
    }
}

fn escape(text: &str, out: &mut String) {
    for c in text.chars() {
        match c {
            '(' => out.push_str(BRACKETS[0].1),
            ')' => out.push_str(BRACKETS[1].1),
            // A space inside a word would split it.
            '\0'..=' ' => out.push('_'),
            c => out.push(c),
        }
    }
}
