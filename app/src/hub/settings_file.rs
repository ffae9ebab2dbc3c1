//! Reading a settings file however it was saved, so that a mistake in it names its line.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::home::{AtPath, text};
use crate::model::{Error, Result};

const MAX_BYTES: u64 = 1_000_000;

pub struct SettingsFile<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
}

impl<'a> SettingsFile<'a> {
    /// A file that isn't there reads as an empty one. So does a pipe, which would never end.
    pub fn read(path: &'a Path) -> Result<Self> {
        let bytes = match path.metadata().ok().filter(|metadata| metadata.is_file()) {
            Some(file) if file.len() > MAX_BYTES => Err(Error::FileTooLarge { path: text(path), limit: MAX_BYTES })?,
            Some(_) => plain(&std::fs::read(path).at(path)?),
            None => Vec::new(),
        };
        Ok(Self { path, bytes })
    }

    pub fn text(&self) -> Result<&str> {
        str::from_utf8(&self.bytes)
            .map_err(|error| Error::ConfigNotUtf8 { path: text(self.path), line: self.line_at(error.valid_up_to()) })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text()?)
            .map_err(|error| self.mistake(error.span().map_or(0, |span| span.start), error.message()))
    }

    pub fn mistake(&self, offset: usize, detail: &str) -> Error {
        Error::BadConfig { path: text(self.path), line: self.line_at(offset), detail: detail.into() }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.bytes.iter().take(offset).filter(|byte| **byte == b'\n').count()
    }
}

/// Without a byte-order mark, and with Unix line ends: a shell takes the CR in a command of several lines for text.
fn plain(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).split_inclusive(|byte| *byte == b'\n');
    lines
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |rest| [rest, b"\n"]))
        .flatten()
        .copied()
        .collect()
}
