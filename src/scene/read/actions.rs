//! The tables that hold actions, each tried in turn on the stage as it will then be.

use bevy::prelude::{UVec2, Vec2};

use super::elements::{ActionTable, action_tables};
use super::kinds::{FOREIGN, foreign_keys};
use super::legend::LEGEND;
use super::table::{Field, ReadResult, Table};
use crate::scene::document::Document;
use crate::scene::document::script::Entry;
use crate::scene::syntax::ACTION_TABLES;
use crate::sim::body::{KindId, Kinds};
use crate::sim::limits::{MAX_BODIES, MAX_CELLS, MAX_ELEMENT_ID, MAX_ID};
use crate::sim::params::Scale;
use crate::sim::replay::{
    Action, Address, ElementId, ElementType, Lattice, Owner, Place, Spawn, SpawnIds,
};

const ANGLE: Scale = Scale::new("°", 0.0, 360.0).limit(-1e30, 1e30);
const VELOCITY: Scale = Scale::SPEED.signed();

/// Returns each entry with its offset in the text. Actions go by tick, and within a tick by their
/// place in the file. The legend's spawns, which `document` has already, come before all.
pub fn read<'a>(
    root: &Table<'a>,
    document: &Document,
    mut tables: Vec<ActionTable<'a>>,
) -> ReadResult<Vec<(Entry, usize)>> {
    for array in ACTION_TABLES.into_iter().filter(|array| *array != "input") {
        tables.extend(action_tables(root, array)?);
    }
    tables.sort_by_cached_key(|own| (own.tick, own.table.field.offset));
    let spawns = || {
        tables
            .iter()
            .filter(|own| own.id.array == "spawn")
            .map(|own| &own.table)
    };
    let mut counter = IdCounter::default();
    for table in spawns() {
        counter.reserve(table)?;
    }

    // The legend's bodies are numbered after those of the tables.
    let mut stage = document.stage();
    let mut entries = Vec::new();
    let mut legend_ids = counter.ids.clone();
    if document.level.script.iter().len() > 0 {
        for table in spawns().filter(|table| table.get("first_id").is_none()) {
            legend_ids.take(size(table)?.0.min(MAX_ID.saturating_sub(legend_ids.next())));
        }
    }
    for spawn in document.level.script.spawns() {
        let first_id = legend_ids.take(1);
        counter.highest = first_id + 1;
        let action = Action::Spawn(Spawn {
            first_id,
            ..spawn.clone()
        });
        if let Err(error) = stage.perform(&action) {
            root.get(LEGEND)
                .unwrap_or(root.field.clone())
                .warn(&error.to_string());
        }
        entries.push((Entry::new(0, action), 0));
    }

    let source = root.field.source;
    let foreign = foreign_keys(root, &source.origin.registry)?;
    for ActionTable {
        tick,
        id,
        table,
        action: known,
        ..
    } in tables
    {
        if let Some(field) = foreign_field(&table, &foreign, &stage.kinds) {
            field.warn(FOREIGN);
            continue;
        }
        let mut action = known.map_or_else(|| action(id.array, &table, &stage.kinds), Ok)?;
        counter.count(&mut action, &table, &stage.kinds)?;
        if let Err(error) = stage.perform(&action)
            && !(source.options.makes_room && error.is_spawn_without_room())
        {
            let blamed = ["at", "area", "to"]
                .into_iter()
                .find_map(|key| table.get(key));
            return Err(blamed.unwrap_or(table.field).error(error));
        }
        entries.push((
            Entry {
                table: Some(id),
                ..Entry::new(tick, action)
            },
            table.field.offset,
        ));
    }
    Ok(entries)
}

/// The key by which an action names one of a game's behaviours or systems, if it does.
fn foreign_field<'a>(table: &Table<'a>, foreign: &[&str], kinds: &Kinds) -> Option<Field<'a>> {
    let field = table.get("set").or_else(|| table.get("component"))?;
    let path = field.text().ok()?;
    let names_one = path.split('.').any(|part| foreign.contains(&part));
    // The match may only be a kind that has the same name as the game's behaviour.
    (names_one && Address::parse(path, kinds, &field.source.origin.registry).is_err())
        .then_some(field)
}

