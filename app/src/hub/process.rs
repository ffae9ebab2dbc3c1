//! Running another program to its end.

use std::io::{self, ErrorKind};
use std::pin::pin;
use std::process::{Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::model::{Error, Result, ending};

/// How long after a program's exit its output is still read.
pub const LAST_WORDS: Duration = Duration::from_millis(500);

/// For what may run the user's hooks, or use the network.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// The program's result, whatever its exit code.
pub async fn output(program: &'static str, command: &mut Command) -> Result<Output> {
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    async { finish(child?).await }.await.map_err(|error| spawn_error(program, &error))
}

/// Waits for the program itself, not for its pipes to close: a hook or a wrapper may leave a daemon holding them.
pub async fn finish(mut child: Child) -> io::Result<Output> {
    let (out, err) = (child.stdout.take(), child.stderr.take());
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = {
        let mut reading = pin!(async { tokio::try_join!(drain(out, &mut stdout), drain(err, &mut stderr)) });
        tokio::select! {
            read = &mut reading => read.and(child.wait().await),
            status = child.wait() => {
                tokio::time::timeout(LAST_WORDS, reading).await.ok().transpose()?;
                status
            }
        }
    }?;
    Ok(Output { status, stdout, stderr })
}

async fn drain(pipe: Option<impl AsyncRead + Unpin>, bytes: &mut Vec<u8>) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    while pipe.read_buf(bytes).await? > 0 {}
    Ok(())
}

/// What the program printed, without the last newline. If it failed, its own words become the error.
pub async fn stdout(program: &'static str, command: &mut Command) -> Result<String> {
    printed(program, &output(program, command).await?)
}

/// Runs the program with this on its standard input. With a limit, it gets a process group, which is killed then.
pub async fn exchange(
    program: &'static str,
    command: &mut Command,
    input: &[u8],
    limit: Option<Duration>,
) -> Result<Output> {
    if limit.is_some() {
        command.process_group(0);
    }
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.map_err(|error| spawn_error(program, &error))?;
    let (stdin, group) = (child.stdin.take(), child.id().and_then(|id| Pid::from_raw(id.cast_signed())));
    // A program that stops reading says why when it ends.
    let feeding = async { stdin?.write_all(input).await.ok() };
    match tokio::time::timeout(limit.unwrap_or(Duration::MAX), async { tokio::join!(feeding, finish(child)).1 }).await {
        Ok(output) => output.map_err(|error| spawn_error(program, &error)),
        Err(_) => {
            group.inspect(|group| _ = kill_process_group(*group, Signal::KILL));
            Err(Error::TimedOut { program, seconds: limit.unwrap_or_default().as_secs() })
        }
    }
}

pub async fn feed(program: &'static str, command: &mut Command, input: &[u8]) -> Result<()> {
    printed(program, &exchange(program, command, input, None).await?).map(drop)
}

/// The end of what it said, where a hook or a test gives its verdict.
pub fn failure(program: &'static str, output: &Output) -> Error {
    let said =
        String::from_utf8_lossy(if output.stderr.trim_ascii().is_empty() { &output.stdout } else { &output.stderr });
    let detail = if said.trim().is_empty() { output.status.to_string() } else { ending(said.trim(), 900) };
    Error::ProgramFailed { program, detail }
}

pub fn printed(program: &'static str, output: &Output) -> Result<String> {
    if !output.status.success() {
        return Err(failure(program, output));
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
