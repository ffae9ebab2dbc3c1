//! Images in messages.

use serde_json::json;

use crate::support::{App, wait_until, write};

const GIF: &str = "GIF89a";

fn upload(app: &App, image: &str) -> String {
    app.send("POST", "/api/images", image).ok()["name"].as_str().unwrap().into()
}

#[test]
fn an_image_of_several_megabytes_comes_back_whole_and_other_files_are_refused() {
    let app = App::start();
    let image = GIF.to_owned() + &"x".repeat(3_000_000);
    let path = format!("/api/images/{}", upload(&app, &image));
    let stored = app.get(&path);
    assert_eq!((stored.header("content-type"), stored.body == image.as_bytes()), ("image/gif", true));
    app.anonymous().get(&path).fails(401, "EUNAUTHORIZED");
    for other in ["", "plain text", "%PDF-1.7", "<svg xmlns='http://www.w3.org/2000/svg'/>"] {
        app.send("POST", "/api/images", other).fails(400, "EBADIMAGE");
    }
}

#[test]
fn a_message_takes_up_to_ten_images_and_only_stored_ones() {
    let app = App::start();
    let (lane, name, outside) = (app.lane("claude"), upload(&app, GIF), app.data.join("abc.gif"));
    write(&outside, GIF);
    let send = |images: &[&str]| app.post(&lane.at("/message"), json!({"images": images}));
    for unknown in ["abc.gif", "../abc.gif", outside.to_str().unwrap(), "../token", ""] {
        send(&[&name, unknown]).fails(404, "ENOTFOUND");
        app.get(&format!("/api/images/{}", unknown.replace('/', "%2F"))).fails(404, "ENOTFOUND");
    }
    send(&[name.as_str(); 11]).fails(400, "EBADIMAGE");
    assert_eq!(app.show(&lane)["queue"], json!([]));
    assert_eq!(send(&[name.as_str(); 10]).ok()["message"]["state"], "queued");
}

#[test]
fn a_queued_messages_images_outlast_a_restart_and_are_each_pasted_alone() {
    let mut app = App::start();
    let (lane, images) = (app.lane("codex"), [upload(&app, GIF), upload(&app, "GIF87a")]);
    app.post(&lane.at("/message"), json!({"text": "Compare", "images": images})).ok();
    app.restart();
    assert_eq!(app.show(&lane)["queue"][0]["images"], json!(images));
    let agent = app.launch(&lane, json!({}));
    app.show_input_box(&agent, 1);
    wait_until("the delivery", || app.show(&lane)["queue"] == json!([]));
    let pastes = images.map(|name| format!("\x1b[200~{}\x1b[201~", app.data.join("images").join(name).display()));
    agent.receives(&format!("{}\x1b[200~Compare\x1b[201~\r", pastes.concat()));
}
