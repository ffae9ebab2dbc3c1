//! Replacing the token.

use crate::support::App;

#[test]
fn a_new_token_locks_out_all_but_the_command_line_and_the_agents() {
    let mut app = App::start();
    let ((lane, agent), browser, unused) = (app.running("claude"), app.sign_in(), app.sign_in_path());
    let (old, paths) = (app.token(), ["/api/events", "/api/screens", &lane.at("/console")]);
    let clients = [app.bearing(&old), app.as_page_of(&browser)];
    let sockets = clients.each_ref().map(|client| paths.map(|path| client.socket(path).unwrap()));

    assert_eq!(app.cli(&["rotate-token", "--json"]).json()["count"], 1);
    for mut socket in sockets.into_iter().flatten() {
        socket.closes();
    }
    for client in clients {
        client.get("/api/lanes").fails(401, "EUNAUTHORIZED");
    }
    assert_eq!(app.anonymous().get(&unused).status, 401);
    app.ask(&agent, "agenthub stage test");
    assert_eq!(app.cli(&["ls", "--json"]).json()["lanes"][0]["stage"], "test");

    app.restart();
    app.bearing(&old).get("/api/lanes").fails(401, "EUNAUTHORIZED");
    app.get("/api/lanes").ok();
}
