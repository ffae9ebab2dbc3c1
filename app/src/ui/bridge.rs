//! The JavaScript in `frontend/bridge`. Call it only from effects and event handlers, which never run on the server.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = agenthub)]
extern "C" {
    #[derive(Clone)]
    pub type Console;
    #[wasm_bindgen(constructor)]
    pub fn new(element: &web_sys::HtmlElement, path: &str, label: &str, tell: JsValue) -> Console;

    pub type Socket;
    #[wasm_bindgen(constructor)]
    pub fn new(path: &str, on_message: JsValue, on_state: JsValue) -> Socket;

    pub fn chime(kind: &str, lane: &str);
    pub fn adopt(element: &web_sys::HtmlElement, tell: JsValue) -> js_sys::Function;
    pub fn draw(element: &web_sys::HtmlElement, html: &str);
    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(event: &web_sys::MouseEvent, url: &str);
    #[wasm_bindgen(js_name = setPush)]
    pub fn set_push(wanted: Option<bool>, tell: JsValue);
    #[wasm_bindgen(js_name = showCount)]
    pub fn show_count(count: usize);
    #[wasm_bindgen(js_name = uploadImages)]
    pub fn upload_images(event: &web_sys::Event, stored: JsValue, done: JsValue) -> bool;
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str) -> bool;
    #[wasm_bindgen(js_name = formatTime)]
    pub fn format_time(milliseconds: f64, language: &str) -> String;
    #[wasm_bindgen(js_name = timeZone)]
    pub fn time_zone() -> String;
    pub fn reveal(element: &web_sys::Element);
    #[wasm_bindgen(js_name = setCookie)]
    pub fn set_cookie(name: &str, value: &str);
    pub fn post(path: &str, body: &str, answered: JsValue);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method)]
    pub fn press(this: &Console, key: &str);
    #[wasm_bindgen(method, js_name = holdControl)]
    pub fn hold_control(this: &Console, held: bool);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Console) -> bool;
    #[wasm_bindgen(method)]
    pub fn dispose(this: &Console);

    #[wasm_bindgen(method)]
    pub fn send(this: &Socket, text: &str);
    #[wasm_bindgen(method)]
    pub fn close(this: &Socket);
}

/// A function for JavaScript to call with a string. It is freed when JavaScript lets go of it.
pub fn callback(call: impl Fn(String) + 'static) -> JsValue {
    Closure::<dyn Fn(String)>::new(call).into_js_value()
}
