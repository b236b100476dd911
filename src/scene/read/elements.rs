//! The `[[wall]]`, `[[zone]]` and `[[rule]]` tables.

use std::collections::BTreeSet;

use super::legend::LEGEND;
use super::table::{Field, ReadResult, Table, keys_of};
use crate::import::roles::Role;
use crate::scene::document::Document;
use crate::scene::document::script::TableId;
use crate::sim::limits::{MAX_ELEMENT_ID, MAX_TICK, MAX_TOTAL_POINTS};
use crate::sim::params::suggest::UnknownName;
use crate::sim::replay::{Action, Element, ElementId, ElementType, Stage};
use crate::sim::rules::{CRUSH, Effect, Rule};
use crate::sim::terrain::outline::OUTLINE_KEYS;

/// One table of the file that holds an action.
pub struct ActionTable<'a> {
    pub tick: u32,
    pub id: TableId,
    /// Its place among those of every level, in order of tick.
    pub number: u32,
    pub table: Table<'a>,
    /// The action, if it has been read already.
    pub action: Option<Action>,
}

/// The open level's tables of one array, in order of tick. One that names no level is in all.
pub fn action_tables<'a>(
    root: &Table<'a>,
    array: &'static str,
) -> ReadResult<Vec<ActionTable<'a>>> {
    let mut tables = Vec::new();
    for (index, table) in root.tables(array)?.into_iter().enumerate() {
        let tick = table
            .optional("tick", |tick| tick.count(0, MAX_TICK))?
            .unwrap_or(0);
        tables.push(ActionTable {
            tick,
            id: TableId { array, index },
            number: 0,
            table,
            action: None,
        });
    }
    tables.sort_by_cached_key(|table| table.tick);
    let mut here = Vec::new();
    let mut unknown = BTreeSet::new();
    for (table, number) in tables.into_iter().zip(0..) {
        if let Some(field) = table.table.get("level").filter(|_| array != "rule")
            && let Some((open, all)) = root.field.source.levels.get()
            && let name = field.text()?
            && name != open
        {
            if !all.contains(name) && unknown.len() < 20 && unknown.insert(name) {
                field.warn(
                    &UnknownName::new("level", name, all.iter().map(String::as_str)).to_string(),
                );
            }
            continue;
        }
        here.push(ActionTable { number, ..table });
    }
    Ok(here)
}

/// Puts the walls, zones and rules that have no `tick` on the stage, and returns the others as
/// actions.
///
/// A table with no `id` is numbered by its tick, and then by its place in the file.
pub fn read<'a>(root: &Table<'a>, stage: &mut Stage) -> ReadResult<Vec<ActionTable<'a>>> {
    let mut later = Vec::new();
    let mut points = 0;
    for element_type in ElementType::ALL {
        let mut keys = [keys_of(element_type.blank().params()), vec!["id", "tick"]].concat();
        keys.extend((element_type != ElementType::Rule).then_some("level"));
        for own in action_tables(root, element_type.word())? {
            let table = &own.table;
            table.allow(&keys)?;
            let element = element(table, element_type)?;
            points += element.outline().map_or(0, |outline| outline.points.len());
            if points > MAX_TOTAL_POINTS {
                return Err(table.field.error(format!("this takes the walls and zones over the limit of {MAX_TOTAL_POINTS} points in all; use fewer")));
            }
            // A rule about a kind that an action adds must come after that action.
            let is_early = matches!(&element, Element::Rule(rule) if rule.kinds().any(|name| stage.kinds.id_of(name).is_none()));
            let id = ElementId(
                element_type,
                table
                    .optional("id", |id| id.count(0, MAX_ELEMENT_ID))?
                    .unwrap_or(own.number),
            );
            let action = Action::AddElement(id, Box::new(element));
            if table.get("tick").is_some() || is_early {
                later.push(ActionTable {
                    action: Some(action),
                    ..own
                });
            } else {
                stage
                    .perform(&action)
                    .map_err(|error| table.get("id").unwrap_or(table.field.clone()).error(error))?;
            }
        }
    }
    Ok(later)
}

fn element(table: &Table, element_type: ElementType) -> ReadResult<Element> {
    table.at_most_one(&OUTLINE_KEYS)?;
    let mut element = element_type.blank();
    table.fill(element.params_mut())?;
    if let Element::Rule(rule) = &element {
        check_rule(table, rule)?;
    }
    if let Some(outline) = element.outline() {
        let missing = || {
            table.field.error(
                "it has no shape; add `rect = [x0, y0, x1, y1]` or `polygon = [[x, y], ...]`",
            )
        };
        let field = OUTLINE_KEYS
            .into_iter()
            .find_map(|key| table.get(key))
            .ok_or_else(missing)?;
        outline.validate().map_err(|invalid| field.error(invalid))?;
    }
    for key in ["speed", "wait"] {
        if let (Some(field), None) = (table.get(key), table.get("path")) {
            field.warn("it has nowhere to go; add `path = [[0, 0], [x, y]]`");
        }
    }
    Ok(element)
}

