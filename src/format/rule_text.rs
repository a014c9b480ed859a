//! Rules for people to read: `RULE <tab> WEIGHT <tab> COUNT`.
//!
//! ```text
//! click NP[1] -> cliquez sur NP[1]
//! VP -> click NP[1] : VP -> cliquez sur NP[1]
//! ```
//!
//! A backslash makes the next character ordinary text.

use crate::rule::{Side, Symbol, WeightedRule};
use std::fmt::Write;

/// Appends the line of one rule.
pub fn write(entry: &WeightedRule, out: &mut String) {
    let start = out.len();
    let [source, target] = entry.rule.sides();
    write_side(source, out);
    out.push_str(if source.label().is_some() { " : " } else { " -> " });
    write_side(target, out);
    guard_cell(out, start);
    out.push('\t');
    write_weight(entry.weight(), out);
    out.push('\t');
    out.push_str(itoa::Buffer::new().format(entry.count));
    out.push('\n');
}

/// A spreadsheet would take these signs at `start` for the start of a formula or of a quoted field.
pub(super) fn guard_cell(out: &mut String, start: usize) {
    if out[start..].starts_with(['=', '+', '-', '@', '"']) {
        out.insert(start, '\\');
    }
}

/// Six significant digits.
fn write_weight(weight: f64, out: &mut String) {
    if weight == 1.0 {
        return out.push('1');
    }
    let scale = 10_f64.powi(5 - weight.log10().floor() as i32);
    write!(out, "{}", (weight * scale).round() / scale).expect("a string takes any text");
}

fn write_side(side: Side<'_>, out: &mut String) {
    if let Some(label) = side.label() {
        escape(label, out);
        out.push_str(" -> ");
    }
    for (n, symbol) in side.symbols().enumerate() {
        if n > 0 {
            out.push(' ');
        }
        match symbol {
            Symbol::Word(word) => escape(word, out),
            Symbol::Gap { label, index } => {
                escape(label, out);
                out.push('[');
                out.push_str(itoa::Buffer::new().format(index));
                out.push(']');
            }
        }
    }
}

fn escape(text: &str, out: &mut String) {
    if matches!(text, "->" | ":") {
        out.push('\\');
    }
    for c in text.chars() {
        match c {
            '\\' | '[' | ' ' => out.extend(['\\', c]),
            '\0'..' ' => out.push_str("\\ "),
            c => out.push(c),
        }
    }
}
