//! Learning transfer rules.
