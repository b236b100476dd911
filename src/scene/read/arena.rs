//! The `[arena]` and `[level.NAME]` tables: the game's maps, and the level that is to be opened.

use std::path::Path;
use std::sync::Arc;

use super::legend::{self, LEGEND};
use super::table::{Field, ReadResult, Table};
use crate::files::error::SceneError;
use crate::import::game::Maps;
use crate::import::game::map;
use crate::import::gameplay::wall_layers;
use crate::import::level::MapError;
use crate::scene::document::Document;
use crate::scene::document::level::{Game, MapSource, PointOfView};
use crate::scene::document::roles::VIEW;
use crate::sim::limits::MAX_LEVELS;
use crate::sim::params::Scale;
use crate::sim::params::suggest::{UnknownName, is_same_word};

/// The keys that only a map from a level editor takes.
pub const LAYERED_KEYS: [&str; 3] = ["arena.wall_layers", "arena.bounds", "arena.join"];
const LEVEL_KEYS: [&str; 6] = ["map", "size", "start", "legend", "goal", "label"];

/// The document must have its settings and its kinds already. Returns the open level's own table.
pub fn read<'a>(root: &Table<'a>, document: &mut Document) -> ReadResult<Option<Table<'a>>> {
    document.game = game(root)?;
    let name = open_level(root, &document.game)?;
    let names = document.game.level_names().map(str::to_owned).collect();
    _ = root.field.source.levels.set((name.clone(), names));
    let own = root.table("level")?.and_then(|levels| levels.child(&name));
    let own = own.as_ref().map(Field::table).transpose()?;
    // A level's own key takes the place of the arena's.
    let key = |key: &str| {
        own.as_ref()
            .and_then(|own| own.get(key))
            .or(root.get(&format!("arena.{key}")))
    };

    let has_names = document.game.maps.has_layers();
    document.legend = legend::read(root.table(LEGEND)?, &document.kinds, has_names)?;
    if let Some(own) = &own {
        document.level.legend = legend::read(own.table("legend")?, &document.kinds, has_names)?;
        if let Some(size) = own.optional("size", |size| {
            size.pair(Scale::new("px", 1.0, 1.0).at_least(1.0))
        })? {
            document.settings.size = size;
        }
    }
    let is_drawn = document.game.drawn.contains(&name) || document.game.maps.files.is_empty();
    let map_field = if is_drawn {
        key("map")
    } else {
        root.get("arena.map_file")
    };
    document.level.map = match &map_field {
        Some(rows) if is_drawn => MapSource::Rows(rows.text()?.into()),
        Some(_) => MapSource::File,
        None => MapSource::None,
    };
    document.level.name = name;
    document.level.start = key("start").as_ref().map(Field::point).transpose()?;

    let imported = document.import_map();
    let Some(field) = map_field else {
        if let Some(legend) = root.get(LEGEND).filter(|_| !document.game.has_levels) {
            legend.warn("there is no map for it to explain; add `map`, or remove this key");
        }
        return imported.map(|_| own);
    };
    let remarks = imported.map_err(|error| blame(&field, error))?;
    let on_row =
        |(row, remark)| blame(&field, SceneError::new("", remark).on_line(row)).to_string();
    let warnings = remarks
        .on_rows
        .into_iter()
        .map(on_row)
        .chain(remarks.on_files);
    root.field
        .source
        .loader
        .borrow_mut()
        .warnings
        .extend(warnings);
    check_walls(&field, document)?;
    legend::check_names(root, document)?;
    let size = document.level.arena.size;
    if let Some(given) = key("size").filter(|_| document.settings.size != size) {
        given.warn(&format!(
            "the map sets the size, to {size}; remove this key"
        ));
    }
    Ok(own)
}

/// Places an error of the map that `field` holds or names.
fn blame(field: &Field, error: SceneError) -> SceneError {
    if error.file.is_empty() {
        let line = field.line() + error.line.unwrap_or(0);
        return field.error(error.message).on_line(line);
    }
    field.blame(error)
}

fn texts(field: &Field) -> ReadResult<Vec<String>> {
    let fields = field.one_or_many();
    fields
        .iter()
        .map(|field| field.text().map(str::to_owned))
        .collect()
}

