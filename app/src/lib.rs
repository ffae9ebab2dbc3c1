//! AgentHub in three layers, each importing only from those before it: `model`, `hub`, `ui`.
#![recursion_limit = "256"]

#[cfg(feature = "ssr")]
pub mod hub;
pub mod model;
pub mod ui;
