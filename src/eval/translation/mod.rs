//! Scores for translations.
