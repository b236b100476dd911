//! Actions as the keys of TOML tables.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml_edit::{InlineTable, Value};

use super::values::{self, number, pair, range, whole};
use crate::scene::syntax::tree::Entries;
use crate::sim::body::{KindId, Kinds};
use crate::sim::params::{self, ParamSpec, ParamType};
use crate::sim::replay::{Action, Element, NewValue, Owner, Place, Spawn};
use crate::sim::rules::Effect;

/// What things are called at the tick of an action.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub kinds: &'a Kinds,
    /// The kinds and zones that the file has at any tick.
    pub touchable: &'a BTreeSet<Arc<str>>,
}

impl Names<'_> {
    fn kind(self, kind: KindId) -> Value {
        Value::from(&*self.kinds.name_of(kind))
    }

    fn owner(self, owner: Owner) -> (&'static str, Value) {
        match owner {
            Owner::Kind(kind) => ("kind", self.kind(kind)),
            Owner::Body(id) => ("body", whole(id)),
        }
    }

    /// A zone that the file lacks is spelt out as one, or reading would take its name for a typo.
    fn value(self, spec: &ParamSpec, value: &params::Value) -> Value {
        match (spec.param_type, value) {
            (ParamType::KindOrZone, params::Value::Text(name))
                if !self.touchable.contains(name) =>
            {
                InlineTable::from_iter([("zone", &**name)]).into()
            }
            _ => values::parameter(spec.param_type, value),
        }
    }
}

/// The array that an action goes in, and its keys. Input has none, as it is written in spans.
pub fn table(tick: u32, action: &Action, names: Names) -> Option<(&'static str, Entries)> {
    let (array, mut keys): (&str, Entries) = match *action {
        Action::Input(_) => return None,
        Action::Spawn(ref spawn) => ("spawn", spawn_keys(spawn, names)),
        Action::Set(address, ref value) => {
            let value = match value {
                NewValue::Plain(value) => names.value(address.spec(), value),
                NewValue::Kind(kind) => names.kind(*kind),
            };
            (
                "edit",
                vec![("set", address.path(names.kinds).into()), ("to", value)],
            )
        }
        Action::Attach(owner, behaviour) => (
            "add",
            vec![names.owner(owner), ("component", behaviour.name.into())],
        ),
        Action::Detach(owner, behaviour) => (
            "remove",
            vec![names.owner(owner), ("component", behaviour.name.into())],
        ),
        Action::NewKind { ref name, like, .. } => {
            let like = like.map(|kind| names.kind(kind));
            (
                "add",
                given([("kind", Some((&**name).into())), ("like", like)]),
            )
        }
        Action::RenameKind { kind, ref to } => (
            "rename",
            vec![("kind", names.kind(kind)), ("to", (&**to).into())],
        ),
        Action::Remove(owner) => ("remove", vec![names.owner(owner)]),
        Action::Clear(kind) => ("clear", vec![("kind", names.kind(kind))]),
        Action::Move {
            body,
            at,
            velocity,
            heading,
        } => {
            let keys = given([
                ("body", Some(whole(body))),
                ("at", at.map(pair)),
                ("velocity", velocity.map(pair)),
                ("heading", heading.map(number)),
            ]);
            ("move", keys)
        }
        Action::Paint { ref cells, wall } => {
            let cells = cells
                .iter()
                .map(|cell| Value::from_iter(cell.to_array().map(whole)));
            (
                "paint",
                vec![("cells", cells.collect()), ("wall", wall.into())],
            )
        }
        Action::AddElement(id, ref element) => (id.0.word(), element_keys(element, names)),
        Action::RemoveElement(id) => ("remove", vec![(id.0.word(), whole(id.1))]),
    };
    // Without a tick, a wall would be there before the spawns of tick 0, and not after them.
    if tick > 0 || matches!(action, Action::AddElement(..)) {
        keys.insert(0, ("tick", whole(tick)));
    }
    Some((array, keys))
}

/// The keys that are not at their defaults, and those that a rule must spell out.
pub fn element_keys(element: &Element, names: Names) -> Entries {
    let params = element.params();
    let blank = element.element_type().blank();
    let mut keys = Vec::new();
    for index in 0..params.count() {
        let spec = params.spec(index);
        let value = params.get(index);
        let opens = matches!(element, Element::Rule(rule) if rule.then == Effect::Open);
        let is_needed = spec.key == "then"
            || spec.key == "wall" && opens
            || spec.key == "velocity" && params.applies(index);
        if is_needed || value != blank.params().get(index) && value != params::Value::None {
            keys.push((spec.key, names.value(spec, &value)));
        }
    }
    keys
}

fn spawn_keys(spawn: &Spawn, names: Names) -> Entries {
    let place = match spawn.place {
        Place::Anywhere => ("at", None),
        Place::Start => ("at", Some("start".into())),
        Place::At(point) => ("at", Some(pair(point))),
        Place::Area(area) => (
            "area",
            Some(values::list(&[
                area.min.x, area.min.y, area.max.x, area.max.y,
            ])),
        ),
    };
    let has_count = spawn.grid.is_none() && spawn.count != 1;
    let grid = spawn
        .grid
        .map(|grid| [grid.columns, spawn.count / grid.columns]);
    let route = spawn
        .route
        .as_ref()
        .map(|route| route.iter().copied().map(pair));
    given([
        ("kind", Some(names.kind(spawn.kind))),
        place,
        ("count", has_count.then(|| whole(spawn.count))),
        ("grid", grid.map(|size| Value::from_iter(size.map(whole)))),
        ("spacing", spawn.grid.map(|grid| number(grid.spacing))),
        ("speed", (spawn.speed.y > 0.0).then(|| range(spawn.speed))),
        ("heading", spawn.heading.map(range)),
        ("velocity", spawn.velocity.map(pair)),
        ("route", route.map(Value::from_iter)),
        (
            "first_id",
            spawn.has_fixed_ids.then(|| whole(spawn.first_id)),
        ),
    ])
}

fn given<const N: usize>(keys: [(&'static str, Option<Value>); N]) -> Entries {
    keys.into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}
