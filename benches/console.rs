//! The console beside ttyd. Each has a pane of its own running `sh`, and the two take turns in every round.

use std::time::Duration;

use serde_json::json;

use crate::measure::{Samples, heading, random, verdict};
use crate::support::{App, write, write_script};
use crate::viewer::{Server, Viewer};

const FLOOD_BYTES: usize = 50_000_000;

pub fn run() {
    let app = App::start();
    // The prompt shows `$N`, so that each round can wait for a prompt of its own.
    write_script(app.bin.join("prompt"), "N=ready PS1='<$N>' exec sh -i");
    app.configure("[tools.claude]\nbinary = 'prompt'");
    write(app.home.join("flood"), log_lines());
    let lanes = [app.lane("claude"), app.lane("claude")];
    for lane in &lanes {
        app.post(&lane.at("/start"), json!({})).ok();
    }
    let servers = [Server::AgentHub(&app, &lanes[0]), Server::ttyd(&app, &lanes[1])];
    heading(&["Console", "AgentHub", "ttyd", "Within 10% or 1 ms"]);

    compare("Connect to screen", 60, |side, _, samples| {
        let _viewer = samples.time(|| ready(&servers[side]));
        std::thread::sleep(Duration::from_millis(20));
    });
    let mut viewers = servers.each_ref().map(ready);
    compare("Key echo", 1000, |side, round, samples| {
        let (viewer, key) = (&mut viewers[side], ["#", "@"][round % 2]);
        samples.time(|| {
            viewer.press(key);
            viewer.sees(key);
        });
        viewer.press("\x7f");
        std::thread::sleep(Duration::from_millis(2));
    });
    compare("`cat` of 50 MB", 7, |side, round, samples| {
        samples.time(|| {
            viewers[side].press(&format!("N=cat{round}; cat ~/flood\r"));
            viewers[side].sees(&format!("<cat{round}>"));
        });
    });
    compare("Ctrl-C in a flood", 41, |side, round, samples| {
        let viewer = &mut viewers[side];
        viewer.press(&format!("N=yes{round}; yes a line of output that never ends\r"));
        viewer.watches(Duration::from_millis(200 + random(100) as u64));
        samples.time(|| {
            viewer.press("\x03");
            viewer.sees(&format!("<yes{round}>"));
        });
    });
}

fn ready(server: &Server<'_>) -> Viewer {
    let mut viewer = server.connect();
    viewer.sees("<ready>");
    viewer
}

fn compare(name: &str, rounds: usize, mut measure: impl FnMut(usize, usize, &mut Samples)) {
    let mut samples = [Samples::default(), Samples::default()];
    for round in 0..rounds {
        for side in [round % 2, 1 - round % 2] {
            measure(side, round, &mut samples[side]);
        }
    }
    let [ours, peer] = samples;
    let is_met = ours.median() <= (peer.median() * 1.1).max(peer.median() + 1.0);
    println!("| {name} | {ours} | {peer} | {} |", verdict(is_met));
}

/// A build log: lines of varied length, some of them coloured or in Vietnamese.
fn log_lines() -> String {
    let words = ["Compiling", "\x1b[32mok\x1b[0m", "src/limit.rs:41", "warning:", "đăng nhập", "test", "0.31s", "->"];
    let mut log = String::new();
    while log.len() < FLOOD_BYTES {
        log += &(0..2 + random(16)).map(|_| words[random(words.len())]).collect::<Vec<_>>().join(" ");
        log.push('\n');
    }
    log
}
