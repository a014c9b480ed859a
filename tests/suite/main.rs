//! All integration tests, in one program so that they link once.

mod command;
mod jsonl;
mod links;
mod penn;
mod random;
mod real_data;
mod rules;
mod scores;
mod search;
mod step;
mod support;
mod words;
