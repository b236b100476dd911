//! Changes to a scene that no action makes: its words, its view, and what a run cannot change as it goes.

use std::sync::Arc;

use bevy::prelude::*;
use toml_edit::{DocumentMut, InlineTable, Item};

use super::level::LevelDraft;
use super::{actions, document, values};
use crate::files::error::SceneError;
use crate::import::grid;
use crate::import::level::check_size;
use crate::import::roles::Role;
use crate::scene::SceneFile;
use crate::scene::settings::{Label, View};
use crate::sim::character::Control;
use crate::sim::params::{DynParams, Value};
use crate::sim::replay::Element;
use crate::sim::rules::goal::Goal;

/// A change to how a scene is shown. The run goes on.
#[derive(Clone, Debug)]
pub enum Presentation {
    Title(Arc<str>),
    About(Arc<str>),
    Labels(Vec<Label>),
    /// Whether a run is held until the first key.
    Wait(bool),
    /// Its overlays and display settings.
    View(View),
}

/// A change that starts the run again.
#[derive(Clone, Debug)]
pub enum Rebuild {
    Size(Vec2),
    /// The first player's spawn moves there too.
    Start(Vec2),
    Goal(Option<Goal>),
    /// Gives a table to each wall and zone that the legend makes, so that it can be reshaped.
    Unpack,
    /// What a name in a level file plays as.
    Role(Arc<str>, Role),
    /// Whether a level file is seen from the side, or from above.
    SideView(bool),
}

impl Presentation {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Title(_) => "change the title",
            Self::About(_) => "change the text",
            Self::Labels(_) => "change the labels",
            Self::Wait(_) | Self::View(_) => "change how the scene opens",
        }
    }

    pub fn apply(self, scene: &SceneFile) -> Result<SceneFile, SceneError> {
        let (mut document, mut changed) = (
            document::open(&scene.text, &scene.origin.name)?,
            scene.clone(),
        );
        match self {
            Self::Title(title) => {
                document::set(&mut document, &["title"], (&*title).into());
                changed.settings.title = title;
            }
            Self::About(about) => {
                document::set(&mut document, &["about"], (&*about).into());
                changed.settings.about = about;
            }
            Self::Labels(labels) => {
                document::set(&mut document, &["view", "label"], label_list(&labels));
                changed.view.labels = labels;
            }
            Self::Wait(wait) => changed.view.wait = wait,
            Self::View(view) => {
                changed.view = View {
                    labels: scene.view.labels.clone(),
                    select: scene.view.select,
                    wait: scene.view.wait,
                    ..view
                };
            }
        }
        write_view(&mut document, &scene.view, &changed.view);
        Ok(SceneFile {
            text: document::text(&document, &scene.text, ""),
            ..changed
        })
    }
}

fn label_list(labels: &[Label]) -> toml_edit::Value {
    let table = |label: &Label| {
        InlineTable::from_iter([
            ("at", values::pair(label.at)),
            ("text", label.text.as_str().into()),
        ])
    };
    let mut list: toml_edit::Array = labels.iter().map(table).collect();
    list.iter_mut()
        .for_each(|label| label.decor_mut().set_prefix("\n  "));
    list.set_trailing_comma(true);
    list.set_trailing(if labels.is_empty() { "" } else { "\n" });
    list.into()
}

fn write_view(document: &mut DocumentMut, old: &View, new: &View) {
    for index in (0..new.count()).filter(|index| old.get(*index) != new.get(*index)) {
        let (spec, value) = (new.spec(index), new.get(index));
        match value {
            Value::None => document::remove(document, &["view", spec.key]),
            _ => {
                _ = document::set(
                    document,
                    &["view", spec.key],
                    values::parameter(spec.param_type, &value),
                )
            }
        }
    }
    if old.overlays != new.overlays {
        document::set(
            document,
            &["view", "overlays"],
            new.overlays.iter().map(|overlay| overlay.word()).collect(),
        );
    }
}