fn action(name: &str, table: &Table, kinds: &Kinds) -> ReadResult<Action> {
    let registry = &table.field.source.origin.registry;
    let allow = |keys: &[&str]| table.allow(&[keys, &["tick", "level"]].concat());
    let kind = || table.require("kind")?.kind(kinds);
    let body = || table.require("body")?.count(0, MAX_ID);
    let owner = || {
        table.at_most_one(&["kind", "body"])?;
        if table.get("body").is_some() {
            body().map(Owner::Body)
        } else {
            kind().map(Owner::Kind)
        }
    };
    let component = || {
        table.optional("component", |name| {
            registry
                .behaviour(name.text()?)
                .map_err(|error| name.error(error))
        })
    };
    Ok(match name {
        "spawn" => {
            allow(&[
                "kind", "first_id", "at", "area", "count", "grid", "spacing", "speed", "heading",
                "velocity", "route",
            ])?;
            Action::Spawn(spawn(table, kind()?)?)
        }
        "edit" => {
            allow(&["set", "to"])?;
            let path = table.require("set")?;
            let address =
                Address::parse(path.text()?, kinds, registry).map_err(|error| path.error(error))?;
            let to = table.require("to")?;
            Action::set(address, to.parameter(address.spec())?, kinds)
                .map_err(|error| to.error(error))?
        }
        "add" => {
            allow(&["kind", "body", "component", "like"])?;
            table.at_most_one(&["component", "like"])?;
            match component()? {
                Some(component) => Action::Attach(owner()?, component),
                None if table.get("body").is_some() => {
                    return Err(table
                        .field
                        .error("`component` is missing; name the one to add"));
                }
                None => {
                    let name = table.require("kind")?.text()?;
                    let known = &table.field.source.options.known_kinds;
                    let id = known
                        .id_of(name)
                        .unwrap_or(known.next_id())
                        .max(kinds.next_id());
                    let like = table.optional("like", |like| like.kind(kinds))?;
                    Action::NewKind {
                        id,
                        name: name.into(),
                        like,
                    }
                }
            }
        }
        "remove"
            if let Some(own) = ElementType::ALL
                .into_iter()
                .find(|own| table.get(own.word()).is_some()) =>
        {
            allow(&[own.word()])?;
            Action::RemoveElement(ElementId(
                own,
                table.require(own.word())?.count(0, MAX_ELEMENT_ID)?,
            ))
        }
        "remove" => {
            allow(&["kind", "body", "component", "wall", "zone", "rule"])?;
            match component()? {
                Some(component) => Action::Detach(owner()?, component),
                None => Action::Remove(owner()?),
            }
        }
        "clear" => {
            allow(&["kind"])?;
            Action::Clear(kind()?)
        }
        "rename" => {
            allow(&["kind", "to"])?;
            Action::RenameKind {
                kind: kind()?,
                to: table.require("to")?.text()?.into(),
            }
        }
        "move" => {
            allow(&["body", "at", "velocity", "heading"])?;
            Action::Move {
                at: table.optional("at", Field::point)?,
                velocity: table.optional("velocity", |field| field.pair(VELOCITY))?,
                body: body()?,
                heading: table.optional("heading", angle)?,
            }
        }
        _ => {
            allow(&["cells", "wall"])?;
            let listed = table.require("cells")?;
            let cells = listed
                .one_or_many()
                .iter()
                .map(|cell| whole_pair(cell, 0, MAX_CELLS - 1))
                .collect::<ReadResult<_>>()?;
            Action::Paint {
                cells,
                wall: table.optional("wall", Field::toggle)?.unwrap_or(true),
            }
        }
    })
}

/// The remainder is taken in double precision, so that a large angle still points the right way.
fn angle(field: &Field) -> ReadResult<f32> {
    field.real().map(|degrees| (degrees % 360.0) as f32)
}

fn whole_pair(field: &Field, low: u32, high: u32) -> ReadResult<UVec2> {
    let [column, row] = field.exactly("two whole numbers, for columns and rows")?;
    Ok(UVec2::new(column.count(low, high)?, row.count(low, high)?))
}

