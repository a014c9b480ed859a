//! The main job: learn the words, score the nodes, pick the links.

use crate::Progress;
use crate::corpus::{Author, Bitext, Lexicon, LinkKind, NodeLink, PairLinks, ParallelTreebank};
use crate::nodes::{
    Candidates, Decided, Evidence, Greedy, Hypothesis, LabelCounts, LabelPrior, Overlap, Published,
    PublishedScore, Scorer, Search,
};
use crate::tree::Yields;
use crate::words::{self, WordModel, joint};
use rayon::prelude::*;

/// The default scorer links down to this score.
const THRESHOLD: f64 = 0.4;
/// Hypotheses above this score count as chances that a pair of labels had.
const CONTENDER: f64 = 0.25;
/// Hypotheses at or below this score are not rescued by their labels.
const HOPELESS: f64 = 0.2;
/// Label shares settle long before this many pairs.
const LABEL_SAMPLE: usize = 10_000;

/// Which node score to use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scoring {
    /// [`Overlap`], with one round of self-training on labels.
    #[default]
    Overlap,
    /// A score of Tinsley et al. (2007), with tables counted from the word model's links.
    Published(PublishedScore),
}

/// The settings of [`align`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AlignOptions {
    /// The node score.
    pub scoring: Scoring,
    /// The search.
    pub search: Greedy,
}

/// What an alignment came to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Node links, kept ones included.
    pub links: usize,
    /// The nodes of both sides that could be linked. A unary chain counts once.
    pub nodes: usize,
    /// Those of them that are linked.
    pub linked_nodes: usize,
    /// Pairs that have no words on one side, as after a failed parse.
    pub empty_pairs: usize,
}

/// Learns a word model from `corpus`, and gives each pair its word links and node links.
///
/// Node links by anyone but treelink are kept, and the new ones are found around them.
pub fn align(
    corpus: &mut ParallelTreebank,
    options: &AlignOptions,
    progress: &dyn Progress,
) -> Summary {
    align_bitext(corpus, &Bitext::from_treebank(corpus), options, &mut None, progress)
}

/// [`align`], for a caller that has the bitext of `corpus`. The published scores use `lexicon` if
/// there is one, and otherwise leave the one that they counted there.
pub fn align_bitext(
    corpus: &mut ParallelTreebank,
    bitext: &Bitext,
    options: &AlignOptions,
    lexicon: &mut Option<Lexicon>,
    progress: &dyn Progress,
) -> Summary {
    let model = joint::train(bitext, progress);
    tracing::info!("learned the word model");
    let scorer: Box<dyn Scorer> = match options.scoring {
        Scoring::Overlap => Box::new(self_train(corpus, bitext, &model, &options.search)),
        Scoring::Published(score) => {
            let lexicon = lexicon.get_or_insert_with(|| words::count_lexicon(&model, bitext));
            Box::new(Published { score, lexicon })
        }
    };
    tracing::info!(scorer = scorer.name(), "prepared the scorer");
    link_nodes(corpus, bitext, &model, &*scorer, &options.search, progress)
}

/// Links a sample of the corpus once, to learn which labels go together.
fn self_train(
    corpus: &ParallelTreebank,
    bitext: &Bitext,
    model: &dyn WordModel,
    search: &dyn Search,
) -> LabelPrior<Overlap> {
    let sample =
        (0..corpus.len()).into_par_iter().step_by(corpus.len().div_ceil(LABEL_SAMPLE).max(1));
    let counts = sample.filter(|&pair| !bitext.words(pair)[0].is_empty()).fold(
        LabelCounts::default,
        |mut counts, pair| {
            let candidates = corpus.trees(pair).map(Candidates::of_tree);
            let evidence =
                Evidence { words: bitext.words(pair), posteriors: &model.posteriors(bitext, pair) };
            let seen = Overlap { floor: CONTENDER }.score(&candidates, evidence);
            let good = seen.iter().filter(|hypothesis| hypothesis.score > THRESHOLD).copied();
            let linked = search.search(&candidates, good.collect(), &Decided::default());
            counts.count(&candidates, &seen, &linked);
            counts
        },
    );
    let counts = counts.reduce(LabelCounts::default, LabelCounts::merge);
    LabelPrior::new(Overlap { floor: HOPELESS }, &counts, THRESHOLD)
}

/// The last step of [`align`], with any word model, scorer and search. `bitext` is that of `corpus`.
pub fn link_nodes(
    corpus: &mut ParallelTreebank,
    bitext: &Bitext,
    model: &dyn WordModel,
    scorer: &dyn Scorer,
    search: &dyn Search,
    progress: &dyn Progress,
) -> Summary {
    progress.begin("linking nodes", Some(corpus.len()));
    let link_pair = |pair: usize| {
        progress.advance(1);
        let trees = corpus.trees(pair);
        let given =
            corpus.links()[pair].nodes.iter().filter(|link| link.author != Author::Treelink);
        let mut links = PairLinks {
            nodes: given.cloned().collect(),
            scorer: Some(scorer.name().into()),
            ..PairLinks::default()
        };
        if bitext.words(pair)[0].is_empty() {
            return (links, [0, 0]);
        }
        let mut decided = Decided::default();
        if !links.nodes.is_empty() {
            let [source, target] = trees.map(Yields::new);
            let spans =
                links.nodes.iter().map(|link| [source.span(link.source), target.span(link.target)]);
            decided
                .accepted
                .extend(spans.filter(|spans| !spans.iter().any(|span| span.is_empty())));
        }
        let candidates = trees.map(Candidates::of_tree);
        let posteriors = model.posteriors(bitext, pair);
        let hypotheses = scorer
            .score(&candidates, Evidence { words: bitext.words(pair), posteriors: &posteriors });
        let found = search.search(&candidates, hypotheses, &decided);
        let kept_nodes: usize = (0..2)
            .map(|side| {
                candidates[side]
                    .iter()
                    .filter(|c| decided.accepted.iter().any(|link| link[side] == c.span))
                    .count()
            })
            .sum();
        links.nodes.reserve_exact(found.len());
        links.nodes.extend(found.iter().map(|found| node_link(&candidates, found)));
        links.nodes.sort_by_key(NodeLink::nodes);
        links.words = posteriors.links();
        links.words.shrink_to_fit();
        (links, [candidates[0].len() + candidates[1].len(), kept_nodes + 2 * found.len()])
    };
    let results: Vec<_> =
        (0..corpus.len()).into_par_iter().with_max_len(256).map(link_pair).collect();

    let mut summary = Summary::default();
    for (pair, (links, [nodes, linked_nodes])) in results.into_iter().enumerate() {
        summary.links += links.nodes.len();
        summary.nodes += nodes;
        summary.linked_nodes += linked_nodes;
        summary.empty_pairs += usize::from(nodes == 0 && corpus.oversize(pair).is_none());
        corpus.links_mut()[pair] = links;
    }
    tracing::info!(links = summary.links, "linked");
    summary
}

fn node_link(candidates: &[Candidates<'_>; 2], hypothesis: &Hypothesis) -> NodeLink {
    NodeLink {
        source: candidates[0][hypothesis.source as usize].node,
        target: candidates[1][hypothesis.target as usize].node,
        kind: LinkKind::Good,
        score: hypothesis.score as f32,
        author: Author::Treelink,
    }
}
