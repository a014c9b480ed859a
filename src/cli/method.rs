//! The options that say how node links are found.

use crate::console::{Console, count};
use crate::gold::Gold;
use crate::training::{self, WordSource};
use crate::{Failure, files};
use std::borrow::Borrow;
use std::path::PathBuf;
use treelink::corpus::ParallelTreebank;
use treelink::format::{Output, ReadOptions};
use treelink::nodes::{Exact, Greedy, PublishedScore, Skip};
use treelink::pipeline::{AlignOptions, Linker, Model, Role, Scoring, Summary, Words};

/// So many conflicts, or pairs, are named in a warning.
const NAMED: usize = 5;

/// How links are found.
#[derive(clap::Args)]
#[command(next_help_heading = "Node links")]
pub struct Method {
    /// Make only links that score above this; higher gives precision, lower gives recall
    /// [default: 0.38; with a side of plain text 0.15]
    #[arg(long, value_name = "SCORE", value_parser = files::share)]
    threshold: Option<f64>,

    /// Let a word be linked to several words, as a compound may be
    #[arg(long)]
    many_to_one: bool,

    /// How node pairs are scored [default: calibrated]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    scorer: Option<Scorer>,

    /// How links are picked [default: greedy]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    search: Option<Search>,

    /// The exact search gives its best so far after this many steps in a pair [default: 2000000]
    #[arg(long, value_name = "STEPS")]
    work_bound: Option<u64>,

    /// Score the rest again after each link is made
    #[arg(long)]
    rescore: bool,

    /// On a tie between conflicting links, pass over 1: those links; 2: all links of their nodes
    /// [default: 2]
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    skip: Option<u8>,

    /// Link single words only after the phrases, as the calibrated scorer always does between trees
    #[arg(long)]
    span1: bool,

    /// Choose among only the first N parses of each n-best list [default: all]
    #[arg(long, value_name = "N")]
    nbest: Option<std::num::NonZeroUsize>,

    /// What one unit of a parser's log probability is worth, in links [default: 0.2]
    #[arg(long, value_name = "WEIGHT", value_parser = weight)]
    parser_weight: Option<f64>,

    /// Also write the tables that the word links give, as Moses's lex.f2e and lex.e2f
    #[arg(long, num_args = 2, value_name = "FILE", action = clap::ArgAction::Set, conflicts_with = "model")]
    save_lexicons: Vec<PathBuf>,

    /// Keep these links, and find the rest around them
    #[arg(long, value_name = "FILE", help_heading = "Given links")]
    accepted: Option<PathBuf>,

    /// Never make these links
    #[arg(long, value_name = "FILE", help_heading = "Given links")]
    rejected: Option<PathBuf>,

    /// Also list the given links that conflict with each other
    #[arg(long, value_name = "FILE", help_heading = "Given links")]
    conflicts: Option<PathBuf>,

    #[command(flatten)]
    pub words: WordSource,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scorer {
    /// The chance that the link is right
    Calibrated,
    /// The word-link mass that two nodes share, self-trained on labels
    Overlap,
    /// score1 of Tinsley et al. (2007)
    Score1,
    /// score2 of Tinsley et al. (2007)
    Score2,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Search {
    /// The best link that is left, again and again
    Greedy,
    /// The well-formed set with the highest sum of scores
    Exact,
}

fn weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight| (0.0..=1e6).contains(weight));
    weight.ok_or("expected a number from 0 to 1000000")
}

impl Method {
    /// Whether any of these options was given.
    pub fn is_chosen(&self) -> bool {
        self.chooses_node_method() || self.words.is_chosen()
    }

    /// The same, without the options of the word model.
    pub fn chooses_node_method(&self) -> bool {
        self.options() != AlignOptions::default()
            || self.scorer.is_some()
            || self.search.is_some()
            || self.skip.is_some()
            || !self.save_lexicons.is_empty()
            || !self.can_stream()
    }

    /// Whether a saved model can align pairs as they arrive.
    pub fn can_stream(&self) -> bool {
        [&self.accepted, &self.rejected, &self.conflicts].iter().all(|file| file.is_none())
    }

