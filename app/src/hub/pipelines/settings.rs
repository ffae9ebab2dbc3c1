//! A repository's own pipelines, in its `.agenthub.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::same_name;
use crate::hub::toml_file::TomlFile;
use crate::model::{Error, Pipeline, Result};

const MAX_NAME_CHARS: usize = 40;
const MAX_STAGES: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    setup: Option<String>,
    pipelines: BTreeMap<Name, Defined>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Defined {
    stages: Spanned<Vec<Stage>>,
}

/// A stage's gate is checked for mistakes, but nothing runs it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stage such as { name = \"test\" }")]
struct Stage {
    name: Spanned<Name>,
    #[serde(rename = "check")]
    _check: Option<String>,
    #[serde(rename = "retries")]
    _retries: Option<u32>,
    #[serde(rename = "review")]
    _review: Option<Reviewer>,
    #[serde(rename = "approve")]
    _approve: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reviewer {
    Other,
    Claude,
    Codex,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let name: String = typed.trim().nfc().collect();
        let is_usable = name.starts_with(char::is_alphanumeric)
            && name.chars().count() <= MAX_NAME_CHARS
            && !name.contains(char::is_control);
        let expected =
            || format!("expected a name of at most {MAX_NAME_CHARS} characters that starts with a letter or digit");
        is_usable.then_some(Self(name)).ok_or_else(expected)
    }
}

/// Always the source repository's file: a worktree's own copy is its agent's to change.
pub fn path(repo: &str) -> PathBuf {
    Path::new(repo).join(".agenthub.toml")
}

/// The setup command in a copy of the file.
pub fn setup(text: &str) -> Option<String> {
    toml::from_str::<Settings>(text).ok()?.setup.filter(|command| !command.trim().is_empty())
}

/// The built-in pipelines, with the repository's in place of those of the same name.
pub fn pipelines(repo: &str) -> Result<Vec<Pipeline>> {
    read(&path(repo)).map_err(|error| match error {
        Error::BadConfig { path, line, detail } => Error::BadSettings { path, line, detail },
        Error::ConfigNotUtf8 { path, line } => Error::SettingsNotUtf8 { path, line },
        other => other,
    })
}

fn read(path: &Path) -> Result<Vec<Pipeline>> {
    let (file, mut pipelines) = (TomlFile::read(path)?, Pipeline::built_in());
    for (Name(name), Defined { stages: defined }) in file.parse::<Settings>()?.pipelines {
        if !(1..=MAX_STAGES).contains(&defined.get_ref().len()) {
            return Err(file.mistake(defined.span().start, &format!("expected 1 to {MAX_STAGES} stages")));
        }
        let mut stages = Vec::<String>::new();
        for Stage { name, .. } in defined.into_inner() {
            let (at, Name(name)) = (name.span().start, name.into_inner());
            if stages.iter().any(|earlier| same_name(earlier, &name)) {
                return Err(file.mistake(at, &format!("duplicate stage `{name}`")));
            }
            stages.push(name);
        }
        match pipelines.iter_mut().find(|other| same_name(&other.name, &name)) {
            Some(replaced) => replaced.stages = stages,
            None => pipelines.push(Pipeline { name, stages }),
        }
    }
    Ok(pipelines)
}
