//! The `[kind.NAME]` tables.

use super::table::{Field, ReadResult, Table};
use crate::scene::syntax::GAME_KEYS;
use crate::sim::body::{KindDef, Kinds};
use crate::sim::params::{BehaviourType, Registry, top_keys};

pub const FOREIGN: &str = "this belongs to a game, so it does nothing here, and is saved as it is";
const GAME_HINT: &str =
    ". A game's own key needs `SceneFile::load_with`, and elsewhere a place in `game_keys`";

pub fn read(root: &Table) -> ReadResult<Kinds> {
    let registry = &root.field.source.origin.registry;
    let foreign = foreign_keys(root, registry)?;
    let mut kinds = Kinds::default();
    let Some(all) = root.table("kind")? else {
        return Ok(kinds);
    };
    let keys: Vec<&str> = registry
        .behaviours()
        .flat_map(BehaviourType::keys)
        .collect();
    let keys = [keys, foreign.clone()].concat();
    // All the names are read first, because a kind may target one that comes after it.
    let known = &root.field.source.options.known_kinds;
    let mut ids = Vec::new();
    for (name, field) in all.entries() {
        let id = known
            .id_of(name)
            .unwrap_or(kinds.next_id().max(known.next_id()));
        kinds
            .add(id, &name.into(), None)
            .map_err(|error| field.error(error))?;
        ids.push(id);
    }
    for ((_, field), id) in all.entries().zip(ids) {
        let table = field.table()?;
        table.allow_or_hint(&keys, GAME_HINT)?;
        table.at_most_one(&["radius", "box"])?;
        for unused in foreign.iter().filter_map(|key| table.get(key)) {
            unused.warn(FOREIGN);
        }
        let kind = kinds.get_mut(id).map_err(|error| field.error(error))?;
        for behaviour in registry.behaviours() {
            fill(kind, behaviour, &table)?;
        }
        for (param, _) in kind.references().collect::<Vec<_>>() {
            table.optional(param.spec().key, |name| name.kind(&kinds))?;
        }
    }
    Ok(kinds)
}

/// A kind has a behaviour if its table has any of that behaviour's keys.
fn fill(kind: &mut KindDef, behaviour: &'static BehaviourType, table: &Table) -> ReadResult<()> {
    if !behaviour
        .keys()
        .chain([behaviour.name])
        .any(|key| table.get(key).is_some())
    {
        return Ok(());
    }
    if behaviour.params().next().is_none() {
        table.require(behaviour.name)?.table()?.allow(&[])?;
    }
    let own = kind.get_or_add(behaviour);
    table.fill(own)?;
    own.dyn_validate().map_err(|invalid| {
        table
            .get(invalid.key)
            .unwrap_or(table.field.clone())
            .error(invalid)
    })
}

/// The `game_keys` that no behaviour here has.
pub fn foreign_keys<'a>(root: &Table<'a>, registry: &Registry) -> ReadResult<Vec<&'a str>> {
    const MOST_KEYS: usize = 1_000;
    let mut foreign = Vec::new();
    for field in root.get(GAME_KEYS).iter().flat_map(Field::one_or_many) {
        let key = field.text()?;
        if let Some((table, _)) = key.split_once('.') {
            return Err(field.error(format!("name the whole table; write \"{table}\"")));
        }
        if !registry
            .behaviours()
            .flat_map(top_keys)
            .any(|known| known == key)
        {
            foreign.push(key);
        }
        if foreign.len() > MOST_KEYS {
            return Err(field.error(format!(
                "this is over the limit of {MOST_KEYS} keys; name fewer"
            )));
        }
    }
    Ok(foreign)
}
