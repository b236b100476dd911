//! `--set KEY=VALUE`: written into the scene's text, so that it is read like any other value.

use thiserror::Error;
use toml_edit::{DocumentMut, Value};

use super::document;
use crate::files::error::SceneError;
use crate::scene::{Origin, SceneFile, read};
use crate::sim::params::Registry;
use crate::sim::replay::address::{PathError, split_kind};
use crate::sim::replay::{ElementId, ElementType};

#[derive(Debug, Error)]
enum OverrideError {
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("write it as KEY=VALUE, such as kind.ball.restitution=0.9")]
    NoValue,
    #[error("these are curly quotes; leave them out")]
    CurlyQuotes,
    #[error(
        "`{0}` leads nowhere in this scene; tables in a list count from 0, as in spawn.0.count"
    )]
    LeadsNowhere(String),
}

pub fn read_with(text: &str, origin: Origin, changes: &[String]) -> Result<SceneFile, SceneError> {
    if changes.is_empty() {
        return read::scene(text, origin);
    }
    let mut document = document::open(text, &origin.name)?;
    document::remove_hash(&mut document);
    let mut drafts = vec![text.to_owned()];
    for change in changes {
        apply(&mut document, change, &origin.registry)
            .map_err(|error| SceneError::new(format!("--set {change}"), error))?;
        drafts.push(document.to_string());
    }
    let error = match read::scene(&document::text(&document, text, ""), origin.clone()) {
        Ok(scene) => return Ok(scene),
        Err(error) => error,
    };
    // The blame lies with the first draft that has this mistake, which may be the file itself.
    let same_mistake = |draft: &String| {
        read::scene(draft, origin.clone())
            .err()
            .filter(|own| own.is_same_mistake(&error))
    };
    Err(
        match drafts
            .iter()
            .enumerate()
            .find_map(|(index, draft)| Some((index.checked_sub(1), same_mistake(draft)?)))
        {
            Some((Some(change), error)) => SceneError {
                file: format!("--set {}", changes[change]),
                line: None,
                ..error
            },
            Some((None, error)) => error,
            None => error,
        },
    )
}

/// A wall, a zone or a rule goes by its id, as it does in an `[[edit]]`.
fn element_at(path: &[&str]) -> Option<ElementId> {
    Some(ElementId(
        ElementType::named(path[0])?,
        path.get(1)?.parse().ok()?,
    ))
}

fn apply(
    document: &mut DocumentMut,
    change: &str,
    registry: &Registry,
) -> Result<(), OverrideError> {
    let (key, text) = change.split_once('=').ok_or(OverrideError::NoValue)?;
    let (key, text) = (key.trim(), text.trim());
    if text.contains(['“', '”', '‘', '’']) && !matches!(key, "title" | "about") {
        return Err(OverrideError::CurlyQuotes);
    }
    let kinds = document::kind_names(document);
    let mut path: Vec<&str> = match key.strip_prefix("kind.") {
        Some(rest) => {
            let (kind, key) = split_kind(
                rest,
                &kinds.iter().map(String::as_str).collect::<Vec<_>>(),
                registry,
            )?;
            ["kind", kind].into_iter().chain(key.split('.')).collect()
        }
        None => key.split('.').collect(),
    };
    let place = element_at(&path).and_then(|id| document::place_of(document, id));
    if let Some(place) = &place {
        path[1] = place;
    }
    let takes_text = [
        "title",
        "about",
        "tag",
        "stand",
        "air",
        "fall",
        "climb",
        "name",
        "sheet",
        "map_file",
        "wall_layers",
        "level",
        "gather",
        "when",
        "touches",
        "kind",
    ]
    .contains(&path[path.len() - 1])
        || key.ends_with("sprite.slide")
        || key.ends_with("sprite.dash");
    let parsed = text.parse::<Value>().ok().filter(|value| {
        !takes_text || value.is_str() || value.is_array() || value.is_inline_table()
    });
    let truth = text
        .to_lowercase()
        .parse::<bool>()
        .ok()
        .filter(|_| !takes_text)
        .map(Value::from);
    // A shell takes the quotes away, so whatever is not TOML is text.
    let mut value = parsed.or(truth).unwrap_or_else(|| text.into());
    value.decor_mut().clear();
    document::set(document, &path, value).ok_or_else(|| OverrideError::LeadsNowhere(key.to_owned()))
}
