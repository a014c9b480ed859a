//! The jobs, as library calls.

mod align;
mod beads;
mod check;
mod convert;
mod files;
mod load;
mod pairing;
mod rules;
mod save;
mod sentences;
mod slip;

pub use align::{AlignOptions, Scoring, Summary, align, align_bitext, link_nodes};
pub use check::{LabelCount, Report, Suspect, check, check_trees};
pub use convert::{ConvertOptions, Converted, Converter};
pub use files::{FileOrder, Listed, list_folder, renamed};
pub use load::{Collection, Document, LoadOptions, load, load_from};
pub use pairing::{Pairing, StepCheck, pair};
pub use rules::{RuleTable, extract_rules};
pub use save::{PairFormat, Saving};

use crate::{Error, Result};
use std::num::NonZeroUsize;

/// Runs `job` with every parallel step inside it on `threads` threads, or on one for each core.
/// Results never depend on the number.
pub fn with_threads<T: Send>(
    threads: Option<NonZeroUsize>,
    job: impl FnOnce() -> T + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    Ok(pool.map_err(|error| Error::Job(format!("cannot start threads: {error}")))?.install(job))
}
