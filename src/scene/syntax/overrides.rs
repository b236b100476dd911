//! `--set KEY=VALUE`: a change to the parsed TOML, which is then read like any other value.

use thiserror::Error;
use toml_edit::{Item, Value};

use super::tree;
use crate::files::error::SceneError;
use crate::sim::params::Registry;
use crate::sim::replay::ElementType;
use crate::sim::replay::address::{PathError, split_kind};
use crate::sim::terrain::outline::OUTLINE_KEYS;

/// The keys whose values are text even when they look like a number.
const TEXT_KEYS: &str = "title about tag stand air fall climb name sheet map_file wall_layers \
    level gather when touches kind sprint hang sprite.slide sprite.dash sprite.crouch \
    sprite.swim";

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

pub fn apply(root: &mut Item, overrides: &[String], registry: &Registry) -> Result<(), SceneError> {
    for change in overrides {
        // A recording that has been changed no longer ends as it was recorded.
        tree::remove(root, &["recording", "hash"]);
        tree::remove(root, &["recording", "state_hash"]);
        set(root, change, registry)
            .map_err(|error| SceneError::new(format!("--set {change}"), error))?;
    }
    Ok(())
}

fn set(root: &mut Item, change: &str, registry: &Registry) -> Result<(), OverrideError> {
    let (key, text) = change.split_once('=').ok_or(OverrideError::NoValue)?;
    let key = key.trim();
    if text.contains(['“', '”', '‘', '’']) && !matches!(key, "title" | "about") {
        return Err(OverrideError::CurlyQuotes);
    }
    let kinds = tree::kind_names(root);
    let path: Vec<&str> = match key.strip_prefix("kind.") {
        Some(rest) => {
            let kinds: Vec<&str> = kinds.iter().map(String::as_str).collect();
            let (kind, key) = split_kind(rest, &kinds, registry)?;
            ["kind", kind].into_iter().chain(key.split('.')).collect()
        }
        None => key.split('.').collect(),
    };
    let value = value_of(key, text.trim());

    let done = match path[..] {
        // A wall, a zone or a rule goes by its id, as it does in an `[[edit]]`.
        [array, id, last]
            if ElementType::named(array).is_some()
                && let Ok(id) = id.parse::<u32>() =>
        {
            let index = tree::element_ids(root, array)
                .iter()
                .position(|own| *own == id);
            index
                .and_then(|index| tree::nth(root, array, index))
                .and_then(|table| {
                    remove_rivals(table, last, &OUTLINE_KEYS);
                    tree::set(table, &[last], value)
                })
        }
        ["kind", kind, last] => tree::table(root, &["kind", kind]).and_then(|table| {
            remove_rivals(table, last, &["radius", "box"]);
            tree::set(table, &[last], value)
        }),
        ["arena", "legend", name, ..] => {
            // What the legend is told is no longer a guess.
            if let Some(guesses) =
                tree::find(root, &["arena", "guesses"]).and_then(Item::as_array_mut)
            {
                guesses.retain(|guess| guess.as_str() != Some(name));
            }
            tree::set(root, &path, value)
        }
        _ => tree::set(root, &path, value),
    };
    done.ok_or_else(|| OverrideError::LeadsNowhere(key.to_owned()))
}

/// A body or a wall has one shape, so giving it one takes the others away.
fn remove_rivals(table: &mut Item, key: &str, shapes: &[&str]) {
    for rival in shapes
        .iter()
        .filter(|rival| shapes.contains(&key) && **rival != key)
    {
        tree::remove(table, &[rival]);
    }
}

/// A shell takes the quotes away, so whatever is not TOML is text.
fn value_of(key: &str, text: &str) -> Value {
    let is_key = |ending: &str| key == ending || key.ends_with(&format!(".{ending}"));
    let takes_text = TEXT_KEYS.split_whitespace().any(is_key);
    let mut value = match (text.parse::<Value>(), text.to_lowercase().parse::<bool>()) {
        (Ok(value @ (Value::String(_) | Value::Array(_) | Value::InlineTable(_))), _) => value,
        (Ok(value), _) if !takes_text => value,
        (_, Ok(truth)) if !takes_text => truth.into(),
        _ => text.into(),
    };
    value.decor_mut().clear();
    value
}
