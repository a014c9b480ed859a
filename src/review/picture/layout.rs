//! Where the nodes of one tree stand.
//!
//! Points are `[along, out]`: along the sentence, and outward from the edge that faces the other
//! tree. Each leaf has a column, and a phrase's label keeps clear of the stems of other leaves and
//! phrases, however the branches cross. A phrase stands over a gutter between two of its
//! children, down which its link can run without touching a label.

use super::scene::{Point, Step};
use super::text::{self, Font};
use super::{Style, View};
use crate::tree::{NodeId, Tree};
use std::cmp::Reverse;
use std::ops::Range;

/// The height of a phrase's label.
const PILL: f32 = 17.0;
/// The radius of a branch's bend, and half the gap that it leaves where it crosses another.
const BEND: f32 = 4.0;

/// A rectangle, by its centre and size.
#[derive(Debug, Clone, Copy, Default)]
pub struct Area {
    pub centre: Point,
    pub size: Point,
}

impl Area {
    pub fn inner_edge(self) -> Point {
        [self.centre[0], self.centre[1] - self.size[1] / 2.0]
    }

    fn outer_edge(self) -> Point {
        [self.centre[0], self.centre[1] + self.size[1] / 2.0]
    }
}

#[derive(Debug, Clone, Default)]
pub struct Placed {
    pub label: String,
    /// For a leaf, this holds both its word and its tag.
    pub area: Area,
    /// The leaves that it reaches from and to, in sentence order.
    extent: Range<usize>,
    /// What it stands over, in half columns: 2n + 1 is leaf n, and 2n the gutter before it.
    anchor: usize,
    /// 0 for a leaf.
    level: usize,
}

#[derive(Debug, Clone)]
pub struct Layout<'a> {
    pub tree: &'a Tree,
    pub nodes: Vec<Placed>,
    /// How far out the words end and the tags begin, and how far the tags reach.
    pub tags: [f32; 2],
    /// How far out the tree reaches.
    pub depth: f32,
    leaves: Vec<NodeId>,
    columns: Vec<f32>,
    sideways: bool,
}

impl<'a> Layout<'a> {
    /// Call [`Layout::place`] next.
    pub fn new(tree: &'a Tree, style: Style) -> Self {
        let label = |node| text::label(tree, node, style.edge_labels);
        let mut layout = Self {
            tree,
            nodes: tree.nodes().map(|n| Placed { label: label(n), ..Placed::default() }).collect(),
            tags: [0.0; 2],
            depth: 0.0,
            leaves: tree.leaves().collect(),
            columns: Vec::new(),
            sideways: style.view == View::Sideways,
        };
        layout.measure();
        layout.choose_anchors();
        layout.make_room();
        layout.choose_levels();
        layout
    }

    pub fn length(&self) -> f32 {
        self.columns.iter().sum()
    }

    fn measure(&mut self) {
        let tree = self.tree;
        let word = |leaf| Font::Word.width(&text::word(tree, leaf));
        let tag = |leaf: NodeId| Font::Tag.width(&self.nodes[leaf as usize].label);
        let widest = |width: &dyn Fn(NodeId) -> f32| {
            self.leaves.iter().map(|&leaf| width(leaf)).fold(0.0, f32::max)
        };
        let [words, tags] =
            if self.sideways { [widest(&word) + 8.0, widest(&tag) + 6.0] } else { [21.0, 14.0] };
        self.tags = [words, words + tags];
        let sizes = self.leaves.iter().map(|&leaf| match self.sideways {
            true => [19.0, word(leaf) + 8.0 + tags],
            false => [word(leaf).max(tag(leaf)).max(8.0) + 4.0, words + tags],
        });
        let sizes: Vec<_> = sizes.collect();
        let gutter = if self.sideways { 3.0 } else { 9.0 };
        self.columns = sizes.iter().map(|size| size[0] + gutter).collect();
        for placed in &mut self.nodes {
            let width = Font::Phrase.width(&placed.label) + 10.0;
            placed.area.size = if self.sideways { [PILL, width] } else { [width, PILL] };
        }
        for (n, (&leaf, size)) in self.leaves.iter().zip(sizes).enumerate() {
            let placed = &mut self.nodes[leaf as usize];
            (placed.area.size, placed.extent, placed.anchor) = (size, n..n + 1, 2 * n + 1);
        }
    }

