//! Whatever a settings file holds, it is either read or refused with one of its lines.

use crate::support::{App, Dice, Reply, write};

const SETTINGS: &str = "setup = \"npm ci\" # Cài đặt\n\n[pipelines.default]\nstages = [\n  { name = \"viết\" },\n  \
                        { name = \"test\", check = \"npm test\", retries = 3, timeout = 60 },\n  \
                        { name = \"review\", review = \"other\" },\n  { name = \"ship\", approve = true },\n]\n";
const CONFIG: &str = "origins = [\"https://hub.example.test\"]\nmax_checks = 2\n\n[tools.codex]\n\
                      args = [\"--profile\", \"việc\"]\nenv = { A = \"b\" }\n\n\
                      [prices.own]\ninput = 1.5\noutput = 2\ncache_read = 0\ncache_write = 0\n";
const PIECES: [&str; 16] = [
    "\"",
    "'''",
    "[",
    "]]",
    "{",
    "=",
    "\n",
    "#",
    "\0",
    "\u{feff}",
    "\\u",
    "-1",
    "nan",
    "1e999",
    "99999999999999999999",
    "e\u{301}",
];

fn holds_for_mangled(clean: &str, name: &str, read: impl Fn(&[u8]) -> Reply) {
    let (dice, mut accepted) = (Dice::new(3), 0);
    read(clean.as_bytes()).ok();
    for _ in 0..150 {
        let bytes = dice.mangle(clean.as_bytes(), &PIECES);
        let (reply, lines) = (read(&bytes), bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>());
        let shown = String::from_utf8_lossy(&bytes);
        if reply.status == 200 {
            accepted += 1;
        } else {
            let message = reply.json(400)["error"]["message"].to_string();
            let line = message
                .split_once(&format!("{name}, line "))
                .and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
            assert!(line.is_some_and(|line| (1..=lines.len()).contains(&line)), "{message} for {shown:?}");
        }
        if !shown.contains('\r') && !shown.starts_with('\u{feff}') {
            let from_windows = ["\u{feff}".as_bytes(), &lines.join(&b"\r\n"[..])].concat();
            assert_eq!(read(&from_windows).text(), reply.text(), "{shown:?}");
        }
    }
    assert!((1..140).contains(&accepted), "{accepted}");
}

#[test]
fn a_repositorys() {
    let app = App::start();
    let directory = app.directory("shop");
    holds_for_mangled(SETTINGS, ".agenthub.toml", |bytes| {
        write(directory.join(".agenthub.toml"), bytes);
        app.get(&format!("/api/pipelines?repo={}", directory.display()))
    });
}

#[test]
fn the_users() {
    let app = App::builder().indexed();
    holds_for_mangled(CONFIG, "config.toml", |bytes| {
        write(app.data.join("config.toml"), bytes);
        app.get("/api/prices")
    });
}
