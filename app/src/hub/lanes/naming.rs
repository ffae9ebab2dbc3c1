//! A lane's title, and from it a branch name that git accepts and that is free.

use unicode_normalization::UnicodeNormalization;

use crate::model::Tool;

const MAX_SLUG_BYTES: usize = 48;

/// Lower-case ASCII words joined by hyphens, and never empty.
pub fn slug(title: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(&title.nfc().collect::<String>(), " ").to_ascii_lowercase();
    let words: Vec<_> = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    if slug.len() > MAX_SLUG_BYTES {
        slug.truncate(slug[..=MAX_SLUG_BYTES].rfind('-').unwrap_or(MAX_SLUG_BYTES));
    }
    // `head` is `HEAD` on a file system that ignores case.
    if slug.is_empty() || slug == "head" { "lane".into() } else { slug }
}

/// A title without the agent that a race or a hand-off added to it, and that agent.
pub fn split_title(title: &str) -> (&str, Option<&str>) {
    let is_agent = |words: &str| {
        let numbered = words.split_once(": ").filter(|(number, _)| number.parse::<u8>().is_ok());
        let names = |tool: &Tool| match numbered {
            Some((_, rest)) => rest.starts_with(tool.product_name()),
            None => words == tool.product_name(),
        };
        Tool::ALL.iter().any(names)
    };
    match title.strip_suffix(')').and_then(|title| title.rsplit_once(" (")) {
        Some((task, agent)) if is_agent(agent) => (task, Some(agent)),
        _ => (title, None),
    }
}

/// Keyboards and file systems differ in which Unicode form they give an accent.
pub fn same_text(a: &str, b: &str) -> bool {
    a.nfc().eq(b.nfc())
}

/// The existing name that stands in the way of `name`. Refs are files, so `a` and `a/b` can't both exist; and names
/// that differ only in case or Unicode form are one file on macOS.
pub fn obstacle<'a>(name: &str, existing: &'a [String]) -> Option<&'a String> {
    let as_directory = |name: &str| format!("{}/", name.nfc().collect::<String>().to_lowercase());
    let wanted = as_directory(name);
    existing.iter().find(|other| {
        let other = as_directory(other);
        other.starts_with(&wanted) || wanted.starts_with(&other)
    })
}

pub fn free_branch(title: &str, existing: &[String]) -> String {
    let slug = slug(title);
    let similar: Vec<_> = existing.iter().filter(|name| name.to_lowercase().starts_with(&slug)).cloned().collect();
    let numbered = (2..).map(|n| format!("{slug}-{n}"));
    std::iter::once(slug.clone()).chain(numbered).find(|name| obstacle(name, &similar).is_none()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_usable_slug() {
        let decomposed: String = "Sửa lỗi đăng nhập".nfd().collect();
        for (title, expected) in [
            ("Sửa lỗi đăng nhập", "sua-loi-dang-nhap"),
            (&decomposed, "sua-loi-dang-nhap"),
            ("中文", "zhong-wen"),
            ("!!!", "lane"),
            ("HEAD", "lane"),
            ("x.lock", "x-lock"),
            ("-D", "d"),
            (&"a".repeat(300), &"a".repeat(48)),
            (&"word ".repeat(60), &["word"; 9].join("-")),
        ] {
            assert_eq!(slug(title), expected);
        }
    }

    #[test]
    fn a_taken_name_is_numbered() {
        let existing = ["Fix", "fix-2/old", "fixture"].map(String::from);
        assert_eq!(free_branch("fix", &existing), "fix-3");
        assert_eq!(obstacle("fix/x", &existing), Some(&existing[0]));
        assert_eq!(obstacle("fixt", &existing), None);
    }
}