    fn phrases(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<'a> {
        let tree = self.tree;
        tree.nodes().filter(move |&node| !tree.is_leaf(node))
    }

    /// Where each half column begins.
    fn positions(&self) -> Vec<f32> {
        let halves = self.columns.iter().flat_map(|&column| [column / 2.0; 2]);
        let ends = halves.scan(0.0, |end, half| {
            *end += half;
            Some(*end)
        });
        std::iter::once(0.0).chain(ends).collect()
    }

    fn choose_anchors(&mut self) {
        let (tree, parents, positions) = (self.tree, self.tree.parents(), self.positions());
        // A gutter belongs to the lowest phrase above both its leaves.
        let mut gutters = vec![Vec::new(); tree.len()];
        for (n, pair) in self.leaves.windows(2).enumerate() {
            let mut above = std::iter::successors(Some(pair[0]), |&node| parents[node as usize]);
            let owner = above.find(|&node| (node..tree.end(node)).contains(&pair[1]));
            gutters[owner.unwrap_or(0) as usize].push(2 * n + 2);
        }
        let mut taken = vec![false; positions.len()];
        for node in self.phrases().rev() {
            let children = || tree.children(node).map(|child| &self.nodes[child as usize]);
            let [(start, first), (end, last)] =
                children().fold([(usize::MAX, usize::MAX), (0, 0)], |[low, high], child| {
                    [
                        (low.0.min(child.extent.start), low.1.min(child.anchor)),
                        (high.0.max(child.extent.end), high.1.max(child.anchor)),
                    ]
                });
            let middle = (positions[first] + positions[last]) / 2.0;
            let distance = |anchor: &usize| (positions[*anchor] - middle).abs() as u32;
            let is_own = |leaf: usize| (node..tree.end(node)).contains(&self.leaves[leaf]);
            // Children that do not touch leave only the gutters at the edges of the gaps.
            let is_branching = children().nth(1).is_some();
            let edges = (start + 1..end).filter(|&n| is_branching && is_own(n - 1) != is_own(n));
            let is_free = |anchor: &usize| !taken[*anchor];
            let own = gutters[node as usize].iter().copied().filter(is_free).min_by_key(distance);
            let gutter = own.or_else(|| edges.map(|n| 2 * n).filter(is_free).min_by_key(distance));
            taken[gutter.unwrap_or(first)] = true;
            let placed = &mut self.nodes[node as usize];
            (placed.extent, placed.anchor) = (start..end, gutter.unwrap_or(first));
        }
    }

    /// Widens columns until each label fits over the run of its own leaves that it stands in, or at
    /// the edge of a gap, stops short of the middle of the leaf beyond.
    fn make_room(&mut self) {
        for node in self.phrases().rev() {
            let Placed { anchor, area, .. } = self.nodes[node as usize];
            let is_own = |half: usize| (node..self.tree.end(node)).contains(&self.leaves[half / 2]);
            let reach = |halves: &mut dyn Iterator<Item = usize>| {
                let first = halves.next();
                let rest = halves.take_while(|&half| first.is_some_and(is_own) && is_own(half));
                Vec::from_iter(first.into_iter().chain(rest))
            };
            let before = reach(&mut (0..anchor).rev());
            let after = reach(&mut (anchor..2 * self.leaves.len()));
            for halves in [before, after] {
                let room: f32 = halves.iter().map(|half| self.columns[half / 2] / 2.0).sum();
                let lack = (area.size[0] / 2.0 + 2.0 - room).max(0.0);
                let share = if halves.len() == 1 { 0.5 } else { 1.0 };
                self.columns[halves[halves.len() - 1] / 2] += lack / share;
            }
        }
    }

