//! Making a level's arena from its map, and changing the map's cells.

use std::collections::HashSet;
use std::sync::Arc;

use bevy::prelude::*;

use super::Document;
use super::level::MapSource;
use super::script::Entry;
use super::settings::Settings;
use crate::files::error::SceneError;
use crate::import::game::{self, Survey};
use crate::import::gameplay::{Map, MapOptions};
use crate::import::grid::{self, DEFAULT_CELL};
use crate::import::level::check_size;
use crate::import::roles::legend::BORDERS;
use crate::import::roles::{Legend, LegendEntry, Meaning};
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::replay::{Action, ActionError, Place, Spawn};
use crate::sim::terrain::{Arena, Start, TerrainShapes};

/// What a map may have meant otherwise than it is read.
#[derive(Default)]
pub struct MapRemarks {
    /// For a map in the scene's own text, each with its row.
    pub on_rows: Vec<(usize, String)>,
    pub on_files: Vec<String>,
}

impl Document {
    /// Imports the level's map, in place of whatever came from it before.
    ///
    /// An error about a map in the scene's own text names no file, and has the row for its line.
    pub fn import_map(&mut self) -> Result<MapRemarks, SceneError> {
        let mut remarks = MapRemarks::default();
        self.level.tiles = None;
        self.level.report = None;
        let (mut arena, spawns) = match self.build_map()? {
            Some(mut map) => {
                remarks.on_rows = std::mem::take(&mut map.remarks);
                remarks.on_files = std::mem::take(&mut map.warnings);
                self.take_map(map)?
            }
            None => {
                let cell = Vec2::splat(self.stated_cell().unwrap_or(DEFAULT_CELL));
                (Arena::empty(self.settings.size, cell), Vec::new())
            }
        };
        self.guess_start(&mut arena);
        let old = &self.level.arena;
        Arc::make_mut(&mut arena.shapes).copy_numbered_from(&old.shapes);
        arena.edges = old.edges;
        self.level.arena = arena;
        if let Some(position) = self.level.start {
            self.set_start(position);
        }

        self.level.script.remove(Entry::is_from_map);
        self.level.script.entries_mut().splice(..0, spawns);
        self.give_default_ids();
        Ok(remarks)
    }

    /// How the game's maps are read, but for what the open level says of its own.
    pub fn map_options(&self) -> MapOptions {
        let mut legend = Legend::default();
        for (name, entry) in &self.legend {
            legend.insert(name, entry.clone());
        }
        MapOptions {
            legend,
            wall_layers: self.game.wall_layers.clone(),
            cell: self.settings.cell,
            joins: self.game.joins,
        }
    }

    /// What all the maps hold. It is worked out again only after the legend has changed.
    pub fn survey(&self) -> Arc<Survey> {
        self.game.maps.survey(&self.map_options())
    }

    /// A level that is drawn in the scene has the cells of the game's maps.
    fn stated_cell(&self) -> Option<f32> {
        let of_maps = self
            .game
            .maps
            .cell()
            .filter(|_| self.level.map != MapSource::File);
        self.settings.cell.or(of_maps)
    }

    fn build_map(&mut self) -> Result<Option<Map>, SceneError> {
        let mut options = MapOptions {
            cell: self.stated_cell(),
            ..self.map_options()
        };
        for (name, entry) in &self.level.legend {
            options.legend.insert(name, entry.clone());
        }
        match &self.level.map {
            MapSource::None => Ok(None),
            MapSource::Rows(rows) => {
                let legend = options.legend_for(DEFAULT_CELL);
                let read = grid::read(rows, false, &legend);
                let mut map =
                    read.map_err(|(row, error)| SceneError::new("", error).on_line(row))?;
                game::add_borders(&mut map, &legend, &[]);
                Ok(Some(map))
            }
            MapSource::File => {
                let maps = &self.game.maps;
                let index = maps.find(&self.level.name, options.joins).unwrap_or(0);
                self.level.name = maps
                    .names(options.joins)
                    .nth(index)
                    .unwrap_or_default()
                    .to_owned();
                maps.build(index, &options).map(Some)
            }
        }
    }

    /// The entry for a name or a letter, in the open level.
    fn legend_entry(&self, name: &str) -> Option<&LegendEntry> {
        self.level.legend.get(name).or(self.legend.get(name))
    }

