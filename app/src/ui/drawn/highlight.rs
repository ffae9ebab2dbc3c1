//! A diff's lines as HTML, with their syntax coloured and their changed words marked.

use std::ops::Range;

use leptos::prelude::*;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use synoptic::TokOpt;

/// A longer line is minified, and no colour would make it readable.
const MAX_COLOURED_BYTES: usize = 1000;
const KINDS: [&str; 9] =
    ["comment", "string", "keyword", "digit", "boolean", "struct", "function", "attribute", "heading"];

/// Each piece of a line, with its kind.
pub type Tokens = Vec<(String, Option<&'static str>)>;

pub fn without_tabs(text: &str) -> String {
    text.replace('\t', "    ")
}

/// The lines are in order, since a comment or a string may span several.
pub fn colour(path: &str, lines: Vec<String>) -> Vec<Tokens> {
    let extension = match path.rsplit('.').next().unwrap_or_default() {
        "jsx" | "mjs" | "cjs" => "js",
        "mts" | "cts" => "ts",
        "scss" | "less" => "css",
        "vue" | "svelte" => "html",
        "zsh" => "sh",
        other => other,
    };
    let mut highlighter = synoptic::from_extension(extension, 4).unwrap_or_else(|| synoptic::Highlighter::new(4));
    let short: Vec<_> =
        lines.iter().map(|line| if line.len() > MAX_COLOURED_BYTES { String::new() } else { line.clone() }).collect();
    highlighter.run(&short);
    let token = |token| match token {
        TokOpt::Some(text, kind) => (text, KINDS.into_iter().find(|known| *known == kind)),
        TokOpt::None(text) => (text, None),
    };
    let coloured = |(index, line): (usize, String)| {
        let tokens: Tokens = highlighter.line(index, &short[index]).into_iter().map(token).collect();
        // Whatever the colours, the text is the file's.
        if tokens.iter().map(|(text, _)| text.as_str()).collect::<String>() == line {
            tokens
        } else {
            vec![(line, None)]
        }
    };
    lines.into_iter().enumerate().map(coloured).collect()
}

fn words(line: &str) -> Vec<&str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let length =
            if is_letter(first) { rest.find(|c| !is_letter(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}

/// The bytes of a line that its other version lacks. None if the two have little in common.
pub fn changed_words(line: &str, other: &str) -> Vec<Range<usize>> {
    if line.len().max(other.len()) > MAX_COLOURED_BYTES {
        return Vec::new();
    }
    let (own, others) = (words(line), words(other));
    let offset = |word: usize| own[..word].iter().map(|word| word.len()).sum::<usize>();
    let changed: Vec<_> = capture_diff_slices(Algorithm::Myers, &own, &others)
        .iter()
        .filter(|step| !matches!(step, DiffOp::Equal { .. }))
        .map(|step| offset(step.old_range().start)..offset(step.old_range().end))
        .collect();
    let shared = line.trim().len().saturating_sub(changed.iter().map(Range::len).sum());
    if shared * 3 > line.trim().len().min(other.trim().len()) { changed } else { Vec::new() }
}

pub fn painted(tokens: &Tokens, changed: &[Range<usize>]) -> AnyView {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (text, kind) in tokens {
        let end = start + text.len();
        let cuts = changed.iter().flat_map(|range| [range.start, range.end]).filter(|cut| start < *cut && *cut < end);
        let mut from = start;
        for to in cuts.chain([end]).filter(|to| *to > start) {
            let piece = text[from - start..to - start].to_owned();
            pieces.push(match (changed.iter().any(|range| range.contains(&from)), *kind) {
                _ if piece.is_empty() => continue,
                (true, kind) => view! { <mark class=kind>{piece}</mark> }.into_any(),
                (false, kind) => view! { <span class=kind>{piece}</span> }.into_any(),
            });
            from = to;
        }
        start = end;
    }
    pieces.into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_differ_are_marked() {
        let line = "let tên = take(2);";
        let marked: Vec<_> = changed_words(line, "let name = take(3);").into_iter().map(|range| &line[range]).collect();
        assert_eq!(marked, ["tên", "2"]);
        assert!(changed_words(line, "something else entirely").is_empty());
    }
}
