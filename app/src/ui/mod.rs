//! The pages, their parts, and the server functions that they call.

mod add_lane;
mod address;
mod alerts;
mod app;
mod bridge;
mod calls;
#[cfg(not(feature = "ssr"))]
mod client;
mod conversation;
mod draft;
mod drawing;
#[cfg(feature = "ssr")]
mod drawn;
mod filters;
mod header;
mod invite;
mod lane;
mod notices;
mod pages;
mod palette;
mod runs;
mod shortcut;
mod strip;
mod task;
mod widgets;
mod words;
mod workspace;

pub use self::app::{App, AppProps};
#[cfg(feature = "ssr")]
pub use self::drawn::diff::{Part, part as diff_part};
#[cfg(feature = "ssr")]
pub use self::drawn::sign_in::{SignIn, SignInState};
