//! Actions as TOML tables.

use bevy::prelude::Vec2;
use toml_edit::Value;

use super::values::{self, number, pair, range};
use crate::sim::body::{Controls, KindId};
use crate::sim::limits::MAX_PLAYERS;
use crate::sim::params;
use crate::sim::replay::{
    Action, ActionLog, ActionStamp, Element, NewValue, Owner, Place, Spawn, Stage,
};

type Entries = Vec<(&'static str, Value)>;

fn whole(number: u32) -> Value {
    i64::from(number).into()
}

fn table(name: &str, entries: Entries) -> String {
    entries
        .into_iter()
        .fold(format!("\n[[{name}]]\n"), |text, (key, value)| {
            format!("{text}{key} = {value}\n")
        })
}

/// The table of each action in a log, but for input, starting from `stage`. An edit in its past can
/// spoil an action. It then does nothing, and a file must not have it.
pub fn tables(stage: &Stage, log: &ActionLog) -> Vec<(ActionStamp, String)> {
    let (mut stage, mut ids, mut tables) = (stage.clone(), 0, Vec::new());
    for (stamp, own) in log
        .iter()
        .filter(|(_, own)| !matches!(***own, Action::Input(_)))
    {
        let text = action(stamp.tick, own, &stage);
        if own.body().is_none_or(|id| id < ids) && stage.attempt(own) {
            if let Action::Spawn(spawn) = &**own {
                ids = ids.max(spawn.first_id + spawn.count);
            }
            tables.push((stamp, text));
        }
    }
    tables
}

/// One action's table, given the stage as it is just before it. Input is written in spans
/// instead, by [`input`].
pub fn action(tick: u32, action: &Action, stage: &Stage) -> String {
    let kinds = &stage.kinds;
    let name = |kind: &KindId| Value::from(&*kinds.name_of(*kind));
    let owned = |owner: &Owner| match owner {
        Owner::Kind(kind) => ("kind", name(kind)),
        Owner::Body(id) => ("body", whole(*id)),
    };
    let (array, mut entries): (&str, Entries) = match action {
        Action::Input(_) => return String::new(),
        Action::Spawn(spawn) => (
            "spawn",
            [
                spawn_entries(spawn, &kinds.name_of(spawn.kind)),
                vec![("first_id", whole(spawn.first_id))],
            ]
            .concat(),
        ),
        Action::Set(address, value) => {
            let value = match value {
                NewValue::Plain(value) => values::on_stage(address.spec().param_type, value, stage),
                NewValue::Kind(kind) => name(kind),
            };
            (
                "edit",
                vec![("set", address.path(kinds).into()), ("to", value)],
            )
        }
        Action::Attach(owner, behaviour) => (
            "add",
            vec![owned(owner), ("component", behaviour.name.into())],
        ),
        Action::Detach(owner, behaviour) => (
            "remove",
            vec![owned(owner), ("component", behaviour.name.into())],
        ),
        Action::NewKind {
            name: new, like, ..
        } => (
            "add",
            given([
                ("kind", Some((&**new).into())),
                ("like", like.as_ref().map(name)),
            ]),
        ),
        Action::RenameKind { kind, to } => {
            ("rename", vec![("kind", name(kind)), ("to", (&**to).into())])
        }
        Action::Remove(owner) => ("remove", vec![owned(owner)]),
        Action::Clear(kind) => ("clear", vec![("kind", name(kind))]),
        Action::Move {
            body,
            at,
            velocity,
            heading,
        } => (
            "move",
            given([
                ("body", Some(whole(*body))),
                ("at", at.map(pair)),
                ("velocity", velocity.map(pair)),
                ("heading", heading.map(number)),
            ]),
        ),
        Action::Paint { cells, wall } => {
            let cells = cells
                .iter()
                .map(|cell| cell.to_array().map(whole).into_iter().collect::<Value>());
            (
                "paint",
                vec![("cells", cells.collect()), ("wall", (*wall).into())],
            )
        }
        Action::AddElement(id, element) => (
            id.0.word(),
            [vec![("id", whole(id.1))], element_entries(element, stage)].concat(),
        ),
        Action::RemoveElement(id) => ("remove", vec![(id.0.word(), whole(id.1))]),
    };
    // Without a tick, a wall would be there before the spawns of tick 0, and not after.
    if tick > 0 || matches!(action, Action::AddElement(..)) {
        entries.insert(0, ("tick", whole(tick)));
    }
    table(array, entries)
}

/// A spawn that takes whatever ids come next, unless it asks for its own.
pub fn spawn(tick: u32, spawn: &Spawn, kind: &str) -> String {
    let (tick, ids) = (
        ("tick", (tick > 0).then(|| whole(tick))),
        (
            "first_id",
            spawn.has_fixed_ids.then(|| whole(spawn.first_id)),
        ),
    );
    table(
        "spawn",
        [given([tick]), spawn_entries(spawn, kind), given([ids])].concat(),
    )
}

/// A wall, a zone or a rule that is there from the start. With no `id`, it is numbered by its place.
pub fn opening_element(id: Option<u32>, element: &Element, stage: &Stage) -> String {
    table(
        element.element_type().word(),
        [
            given([("id", id.map(whole))]),
            element_entries(element, stage),
        ]
        .concat(),
    )
}

/// Those that are not at their defaults, and those that a rule must spell out.
fn element_entries(element: &Element, stage: &Stage) -> Entries {
    let (params, blank) = (element.params(), element.element_type().blank());
    let is_given = |&index: &usize| {
        let key = params.spec(index).key;
        let is_needed = key == "then" || key == "velocity" && params.applies(index);
        is_needed || ![blank.params().get(index), params::Value::None].contains(&params.get(index))
    };
    let entry = |index: usize| {
        (
            params.spec(index).key,
            values::on_stage(params.spec(index).param_type, &params.get(index), stage),
        )
    };
    (0..params.count()).filter(is_given).map(entry).collect()
}

fn given<const N: usize>(entries: [(&'static str, Option<Value>); N]) -> Entries {
    entries
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

pub fn spawn_entries(spawn: &Spawn, kind: &str) -> Entries {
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
    given([
        ("kind", Some(kind.into())),
        place,
        (
            "count",
            (spawn.grid.is_none() && spawn.count != 1).then(|| whole(spawn.count)),
        ),
        (
            "grid",
            spawn.grid.map(|grid| {
                [grid.columns, spawn.count / grid.columns]
                    .map(whole)
                    .into_iter()
                    .collect()
            }),
        ),
        ("spacing", spawn.grid.map(|grid| number(grid.spacing))),
        ("speed", (spawn.speed.y > 0.0).then(|| range(spawn.speed))),
        ("heading", spawn.heading.map(range)),
        ("velocity", spawn.velocity.map(pair)),
        (
            "route",
            spawn
                .route
                .as_ref()
                .map(|route| route.iter().copied().map(pair).collect()),
        ),
    ])
}

/// Spans for the moments at which the input changed. The last ones run to `end`.
///
/// Each player's keys, each stick and the pointer have their own, so that a change in one does not
/// write the others again.
pub fn input(changes: &[(u32, Controls)], end: u32) -> String {
    let mut spans = spans_of(
        changes,
        end,
        |controls| controls.pointer,
        |pointer| Some(vec![("pointer", pair(pointer?))]),
    );
    for index in 0..MAX_PLAYERS {
        let of_player = |key: &'static str, value: Value| {
            given([
                ("player", (index > 0).then(|| whole(index as u32 + 1))),
                (key, Some(value)),
            ])
        };
        let keys = |controls: &Controls| {
            controls.players[index]
                .held()
                .map(|key| key.word())
                .collect::<Vec<_>>()
        };
        spans.extend(spans_of(changes, end, keys, |keys| {
            (!keys.is_empty()).then(|| of_player("hold", keys.into_iter().collect()))
        }));
        let stick = |controls: &Controls| controls.players[index].stick;
        spans.extend(spans_of(changes, end, stick, |stick| {
            (stick != Vec2::ZERO).then(|| of_player("stick", pair(stick)))
        }));
    }
    spans.sort_by_cached_key(|(from, _)| *from);
    spans.into_iter().map(|(_, text)| text).collect()
}

/// A table, with its first tick, for each stretch in which `part` stays the same and has `entries`.
fn spans_of<T: PartialEq>(
    changes: &[(u32, Controls)],
    end: u32,
    part: impl Fn(&Controls) -> T,
    entries: impl Fn(T) -> Option<Entries>,
) -> Vec<(u32, String)> {
    let last = changes.last().map_or(end, |(tick, _)| end.max(tick + 1));
    let mut moments: Vec<(u32, T)> = changes
        .iter()
        .map(|(tick, controls)| (*tick, part(controls)))
        .collect();
    moments.dedup_by(|later, earlier| later.1 == earlier.1);
    let ends: Vec<u32> = moments
        .iter()
        .skip(1)
        .map(|(tick, _)| *tick)
        .chain([last])
        .collect();
    let span = |((from, part), to): ((u32, T), u32)| {
        let own = entries(part).filter(|_| to > from)?;
        Some((
            from,
            table(
                "input",
                [vec![("from", whole(from)), ("to", whole(to))], own].concat(),
            ),
        ))
    };
    moments.into_iter().zip(ends).filter_map(span).collect()
}
