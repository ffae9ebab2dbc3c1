//! Text as search sees it: words without case or accents, and nothing that a query could mean as syntax.

use std::ops::Range;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

const MAX_QUERY_WORDS: usize = 32;
const WORDS_BEFORE_HIT: usize = 8;
const SNIPPET_WORDS: usize = 36;
const MAX_PIECE_CHARS: usize = 80;

/// Chinese, Japanese and Thai put no spaces between words, so each of their characters counts as one.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// Hands `visit` each word, folded, and where it is in the text.
fn each_word(text: &str, mut visit: impl FnMut(&str, Range<usize>)) {
    let (mut word, mut start) = (String::new(), 0);
    let mut end_word = |word: &mut String, range| {
        if !word.is_empty() {
            visit(word, range);
            word.clear();
        }
    };
    for (at, c) in text.char_indices() {
        let is_mark = !c.is_ascii() && is_combining_mark(c);
        if !is_mark && (!c.is_alphanumeric() || stands_alone(c) || word.starts_with(stands_alone)) {
            end_word(&mut word, start..at);
        }
        if word.is_empty() {
            start = at;
        }
        match c {
            'đ' | 'Đ' => word.push('d'),
            _ if c.is_ascii_alphanumeric() => word.push(c.to_ascii_lowercase()),
            _ if c.is_alphanumeric() && !is_mark => {
                decompose_canonical(c, |part| {
                    word.extend(part.to_lowercase().filter(|part| !is_combining_mark(*part)))
                });
            }
            _ => {}
        }
    }
    end_word(&mut word, start..text.len());
}

/// What is given to the index.
pub fn folded(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    each_word(text, |word, _| words.extend([word, " "]));
    words
}

/// The words to look for. The last may be unfinished.
pub struct Query(Vec<String>);

impl Query {
    pub fn new(typed: &str) -> Self {
        Self(folded(typed).split_terminator(' ').take(MAX_QUERY_WORDS).map(String::from).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A single letter would match too much to be of use.
    fn is_start(&self, index: usize) -> bool {
        index + 1 == self.0.len() && self.0[index].chars().count() > 1
    }

    fn finds(&self, index: usize, word: &str) -> bool {
        if self.is_start(index) { word.starts_with(&self.0[index]) } else { word == self.0[index] }
    }

    /// The last word, if it stands for all that begin with it.
    pub fn unfinished(&self) -> Option<&str> {
        self.0.last().filter(|_| self.is_start(self.0.len() - 1)).map(String::as_str)
    }

    /// For FTS5, with the words that the last one could be, if those are known. A folded word has no quotes to escape.
    pub fn expression(&self, endings: &[String]) -> String {
        let term = |(index, word)| match self.is_start(index) {
            true if endings.is_empty() => format!("\"{word}\"*"),
            true => format!("(\"{}\")", endings.join("\" OR \"")),
            false => format!("\"{word}\""),
        };
        self.0.iter().enumerate().map(term).collect::<Vec<_>>().join(" AND ")
    }

    pub fn matches(&self, text: &str) -> bool {
        let words = folded(text);
        (0..self.0.len()).all(|index| words.split(' ').any(|word| self.finds(index, word)))
    }

    /// The stretch of the text with most of the words, cut into what is between them and the words themselves.
    pub fn snippet(&self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        each_word(text, |word, range| words.push((range, (0..self.0.len()).find(|index| self.finds(*index, word)))));
        let window = |hit: usize| {
            hit.saturating_sub(WORDS_BEFORE_HIT)
                ..(hit.saturating_sub(WORDS_BEFORE_HIT) + SNIPPET_WORDS).min(words.len())
        };
        let found = |hit: &usize| {
            words[window(*hit)]
                .iter()
                .filter_map(|(_, index)| *index)
                .fold(0_u32, |all, index| all | 1 << index)
                .count_ones()
        };
        let best = (0..words.len()).rev().filter(|at| words[*at].1.is_some()).max_by_key(found);
        let (shown, mut pieces) = (window(best.unwrap_or(0)), vec![String::new()]);
        let mut from = if shown.start == 0 { 0 } else { words[shown.start].0.start };
        pieces[0].extend((from > 0).then_some('…'));
        let tidy =
            |range: Range<usize>| crate::model::shortened(&text[range].replace(char::is_control, " "), MAX_PIECE_CHARS);
        for (range, index) in &words[shown.clone()] {
            let (gap, word, last) = (tidy(from..range.start), tidy(range.clone()), pieces.len() - 1);
            pieces[last] += &gap;
            if index.is_some() {
                pieces.extend([word, String::new()])
            } else {
                pieces[last] += &word
            }
            from = range.end;
        }
        let last = pieces.len() - 1;
        pieces[last] += &if shown.end < words.len() { "…".into() } else { tidy(from..text.len()) };
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_syntax_are_ignored() {
        assert_eq!(
            folded("ĐĂNG nha\u{323}\u{302}p, naïve src/lib.rs 日本語x"),
            "dang nhap naive src lib rs 日 本 語 x "
        );
        assert_eq!(Query::new("\"đăng\" OR -nhập*").expression(&[]), r#""dang" AND "or" AND "nhap"*"#);
    }

    #[test]
    fn a_snippet_has_the_words_as_they_were_written() {
        assert_eq!(Query::new("dang nha").snippet("Sửa lỗi\nĐăng nhập."), ["Sửa lỗi ", "Đăng", " ", "nhập", "."]);
        let far = format!("dang {} đăng nhập {}", "x ".repeat(50), "y ".repeat(50));
        let snippet = Query::new("dang nhap").snippet(&far);
        assert!(snippet[0].starts_with('…') && snippet[1] == "đăng" && snippet[4].ends_with('…'), "{snippet:?}");
    }
}
