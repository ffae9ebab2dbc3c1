//! Days in a time zone, and CSV.

use serde_json::json;

use crate::support::{App, table, time};

#[test]
fn days_are_those_of_the_zone() {
    let app = App::builder().with_env("TZ", "Asia/Kathmandu");
    let mut session = app.transcript("claude", 1);
    // Midnight in Kathmandu, then the end of a day of 23 hours in New York.
    for (at, output) in [("08T18:14:59", 1), ("08T18:15:00", 2), ("09T03:59:59", 4), ("09T04:00:00", 8)] {
        session.at = time(&format!("2026-03-{at}Z"));
        session.add([session.response(at, output)]);
    }
    let app = app.serving();
    for (zone, eighth) in [("UTC", 3), ("America/New_York", 7), ("", 1)] {
        let days = json!([["2026-03-08", eighth], ["2026-03-09", 15 - eighth]]);
        assert_eq!(table(&app.usage(&format!("--tz={zone}"))["rows"], &["day", "output"]), days, "{zone}");
        let output =
            |filter| app.get(&format!("/api/usage?tz={zone}&{filter}")).ok()["totals"]["claude"]["output"].take();
        assert_eq!([output("until=2026-03-08"), output("since=2026-03-09")], [eighth, 15 - eighth], "{zone}");
    }
    app.cli(&["usage", "--tz", "Mars/Olympus"]).fails("EBADZONE");
    app.get("/api/usage?since=2026-02-30").fails(400, "EBADDAY");
}

#[test]
fn no_cell_of_the_csv_is_a_formula() {
    let app = App::builder();
    let titles = ["=1+1", "+1", "-1", "@SUM(A1)", "=HYPERLINK(\"a\",\"b\")", "Sửa lỗi"];
    for (number, title) in titles.into_iter().enumerate() {
        let mut session = app.transcript("claude", number);
        session.model = "=model";
        session.add([session.response(title, 9), json!({"type": "ai-title", "aiTitle": title})]);
    }
    let app = app.serving();
    let csv = app.get("/api/usage.csv?by=model,session").text();
    assert_eq!(app.cli(&["usage", "--by", "model,session", "--csv"]).ok(), csv.trim_end());
    assert!(csv.starts_with("\u{feff}tool,model,session_id,title,input,"), "{csv}");
    assert_eq!(csv.matches("claude,'=model,").count(), titles.len());
    for cell in ["'=1+1", "'+1", "'-1", "'@SUM(A1)", r#""'=HYPERLINK(""a"",""b"")""#, "Sửa lỗi"] {
        assert!(csv.contains(&format!(",{cell},0,9,0,0,1,,9\n")), "{cell} in {csv}");
    }
}
