//! How a long job tells its caller where it is.

/// Receives progress from any thread. `()` ignores it.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins; `None` if the number is not known.
    fn begin(&self, stage: &'static str, steps: Option<usize>);
    /// That many more steps of the current stage are done.
    fn advance(&self, steps: usize);
    /// The user should know this, such as the size of a download.
    fn note(&self, _message: &str) {}
}

impl Progress for () {
    fn begin(&self, _: &'static str, _: Option<usize>) {}
    fn advance(&self, _: usize) {}
}
