//! The `agenthub` binary: the server and its command line.
#![recursion_limit = "256"]

mod cli;
mod http;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|failure| {
        failure.report();
        ExitCode::FAILURE
    })
}
