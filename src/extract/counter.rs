//! Collecting the occurrences of rules in a corpus, on all threads.

use super::compose::Nest;
use super::cut::{Cutter, Site, Style};
use super::linked::Skipped;
use super::record::{Names, UNIT};
use super::sentence::{Interned, Pair};
use super::settings::{Kind, Settings, bound};
use super::sort::{Sink, Sorter};
use super::{Pruning, frontier, hiero, linked, phrase_pairs};
use crate::corpus::{LinkCounts, MAX_WORDS, ParallelText, ParallelTreebank, WordLink};
use crate::format::tables::TableFormat;
use crate::format::{Notes, Output};
use crate::tree::Yields;
use crate::{Error, Progress, Result};
use rayon::prelude::*;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// So many pairs are interned at a time.
const BATCH: usize = 1 << 13;

/// Linked pairs. Those that are oversize give no rules.
#[derive(Debug, Clone, Copy)]
pub enum Pairs<'a> {
    /// Trees, with the links that they hold.
    Trees(&'a ParallelTreebank),
    /// Sentences, and word links that lie within them.
    Text(&'a ParallelText, &'a [Vec<WordLink>]),
}

impl Pairs<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Trees(corpus) => corpus.len(),
            Self::Text(text, _) => text.len(),
        }
    }

    fn is_oversize(&self, pair: usize) -> bool {
        match self {
            Self::Trees(corpus) => corpus.oversize(pair).is_some(),
            Self::Text(text, _) => text.lengths(pair).iter().any(|&words| words > MAX_WORDS),
        }
    }

    fn word_links(&self, pair: usize) -> &[WordLink] {
        match self {
            Self::Trees(corpus) => &corpus.links()[pair].words,
            Self::Text(_, links) => &links[pair],
        }
    }

    /// About how many bytes they take, with the vocabularies and word tables that come of them.
    pub fn memory(&self) -> usize {
        let of_pair = |pair: usize| match self {
            Self::Trees(corpus) => {
                let nodes: usize = corpus.trees(pair).iter().map(|tree| tree.len()).sum();
                300 + 28 * nodes + 40 * corpus.links()[pair].nodes.len()
            }
            Self::Text(text, _) => 100 + 8 * text.lengths(pair).iter().sum::<usize>(),
        };
        (0..self.len()).map(|pair| of_pair(pair) + 8 * self.word_links(pair).len()).sum()
    }
}

/// What a job may use up.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// The bytes for sorting. What does not fit goes to temporary files.
    pub memory: usize,
    /// Where those go.
    pub folder: PathBuf,
    /// A corpus with more occurrences of composed rules or fragments is refused.
    pub max_rules: u64,
}

impl Default for Resources {
    fn default() -> Self {
        Self { memory: 3 << 29, folder: std::env::temp_dir(), max_rules: 50_000_000 }
    }
}

/// Counts the rules of a corpus, which may come in parts.
#[derive(Debug)]
pub struct Counter {
    pub(super) settings: Settings,
    pub(super) style: Style,
    pub(super) names: [Names; 2],
    pub(super) word_counts: LinkCounts,
    pub(super) sorter: Sorter,
    pub(super) pairs: usize,
    format: TableFormat,
    skipped: Skipped,
    composed: f64,
    max_rules: u64,
}

/// Some pairs, with their words interned.
struct Batch<'a> {
    corpus: Pairs<'a>,
    /// Those that are not oversize.
    pairs: Vec<usize>,
    sides: [Interned; 2],
    settings: &'a Settings,
}

impl Counter {
    /// Keeps what `format` shows, and counts as one the rules that it cannot tell apart.
    pub fn new(settings: Settings, format: TableFormat, resources: &Resources) -> Result<Self> {
        let settings = settings.resolved()?;
        let style = Style {
            layout: format.narrow(settings.layout())?,
            partners: settings.kind == Kind::Hiero && settings.syntax.is_some(),
            word_links: format.shows_word_links(),
        };
        Ok(Self {
            settings,
            style,
            names: Default::default(),
            word_counts: LinkCounts::default(),
            // One sorter is filled while another is emptied, and each may overshoot a little.
            sorter: Sorter::new((resources.memory / 3).max(1 << 16), resources.folder.clone()),
            pairs: 0,
            format,
            skipped: Skipped::default(),
            composed: 0.0,
            max_rules: resources.max_rules,
        })
    }

