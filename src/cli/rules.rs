//! `treelink rules`

use crate::console::{Console, count};
use crate::files::{self, Corpus};
use crate::method::{self, Method};
use crate::{Failure, stream};
use std::path::PathBuf;
use treelink::extract::RuleKind;
use treelink::format::{Output, rule_text};
use treelink::pipeline::{Aligner, RuleExtractor, RuleTable};
use treelink::{Progress, Result, pipeline};

/// Extract weighted translation rules from linked nodes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    corpus: Corpus,

    /// How much of the trees a rule shows
    #[arg(long, default_value = "synchronous", ignore_case = true)]
    kind: RuleKind,

    /// Node links to use [default: those that the input holds, or else align first]
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,

    /// Where the rules go; a name in .gz is compressed
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    method: Method,
}

const EXAMPLES: &str = "\
Each line is a rule, its relative frequency given its source side, and its count, with tabs between.

Examples:
  treelink rules source.penn target.penn --kind lexical -o phrases.txt
  treelink rules source.penn target.penn --links gold.links --kind labelled
  treelink rules aligned.jsonl --kind gapped";

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        let inputs = || self.corpus.paths.iter().chain(&self.links).chain(self.method.inputs());
        if self.links.is_some() && self.method.is_chosen() {
            return Err(Failure::Usage(
                "--links gives the links, so no option can say how to find them".into(),
            ));
        }
        files::check_distinct(inputs(), [&self.output])?;
        let model = self.method.model()?;
        if let Some(model) = model
            .as_ref()
            .filter(|_| pipeline::can_stream(&self.corpus.paths, &self.corpus.options()))
        {
            return self.stream(&Aligner::new(model, &self.method.options()), console);
        }
        let collection = files::load(&self.corpus.paths, &self.corpus.options(), console)?;
        files::check_distinct(
            inputs().chain(files::read_from(&collection)),
            self.method.outputs().chain([&self.output]),
        )?;
        let mut output = Output::create(&self.output)?;
        files::warn_of_oversize(&collection, console);
        let (mut corpus, has_links) = (collection.corpus, collection.has_links);
        let (mut summary, mut outputs) = (count(corpus.len(), "pair"), Vec::new());
        if let Some(path) = &self.links {
            let given = files::read_links(path, &corpus)?;
            corpus.links_mut().iter_mut().zip(given).for_each(|(links, given)| links.nodes = given);
        } else if !has_links || self.method.is_chosen() {
            (summary, outputs) = self.method.align(
                &mut corpus,
                self.corpus.options().read,
                model.as_ref(),
                console,
            )?;
        }
        let rules =
            write(pipeline::extract_rules(&corpus, self.kind, console), &mut output, console)?;
        Output::commit_all(outputs.into_iter().chain([output]))?;
        console.summary(format_args!("{summary}, {rules}"));
        files::abandon(corpus);
        Ok(())
    }

    fn stream(&self, aligner: &Aligner<'_>, console: &Console) -> Result<(), Failure> {
        let (mut output, mut extractor) =
            (Output::create(&self.output)?, RuleExtractor::new(self.kind));
        console.begin("aligning", None);
        let summary = stream::align(
            &self.corpus.paths,
            &self.corpus.options(),
            aligner,
            console,
            |corpus| {
                extractor.add(corpus, &());
                Ok(())
            },
        )?;
        let rules = write(extractor.finish(), &mut output, console)?;
        output.commit()?;
        console.summary(format_args!("{}, {rules}", method::describe(&summary)));
        Ok(())
    }
}

/// Writes the rules, and returns their part of the summary.
pub fn write(table: RuleTable, output: &mut Output, console: &Console) -> Result<String> {
    console.clear();
    for (links, reason) in [
        (table.skipped.ill_formed, "repeating, or in conflict with, a better link"),
        (table.skipped.discontinuous, "on a discontinuous node"),
    ] {
        if links > 0 {
            console.report(format_args!("warning: no rule from {} {reason}", count(links, "link")));
        }
    }
    output.write_items(table.rules.len(), |n, out| rule_text::write(&table.rules[n], out))?;
    let rules = count(table.rules.len(), "rule");
    files::abandon(table);
    Ok(rules)
}
