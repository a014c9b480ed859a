//! Pictures and pages for people.

pub mod picture;
mod plots;
mod report;
#[cfg(feature = "server")]
mod server;

pub use report::*;
#[cfg(feature = "server")]
pub use server::Server;

/// Users' text, safe in HTML and SVG.
fn escape(text: &str) -> std::borrow::Cow<'_, str> {
    quick_xml::escape::escape(text)
}
