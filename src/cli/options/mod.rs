//! Groups of options that several commands share, so that each means the same in all of them.

mod gold;
mod input;
mod method;
mod subwords;
mod training;
pub mod values;
mod word_source;

pub use gold::Gold;
pub use input::{Corpus, Decoding, Reading, Sentences, Step};
pub use method::Method;
pub use subwords::Subwords;
pub use training::{Parts, TrainingArguments};
pub use word_source::{WordModelSource, WordSource};
