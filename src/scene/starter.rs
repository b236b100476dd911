//! The scene that is made up around a map that is opened alone.

use std::collections::BTreeMap;
use std::path::Path;

use bevy::prelude::*;
use toml_edit::Value;

use super::write::level::{LevelDraft, PLAYER};
use super::write::{document, overrides, values};
use super::{Origin, SceneFile};
use crate::files::error::SceneError;
use crate::import::gameplay::ImportReport;
use crate::import::map;
use crate::import::roles::Role;
use crate::sim::body::Shape;
use crate::sim::params::suggest::shortened;
use crate::sim::terrain::{Arena, TerrainShape, TerrainShapes, depenetration};

/// Of the names that nothing is known about, a warning lists this many.
const MOST_LISTED: usize = 8;
/// A level with no start gets one within this many cells of its left edge.
const SEARCHED_COLUMNS: i32 = 32;

/// `changes` are those of `--set`, and are not in the text yet.
pub fn text(path: &Path, origin: &Origin, changes: &[String]) -> Result<String, SceneError> {
    let file = Value::from(&*path.file_name().unwrap_or_default().to_string_lossy());
    let bounds = if map::has_layers(path) {
        "bounds = \"objects\"\n"
    } else {
        ""
    };
    let bare = format!("format = 1\n\n[arena]\nmap_file = {file}\n{bounds}");
    // These decide what is found in the map. An entry that spawns has to wait for its kind.
    let is_about_map = |change: &&String| {
        map::has_layers(path)
            && change.trim_start().starts_with("arena.")
            && !change.contains("spawn")
    };
    let about_map: Vec<String> = changes.iter().filter(is_about_map).cloned().collect();
    let scene = overrides::read_with(&bare, origin.clone(), &about_map)?;
    let (arena, survey) = (&scene.setup.stage.arena, scene.survey.as_deref());

    let mut document = document::open(&bare, &origin.name)?;
    if survey.is_some_and(|survey| !survey.is_infinite) {
        document::remove(&mut document, &["arena", "bounds"]);
    }
    if let Some(levels) = survey.and_then(|survey| survey.levels.as_ref()) {
        document::set(
            &mut document,
            &["arena", "level"],
            levels.names[levels.chosen].as_str().into(),
        );
    }
    let is_side_view = survey.is_some_and(|survey| survey.looks_like_side_view);
    let mut draft = LevelDraft::new(&mut document, &scene);
    draft.set_view(is_side_view);
    survey
        .into_iter()
        .flat_map(roles)
        .for_each(|(name, role)| draft.cast(name, role));

    let shape = Shape::upright_box(draft.player_size());
    let arena = &near_start(arena);
    let fits = |start: Vec2| {
        arena.bounds().contains(start)
            && depenetration::nearest_free(arena, &shape, start, 1).is_some()
    };
    let marked = arena
        .start
        .filter(|start| survey.is_none() || fits(start.position))
        .map(|_| "start".into());
    match marked.or_else(|| {
        standing_place(arena, &shape)
            .filter(|_| is_side_view)
            .map(values::pair)
    }) {
        Some(at) => draft.append("spawn", [("kind", PLAYER.into()), ("at", at)]),
        None => draft.append("spawn", [("kind", PLAYER.into())]),
    }
    let (units, zoom) = (
        arena.size / draft.unit,
        1.0 / draft.sprite_scale().max(1.0 / 64.0),
    );
    let is_large = if is_side_view {
        units.cmpgt(Vec2::new(30.0, 20.0)).any()
    } else {
        arena.cells.size().max_element() > 48
    };
    // A level that is not much wider than the window is shown at a size that fills it.
    let zoom = if is_side_view && zoom < 1.0 {
        (zoom * 1.5).min(1.0)
    } else {
        zoom
    };
    if is_large {
        document::set(&mut document, &["view", "follow"], true.into());
        document::set(&mut document, &["view", "zoom"], values::number(zoom));
    }
    Ok(document.to_string())
}

/// The entries of the legend. A name with two roles is left to its customs.
fn roles(survey: &ImportReport) -> impl Iterator<Item = (&str, Role)> {
    let mut first: BTreeMap<String, Option<Role>> = BTreeMap::new();
    for feature in &survey.features {
        let own = first
            .entry(feature.name.to_lowercase())
            .or_insert(feature.role());
        *own = own.filter(|role| Some(*role) == feature.role());
    }
    let named = survey
        .features
        .iter()
        .filter(|feature| !feature.name.is_empty());
    named
        .filter_map(move |feature| {
            Some((&*feature.name, first.remove(&feature.name.to_lowercase())??))
        })
        .filter(|(_, role)| *role != Role::Nothing)
}

/// The arena with only the pieces that matter to where the player begins. Indexing all of a large map takes long.
fn near_start(arena: &Arena) -> Arena {
    let left = Rect::new(
        0.0,
        0.0,
        (SEARCHED_COLUMNS + 2) as f32 * arena.cell.x,
        arena.size.y,
    );
    let around = arena.start.map_or(left, |start| {
        Rect::from_center_half_size(start.position, 8.0 * arena.cell)
    });
    let is_near = |piece: &&TerrainShape| {
        [left, around].iter().any(|area| {
            !area
                .intersect(piece.outline().bounds.inflate(1.0))
                .is_empty()
        })
    };
    let pieces = TerrainShapes::of_map(arena.shapes.all().filter(is_near).cloned().collect());
    Arena {
        shapes: pieces.into(),
        ..arena.clone()
    }
}

/// The lowest safe ground near the left edge.
fn standing_place(arena: &Arena, shape: &Shape) -> Option<Vec2> {
    let size = arena.cells.size().as_ivec2();
    let cells = (1..size.x.min(SEARCHED_COLUMNS))
        .chain([0])
        .flat_map(|column| (1..size.y).map(move |row| IVec2::new(column, row)));
    let is_ground = |cell: IVec2| {
        arena.is_wall(cell)
            || arena
                .shapes
                .index()
                .is_in_fixed_wall(arena.cell_bounds(cell).center().as_dvec2())
    };
    let is_in_zone = |area: Rect| {
        arena.any_zone(area.min, area.max, |_, zone, _| {
            !zone.outline.bounds.intersect(area).is_empty()
        })
    };
    let safe = cells
        .filter(|cell| is_ground(cell - IVec2::Y))
        .map(|cell| arena.cell_bounds(cell))
        .filter(|area| !is_in_zone(*area));
    safe.map(|area| area.center().with_y(area.min.y + shape.half_size().y))
        .find(|place| depenetration::is_free(arena, *place, shape))
}

/// Names the things in a level that look as if they mattered, and play no part.
pub fn unexplained(scene: &SceneFile) -> Option<String> {
    let features = scene
        .survey
        .as_ref()?
        .features
        .iter()
        .filter(|feature| feature.is_unexplained);
    let names: Vec<String> = features
        .map(|feature| format!("`{}`", shortened(&feature.name)))
        .collect();
    let more = if names.len() > MOST_LISTED {
        format!(" and {} more", names.len() - MOST_LISTED)
    } else {
        String::new()
    };
    (!names.is_empty()).then(|| {
        let names = names[..names.len().min(MOST_LISTED)].join(", ");
        format!(
            "{}: no meaning is known for {names}{more}; give one in the legend, if the game needs it",
            scene.origin.name
        )
    })
}
