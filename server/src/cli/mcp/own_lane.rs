//! The one tool of a lane's own agent.

use agenthub_app::hub::home;
use agenthub_app::hub::pipelines::{DropBox, briefing};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::ServerConfig;
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};
use serde::Deserialize;

use super::{Answer, answer, introduction};
use crate::cli::stage;

pub struct OwnLane;

#[derive(Deserialize, schemars::JsonSchema)]
struct Stage {
    /// The stage that you are beginning. A wrong name is answered with the right ones.
    stage: String,
}

#[tool_router]
impl OwnLane {
    /// Tells the user, in AgentHub, which stage of the task you are in. Call it when you begin a stage.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    async fn stage(&self, Parameters(Stage { stage }): Parameters<Stage>) -> Answer {
        answer(move || Ok(stage::describe(&stage::declare(None, stage)?))).await
    }
}

#[tool_handler]
impl ServerHandler for OwnLane {
    fn get_info(&self) -> ServerConfig {
        let program = std::env::current_exe().map_or("agenthub".into(), |program| home::text(&program));
        introduction(briefing(&program, &DropBox::own().map(|drop_box| drop_box.stages()).unwrap_or_default()))
    }
}
