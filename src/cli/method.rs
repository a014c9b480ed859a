//! The options that say how links are found.

use crate::Failure;
use crate::console::{Console, count};
use std::path::PathBuf;
use treelink::corpus::{Bitext, ParallelTreebank};
use treelink::format::{Input, Output, lexicon};
use treelink::nodes::{Greedy, PublishedScore, Skip};
use treelink::pipeline::{self, AlignOptions, Scoring};

/// How links are found.
#[derive(clap::Args)]
#[group(id = "method")]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// How node pairs are scored [default: overlap]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    scorer: Option<Scorer>,

    /// On a tie between conflicting links, pass over 1: those links; 2: all links of their nodes
    /// [default: 2]
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    skip: Option<u8>,

    /// Link single words only after the phrases
    #[arg(long)]
    span1: bool,

    /// Tables for score1 or score2, as in Moses: P(target | source), then P(source | target)
    #[arg(long, num_args = 2, value_name = "FILE", requires = "scorer", action = clap::ArgAction::Set)]
    lexicons: Vec<PathBuf>,

    /// Write the two tables that score1 or score2 used
    #[arg(long, num_args = 2, value_name = "FILE", requires = "scorer", action = clap::ArgAction::Set)]
    save_lexicons: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scorer {
    /// The word-link mass that two nodes share, self-trained on labels
    Overlap,
    /// score1 of Tinsley et al. (2007)
    Score1,
    /// score2 of Tinsley et al. (2007)
    Score2,
}

impl Method {
    /// Whether any of these options was given.
    pub fn is_chosen(&self) -> bool {
        self.scorer.is_some() || self.skip.is_some() || self.span1
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.lexicons.iter()
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.save_lexicons.iter()
    }

    /// Aligns `corpus`, and returns the summary, with the outputs that are still to be committed.
    pub fn align(
        &self,
        corpus: &mut ParallelTreebank,
        console: &Console,
    ) -> Result<(String, Vec<Output>), Failure> {
        let mut options = AlignOptions::default();
        options.scoring = match self.scorer.unwrap_or(Scorer::Overlap) {
            Scorer::Overlap => Scoring::Overlap,
            Scorer::Score1 => Scoring::Published(PublishedScore::Score1),
            Scorer::Score2 => Scoring::Published(PublishedScore::Score2),
        };
        let skip = if self.skip == Some(1) { Skip::Tied } else { Skip::TiedNodes };
        options.search = Greedy { skip, span1: self.span1 };
        if options.scoring == Scoring::Overlap
            && self.inputs().chain(self.outputs()).next().is_some()
        {
            return Err(Failure::Usage("only --scorer score1 and score2 have lexicons".into()));
        }
        let bitext = Bitext::from_treebank(corpus);
        let mut tables = match &self.lexicons[..] {
            [forward, reverse] => {
                Some(lexicon::read([Input::open(forward)?, Input::open(reverse)?], &bitext)?)
            }
            _ => None,
        };
        let mut outputs: Vec<_> = self.outputs().map(Output::create).collect::<Result<_, _>>()?;
        let summary = pipeline::align_bitext(corpus, &bitext, &options, &mut tables, console);
        for ((given, output), tables) in outputs.iter_mut().enumerate().zip(tables.iter().cycle()) {
            lexicon::write(tables, &bitext, given, output)?;
        }

        let mut pairs = count(corpus.len(), "pair");
        if summary.empty_pairs > 0 {
            pairs += &format!(" ({} with an empty side)", summary.empty_pairs);
        }
        let share = 100.0 * summary.linked_nodes as f64 / summary.nodes.max(1) as f64;
        Ok((
            format!("{pairs}, {}, {share:.1}% of nodes linked", count(summary.links, "link")),
            outputs,
        ))
    }
}
