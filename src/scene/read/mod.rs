//! From a scene's text to a checked [`SceneFile`].

mod actions;
mod arena;
mod elements;
mod inputs;
mod kinds;
mod legend;
pub mod lesson;
mod options;
mod quick_controls;
mod table;
mod values;
mod warnings;

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use toml_edit::Item;

pub use self::options::ReadOptions;
pub use self::table::keys_of;
use self::table::{Field, ReadResult, Source, Table};
use super::document::Document;
use super::document::script::{Script, all_kinds};
use super::document::settings::{FORMAT, Label, Overlay, Settings, View};
use super::file::{AsRead, Recording, SceneFile};
use super::origin::Origin;
use super::syntax::{ACTION_TABLES, GAME_KEYS, overrides, parse};
use crate::files;
use crate::files::error::SceneError;
use crate::import::loader::Loader;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::{Controls, Kinds};
use crate::sim::limits::{MAX_ID, MAX_SEED, MAX_TICK};
use crate::sim::replay::WorldSettings;
use crate::sim::rules::goal::Goal;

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
        legend::LEGEND,
        "level",
        "arena.level",
        "arena.view",
        "arena.guesses",
        "arena.confirmed",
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

pub fn scene(text: &str, origin: Origin, options: &ReadOptions) -> ReadResult<SceneFile> {
    let (text, _) = files::with_unix_line_ends(text);
    let text = parse::with_forward_slashes(&text);
    let read_with = |overrides: &[String]| {
        let mut toml = parse::parse(&text, &origin.name)?.into_item();
        overrides::apply(&mut toml, overrides, &origin.registry)?;
        overrides::apply(
            &mut toml,
            options.level_override().as_slice(),
            &origin.registry,
        )?;
        from_toml(&toml, &text, &origin, options)
    };
    let overrides = &options.overrides;
    let error = match read_with(overrides) {
        Ok(scene) => return Ok(scene),
        Err(error) if overrides.is_empty() || error.file.starts_with("--set") => return Err(error),
        Err(error) => error,
    };
    // The blame lies with the first change after which the scene has this mistake.
    let has_mistake = |count: &usize| {
        read_with(&overrides[..*count]).is_err_and(|own| own.is_same_mistake(&error))
    };
    let count = (0..overrides.len())
        .find(has_mistake)
        .unwrap_or(overrides.len());
    Err(match overrides[..count].last() {
        Some(change) => SceneError {
            file: format!("--set {change}"),
            line: None,
            ..error
        },
        None => error,
    })
}

/// Each change of keys, with its tick.
type KeyChanges = Vec<(u32, Controls)>;

/// The keys and the length of a recording, read without the rest of its scene. `None` if the text
/// is not a recording.
pub fn recorded_keys(text: &str, path: &Path) -> ReadResult<Option<(KeyChanges, u32)>> {
    let origin = Origin::default().named(path.display());
    let toml = parse::parse(text, &origin.name)?.into_item();
    let source = Source {
        text,
        origin: &origin,
        options: &ReadOptions::default(),
        loader: RefCell::default(),
        levels: OnceCell::new(),
    };
    let root = Table::root(&source, &toml);
    let ticks = root.optional("recording.ticks", |ticks| ticks.count(0, MAX_TICK))?;
    Ok(Some(inputs::read(&root)?).zip(ticks))
}

fn from_toml(
    toml: &Item,
    text: &str,
    origin: &Origin,
    options: &ReadOptions,
) -> ReadResult<SceneFile> {
    let mut loader = Loader::new(&origin.files);
    let kinds = options
        .earlier
        .iter()
        .flat_map(|earlier| earlier.kinds.iter());
    for sprite in kinds.filter_map(|(_, kind)| kind.get::<SpriteAnim>()) {
        let sheet = &sprite.animations.sheet;
        loader
            .earlier_sheets
            .insert(sheet.source.clone(), sheet.clone());
    }
    let source = Source {
        text,
        origin,
        options,
        loader: RefCell::new(loader),
        levels: OnceCell::new(),
    };
    let root = Table::root(&source, toml);
    let (document, recording) = document(&root)?;

    let loader = source.loader.take();
    let mut scene = SceneFile {
        origin: origin.clone(),
        document: document.clone(),
        recording: recording.clone(),
        as_read: Arc::new(AsRead {
            text: text.to_owned(),
            overrides: [&options.overrides, options.level_override().as_slice()].concat(),
            document,
            recording,
            used: loader.used,
        }),
        sources: loader.sources,
        warnings: loader.warnings,
    };
    let mut warnings = warnings::about(&scene);
    if text.trim().is_empty() {
        warnings.push("the file is empty, so the arena is too; add a kind and a spawn".to_owned());
    }
    scene.warnings.extend(
        warnings
            .iter()
            .map(|warning| format!("{}: {warning}", origin.name)),
    );
    if options.makes_room && scene.recording.is_none() {
        scene.warnings.extend(scene.document.settle());
    }
    Ok(scene)
}

