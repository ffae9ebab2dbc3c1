//! A repository's own pipelines and their gates, in its `.agenthub.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::same_name;
use crate::hub::settings_file::SettingsFile;
use crate::model::{Error, Pipeline, Result, Tool};

const MAX_NAME_CHARS: usize = 40;
const MAX_STAGES: usize = 20;
const DEFAULT_RETRIES: u32 = 2;
const MAX_RETRIES: u32 = 20;
const DEFAULT_SECONDS: u64 = 600;
const MAX_SECONDS: u64 = 86_400;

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stage such as { name = \"test\" }")]
struct Stage {
    name: Spanned<Name>,
    check: Option<String>,
    review: Option<Reviewer>,
    #[serde(default)]
    approve: bool,
    retries: Option<u32>,
    /// In seconds.
    timeout: Option<u64>,
}

/// What a stage's gate asks for.
#[derive(Clone)]
pub enum Test {
    Check(String),
    Review(Tool),
    Approval,
}

#[derive(Clone)]
pub struct Rule {
    pub stage: String,
    pub test: Test,
    pub retries: u32,
    pub timeout: Duration,
}

impl Rule {
    pub fn new(stage: String, test: Test) -> Self {
        Self { stage, test, retries: DEFAULT_RETRIES, timeout: Duration::from_secs(DEFAULT_SECONDS) }
    }
}

impl Stage {
    fn mistake(&self) -> Option<String> {
        if [self.check.is_some(), self.review.is_some(), self.approve].into_iter().filter(|has| *has).count() > 1 {
            Some("expected only one of `check`, `review` and `approve`: give each a stage of its own".into())
        } else if self.check.as_ref().is_some_and(|command| command.trim().is_empty() || command.contains('\0')) {
            Some("expected a command in `check`".into())
        } else if self.retries > Some(MAX_RETRIES) {
            Some(format!("expected `retries` of at most {MAX_RETRIES}"))
        } else {
            let is_possible = self.timeout.is_none_or(|seconds| (1..=MAX_SECONDS).contains(&seconds));
            (!is_possible).then(|| format!("expected a `timeout` of 1 to {MAX_SECONDS} seconds"))
        }
    }

    fn rule(self, author: Tool) -> Option<Rule> {
        let test = match (self.check, self.review) {
            (Some(command), _) => Test::Check(command),
            (_, Some(Reviewer::Other)) => Test::Review(author.other()),
            (_, Some(Reviewer::Claude)) => Test::Review(Tool::Claude),
            (_, Some(Reviewer::Codex)) => Test::Review(Tool::Codex),
            _ => self.approve.then_some(Test::Approval)?,
        };
        let plain = Rule::new(self.name.into_inner().0, test);
        Some(Rule {
            retries: self.retries.unwrap_or(plain.retries),
            timeout: self.timeout.map_or(plain.timeout, Duration::from_secs),
            ..plain
        })
    }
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

/// A pipeline's gates in a copy of the file, for a lane of this tool. None if that copy has no such pipeline.
pub fn rules(text: &str, pipeline: &str, author: Tool) -> Option<Vec<Rule>> {
    let mut defined = toml::from_str::<Settings>(text).ok()?.pipelines.into_iter();
    match defined.rfind(|(Name(name), _)| same_name(name, pipeline)) {
        Some((_, Defined { stages })) => {
            Some(stages.into_inner().into_iter().filter_map(|stage| stage.rule(author)).collect())
        }
        None => Pipeline::built_in().iter().any(|built_in| same_name(&built_in.name, pipeline)).then(Vec::new),
    }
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
    let (file, mut pipelines) = (SettingsFile::read(path)?, Pipeline::built_in());
    for (Name(name), Defined { stages: defined }) in file.parse::<Settings>()?.pipelines {
        if !(1..=MAX_STAGES).contains(&defined.get_ref().len()) {
            return Err(file.mistake(defined.span().start, &format!("expected 1 to {MAX_STAGES} stages")));
        }
        let mut stages = Vec::<String>::new();
        for stage in defined.into_inner() {
            let (mistake, at, Name(name)) = (stage.mistake(), stage.name.span().start, stage.name.into_inner());
            if let Some(mistake) = mistake {
                return Err(file.mistake(at, &mistake));
            }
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
