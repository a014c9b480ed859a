//! Runs scripts as a reader would.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;

/// `treelink` leaves its process id, so that a server can be stopped. 143 is the status that this gives.
const PRELUDE: &str = r#"treelink() { sh -c 'echo $$ > ~/pid; exec treelink "$@"' sh "$@" || return $(($? % 143)); }"#;

/// An empty folder to work in, inside a home of its own.
pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        fs::create_dir(shell.path("")).unwrap();
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    /// All that the script prints, as an error if any of its commands fails.
    pub fn run(&self, script: &str) -> Result<String, String> {
        let programs = Path::new(env!("CARGO_BIN_EXE_treelink")).parent().unwrap();
        let downloads = env::home_dir().unwrap_or_default().join(".cache/huggingface");
        let mut process = Command::new("bash")
            .args(["-e", "-o", "pipefail", "-c", &format!("exec 2>&1; {PRELUDE}\n{script}")])
            .current_dir(self.path(""))
            .env("HOME", self.0.path())
            .env("HF_HOME", env::var_os("HF_HOME").unwrap_or(downloads.into()))
            .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
            .env("CRATE", env!("CARGO_MANIFEST_DIR"))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, mut pages_work) = (String::new(), true);
        for line in BufReader::new(process.stdout.take().unwrap()).split(b'\n') {
            let line = String::from_utf8_lossy(&line.unwrap()).into_owned();
            output += &format!("{line}\n");
            if line.starts_with("http://127.0.0.1:") {
                if let Err(error) = finish_pairs(&line) {
                    output += &format!("the page failed: {error}\n");
                    pages_work = false;
                }
                self.run("kill $(cat ~/pid)").unwrap();
            }
        }
        if process.wait().unwrap().success() && pages_work { Ok(output) } else { Err(output) }
    }
}

/// Accepts the proposals of the first pairs, so that later commands have work to export.
fn finish_pairs(address: &str) -> Result<(), ureq::Error> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    for pair in 0..10 {
        let mut response = agent.get(format!("{address}api/pair?pair={pair}")).call()?;
        let seen: Value = response.body_mut().read_json()?;
        if seen["finished"] != true {
            let edit = json!({ "revision": seen["revision"], "action": { "do": "finish" } });
            agent.post(format!("{address}api/edit?pair={pair}")).send_json(edit)?;
        }
    }
    Ok(())
}

#[test]
fn a_failure_anywhere_fails_the_script() {
    let shell = Shell::new();
    assert_eq!(shell.run("echo a; echo b >&2"), Ok("a\nb\n".into()));
    assert!(shell.run("treelink check missing | cat\ntrue").is_err());
}
