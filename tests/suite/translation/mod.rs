//! The translator and its metrics.
