//! Keeping git's filters and merge drivers from running an agent's code in the background.

use std::path::{Path, PathBuf};

use super::Git;
use crate::hub::home::text;
use crate::model::{Error, Result};

const SETTINGS: &str = r"^filter\..*\.(clean|smudge|process)$|^merge\..*\.driver$";

/// The programs that git's settings name for filtering and merging files.
#[derive(Clone, Default)]
pub struct Drivers(Vec<Driver>);

#[derive(Clone)]
struct Driver {
    /// As in `filter.lfs.clean`.
    key: String,
    command: String,
}

impl Drivers {
    fn of_kind(&self, section: &str) -> impl Iterator<Item = &Driver> {
        self.0.iter().filter(move |driver| driver.key.starts_with(section))
    }

    fn filters_in(&self, top: &Path) -> impl Iterator<Item = &Driver> {
        self.of_kind("filter.").filter(move |filter| names_a_file_in(top, &filter.command))
    }

    pub fn has_filters(&self) -> bool {
        self.of_kind("filter.").next().is_some()
    }

    pub fn has_filters_in(&self, top: &Path) -> bool {
        self.filters_in(top).next().is_some()
    }

    /// The words of their commands that may be paths.
    pub fn words(&self) -> Vec<PathBuf> {
        self.0.iter().flat_map(|driver| paths_in(&driver.command)).map(PathBuf::from).collect()
    }
}

impl Git {
    pub async fn drivers(&self) -> Result<Drivers> {
        let settings = self.ask(&["config", "-z", "--get-regexp", SETTINGS]).await?.unwrap_or_default();
        let entries = settings.split('\0').filter_map(|entry| entry.split_once('\n'));
        Ok(Drivers(entries.map(|(key, command)| Driver { key: key.into(), command: command.into() }).collect()))
    }

    /// Turns off the filters that run a file of this checkout. The others, such as Git LFS, have to stay: without
    /// them each of their files would look changed.
    pub(super) fn without_filters_in_checkout(mut self, drivers: &Drivers) -> Self {
        for (name, _) in drivers.filters_in(&self.directory).filter_map(|filter| filter.key.rsplit_once('.')) {
            let off = ["clean=", "smudge=", "process=", "required=false"];
            self.settings.extend(off.map(|setting| format!("{name}.{setting}")));
        }
        self
    }

    pub async fn without_own_filters(self) -> Result<Self> {
        let drivers = self.drivers().await?;
        Ok(self.without_filters_in_checkout(&drivers))
    }

    /// Has git write files to another directory. A filter that is a file of the checkout runs in the checkout, if at all.
    pub(super) async fn in_place_of_checkout(mut self, directory: &Path, runs_its_filters: bool) -> Result<Self> {
        let drivers = self.drivers().await?;
        let top = text(&self.directory);
        let top = shlex::try_quote(&top).map_err(Error::internal)?;
        for Driver { key, command } in drivers.filters_in(&self.directory) {
            // git replaces `%f` in all but a long-running filter's command.
            let top = if key.ends_with(".process") { top.to_string() } else { top.replace('%', "%%") };
            self.settings.push(format!("{key}=cd {top} && export GIT_WORK_TREE={top} && {command}"));
        }
        if !runs_its_filters {
            self = self.without_filters_in_checkout(&drivers);
        }
        Ok(Self { directory: directory.into(), ..self.with("GIT_WORK_TREE", directory) })
    }

    /// Merges as text in place of each driver but `true`, the usual way to say "keep ours". A driver may write to the
    /// checkout that it is run in.
    pub fn without_merge_drivers(mut self, drivers: &Drivers) -> Self {
        for driver in drivers.of_kind("merge.").filter(|driver| driver.command != "true") {
            self.settings.push(format!("{}=git merge-file --quiet %A %O %B || exit 1", driver.key));
        }
        self.settings.push("merge.renormalize=false".into());
        self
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
