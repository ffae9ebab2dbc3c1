//! The WASM entry point.
#![recursion_limit = "256"]

use agenthub_app::ui::{App, AppProps};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
pub fn hydrate(boot: &str) -> Result<(), JsError> {
    console_error_panic_hook::set_once();
    let boot = serde_json::from_str(boot)?;
    leptos::mount::hydrate_body(move || App(AppProps { boot }));
    Ok(())
}
