//! Applying rules to new sentences.

pub mod transfer;
