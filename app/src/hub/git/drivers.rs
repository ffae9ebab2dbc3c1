//! Keeping git's filters and merge drivers from running an agent's code in the background.

use std::path::{Path, PathBuf};

use super::Git;
use crate::model::Result;

const FILTERS: &str = r"^filter\..*\.(clean|smudge|process)$";
const MERGERS: &str = r"^merge\..*\.driver$";

impl Git {
    /// The name and the command of each driver whose setting matches.
    async fn drivers(&self, pattern: &str) -> Result<Vec<(String, String)>> {
        let settings = self.ask(&["config", "-z", "--get-regexp", pattern]).await?.unwrap_or_default();
        let entries = settings.split('\0').filter_map(|entry| entry.split_once('\n'));
        Ok(entries.filter_map(|(key, command)| Some((key.rsplit_once('.')?.0.into(), command.into()))).collect())
    }

    /// Turns off the filters that run a file of this checkout. The others, such as Git LFS, have to stay: without
    /// them each of their files would look changed.
    pub async fn without_own_filters(mut self) -> Result<Self> {
        for (name, command) in self.drivers(FILTERS).await? {
            if names_a_file_in(&self.directory, &command) {
                let off = ["clean=", "smudge=", "process=", "required=false"];
                self.settings.extend(off.map(|setting| format!("{name}.{setting}")));
            }
        }
        Ok(self)
    }

    /// The words that may be paths, in the commands of all filters and merge drivers.
    pub async fn driver_words(&self) -> Result<Vec<PathBuf>> {
        Ok(self
            .drivers(&format!("{FILTERS}|{MERGERS}"))
            .await?
            .iter()
            .flat_map(|(_, command)| paths_in(command))
            .map(PathBuf::from)
            .collect())
    }

    /// Merges as text in place of each driver but `true`, the usual way to say "keep ours". A driver may write to the
    /// checkout that it is run in.
    pub async fn without_merge_drivers(mut self) -> Result<Self> {
        for (name, _) in self.drivers(MERGERS).await?.iter().filter(|(_, command)| command != "true") {
            self.settings.push(format!("{name}.driver=git merge-file --quiet %A %O %B || exit 1"));
        }
        self.settings.push("merge.renormalize=false".into());
        Ok(self)
    }
}

fn paths_in(command: &str) -> impl Iterator<Item = &str> {
    command.split(|c: char| c.is_whitespace() || "\"';|&<>()=".contains(c)).filter(|word| word.contains(['/', '.']))
}

fn names_a_file_in(top: &Path, command: &str) -> bool {
    let mut files = paths_in(command).map(|word| top.join(word));
    files.any(|file| file.starts_with(top) && !file.starts_with(top.join(".git")) && file.is_file())
        || ["--show-toplevel", "PWD"].iter().any(|way_to_the_top| command.contains(way_to_the_top))
}
