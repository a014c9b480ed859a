//! Pictures and the review page.
