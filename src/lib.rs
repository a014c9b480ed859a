//! A parallel treebank aligner. It reads two parsed corpora that translate each other, learns word
//! translations from them by EM, links the nodes that correspond, and extracts translation rules.
//!
//! ```
//! use treelink::extract::RuleKind;
//! use treelink::pipeline::{self, AlignOptions, LoadOptions};
//!
//! let files = ["source", "target"].map(|side| format!("treebanks/sample-en-fr/{side}.penn").into());
//! let mut corpus = pipeline::load(&files, &LoadOptions::default(), &())?.corpus;
//! let summary = pipeline::align(&mut corpus, &AlignOptions::default(), &());
//! assert!(summary.links > corpus.len());
//!
//! let [english, french] = corpus.trees(0);
//! for link in &corpus.links()[0].nodes {
//!     println!("{} - {}: {}", english.label(link.source), french.label(link.target), link.score);
//! }
//! let table = pipeline::extract_rules(&corpus, RuleKind::Synchronous, &());
//! assert!(!table.rules.is_empty());
//! # Ok::<(), treelink::Error>(())
//! ```
//!
//! [`pipeline`] has the jobs. A new method implements one of three traits, [`words::WordModel`],
//! [`nodes::Scorer`] or [`nodes::Search`], and is run by [`pipeline::link_nodes`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod error;
mod progress;

pub mod corpus;
pub mod eval;
pub mod extract;
pub mod format;
pub mod nodes;
pub mod pipeline;
pub mod review;
pub mod rule;
#[cfg(feature = "subwords")]
pub mod segment;
pub mod template;
pub mod translate;
pub mod tree;
pub mod words;

pub use error::{Error, Fault, OutOfStep, Quote, Result};
pub use progress::Progress;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
