//! The trial merges behind a forecast. Each result is kept for as long as what it depends on stays the same.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::slice::from_ref;
use std::sync::Arc;

use tempfile::TempDir;

use super::footprint::{Edit, Footprint, Meeting};
use super::lines;
use crate::hub::changes::origin::Base;
use crate::hub::changes::survey::Survey;
use crate::hub::git::{Drivers, Git, Replacement};
use crate::model::Result;

/// Holds what the last whole round used, and what has been used since.
struct Memo<K, V> {
    earlier: HashMap<K, V>,
    current: HashMap<K, V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { earlier: HashMap::new(), current: HashMap::new() }
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&mut self, key: &K) -> Option<V> {
        self.current.extend(self.earlier.remove_entry(key));
        self.current.get(key).cloned()
    }

    fn put(&mut self, key: K, value: V) -> V {
        self.current.insert(key, value.clone());
        value
    }

    fn drop_unused(&mut self) {
        self.earlier = std::mem::take(&mut self.current);
    }
}

/// What merging a lane with its base does at the paths where they meet.
struct Rebased {
    conflicts: Vec<String>,
    amendments: BTreeMap<String, Option<Edit>>,
    /// For the merged files, whose content is gone after the round that made them.
    lines: Vec<(Versions, Lines)>,
}

type Versions = (String, String);
type Lines = Arc<Vec<Replacement>>;

/// One repository's results.
#[derive(Default)]
pub struct Results {
    /// How a base has moved from a lane's origin.
    base_changes: Memo<Versions, Arc<Footprint>>,
    rebased: Memo<u64, Arc<Rebased>>,
    pairs: Memo<u64, Vec<String>>,
    lines: Memo<Versions, Lines>,
    has_merge_attribute: Memo<String, bool>,
}

impl Results {
    pub fn drop_unused(&mut self) {
        self.base_changes.drop_unused();
        self.rebased.drop_unused();
        self.pairs.drop_unused();
        self.lines.drop_unused();
        self.has_merge_attribute.drop_unused();
    }
}

/// A lane's work on top of its base. So a lane is never blamed for what it merely has from a newer base.
pub struct Candidate {
    pub survey: Arc<Survey>,
    pub footprint: Arc<Footprint>,
    pub base_conflicts: Vec<String>,
}

impl Candidate {
    fn tip(&self) -> &String {
        self.survey.base.as_ref().map_or(&self.survey.origin, Base::tip)
    }
}

/// One round of trials.
pub struct Trials<'a> {
    results: &'a mut Results,
    /// Made for the first merge that isn't known already, and deleted with all that the merges wrote.
    scratch: Option<(TempDir, Drivers)>,
    /// By snapshot.
    commits_on_base: HashMap<String, String>,
}

impl<'a> Trials<'a> {
    pub fn new(results: &'a mut Results) -> Self {
        Self { results, scratch: None, commits_on_base: HashMap::new() }
    }

    async fn git(&mut self, one: &Survey, other: &Survey) -> Result<Git> {
        let git = Git::at(&one.repo);
        let (directory, drivers) = match &self.scratch {
            Some(scratch) => scratch,
            None => self.scratch.insert((one.workdir.temporary_directory()?, git.drivers().await?)),
        };
        let sources = [one.workdir.shared_objects(), one.workdir.store.objects(), other.workdir.store.objects()];
        Ok(git.writing_to(directory.path(), &sources).without_merge_drivers(drivers))
    }

    pub async fn candidate(&mut self, survey: &Arc<Survey>) -> Result<Candidate> {
        let unchanged =
            Candidate { survey: survey.clone(), footprint: survey.footprint.clone(), base_conflicts: Vec::new() };
        let Some(base) = survey.base.as_ref().filter(|_| survey.is_behind) else { return Ok(unchanged) };
        let versions = (base.origin.clone(), base.tip().clone());
        let base_change = match self.results.base_changes.get(&versions) {
            Some(known) => known,
            None => {
                let differences = survey.workdir.objects().differences(&base.origin, base.tip()).await?;
                self.results.base_changes.put(versions, Arc::new(Footprint::of_differences(differences)))
            }
        };
        let meeting = survey.footprint.meets(&base_change);
        if meeting.0.is_empty() {
            return Ok(unchanged);
        }
        let rebased = match self.results.rebased.get(&meeting.key()) {
            Some(known) => known,
            None => {
                let rebased = self.rebase(survey, base, &meeting).await?;
                self.results.rebased.put(meeting.key(), Arc::new(rebased))
            }
        };
        self.results.lines.current.extend(rebased.lines.iter().cloned());
        let footprint = Arc::new(survey.footprint.amended(&rebased.amendments));
        Ok(Candidate { footprint, base_conflicts: rebased.conflicts.clone(), ..unchanged })
    }

