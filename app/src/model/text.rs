//! Text as people search for it, and as much of it as there is room for.

/// Each letter, and the accented ones that Vietnamese writes with it. Unicode's own tables would add 60 kB to the page.
const ACCENTED: [(char, &str); 7] = [
    ('a', "àáảãạăằắẳẵặâầấẩẫậ"),
    ('d', "đ"),
    ('e', "èéẻẽẹêềếểễệ"),
    ('i', "ìíỉĩị"),
    ('o', "òóỏõọôồốổỗộơờớởỡợ"),
    ('u', "ùúủũụưừứửữự"),
    ('y', "ỳýỷỹỵ"),
];

/// Lower case, without accents in either Unicode form, so that `dang nhap` finds `Đăng nhập`.
pub fn fold(text: &str) -> String {
    let letters = text.chars().flat_map(char::to_lowercase).filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    let plain = |c: char| {
        ACCENTED.iter().find(|(_, accented)| !c.is_ascii() && accented.contains(c)).map_or(c, |(plain, _)| *plain)
    };
    letters.map(plain).collect()
}

/// Whether every word of a folded query is somewhere in the fields.
pub fn matches_words(fields: &[&str], folded_query: &str) -> bool {
    folded_query.split_whitespace().all(|word| fields.iter().any(|field| fold(field).contains(word)))
}

/// At most `chars` characters, and an ellipsis if there were more.
pub fn shortened(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// At most this many of a text's last characters, with a mark if it was cut.
pub fn ending(text: &str, characters: usize) -> String {
    match text.char_indices().rev().nth(characters) {
        Some((at, cut)) => format!("…{}", &text[at + cut.len_utf8()..]),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn case_and_accents_are_ignored() {
        assert_eq!(super::fold("Sửa lỗi ĐĂNG NHẬP, e\u{323}\u{302} 中"), "sua loi dang nhap, e 中");
    }
}
