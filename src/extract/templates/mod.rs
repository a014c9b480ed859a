//! Alignment templates from phrase pairs.
