//! Telling a person's keys from the other things that a terminal sends.

#[derive(Debug, PartialEq)]
pub enum Input {
    Keys,
    Wheel,
    /// The terminal's own doing: an answer to a query, a change of focus, the mouse.
    Report,
}

impl Input {
    pub fn of(frame: &[u8]) -> Self {
        match frame.strip_prefix(b"\x1b") {
            Some([b'[', b'<', b'6', b'4' | b'5', b';', ..]) => Self::Wheel,
            Some([b'[', b'I' | b'O'] | [b'[', b'<' | b'?' | b'>', ..] | [b'P' | b']', _, ..]) => Self::Report,
            Some([b'[', b'0'..=b'9', .., b't' | b'n']) => Self::Report,
            _ => Self::Keys,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Input;

    #[test]
    fn only_a_persons_keys_count_as_typing() {
        for keys in ["a", "ế", "\x1b", "\x1b[A", "\x1b\r", "\x1b[3~", "\x1b[200~pasted\x1b[201~"] {
            assert_eq!(Input::of(keys.as_bytes()), Input::Keys, "{keys:?}");
        }
        for report in
            ["\x1b[I", "\x1b[?1;2c", "\x1b[>0;276;0c", "\x1b]11;rgb:0/0/0\x07", "\x1b[8;24;80t", "\x1b[<35;1;1M"]
        {
            assert_eq!(Input::of(report.as_bytes()), Input::Report, "{report:?}");
        }
        assert_eq!(Input::of(b"\x1b[<64;10;5M"), Input::Wheel);
    }
}