    /// Whether it can learn a large corpus in parts.
    pub fn takes_parts(&self) -> bool {
        self.save_lexicons.is_empty() && !matches!(self.options().scoring, Scoring::Published(_))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.words.inputs().chain(&self.accepted).chain(&self.rejected)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.save_lexicons.iter().chain(&self.conflicts)
    }

    /// The saved model, if one is named. Also refuses options that do not go together.
    pub fn model(&self, console: &Console) -> Result<Option<Model>, Failure> {
        let (is_exact, scoring) = (self.search == Some(Search::Exact), self.options().scoring);
        Failure::if_any([
            (
                is_exact && (self.span1 || self.skip.is_some()),
                "--skip and --span1 are for the greedy search",
            ),
            (!is_exact && self.work_bound.is_some(), "--work-bound is for --search exact"),
            (
                (self.rescore || self.many_to_one) && matches!(scoring, Scoring::Published(_)),
                "--rescore and --many-to-one need word links, which score1 and score2 do not use",
            ),
        ])?;
        Ok(self.words.model(console)?)
    }

    pub fn options(&self) -> AlignOptions {
        let mut options = AlignOptions::default();
        options.scoring = match self.scorer.unwrap_or(Scorer::Calibrated) {
            Scorer::Calibrated => Scoring::Calibrated,
            Scorer::Overlap => Scoring::Overlap,
            Scorer::Score1 => Scoring::Published(PublishedScore::Score1),
            Scorer::Score2 => Scoring::Published(PublishedScore::Score2),
        };
        let skip = if self.skip == Some(1) { Skip::Tied } else { Skip::TiedNodes };
        options.search = Greedy { skip, span1: self.span1 };
        options.exact = (self.search == Some(Search::Exact))
            .then(|| self.work_bound.map_or(Exact::default(), |bound| Exact { bound }));
        (options.threshold, options.rescore) = (self.threshold, self.rescore);
        options.many_to_one = self.many_to_one;
        options.parses.limit = self.nbest.map_or(options.parses.limit, usize::from);
        options.parses.parser_weight = self.parser_weight.unwrap_or(options.parses.parser_weight);
        options
    }

    /// Puts the accepted and the rejected links into `corpus`.
    pub fn attach(&self, corpus: &mut ParallelTreebank, console: &Console) -> Result<(), Failure> {
        for (file, role) in [(&self.accepted, Role::Accepted), (&self.rejected, Role::Rejected)] {
            if let Some(path) = file {
                files::read_annotation(path, corpus, console)?.attach(corpus, role)?;
            }
        }
        Ok(())
    }

