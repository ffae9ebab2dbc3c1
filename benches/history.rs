//! The server with a long history of transcripts: while it indexes them, and afterwards.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::{Samples, heading, mebibytes, random, verdict};
use crate::page::Page;
use crate::server::start_row;
use crate::support::{App, Transcript, write_script};
use crate::viewer::Server;

const COMMON: &str = "login";
const RARE: &str = "aardvark";

/// The home has the transcripts, and nothing has been counted yet.
pub fn serve(mut app: App, size: &str) {
    let long = app.transcript("claude", 1);
    let text =
        |number| format!("Step {number}: **sửa lỗi** in `app/main.ts`. {}", "Then run it again. ".repeat(random(30)));
    long.add([long.message("user", RARE)]);
    long.add((1..10_000).map(|number| long.message(["user", "assistant"][number % 2], &text(number))));
    heading(&[&format!("The server, with {size} of history"), "Measured", "Target", ""]);
    index(&mut app);
    requests(&app, &long);
    start_row(&mut app);
}

fn index(app: &mut App) {
    write_script(app.bin.join("prompt"), "PS1='<ready>' exec sh -i");
    app.configure("[tools.claude]\nbinary = 'prompt'");
    let began = Instant::now();
    app.serve();
    let lane = app.lane("claude");
    app.post(&lane.at("/start"), json!({})).ok();
    let mut viewer = Server::AgentHub(app, &lane).connect();
    viewer.sees("<ready>");
    let mut echoes = |samples: &mut Samples| {
        for key in ["#", "@"].repeat(5) {
            samples.time(|| {
                viewer.press(key);
                viewer.sees(key);
            });
            viewer.press("\x7f");
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    let (mut busy, mut idle) = (Samples::default(), Samples::default());
    loop {
        echoes(&mut busy);
        let index = app.get("/api/usage/index").ok();
        if index["state"] == "done" {
            break;
        }
        assert!(began.elapsed() < Duration::from_secs(600), "{index}");
    }
    println!("| From nothing, until search is indexed | {:.1} s | | |", began.elapsed().as_secs_f64());
    println!("| Memory after that | {:.1} MiB | | |", mebibytes(app.pid(), "Rss"));
    (0..20).for_each(|_| echoes(&mut idle));
    println!("| Key echo while indexing | {busy} | | |\n| Key echo afterwards | {idle} | | |");
}

fn requests(app: &App, long: &Transcript) {
    let found = |word: &str| app.get(&format!("/api/sessions?q={word}")).ok()["total"].as_u64().unwrap();
    assert!(found(COMMON) > 1 && found(RARE) == 1);
    let (length, id) = (long.path.metadata().unwrap().len() as usize, &long.id);
    let rest = |name: &str, path: &dyn Fn() -> String| {
        row(&format!("REST: {name}"), Samples::of(41, |_| assert_eq!(app.get(&path()).status, 200)));
    };
    rest("sessions", &|| "/api/sessions".into());
    rest("usage by day and model", &|| "/api/usage?by=day,model&tz=Asia/Ho_Chi_Minh".into());
    rest("search for a common word", &|| format!("/api/sessions?q={COMMON}"));
    rest("search for a rare word", &|| format!("/api/sessions?q={RARE}"));
    rest("any page of 10,000 messages", &|| format!("/api/sessions/{id}/conversation?before={}", random(length)));

    let browser = Page::open(app);
    let page = |name: &str, function: &str, arguments: Value| {
        row(&format!("Page: {name}"), Samples::of(41, |_| browser.call(function, arguments.clone())));
    };
    page("Sessions", "sessions", json!({"scope": {}, "query": {}}));
    page("Analytics", "analytics", json!({"scope": {}, "by_tokens": false, "query": ""}));
    page("search for a common word", "sessions", json!({"scope": {}, "query": {"q": COMMON}}));
    page("search for a rare word", "sessions", json!({"scope": {}, "query": {"q": RARE}}));
    page("the end of 10,000 messages", "conversation", json!({"id": id, "passage": {}}));
}

fn row(name: &str, samples: Samples) {
    println!("| {name} | {samples} | 20 ms | {} |", verdict(samples.median() < 20.0));
}
