//! The HTML that the server draws for a lane's tabs.

use serde_json::json;

use super::app::App;
use super::client::Lane;

impl App {
    /// One of the lane's views, in English.
    #[track_caller]
    pub fn drawn(&self, view: &str, lane: &Lane) -> String {
        let locale = json!({"language": "en", "tz": "UTC"});
        let reply = self.call("draw", json!({"of": view, "lane": lane.id, "address": "/", "locale": locale}));
        let html = reply["Ok"].as_str().or(reply["Ok"]["html"].as_str());
        html.unwrap_or_else(|| panic!("{reply}")).into()
    }

    /// The lines of each file in the Changes tab, which a page fetches apart.
    #[track_caller]
    pub fn drawn_diffs(&self, lane: &Lane) -> Vec<String> {
        let page = self.drawn("changes", lane);
        let addresses = page.split('"').filter(|value| value.starts_with("/parts/"));
        addresses.map(|address| self.get(&address.replace("&amp;", "&")).text()).collect()
    }
}
