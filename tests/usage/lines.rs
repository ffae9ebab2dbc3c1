//! Odd lines never stop the rest from being counted.

use serde_json::json;

use crate::support::{App, read, write};

fn output_and_bad_lines(app: &App, tool: &str) -> [u64; 2] {
    let report = app.usage("");
    [&report["totals"][tool]["output"], &report["bad_lines"]].map(|number| number.as_u64().unwrap())
}

#[test]
fn a_torn_last_line_waits_for_its_end() {
    for tool in ["claude", "codex"] {
        let app = App::builder();
        let session = app.transcript(tool, 1);
        let lines = format!("{}\n{}\n", session.response("a", 1), session.response("b", 20));
        let (start, end) = lines.split_at(lines.len() - 30);
        session.append(start);
        assert_eq!(output_and_bad_lines(&app, tool), [1, 0]);
        session.append(end);
        assert_eq!(output_and_bad_lines(&app, tool), [21, 0]);
    }
}

#[test]
fn bad_lines_are_reported_and_unknown_records_skipped() {
    for tool in ["claude", "codex"] {
        let app = App::builder();
        let session = app.transcript(tool, 1);
        session.add([session.response("a", 1), session.response_using("b", json!({"output_tokens": "many"}))]);
        session.append(b"not JSON\n\xff\xfe\0\n{\"usage\": \"token_count\",,}\n\n");
        session.add([json!({"type": "hologram", "message": 7, "payload": [], "usage": {"output_tokens": 300}})]);
        session.add([session.response("c", 20)]);
        assert_eq!(output_and_bad_lines(&app, tool), [21, 4]);
        let app = app.indexed();
        assert_eq!(app.get("/api/usage").ok()["bad_lines"], 4);
        assert!(app.get("/api/usage/index").ok()["faults"].to_string().contains(&session.id));
    }
}

#[test]
fn crlf_and_a_byte_order_mark_are_read() {
    for tool in ["claude", "codex"] {
        let app = App::builder();
        let session = app.transcript(tool, 1);
        session.add([session.response("a", 1), session.message("user", "Hello"), session.response("b", 20)]);
        write(&session.path, format!("\u{feff}{}", read(&session.path).replace('\n', "\r\n")));
        assert_eq!(output_and_bad_lines(&app, tool), [21, 0]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_of_50_mb_counts_without_being_held() {
    let peak_megabytes = |text_bytes: usize| {
        let app = App::builder();
        let session = app.transcript("claude", 1);
        let mut line = session.response("a", 1);
        line["message"]["content"] = json!([{"type": "text", "text": "TEXT"}]);
        session.append(format!("{line}\n{}\n", session.response("b", 20)).replace("TEXT", &"x".repeat(text_bytes)));
        let mut counting = app.command("agenthub").arg("usage").stdout(std::process::Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        // The system keeps the peak, until the process ends.
        crate::support::wait_until("the count", || {
            let status = read(format!("/proc/{}/status", counting.id()));
            let kilobytes =
                status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
            peak = kilobytes.unwrap_or(peak);
            kilobytes.is_none()
        });
        assert!(counting.wait().unwrap().success());
        assert_eq!(output_and_bad_lines(&app, "claude"), [21, 0]);
        peak / 1000
    };
    let (usual, peak) = (peak_megabytes(1), peak_megabytes(50_000_000));
    assert!(peak < usual + 25, "{peak} MB against {usual}");
}
