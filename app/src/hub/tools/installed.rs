//! Finding a tool's CLI, and asking it for its version and models.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::OnceCell;

use super::{claude, codex};
use crate::hub::config::Config;
use crate::hub::environment::{Environment, Variables};
use crate::hub::home::{Home, expand_tilde, text};
use crate::hub::locks::guard;
use crate::hub::{Hub, process};
use crate::model::{BASE_EFFORTS, Binary, Catalogue, Error, Result, Tool};

const PATIENCE: Duration = Duration::from_secs(15);
/// A CLI can change behind an unchanged wrapper script, and its models with the user's account.
const ANSWERS_LAST: Duration = Duration::from_secs(600);

/// A tool as the user has set it up. Probes and launches both go through this, and so agree.
pub struct Installed {
    tool: Tool,
    binary: String,
    path: Option<PathBuf>,
    pub env: Variables,
    pub extra_args: Vec<String>,
}

pub(super) struct Question {
    pub args: &'static [&'static str],
    pub input: &'static str,
}

impl Installed {
    pub async fn find(home: &Home, environment: &Environment, tool: Tool) -> Result<Self> {
        let config = Config::load(home)?.tool(tool);
        let mut env = environment.base().await.clone();
        let extra_args = config.args();
        env.extend(config.env);
        let binary = config.binary.filter(|binary| !binary.is_empty()).unwrap_or_else(|| tool.to_string());
        let path = which::which_in(expand_tilde(Path::new(&binary)), env.get("PATH"), home.root()).ok();
        Ok(Self { tool, binary, path, env, extra_args })
    }

    pub async fn of(hub: &Hub, tool: Tool) -> Result<Self> {
        Self::find(&hub.home, &hub.environment, tool).await
    }

    pub fn path(&self) -> Result<&Path> {
        let (tool, install) = (self.tool.product_name(), self.tool.install_command());
        self.path.as_deref().ok_or_else(|| Error::NoBinary { tool, binary: self.binary.clone(), install })
    }

    pub async fn version(&self) -> Option<String> {
        let answer = self.ask(&Question { args: &["--version"], input: "" }).await?;
        answer.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit())).map(String::from)
    }

    /// Only the installed CLI can vouch for a level beyond the basic ones.
    pub async fn check_effort(hub: &Hub, tool: Tool, effort: &str) -> Result<()> {
        if BASE_EFFORTS.contains(&effort) {
            return Ok(());
        }
        let installed = Self::of(hub, tool).await?;
        installed.path()?;
        let levels = installed.catalogue(hub).await.efforts("");
        if levels.iter().any(|level| level == effort) {
            return Ok(());
        }
        Err(Error::BadEffort { value: effort.into(), choices: levels.join(", ") })
    }

    async fn catalogue(&self, hub: &Hub) -> Catalogue {
        let list = async || {
            let models = match self.tool {
                Tool::Claude => self.ask(&claude::LIST_MODELS).await.and_then(|answer| claude::models(&answer)),
                Tool::Codex => self.ask(&codex::LIST_MODELS).await.and_then(|answer| codex::models(&answer)),
            };
            models.map(|models| Catalogue { models }).ok_or(())
        };
        hub.probes.answers(self).catalogue.get_or_try_init(list).await.cloned().unwrap_or_default()
    }

    async fn ask(&self, question: &Question) -> Option<String> {
        let mut command = tokio::process::Command::new(self.path.as_ref()?);
        command.args(question.args).env_clear().envs(&self.env).current_dir("/");
        let input = process::Input::Bytes(question.input.as_bytes());
        let output = process::exchange("the tool", &mut command, input, PATIENCE).await.ok()?;
        Some(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// What each CLI has answered. A failed question isn't remembered.
#[derive(Default)]
pub struct Probes(Mutex<HashMap<Tool, Arc<Answers>>>);

struct Answers {
    /// The file that answered, and when it was written.
    source: Option<(PathBuf, SystemTime)>,
    since: Instant,
    version: OnceCell<String>,
    catalogue: OnceCell<Catalogue>,
}

impl Probes {
    fn answers(&self, installed: &Installed) -> Arc<Answers> {
        let source =
            installed.path.as_ref().and_then(|path| Some((path.clone(), path.metadata().ok()?.modified().ok()?)));
        let mut known = guard(&self.0);
        known.retain(|tool, old| {
            old.since.elapsed() < ANSWERS_LAST && (*tool != installed.tool || old.source == source)
        });
        let fresh = || Answers { source, since: Instant::now(), version: OnceCell::new(), catalogue: OnceCell::new() };
        known.entry(installed.tool).or_insert_with(|| Arc::new(fresh())).clone()
    }
}

pub async fn binary(hub: &Hub, tool: Tool) -> Result<Binary> {
    let installed = Installed::of(hub, tool).await?;
    let answers = hub.probes.answers(&installed);
    let version = answers.version.get_or_try_init(async || installed.version().await.ok_or(())).await.ok().cloned();
    Ok(Binary { found: installed.path.is_some(), path: installed.path.as_deref().map(text), version })
}

pub async fn catalogue(hub: &Hub, tool: Tool) -> Result<Catalogue> {
    Ok(Installed::of(hub, tool).await?.catalogue(hub).await)
}
