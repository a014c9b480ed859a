//! Translating text with rules.
