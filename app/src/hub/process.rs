//! Running another program to its end: with no terminal, a time limit and capped output, unless the user cancels it.

use std::io::{self, ErrorKind};
use std::pin::pin;
use std::process::{Output, Stdio};
use std::time::Duration;

use process_wrap::tokio::{CommandWrap, CommandWrapper, ProcessSession};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

use crate::model::{Error, Result, ending};

/// How long after a program's exit its output is still read.
pub const LAST_WORDS: Duration = Duration::from_millis(500);

/// For what may run the user's hooks, use the network or copy a whole tree.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// How long a program that is told to end has for removing its lock files.
const GRACE: Duration = Duration::from_secs(1);
/// The standard output is data, so more than this is an error.
const MAX_STDOUT_BYTES: usize = 128_000_000;
/// Of the standard error, where hooks write, only the end is kept.
const KEPT_STDERR_BYTES: usize = 64_000;

tokio::task_local! {
    static CANCELLATION: CancellationToken;
}

/// Once the token is cancelled, every program that `work` runs is ended, and gives [`Error::Cancelled`].
pub async fn cancellable<T>(token: CancellationToken, work: impl Future<Output = T>) -> T {
    CANCELLATION.scope(token, work).await
}

/// For clean-up, and for steps that must not stop halfway.
pub async fn uncancellable<T>(work: impl Future<Output = T>) -> T {
    cancellable(CancellationToken::new(), work).await
}

/// Gives a wait up if the user cancels.
pub async fn unless_cancelled<T>(work: impl Future<Output = T>) -> Result<T> {
    let token = CANCELLATION.try_with(CancellationToken::clone).unwrap_or_default();
    token.run_until_cancelled(work).await.ok_or(Error::Cancelled)
}

/// Starts a program in a session of its own. It then has no terminal to ask for a passphrase on, and Ctrl-C on the
/// server doesn't cut it off halfway. It leads its process group.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    ProcessSession.pre_spawn(command, &CommandWrap::with_new("", |_| {}))?;
    // gpg would find the server's terminal by this name.
    command.env_remove("GPG_TTY").spawn()
}

/// The process group of a program that has yet to end. Dropping this tells all of it to.
struct Group(Option<Pid>);

impl Group {
    fn of(child: &Child) -> Self {
        Self(child.id().and_then(|id| Pid::from_raw(id.cast_signed())))
    }

    fn signal(&self, signal: Signal) {
        // It fails when the group has gone already.
        self.0.inspect(|group| _ = kill_process_group(*group, signal));
    }

    async fn end(&self, leader: &mut Child) {
        self.signal(Signal::TERM);
        let _ = tokio::time::timeout(GRACE, leader.wait()).await;
        self.signal(Signal::KILL);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::TERM);
    }
}

/// What a program gets on its standard input.
pub enum Input<'a> {
    Bytes(&'a [u8]),
    File(std::fs::File),
}

/// The program's result, whatever its exit code.
pub async fn exchange(
    program: &'static str,
    command: &mut Command,
    input: Input<'_>,
    limit: Duration,
) -> Result<Output> {
    unless_cancelled(async {}).await?;
    let (stdin, bytes) = match input {
        Input::Bytes(bytes) => (Stdio::piped(), bytes),
        Input::File(file) => (file.into(), &[][..]),
    };
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = spawn(command).map_err(|error| spawn_error(program, &error))?;
    let mut group = Group::of(&child);
    let pipe = child.stdin.take();
    let running = async {
        let mut finishing = pin!(finish(&mut child));
        // A program that stops reading says why when it ends.
        let feeding = async { pipe?.write_all(bytes).await.ok() };
        tokio::select! {
            output = &mut finishing => output,
            _ = feeding => finishing.await,
        }
    };
    let outcome = match unless_cancelled(tokio::time::timeout(limit, running)).await {
        Ok(Ok(output)) => output.map_err(|error| spawn_error(program, &error)),
        Ok(Err(_)) => Err(Error::TimedOut { program, seconds: limit.as_secs() }),
        Err(cancelled) => Err(cancelled),
    };
    if outcome.is_err() {
        group.end(&mut child).await;
    }
    // What a hook has left in the background on purpose goes on, as it would after the user's own command.
    group.0 = None;
    outcome
}

/// Waits for the program itself, not for its pipes to close: a hook or a wrapper may leave a daemon holding them.
async fn finish(child: &mut Child) -> io::Result<Output> {
    let out = child.stdout.take();
    let err = child.stderr.take();
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let status = {
        let mut reading = pin!(async { tokio::try_join!(read_whole(out, &mut stdout), read_end(err, &mut stderr)) });
        tokio::select! {
            read = &mut reading => {
                read?;
                child.wait().await
            }
            status = child.wait() => {
                tokio::time::timeout(LAST_WORDS, reading).await.ok().transpose()?;
                status
            }
        }
    }?;
    Ok(Output { status, stdout, stderr })
}

async fn read_whole(pipe: Option<impl AsyncRead + Unpin>, bytes: &mut Vec<u8>) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    while pipe.read_buf(bytes).await? > 0 {
        if bytes.len() > MAX_STDOUT_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
    }
    Ok(())
}

async fn read_end(pipe: Option<impl AsyncRead + Unpin>, bytes: &mut Vec<u8>) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    while pipe.read_buf(bytes).await? > 0 {
        if bytes.len() > 2 * KEPT_STDERR_BYTES {
            bytes.drain(..bytes.len() - KEPT_STDERR_BYTES);
        }
    }
    Ok(())
}

/// What the program printed, without the last newline. If it failed, its own words become the error.
pub async fn stdout(program: &'static str, command: &mut Command) -> Result<String> {
    feed(program, command, b"").await
}

/// The same, with this on its standard input.
pub async fn feed(program: &'static str, command: &mut Command, input: &[u8]) -> Result<String> {
    printed(program, &exchange(program, command, Input::Bytes(input), PATIENCE).await?)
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
        ErrorKind::FileTooLarge => Error::TooMuchOutput { program, limit: MAX_STDOUT_BYTES / 1_000_000 },
        _ => Error::ProgramFailed { program, detail: error.to_string() },
    }
}
