//! The languages that AgentHub speaks, and their Fluent messages.

use std::borrow::Cow;
use std::collections::HashMap;

use fluent_templates::fluent_bundle::FluentValue;
use fluent_templates::{Loader, langid, static_loader};

use super::named;

pub const LANGUAGE_COOKIE: &str = "lang";

static_loader! {
    pub static MESSAGES = {
        locales: "../locales/page",
        fallback_language: "en",
        // Fluent's isolation marks would end up in paths and commands that users copy.
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

// Those that the WASM never words, and so needn't carry.
#[cfg(feature = "ssr")]
static_loader! {
    static SERVER_MESSAGES = {
        locales: "../locales/server",
        fallback_language: "en",
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

named! {
    #[derive(Default)]
    Language {
        #[default]
        English = "en",
        Vietnamese = "vi",
    }
}

pub type MessageArgs = HashMap<Cow<'static, str>, FluentValue<'static>>;

impl Language {
    /// The language of a tag or a locale name, such as `vi-VN` or `vi_VN.UTF-8`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        tag.trim().split(['-', '_', '.']).next()?.to_ascii_lowercase().parse().ok()
    }

    /// The most preferred language of an `Accept-Language` header that AgentHub speaks.
    pub fn from_accept_header(header: &str) -> Option<Self> {
        let weighted = header.split(',').filter_map(|entry| {
            let (tag, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
            Some((Self::from_tag(tag)?, weight.trim().strip_prefix("q=")?.parse::<f32>().ok()?))
        });
        let accepted = weighted.filter(|(_, weight)| *weight > 0.0);
        accepted.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(language, _)| language)
    }

    pub fn message(self, key: &str, args: &MessageArgs) -> String {
        let id = match self {
            Self::English => langid!("en"),
            Self::Vietnamese => langid!("vi"),
        };
        #[cfg(feature = "ssr")]
        if let Some(message) = SERVER_MESSAGES.try_lookup_with_args(&id, key, args) {
            return message;
        }
        MESSAGES.lookup_with_args(&id, key, args)
    }

    /// A size to one decimal place, with the language's own decimal mark.
    pub fn file_size(self, bytes: u64) -> String {
        let units = [(1_000_000_000, "GB"), (1_000_000, "MB")];
        let (scale, unit) = units.into_iter().find(|(scale, _)| bytes >= *scale).unwrap_or((1000, "kB"));
        let tenths = (bytes * 10 + scale / 2) / scale;
        self.message("file-size", &crate::message_args!(whole = tenths / 10, tenth = tenths % 10, unit = unit))
    }
}

/// The arguments of a Fluent message, from `name = value` pairs.
#[macro_export]
macro_rules! message_args {
    ($($name:ident = $value:expr),* $(,)?) => {
        $crate::model::MessageArgs::from([$((stringify!($name).into(), $value.into())),*])
    };
}

#[cfg(test)]
mod tests {
    use super::Language::{self, English, Vietnamese};

    #[test]
    fn the_most_preferred_known_language_wins() {
        for (header, language) in [
            ("vi-VN,vi;q=0.9,en;q=0.8", Some(Vietnamese)),
            ("en-US,vi", Some(English)),
            ("fr, en;q=0.3, VI; q=0.7", Some(Vietnamese)),
            ("vi;q=0", None),
            ("*", None),
        ] {
            assert_eq!(Language::from_accept_header(header), language, "{header}");
        }
    }
}
