//! Plain types, shared by the server, the command line and the WASM.

mod alert;
mod error;
mod event;
mod ids;
mod lane;
mod language;
mod message;
mod named;
mod pipeline;
mod removal;
mod request;
mod run;
mod status;
mod text;
mod time;
mod tool;

pub use alert::*;
pub use error::*;
pub use event::*;
pub use ids::*;
pub use lane::*;
pub use language::*;
pub use message::*;
pub use named::UnknownName;
pub(crate) use named::named;
pub use pipeline::*;
pub use removal::*;
pub use request::*;
pub use run::*;
pub use status::*;
pub use text::*;
pub use time::*;
pub use tool::*;
