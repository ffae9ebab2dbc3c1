//! The parts of a lane's page.

mod attachments;
mod card;
mod composer;
mod console;
mod edit;
mod last_run;
mod operation;
mod pipeline_map;
mod queue;
mod remove;
mod session;
mod setup;
mod start_fields;

pub use self::card::LaneCard;
pub use self::composer::Composer;
pub use self::console::LaneConsolePane;
pub use self::pipeline_map::{PipelineField, PipelineMap};
pub use self::queue::{MessageEditor, Queue};
pub use self::session::LaneConversation;
pub use self::setup::RunSetup;
pub use self::start_fields::{MissingTool, PromptField};
