//! Running another program to its end.

use std::io::{self, ErrorKind};
use std::process::{Output, Stdio};

use tokio::process::Command;

use crate::model::{Error, Result};

/// The program's result, whatever its exit code.
pub async fn output(program: &'static str, command: &mut Command) -> Result<Output> {
    command.stdin(Stdio::null()).output().await.map_err(|error| spawn_error(program, &error))
}

/// What the program printed, without the last newline. If it failed, its own words become the error.
pub async fn stdout(program: &'static str, command: &mut Command) -> Result<String> {
    let output = output(program, command).await?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let detail = if said.trim().is_empty() { output.status.to_string() } else { said.trim().into() };
        return Err(Error::ProgramFailed { program, detail });
    }
    let printed = String::from_utf8_lossy(&output.stdout);
    Ok(printed.strip_suffix('\n').unwrap_or(&printed).into())
}

pub fn spawn_error(program: &'static str, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => Error::ProgramMissing { program },
        _ => Error::ProgramFailed { program, detail: error.to_string() },
    }
}
