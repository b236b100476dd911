//! From a scene's text to a checked [`SceneFile`].

mod actions;
mod arena;
mod elements;
mod inputs;
mod kinds;
pub(super) mod lesson;
mod quick_controls;
pub mod syntax;
mod table;
pub mod values;
mod warnings;

use std::cell::RefCell;
use std::sync::Arc;

use self::table::{Field, ReadResult, Source, Table};
use super::quick_controls::nameable_kinds;
use super::settings::{FORMAT, Label, Overlay, Settings, View};
use super::{Origin, Recorded, SceneFile};
use crate::files;
use crate::import::grid;
use crate::import::loader::Loader;
use crate::sim::body::Kinds;
use crate::sim::limits::{MAX_ID, MAX_SEED, MAX_TICK};
use crate::sim::params::DynParams;
use crate::sim::replay::{Setup, Stage, WorldSettings};
use crate::sim::rules::goal::Goal;
use crate::sim::terrain::Start;

/// The arrays of tables that hold actions.
pub const ACTION_TABLES: [&str; 9] = [
    "spawn", "input", "edit", "add", "remove", "clear", "rename", "move", "paint",
];

/// The list of the keys in a kind that belong to a game, which the wanderlab program passes over.
pub const GAME_KEYS: &str = "game_keys";

/// The keys of a scene's top level and its `[arena]`.
pub fn top_keys() -> Vec<&'static str> {
    let plain = [
        "format",
        "seed",
        "kind",
        GAME_KEYS,
        "goal",
        "view",
        "lesson",
        "panel",
        "recording",
        "arena.map",
        "arena.map_file",
        arena::LEGEND,
        "wall",
        "zone",
        "rule",
        "arena.start",
    ];
    [
        keys_of(&Settings::default()),
        keys_of(&WorldSettings::default()),
        plain.into(),
        arena::LAYERED_KEYS.into(),
        ACTION_TABLES.into(),
    ]
    .concat()
}

pub fn keys_of(params: &dyn DynParams) -> Vec<&'static str> {
    params.specs().into_iter().map(|spec| spec.key).collect()
}

pub fn scene(text: &str, origin: Origin) -> ReadResult<SceneFile> {
    let (text, _) = files::with_unix_line_ends(text);
    let text = syntax::with_forward_slashes(&text);
    let document = syntax::parse(&text, &origin.name)?;
    let source = Source {
        text: &text,
        origin: &origin,
        loader: RefCell::new(Loader::new(&origin.files)),
    };
    let root = Table::root(&source, document.as_table());

    // First, because a newer format's keys would otherwise be called misspelt.
    if let Some(format) = root.get("format")
        && format.whole(1, u64::MAX)? > FORMAT.into()
    {
        return Err(format.error(format!(
            "this release reads format {FORMAT}; update wanderlab to open this file"
        )));
    }
    root.allow(&top_keys())?;
    let (mut settings, mut world) = (Settings::default(), WorldSettings::default());
    root.fill(&mut settings)?;
    root.fill(&mut world)?;

    let kinds = kinds::read(&root)?;
    let level = arena::read(&root, &settings, &kinds)?;
    let start_letter = level
        .arena
        .start
        .map(|start| level.arena.cell_at(start.position).as_uvec2());
    let mut stage = Stage {
        arena: level.arena,
        kinds,
        ..Stage::default()
    };
    world.apply_to(&mut stage);
    if let Some(position) = root.optional("arena.start", Field::point)? {
        stage.arena.start = Some(Start {
            position,
            heading: stage.arena.start.and_then(|start| start.heading),
        });
    }
    stage.goal = root
        .table("goal")?
        .map(|table| goal(&table, &stage.kinds))
        .transpose()?;
    let later_elements = elements::read(&root, &mut stage)?;
    elements::check_touched(&root, &stage)?;
    let log = actions::read(&root, &stage, later_elements, level.spawns)?;
    let seed = root
        .get("seed")
        .map_or(Ok(0), |seed| seed.whole(0, MAX_SEED))?;
    let setup = Setup {
        seed,
        tick_rate: settings.tick_rate,
        stage,
        log,
    };

    let view = root
        .table("view")?
        .map_or(Ok(View::default()), |table| view(&table))?;
    let lesson = root
        .table("lesson")?
        .map(|table| lesson::read(&table, &setup.stage.kinds))
        .transpose()?;
    let quick_controls = root.optional("panel", |field| {
        quick_controls::read(
            &root,
            &field.table()?,
            &nameable_kinds(&setup.stage, &setup.log),
        )
    })?;
    let recorded = root
        .table("recording")?
        .map(|table| recorded(&table))
        .transpose()?;
    let map = root.optional("arena.map", Field::text)?;
    // Tables that paint would undo a change made under them, and a legend may have taken the usual letters.
    let redraws_map = root.get("paint").or(root.get(arena::LEGEND)).is_none()
        && map.is_some_and(grid::is_redrawable);
    let mut loader = source.loader.take();
    loader.warnings.extend(
        warnings::about(&setup)
            .into_iter()
            .map(|warning| format!("{}: {warning}", origin.name)),
    );
    if text.trim().is_empty() {
        loader.warnings.push(format!(
            "{}: the file is empty, so the arena is too; add a kind and a spawn",
            origin.name
        ));
    }
    Ok(SceneFile {
        text: text.to_string(),
        origin,
        settings,
        setup,
        view,
        lesson: lesson.map(Arc::new),
        quick_controls,
        recorded,
        has_map: level.has_map,
        redraws_map,
        start_letter,
        tiles: level.tiles,
        survey: level.survey,
        sources: loader.sources,
        used: loader.used,
        warnings: loader.warnings,
    })
}

fn goal(table: &Table, kinds: &Kinds) -> ReadResult<Goal> {
    let mut goal = Goal::default();
    table.allow(&keys_of(&goal))?;
    table.require("gather")?.kind(kinds)?;
    table.require("into")?;
    table.fill(&mut goal)?;
    Ok(goal)
}

fn view(table: &Table) -> ReadResult<View> {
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

fn recorded(table: &Table) -> ReadResult<Recorded> {
    // The first release's `hash` covered its inner state, so no later one can check it.
    table.allow(&["ticks", "hash", "state_hash"])?;
    let hash = table.optional("state_hash", |hash| {
        u64::from_str_radix(hash.text()?, 16).map_err(|_| {
            hash.error("this is not a hash of 16 hexadecimal digits; restore it, or remove it")
        })
    })?;
    Ok(Recorded {
        ticks: table.require("ticks")?.count(0, MAX_TICK)?,
        hash,
    })
}