    /// With the defaults filled in.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of pairs so far.
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// What has given no rule so far.
    pub fn skipped(&self) -> Skipped {
        self.skipped
    }

    /// Counts the rules of one part.
    pub fn add(&mut self, corpus: Pairs<'_>, progress: &dyn Progress) -> Result<()> {
        if matches!(corpus, Pairs::Text(..)) && self.settings.uses_trees().contains(&true) {
            return Err(Error::Job("these rules need trees".into()));
        }
        let starts = (0..corpus.len()).step_by(BATCH);
        let ranges = starts.map(|start| start..corpus.len().min(start + BATCH));
        if self.settings.limits.depth.is_some_and(|depth| depth > 1) {
            self.check_size(corpus, ranges.clone())?;
        }
        progress.begin("counting rules", Some(corpus.len()));
        let [ill_formed, discontinuous] = [0, 0].map(AtomicUsize::new);
        let too_many = AtomicUsize::new(usize::MAX);
        for range in ranges {
            let batch = Batch::new(corpus, range.clone(), &self.settings, &mut self.names);
            let extract = |(pair, cutter): &mut (Pair, Cutter), n: usize, sink: &mut Sink<'_>| {
                let number = self.pairs + batch.pairs[n] + 1;
                if number > too_many.load(Relaxed) {
                    return;
                }
                cutter.style = self.style;
                cutter.example = (self.settings.examples > 0).then_some(number as u64);
                let (nest, skipped) = batch.load(n, pair);
                ill_formed.fetch_add(skipped.ill_formed, Relaxed);
                discontinuous.fetch_add(skipped.discontinuous, Relaxed);
                if cut_rules(pair, &nest, &self.settings, cutter, sink).is_break() {
                    too_many.fetch_min(number, Relaxed);
                }
            };
            let count_words = || {
                for (n, &pair) in batch.pairs.iter().enumerate().filter(|_| self.style.word_links) {
                    let words = batch.sides.each_ref().map(|side| side.get(n)[0]);
                    self.word_counts.count(words, corpus.word_links(pair));
                }
            };
            rayon::join(count_words, || self.sorter.fill(batch.pairs.len(), extract)).1?;
            if let pair @ ..usize::MAX = too_many.load(Relaxed) {
                return Err(Error::Job(format!(
                    "one phrase of pair {pair} gives over {} rules; lower --max-span, --max-gaps or \
                     --max-length",
                    hiero::MAX_RULES
                )));
            }
            progress.advance(range.len());
        }
        self.pairs += corpus.len();
        self.skipped.ill_formed += ill_formed.into_inner();
        self.skipped.discontinuous += discontinuous.into_inner();
        Ok(())
    }

    /// Writes the rules of all parts. Returns their number, and what the format could not carry.
    /// Counts for merging are never pruned.
    pub fn write(
        self,
        pruning: &Pruning,
        output: &mut Output,
        progress: &dyn Progress,
    ) -> Result<(usize, Notes)> {
        match self.format {
            TableFormat::Counts => Ok((self.write_shard(output)?, Notes::default())),
            format => self.finish(pruning, progress)?.write(format, output, progress),
        }
    }

    /// Composed rules grow exponentially with a node's linked children, so they are counted before
    /// any is made.
    fn check_size(
        &mut self,
        corpus: Pairs<'_>,
        ranges: impl Iterator<Item = Range<usize>>,
    ) -> Result<()> {
        let mut largest = (0.0, 0);
        for range in ranges {
            let batch = Batch::new(corpus, range, &self.settings, &mut self.names);
            let count = |pair: &mut Pair, n| batch.load(n, pair).0.count();
            let counts: Vec<_> =
                (0..batch.pairs.len()).into_par_iter().map_init(Pair::default, count).collect();
            for (rules, pair) in counts.into_iter().zip(batch.pairs) {
                self.composed += rules;
                if rules > largest.0 {
                    largest = (rules, self.pairs + pair + 1);
                }
            }
        }
        tracing::info!(occurrences = self.composed, "counted ahead");
        if self.composed <= self.max_rules as f64 {
            return Ok(());
        }
        let figure =
            |n: f64| if n < 1e15 { format!("{n}") } else { format!("{:.2e}", n.min(f64::MAX)) };
        Err(Error::Job(format!(
            "link depth {} gives {} rules, over the limit of {}; pair {} alone gives {}. Lower \
             --depth, set --max-gaps or --max-length, or raise --max-rules",
            bound(self.settings.limits.depth),
            figure(self.composed),
            self.max_rules,
            largest.1,
            figure(largest.0),
        )))
    }
}

