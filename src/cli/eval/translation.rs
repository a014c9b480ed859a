//! `treelink eval translation`

use crate::console::{Console, count};
use crate::options::Decoding;
use crate::{Failure, files};
use std::path::PathBuf;
use treelink::eval::translation::{
    Bootstrap, Estimate, Language, Metric, References, Settings, Statistics, Tokenizer,
};
use treelink::format::Output;
use treelink::format::translations::{self, Translated};
use treelink::{Error, Result};

/// BLEU, chrF, NIST, METEOR, WER, PER and coverage of translations, with a paired bootstrap
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A sentence on each line, or what `translate --json` wrote, which also gives the coverage. Any
    /// further system is compared with the first
    #[arg(required = true, value_name = "TRANSLATION")]
    systems: Vec<PathBuf>,

    /// The right translations; repeat it for several of each sentence
    #[arg(long, visible_alias = "gold", value_name = "FILE", required = true)]
    reference: Vec<PathBuf>,

    /// How sentences are cut into words
    #[arg(long, value_name = "HOW", default_value = "13a", ignore_case = true)]
    tokenize: Tokenizer,

    /// Ignore case, as METEOR always does
    #[arg(long)]
    lowercase: bool,

    /// Let METEOR also match the stems of this language, such as es
    #[arg(long, value_name = "LANGUAGE")]
    stems: Option<Language>,

    #[command(flatten)]
    decoding: Decoding,

    /// How many corpora the bootstrap draws
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    samples: u32,

    /// Print one JSON object for each system
    #[arg(long)]
    json: bool,

    /// Where the figures go
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

const EXAMPLES: &str = "\
All figures but NIST are percentages, and the intervals are 95% ones.

Examples:
  treelink rules aligned.jsonl --kind fragment -o fragments.txt
  treelink translate --rules fragments.txt test.en -o output.txt
  treelink translate --rules fragments.txt test.en --choose shortest --json -o shortest.json
  treelink eval translation output.txt --reference test.fr
  treelink eval translation output.txt shortest.json --reference test.fr --stems fr";

/// One metric of one system.
#[derive(serde::Serialize)]
struct Row {
    #[serde(skip)]
    name: &'static str,
    #[serde(flatten)]
    estimate: Estimate,
    /// From the first system.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p: Option<f64>,
}

type Scores = Vec<(&'static str, Bootstrap)>;

impl Arguments {
    pub fn run(&self, _: &Console) -> Result<(), Failure> {
        let paths = || self.reference.iter().chain(&self.systems);
        files::check_distinct(paths(), [&self.output])?;
        let mut texts: Vec<_> = paths()
            .map(|path| translations::read(self.decoding.open(path)?))
            .collect::<Result<_>>()?;
        even_out(&mut texts, &paths().collect::<Vec<_>>())?;
        let systems = texts.split_off(self.reference.len());
        let settings =
            Settings { tokenizer: self.tokenize, lowercase: self.lowercase, stems: self.stems };
        let references =
            References::new(&texts.iter().map(|set| &set.texts).collect::<Vec<_>>(), settings);
        let scores: Vec<_> = systems.iter().map(|system| self.score(system, &references)).collect();
        let mut out = String::new();
        for (n, (path, own)) in self.systems.iter().zip(&scores).enumerate() {
            let rows = own.iter().enumerate().map(|(metric, (name, own))| {
                let difference =
                    scores[0].get(metric).filter(|_| n > 0).map(|first| own.less(&first.1));
                let (difference, p) =
                    difference.map(|change| (change.estimate(), change.p_value())).unzip();
                Row { name, estimate: own.estimate(), difference, p }
            });
            let (name, sentences) = (path.to_string_lossy(), references.len());
            if self.json {
                let mut object = serde_json::json!({ "file": name, "sentences": sentences, "meteor_stages": self.stages() });
                rows.for_each(|row| object[row.name.to_lowercase()] = serde_json::json!(row));
                out += &format!("{object}\n");
            } else {
                out += &format!(
                    "{}{name}: {}\n",
                    if n > 0 { "\n" } else { "" },
                    count(sentences, "sentence")
                );
                out.extend(rows.map(|row| row.line()));
            }
        }
        if !self.json {
            out += &format!("\nMETEOR stages: {}\n", self.stages().join(", "));
        }
        let mut output = Output::create(&self.output)?;
        output.write(&out)?;
        Ok(output.commit()?)
    }

    fn stages(&self) -> &'static [&'static str] {
        if self.stems.is_some() { &["exact", "stem"] } else { &["exact"] }
    }

    fn score(&self, system: &Translated, references: &References) -> Scores {
        let samples = self.samples as usize;
        let mut scores = Scores::from(Metric::ALL.map(|metric| {
            let sentences = references.each(metric, &system.texts);
            (metric.name(), Bootstrap::new(&sentences, |sum| metric.score(sum), samples))
        }));
        for (n, name) in
            ["coverage", "unglued"].into_iter().enumerate().filter(|_| !system.coverage.is_empty())
        {
            let shares: Vec<_> =
                system.coverage.iter().map(|flags| Statistics::share(flags[n].into(), 1)).collect();
            scores.push((name, Bootstrap::new(&shares, Statistics::percentage, samples)));
        }
        scores
    }
}

/// Blank lines at the end of a file are no sentences, unless all files have them.
fn even_out(files: &mut [Translated], paths: &[&PathBuf]) -> Result<()> {
    let shortest = (0..files.len()).min_by_key(|&n| files[n].texts.len()).unwrap_or(0);
    let (sentences, name) = (files[shortest].texts.len(), paths[shortest].display());
    if files[0].texts.iter().all(String::is_empty) {
        return Err(Error::Job(format!("{} holds no sentences", paths[0].display())));
    }
    for (file, path) in files.iter_mut().zip(paths) {
        if file.texts[sentences..].iter().any(|text| !text.is_empty()) {
            let (path, lines) = (path.display(), count(file.texts.len(), "line"));
            return Err(Error::Job(format!("{path} has {lines}, but {name} has {sentences}")));
        }
        file.texts.truncate(sentences);
        file.coverage.truncate(sentences);
    }
    Ok(())
}

impl Row {
    fn line(&self) -> String {
        let digits = if self.name == Metric::Nist.name() { 4 } else { 2 };
        let Estimate { score, low, high } = self.estimate;
        let own = format!("{:8} {score:8.digits$}  ({low:.digits$} to {high:.digits$})", self.name);
        match self.difference.zip(self.p) {
            Some((Estimate { score, low, high }, p)) => {
                let change = format!("{score:+8.digits$}  ({low:+.digits$} to {high:+.digits$})");
                format!("{own:38} {change:31} p = {p:.3}\n")
            }
            None => own + "\n",
        }
    }
}
