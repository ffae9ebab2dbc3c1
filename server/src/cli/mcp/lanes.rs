//! The tools of an assistant that the user has given AgentHub to. None of them answers an agent's request.

use agenthub_app::model::{EnsureLane, Lane, LaneId, NewMessage, NewWorktree, StartRun};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::ServerConfig;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, answer, introduction};
use crate::cli::{Outcome, client, lane, start};
use crate::http::api::lanes::{LaneReply, LanesReply};
use crate::http::api::steering::MessageReply;

/// Under the minute that clients commonly allow a call.
const WAIT_SECONDS: u64 = 50;

pub struct Lanes;

/// A lane's id, title, branch or directory.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a lane's id or name")]
#[schemars(inline)]
enum LaneName {
    Id(i64),
    Name(String),
}

impl LaneName {
    fn id(&self) -> Outcome<LaneId> {
        match self {
            Self::Id(id) => Ok(LaneId(*id)),
            Self::Name(name) => lane::find(Some(name)),
        }
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Add {
    /// The full path of the directory, or with `worktree` of the repository.
    path: String,
    /// Work in a new git worktree, on a new branch.
    #[serde(default)]
    worktree: bool,
    title: Option<String>,
    /// `claude` (the default) or `codex`.
    tool: Option<String>,
    pipeline: Option<String>,
    /// What a worktree's branch starts from.
    base: Option<String>,
    /// The name of a worktree's branch.
    branch: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Start {
    lane: LaneName,
    prompt: Option<String>,
    model: Option<String>,
    /// `low`, `medium`, `high` or `xhigh`.
    effort: Option<String>,
    /// Claude: `manual`, `acceptEdits`, `plan` or `auto`.
    permission_mode: Option<String>,
    /// Codex: `read-only` or `workspace-write`.
    sandbox: Option<String>,
    /// Codex: `on-request` or `never`.
    approval: Option<String>,
    /// Go on with the lane's last session.
    #[serde(default)]
    resume: bool,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tell {
    lane: LaneName,
    text: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wait {
    lane: LaneName,
    /// 50 unless given.
    timeout_seconds: Option<u64>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Stop {
    lane: LaneName,
}

/// What a model needs of a lane, which is a third of what a page does.
fn brief(lane: &Lane) -> Value {
    json!({
        "id": lane.id, "title": lane.title, "tool": lane.tool, "cwd": lane.cwd, "branch": lane.branch,
        "status": lane.status, "stage": lane.stage, "request": lane.request, "last_message": lane.last_message,
        "background": lane.background, "queued": lane.queue.len(),
    })
}

fn told(LaneReply { lane }: LaneReply) -> String {
    json!({"lane": brief(&lane)}).to_string()
}

fn show(id: LaneId) -> Outcome<String> {
    client::get(&format!("/api/lanes/{id}")).map(told)
}

#[tool_router]
impl Lanes {
    /// Lists the lanes, each with its status, what it waits for and its last message.
    #[tool(annotations(read_only_hint = true))]
    async fn list_lanes(&self) -> Answer {
        answer(|| {
            let LanesReply { lanes } = client::get("/api/lanes")?;
            Ok(json!({"lanes": lanes.iter().map(brief).collect::<Vec<_>>()}).to_string())
        })
        .await
    }

    /// Adds a lane, without starting its agent. A directory that has a lane keeps it.
    #[tool]
    async fn add_lane(&self, Parameters(add): Parameters<Add>) -> Answer {
        let Add { path, worktree, title, tool, pipeline, base, branch } = add;
        answer(move || {
            Ok(told(if worktree || base.is_some() || branch.is_some() {
                client::post(
                    "/api/lanes/worktree",
                    &NewWorktree { from_branch: None, source_repo: Some(path), title, base, branch, pipeline, tool },
                )?
            } else {
                client::post("/api/lanes/ensure", &EnsureLane { cwd: Some(path), title, pipeline, tool })?
            }))
        })
        .await
    }

    /// Starts a lane's agent. If it is running already, use `send_message`.
    #[tool]
    async fn start_lane(&self, Parameters(start): Parameters<Start>) -> Answer {
        let Start { lane, prompt, model, effort, permission_mode, sandbox, approval, resume } = start;
        let request =
            StartRun { prompt, model, effort, permission_mode, sandbox, approval, resume, ..StartRun::default() };
        answer(move || show(start::request(lane.id()?, &request)?.run.lane_id)).await
    }

    /// Sends a message to a lane's agent. It is queued until the agent is idle.
    #[tool]
    async fn send_message(&self, Parameters(Tell { lane, text }): Parameters<Tell>) -> Answer {
        answer(move || {
            let new = NewMessage { text: Some(text), ..NewMessage::default() };
            let MessageReply { message } = client::post(&format!("/api/lanes/{}/message", lane.id()?), &new)?;
            Ok(json!({"message": {"id": message.id, "state": message.state}}).to_string())
        })
        .await
    }

    /// Waits until a lane's agent is idle, needs the user or has ended. If its status is still `working` when the time
    /// is up, call this again.
    #[tool(annotations(read_only_hint = true))]
    async fn wait_for_lane(&self, Parameters(Wait { lane, timeout_seconds }): Parameters<Wait>) -> Answer {
        answer(move || {
            let id = lane.id()?;
            match client::get(&format!("/api/lanes/{id}/wait?timeout={}", timeout_seconds.unwrap_or(WAIT_SECONDS))) {
                Err(failure) if failure.code == "ETIMEOUT" => show(id),
                settled => settled.map(told),
            }
        })
        .await
    }

    /// Stops a lane's agent and all that it started. Its files and session stay.
    #[tool]
    async fn stop_lane(&self, Parameters(Stop { lane }): Parameters<Stop>) -> Answer {
        answer(move || client::post(&format!("/api/lanes/{}/stop", lane.id()?), &json!({})).map(told)).await
    }
}

#[tool_handler]
impl ServerHandler for Lanes {
    fn get_info(&self) -> ServerConfig {
        let instructions = "AgentHub runs coding agents in lanes: a directory or git worktree each. To hand work off, add \
                            a lane, start it with a prompt, and wait for it. Only the user can answer a lane's request.";
        introduction(instructions.into())
    }
}