    /// [`Method::attach`], and then [`Method::learn`].
    pub fn linker<'a>(
        &self,
        corpus: &mut ParallelTreebank,
        read: ReadOptions,
        model: Option<impl Borrow<Model> + Send + Sync + 'a>,
        console: &Console,
    ) -> Result<Linker<'a>, Failure> {
        self.attach(corpus, console)?;
        self.learn(corpus, read, model, console)
    }

    /// Learns what there is to learn. `model` is that of [`Method::model`], owned or borrowed.
    pub fn learn<'a>(
        &self,
        corpus: &ParallelTreebank,
        read: ReadOptions,
        model: Option<impl Borrow<Model> + Send + Sync + 'a>,
        console: &Console,
    ) -> Result<Linker<'a>, Failure> {
        let options = self.options();
        let mut trees = corpus.sides().iter().flat_map(|side| &side.trees);
        if matches!(options.scoring, Scoring::Published(_)) && trees.any(|tree| tree.is_string()) {
            return Err(Failure::Usage(
                "score1 and score2 need trees, but a side is plain text".into(),
            ));
        }
        if let Some(model) = model {
            return Ok(Linker::with_model(model, corpus, &options)?);
        }
        let given = self
            .words
            .given_links(corpus.len(), |pair| corpus.trees(pair).map(|tree| tree.word_count()))?;
        let training = self.words.training.settings(read);
        let words = given.as_deref().map_or(Words::Train(&training), Words::Given);
        Ok(Linker::train(corpus, words, &options, console)?)
    }

    /// [`Method::linker`], with the scorer fitted to `gold` if that is given.
    pub fn learning_linker<'a>(
        &self,
        corpus: &mut ParallelTreebank,
        read: ReadOptions,
        model: Option<&'a Model>,
        gold: &Gold,
        console: &Console,
    ) -> Result<Linker<'a>, Failure> {
        if gold.is_chosen() && self.options().scoring != Scoring::Calibrated {
            return Err(Failure::Usage("--gold fits the calibrated scorer, and no other".into()));
        }
        if gold.is_chosen() && self.accepted.is_some() {
            let advice = "put the accepted links into the gold, or learn first with `train --gold`";
            return Err(Failure::Usage(format!(
                "--gold would take --accepted for whole pairs; {advice}"
            )));
        }
        let corrected = gold.attach(corpus, console)?;
        let mut linker = self.linker(corpus, read, model, console)?;
        if gold.is_chosen() {
            linker.learn(corpus, &corrected);
        }
        Ok(linker)
    }

    /// Aligns `corpus`, and returns the summary, with the outputs that are still to be committed.
    pub fn align(
        &self,
        corpus: &mut ParallelTreebank,
        read: ReadOptions,
        model: Option<&Model>,
        console: &Console,
    ) -> Result<(String, Vec<Output>), Failure> {
        self.align_by(corpus, console, |corpus| self.linker(corpus, read, model, console))
    }

    /// [`Method::align`], with a linker that is made once the outputs are known to be writable.
    pub fn align_by<'a>(
        &self,
        corpus: &mut ParallelTreebank,
        console: &Console,
        linker: impl FnOnce(&mut ParallelTreebank) -> Result<Linker<'a>, Failure>,
    ) -> Result<(String, Vec<Output>), Failure> {
        let mut outputs: Vec<_> = self.outputs().map(Output::create).collect::<Result<_, _>>()?;
        let linker = linker(corpus)?;
        let summary = linker.align(corpus, console);
        let (lexicons, conflicts) = outputs.split_at_mut(self.save_lexicons.len());
        if !lexicons.is_empty() {
            training::write_lexicons(&linker.glossary(), true, lexicons)?;
        }
        for output in conflicts {
            output.write_items(summary.conflicts.len(), |n, out| {
                let (pair, [first, second]) = &summary.conflicts[n];
                *out += &format!("{}\t{first}\t{second}\n", pair + 1);
            })?;
        }
        warn(&summary, console);
        files::abandon(linker);
        Ok((describe(&summary), outputs))
    }
}

/// Names the given links that conflict, and the pairs in which the search was cut short.
pub fn warn(summary: &Summary, console: &Console) {
    for (pair, [first, second]) in summary.conflicts.iter().take(NAMED) {
        console.report(format_args!(
            "warning: in pair {}, the given links {first} and {second} conflict; both are kept",
            pair + 1
        ));
    }
    if summary.conflicts.len() > NAMED {
        let more = count(summary.conflicts.len() - NAMED, "more such conflict");
        console.report(format_args!("warning: and {more}; --conflicts FILE lists them all"));
    }
    if !summary.cut_short.is_empty() {
        let named = summary.cut_short.iter().take(NAMED).map(|pair| (pair + 1).to_string());
        let more = summary.cut_short.get(NAMED).map(|_| "…".into());
        console.report(format_args!(
            "warning: the search reached its work bound in {} ({}), whose links are the best found \
             and not proved to be the best; see --work-bound",
            count(summary.cut_short.len(), "pair"),
            named.chain(more).collect::<Vec<_>>().join(", ")
        ));
    }
}

pub fn describe(summary: &Summary) -> String {
    let mut pairs = count(summary.pairs, "pair");
    if summary.empty_pairs > 0 {
        pairs += &format!(" ({} with an empty side)", summary.empty_pairs);
    }
    if summary.induced_trees > 0 {
        pairs += &format!(", {} induced from plain text", count(summary.induced_trees, "tree"));
    }
    if summary.later_parses > 0 {
        pairs += &format!(", {} chosen over the first", count(summary.later_parses, "parse"));
    }
    let share = 100.0 * summary.linked_nodes as f64 / summary.nodes.max(1) as f64;
    format!("{pairs}, {}, {share:.1}% of nodes linked", count(summary.links, "link"))
}
