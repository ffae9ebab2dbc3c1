//! What every route refuses: no credential, a foreign host or origin, and an agent outside its lane.

use serde_json::json;

use crate::support::{App, Client, Reply};

/// The method and path of everything that needs a credential.
fn guarded_routes(app: &App) -> Vec<(String, String)> {
    app.routes(1).into_iter().filter(|(_, path)| path != "/api/health").collect()
}

fn writes(app: &App) -> Vec<(String, String)> {
    guarded_routes(app).into_iter().filter(|(method, _)| method != "GET").collect()
}

#[track_caller]
fn assert_contained(reply: &Reply, path: &str) {
    let policy = reply.header("content-security-policy");
    let scripts = policy.split(';').find(|rule| rule.trim().starts_with("script-src")).unwrap_or("'unsafe-inline'");
    assert!(
        !["'unsafe-inline'", "'unsafe-eval'", "*", "data:"].iter().any(|lax| scripts.contains(lax)),
        "{path}: {policy}"
    );
    for rule in ["default-src 'self'", "object-src 'none'", "base-uri 'none'", "frame-ancestors 'none'"] {
        assert!(policy.contains(rule), "{path}: {policy}");
    }
    assert_eq!(
        [reply.header("x-frame-options"), reply.header("x-content-type-options")],
        ["DENY", "nosniff"],
        "{path}"
    );
}

#[track_caller]
fn assert_refused(client: &Client, routes: &[(String, String)], status: u16) {
    for (method, path) in routes {
        if method == "SOCKET" {
            assert_eq!(client.socket(path).err(), Some(status), "{path}");
        } else {
            let reply = client.send(method, path, "");
            assert_eq!(reply.status, status, "{method} {path}");
            assert_contained(&reply, path);
        }
    }
}

#[test]
fn no_reply_can_be_framed_or_run_a_script_of_its_own_and_none_holds_the_token() {
    let app = App::start();
    app.worktree(app.repo("shop"), "fix");
    let html = app.get("/").text();
    let assets = html.split('"').filter(|value| value.starts_with("/assets/")).map(|url| ("HEAD".into(), url.into()));
    let harmless =
        |(method, path): &(String, String)| method == "GET" || (path.starts_with("/fn/") && method == "POST");
    for (method, path) in
        app.routes(1).into_iter().filter(harmless).chain(assets).chain([("GET".into(), "/signin".into())])
    {
        let reply = app.send(&method, &path, "");
        assert_contained(&reply, &path);
        assert!(!reply.text().contains(&app.token()), "{path}");
    }
    assert!(!app.output().contains(&app.token()));
}

#[test]
fn every_route_needs_a_credential() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let routes = guarded_routes(&app);
    let mut forged = app.sign_in();
    forged.id = app.token();
    for client in [app.anonymous(), app.bearing("wrong"), app.bearing(""), app.as_page_of(&forged)] {
        assert_refused(&client, &routes, 401);
    }
    app.anonymous().get(&format!("/api/lanes?token={}", app.token())).fails(401, "EUNAUTHORIZED");

    assert_eq!(app.show(&lane)["last_run"]["status"], "running");
    assert_eq!(app.sessions(), [lane.session()]);
    assert_eq!(app.tmux(&["list-clients"]).ok(), "");
}

#[test]
fn health_and_the_sign_in_page_are_open_and_show_no_lanes() {
    let app = App::start();
    app.adopt(app.directory("secret-project"), "claude");
    assert_eq!(app.anonymous().get("/api/health").ok()["ok"], true);
    for (path, status) in [("/signin", 200), ("/", 401), ("/lanes/1", 401)] {
        let page = app.anonymous().get(path);
        assert_eq!(page.status, status);
        assert!(page.text().contains("agenthub open") && !page.text().contains("secret-project"), "{path}");
    }
}

