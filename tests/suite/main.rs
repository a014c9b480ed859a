//! All integration tests, in one program so that they link once.

mod check;
mod command;
mod convert;
mod formats;
mod jsonl;
mod links;
mod pairing;
mod penn;
mod projects;
mod random;
mod real_data;
mod real_formats;
mod review;
mod rules;
mod scores;
mod search;
mod step;
mod support;
mod tables;
mod templates;
mod text;
mod transforms;
mod translation;
mod word_links;
mod words;
