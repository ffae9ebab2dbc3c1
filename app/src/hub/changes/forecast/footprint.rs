//! The paths that a change touches, and where two changes meet. Only there can they conflict.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::hub::git::{Content, Difference};
use crate::hub::home::text;
use crate::model::ChangedFile;

#[derive(Clone, Default, Hash)]
pub struct Edit {
    pub old: Option<Content>,
    pub new: Option<Content>,
    /// Where a renamed file went, and its content there.
    pub moved_to: Option<(String, Option<Content>)>,
    pub is_binary: bool,
}

/// Two changes meet where one has in `holds` what the other has in `needs`. A directory that a file has left or come
/// into is named with a last slash, since git takes a new file along when its directory is renamed.
#[derive(Clone, Default)]
pub struct Footprint {
    pub edits: BTreeMap<String, Edit>,
    pub holds: BTreeSet<String>,
    pub needs: BTreeSet<String>,
}

impl Footprint {
    fn of_edits(edits: BTreeMap<String, Edit>) -> Self {
        let mut holds = BTreeSet::new();
        let mut needs = BTreeSet::new();
        for (path, edit) in &edits {
            holds.insert(path.clone());
            needs.insert(path.clone());
            for (slash, _) in path.match_indices('/') {
                needs.insert(path[..slash].into());
                holds.extend(edit.new.is_none().then(|| path[..=slash].into()));
                needs.extend(edit.old.is_none().then(|| path[..=slash].into()));
            }
        }
        Self { edits, holds, needs }
    }

    pub fn of_files(files: &[ChangedFile]) -> Self {
        let content =
            |mode: &Option<String>, id: &Option<String>| Some(Content { mode: mode.clone()?, id: id.clone()? });
        let mut edits = BTreeMap::new();
        for file in files {
            let mut old = content(&file.old_mode, &file.old_id);
            let new = content(&file.new_mode, &file.new_id);
            if let Some(old_path) = &file.old_path {
                let moved_to = Some((file.path.clone(), new.clone()));
                edits.insert(old_path.clone(), Edit { old: old.take(), new: None, moved_to, is_binary: file.binary });
            }
            edits.insert(file.path.clone(), Edit { old, new, moved_to: None, is_binary: file.binary });
        }
        Self::of_edits(edits)
    }

    pub fn of_differences(differences: Vec<Difference>) -> Self {
        let edit = |Difference { path, old, new }| (text(&path), Edit { old, new, ..Edit::default() });
        Self::of_edits(differences.into_iter().map(edit).collect())
    }

    /// This change with other edits at some of its paths, or with none there.
    pub fn amended(&self, amendments: &BTreeMap<String, Option<Edit>>) -> Self {
        let mut edits = self.edits.clone();
        for (path, edit) in amendments {
            match edit {
                Some(edit) => edits.insert(path.clone(), edit.clone()),
                None => edits.remove(path),
            };
        }
        Self::of_edits(edits)
    }

    pub fn meets<'a>(&'a self, other: &'a Self) -> Meeting<'a> {
        let places = self.holds.intersection(&other.needs).chain(other.holds.intersection(&self.needs));
        let edits = |place: &'a String| (place.as_str(), (self.edits.get(place), other.edits.get(place)));
        Meeting(places.map(edits).collect())
    }
}

/// Each place where two changes meet, with what each does there.
pub struct Meeting<'a>(pub BTreeMap<&'a str, (Option<&'a Edit>, Option<&'a Edit>)>);

impl Meeting<'_> {
    /// While this stays the same, so do the conflicts, whatever else either side changes.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.hash(&mut hasher);
        hasher.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each path has `+` before it if it is new, and `-` if it is deleted.
    fn change(paths: &[&str]) -> Footprint {
        let difference = |path: &&str| {
            let content = Content { mode: "100644".into(), id: "1".into() };
            let old = (!path.starts_with('+')).then(|| content.clone());
            let new = (!path.starts_with('-')).then_some(content);
            Difference { path: path.trim_start_matches(['+', '-']).into(), old, new }
        };
        Footprint::of_differences(paths.iter().map(difference).collect())
    }

    #[test]
    fn changes_meet_at_a_file_at_a_file_that_is_a_directory_and_in_a_directory_that_may_have_moved() {
        let ours = change(&["lock", "+docs", "-old/a", "src/ours"]);
        let theirs = change(&["lock", "+docs/page", "+old/b", "src/theirs"]);
        assert_eq!(ours.meets(&theirs).0.into_keys().collect::<Vec<_>>(), ["docs", "lock", "old/"]);
    }

    #[test]
    fn an_edit_elsewhere_leaves_the_key_alone() {
        let theirs = change(&["lock"]);
        assert_eq!(change(&["lock"]).meets(&theirs).key(), change(&["lock", "+own"]).meets(&theirs).key());
        assert_ne!(change(&["lock"]).meets(&theirs).key(), change(&["-lock"]).meets(&theirs).key());
    }
}
