//! The real binary in a world of its own: a home, a data directory, a `PATH` and a tmux server.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::client::Client;
use super::repo::{read, write};
use super::wait::{poll, wait_for};
use super::{Ran, is_alive, locate, signal};

/// The environment can name a copy of the binary and of the stubs, for a user who can't read the originals.
static BINARY: LazyLock<String> = LazyLock::new(|| path_from("TEST_BINARY", env!("CARGO_BIN_EXE_agenthub")));
pub(super) static STUBS: LazyLock<String> =
    LazyLock::new(|| path_from("TEST_STUBS", concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/support/stubs")));

/// All that is on the `PATH` beside the stubs, so that an installed `claude` or `codex` can't be found.
const PROGRAMS: &str =
    "awk basename cat cp dirname env expr git grep head mkdir mv nohup perl rm sed sh sleep stty tmux tr uname wc yes";

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n\
                          [protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n";

/// Dereferences to a [`Client`] that holds the token.
pub struct App {
    /// `$HOME`.
    pub home: PathBuf,
    /// `$AGENTHUB_HOME`.
    pub data: PathBuf,
    /// The one directory on the `PATH`.
    pub bin: PathBuf,
    env: BTreeMap<String, OsString>,
    own_group: bool,
    /// Perl that sets the server's process up.
    prelude: Option<&'static str>,
    server: Option<Child>,
    client: Client,
    root: TempDir,
}

impl App {
    /// A running server with nothing changed.
    pub fn start() -> Self {
        Self::builder().serving()
    }

    /// The world without its server, to be changed by the `with_` methods and finished by [`Self::serving`].
    pub fn builder() -> Self {
        // Not in `$TMPDIR`, which on macOS is too long a path to hold sockets.
        let root = tempfile::Builder::new().prefix("ah").tempdir_in("/tmp").unwrap();
        let [home, data, bin, tmp] =
            ["home", "data", "bin", "tmp"].map(|name| root.path().canonicalize().unwrap().join(name));
        for directory in [&bin, &tmp] {
            fs::create_dir(directory).unwrap();
        }
        write(home.join(".gitconfig"), GIT_CONFIG);
        let programs = PROGRAMS.split(' ').filter_map(|name| Some((name, locate(name)?)));
        let stubs = [("claude", "agent"), ("codex", "agent"), ("shell", "shell")];
        let stubs = stubs.map(|(name, stub)| (name, Path::new(&*STUBS).join(stub)));
        for (name, target) in programs.chain(stubs).chain([("agenthub", BINARY.as_str().into())]) {
            symlink(target, bin.join(name)).unwrap();
        }
        let env = [("HOME", home.clone()), ("PATH", bin.clone()), ("SHELL", bin.join("shell")), ("TMPDIR", tmp)];
        let env = env.into_iter().map(|(name, path)| (name.into(), path.into())).collect();
        Self { home, data, bin, env, own_group: false, prelude: None, server: None, client: Client::default(), root }
            .with_env("GIT_CONFIG_NOSYSTEM", "1")
    }

    pub fn with_env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    pub fn with_data_named(mut self, name: &str) -> Self {
        self.data.set_file_name(name);
        self
    }

    pub fn with_config(self, toml: &str) -> Self {
        self.configure(toml);
        self
    }

    /// Makes the server lead a process group, as a shell's job does, for [`Self::press_ctrl_c`].
    pub fn with_own_process_group(mut self) -> Self {
        // Tests run by `nohup` or `&` ignore these signals, and the server would inherit that.
        (self.own_group, self.prelude) = (true, Some("$SIG{INT} = $SIG{HUP} = 'DEFAULT'"));
        self
    }

    /// Makes a write past the server's limit on a file's size fail, as on a full disk, rather than end it.
    pub fn with_failing_writes(mut self) -> Self {
        self.prelude = Some("$SIG{XFSZ} = 'IGNORE'");
        self
    }

    /// Starts the server with a soft limit of 64 open files.
    pub fn with_few_open_files(mut self) -> Self {
        self.prelude = Some(r#"unshift @ARGV, 'sh', '-c', 'ulimit -S -n 64; exec "$@"', 'sh'"#);
        self
    }

    /// Makes this terminal the server's controlling one, as if the user had started the server by hand there.
    pub fn with_terminal(mut self, device: impl AsRef<OsStr>) -> Self {
        self.prelude = Some("require POSIX; POSIX::setsid(); open STDIN, '+<', $ENV{TERMINAL_DEVICE} or die $!");
        self.with_env("TERMINAL_DEVICE", device)
    }

    /// Puts more of the developer's programs on the `PATH`.
    pub fn with_programs(self, names: &[&str]) -> Self {
        for name in names {
            let program = locate(name).unwrap_or_else(|| panic!("this test needs {name}, which scripts/test installs"));
            symlink(program, self.bin.join(name)).unwrap();
        }
        self
    }

    pub fn serving(mut self) -> Self {
        self.serve();
        self
    }

    pub fn configure(&self, toml: &str) {
        write(self.data.join("config.toml"), toml);
    }

    /// Starts the server on a free port, and waits for its sign-in link.
    pub fn serve(&mut self) {
        assert!(self.server.is_none(), "the server is already running");
        let log = File::create(self.root.path().join("server.log")).unwrap();
        let mut command = self.command(if self.prelude.is_some() { "perl" } else { BINARY.as_str() });
        if let Some(prelude) = self.prelude {
            command.args(["-e", &format!("{prelude}; exec @ARGV"), &*BINARY]);
        }
        if self.own_group {
            command.process_group(0);
        }
        command.args(["serve", "--bind", "127.0.0.1:0"]).stdout(log.try_clone().unwrap()).stderr(log);
        let server = self.server.insert(command.spawn().unwrap());
        let link = wait_for("the sign-in link", || {
            let output = read(self.root.path().join("server.log"));
            assert!(server.try_wait().unwrap().is_none(), "the server ended: {output}");
            link_in(&output)
        });
        self.client = Client::new(link.split('/').nth(2).unwrap()).bearing(&self.token());
    }

    /// The message of a server that won't start.
    #[track_caller]
    pub fn refuses_to_serve(&self, code: &str) -> String {
        let mut command = self.command(&*BINARY);
        let mut server = command
            .args(["serve", "--bind", "127.0.0.1:0"])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        poll(|| server.try_wait().unwrap());
        let output = server.kill().and_then(|()| server.wait_with_output()).unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into();
        Ran { code: output.status.code(), stdout: String::new(), stderr }.fails(code)
    }

    pub fn pid(&self) -> u32 {
        self.server.as_ref().unwrap().id()
    }

    /// Signals the server, and waits for its end.
    pub fn end(&mut self, how: Signal) {
        signal(self.pid(), how);
        self.wait_for_end();
    }

    /// Interrupts the server's whole process group, as its terminal would.
    pub fn press_ctrl_c(&mut self) {
        kill_process_group(Pid::from_child(self.server.as_ref().unwrap()), Signal::INT).unwrap();
        self.wait_for_end();
    }

    fn wait_for_end(&mut self) {
        wait_for("the server to end", || self.server.as_mut()?.try_wait().unwrap());
        self.server = None;
    }

    pub fn kill(&mut self) {
        self.end(Signal::KILL);
    }

    pub fn restart(&mut self) {
        self.kill();
        self.serve();
    }

    /// All that the latest server has printed, on either stream.
    pub fn output(&self) -> String {
        fs::read_to_string(self.root.path().join("server.log")).unwrap_or_default()
    }

    pub fn printed_link(&self) -> String {
        link_in(&self.output()).unwrap()
    }

    pub fn token(&self) -> String {
        read(self.data.join("token"))
    }

    /// A program in this world's environment, and nothing of the developer's.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).env("AGENTHUB_HOME", &self.data);
        command.current_dir(&self.home).stdin(Stdio::null());
        command
    }

    pub fn cli(&self, args: &[&str]) -> Ran {
        self.cli_with(args, |command| command)
    }

    pub fn cli_with(&self, args: &[&str], change: impl FnOnce(&mut Command) -> &mut Command) -> Ran {
        Ran::of(change(self.command(&*BINARY).args(args)))
    }

    /// Calls this data directory's own tmux server.
    pub fn tmux(&self, args: &[&str]) -> Ran {
        let mut command = self.command(locate("tmux").expect("the tests need tmux"));
        Ran::of(command.arg("-u").arg("-S").arg(self.data.join("tmux.sock")).args(args))
    }

    pub fn sessions(&self) -> Vec<String> {
        self.tmux(&["list-sessions", "-F", "#{session_name}"]).stdout.lines().map(String::from).collect()
    }

    /// Ends tmux, and waits for its panes' launchers, which write to the data directory as they go.
    pub fn end_tmux(&self) {
        let pids = self.tmux(&["list-panes", "-a", "-F", "#{pane_pid} #{pid}"]).stdout;
        self.tmux(&["kill-server"]);
        for pid in pids.split_whitespace().flat_map(str::parse) {
            poll(|| (!is_alive(pid)).then_some(()));
        }
    }

    /// A new directory in the home.
    pub fn directory(&self, name: &str) -> PathBuf {
        let path = self.home.join(name);
        fs::create_dir_all(&path).unwrap();
        path
    }
}

fn path_from(variable: &str, default: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| default.into())
}

fn link_in(output: &str) -> Option<String> {
    let mut whole_lines = output.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    whole_lines.find(|line| line.contains("/signin?code=")).map(|line| line.trim().into())
}

impl Deref for App {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ = server.kill().and_then(|()| server.wait());
        }
        if self.data.join("tmux.sock").exists() {
            self.end_tmux();
        }
        if std::thread::panicking() {
            eprintln!("The server printed:\n{}", self.output());
        }
    }
}
