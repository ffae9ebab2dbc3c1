//! The user's optional `config.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use axum::http::Uri;
use serde::Deserialize;
use toml::Spanned;

use super::home::{Home, text};
use super::settings_file::SettingsFile;
use crate::model::{Error, Price, Result, Tool};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Where browsers reach the server other than on loopback.
    pub origins: Vec<Origin>,
    /// The URL that opens a directory in the user's editor.
    pub editor: String,
    /// How many checks run at once.
    pub max_checks: NonZeroU8,
    tools: BTreeMap<Tool, ToolConfig>,
    prices: BTreeMap<String, Spanned<Price>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            origins: Vec::new(),
            editor: "vscode://file{path}".into(),
            max_checks: NonZeroU8::MIN.saturating_add(1),
            tools: BTreeMap::new(),
            prices: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolConfig {
    pub binary: Option<String>,
    args: Vec<Spanned<String>>,
    pub env: BTreeMap<String, String>,
}

impl ToolConfig {
    pub fn args(&self) -> Vec<String> {
        self.args.iter().map(|argument| argument.get_ref().clone()).collect()
    }
}

/// A scheme, host and port, as a browser spells them in `Origin`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin {
    pub url: String,
    pub host: String,
}

impl TryFrom<String> for Origin {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str = "expected an origin such as \"https://hub.example.com\"";
        let uri: Uri = typed.trim().to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
        let (scheme, default_port) = match (uri.scheme_str(), uri.path()) {
            (Some("http"), "/") => ("http", ":80"),
            (Some("https"), "/") => ("https", ":443"),
            _ => return Err(EXPECTED),
        };
        let host = uri.authority().ok_or(EXPECTED)?.as_str().trim_end_matches(default_port);
        Ok(Self { url: format!("{scheme}://{host}"), host: host.into() })
    }
}

impl Config {
    /// Reads the file anew, so that an edit applies to the next launch without a restart.
    pub fn load(home: &Home) -> Result<Self> {
        let path = home.config();
        let file = SettingsFile::read(&path)?;
        let config: Self = file.parse()?;
        if let Some(price) = config.prices.values().find(|price| !price.get_ref().is_possible()) {
            return Err(file.mistake(price.span().start, "expected dollars for a million tokens, from 0 to 100000"));
        }
        for (tool, settings) in &config.tools {
            if let Some(argument) = settings.args.iter().find(|argument| tool.refuses_argument(argument.get_ref())) {
                let (line, argument) = (file.line_at(argument.span().start), argument.get_ref().clone());
                return Err(Error::RefusedArgument { path: text(&path), line, tool: *tool, argument });
            }
        }
        Ok(config)
    }

    pub fn prices(&self) -> BTreeMap<String, Price> {
        self.prices.iter().map(|(model, price)| (model.clone(), *price.get_ref())).collect()
    }

    pub fn tool(&self, tool: Tool) -> ToolConfig {
        self.tools.get(&tool).cloned().unwrap_or_default()
    }
}
