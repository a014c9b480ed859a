//! The overt words of a tree on one line, bare or as `word/TAG`.

use super::Notes;
use crate::tree::Tree;

pub(super) fn write(tree: &Tree, tags: bool, out: &mut String, notes: &mut Notes) {
    for (n, word) in tree.words().enumerate() {
        if n > 0 {
            out.push(' ');
        }
        notes.token(tree.word(word), out, |_| None);
        if tags {
            out.push('/');
            notes.token(tree.nonempty_label(word), out, |_| None);
        }
    }
    notes.drop("empty elements", tree.nodes().filter(|&node| tree.is_empty_element(node)).count());
}
