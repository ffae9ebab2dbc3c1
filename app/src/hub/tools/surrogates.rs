//! JavaScript writes `\ud83d` for an emoji that it has cut in half. That is valid JSON, but no Rust string.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

static ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\\ud"));

/// The JSON with each such half replaced by U+FFFD.
pub fn mended(json: &[u8]) -> Cow<'_, [u8]> {
    let unit = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut done) = (Cow::Borrowed(json), 0);
    for at in ESCAPE.find_iter(json) {
        if at < done || json[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1 {
            continue;
        }
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => done = at + 12,
            (Some(0xd800..0xe000), _) => mended.to_mut()[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_half_is_replaced() {
        let read = |json: &str| serde_json::from_slice::<String>(&super::mended(json.as_bytes())).unwrap();
        assert_eq!(read(r#""a\ud83d \ude00\ud83d\ude00 \\ud83d \ud55c\ud83d""#), "a� �😀 \\ud83d 한�");
    }
}