fn spawn(table: &Table, kind: KindId) -> ReadResult<Spawn> {
    for rivals in [
        ["at", "area"],
        ["count", "grid"],
        ["grid", "area"],
        ["speed", "velocity"],
    ] {
        table.at_most_one(&rivals)?;
    }
    let place = match (table.get("at"), table.get("area")) {
        (Some(at), _) if at.value().is_some_and(|value| value.is_str()) => {
            at.word(&["start"]).map(|_| Place::Start)?
        }
        (Some(at), _) => Place::At(at.point()?),
        (None, Some(area)) => Place::Area(area.area()?),
        (None, None) => Place::Anywhere,
    };
    let (count, columns) = size(table)?;
    let grid = match (
        columns,
        table.optional("spacing", |spacing| {
            spacing.number(Scale::new("px", 0.0, 0.0))
        })?,
    ) {
        (Some(columns), spacing) => table.require("at").map(|_| {
            Some(Lattice {
                columns,
                spacing: spacing.unwrap_or(12.0),
            })
        })?,
        (None, Some(_)) => {
            return Err(table
                .require("spacing")?
                .error("this only spaces out a `grid`; add one, or remove it"));
        }
        (None, None) => None,
    };
    Ok(Spawn {
        has_fixed_ids: table.get("first_id").is_some(),
        grid,
        speed: table
            .optional("speed", |speed| speed.range(Scale::SPEED))?
            .unwrap_or_default(),
        heading: table.optional("heading", |field| {
            if field.is_list() {
                field.range(ANGLE)
            } else {
                angle(field).map(Vec2::splat)
            }
        })?,
        velocity: table.optional("velocity", |velocity| velocity.pair(VELOCITY))?,
        route: table.optional("route", |route| route.points(0))?,
        ..Spawn::new(kind, count, place)
    })
}

/// How many bodies a spawn has, and how many columns if they stand in a grid.
fn size(table: &Table) -> ReadResult<(u32, Option<u32>)> {
    let Some(field) = table.get("grid") else {
        return Ok((
            table
                .optional("count", |count| count.count(0, MAX_BODIES))?
                .unwrap_or(1),
            None,
        ));
    };
    let grid = whole_pair(&field, 1, MAX_BODIES)?;
    let count = grid
        .x
        .checked_mul(grid.y)
        .filter(|count| *count <= MAX_BODIES);
    let too_many = || {
        field.error(format!(
            "{} by {} is over the limit of {MAX_BODIES} bodies; use a smaller grid",
            grid.x, grid.y
        ))
    };
    Ok((count.ok_or_else(too_many)?, Some(grid.x)))
}

/// Gives out ids and counts bodies, without making any.
#[derive(Default)]
struct IdCounter {
    ids: SpawnIds,
    highest: u32,
    alive_by_kind: Vec<u64>,
}

impl IdCounter {
    fn reserve(&mut self, table: &Table) -> ReadResult<()> {
        let Some(field) = table.get("first_id") else {
            return Ok(());
        };
        let first = field.count(0, MAX_ID - MAX_BODIES)?;
        self.ids
            .reserve(first..first + size(table)?.0)
            .map_err(|taken| {
                let first = taken.start;
                let last = taken.end - 1;
                field.error(format!(
                "ids {first} to {last} belong to another spawn; choose others, or remove this key"
            ))
            })
    }

    fn count(&mut self, action: &mut Action, table: &Table, kinds: &Kinds) -> ReadResult<()> {
        self.alive_by_kind.resize(kinds.next_id().index(), 0);
        if let Some(id) = action.body().filter(|id| *id >= self.highest) {
            let message =
                format!("no spawn before this gives the id {id}; check the id and the tick");
            return Err(table.field.error(message));
        }
        match action {
            Action::Spawn(spawn) => {
                self.alive_by_kind[spawn.kind.index()] += u64::from(spawn.count);
                if self.alive_by_kind.iter().sum::<u64>() > MAX_BODIES.into()
                    || self.ids.next() > MAX_ID - 2 * MAX_BODIES
                {
                    let field = table
                        .get("count")
                        .or(table.get("grid"))
                        .unwrap_or(table.field.clone());
                    return Err(field.error(format!(
                        "this takes the scene over the limit of {MAX_BODIES} bodies; spawn fewer"
                    )));
                }
                let asked = table.optional("first_id", |id| id.count(0, MAX_ID))?;
                spawn.first_id = asked.unwrap_or_else(|| self.ids.take(spawn.count));
                self.highest = self.highest.max(spawn.first_id + spawn.count);
            }
            Action::Clear(kind) | Action::Remove(Owner::Kind(kind)) => {
                self.alive_by_kind[kind.index()] = 0
            }
            _ => {}
        }
        Ok(())
    }
}
