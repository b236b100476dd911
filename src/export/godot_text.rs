//! Values, names and nodes as Godot's files write them. Godot's y points down.

use std::collections::HashSet;

use bevy::prelude::*;

use crate::files;

/// Always with a point, so that a script takes it for a float.
pub fn float(number: f32) -> String {
    let text = (number + 0.0).to_string();
    if text.contains('.') {
        text
    } else {
        text + ".0"
    }
}

pub fn vector(vector: Vec2) -> String {
    format!("Vector2({}, {})", vector.x + 0.0, vector.y + 0.0)
}

pub fn points(points: impl IntoIterator<Item = Vec2>) -> String {
    let pairs = points
        .into_iter()
        .map(|point| format!("{}, {}", point.x + 0.0, point.y + 0.0));
    format!(
        "PackedVector2Array({})",
        pairs.collect::<Vec<_>>().join(", ")
    )
}

pub fn color(color: [u8; 3]) -> String {
    let [red, green, blue] = color.map(|part| f32::from(part) / 255.0);
    format!("Color({red:.3}, {green:.3}, {blue:.3}, 1)")
}

/// On one line, whatever is in it. Godot reads JSON's escapes.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A `[node]` section. `fields` are the rest of its heading.
pub fn node(name: &str, fields: &str, properties: &[(&str, String)]) -> String {
    section(&format!("node name={} {fields}", quoted(name)), properties)
}

pub fn section(heading: &str, properties: &[(&str, String)]) -> String {
    let lines = properties
        .iter()
        .map(|(key, value)| format!("{key} = {value}\n"));
    format!("\n[{heading}]\n{}", lines.collect::<String>())
}

/// Gives out names that are safe for files and nodes on every system, each once.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn for_text(&mut self, text: &str) -> String {
        const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
        let is_safe = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let safe = text
            .chars()
            .take(50)
            .map(|own| if is_safe(own) { own } else { '_' });
        let mut wanted = String::from_iter(safe).trim_matches(['_', '-']).to_owned();
        let bare = wanted.trim_end_matches(char::is_numeric).to_lowercase();
        // Windows has no files by the names of its devices.
        if wanted.is_empty() || DEVICES.contains(&&*bare) {
            wanted += if wanted.is_empty() { "character" } else { "_" };
        }
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
        names
            .find(|name| self.0.insert(files::folded(name)))
            .unwrap_or_default()
    }
}