impl Rebuild {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Size(_) => "resize the arena",
            Self::Start(_) => "move the start",
            Self::Goal(Some(_)) => "add the goal",
            Self::Goal(None) => "remove the goal",
            Self::Unpack => "unpack the map's pieces",
            Self::Role(..) => "change the legend",
            Self::SideView(_) => "change the point of view",
        }
    }

    /// The text of `scene`, changed.
    pub fn apply(&self, scene: &SceneFile) -> Result<String, SceneError> {
        let (mut document, mut appended) = (
            document::open(&scene.text, &scene.origin.name)?,
            String::new(),
        );
        match self {
            Self::Size(size) if scene.has_map => resize_map(&mut document, scene, *size)?,
            Self::Size(size) => {
                _ = document::set(&mut document, &["arena", "size"], values::pair(*size))
            }
            Self::Start(at) => move_start(&mut document, scene, *at),
            Self::Goal(Some(goal)) => {
                for index in
                    (0..goal.count()).filter(|index| goal.get(*index) != goal.default_of(*index))
                {
                    let spec = goal.spec(index);
                    document::set(
                        &mut document,
                        &["goal", spec.key],
                        values::parameter(spec.param_type, &goal.get(index)),
                    );
                }
            }
            Self::Goal(None) => {
                document.remove("goal");
                document::drop_tables(&mut document, &["edit"], |edit| {
                    document::text_at(edit, "set").is_some_and(|path| path.starts_with("goal."))
                });
            }
            Self::Unpack => appended = unpack(&mut document, scene),
            Self::Role(name, role) => LevelDraft::new(&mut document, scene).recast(name, *role),
            Self::SideView(is_side_view) => {
                LevelDraft::new(&mut document, scene).set_view(*is_side_view)
            }
        }
        document::remove_hash(&mut document);
        Ok(document::text(&document, &scene.text, &appended))
    }
}

/// Adds floor, or cuts the map, at its top and its right, so that everything stays where it is.
fn resize_map(document: &mut DocumentMut, scene: &SceneFile, size: Vec2) -> Result<(), SceneError> {
    let fail = |message: &dyn std::fmt::Display| SceneError::new(&scene.origin.name, message);
    let item = document::find(document.as_item_mut(), &["arena", "map"])
        .filter(|map| map.as_str().is_some_and(grid::is_redrawable));
    let item =
        item.ok_or_else(|| fail(&"its map sets the size; change that in the map's own editor"))?;
    let cells = (size / scene.setup.stage.arena.cell)
        .round()
        .max(Vec2::ONE)
        .as_u64vec2();
    let cells = check_size(cells.x, cells.y).map_err(|error| fail(&error))?;
    let mut rows = document::map_rows(item.as_str().unwrap_or_default());
    rows.reverse();
    rows.resize(cells.y as usize, Vec::new());
    rows.reverse();
    let floor = document::floor_letter(item.as_str().unwrap_or_default());
    rows.iter_mut()
        .for_each(|row| row.resize(cells.x as usize, floor));
    document::draw_map(item, &rows);
    document::remove(document, &["arena", "size"]);
    Ok(())
}

fn move_start(document: &mut DocumentMut, scene: &SceneFile, at: Vec2) {
    document::set(document, &["arena", "start"], values::pair(at));
    let kinds = &scene.setup.stage.kinds;
    let mut spawns = document::tables(document, "spawn");
    if spawns
        .iter()
        .any(|spawn| document::text_at(&**spawn, "at").is_some())
    {
        return;
    }
    let is_controlled = |name: &str| {
        kinds
            .named(name)
            .is_ok_and(|(_, kind)| kind.get::<Control>().is_some())
    };
    if let Some(spawn) = spawns
        .iter_mut()
        .find(|spawn| document::text_at(&***spawn, "kind").is_some_and(is_controlled))
    {
        spawn.remove("area");
        document::replace(spawn.entry("at").or_insert(Item::None), "start".into());
    }
}

/// Returns the tables to add.
fn unpack(document: &mut DocumentMut, scene: &SceneFile) -> String {
    let legend = document::find(document.as_item_mut(), &["arena", "legend"])
        .and_then(Item::as_table_like_mut);
    for (_, entry) in legend.into_iter().flat_map(|legend| legend.iter_mut()) {
        if entry.get("spawn").is_none()
            && !entry.as_str().is_some_and(|word| {
                ["wall", "start"]
                    .iter()
                    .any(|kept| word.eq_ignore_ascii_case(kept))
            })
        {
            document::replace(entry, "floor".into());
        }
    }
    document::make_appendable(document);
    let (stage, mut counts) = (&scene.setup.stage, [0, 0]);
    let taken = stage.element_ids().chain(
        scene
            .setup
            .log
            .iter()
            .filter_map(|(_, action)| action.element()),
    );
    let first_free = taken.map(|id| id.1 + 1).max().unwrap_or(0);
    let table = |element: Element| {
        let count = &mut counts[element.element_type() as usize];
        *count += 1;
        actions::opening_element(
            (first_free > 0).then_some(first_free + *count - 1),
            &element,
            stage,
        )
    };
    stage
        .arena
        .shapes
        .unnumbered()
        .iter()
        .cloned()
        .map(Element::from)
        .map(table)
        .collect()
}
