//! The options that say how node links are found.

use crate::Failure;
use crate::console::{Console, count};
use crate::training::{self, WordSource};
use std::path::PathBuf;
use treelink::corpus::ParallelTreebank;
use treelink::format::Output;
use treelink::nodes::{Greedy, PublishedScore, Skip};
use treelink::pipeline::{self, AlignOptions, Aligner, Model, Scoring, Summary, Words};

/// How links are found.
#[derive(clap::Args)]
#[command(next_help_heading = "Node links")]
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

    /// Also write the tables that the word links give, as Moses's lex.f2e and lex.e2f
    #[arg(long, num_args = 2, value_name = "FILE", action = clap::ArgAction::Set, conflicts_with = "model")]
    save_lexicons: Vec<PathBuf>,

    #[command(flatten)]
    pub words: WordSource,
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
        self.chooses_node_method() || self.words.is_chosen()
    }

    /// The same, without the options of the word model.
    pub fn chooses_node_method(&self) -> bool {
        self.scorer.is_some() || self.skip.is_some() || self.span1 || !self.save_lexicons.is_empty()
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.words.inputs()
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.save_lexicons.iter()
    }

    pub fn model(&self) -> treelink::Result<Option<Model>> {
        self.words.model()
    }

    pub fn options(&self) -> AlignOptions {
        let mut options = AlignOptions::default();
        options.scoring = match self.scorer.unwrap_or(Scorer::Overlap) {
            Scorer::Overlap => Scoring::Overlap,
            Scorer::Score1 => Scoring::Published(PublishedScore::Score1),
            Scorer::Score2 => Scoring::Published(PublishedScore::Score2),
        };
        let skip = if self.skip == Some(1) { Skip::Tied } else { Skip::TiedNodes };
        options.search = Greedy { skip, span1: self.span1 };
        options
    }

    /// Aligns `corpus`, and returns the summary, with the outputs that are still to be committed.
    pub fn align(
        &self,
        corpus: &mut ParallelTreebank,
        read: treelink::format::ReadOptions,
        model: Option<&Model>,
        console: &Console,
    ) -> Result<(String, Vec<Output>), Failure> {
        if let Some(model) = model {
            return Ok((
                describe(&Aligner::new(model, &self.options()).align(corpus, console)?),
                Vec::new(),
            ));
        }
        let mut outputs: Vec<_> = self.outputs().map(Output::create).collect::<Result<_, _>>()?;
        let given = self
            .words
            .given_links(corpus.len(), |pair| corpus.trees(pair).map(|tree| tree.word_count()))?;
        let training = self.words.training.settings(read);
        let words = given.as_deref().map_or(Words::Train(&training), Words::Given);
        let aligned = pipeline::align_with(corpus, words, &self.options(), console)?;
        if !outputs.is_empty() {
            training::write_lexicons(&aligned.glossary(), true, &mut outputs)?;
        }
        Ok((describe(&aligned.summary), outputs))
    }
}

pub fn describe(summary: &Summary) -> String {
    let mut pairs = count(summary.pairs, "pair");
    if summary.empty_pairs > 0 {
        pairs += &format!(" ({} with an empty side)", summary.empty_pairs);
    }
    let share = 100.0 * summary.linked_nodes as f64 / summary.nodes.max(1) as f64;
    format!("{pairs}, {}, {share:.1}% of nodes linked", count(summary.links, "link"))
}
