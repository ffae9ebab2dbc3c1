//! Whatever else a transcript holds, its sound lines are counted, read and found.

use serde_json::{Value, json};

use crate::support::{App, Dice, read};

/// One value somewhere in the record becomes one of another type or size.
fn twist(dice: &Dice, value: &mut Value) {
    let mut inner: Vec<_> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && dice.chance(0.9) {
        // Small values are many, and the deep ones would seldom be reached.
        let size = |index: usize| inner[index].to_string().len().min(200);
        let chosen = (0..2).map(|_| dice.within(0, inner.len() - 1)).max_by_key(|index| size(*index)).unwrap();
        return twist(dice, inner.swap_remove(chosen));
    }
    let odd = [
        json!(null),
        json!(-1),
        json!(u64::MAX),
        json!(1e300),
        json!(""),
        json!("9999-12-31T23:59:59Z"),
        json!([[]]),
        json!({}),
    ];
    *value = odd[dice.within(0, odd.len() - 1)].clone();
}

#[test]
fn damaged_and_misshapen_records_fail_nothing_and_hide_no_later_line() {
    let (app, dice) = (App::builder(), Dice::new(std::env::var("SEED").map_or(7, |seed| seed.parse().unwrap())));
    let mut sessions = Vec::new();
    for tool in ["claude", "codex"] {
        let samples = app.add_samples(&format!("{tool}/"));
        let recorded: String = samples.iter().map(read).collect();
        samples.iter().for_each(|path| std::fs::remove_file(path).unwrap());
        let records: Vec<Value> =
            recorded.lines().filter(|line| line.len() < 4000).flat_map(serde_json::from_str).collect();
        for _ in 0..20 {
            let mut transcript = app.transcript(tool, sessions.len());
            transcript.add([transcript.message("user", "begin")]);
            for _ in 0..40 {
                let mut record = records[dice.within(0, records.len() - 1)].clone();
                twist(&dice, &mut record);
                let mut line = record.to_string().into_bytes();
                if dice.chance(0.3) {
                    line = dice.mangle(&line, &["\\ud83d", "\0", "\r", "\"", "{", "\u{feff}"]);
                }
                transcript.append([&line[..], b"\n"].concat());
            }
            transcript.model = "last-model";
            transcript.add([transcript.message("user", "needle"), transcript.response(&transcript.id, 1_000_000)]);
            sessions.push(transcript.id);
        }
    }
    let report = app.usage("--by model");
    let last = report["rows"].as_array().unwrap().iter().filter(|row| row["model"] == "last-model");
    assert_eq!(last.map(|row| row["output"].as_u64().unwrap() / 1_000_000).collect::<Vec<_>>(), [20, 20], "{report}");

    let app = app.indexed();
    assert_eq!(app.get("/api/sessions?q=needle").ok()["total"], sessions.len());
    let locale = json!({"language": "en", "tz": "Asia/Ho_Chi_Minh"});
    for id in sessions {
        let drawn = app.call("conversation", json!({"locale": locale, "id": id, "passage": {}}));
        assert!(drawn["Ok"].to_string().contains("needle"), "{drawn}");
    }
    for path in ["/api/usage?by=day,session,project", "/api/usage.csv", "/api/usage/limits"] {
        assert_eq!(app.get(path).status, 200, "{path}");
    }
    let drawn = app.call("analytics", json!({"locale": locale, "scope": {}, "by_tokens": true, "query": ""}));
    assert!(drawn["Ok"]["html"].is_string() && !app.output().contains("panicked"), "{drawn}");
}