    async fn rebase(&mut self, survey: &Survey, base: &Base, meeting: &Meeting<'_>) -> Result<Rebased> {
        let git = self.git(survey, survey).await?;
        let merged = git.merge_since(&base.origin, base.tip(), &survey.snapshot.tree).await?;
        let on_base = Footprint::of_differences(git.differences(base.tip(), &merged.tree).await?).edits;
        let mut rebased =
            Rebased { conflicts: merged.conflicting_paths(), amendments: BTreeMap::new(), lines: Vec::new() };

        // An edit may also have followed its file to a new name.
        let moved = on_base.keys().filter(|path| !survey.footprint.edits.contains_key(*path));
        for path in meeting.0.keys().copied().chain(moved.map(String::as_str)) {
            let is_binary = survey.footprint.edits.get(path).is_none_or(|own| own.is_binary);
            let edit = on_base.get(path).map(|edit| Edit { is_binary, ..edit.clone() });
            if let Some(versions) = edit.as_ref().and_then(text_versions) {
                let lines = git.replaced_lines(&versions.0, &versions.1).await?;
                rebased.lines.push((versions, Arc::new(lines)));
            }
            rebased.amendments.insert(path.into(), edit);
        }
        Ok(rebased)
    }

    pub fn known_conflicts(&mut self, meeting: &Meeting<'_>) -> Option<Vec<String>> {
        let known = self.results.pairs.get(&meeting.key())?;
        // They are needed again as soon as one lane of the pair changes the file.
        for edit in meeting.0.values().flat_map(|(ours, theirs)| [ours, theirs]).flatten() {
            text_versions(edit).and_then(|versions| self.results.lines.get(&versions));
        }
        Some(known)
    }

    pub async fn conflicts(
        &mut self,
        one: &Candidate,
        other: &Candidate,
        meeting: &Meeting<'_>,
    ) -> Result<Vec<String>> {
        let git = self.git(&one.survey, &other.survey).await?;
        let paths = match self.conflicts_by_lines(&git, meeting).await? {
            Some(paths) => paths,
            None => {
                let ours = self.commit_on_base(&git, one).await?;
                let theirs = self.commit_on_base(&git, other).await?;
                let mut paths = git.merge(&ours, &theirs).await?.conflicting_paths();
                // Two bases may also conflict with each other, which is neither lane's doing.
                if one.tip() != other.tip() {
                    paths.retain(|path| meeting.0.contains_key(path.as_str()));
                }
                paths
            }
        };
        Ok(self.results.pairs.put(meeting.key(), paths))
    }

    /// None unless that settles every path.
    async fn conflicts_by_lines(&mut self, git: &Git, meeting: &Meeting<'_>) -> Result<Option<Vec<String>>> {
        let mut paths = Vec::new();
        for (path, edits) in &meeting.0 {
            let (Some(ours), Some(theirs)) = *edits else { return Ok(None) };
            if ours.old != theirs.old || ours.moved_to.is_some() || theirs.moved_to.is_some() {
                return Ok(None);
            }
            if ours.new == theirs.new {
                continue;
            }
            let Some((ours, theirs)) = text_versions(ours).zip(text_versions(theirs)) else { return Ok(None) };
            if self.has_merge_attribute(git, path).await? {
                return Ok(None);
            }
            match lines::conflict(&self.lines(git, ours).await?, &self.lines(git, theirs).await?) {
                Some(true) => paths.push(path.to_string()),
                Some(false) => {}
                None => return Ok(None),
            }
        }
        Ok(Some(paths))
    }

    async fn has_merge_attribute(&mut self, git: &Git, path: &str) -> Result<bool> {
        match self.results.has_merge_attribute.get(&path.into()) {
            Some(known) => Ok(known),
            None => Ok(self.results.has_merge_attribute.put(path.into(), git.has_merge_attribute(path).await?)),
        }
    }

    async fn lines(&mut self, git: &Git, versions: Versions) -> Result<Lines> {
        if let Some(known) = self.results.lines.get(&versions) {
            return Ok(known);
        }
        let lines = git.replaced_lines(&versions.0, &versions.1).await?;
        Ok(self.results.lines.put(versions, Arc::new(lines)))
    }

    async fn commit_on_base(&mut self, git: &Git, candidate: &Candidate) -> Result<String> {
        let Survey { snapshot, origin, base, .. } = &*candidate.survey;
        let Some(base) = base else { return Ok(snapshot.commit.clone()) };
        let key = format!("{} {origin} {}", snapshot.commit, base.tip());
        if let Some(known) = self.commits_on_base.get(&key) {
            return Ok(known.clone());
        }
        let tree = git.merge_since(origin, base.tip(), &snapshot.tree).await?.tree;
        let commit = git.private_commit(&tree, from_ref(base.tip())).await?;
        self.commits_on_base.insert(key, commit.clone());
        Ok(commit)
    }
}

/// The content before and after, if the edit changes only the lines of a plain file.
fn text_versions(edit: &Edit) -> Option<Versions> {
    let (old, new) = edit.old.as_ref().zip(edit.new.as_ref())?;
    let is_text = !edit.is_binary && old.mode == new.mode && old.mode.starts_with("100");
    is_text.then(|| (old.id.clone(), new.id.clone()))
}
