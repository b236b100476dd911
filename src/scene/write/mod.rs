//! From a document back to text. Each part of the document is compared with the same part as it was
//! read, and whatever has not changed stays as its author wrote it.

mod actions;
mod arrays;
mod inputs;
mod kinds;
pub mod levels;
#[cfg(test)]
mod manual_tests;
mod other_levels;
mod quick_controls;
mod script;
mod settings;
pub mod values;

use self::arrays::ArrayChanges;
use self::script::Scripted;
use super::file::SceneFile;
use super::syntax::{overrides, tree};
use crate::files::error::SceneError;

/// Also returns a warning for each spawn that the edits have left no room.
pub fn text(scene: &SceneFile) -> Result<(String, Vec<String>), SceneError> {
    let read = &scene.as_read;
    let mut toml = tree::open(&read.text, &scene.origin.name)?;
    let untouched = toml.to_string();
    let root = toml.as_item_mut();
    overrides::apply(root, &read.overrides, &scene.origin.registry)?;

    let mut document = scene.document.clone();
    // A recording is exact already, and its actions rely on the ids that its bodies have.
    let warnings = if scene.recording.is_none() {
        document.settle()
    } else {
        Vec::new()
    };
    let old = Scripted::new(&read.document, read.recording.as_ref());
    let new = Scripted::new(&document, scene.recording.as_ref());

    kinds::write(root, &old.document.kinds, &new.document.kinds);
    settings::write(root, old.document, new.document);
    quick_controls::write(root, &old, &new);
    let level = new
        .document
        .game
        .has_levels
        .then_some(&*new.document.level.name);
    let mut arrays = ArrayChanges::new(root, level);
    other_levels::rescale(root, old.document, new.document);
    script::write(root, &mut arrays, &old, &new);
    arrays.apply(root);

    let is_unchanged = toml.to_string() == untouched;
    let text = if is_unchanged {
        read.text.clone()
    } else {
        tree::text(&toml, &read.text)
    };
    Ok((text, warnings))
}
