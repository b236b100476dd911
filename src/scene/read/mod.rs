//! From a scene's text to a checked [`SceneFile`].

mod actions;
mod arena;
mod inputs;
pub mod syntax;
mod table;
pub mod values;
mod warnings;

use std::cell::RefCell;

use self::table::{Field, Result, Source, Table};
use super::settings::{FORMAT, Label, Overlay, Settings, View};
use super::{Origin, Recorded, SceneFile, files};
use crate::sim::catalog;
use crate::sim::goal::Goal;
use crate::sim::kind::Kinds;
use crate::sim::limits::{MAX_ID, MAX_TICK};
use crate::sim::param::Knobs;
use crate::sim::simulation::Setup;
use crate::sim::stage::{Rules, Stage};

/// The arrays of tables that hold actions.
pub const ACTION_TABLES: [&str; 9] =
    ["spawn", "input", "edit", "add", "remove", "clear", "rename", "move", "paint"];

/// The keys of a scene's top level and its `[arena]`.
pub fn top_keys() -> Vec<&'static str> {
    let plain = [
        "format",
        "seed",
        "kind",
        "goal",
        "view",
        "recording",
        "arena.map",
        "arena.map_file",
        "arena.wall_layers",
    ];
    [keys_of(&Settings::default()), keys_of(&Rules::default()), plain.into(), ACTION_TABLES.into()].concat()
}

pub fn keys_of(knobs: &dyn Knobs) -> Vec<&'static str> {
    knobs.specs().into_iter().map(|spec| spec.key).collect()
}

pub fn scene(text: &str, origin: Origin) -> Result<SceneFile> {
    let (text, _) = files::with_unix_line_ends(text);
    let text = syntax::with_forward_slashes(&text);
    let document = syntax::parse(&text, &origin.name)?;
    let source = Source { text: &text, origin: &origin, notes: RefCell::default() };
    let root = Table::root(&source, document.as_table());

    // First, because a newer format's keys would otherwise be called misspelt.
    if let Some(format) = root.get("format")
        && format.whole(1, u64::MAX)? > FORMAT.into()
    {
        return Err(
            format.error(format!("this release reads format {FORMAT}; update wanderlab to open this file"))
        );
    }
    root.allow(&top_keys())?;
    let (mut settings, mut rules) = (Settings::default(), Rules::default());
    root.fill(&mut settings)?;
    root.fill(&mut rules)?;

    let level = arena::read(&root, &settings)?;
    let mut stage = Stage { arena: level.arena, kinds: kinds(&root)?, ..Stage::default() };
    rules.impose(&mut stage);
    stage.goal = root.table("goal")?.map(|table| goal(&table, &stage.kinds)).transpose()?;
    let script = actions::read(&root, &stage)?;
    let seed = root.get("seed").map_or(Ok(0), |seed| seed.whole(0, i64::MAX as u64))?;
    let setup = Setup { seed, tick_rate: settings.tick_rate, stage, script };

    let view = root.table("view")?.map_or(Ok(View::default()), |table| view(&table))?;
    let recorded = root.table("recording")?.map(|table| recorded(&table)).transpose()?;
    let mut notes = source.notes.take();
    notes
        .warnings
        .extend(warnings::about(&setup).into_iter().map(|warning| format!("{}: {warning}", origin.name)));
    if text.trim().is_empty() {
        notes
            .warnings
            .push(format!("{}: the file is empty, so the arena is too; add a kind and a spawn", origin.name));
    }
    Ok(SceneFile {
        text: text.to_string(),
        origin,
        settings,
        setup,
        view,
        recorded,
        has_map: level.has_map,
        tiles: level.tiles,
        sources: notes.sources,
        warnings: notes.warnings,
    })
}

fn kinds(root: &Table) -> Result<Kinds> {
    let mut kinds = Kinds::default();
    let Some(all) = root.table("kind")? else {
        return Ok(kinds);
    };
    let keys: Vec<&str> = catalog::specs().map(|spec| spec.key).collect();
    for (name, field) in all.entries() {
        kinds.add(&name.into(), None).map_err(|message| field.error(message))?;
    }
    for (name, field) in all.entries() {
        let table = field.table()?;
        table.allow(&keys)?;
        table.at_most_one(&["radius", "box"])?;
        let kind = kinds.named_mut(name).map_err(|message| field.error(message))?;
        for blank in catalog::blanks() {
            if table.get(blank.name()).is_some()
                || blank.specs().iter().any(|spec| table.get(spec.key).is_some())
            {
                let part = kind.attach(blank);
                table.fill(part)?;
                part.fault()
                    .map_err(|(key, message)| table.get(key).unwrap_or(field.clone()).error(message))?;
            }
        }
        for (key, _) in kind.references().collect::<Vec<_>>() {
            table.require(key)?.kind(&kinds)?;
        }
    }
    Ok(kinds)
}

fn goal(table: &Table, kinds: &Kinds) -> Result<Goal> {
    let mut goal = Goal::default();
    table.allow(&keys_of(&goal))?;
    table.require("gather")?.kind(kinds)?;
    table.require("into")?;
    table.fill(&mut goal)?;
    Ok(goal)
}

fn view(table: &Table) -> Result<View> {
    let mut view = View::default();
    table.allow(&[keys_of(&view), vec!["overlays", "label", "select"]].concat())?;
    table.fill(&mut view)?;
    view.select = table.optional("select", |id| id.count(0, MAX_ID))?;
    for overlay in table.get("overlays").iter().flat_map(Field::one_or_many) {
        view.overlays.push(overlay.choice(Overlay::WORDS)?);
    }
    for label in table.tables("label")? {
        label.allow(&["at", "text"])?;
        view.labels.push(Label {
            at: label.require("at")?.point()?,
            text: label.require("text")?.text()?.to_owned(),
        });
    }
    Ok(view)
}

fn recorded(table: &Table) -> Result<Recorded> {
    table.allow(&["ticks", "hash"])?;
    let hash = table.optional("hash", |hash| {
        u64::from_str_radix(hash.text()?, 16)
            .map_err(|_| hash.error("this is not a hash of 16 hexadecimal digits; restore it, or remove it"))
    })?;
    Ok(Recorded { ticks: table.require("ticks")?.count(0, MAX_TICK)?, hash })
}