#[test]
fn no_spelling_of_an_open_path_reaches_a_page() {
    let app = App::start();
    app.adopt(app.directory("secret-project"), "claude");
    for open in ["/assets", "/signin", "/api/health"] {
        for rest in ["/", "/a/b", "/..", "/../runs", "/%2e%2e/lanes/1", "/..%2fruns", "//"] {
            let reply = app.anonymous().get(&format!("{open}{rest}"));
            assert!([401, 404].contains(&reply.status) && !reply.text().contains("secret-project"), "{open}{rest}");
        }
    }
}

#[test]
fn only_loopback_host_names_are_answered() {
    let app = App::start();
    let rebound = app.with("host", "other.test").with("origin", "http://other.test");
    assert_refused(&rebound, &guarded_routes(&app), 403);
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", "0.0.0.0"] {
        assert!(app.with("host", host).get("/api/health").fails(403, "EFORBIDDEN").contains(host));
    }
    for host in ["localhost:9000", "LOCALHOST", "127.0.0.1:1", "[::1]:4820"] {
        assert_eq!(app.with("host", host).get("/api/lanes").status, 200, "{host}");
    }
}

#[test]
fn every_route_needs_the_servers_own_origin_port_included() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let (routes, https) = (guarded_routes(&app), format!("https://{}", app.address));
    for origin in ["http://other.test", "http://127.0.0.1:1", "http://127.0.0.1", "null", &https] {
        assert_refused(&app.with("origin", origin), &routes, 403);
    }
    assert_eq!(app.tmux(&["list-clients"]).ok(), "");
    assert_eq!(app.with("origin", &format!("http://{}", app.address)).stop(&lane)["status"], "stopped");
}

#[test]
fn a_configured_origin_is_admitted_and_gets_a_secure_cookie() {
    let app = App::builder().with_config("origins = ['https://Hub.example.test:443']").serving();
    let proxied = app.with("host", "hub.example.test");
    let link = proxied.with("origin", "https://hub.example.test").post("/api/browsers", json!({})).ok();
    let path = link["other_urls"][0].as_str().unwrap().strip_prefix("https://hub.example.test").unwrap();
    assert!(proxied.get(path).header("set-cookie").contains("Secure"));
    for origin in ["http://hub.example.test", "https://hub.example.test:3000"] {
        proxied.with("origin", origin).post("/api/browsers", json!({})).fails(403, "EFORBIDDEN");
    }
}

#[test]
fn a_cookie_alone_reads_but_cannot_write_or_open_sockets() {
    let app = App::start();
    app.running("claude");
    let (cookie, another_key) = (app.with_cookie_of(&app.sign_in()), app.sign_in().key);
    assert_eq!(cookie.lanes().len(), 1);
    assert_eq!(cookie.get("/").status, 200);
    assert_refused(&cookie, &writes(&app), 401);
    assert_refused(&cookie.with("x-agenthub-key", &another_key), &writes(&app), 401);
}

#[test]
fn an_agents_credential_only_reports_on_its_lane_and_ends_with_the_run() {
    let mut app = App::start();
    let (other, (lane, agent)) = (app.lane("codex"), app.running("claude"));
    app.restart();
    let as_agent = app.bearing(&agent.env["AGENTHUB_CREDENTIAL"]);
    let report = |lane: &crate::support::Lane| as_agent.post(&lane.at("/stage"), json!({"stage": "test"}));
    assert_eq!(report(&lane).ok()["lane"]["stage"], "test");
    report(&other).fails(403, "EFORBIDDEN");
    assert_refused(&as_agent, &guarded_routes(&app), 403);
    let mut own = app.routes(lane.id);
    own.retain(|(_, path)| *path != lane.at("/stage") && path != "/api/health");
    assert_refused(&as_agent, &own, 403);

    app.stop(&lane);
    report(&lane).fails(401, "EUNAUTHORIZED");
    app.launch(&lane, json!({}));
    report(&lane).fails(401, "EUNAUTHORIZED");
}
