//! A repository's own pipelines, in its `.agenthub.toml`.

use serde_json::{Value, json};

use crate::support::{App, Reply, Repo};

const FILE: &str = ".agenthub.toml";
const EXAMPLE: &str = r#"setup = "npm ci"              # run in each new worktree

[pipelines.default]
stages = [
  { name = "plan" },
  { name = "implement" },
  { name = "test", check = "npm test", retries = 3 },
  { name = "review", review = "other" },     # or "claude", "codex"
  { name = "ship", approve = true },
]
"#;

fn pipeline(name: &str, stages: &[&str]) -> String {
    let stages: String = stages.iter().map(|stage| format!("  {{ name = \"{stage}\" }},\n")).collect();
    format!("[pipelines.{name}]\nstages = [\n{stages}]\n")
}

fn listed(app: &App, repo: &Repo) -> Reply {
    app.get(&format!("/api/pipelines?repo={}", repo.path.display()))
}

fn stages(lane: &Value) -> Vec<&str> {
    lane["stages"].as_array().unwrap().iter().map(|stage| stage["name"].as_str().unwrap()).collect()
}

#[test]
fn a_repository_adds_pipelines_and_replaces_built_in_ones() {
    let app = App::start();
    let (repo, built_in) = (app.repo("shop"), app.get("/api/pipelines").list("pipelines"));
    repo.write(FILE, EXAMPLE);
    assert_eq!(listed(&app, &repo).list("pipelines"), built_in);

    repo.write(FILE, pipeline("docs", &["outline", "write"]) + &pipeline("Default", &["hack"]));
    let expected =
        json!([{"name": "default", "stages": ["hack"]}, built_in[1], {"name": "docs", "stages": ["outline", "write"]}]);
    assert_eq!(listed(&app, &repo).ok()["pipelines"], expected);
    let lane = app.post("/api/lanes/ensure", json!({"cwd": repo.path, "pipeline": "docs"})).created();
    assert_eq!(stages(&app.show(&lane)), ["outline", "write"]);
    app.patch(&app.lane("claude").at(""), json!({"pipeline": "docs"})).fails(400, "EBADPIPELINE");
}

#[test]
fn a_worktree_follows_the_source_repositorys_file_as_it_is_edited() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(FILE, &pipeline("default", &["committed"]));
    let lane = app.worktree(&repo, "Search");
    let worktree = app.checkout(&lane.cwd);
    worktree.write(FILE, pipeline("default", &["own"]));
    app.post(&lane.at("/stage"), json!({"stage": "own"})).fails(400, "EBADSTAGE");
    assert_eq!(listed(&app, &worktree).list("pipelines")[0]["stages"], json!(["committed"]));

    let mut events = app.socket("/api/events").unwrap();
    assert_eq!(stages(&events.event(|_| true)["lanes"][0]), ["committed"]);
    repo.write(FILE, pipeline("default", &["edited"]));
    let next = events.event(|event| event["lane"].is_object() && stages(&event["lane"]) != ["committed"]);
    assert_eq!(stages(&next["lane"]), ["edited"]);
}

#[test]
fn a_mistake_is_reported_with_its_line_and_no_lane_is_added() {
    let app = App::start();
    let repo = app.repo("shop");
    for (contents, line, detail) in [
        (EXAMPLE.replace("retries", "tries").into_bytes(), 7, "`tries`"),
        (EXAMPLE.replace("setup", "\nsteup").replace('\n', "\r\n").into_bytes(), 2, "`steup`"),
        (pipeline("docs", &["viết", "đọc", "Viết"]).into_bytes(), 5, "duplicate stage `Viết`"),
        (pipeline("docs", &["write", "--help"]).into_bytes(), 4, "letter or digit"),
        (pipeline("docs", &[]).into_bytes(), 2, "1 to 20 stages"),
        (b"\n\n# caf\xe9\n".to_vec(), 3, "UTF-8"),
    ] {
        repo.write(FILE, contents);
        for refusal in [
            listed(&app, &repo),
            app.post("/api/lanes/ensure", json!({"cwd": repo.path})),
            app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path})),
        ] {
            let message = refusal.fails(400, "EBADPIPELINE");
            assert!([FILE, &format!("line {line}"), detail].iter().all(|part| message.contains(part)), "{message}");
        }
    }
    assert_eq!((app.lanes().len(), repo.worktree_count()), (0, 0));
}

#[test]
fn a_file_from_windows_with_decomposed_accents_is_read() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write(FILE, format!("\u{feff}{}", pipeline("default", &["Vie\u{302}\u{301}t", "Đọc"]).replace('\n', "\r\n")));
    let lane = app.adopt(&repo, "claude");
    assert_eq!(stages(&app.show(&lane)), ["Viết", "Đọc"]);
    for (typed, stage) in [("đỌC", "Đọc"), ("vie\u{302}\u{301}t", "Viết")] {
        assert_eq!(app.post(&lane.at("/stage"), json!({"stage": typed})).ok()["lane"]["stage"], stage);
    }
}

#[test]
fn an_existing_lane_shows_a_mistake_and_still_starts() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.adopt(&repo, "claude");
    app.post(&lane.at("/stage"), json!({"stage": "test"})).ok();
    repo.write(FILE, pipeline("default", &[]));
    let broken = app.lanes().remove(0);
    assert!(
        broken["pipeline_problem"].to_string().contains("1 to 20 stages") && stages(&broken).is_empty(),
        "{broken}"
    );
    assert_eq!(app.launch(&lane, json!({})).cwd, lane.cwd);

    repo.write(FILE, EXAMPLE);
    let mended = app.lanes().remove(0);
    assert_eq!(json!([mended["pipeline_problem"], mended["stage"]]), json!([null, "test"]));
}
