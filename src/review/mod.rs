//! Pictures and pages for people.

mod plots;
mod report;

pub use report::word_report;

/// Users' text, safe in HTML and SVG.
fn escape(text: &str) -> std::borrow::Cow<'_, str> {
    quick_xml::escape::escape(text)
}
