//! Reading a settings file, so that a mistake in it names its line.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::home::{AtPath, text};
use crate::model::{Error, Result};

const MAX_BYTES: u64 = 1_000_000;

pub struct TomlFile<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
}

impl<'a> TomlFile<'a> {
    /// A file that isn't there reads as an empty one. So does a pipe, which would never end.
    pub fn read(path: &'a Path) -> Result<Self> {
        let bytes = match path.metadata().ok().filter(|metadata| metadata.is_file()) {
            Some(file) if file.len() > MAX_BYTES => Err(Error::FileTooLarge { path: text(path), limit: MAX_BYTES })?,
            Some(_) => std::fs::read(path).at(path)?,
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

    fn line_at(&self, offset: usize) -> usize {
        1 + self.bytes.iter().take(offset).filter(|byte| **byte == b'\n').count()
    }
}
