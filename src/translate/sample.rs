//! The most probable translations. Finding them exactly is NP-hard, so derivations are drawn in
//! proportion to their probabilities, and their texts are counted.

use super::cost::{self, Cost};
use super::derivation::{Derivation, Step};
use super::forest::{Edge, Forest, Node};
use foldhash::HashMap;
use std::cmp::Reverse;

/// The `most` commonest texts among `samples` draws, each with its most probable derivation and its
/// estimated log probability. Of texts that were drawn equally often, that with the more probable
/// derivation comes first.
pub(super) fn commonest<'a>(
    forest: &Forest<'a, '_>,
    samples: usize,
    most: usize,
) -> Vec<(Derivation<'a>, f64)> {
    let mut sampler =
        Sampler { forest, random: fastrand::Rng::with_seed(1), choices: HashMap::default() };
    let (root, total) = forest.root();
    let mut texts = HashMap::<String, (usize, Cost, Derivation<'a>)>::default();
    for _ in 0..samples {
        let (steps, cost) = sampler.draw(root);
        let derivation = forest.derivation(steps);
        let best = texts.entry(derivation.text()).or_insert((
            0,
            cost::IMPOSSIBLE,
            forest.derivation(Vec::new()),
        ));
        best.0 += 1;
        if cost < best.1 {
            (best.1, best.2) = (cost, derivation);
        }
    }
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_unstable_by(|(a, x), (b, y)| (Reverse(x.0), x.1, a).cmp(&(Reverse(y.0), y.1, b)));
    let estimate =
        |draws: usize| cost::log_probability(total) + (draws as f64 / samples as f64).ln();
    texts
        .into_iter()
        .take(most)
        .map(|(_, (draws, _, derivation))| (derivation, estimate(draws)))
        .collect()
}

struct Sampler<'a, 'f> {
    forest: &'f Forest<'a, 'f>,
    random: fastrand::Rng,
    /// Each node's edges, with the running sum of their probabilities.
    choices: HashMap<Node, Vec<(f64, Edge)>>,
}

impl Sampler<'_, '_> {
    fn draw(&mut self, root: Node) -> (Vec<Step>, Cost) {
        let (mut open, mut steps, mut cost) = (vec![root], Vec::new(), 0);
        while let Some(node) = open.pop() {
            let choices = self.choices.entry(node).or_insert_with(|| {
                let edges = self.forest.edges(node);
                let (least, mut sum) = (edges.iter().map(|edge| edge.cost).min().unwrap_or(0), 0.0);
                let summed = edges.into_iter().map(|edge| {
                    sum += cost::ratio(edge.cost, least);
                    (sum, edge)
                });
                summed.collect()
            });
            let point = self.random.f64() * choices[choices.len() - 1].0;
            let edge =
                choices[choices.partition_point(|&(sum, _)| sum <= point).min(choices.len() - 1)].1;
            steps.extend(edge.step);
            cost += edge.step.map_or(0, |_| edge.cost);
            open.extend(edge.tails.into_iter().flatten());
        }
        steps.reverse();
        (steps, cost)
    }
}
