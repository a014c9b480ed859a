//! Correcting links by hand.
