//! The main job: learn the words, score the nodes, pick the links.

use super::Training;
use crate::corpus::{
    Author, Bitext, Glossary, Lexicon, LinkKind, NodeLink, PairLinks, ParallelText,
    ParallelTreebank, WordLink,
};
use crate::format::lexicon;
use crate::nodes::{
    Candidates, Decided, Evidence, Greedy, Hypothesis, LabelCounts, LabelPrior, Overlap, Published,
    PublishedScore, Scorer, Search,
};
use crate::tree::Yields;
use crate::words::{self, StoredPosteriors, WordModel};
use crate::{Progress, Result};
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
    /// All pairs, aligned or not.
    pub pairs: usize,
    /// Node links, kept ones included.
    pub links: usize,
    /// The nodes of both sides that could be linked. A unary chain counts once.
    pub nodes: usize,
    /// Those of them that are linked.
    pub linked_nodes: usize,
    /// Pairs that have no words on one side, as after a failed parse.
    pub empty_pairs: usize,
}

impl Summary {
    /// Adds the figures of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.pairs += other.pairs;
        self.links += other.links;
        self.nodes += other.nodes;
        self.linked_nodes += other.linked_nodes;
        self.empty_pairs += other.empty_pairs;
    }
}

/// Learns a word model from `corpus`, and gives each pair its word links and node links.
///
/// Node links by anyone but treelink are kept, and the new ones are found around them.
pub fn align(
    corpus: &mut ParallelTreebank,
    options: &AlignOptions,
    progress: &dyn Progress,
) -> Summary {
    let aligned = align_with(corpus, Words::Train(&Training::default()), options, progress);
    aligned.expect("default training reads no file and needs no factor").summary
}

/// Where word links come from, if not from a saved model.
#[derive(Debug, Clone, Copy)]
pub enum Words<'a> {
    /// From a model that is trained on the corpus.
    Train(&'a Training),
    /// These, for each pair. They must lie within their sentences.
    Given(&'a [Vec<WordLink>]),
}

impl Words<'_> {
    /// `text` as the word model saw it, and the posteriors of its pairs.
    pub fn posteriors(
        self,
        text: ParallelText,
        progress: &dyn Progress,
    ) -> Result<(Bitext, StoredPosteriors)> {
        Ok(match self {
            Self::Train(training) => {
                let bitext = training.bitext(text)?;
                let posteriors = training.method.train(&bitext, progress).1;
                (bitext, posteriors)
            }
            Self::Given(links) => {
                let bitext = text.finish(Default::default());
                let posteriors = StoredPosteriors::from_links(&bitext, links);
                (bitext, posteriors)
            }
        })
    }
}

/// What [`align_with`] leaves beside the links.
#[derive(Debug)]
pub struct Aligned {
    /// The figures.
    pub summary: Summary,
    bitext: Bitext,
    posteriors: StoredPosteriors,
}

impl Aligned {
    /// The word links, counted.
    pub fn glossary(&self) -> Glossary {
        words::glossary(&self.posteriors, &self.bitext)
    }
}

/// [`align`], with a choice of word model.
pub fn align_with(
    corpus: &mut ParallelTreebank,
    source: Words<'_>,
    options: &AlignOptions,
    progress: &dyn Progress,
) -> Result<Aligned> {
    let (bitext, posteriors) = source.posteriors(ParallelText::from_treebank(corpus), progress)?;
    tracing::info!("learned the word model");
    let lexicon;
    let scorer: Box<dyn Scorer> = match options.scoring {
        Scoring::Overlap => {
            Box::new(with_labels(&count_labels(corpus, &bitext, &posteriors, &options.search)))
        }
        Scoring::Published(score) => {
            let tables = match source {
                Words::Train(training) => training.read_lexicons()?,
                Words::Given(_) => None,
            };
            lexicon = tables.map_or_else(
                || words::glossary(&posteriors, &bitext).counts.lexicon(0),
                |tables| keyed(tables, &bitext),
            );
            Box::new(Published { score, lexicon: &lexicon })
        }
    };
    tracing::info!(scorer = scorer.name(), "prepared the scorer");
    let summary = link_nodes(corpus, &bitext, &posteriors, &*scorer, &options.search, progress);
    Ok(Aligned { summary, bitext, posteriors })
}

/// The entries whose words `bitext` has.
fn keyed(entries: lexicon::Entries, bitext: &Bitext) -> Lexicon {
    let key = |side: usize, word: &Option<String>| {
        word.as_ref().map_or(Some(None), |word| {
            bitext.sides()[side].words().ranked().vocabulary.get(word).map(Some)
        })
    };
    Lexicon {
        entries: entries
            .iter()
            .filter_map(|(words, &p)| Some(([key(0, &words[0])?, key(1, &words[1])?], p)))
            .collect(),
    }
}

pub(super) fn with_labels(counts: &LabelCounts<'_>) -> LabelPrior<Overlap> {
    LabelPrior::new(Overlap { floor: HOPELESS }, counts, THRESHOLD)
}

/// Links a sample of the corpus once, to learn which labels go together.
pub(super) fn count_labels<'a>(
    corpus: &'a ParallelTreebank,
    bitext: &Bitext,
    model: &dyn WordModel,
    search: &dyn Search,
) -> LabelCounts<'a> {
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
    counts.reduce(LabelCounts::default, LabelCounts::merge)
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

    let mut summary = Summary { pairs: corpus.len(), ..Summary::default() };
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
