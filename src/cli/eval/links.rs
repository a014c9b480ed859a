//! `treelink eval links`

use crate::Failure;
use crate::console::Console;
use crate::files::{self, Corpus};
use std::path::PathBuf;
use treelink::eval::{self, Punctuation, Tally};
use treelink::format::Output;

/// Precision, recall and F of node links: all, lexical (one side is one word) and non-lexical
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Links {
    #[command(flatten)]
    corpus: Corpus,

    /// The right links, one line for each pair
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,

    /// The links to measure [default: those that the input holds]
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,

    /// Count punctuation like any word, and do not trim it from the edges of spans
    #[arg(long)]
    keep_punctuation: bool,

    /// Print one JSON object, with shares between 0 and 1
    #[arg(long)]
    json: bool,

    /// Where the figures go
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

const EXAMPLES: &str = "\
Examples:
  treelink eval links source.penn target.penn --gold gold.links --links links.txt
  treelink eval links aligned.jsonl --gold gold.links --json";

impl Links {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        let inputs = || self.corpus.paths.iter().chain(&self.links).chain([&self.gold]);
        files::check_distinct(inputs(), [])?;
        let collection = files::load(&self.corpus.paths, &self.corpus.options(), console)?;
        if self.links.is_none() && !collection.has_links {
            return Err(Failure::Usage("name the links to measure with --links FILE".into()));
        }
        files::check_distinct(inputs().chain(files::read_from(&collection)), [&self.output])?;
        let (mut output, mut corpus) = (Output::create(&self.output)?, collection.corpus);
        let gold = files::read_links(&self.gold, &corpus)?;
        let predicted = match &self.links {
            Some(path) => files::read_links(path, &corpus)?,
            None => corpus
                .links_mut()
                .iter_mut()
                .map(|links| std::mem::take(&mut links.nodes))
                .collect(),
        };
        let punctuation = if self.keep_punctuation { Punctuation::Keep } else { Punctuation::Trim };
        let scores = eval::score_links(&corpus, &gold, &predicted, punctuation);
        let rows = [
            ("all", scores.all()),
            ("lexical", scores.lexical),
            ("non-lexical", scores.non_lexical),
        ];
        console.clear();
        output.write(&if self.json { json(rows) } else { table(rows) })?;
        Ok(output.commit()?)
    }
}

fn table(rows: [(&str, Tally); 3]) -> String {
    let lines = rows.map(|(name, tally)| {
        let Tally { gold, predicted, correct } = tally;
        let [p, r, f] =
            [tally.precision(), tally.recall(), tally.f_score()].map(|share| 100.0 * share);
        format!("{name:11} {p:9.1} {r:7.1} {f:6.1} {gold:9} {predicted:9} {correct:9}\n")
    });
    format!(
        "links       precision  recall      F      gold predicted   correct\n{}",
        lines.concat()
    )
}

fn json(rows: [(&str, Tally); 3]) -> String {
    let classes = rows.map(|(name, tally)| {
        let figures = serde_json::json!({
            "precision": tally.precision(), "recall": tally.recall(), "f": tally.f_score(),
            "gold": tally.gold, "predicted": tally.predicted, "correct": tally.correct,
        });
        (name, figures)
    });
    format!("{}\n", serde_json::Value::from_iter(classes))
}
