//! The Fluent files agree with each other, and with the keys that the source uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use agenthub_app::model::Language;
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use walkdir::WalkDir;

use crate::support::read;

/// The macros and functions whose first argument is a key.
const CALLS: [&str; 5] = ["tr!", "move_tr!", "text!", "text", "message"];
/// But for the drawn views.
const PAGE_SOURCE: &[&str] = &["app/src/model", "app/src/ui", "frontend/src"];
const BOTH: &[&str] = &["page", "server"];

fn files(directory: &str, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(directory)).into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(move |path| path.extension() == Some(extension.as_ref()))
}

/// Each message's variables, by its key.
fn messages(language: Language, sides: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
    let mut messages = BTreeMap::new();
    for path in sides.iter().flat_map(|side| files(&format!("locales/{side}/{language}"), "ftl")) {
        let resource = fluent_syntax::parser::parse(read(&path));
        for entry in resource.unwrap_or_else(|(_, errors)| panic!("{}: {errors:?}", path.display())).body {
            if let Entry::Message(message) = entry {
                let (key, variables) = (message.id.name, variables(&message.value.unwrap()));
                assert!(messages.insert(key.clone(), variables).is_none(), "{language} defines {key} twice");
            }
        }
    }
    messages
}

fn variables(pattern: &Pattern<String>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for element in &pattern.elements {
        let inline = match element {
            PatternElement::TextElement { .. } => continue,
            PatternElement::Placeable { expression: Expression::Inline(inline) } => inline,
            PatternElement::Placeable { expression: Expression::Select { selector, variants } } => {
                names.extend(variants.iter().flat_map(|variant| variables(&variant.value)));
                selector
            }
        };
        if let InlineExpression::VariableReference { id } = inline {
            names.insert(id.name.clone());
        }
    }
    names
}

fn used_keys(directories: &[&str]) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for path in directories.iter().flat_map(|directory| files(directory, "rs")) {
        if directories == PAGE_SOURCE && path.components().any(|part| part.as_os_str() == "drawn") {
            continue;
        }
        let source = read(path);
        let literal = |rest: &str| Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.to_owned());
        for (at, _) in source.match_indices('(') {
            let callee = source[..at].rsplit(|c: char| !c.is_alphanumeric() && !"_!".contains(c)).next().unwrap();
            keys.extend(CALLS.contains(&callee).then(|| literal(&source[at + 1..])).flatten());
        }
        // In the table of errors, a key follows the closing quote of its code.
        keys.extend(source.match_indices("\" \"error-").filter_map(|(at, _)| literal(&source[at + 1..])));
    }
    keys
}

#[test]
fn every_language_has_exactly_the_keys_that_the_source_uses() {
    for (source, sides) in [(&["app/src", "server/src", "frontend/src"][..], BOTH), (PAGE_SOURCE, &["page"])] {
        let used = used_keys(source);
        for &language in Language::ALL {
            let defined: BTreeSet<_> = messages(language, sides).into_keys().collect();
            let (missing, unused): (Vec<_>, Vec<_>) =
                (used.difference(&defined).collect(), defined.difference(&used).collect());
            assert!(
                missing.is_empty() && unused.is_empty(),
                "{sides:?} in {language} lacks {missing:?}, and needn't have {unused:?}"
            );
        }
    }
}

#[test]
fn a_message_has_the_same_variables_in_every_language() {
    let english = messages(Language::English, BOTH);
    for &language in Language::ALL {
        for (key, variables) in messages(language, BOTH) {
            assert_eq!(Some(&variables), english.get(&key), "{key} in {language}");
        }
    }
}
