//! Changes the paths in a file's text, and leaves the rest of it as it is.

use std::ops::Range;
use std::path::Path;

use toml_parser::lexer::TokenKind;

use crate::files::error::SceneError;
use crate::import::tiled::xml;

/// Where a piece of text stands in its file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextPlace {
    /// Under a key by which Tiled, LDtk or a sheet names a file that we read.
    Link,
    Value,
    Comment,
}

/// Returns the text to put in the place of another.
pub type TextChange<'a> = &'a mut dyn FnMut(TextPlace, &str) -> String;

const LINK_KEYS: [&str; 7] = [
    "source",
    "template",
    "image",
    "relPath",
    "bgRelPath",
    "externalRelPath",
    "__tilesetRelPath",
];

fn place_under(key: &str) -> TextPlace {
    if LINK_KEYS.contains(&key) {
        TextPlace::Link
    } else {
        TextPlace::Value
    }
}

/// `changes` are in the order of the text.
fn with_changes(text: &str, changes: Vec<(Range<usize>, String)>) -> String {
    let mut changed = String::new();
    let mut copied = 0;
    for (range, new) in changes {
        changed += &text[copied..range.start];
        changed += &new;
        copied = range.end;
    }
    changed + &text[copied..]
}

pub fn toml_comments(text: &str, rewrite: TextChange) -> String {
    let comments = toml_parser::Source::new(text)
        .lex()
        .filter(|token| token.kind() == TokenKind::Comment);
    let ranges = comments.map(|comment| comment.span().start()..comment.span().end());
    with_changes(
        text,
        ranges
            .map(|range| (range.clone(), rewrite(TextPlace::Comment, &text[range])))
            .collect(),
    )
}

/// It goes string by string, because a sheet's frames may be keys that repeat and whose order
/// counts.
pub fn json(text: &str, rewrite: TextChange) -> String {
    let mut changes = Vec::new();
    let mut previous = String::new();
    let mut end = 0;
    while let Some(gap) = text[end..].find('"') {
        let start = end + gap;
        let key = if text[end..start].trim() == ":" {
            previous.as_str()
        } else {
            ""
        };
        let mut strings = serde_json::Deserializer::from_str(&text[start..]).into_iter::<String>();
        let Some(Ok(string)) = strings.next() else {
            break;
        };
        end = start + strings.byte_offset();
        // A layer's base64 has slashes in it too.
        if key != "data" {
            let new = rewrite(place_under(key), &string);
            if new != string {
                changes.push((start..end, serde_json::Value::from(new).to_string()));
            }
        }
        previous = string;
    }
    with_changes(text, changes)
}

pub fn xml(text: &str, path: &Path, rewrite: TextChange) -> Result<String, SceneError> {
    let text = text.trim_start();
    let document = xml::parse(text, &Default::default())
        .map_err(|(line, error)| SceneError::new(path.display(), error).on_line(line))?;
    let mut changes = Vec::new();
    let mut visit = |place: TextPlace, old: &str, range: Range<usize>| {
        let new = rewrite(place, old);
        if new != old {
            changes.push((
                range,
                if place == TextPlace::Comment {
                    new
                } else {
                    escaped(&new)
                },
            ));
        }
    };
    for node in document.descendants() {
        for attribute in node.attributes() {
            visit(
                place_under(attribute.name()),
                attribute.value(),
                attribute.range_value(),
            );
        }
        if node.is_comment() {
            visit(TextPlace::Comment, &text[node.range()], node.range());
        } else if node.is_text()
            && node
                .parent()
                .is_some_and(|parent| parent.has_tag_name("property"))
        {
            visit(
                TextPlace::Value,
                node.text().unwrap_or_default(),
                whole_range(node, text),
            );
        }
    }
    Ok(with_changes(text, changes))
}

/// A text node's own range covers only its first part, if it has several.
fn whole_range(node: roxmltree::Node, text: &str) -> Range<usize> {
    let before_end_tag = node
        .parent()
        .and_then(|parent| text[..parent.range().end].rfind("</"));
    let end = node
        .next_sibling()
        .map(|next| next.range().start)
        .or(before_end_tag);
    node.range().start..end.unwrap_or(node.range().end)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
        .replace('\'', "&apos;")
        .replace('\n', "&#10;")
}
