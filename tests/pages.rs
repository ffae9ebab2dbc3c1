//! The first HTML, and the assets that it names.

use serde_json::json;

use crate::support::{App, Client};

/// The lane strip's part of a page.
fn strip(html: &str) -> &str {
    html.split_once("<aside").unwrap().1.split_once("</aside>").unwrap().0
}

fn language_of(client: &Client) -> String {
    client.get("/").text().split_once("<html").unwrap().1.split('"').nth(1).unwrap().into()
}

#[test]
fn the_language_follows_the_cookie_and_then_the_header() {
    let app = App::start();
    for (cookie, header, expected) in [
        ("", "", "en"),
        ("", "vi-VN,vi;q=0.9,en;q=0.8", "vi"),
        ("", "fr,en;q=0.5,vi;q=0.4", "en"),
        ("lang=en", "vi", "en"),
        ("other=1; lang=vi", "en", "vi"),
        ("lang=klingon", "vi", "vi"),
    ] {
        for client in [app.clone(), app.anonymous()] {
            let client = client.with("cookie", cookie).with("accept-language", header);
            assert_eq!(language_of(&client), expected, "{cookie} / {header}");
        }
    }
}

#[test]
fn pages_served_at_once_each_keep_their_own_language() {
    let app = App::start();
    std::thread::scope(|scope| {
        for (language, is_english) in [("en", true), ("vi", false), ("en", true), ("vi", false)] {
            let client = app.with("accept-language", language);
            scope.spawn(move || {
                for _ in 0..10 {
                    let html = client.get("/").text();
                    assert_eq!(
                        (strip(&html).contains("Add lane"), strip(&html).contains("Thêm")),
                        (is_english, !is_english)
                    );
                }
            });
        }
    });
}

#[test]
fn the_strip_is_in_the_first_html_and_only_codex_lanes_have_a_badge() {
    let app = App::start();
    app.worktree(app.repo("shop"), "Sửa lỗi");
    let html = app.get("/").text();
    assert!(strip(&html).contains("Sửa lỗi") && strip(&html).contains("shop") && !strip(&html).contains("Codex"));
    app.adopt(app.directory("notes"), "codex");
    for path in ["/", "/lanes/1", "/runs", "/trash"] {
        let html = app.get(path).text();
        assert!(strip(&html).contains("href=\"/lanes/2\"") && strip(&html).contains("Codex"), "{path}");
    }
}

#[test]
fn whatever_a_user_or_an_agent_wrote_stays_text() {
    const MARKUP: &str = "</script></title></textarea><!--\"'><img src=x>";
    let app = App::start();
    let lane = app.adopt(app.directory(MARKUP), "claude");
    app.patch(&lane.at(""), json!({"title": MARKUP})).ok();
    let agent = app.launch(&lane, json!({"prompt": MARKUP, "model": "m</script><img/src=x>"}));
    app.tell(&agent, "echo '</pre><img src=x>'; exit 1");
    app.ended_run(&lane);
    app.delete(&app.worktree(app.repo("shop"), MARKUP).at("")).ok();
    for path in ["/", "/?add", "/lanes/1", "/lanes/1/history", "/runs", "/trash"] {
        let html = app.get(path).text();
        assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img"), "{path}: {html}");
    }
}

#[test]
fn a_page_cannot_be_framed_or_cached_and_loads_nothing_from_elsewhere() {
    let app = App::start();
    for page in [app.get("/"), app.anonymous().get("/")] {
        let policy = page.header("content-security-policy");
        assert!(policy.contains("default-src 'self'") && policy.contains("frame-ancestors 'none'"), "{policy}");
        assert_eq!(page.header("cache-control"), "no-store");
    }
}

#[test]
fn assets_are_public_hashed_compressed_and_cached_for_good() {
    let app = App::start();
    let html = app.get("/").text();
    let urls: Vec<_> = html.split('"').filter(|value| value.starts_with("/assets/")).collect();
    for (extension, content_type) in [(".js", "javascript"), (".css", "text/css"), (".wasm", "application/wasm")] {
        let url = urls.iter().find(|url| url.ends_with(extension)).unwrap();
        assert!(url.trim_end_matches(extension).rsplit(['-', '.']).next().unwrap().len() >= 8, "{url} has no hash");
        let fetch = |method, encodings| app.anonymous().with("accept-encoding", encodings).send(method, url, "");
        let length = |encodings| fetch("HEAD", encodings).header("content-length").parse::<u64>().unwrap();
        assert!(length("br") < length("identity"));
        for (offer, encoding) in
            [("gzip, deflate, br", "br"), ("gzip;q=0.8, br;q=1.0", "br"), ("br;q=0, gzip", "gzip"), ("identity", "")]
        {
            let asset = fetch("HEAD", offer);
            assert_eq!((asset.status, asset.header("content-encoding")), (200, encoding), "{offer}");
            assert!(asset.header("content-type").contains(content_type));
            assert!(asset.header("cache-control").contains("immutable"));
        }
    }
    let outdated = app.anonymous().get("/assets/main-00000000.js");
    assert_eq!((outdated.status, outdated.header("cache-control")), (404, "no-store"));
}
