//! Transfer rules.
