//! The jobs, as library calls.

mod align;
mod aligner;
mod annotation;
mod beads;
mod check;
mod convert;
mod encoding;
mod files;
mod learner;
mod linker;
mod load;
mod model;
mod node_model;
mod pair_job;
mod pairing;
mod parts;
mod project;
pub mod review;
mod rules;
mod save;
mod scene;
mod second_opinion;
#[cfg(feature = "subwords")]
mod segmented;
mod sentences;
mod slip;
mod stream;
pub mod templates;
mod text;
mod training;
pub mod translation;
mod words;

pub use align::{AlignOptions, Aligned, Scoring, Summary, Words, align, align_with};
pub use aligner::{Aligner, PartAligner};
pub use annotation::{Annotation, Role};
pub use check::{LabelCount, Report, Suspect, check, check_trees};
pub use convert::{ConvertOptions, Converted, Converter};
pub use encoding::Pretrained;
pub use files::{FileOrder, Listed, list_folder, renamed};
pub use learner::Learner;
pub use linker::Linker;
pub use load::{Collection, Document, LoadOptions, PartSizes, load, load_from};
pub use model::{Model, Trainer};
pub use pair_job::link_nodes;
pub use pairing::{Pairing, StepCheck, pair};
pub use parts::{TextParts, TreeParts};
pub use project::Projection;
pub use rules::*;
pub use save::{PairFormat, Saving, write_pairs, write_trees};
pub use scene::Explained;
#[cfg(feature = "subwords")]
pub use segmented::Segmented;
pub use stream::{can_stream, stream_trees};
pub use text::{LoadedText, load_monolingual, load_text, stream_text};
pub use training::Training;
pub use words::{Linking, WordWriter};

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
