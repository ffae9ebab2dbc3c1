//! The fields that both kinds of lane are made from.

use sea_orm::Set;

use super::naming;
use crate::hub::db::lane;
use crate::hub::{pipelines, tools};
use crate::model::{DEFAULT_PIPELINE, Error, MAX_TITLE_CHARS, Result, Time, Tool, given};

pub struct Fields {
    pub title: Option<String>,
    pub tool: Option<Tool>,
    pipeline: Option<String>,
}

impl Fields {
    pub fn parse(title: &Option<String>, pipeline: &Option<String>, tool: &Option<String>) -> Result<Self> {
        Ok(Self {
            tool: tools::requested(tool)?,
            pipeline: given(pipeline).map(String::from),
            title: self::title(title)?,
        })
    }

    /// Checks the pipeline against the repository's, and spells it as that does.
    pub fn in_repo(self, repo: &str) -> Result<Self> {
        let pipeline = pipelines::find(repo, self.pipeline.as_deref().unwrap_or(DEFAULT_PIPELINE))?;
        Ok(Self { pipeline: Some(pipeline.name), ..self })
    }

    /// A new lane's row, but for what depends on its kind.
    pub fn into_row(self, default_title: &str) -> lane::ActiveModel {
        let title = self.title.unwrap_or_else(|| default_title.into());
        lane::ActiveModel {
            slug: Set(naming::slug(&title)),
            title: Set(title),
            tool: Set(self.tool.unwrap_or_default()),
            pipeline: Set(self.pipeline.unwrap_or(DEFAULT_PIPELINE.into())),
            created_at: Set(Time::now()),
            ..Default::default()
        }
    }
}

/// A title is kept as typed, on one line.
pub fn title(field: &Option<String>) -> Result<Option<String>> {
    let Some(title) = given(field) else { return Ok(None) };
    if title.chars().count() > MAX_TITLE_CHARS {
        return Err(Error::BadTitle { limit: MAX_TITLE_CHARS });
    }
    let parts: Vec<_> = title.split(char::is_control).filter(|part| !part.is_empty()).collect();
    Ok((!parts.is_empty()).then(|| parts.join(" ")))
}
