//! Settings files as editors save them read like clean ones.

use serde_json::{Value, json};

use crate::support::{App, table};

const SETTINGS: &str = r#"# Cấu hình
setup = """
echo một >ran
echo hai >>ran
"""
[pipelines.default]
stages = [
  { name = "viết" },
  { name = "kiểm tra", check = '''
if [ -f README ]
then echo "tốt"
fi''' },
  { name = "giao", approve = true },
]
"#;

/// The text as it is, and as it may be saved.
fn savings(text: &str) -> [String; 4] {
    let padded = format!("\n \n{}\n\n\t\n", text.replace("\n[pipe", "\n\n\n[pipe"));
    [
        text.into(),
        text.replace('\n', "\r\n"),
        format!("\u{feff}{}", text.trim_end()),
        format!("\u{feff}{}", padded.replace('\n', "\r\n")),
    ]
}

#[test]
fn a_repositorys_stages_gates_and_setup_are_the_same() {
    let app = App::start();
    let repo = app.repo("shop");
    for text in savings(SETTINGS) {
        repo.write(".agenthub.toml", &text);
        let (lane, work) = app.branch_off(&repo, "fix");
        app.trust(&lane);
        app.launch(&lane, json!({}));
        assert_eq!(work.read("ran"), "một\nhai\n", "{text:?}");
        assert_eq!(table(&app.show(&lane)["stages"], &["name"]), json!([["viết"], ["kiểm tra"], ["giao"]]));
        let gates = app.post(&lane.at("/gates/run"), json!({"wait": true})).ok()["gates"].take();
        assert_eq!(
            table(&gates, &["stage", "state"]),
            json!([["kiểm tra", "passed"], ["giao", "pending"]]),
            "{text:?}"
        );
        assert_eq!(gates[0]["log"].as_str().map(str::trim), Some("tốt"));
    }
}

#[test]
fn other_line_ends_need_no_new_trust() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write(".agenthub.toml", SETTINGS);
    let lane = app.adopt(&repo, "claude");
    app.trust(&lane);
    repo.write(".agenthub.toml", format!("\u{feff}{}", SETTINGS.replace('\n', "\r\n")));
    assert_eq!(app.get(&lane.at("/trust")).ok()["trusted"], Value::Bool(true));
}

#[test]
fn a_tools_arguments_are_the_same() {
    let app = App::start();
    for text in savings("[tools.claude]\nargs = ['--note', '''\nmột\nhai''']\n") {
        app.configure(&text);
        assert_eq!(app.running("claude").1.value_of("--note"), "một\nhai", "{text:?}");
    }
}

#[test]
fn the_same_ignored_files_are_copied_however_their_accents_are_written() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".gitignore", "*.key\n");
    let wanted = ["caf\u{e9}.key", "the\u{301}.key"];
    wanted.iter().chain(&["other.key", "b\u{ed}.key"]).for_each(|name| repo.write(name, "secret"));
    for text in savings("cafe\u{301}.key\n\n# Ghi chú\nb*\n!bi\u{301}.key\nth\u{e9}.key  \n") {
        repo.write(".worktreeinclude", &text);
        let files = app.branch_off(&repo, "fix").1.files();
        assert_eq!(files.keys().filter(|name| name.ends_with(".key")).collect::<Vec<_>>(), wanted, "{text:?}");
    }
    repo.write(".worktreeinclude", b"a.key\r\n\r\ncaf\xe9.key\r\n");
    let refusal = app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path}));
    assert!(refusal.fails(400, "EBADCONFIG").contains(".worktreeinclude, line 3:"));
    assert_eq!(repo.worktree_count(), 4);
}
