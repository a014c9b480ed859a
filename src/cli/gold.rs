//! The option that names corrected pairs to learn from.

use crate::Failure;
use crate::console::{Console, count};
use crate::files;
use std::path::PathBuf;
use treelink::Error;
use treelink::corpus::ParallelTreebank;
use treelink::pipeline::Role;

#[derive(clap::Args)]
pub struct Gold {
    /// Fit the scorer to the pairs that have been corrected: those in FILE (links, JSON Lines or
    /// Stockholm XML), or without FILE those of the input
    #[arg(long, value_name = "FILE", num_args = 0..=1, help_heading = "Given links")]
    gold: Option<Option<PathBuf>>,
}

impl Gold {
    pub fn is_chosen(&self) -> bool {
        self.gold.is_some()
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.gold.iter().flatten()
    }

    /// Puts the gold into `corpus`, and returns the pairs to learn from.
    pub fn attach(
        &self,
        corpus: &mut ParallelTreebank,
        console: &Console,
    ) -> Result<Vec<usize>, Failure> {
        let Some(file) = &self.gold else { return Ok(Vec::new()) };
        let mut pairs = corpus.corrected_pairs();
        if let Some(path) = file {
            // The input's own links may be another program's.
            let before = corpus.links().to_vec();
            files::read_annotation(path, corpus, console)?.attach(corpus, Role::Gold)?;
            pairs = corpus.corrected_pairs();
            pairs.retain(|&pair| corpus.links()[pair] != before[pair]);
        }
        let advice = "links that treelink made count only once a person has confirmed them, and \
                      in the links format those are the ones without =SCORE";
        if pairs.is_empty() {
            return Err(Error::Job(format!("--gold finds no corrected pair; {advice}")).into());
        }
        let partial = pairs.iter().filter(|&&pair| !corpus.links()[pair].is_complete()).count();
        if partial > 0 {
            let partial = count(partial, "pair");
            console.report(format_args!(
                "warning: {partial} of the gold only count in part; {advice}"
            ));
        }
        Ok(pairs)
    }
}
