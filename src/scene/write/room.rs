//! Reading a tuned scene whose spawns the tuning has left no room.

use super::{document, layout};
use crate::files::error::{Cause, SceneError, line_at};
use crate::scene::{Origin, SceneFile, read};

/// What to tell the user about a spawn that had a place and lost it, or had none and was emptied.
pub fn warning(kind: &str, had_place: bool) -> String {
    let outcome = if had_place {
        "now goes anywhere free"
    } else {
        "now has a count of 0"
    };
    format!("The spawn of `{kind}` has no room left, so it {outcome}.")
}

/// Reads tuned text. A wall or a larger body may have left a spawn no room, and that must not cost
/// the tuning: such a spawn goes anywhere free instead, or failing that is emptied, with a warning.
pub fn read_tuned(text: &str, origin: &Origin) -> Result<SceneFile, SceneError> {
    let (mut text, mut warnings) = (text.to_owned(), Vec::new());
    loop {
        let error = match read::scene(&text, origin.clone()) {
            Ok(scene) => {
                return Ok(SceneFile {
                    warnings: [warnings, scene.warnings.clone()].concat(),
                    ..scene
                });
            }
            Err(error) if error.cause == Cause::SpawnWithoutRoom => error,
            // An emptied spawn takes the actions on its bodies with it.
            Err(SceneError {
                cause: Cause::NoSuchBody(id),
                ..
            }) if !warnings.is_empty() => {
                let mut document = document::open(&text, &origin.name)?;
                layout::drop_actions_on(&mut document, |own| own == id);
                text = document.to_string();
                continue;
            }
            Err(error) => return Err(error),
        };
        let mut document = document::open(&text, &origin.name)?;
        if !document.contains_array_of_tables("spawn") {
            document::make_appendable(&mut document);
            text = document.to_string();
            continue;
        }
        let parsed = read::syntax::parse(&text, &origin.name)?;
        let starts = parsed["spawn"]
            .as_array_of_tables()
            .into_iter()
            .flatten()
            .filter_map(|table| table.span());
        let count = starts
            .filter(|span| Some(line_at(text.as_bytes(), span.start)) <= error.line)
            .count();
        let Some(spawn) = document::tables(&mut document, "spawn")
            .into_iter()
            .take(count)
            .last()
        else {
            return Err(error);
        };

        let had_place = ["at", "area"]
            .into_iter()
            .any(|key| spawn.remove(key).is_some());
        let grid = spawn.remove("grid").and_then(|grid| {
            grid.as_array()?
                .iter()
                .map(toml_edit::Value::as_integer)
                .product::<Option<i64>>()
        });
        spawn.remove("spacing");
        if let Some(count) = if had_place { grid } else { Some(0) } {
            spawn.insert("count", toml_edit::value(count));
        }
        warnings.push(warning(
            document::text_at(spawn, "kind").unwrap_or_default(),
            had_place,
        ));
        text = document.to_string();
    }
}
