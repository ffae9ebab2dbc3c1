//! What is the same for every route: malformed requests, unknown ids, and the OpenAPI description.

use serde_json::json;

use crate::support::{App, read, write};

#[test]
fn the_openapi_description_matches_the_one_in_the_docs() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/openapi.json");
    let served = App::start().get("/api/openapi.json").ok();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        write(path, format!("{served:#}\n"));
    }
    let documented: serde_json::Value = serde_json::from_str(&read(path)).unwrap();
    assert!(documented == served, "docs/openapi.json is out of date: run the tests with UPDATE_SNAPSHOTS=1");
}

#[test]
fn every_reference_in_the_description_resolves_and_operation_ids_are_unique() {
    let description = App::start().get("/api/openapi.json").ok();
    let text = description.to_string();
    let values = |key: &str| text.split(key).skip(1).map(|rest| rest.split('"').next().unwrap()).collect::<Vec<_>>();
    for reference in values(r##""$ref":"#"##) {
        assert!(description.pointer(reference).is_some(), "{reference}");
    }
    let ids = values(r#""operationId":""#);
    assert_eq!(ids.iter().collect::<std::collections::BTreeSet<_>>().len(), ids.len(), "{ids:?}");
}

#[test]
fn an_unknown_id_is_not_found_on_every_route() {
    let app = App::start();
    let description = app.get("/api/openapi.json").ok();
    for (path, methods) in description["paths"].as_object().unwrap().iter().filter(|(path, _)| path.contains("{id}")) {
        for id in ["7", "-1", "abc", "99999999999999999999"] {
            let path = path.replace("{id}", id);
            for method in methods.as_object().unwrap().keys() {
                if methods[method]["responses"]["101"].is_null() {
                    app.send(&method.to_uppercase(), &path, "").fails(404, "ENOTFOUND");
                } else {
                    assert_eq!(app.socket(&path).err(), Some(404), "{path}");
                }
            }
        }
    }
    app.post("/api/run", json!({"laneId": 7})).fails(404, "ENOTFOUND");
    app.get("/api/run/history?laneId=7").fails(404, "ENOTFOUND");
    app.get("/api/unknown").fails(404, "ENOTFOUND");
}

#[test]
fn a_malformed_request_gets_an_error_that_names_the_cause() {
    let app = App::start();
    for body in ["{", "[\"/\"]", "null", r#"{"cwd": "\ud800"}"#] {
        app.send("POST", "/api/lanes/ensure", body).fails(400, "EBADREQUEST");
    }
    assert!(app.post("/api/lanes/ensure", json!({"cwd": 5})).fails(400, "EBADREQUEST").contains("cwd"));
    assert!(app.post("/api/run", json!({})).fails(400, "EBADREQUEST").contains("laneId"));
    assert!(app.get("/api/run/history?limit=many").fails(400, "EBADREQUEST").contains("limit"));
    app.get("/api/events").fails(400, "EBADREQUEST");
    app.send("PUT", "/api/lanes", "").fails(405, "EBADMETHOD");
    app.send("POST", "/api/lanes/ensure", &" ".repeat(10_000_000)).fails(413, "ETOOLARGE");
    assert!(app.lanes().is_empty());
}

#[test]
fn errors_are_in_the_callers_language() {
    let app = App::start();
    let message = |language| app.with("accept-language", language).get("/api/lanes/7").fails(404, "ENOTFOUND");
    assert_eq!(message("en"), "There is no lane 7.");
    assert!(message("vi").starts_with("Không") && message("vi").contains('7'), "{}", message("vi"));
}
