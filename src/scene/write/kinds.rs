//! Writing the `[kind.NAME]` tables.

use toml_edit::{InlineTable, Item, Key, TableLike};

use super::values;
use crate::scene::syntax::{GAME_KEYS, tree};
use crate::sim::body::{KindDef, Kinds, Shape, Tint};
use crate::sim::params::{BehaviourType, DynBehaviour, ParamId, ParamType, Value, top_keys};
use crate::sim::simulation::built_in_registry;

pub fn write(root: &mut Item, old: &Kinds, new: &Kinds) {
    if let Some(tables) = tree::find(root, &["kind"]).and_then(Item::as_table_like_mut) {
        rename_and_remove(tables, old, new);
    }
    for (id, after) in new.iter() {
        tree::table(root, &["kind", &after.name]);
        let mut writer = KindWriter { root, kind: after };
        writer.write_behaviours(old.get(id).ok());
    }
    pin_colors(root, new);
    list_game_keys(root, new);
}

/// Each kind keeps its place in the file, because that decides its default colour.
fn rename_and_remove(tables: &mut dyn TableLike, old: &Kinds, new: &Kinds) {
    let new_name = |name: &str| Some(new.get(old.id_of(name)?).ok()?.name.clone());
    if old
        .names()
        .all(|name| new_name(name).as_deref() == Some(name))
    {
        return;
    }
    let keys: Vec<Key> = tables
        .iter()
        .filter_map(|(name, _)| tables.key(name).cloned())
        .collect();
    // All are taken out first, since two kinds may have swapped names.
    let taken: Vec<_> = keys
        .into_iter()
        .filter_map(|key| Some((tables.remove(&key)?, key)))
        .collect();
    for (item, key) in taken {
        let key = match new_name(&key) {
            Some(name) if *name == *key.get() => key,
            Some(name) => Key::new(&*name).with_leaf_decor(key.leaf_decor().clone()),
            None => continue,
        };
        tables.entry_format(&key).or_insert(item);
    }
}

struct KindWriter<'a> {
    root: &'a mut Item,
    kind: &'a KindDef,
}

impl KindWriter<'_> {
    /// `before` is `None` for a kind that the file lacks.
    fn write_behaviours(&mut self, before: Option<&KindDef>) {
        for old in before.iter().flat_map(|kind| kind.behaviours()) {
            if self.kind.behaviour(old.behaviour_type()).is_none() {
                top_keys(old.behaviour_type()).for_each(|key| self.remove(key));
            }
        }
        for new in self.kind.behaviours() {
            let behaviour = new.behaviour_type();
            let old = before.and_then(|kind| kind.behaviour(behaviour));
            let default = (behaviour.default)();
            let changes = old.unwrap_or(&*default).changes_to(new);
            if old.is_none() && changes.is_empty() {
                self.mention(new);
            }
            for (index, value) in changes {
                self.write_param(new, index, &value);
            }
        }
    }

    /// A component is in a file by way of its keys, so one that has only defaults spells out the
    /// first.
    fn mention(&mut self, new: &dyn DynBehaviour) {
        let behaviour = new.behaviour_type();
        match behaviour.params().next().map(ParamId::spec) {
            Some(spec) => self.set(spec.key, values::parameter(spec.param_type, &new.get(0))),
            None => self.set(behaviour.name, InlineTable::new().into()),
        }
    }

    fn write_param(&mut self, new: &dyn DynBehaviour, index: usize, value: &Value) {
        let spec = new.spec(index);
        if new.behaviour_type() == BehaviourType::of::<Shape>() {
            return self.write_shape();
        }
        // The last key outside a table cannot be left out, as the component would go with it.
        let is_empty = *value == Value::None || *value == Value::Tags(Default::default());
        if is_empty && *value == new.default_of(index) && spec.key.contains('.') {
            self.remove(spec.key);
        } else {
            self.set(spec.key, values::parameter(spec.param_type, value));
        }
    }

    fn write_shape(&mut self) {
        let shape = self.kind.shape();
        if shape.is_round() {
            self.set("radius", values::number(shape.radius));
            self.remove("box");
        } else {
            self.set("box", values::pair(2.0 * shape.half_box));
            self.remove("radius");
        }
    }

    fn set(&mut self, key: &str, value: toml_edit::Value) {
        tree::set(self.root, &path(&self.kind.name, key), value);
    }

    fn remove(&mut self, key: &str) {
        tree::remove(self.root, &path(&self.kind.name, key));
    }
}

fn path<'a>(kind: &'a str, key: &'a str) -> Vec<&'a str> {
    ["kind", kind].into_iter().chain(key.split('.')).collect()
}

/// A kind's default colour goes by its place in the file, which removing another kind changes.
fn pin_colors(root: &mut Item, kinds: &Kinds) {
    for (index, name) in tree::kind_names(root).iter().enumerate() {
        let path = path(name, "color");
        if let Ok((_, kind)) = kinds.named(name)
            && let Some(tint) = kind.get::<Tint>()
            && *tint != Tint::nth(index)
            && tree::find(root, &path).is_none()
        {
            tree::set(
                root,
                &path,
                values::parameter(ParamType::Color, &Value::Color(tint.0)),
            );
        }
    }
}

/// Lists the keys of a game's own behaviours, so that the wanderlab program still opens the file.
fn list_game_keys(root: &mut Item, kinds: &Kinds) {
    let mut listed: Vec<String> = match root.get(GAME_KEYS).and_then(Item::as_value) {
        Some(toml_edit::Value::Array(keys)) => keys
            .iter()
            .filter_map(|key| Some(key.as_str()?.to_owned()))
            .collect(),
        other => Vec::from_iter(other.and_then(|key| key.as_str()).map(str::to_owned)),
    };
    let count = listed.len();
    let behaviours = kinds
        .iter()
        .flat_map(|(_, kind)| kind.behaviours().map(DynBehaviour::behaviour_type));
    for key in behaviours
        .filter(|behaviour| !built_in_registry().has(behaviour))
        .flat_map(top_keys)
    {
        if !listed.iter().any(|known| known == key) {
            listed.push(key.to_owned());
        }
    }
    if listed.len() > count {
        tree::set(root, &[GAME_KEYS], listed.into_iter().collect());
    }
}