fn check_rule(table: &Table, rule: &Rule) -> ReadResult<()> {
    ["when", "touches", "then"]
        .into_iter()
        .try_for_each(|key| table.require(key).map(drop))?;
    let needed = match rule.then {
        Effect::Become if rule.kind.is_empty() => "the kind to turn into; add `kind = \"NAME\"`",
        Effect::Launch if table.get("velocity").is_none() => {
            "a velocity to give; add `velocity = [vx, vy]`"
        }
        Effect::Open if table.get("wall").is_none() => "the name of a wall; add `wall = \"NAME\"`",
        _ => return Ok(()),
    };
    Err(table
        .require("then")?
        .error(format!("`{}` needs {needed}", rule.then.word())))
}

/// Refuses a rule's `touches` that names nothing in the whole file, since a zone or a kind may come
/// later than the rule.
pub fn check_touched(root: &Table, stage: &Stage, document: &Document) -> ReadResult<()> {
    let rules = root.tables("rule")?;
    let edits = root.tables("edit")?;
    let edited = |ending: &str| -> Vec<Field> {
        let sets_it = |edit: &&Table| {
            edit.get("set")
                .and_then(|path| path.text().ok())
                .is_some_and(|path| path.ends_with(ending))
        };
        edits
            .iter()
            .filter(sets_it)
            .filter_map(|edit| edit.get("to"))
            .collect()
    };
    let texts = |array: &str, key: &str| -> ReadResult<Vec<&str>> {
        Ok(root
            .tables(array)?
            .iter()
            .filter_map(|table| table.get(key)?.text().ok())
            .collect())
    };
    let touched: Vec<Field> = rules
        .iter()
        .filter_map(|rule| rule.get("touches"))
        .chain(edited(".touches"))
        .collect();
    if touched.is_empty() {
        return Ok(());
    }
    let kinds = [
        stage.kinds.names().collect(),
        texts("add", "kind")?,
        texts("rename", "to")?,
    ]
    .concat();
    let mut known: Vec<&str> = stage
        .zones()
        .map(|zone| zone.name())
        .chain(edited(".name").iter().filter_map(|name| name.text().ok()))
        .collect();
    known.extend(texts("zone", "name")?.iter().chain(&kinds));
    // A legend may name a zone or a wall that this level's map does not use.
    let levels = root.table("level")?;
    let of_levels = levels
        .iter()
        .flat_map(Table::entries)
        .filter_map(|(_, level)| level.table().ok()?.get("legend"));
    let legends: Vec<Table> = root
        .get(LEGEND)
        .into_iter()
        .chain(of_levels)
        .filter_map(|field| field.table().ok())
        .collect();
    let in_legends = |key: &'static str| {
        let entries = legends.iter().flat_map(Table::entries);
        entries.filter_map(move |(_, entry)| entry.table().ok()?.get(key)?.text().ok())
    };
    known.extend(in_legends("zone"));
    // A role's rule may stay when the legend has given that role's last name another.
    let has_roles = document.game.maps.has_layers() && !legends.is_empty();
    if has_roles {
        known.extend(Role::ZONES.map(Role::word));
    }
    known.push(CRUSH);
    known.sort_unstable();
    known.dedup();

    for (field, name) in touched
        .iter()
        .filter_map(|field| Some((field, field.text().ok()?)))
    {
        if known.binary_search(&name).is_err() && !document.survey().zones.contains(name) {
            return Err(field.error(UnknownName::new(
                "kind or zone",
                name,
                known.into_iter().filter(|name| !name.is_empty()),
            )));
        }
    }
    let mut walls = texts("wall", "name")?;
    walls.extend(edited(".name").iter().filter_map(|name| name.text().ok()));
    walls.extend(in_legends("wall"));
    walls.extend(has_roles.then(|| Role::Door.word()));
    walls.sort_unstable();
    for rule in &rules {
        // This is no error, since a door may be deleted in the window and its rule kept.
        if let Some(wall) = rule.get("wall")
            && walls.binary_search(&wall.text()?).is_err()
        {
            wall.warn("no wall has this name, so nothing opens; give a `[[wall]]` that `name`");
        }
        let then = rule.require("then")?;
        let touches = rule.require("touches")?;
        if then.choice::<Effect>(Effect::WORDS)? == Effect::Collect
            && !touches.text().is_ok_and(|name| kinds.contains(&name))
        {
            then.warn(
                "a zone cannot be collected, so this does nothing; make it a kind, and spawn it",
            );
        }
    }
    Ok(())
}
