//! Translating text with a rule table.

use crate::Result;
use crate::corpus::Text;
use crate::format::Input;
use crate::format::bitext::Factors;

/// Tokenised text, a sentence on each line.
pub fn read_source(input: Input) -> Result<Text> {
    super::text::read_side(input, Factors::Split, &())
}
