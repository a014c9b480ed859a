//! Finding a model's files: in a folder, in the Hugging Face cache, or on the hub.

use crate::{Error, Progress, Result};
use hf_hub::Cache;
use hf_hub::api::sync::ApiBuilder;
use std::path::{Path, PathBuf};

/// A smaller download is not worth a word.
const NOTABLE: usize = 1 << 20;

/// The path of `file` in the folder or the hub's model `name`. Without a listener for `downloads`,
/// there are none.
pub(super) fn find(name: &str, file: &str, downloads: Option<&dyn Progress>) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return Ok(Path::new(name).join(file));
    }
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if name.split('/').count() > 2 || !name.split('/').all(is_part) || Path::new(name).exists() {
        return Err(Error::Job(format!(
            "the encoder {name} is neither a folder nor a model's name"
        )));
    }
    let (home, refuse) = (home()?, |why| Error::Job(format!("cannot get {file} of {name}: {why}")));
    let cache = variable("HF_HUB_CACHE").map_or(home.join("hub"), PathBuf::from);
    if let Some(path) = Cache::new(cache.clone()).model(name.into()).get(file) {
        return Ok(path);
    }
    if is_set("HF_HUB_OFFLINE") {
        return Err(refuse(format!("it is not in {}, and HF_HUB_OFFLINE is set", cache.display())));
    }
    let progress = downloads.ok_or_else(|| {
        refuse(format!("it is not in {}; pass --encoder to download it", cache.display()))
    })?;
    let mut hub =
        ApiBuilder::from_cache(Cache::new(cache)).with_token(token(&home)).with_retries(2);
    if let Some(endpoint) = variable("HF_ENDPOINT") {
        hub = hub.with_endpoint(endpoint.trim_end_matches('/').into());
    }
    let download = Download { name, progress, has_begun: false };
    hub.build()
        .and_then(|hub| hub.model(name.into()).download_with_progress(file, download))
        .map_err(|error| refuse(error.to_string()))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// As the hub's Python client reads a flag.
fn is_set(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
}

fn home() -> Result<PathBuf> {
    let caches = variable("XDG_CACHE_HOME").map(PathBuf::from);
    let caches = caches.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let home = variable("HF_HOME").map(PathBuf::from).or_else(|| Some(caches?.join("huggingface")));
    home.ok_or_else(|| Error::Job("there is no home folder for the encoder; set HF_HOME".into()))
}

fn token(home: &Path) -> Option<String> {
    let file = variable("HF_TOKEN_PATH").map_or(home.join("token"), PathBuf::from);
    let token = variable("HF_TOKEN").or_else(|| std::fs::read_to_string(file).ok())?;
    Some(token.trim().to_owned())
        .filter(|token| !token.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
        .filter(|token| token.chars().all(|c| c.is_ascii_graphic()))
}

struct Download<'a> {
    name: &'a str,
    progress: &'a dyn Progress,
    has_begun: bool,
}

impl hf_hub::api::Progress for Download<'_> {
    /// Called before the first byte is asked for, and again for each attempt.
    fn init(&mut self, size: usize, file: &str) {
        if !std::mem::replace(&mut self.has_begun, true) && size >= NOTABLE {
            let size = bytesize::ByteSize(size as u64).display().si();
            self.progress.note(&format!("downloading {file} of {}, {size}", self.name));
        }
        self.progress.begin("downloading", Some(size));
    }

    fn update(&mut self, size: usize) {
        self.progress.advance(size);
    }

    fn finish(&mut self) {}
}
