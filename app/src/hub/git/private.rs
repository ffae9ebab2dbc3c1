//! The files of a lane that aren't its work, even when no ignore rule covers them.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Store;
use crate::hub::home::{AtPath, write_private};
use crate::model::{Error, Result};

/// Files or directories, from the top of the checkout and with no last slash.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PrivatePaths {
    /// Copied from the repository because they are ignored there. These are never committed.
    pub copied: BTreeSet<String>,
    /// Ignored until a restore took the rule away. Staging one makes it work.
    pub exposed: BTreeSet<String>,
}

/// The one of `paths` that is this file, or a directory above it.
pub fn covering<'a>(paths: &'a BTreeSet<String>, file: &Path) -> Option<&'a String> {
    file.ancestors().find_map(|part| paths.get(part.to_string_lossy().trim_end_matches('/')))
}

impl PrivatePaths {
    fn file(store: &Store) -> PathBuf {
        store.root().join("private.json")
    }

    pub fn load(store: &Store) -> Result<Self> {
        let file = Self::file(store);
        match fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            read => serde_json::from_slice(&read.at(&file)?).map_err(Error::internal),
        }
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        write_private(&Self::file(store), &serde_json::to_vec(self).map_err(Error::internal)?)
    }
}
