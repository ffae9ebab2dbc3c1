//! Each tool as a reviewer: with no terminal, able only to read, and answering in a schema. The prompt is its input.

use serde_json::{Value, json};

use crate::model::Tool;

impl Tool {
    /// `checkout` isn't given as a directory to work in, since both tools load settings from those.
    pub(in crate::hub) fn review_args(self, checkout: &str, schema: &str, schema_file: &str) -> Vec<String> {
        let settings =
            json!({"disableAllHooks": true, "permissions": {"allow": [format!("Read(/{checkout}/**)")]}}).to_string();
        let (fixed, own): (_, &[&str]) = match self {
            Self::Claude => (
                "-p --output-format json --setting-sources user --strict-mcp-config --disable-slash-commands \
                 --tools Read,Grep,Glob --permission-mode dontAsk",
                &["--settings", &settings, "--json-schema", schema],
            ),
            Self::Codex => (
                "exec --json --skip-git-repo-check --sandbox read-only --ignore-rules",
                &["--output-schema", schema_file, "-"],
            ),
        };
        fixed.split(' ').chain(own.iter().copied()).map(String::from).collect()
    }

    /// The answer in what it printed, or its own words for why it failed.
    pub(in crate::hub) fn review_answer(self, printed: &str) -> Result<Option<Value>, String> {
        let mut records = printed.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        match self {
            Self::Claude => {
                // With `verbose` in the user's settings, it prints a list of all its messages.
                let mut records =
                    records.map(|record| record.as_array().and_then(|all| all.last().cloned()).unwrap_or(record));
                match records.find(|record| record["type"] == "result") {
                    Some(result) if result["is_error"] == true => {
                        Err(words(result.get("result").filter(|words| words.is_string()).unwrap_or(&result["subtype"])))
                    }
                    result => Ok(result.and_then(|result| result.get("structured_output").cloned())),
                }
            }
            Self::Codex => match records
                .find(|record| record["type"] == "turn.failed" || record["item"]["type"] == "agent_message")
            {
                Some(failed) if failed["type"] == "turn.failed" => Err(words(&failed["error"]["message"])),
                message => Ok(message.and_then(|message| serde_json::from_str(&words(&message["item"]["text"])).ok())),
            },
        }
    }
}