impl<'a> Batch<'a> {
    fn new(
        corpus: Pairs<'a>,
        range: Range<usize>,
        settings: &'a Settings,
        [source, target]: &mut [Names; 2],
    ) -> Self {
        let pairs: Vec<_> = range.filter(|&pair| !corpus.is_oversize(pair)).collect();
        let intern = |side: usize, names: &mut Names| {
            let mut interned = Interned::default();
            for &pair in &pairs {
                match corpus {
                    Pairs::Text(text, _) => {
                        interned.push(text.sides[side].forms(pair), None, names)
                    }
                    Pairs::Trees(trees) => {
                        let tree = trees.trees(pair)[side];
                        let words = tree.words().map(|word| tree.word(word));
                        interned.push(words, settings.uses_trees()[side].then_some(tree), names);
                    }
                }
            }
            interned
        };
        let sides = rayon::join(|| intern(0, source), || intern(1, target)).into();
        Self { corpus, pairs, sides, settings }
    }

    /// Puts its pair `n` in `pair`, and returns the links that its rules are composed of, if any.
    fn load(&self, n: usize, pair: &mut Pair) -> (Nest, Skipped) {
        let (number, trees) = (self.pairs[n], self.settings.uses_trees());
        let linked = match self.corpus {
            Pairs::Trees(corpus) => {
                Some((corpus.trees(number).map(Yields::new), &corpus.links()[number].nodes))
            }
            Pairs::Text(..) => None,
        };
        for side in 0..2 {
            let yields = linked.as_ref().filter(|_| trees[side]).map(|(yields, _)| &yields[side]);
            pair.sides[side].load(self.sides[side].get(n), yields);
        }
        pair.link(self.corpus.word_links(number));
        let discontinuous = pair.sides.iter().map(|side| side.discontinuous).sum();
        let (links, skipped) = match (self.settings.kind, linked) {
            (kind, Some((yields, given))) if kind.uses_node_links() => {
                linked::links(pair, &yields, given)
            }
            (Kind::Ghkm, _) => (
                frontier::links(pair, usize::from(trees[1])),
                Skipped { ill_formed: 0, discontinuous },
            ),
            _ => (Vec::new(), Skipped { ill_formed: 0, discontinuous }),
        };
        (Nest::new(links, self.settings.limits), skipped)
    }
}

fn cut_rules(
    pair: &Pair,
    nest: &Nest,
    settings: &Settings,
    cutter: &mut Cutter,
    sink: &mut Sink<'_>,
) -> ControlFlow<()> {
    cutter.mark(pair, nest.links.iter().map(|link| &link.site));
    let mut keep = |root: &Site, gaps: &[Site], units: u64| {
        sink.push(cutter.cut(pair, root, gaps, units.max(1)));
    };
    let mut sites = Vec::new();
    let keep_linked = |root: usize, gaps: &[usize]| {
        sites.clear();
        sites.extend(gaps.iter().map(|&gap| nest.links[gap].site));
        let links = std::iter::once(&root).chain(gaps).filter(|_| settings.by_score);
        let share: f64 = links.map(|&link| nest.links[link].score).product();
        keep(&nest.links[root].site, &sites, (share * UNIT as f64).round() as u64);
    };
    match (settings.kind, settings.limits.depth) {
        (Kind::Phrase, _) => {
            phrase_pairs(pair.lengths(), &pair.links, bound(settings.limits.length), |spans| {
                keep(&Site::unlabelled(spans), &[], UNIT);
            })
        }
        // The rules of one phrase pair share a count of 1.
        (Kind::Hiero, _) => {
            hiero::rules(pair, settings, |root, gaps, rules| keep(root, gaps, UNIT / rules))?
        }
        (Kind::Lexical, _) => nest.whole(keep_linked),
        (_, None) => nest.shallow(keep_linked),
        (_, Some(_)) => nest.composed(keep_linked),
    }
    ControlFlow::Continue(())
}
