//! The usual changes to treebank trees. None moves, adds or drops an overt word.

use super::{EDGE, ID, NodeId, SECONDARY_EDGES, Sketch, Tree, is_wrapper};
use std::borrow::Cow;

/// One change to a tree.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transform {
    /// `NP-SBJ-1` becomes `NP`, and the trace `*T*-1` becomes `*T*`. Edge labels go too.
    StripFunctions,
    /// Removes empty elements, and the phrases that hold nothing else.
    RemoveEmpty,
    /// `(S (VP ...))` becomes `(S+VP ...)`. Tags and a wrapper root are left alone.
    CollapseUnary,
    /// Undoes [`Transform::CollapseUnary`].
    ExpandUnary,
    /// `(NP a b c)` becomes `(NP a (NP|<b-c> b c))`, naming the next two sisters.
    Binarize,
    /// Removes the phrases whose label holds `|<` or starts with `@`.
    Unbinarize,
    /// Puts the tree under a root with this label, or renames the wrapper root that it has.
    AddRoot(String),
    /// Removes wrapper roots that have one child.
    DropRoot,
    /// Forgets the sentence's id, and numbers the nodes that have one afresh.
    Renumber,
}

impl Transform {
    /// The changed tree. A failed parse stays as it is.
    pub fn apply(&self, tree: &Tree) -> Tree {
        let mut sketch = Sketch::of(tree);
        match self {
            Self::StripFunctions => strip_functions(tree, &mut sketch),
            Self::RemoveEmpty => {
                let empty = tree.nodes().filter(|&node| tree.is_empty_element(node));
                empty.for_each(|node| sketch.parts[node as usize].word = None);
            }
            Self::CollapseUnary => collapse_unary(tree, &mut sketch),
            Self::ExpandUnary => expand_unary(tree, &mut sketch),
            Self::Binarize => binarize(tree, &mut sketch),
            Self::Unbinarize => splice(&mut sketch, |node| {
                let label = tree.label(node);
                node > 0 && (label.contains("|<") || label.starts_with('@'))
            }),
            Self::AddRoot(_) if tree.is_empty() => {}
            Self::AddRoot(label) if !tree.is_leaf(0) && is_wrapper(tree.label(0)) => {
                sketch.parts[0].label = label.into();
            }
            Self::AddRoot(label) => sketch.parts[0].parent = Some(sketch.phrase(label, None)),
            Self::DropRoot => {
                let wraps =
                    |&node: &NodeId| is_wrapper(tree.label(node)) && has_one_child(tree, node);
                let wrappers = tree.nodes().take_while(wraps).count() as NodeId;
                splice(&mut sketch, |node| node < wrappers);
            }
            Self::Renumber => renumber(tree, &mut sketch),
        }
        sketch.finish()
    }
}

fn has_one_child(tree: &Tree, node: NodeId) -> bool {
    !tree.is_leaf(node) && tree.end(node + 1) == tree.end(node)
}

/// Hands the children of each `removed` phrase to its parent.
fn splice(sketch: &mut Sketch<'_>, removed: impl Fn(NodeId) -> bool) {
    for part in 0..sketch.parts.len() {
        if let Some(parent) = sketch.parts[part].parent.filter(|&parent| removed(parent as NodeId))
        {
            sketch.parts[part].parent = sketch.parts[parent].parent;
        }
    }
}

/// A label without its function tags and indices. `-NONE-`, `-LRB-` and `$-LRB-` are whole labels.
pub fn category(label: &str) -> &str {
    let name =
        ["-LRB-", "-RRB-"].iter().filter_map(|name| Some(label.find(name)? + name.len())).max();
    let kept = match label.strip_prefix('-') {
        Some(rest) => rest.find('-').map_or(label.len(), |close| close + 2),
        None => name.unwrap_or_else(|| label.chars().next().map_or(0, char::len_utf8)),
    };
    label[kept..].find(['-', '=']).map_or(label, |cut| &label[..kept + cut])
}

fn strip_functions<'a>(tree: &'a Tree, sketch: &mut Sketch<'a>) {
    for (node, part) in tree.nodes().zip(&mut sketch.parts) {
        part.label = category(tree.label(node)).into();
        if let Some(word) = part.word.as_mut().filter(|_| tree.is_empty_element(node))
            && let Some((trace, index)) = tree.word(node).rsplit_once('-')
            && !trace.is_empty()
            && index.parse::<u32>().is_ok()
        {
            word.text = trace.into();
        }
    }
    sketch.attributes.retain(|(_, name, _)| name != EDGE && name != SECONDARY_EDGES);
}

fn collapse_unary(tree: &Tree, sketch: &mut Sketch<'_>) {
    // An only child comes right after its parent.
    let merges = |node: NodeId| {
        node > 0
            && !tree.is_leaf(node)
            && has_one_child(tree, node - 1)
            && !(node == 1 && is_wrapper(tree.label(0)))
    };
    let mut top = 0;
    for node in tree.nodes() {
        match merges(node) {
            true => sketch.parts[top].label.to_mut().extend(["+", tree.label(node)]),
            false => top = node as usize,
        }
    }
    splice(sketch, merges);
}

fn expand_unary<'a>(tree: &'a Tree, sketch: &mut Sketch<'a>) {
    for node in tree.nodes().filter(|&node| !tree.is_leaf(node)) {
        let labels: Vec<_> = tree.label(node).split('+').collect();
        if labels.len() > 1 && labels.iter().all(|label| !label.is_empty()) {
            sketch.parts[node as usize].label = labels[0].into();
            let lowest = labels[1..]
                .iter()
                .fold(node as usize, |above, &label| sketch.phrase(label, Some(above)));
            tree.children(node)
                .for_each(|child| sketch.parts[child as usize].parent = Some(lowest));
        }
    }
}

fn binarize(tree: &Tree, sketch: &mut Sketch<'_>) {
    for node in tree.nodes() {
        let children: Vec<_> = tree.children(node).collect();
        let mut parent = node as usize;
        for sisters in children.get(1..).unwrap_or_default().windows(2) {
            let [label, first, second] =
                [node, sisters[0], sisters[1]].map(|node| tree.label(node));
            parent = sketch.phrase(format!("{label}|<{first}-{second}>"), Some(parent));
            sisters.iter().for_each(|&child| sketch.parts[child as usize].parent = Some(parent));
        }
    }
}

fn renumber(tree: &Tree, sketch: &mut Sketch<'_>) {
    let numbers = tree.nodes_by_id();
    sketch.attributes.retain(|(owner, name, _)| owner.is_some() || name != ID);
    for (owner, name, value) in &mut sketch.attributes {
        let Some(part) = *owner else { continue };
        if name == ID {
            *value = Cow::from(part.to_string());
        } else if name == SECONDARY_EDGES {
            let edges = tree.secondary_edges(part as NodeId);
            let edges =
                edges.filter_map(|(label, id)| Some(format!("{label} {}", numbers.get(id)?)));
            *value = edges.collect::<Vec<_>>().join(" ").into();
        }
    }
}