    /// Gives another meaning to each entry that `change` has one for, in the open level alone.
    pub(super) fn change_legend_here(&mut self, change: impl Fn(&Meaning) -> Option<Meaning>) {
        let names = self.legend.keys().chain(self.level.legend.keys());
        let changed = |name: &String| {
            Some((
                name.clone(),
                change(&self.legend_entry(name)?.meaning)?.into(),
            ))
        };
        let changes: Vec<(String, LegendEntry)> = names.filter_map(changed).collect();
        if self.game.has_levels {
            self.level.legend.extend(changes);
        } else {
            self.legend.extend(changes);
        }
    }

    /// Scales a map to the scene's cell size. Returns its arena, and the legend's spawns.
    fn take_map(&mut self, mut map: Map) -> Result<(Arena, Vec<Entry>), SceneError> {
        let cell = match self.stated_cell() {
            Some(width) => Vec2::new(width, width * map.cell.y / map.cell.x),
            None => map.cell,
        };
        let size = map.cells.size().as_vec2() * cell;
        if size.max_element() > MAX_MAGNITUDE {
            let message = format!(
                "the map is {size} pixels, over the limit of {MAX_MAGNITUDE} a side; use a smaller `cell`"
            );
            return Err(SceneError::new("", message));
        }
        let scale = cell.x / map.cell.x;
        if scale != 1.0 {
            map.shapes.iter_mut().for_each(|shape| shape.scale(scale));
        }

        let mut spawns = Vec::new();
        for marked in map.spawns {
            let Some(id) = self.kinds.id_of(&marked.kind) else {
                continue;
            };
            // Every spawn keeps its route, in case its kind is given a patrol later.
            let route = marked.route;
            let spawn = Spawn {
                is_from_map: true,
                route: route.map(|route| route.iter().map(|point| point * scale).collect()),
                ..Spawn::new(id, 1, Place::At(marked.at * scale))
            };
            spawns.push(Entry::new(0, Action::Spawn(spawn)));
        }
        self.level.tiles = map.tiles.map(Arc::new);
        self.level.report = map.report.map(Arc::new);
        let arena = Arena {
            size,
            cell,
            cells: Arc::new(map.cells),
            shapes: Arc::new(TerrainShapes::of_map(map.shapes)),
            start: map.start.map(|start| Start {
                position: start.position * cell,
                ..start
            }),
            ..Arena::default()
        };
        Ok((arena, spawns))
    }

    pub fn set_start(&mut self, position: Vec2) {
        let heading = self.level.arena.start.and_then(|start| start.heading);
        self.level.arena.start = Some(Start { position, heading });
        self.level.start = Some(position);
        self.level.is_start_guessed = false;
    }

    /// Redraws a map that is in the scene's text. Any other is painted over by the script.
    pub(super) fn paint(&mut self, cells: &[UVec2], wall: bool) -> Result<(), ActionError> {
        let mut stage = self.stage();
        stage.perform(&Action::Paint {
            cells: cells.to_vec(),
            wall,
        })?;
        if let Some(rows) = self.redrawn(cells, wall) {
            self.level.map = rows;
            self.set_stage(stage);
        } else {
            self.paint_in_script(cells, wall);
        }
        Ok(())
    }

    fn redrawn(&self, cells: &[UVec2], wall: bool) -> Option<MapSource> {
        // The script's paint would cover a change under it, and a legend may have taken the
        // letters.
        let is_paint = |entry: &Entry| matches!(*entry.action, Action::Paint { .. });
        let is_in_legend =
            |letter: char| self.legend_entry(letter.encode_utf8(&mut [0; 4])).is_some();
        // The pit and the start depend on the map's walls, and are not worked out for each stroke.
        let has_borders = BORDERS.iter().any(|name| self.legend_entry(name).is_some());
        if "#.01".contains(is_in_legend)
            || has_borders
            || self.level.is_start_guessed
            || self.level.script.iter().any(is_paint)
        {
            return None;
        }
        let mut drawing = Drawing::of(&self.level.map)?;
        for cell in cells {
            let row = drawing.rows.get_mut(cell.y as usize)?;
            row.resize(row.len().max(cell.x as usize + 1), drawing.floor);
            let letter = &mut row[cell.x as usize];
            let is_start = "NESW".contains(*letter);
            if is_start || is_in_legend(*letter) {
                return None;
            }
            if grid::is_wall(*letter) != wall {
                *letter = if wall { drawing.wall } else { drawing.floor };
            }
        }
        Some(drawing.finish())
    }

