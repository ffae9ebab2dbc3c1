//! Status with 100 live lanes: how soon a signal reaches a page's socket, and what idle lanes cost.

use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::measure::{Samples, heading, mebibytes, processor_seconds, verdict};
use crate::support::{App, Ran, codex_says, write};

const LANES: usize = 100;
const QUIET: Duration = Duration::from_secs(20);

pub fn run() {
    let app = App::start();
    let prompted = json!({"hook_event_name": "UserPromptSubmit"});
    let lanes: Vec<_> = (0..LANES).map(|number| app.running(["claude", "codex"][number % 2])).collect();
    for (lane, agent) in &lanes {
        if lane["tool"] == "claude" {
            app.claude_says(agent, "idle");
            app.hook(agent, prompted.clone());
            app.hook(agent, json!({"hook_event_name": "Stop"}));
        } else {
            app.tell(agent, &format!("{}; {}", codex_says("working"), codex_says("idle")));
        }
        app.becomes(lane, "idle");
    }
    heading(&["With 100 live lanes", "Measured", "Target", ""]);

    let ((claude, claude_agent), (codex, _)) = (&lanes[0], &lanes[1]);
    let (mut events, mut console) = (app.socket("/api/events").unwrap(), app.console(codex, 120, 36));
    let mut reaches_page = |tool: &str, id: i64, signal: &mut dyn FnMut(usize)| {
        let samples = Samples::of(200, |round| {
            signal(round % 2);
            events
                .event(|event| event["lane"]["id"] == id && event["lane"]["status"] == ["working", "idle"][round % 2]);
        });
        println!(
            "| {tool}'s signal to the page's socket | {samples} | p95 100 ms | {} |",
            verdict(samples.percentile(95) < 100.0)
        );
    };
    reaches_page("Claude", claude.id, &mut |turn| app.claude_says(claude_agent, ["busy", "idle"][turn]));
    reaches_page("Codex", codex.id, &mut |turn| console.enter(&codex_says(["working", "idle"][turn])));
    drop(console);

    let mut silent_end = Samples::default();
    for _ in 0..20 {
        let mut reaches = |said: &str, status: &str| {
            app.claude_says(claude_agent, said);
            events.event(|event| event["lane"]["id"] == claude.id && event["lane"]["status"] == status);
        };
        app.hook(claude_agent, prompted.clone());
        reaches("busy", "working");
        silent_end.time(|| reaches("idle", "idle"));
    }
    println!(
        "| An end of turn that fires no hook, to the page's socket | {silent_end} | 2 s | {} |",
        verdict(silent_end.percentile(99) < 2000.0)
    );

    write(app.home.join("payload"), prompted.to_string());
    let command = format!("{} <~/payload", claude_agent.hook_command());
    let hook = Samples::of(200, |_| Ran::of(app.command("/bin/sh").args(["-c", &command])).ok());
    println!("| The hook command, with its shell | {hook} | 3 ms | {} |", verdict(hook.median() < 3.0));

    let tmux: u32 = app.tmux(&["display", "-p", "#{pid}"]).ok().parse().unwrap();
    let helpers = Ran::of(Command::new("pgrep").args(["-P", &tmux.to_string()])).ok();
    let helpers: Vec<u32> = helpers.lines().map(|pid| pid.parse().unwrap()).collect();
    let groups =
        [("The server", vec![app.pid()], "Rss"), ("Launchers and taps", helpers, "Pss"), ("tmux", vec![tmux], "Rss")];
    let seconds = |pids: &[u32]| pids.iter().map(|pid| processor_seconds(*pid)).sum::<f64>();
    let before = groups.each_ref().map(|(_, pids, _)| seconds(pids));
    std::thread::sleep(QUIET);
    for ((name, pids, field), before) in groups.iter().zip(before) {
        let percent = (seconds(pids) - before) / QUIET.as_secs_f64() * 100.0;
        let memory: f64 = pids.iter().map(|pid| mebibytes(*pid, field)).sum();
        let target = if pids[0] == app.pid() {
            format!("1%, 60 MiB | {}", verdict(percent < 1.0 && memory < 60.0))
        } else {
            "|".into()
        };
        println!("| {name}, idle with one page open | {percent:.2}% of a core, {memory:.1} MiB | {target} |");
    }
}