fn document(root: &Table) -> ReadResult<(Document, Option<Recording>)> {
    // This comes first, because a newer format's keys would otherwise be called misspelt.
    if let Some(format) = root.get("format")
        && format.whole(1, u64::MAX)? > FORMAT.into()
    {
        return Err(format.error(format!(
            "this release reads format {FORMAT}; update wanderlab to open this file"
        )));
    }
    root.allow(&top_keys())?;
    let mut document = Document::default();
    let mut world = WorldSettings::default();
    root.fill(&mut document.settings)?;
    root.fill(&mut world)?;
    document.seed = root
        .optional("seed", |seed| seed.whole(0, MAX_SEED))?
        .unwrap_or(0);
    document.kinds = kinds::read(root)?;
    let level = arena::read(root, &mut document)?;
    let of_level = |key: &str| level.as_ref().and_then(|level| level.get(key));

    let mut stage = document.stage();
    world.apply_to(&mut stage);
    if let Some(field) = of_level("goal").or(root.get("goal")) {
        stage.goal = Some(goal(&field.table()?, &stage.kinds)?);
    }
    let timed_elements = elements::read(root, &mut stage)?;
    elements::check_touched(root, &stage, &document)?;
    document.set_stage(stage);
    let entries = actions::read(root, &document, timed_elements)?;
    let inputs = inputs::read(root)?;

    document.view = root
        .optional("view", |field| view(&field.table()?))?
        .unwrap_or_default();
    if let Some(field) = of_level("label") {
        document.view.labels = labels(&field)?;
    }
    document.lesson = root
        .optional("lesson", |field| {
            lesson::read(&field.table()?, &document.kinds)
        })?
        .map(Arc::new);
    let kinds = all_kinds(&document.kinds, entries.iter().map(|(entry, _)| entry));
    document.quick_controls = root.optional("panel", |field| {
        quick_controls::read(root, &field.table()?, &kinds)
    })?;

    let Some(table) = root.table("recording")? else {
        document.level.script = Script::new(
            entries.into_iter().map(|(entry, _)| entry).collect(),
            inputs,
        );
        return Ok((document, None));
    };
    // In a recording, the keys and all that happens after tick 0 belong to the run, except for the
    // first few tables, which were the scene's own.
    let own_count = table
        .optional("scene_actions", |count| count.count(0, u32::MAX))?
        .unwrap_or(0);
    let mut offsets: Vec<usize> = entries
        .iter()
        .filter(|(entry, _)| entry.tick > 0)
        .map(|(_, offset)| *offset)
        .collect();
    offsets.sort_unstable();
    let first_played = offsets
        .get(own_count as usize)
        .copied()
        .unwrap_or(usize::MAX);
    let mut own = Vec::new();
    let mut played = Vec::new();
    for (entry, offset) in entries {
        if entry.tick == 0 || offset < first_played {
            own.push(entry);
        } else {
            played.push(entry);
        }
    }
    document.level.script = Script::new(own, Vec::new());
    Ok((
        document,
        Some(recording(&table, Script::new(played, inputs))?),
    ))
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
    view.labels = table.optional("label", labels)?.unwrap_or_default();
    Ok(view)
}

fn labels(field: &Field) -> ReadResult<Vec<Label>> {
    let label = |field: &Field| {
        let table = field.table()?;
        table.allow(&["at", "text"])?;
        Ok(Label {
            at: table.require("at")?.point()?,
            text: table.require("text")?.text()?.to_owned(),
        })
    };
    field.one_or_many().iter().map(label).collect()
}

fn recording(table: &Table, played: Script) -> ReadResult<Recording> {
    // An old recording's `hash` covers inner state that has since changed, so it is not checked.
    table.allow(&["ticks", "hash", "state_hash", "scene_actions"])?;
    let hash = table.optional("state_hash", |hash| {
        u64::from_str_radix(hash.text()?, 16).map_err(|_| {
            hash.error("this is not a hash of 16 hexadecimal digits; restore it, or remove it")
        })
    })?;
    Ok(Recording {
        played,
        ticks: table.require("ticks")?.count(0, MAX_TICK)?,
        hash,
    })
}
