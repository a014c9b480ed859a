//! `treelink words`

use crate::{Failure, stream};

use crate::console::{Console, count};
use crate::files::{self, Sentences};
use crate::training::WordSource;
use std::path::PathBuf;
use treelink::corpus::{MAX_WORDS, ParallelText, SOURCE, TARGET};
use treelink::format::{Output, Source};
use treelink::pipeline::{self, Learner, Linking, WordWriter, Words};
use treelink::words::Heuristic;
use treelink::{Progress, Result};

/// Link the words of sentences that translate each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("word_links", |argument| argument.hide(true)))]
pub struct Arguments {
    #[command(flatten)]
    sentences: Sentences,

    /// Where the links go: one line for each pair, with i-j from 0 and the source first
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// Write each link with its posterior, as i-j=0.9731
    #[arg(long)]
    posteriors: bool,

    /// Also write a score from 0 to 1 for each pair; pairs that are no translations score low
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,

    /// Link where the mean posterior of the two directions is above this
    #[arg(long, value_name = "P", value_parser = files::share, group = "linking")]
    threshold: Option<f64>,

    /// Write one direction alone
    #[arg(long, group = "linking", ignore_case = true)]
    direction: Option<Direction>,

    /// Symmetrise the two directions' own links in this way
    #[arg(long, value_name = "METHOD", group = "linking", ignore_case = true)]
    combine: Option<Heuristic>,

    #[command(flatten)]
    source: WordSource,
}

const EXAMPLES: &str = "\
Examples:
  treelink words corpus.en corpus.fr -o corpus.align
  treelink words corpus.en-fr --scores scores.txt --posteriors
  treelink words corpus.en corpus.fr --schedule 1:5,hmm:5,3:3,4:3 --combine grow-diag-final-and
  cat new.en-fr | treelink words - --model en-fr.model";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    /// Each target word has at most one link
    Forward,
    /// Each source word has at most one link
    Reverse,
}

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        let inputs = || self.sentences.corpus.paths.iter().chain(self.source.inputs());
        let outputs = || self.scores.iter().chain([&self.output]);
        files::check_distinct(inputs(), outputs())?;
        let scores = self.scores.as_ref().map(Output::create).transpose()?;
        let mut writer = WordWriter {
            linking: self.linking(),
            posteriors: self.posteriors,
            links: Output::create(&self.output)?,
            scores,
        };
        let (paths, options) = (&self.sentences.corpus.paths, self.sentences.corpus.options());
        let (saved, mut pairs, mut links) = (self.source.model(console)?, 0, 0);
        let training = self.source.training.settings(options.read);
        let mut learner = saved.is_none().then(|| Learner::new(&training, console)).transpose()?;
        let mut align = |text: ParallelText| -> Result<()> {
            warn_of_long_pairs(&text, pairs, console);
            let size = text.len();
            let given = self.source.given_links(size, |pair| text.lengths(pair))?;
            links += if let Some(model) = &saved {
                let bitext = model.bitext(text)?;
                writer.write(&model.words().on(&bitext), &bitext, size)?
            } else {
                let (bitext, model) = match (&mut learner, &given) {
                    (Some(learner), None) => learner.learn(text, console)?,
                    _ => Words::Given(&given.unwrap_or_default()).posteriors(text, console)?,
                };
                console.clear();
                writer.write(&model, &bitext, size)?
            };
            pairs += size;
            console.advance(size);
            Ok(())
        };
        if saved.is_some() && self.is_text()? {
            console.beside(&self.output).begin("linking words", None);
            pipeline::stream_text(paths, &options, self.sentences.text, align)?;
        } else if saved.is_some() && pipeline::can_stream(paths, &options) {
            stream::trees(paths, &options, console, |trees| {
                align(ParallelText::from_treebank(&trees))
            })?;
        } else {
            let loaded = self.sentences.load_first(self.source.part_sizes(), console)?;
            files::check_distinct(loaded.trees.iter().flat_map(files::read_from), outputs())?;
            let mut before = 0;
            loaded.each_part(console, |text, trees| {
                trees
                    .filter(|_| before > 0)
                    .into_iter()
                    .for_each(|part| files::warn_of_trees(&part, before, console));
                before += text.len();
                align(text)
            })?;
        }
        Output::commit_all(writer.scores.into_iter().chain([writer.links]))?;
        self.source.suggest_encoder(pairs, console);
        console.summary(format_args!("{}, {}", count(pairs, "pair"), count(links, "link")));
        Ok(())
    }

    /// A pipe cannot be looked into without waiting for it, so it is text unless `--from` says otherwise.
    fn is_text(&self) -> Result<bool> {
        let (first, options) =
            (&self.sentences.corpus.paths[0], self.sentences.corpus.options().read);
        let holds_trees = first.is_dir()
            || options.format.is_some()
            || (first.is_file() && Source::open(first, options)?.is_recognised());
        Ok(self.sentences.text || !holds_trees)
    }

    fn linking(&self) -> Linking {
        match (self.threshold, self.direction, self.combine) {
            (Some(threshold), ..) => Linking::Above(threshold as f32),
            (_, Some(Direction::Forward), _) => Linking::Directed(SOURCE),
            (_, Some(Direction::Reverse), _) => Linking::Directed(TARGET),
            (.., Some(method)) => Linking::Combined(method),
            _ => Linking::Default,
        }
    }
}

/// `before` pairs came before those of `text`.
pub fn warn_of_long_pairs(text: &ParallelText, before: usize, console: &Console) {
    for (pair, words) in (0..text.len()).filter_map(|pair| {
        Some((pair, text.lengths(pair).into_iter().find(|&words| words > MAX_WORDS)?))
    }) {
        let line = before + pair + 1;
        console.report(format_args!(
            "warning: line {line} is left out: it has {words} words, over the limit of {MAX_WORDS}"
        ));
    }
}