fn game(root: &Table) -> ReadResult<Game> {
    root.at_most_one(&["arena.map", "arena.map_file"])?;
    let files = root.optional("arena.map_file", texts)?.unwrap_or_default();
    let has_layers = files.iter().any(|file| map::has_layers(Path::new(file)));
    if let Some(key) = LAYERED_KEYS
        .into_iter()
        .find_map(|key| root.get(key))
        .filter(|_| !has_layers)
    {
        return Err(key
            .error("only a Tiled, LDtk or Godot `map_file` has layers; remove this, or name one"));
    }
    let mut game = Game {
        wall_layers: root.optional("arena.wall_layers", texts)?,
        joins: root.optional("arena.join", Field::toggle)?.unwrap_or(false),
        point_of_view: root.optional("arena.view", |view| view.choice(PointOfView::WORDS))?,
        guesses: root.optional("arena.guesses", texts)?.unwrap_or_default(),
        confirmed: root.optional("arena.confirmed", texts)?.unwrap_or_default(),
        ..Game::default()
    };
    game.guesses
        .retain(|guess| guess != VIEW || game.point_of_view.is_none());
    if let Some(field) = root.get("arena.map_file") {
        game.maps = maps(root, &field, files)?;
        game.has_levels = field.is_list() || game.maps.room_count() > 1;
    }
    if let Some(field) = root.get("arena.wall_layers") {
        for name in game.wall_layers.iter().flatten() {
            game.maps
                .check_layer(name)
                .map_err(|error| field.error(error))?;
        }
    }
    if let Some(levels) = root.table("level")? {
        root.at_most_one(&["arena.map", "level"])?;
        game.drawn = drawn_levels(&levels, &game)?;
        game.has_levels = true;
    }
    Ok(game)
}

fn maps(root: &Table, field: &Field, files: Vec<String>) -> ReadResult<Arc<Maps>> {
    if files.is_empty() || files.len() > MAX_LEVELS {
        return Err(field.error(format!(
            "it lists {} maps; list from 1 to {MAX_LEVELS}",
            files.len()
        )));
    }
    let source = field.source;
    let bounds = root.optional("arena.bounds", |bounds| bounds.word(&["tiles", "objects"]))?;
    let wanted = root.optional("arena.level", Field::text)?;
    let earlier = source
        .options
        .earlier
        .as_ref()
        .map(|earlier| &earlier.game.maps);
    let from = (&*source.origin.folder, &mut *source.loader.borrow_mut());
    Maps::read(files, bounds == Some("objects"), wanted, earlier, from)
        .map_err(|error| field.blame(error))
}

/// The tables with a `map` or a `size`. Any other only adds to the map of its name.
fn drawn_levels(levels: &Table, game: &Game) -> ReadResult<Vec<String>> {
    let mut drawn = Vec::new();
    for (count, (name, field)) in levels.entries().enumerate() {
        if count == MAX_LEVELS {
            return Err(field.error(format!(
                "this is over the limit of {MAX_LEVELS} levels; use fewer"
            )));
        }
        let table = field.table()?;
        if let Some(key) = table.get("map").or(table.get("size")) {
            if game.maps.names(false).any(|own| own == name) {
                return Err(key.error(
                    "a map file has this level's name; remove this key, or rename the level",
                ));
            }
            drawn.push(name.to_owned());
        } else if game.maps.files.is_empty() {
            return Err(field.error("the level has no arena; add `map` or `size`"));
        } else if game.level_names().all(|own| own != name) {
            field.warn(&UnknownName::new("level", name, game.level_names()).to_string());
        }
        table.allow(&LEVEL_KEYS)?;
    }
    Ok(drawn)
}

/// The name of the level that the scene opens at. It warns of any other that cannot be read.
fn open_level(root: &Table, game: &Game) -> ReadResult<String> {
    let index = match root.get("arena.level") {
        None => game.maps.first(game.joins),
        Some(field) if game.level_names().next().is_none() => {
            return Err(
                field.error("the scene has no levels; remove this key, or list them in `map_file`")
            );
        }
        Some(field) => {
            let name = field.text()?;
            let exact = game.level_names().position(|own| own == name);
            let found = exact.or_else(|| game.maps.find(name, game.joins));
            let found =
                found.or_else(|| game.level_names().position(|own| is_same_word(own, name)));
            found.ok_or_else(|| field.error(UnknownName::new("level", name, game.level_names())))?
        }
    };
    let name = game.level_names().nth(index).unwrap_or_default();
    for (other, error) in game
        .maps
        .unreadable()
        .filter(|(other, _)| *other != name)
        .take(20)
    {
        let warning = format!("{error}. The level `{other}` cannot be played");
        root.field.source.loader.borrow_mut().warnings.push(warning);
    }
    Ok(name.to_owned())
}

/// A scene that somebody has written round one map must say what its walls are, if nothing else
/// does. In a game, and for a map that is opened alone, they are guessed and asked about.
fn check_walls(field: &Field, document: &Document) -> ReadResult<()> {
    let game = &document.game;
    let is_told = game.has_levels
        || !document.legend.is_empty()
        || !game.guesses.is_empty()
        || game.point_of_view.is_some();
    match &document.level.report {
        Some(report) if report.lacks_walls && !is_told && !field.source.options.is_bare => {
            let layers = report
                .level
                .layers
                .iter()
                .filter(|layer| wall_layers::is_candidate(layer));
            let error = MapError::WhichWalls(layers.map(|layer| layer.name.clone()).collect());
            Err(field.blame(error.in_file(game.maps.path_of(0, false))))
        }
        _ => Ok(()),
    }
}
