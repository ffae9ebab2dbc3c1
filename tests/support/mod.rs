//! A throwaway AgentHub, and clients for it. The benchmark includes this too, so it names itself only by `super`.

mod agent;
mod app;
mod client;
mod corpus;
mod corpus_claude;
mod corpus_codex;
mod dice;
mod drawn;
mod interruption;
mod mcp;
mod plan;
mod process;
mod repo;
mod rollout;
mod routes;
mod socket;
mod transcript;
mod wait;
mod work;

pub use self::agent::{Agent, codex_says};
pub use self::app::App;
pub use self::client::{Browser, Client, Lane, Reply};
pub use self::corpus::{Corpus, Truth};
pub use self::dice::Dice;
pub use self::interruption::Moment;
pub use self::mcp::Mcp;
pub use self::plan::paths_of;
pub use self::process::{Ran, is_alive, locate, signal};
pub use self::repo::{Repo, read, write, write_script};
pub use self::socket::Socket;
pub use self::transcript::{Transcript, counts, files_in, session_id, table, time};
pub use self::wait::{PATIENCE, poll, wait_for, wait_until};
pub use self::work::lines_with;
