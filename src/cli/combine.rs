//! `treelink combine`

use crate::console::Console;
use crate::options::values;
use crate::{Failure, files, load};
use std::path::PathBuf;
use treelink::Error;
use treelink::corpus::{WordAlignment, WordLink};
use treelink::format::{Output, pharaoh};
use treelink::words::{Dialect, Heuristic, combine, vote};

/// Symmetrise, invert or vote on files of word links
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Pharaoh files, all with the source first. To symmetrise: the forward links, then the reverse
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,

    /// Where the links go
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// How two directions are symmetrised
    #[arg(
        long,
        alias = "combine",
        default_value = "grow-diag-final-and",
        ignore_case = true,
        group = "operation"
    )]
    method: Heuristic,

    /// Whose results to match, where the usual programs differ
    #[arg(long, value_name = "PROGRAM", default_value = "atools", ignore_case = true)]
    like: Dialect,

    /// Keep the links that at least this share of the files have. A link is sure if as many have it
    /// as sure, so this also merges gold from several annotators
    #[arg(long, value_name = "SHARE", value_parser = values::share, group = "operation")]
    vote: Option<f64>,

    /// Swap the source and the target of one file
    #[arg(long, group = "operation")]
    invert: bool,
}

const EXAMPLES: &str = "\
Examples:
  treelink combine forward.align reverse.align --method grow-diag-final-and
  treelink combine forward.align reverse.align corpus.align --vote 0.5
  treelink combine corpus.align --invert";

impl Arguments {
    pub fn run(&self, _: &Console) -> Result<(), Failure> {
        let symmetrises = !self.invert && self.vote.is_none();
        Failure::if_any([
            (self.invert && self.paths.len() > 1, "--invert takes one file"),
            (
                symmetrises && self.paths.len() != 2,
                "symmetrising takes two files; for more, use --vote",
            ),
        ])?;
        files::check_distinct(&self.paths, [&self.output])?;
        let files: Vec<_> = self
            .paths
            .iter()
            .map(|path| load::word_links(path, usize::MAX, |_| None))
            .collect::<Result<_, _>>()?;
        if let Some(odd) = files.iter().position(|file| file.len() != files[0].len()) {
            let [(first, lines), (other, theirs)] =
                [0, odd].map(|n| (self.paths[n].display(), files[n].len()));
            return Err(
                Error::Job(format!("{first} has {lines} lines, but {other} has {theirs}")).into()
            );
        }
        let mut output = Output::create(&self.output)?;
        output.write_items(files[0].len(), |pair, out| {
            let result = self.combine(&files.iter().map(|file| &file[pair]).collect::<Vec<_>>());
            pharaoh::write(&result.all, |link| result.is_sure(link), |_| None, out);
            out.push('\n');
        })?;
        Ok(output.commit()?)
    }

    fn combine(&self, given: &[&WordAlignment]) -> WordAlignment {
        let each = |links: Vec<&[WordLink]>| match self.vote {
            Some(share) => vote(&links, share),
            None if self.invert => links[0]
                .iter()
                .map(|link| WordLink { source: link.target, target: link.source })
                .collect(),
            None => combine([links[0], links[1]], self.method, self.like),
        };
        let all = each(given.iter().map(|links| &links.all[..]).collect());
        let is_gold = (self.vote.is_some() || self.invert)
            && given.iter().any(|links| links.sure.len() < links.all.len());
        let sure = if is_gold {
            each(given.iter().map(|links| &links.sure[..]).collect())
        } else {
            all.clone()
        };
        let mut result = WordAlignment { all, sure };
        result.sort();
        result
    }
}
