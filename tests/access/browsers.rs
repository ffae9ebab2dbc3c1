//! Signing a browser in and out.

use serde_json::json;

use crate::support::{App, Browser, Client, Socket};

/// Opens a socket as a browser does, which can set no header but the subprotocols.
fn page_socket(app: &App, browser: &Browser, path: &str) -> Socket {
    let protocols = format!("agenthub, key.{}", browser.key);
    app.with_cookie_of(browser).with("sec-websocket-protocol", &protocols).socket(path).unwrap()
}

fn call(client: &Client, function: &str, arguments: serde_json::Value) -> serde_json::Value {
    let mut paths = leptos::server_fn::axum::server_fn_paths().map(|(path, _)| path);
    let path = paths.find(|path| path.trim_end_matches(char::is_numeric) == format!("/fn/{function}"));
    client.post(path.unwrap(), arguments).ok()
}

#[test]
fn the_printed_link_works_once() {
    let app = App::start();
    let link = app.printed_link();
    let path = link.split_once(&app.address).unwrap().1;
    assert_eq!(app.anonymous().send("HEAD", path, "").header("set-cookie"), "", "a link checker spent the code");
    assert_ne!(app.anonymous().get(path).header("set-cookie"), "");
    for path in [path, "/signin?code=guess", &format!("/signin?code={}", app.token())] {
        let refusal = app.anonymous().get(path);
        assert_eq!((refusal.status, refusal.header("set-cookie")), (401, ""));
    }
}

#[test]
fn a_spent_link_takes_a_signed_in_browser_to_the_workspace() {
    let app = App::start();
    let reply = app.with_cookie_of(&app.sign_in()).get("/signin?code=spent");
    assert_eq!((reply.status, reply.header("location")), (303, "/"));
}

#[test]
fn the_cookie_is_hidden_from_scripts_and_other_sites_and_is_no_token() {
    let app = App::start();
    let browser = app.sign_in();
    for flag in ["HttpOnly", "SameSite=Strict", "Path=/", "Max-Age="] {
        assert!(browser.set_cookie.contains(flag), "{}", browser.set_cookie);
    }
    for secret in [&browser.id, &browser.key] {
        app.bearing(secret).get("/api/lanes").fails(401, "EUNAUTHORIZED");
    }
}

#[test]
fn a_browser_stays_signed_in_across_a_restart() {
    let mut app = App::start();
    let (browser, token) = (app.sign_in(), app.token());
    app.restart();
    assert_eq!(app.token(), token);
    let answer = call(&app.as_page_of(&browser), "ensure_lane", json!({"request": {"cwd": "~"}}));
    assert_eq!(answer["Ok"]["created"], true, "{answer}");
}

#[test]
fn signing_out_closes_that_browsers_sockets_only() {
    let app = App::start();
    let (lane, _) = app.running("claude");
    let (leaving, staying) = (app.sign_in(), app.sign_in());
    let mut closing = ["/api/events", &lane.at("/console")].map(|path| page_socket(&app, &leaving, path));
    let mut console = page_socket(&app, &staying, &lane.at("/console"));

    call(&app.as_page_of(&leaving), "sign_out", json!({}));
    for socket in &mut closing {
        socket.closes();
    }
    app.as_page_of(&leaving).get("/api/lanes").fails(401, "EUNAUTHORIZED");
    console.enter("echo $((6 * 7))-still-here");
    console.sees("42-still-here");

    assert_eq!(app.cli(&["sign-out", "--json"]).json()["count"], 1);
    console.closes();
    app.as_page_of(&staying).get("/api/lanes").fails(401, "EUNAUTHORIZED");
}

#[test]
fn a_whole_link_can_be_pasted_in_place_of_its_code() {
    let app = App::start();
    let pasted: String = format!(" {} ", app.printed_link()).bytes().map(|byte| format!("%{byte:02X}")).collect();
    assert_ne!(app.anonymous().get(&format!("/signin?code={pasted}")).header("set-cookie"), "");
}

#[test]
fn a_qr_code_is_printed_only_for_an_address_that_another_device_can_reach() {
    let mut app = App::start();
    let refusal = app.cli(&["open", "--qr"]);
    assert!(refusal.code == Some(1) && refusal.stderr.contains("origins"), "{refusal:?}");
    app.configure("origins = ['https://hub.example.com']");
    app.restart();
    let printed = app.cli(&["open", "--qr"]).ok();
    let link = printed.split_whitespace().find(|word| word.starts_with("https://hub.example.com/")).unwrap();
    assert!(printed.starts_with(&agenthub_app::hub::qr::for_terminal(link).unwrap()), "{printed}");
    let page = app.anonymous().with("host", "hub.example.com").get(&link["https://hub.example.com".len()..]);
    assert!(page.header("set-cookie").contains("Secure"));
}
