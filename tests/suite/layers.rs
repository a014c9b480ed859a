//! Imports run one way, in the order of the table in `docs/architecture.md`.

use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;

/// The modules, each with its row of the table.
fn rows() -> Vec<(usize, &'static str)> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.split("\n\n").find(|part| part.starts_with("| Module")).unwrap();
    let names = |row: &'static str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
    table.lines().enumerate().flat_map(|(n, row)| names(row).map(move |name| (n, name))).collect()
}

/// What `code` names at the root of the crate, from a module that is `depth` below it.
fn imports(code: &str, depth: usize) -> BTreeSet<String> {
    let code = Regex::new("//.*").unwrap().replace_all(code, "");
    let root = format!(r"\b(?:crate::|(?:super::){{{depth}}})(\w+|\{{[^;]*)");
    // Of a list, only the first name of each path.
    let below = Regex::new(r"::(\{[^{}]*\}|\w+)").unwrap();
    let mut names = BTreeSet::new();
    for found in Regex::new(&root).unwrap().captures_iter(&code) {
        let list = below.replace_all(&found[1], "");
        names.extend(list.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from));
    }
    names
}

#[test]
fn every_way_to_import_is_seen() {
    let code =
        "use crate::{a::{b, c}, d::e}; // crate::f\nsuper::super::g::h(crate::i::j, super::k);";
    assert_eq!(Vec::from_iter(imports(code, 2)), ["", "a", "d", "g", "i"]);
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let (rows, src) = (rows(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let row = |module: &str| rows.iter().find(|row| row.1 == module).map(|row| row.0);
    let mut seen = BTreeSet::new();
    for file in walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path()) {
        let path = file.strip_prefix(&src).unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") || path == "lib.rs" {
            continue;
        }
        let parts =
            Vec::from_iter(path.with_extension("").iter().map(|part| part.display().to_string()));
        let own = row(&parts[0]).unwrap_or_else(|| panic!("the table lacks {}", parts[0]));
        seen.insert(parts[0].clone());
        // The command is a crate of its own, which the library cannot name.
        if parts[0] == "cli" {
            continue;
        }
        let depth = parts.iter().filter(|&part| part != "mod").count();
        for name in imports(&std::fs::read_to_string(&file).unwrap(), depth) {
            assert!(
                name == parts[0] || row(&name) < Some(own),
                "{} imports {name}",
                path.display()
            );
        }
    }
    assert_eq!(seen, rows.iter().map(|row| row.1.into()).collect());
}
