//! The jobs, as library calls.

mod align;
mod load;
mod pairing;
mod rules;
mod slip;

pub use align::{AlignOptions, Scoring, Summary, align, link_nodes};
pub use load::{read_pairs, read_sides};
pub use pairing::{StepCheck, pair};
pub use rules::{RuleTable, extract_rules};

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