    /// Each phrase goes above all narrower ones within its reach.
    fn choose_levels(&mut self) {
        let mut phrases: Vec<_> = self.phrases().map(|node| node as usize).collect();
        phrases.sort_by_key(|&node| (self.nodes[node].extent.len(), Reverse(node)));
        let mut skyline = vec![0; self.leaves.len()];
        for node in phrases {
            let below = &mut skyline[self.nodes[node].extent.clone()];
            self.nodes[node].level = below.iter().max().map_or(1, |level| level + 1);
            below.fill(self.nodes[node].level);
        }
    }

    /// Gives every node its place, with the sentence spread about the middle of `length`.
    pub fn place(&mut self, length: f32) {
        let most = if self.sideways { 14.0 } else { 36.0 };
        let extra = ((length - self.length()) / self.columns.len() as f32).min(most);
        self.columns.iter_mut().for_each(|column| *column += extra);
        let (start, positions) = ((length - self.length()) / 2.0, self.positions());

        let levels = self.nodes.iter().map(|placed| placed.level + 1).max().unwrap_or(1);
        let mut thickness = vec![0.0_f32; levels];
        for placed in &self.nodes {
            thickness[placed.level] = thickness[placed.level].max(placed.area.size[1]);
        }
        let mut middles = vec![0.0];
        self.depth = self.tags[1];
        for thickness in &thickness[1..] {
            self.depth += thickness + 8.0;
            middles.push(self.depth - thickness / 2.0);
        }
        for placed in &mut self.nodes {
            let out = match placed.level {
                0 => self.tags[1] - placed.area.size[1] / 2.0,
                level => middles[level],
            };
            placed.area.centre = [start + positions[placed.anchor], out];
        }
    }

    /// Every branch: a bar through each phrase, and a stem from it to each child. A bar leaves a gap
    /// where another phrase's stem crosses it.
    pub fn branches(&self) -> Vec<Step> {
        let (mut steps, parents) = (Vec::new(), self.tree.parents());
        let area = |node: NodeId| self.nodes[node as usize].area;
        for node in self.phrases() {
            let [middle, out] = area(node).centre;
            let stems = || self.tree.children(node).map(|child| area(child).outer_edge());
            let low = stems().map(|stem| stem[0]).fold(middle, f32::min);
            let high = stems().map(|stem| stem[0]).fold(middle, f32::max);
            for stem in stems() {
                let ([along, _], bend) = (stem, BEND.copysign(middle - stem[0]));
                steps.push(Step::Move(stem));
                if along != middle && (along == low || along == high) {
                    let corner = [along, out];
                    steps.push(Step::Line([along, out - BEND]));
                    steps.push(Step::Curve([corner, corner, [along + bend, out]]));
                } else {
                    steps.push(Step::Line([along, out]));
                }
            }
            let level = |node: NodeId| self.nodes[node as usize].level;
            let crosses = |&other: &NodeId| {
                let above = parents[other as usize].map_or(0, level);
                level(other) < level(node) && level(node) < above
            };
            let others = if self.tree.is_reordered() { self.tree.nodes() } else { 0..0 };
            let mut gaps: Vec<_> =
                others.filter(crosses).map(|other| area(other).centre[0]).collect();
            gaps.retain(|along| (low..high).contains(along));
            gaps.sort_by(f32::total_cmp);
            let mut from = (low + BEND).min(middle);
            for to in gaps.into_iter().chain([high.max(middle + BEND)]) {
                if from < to - BEND {
                    steps.extend([Step::Move([from, out]), Step::Line([to - BEND, out])]);
                }
                from = to + BEND;
            }
        }
        steps
    }
}