    /// However many strokes it takes, each cell is listed once, and only if it has changed.
    fn paint_in_script(&mut self, cells: &[UVec2], wall: bool) {
        let is_new = |entry: &&mut Entry| entry.tick == 0 && entry.table.is_none();
        let painted: HashSet<UVec2> = cells.iter().copied().collect();
        for entry in self.level.script.entries_mut().iter_mut().filter(is_new) {
            if entry.spawn().is_none()
                && let Action::Paint { cells, .. } = Arc::make_mut(&mut entry.action)
            {
                cells.retain(|cell| !painted.contains(cell));
            }
        }
        self.level.script.remove(|entry| {
            entry.table.is_none()
                && matches!(&*entry.action, Action::Paint { cells, .. } if cells.is_empty())
        });

        let before = self.painted_stage().arena;
        let mut changed = cells.to_vec();
        changed.retain(|cell| before.is_wall(cell.as_ivec2()) != wall);
        let last = self.level.script.entries_mut().iter_mut().rfind(is_new);
        match last.map(|entry| Arc::make_mut(&mut entry.action)) {
            Some(Action::Paint { cells, wall: own }) if *own == wall => cells.extend(changed),
            _ if changed.is_empty() => {}
            _ => self.level.script.push(Entry::new(
                0,
                Action::Paint {
                    cells: changed,
                    wall,
                },
            )),
        }
    }

    /// A map grows or is cut at its top and its right, so that everything stays where it is. The
    /// map must be imported again afterwards.
    pub(super) fn resize(&mut self, size: Vec2) -> Result<(), SceneError> {
        if self.level.map == MapSource::None {
            self.settings.size = size;
            return Ok(());
        }
        let refusal = "its map sets the size; change that in the map's own editor";
        let mut drawing = Drawing::of(&self.level.map).ok_or(SceneError::new("", refusal))?;
        let cells = (size / self.level.arena.cell)
            .round()
            .max(Vec2::ONE)
            .as_u64vec2();
        let cells = check_size(cells.x, cells.y).map_err(|error| SceneError::new("", error))?;
        drawing.rows.resize(cells.y as usize, Vec::new());
        let width = self.level.arena.cells.size().x as usize;
        for (height, row) in drawing.rows.iter_mut().enumerate() {
            // The ground goes on into the new part, and so does any wall that spanned the map.
            let is_wall = |letter: &char| grid::is_wall(*letter);
            let reaches_edge = row.len() == width && row.last().is_some_and(is_wall);
            let goes_on = reaches_edge && (height == 0 || row.iter().all(is_wall));
            let letter = if goes_on { drawing.wall } else { drawing.floor };
            row.resize(cells.x as usize, letter);
        }
        self.level.map = drawing.finish();
        self.settings.size = Settings::default().size;
        Ok(())
    }
}

/// A map in the scene's text that has one letter for each cell.
struct Drawing {
    /// The bottom row comes first, as in the arena.
    rows: Vec<Vec<char>>,
    floor: char,
    wall: char,
}

impl Drawing {
    fn of(map: &MapSource) -> Option<Self> {
        let MapSource::Rows(text) = map else {
            return None;
        };
        let lines = text
            .trim_end()
            .lines()
            .skip_while(|row| row.trim().is_empty());
        let mut rows: Vec<Vec<char>> = lines.map(|row| row.chars().collect()).collect();
        rows.reverse();
        grid::is_redrawable(text).then_some(Self {
            rows,
            floor: if text.contains('0') { '0' } else { '.' },
            wall: if text.contains('1') { '1' } else { '#' },
        })
    }

    fn finish(self) -> MapSource {
        let letters = self
            .rows
            .iter()
            .rev()
            .flat_map(|row| row.iter().chain(&['\n']));
        MapSource::Rows(letters.collect::<String>().into())
    }
}
