//! `treelink align`

use crate::console::{Console, count};
use crate::files::{self, Corpus};
use crate::{Failure, is_closed_pipe, rules};
use std::path::PathBuf;
use treelink::corpus::{MAX_DEPTH, MAX_WORDS, ParallelTreebank};
use treelink::extract::RuleKind;
use treelink::format::{Output, jsonl, links};
use treelink::nodes::{Greedy, PublishedScore, Skip};
use treelink::pipeline::{self, AlignOptions, Scoring};

/// Link the nodes of two treebanks that translate each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    corpus: Corpus,

    /// Where the links go; a name in .gz is compressed
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// The format of the links [default: jsonl if FILE ends so, else links]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,

    /// Also write the synchronous rules that the links license
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    #[command(flatten)]
    method: Method,
}

const EXAMPLES: &str = "\
Examples:
  treelink align source.penn target.penn -o links.txt --rules rules.txt
  treelink align source.penn.gz target.penn.gz --to jsonl -o aligned.jsonl.gz
  treelink align source.penn target.penn --scorer score2 --skip 2 --span1";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One line for each pair: s0:s1-t0:t1=SCORE, in word offsets
    Links,
    /// One JSON object for each pair, with its trees, word links and node links
    Jsonl,
}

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

    /// Aligns `corpus`, and returns the summary.
    pub fn align(&self, corpus: &mut ParallelTreebank, console: &Console) -> String {
        let mut options = AlignOptions::default();
        options.scoring = match self.scorer.unwrap_or(Scorer::Overlap) {
            Scorer::Overlap => Scoring::Overlap,
            Scorer::Score1 => Scoring::Published(PublishedScore::Score1),
            Scorer::Score2 => Scoring::Published(PublishedScore::Score2),
        };
        let skip = if self.skip == Some(1) { Skip::Tied } else { Skip::TiedNodes };
        options.search = Greedy { skip, span1: self.span1 };
        let summary = pipeline::align(corpus, &options, console);

        let mut pairs = count(corpus.len(), "pair");
        if summary.empty_pairs > 0 {
            pairs += &format!(" ({} with an empty side)", summary.empty_pairs);
        }
        let share = 100.0 * summary.linked_nodes as f64 / summary.nodes.max(1) as f64;
        format!("{pairs}, {}, {share:.1}% of nodes linked", count(summary.links, "link"))
    }
}

/// Names each pair that is too large to align or to give rules.
pub fn warn_of_oversize(corpus: &ParallelTreebank, console: &Console) {
    for tree in (0..corpus.len()).filter_map(|pair| corpus.oversize(pair)) {
        let side = &corpus.sides()[tree.side];
        let excess = match tree.words > MAX_WORDS {
            true => format!("has {} words, over the limit of {MAX_WORDS}", tree.words),
            false => format!("has a depth of {}, over the limit of {MAX_DEPTH}", tree.depth),
        };
        let (name, line, pair) = (&side.name, side.line(tree.pair), tree.pair + 1);
        console.report(format_args!(
            "warning: {name}:{line}: pair {pair} is left out: this tree {excess}"
        ));
    }
}

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        files::check_distinct(self.corpus.paths(), self.rules.iter().chain([&self.output]))?;
        let mut output = Output::create(&self.output)?;
        let mut rules_output = self.rules.as_ref().map(Output::create).transpose()?;
        let mut corpus = self.corpus.read(console)?;
        warn_of_oversize(&corpus, console);
        let mut summary = self.method.align(&mut corpus, console);
        if let Some(output) = &mut rules_output {
            summary +=
                &format!(", {}", rules::write(&corpus, RuleKind::Synchronous, output, console)?);
        }

        console.clear();
        let format = self.format();
        let written = output.write_items(corpus.len(), |pair, out| match format {
            Format::Links => links::write(corpus.trees(pair), &corpus.links()[pair].nodes, out),
            Format::Jsonl => jsonl::write(corpus.trees(pair), &corpus.links()[pair], out),
        });
        // Neither file is replaced unless both were written. A reader that has seen enough of the
        // links still gets its rules.
        if written.as_ref().err().is_none_or(is_closed_pipe) {
            rules_output.map(Output::commit).transpose()?;
        }
        written?;
        output.commit()?;
        console.summary(summary);
        files::abandon(corpus);
        Ok(())
    }

    fn format(&self) -> Format {
        let name = self.output.to_string_lossy().to_lowercase();
        let by_name = name.trim_end_matches(".gz").ends_with(".jsonl").then_some(Format::Jsonl);
        self.to.or(by_name).unwrap_or(Format::Links)
    }
}
