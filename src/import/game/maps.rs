//! A scene's maps, held in memory so that a change of level or of legend reads no file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexSet;

use super::map;
use super::reading::{MapContent, MapLevel, MapReader};
use super::survey::Survey;
use super::{borders, doubts, rooms};
use crate::files::error::{Cause, SceneError};
use crate::import::gameplay::{self, Map, MapOptions, wall_layers};
use crate::import::grid::{self, DEFAULT_CELL};
use crate::import::loader::{Loader, UsedFile};

use crate::sim::params::suggest::{UnknownName, is_same_word};

#[derive(Default)]
pub struct Maps {
    /// As the scene writes them, relative to its folder.
    pub files: Vec<String>,
    /// Whether the levels are those of one LDtk project.
    pub is_project: bool,
    takes_in_objects: bool,
    apart: Vec<MapLevel>,
    joined: OnceLock<Vec<MapLevel>>,
    sources: Vec<PathBuf>,
    used: Vec<UsedFile>,
    /// The last survey, and what it was made with.
    survey: Mutex<Option<(MapOptions, Arc<Survey>)>>,
}

impl Maps {
    /// `earlier` is given back if it holds these same files, so that they are not read again.
    pub fn read(
        files: Vec<String>,
        takes_in_objects: bool,
        wanted: Option<&str>,
        earlier: Option<&Arc<Self>>,
        (folder, loader): (&Path, &mut Loader),
    ) -> Result<Arc<Self>, SceneError> {
        if let Some(earlier) = earlier.filter(|own| own.serves(&files, takes_in_objects, wanted)) {
            loader.sources.extend_from_slice(&earlier.sources);
            loader.used.extend_from_slice(&earlier.used);
            return Ok(earlier.clone());
        }
        let (first_source, first_used) = (loader.sources.len(), loader.used.len());
        let (apart, is_project) = MapReader {
            folder,
            loader,
            takes_in_objects,
            wanted,
            godot: Default::default(),
        }
        .read(&files)?;
        let sources: BTreeSet<PathBuf> = loader.sources.drain(first_source..).collect();
        loader.sources.extend(sources);
        Ok(Arc::new(Self {
            files,
            is_project,
            takes_in_objects,
            apart,
            sources: loader.sources[first_source..].to_vec(),
            used: loader.used[first_used..].to_vec(),
            ..Self::default()
        }))
    }

    fn serves(&self, files: &[String], takes_in_objects: bool, wanted: Option<&str>) -> bool {
        let wanted = wanted.and_then(|name| self.find(name, false));
        let error = wanted.and_then(|index| self.apart[index].content.as_ref().err());
        self.files == files
            && (self.takes_in_objects == takes_in_objects || !self.has_infinite_map())
            && error.is_none_or(|error| error.cause != Cause::OverReadBudget)
    }

    fn levels(&self, joins: bool) -> &[MapLevel] {
        if joins {
            self.joined.get_or_init(|| rooms::join(&self.apart))
        } else {
            &self.apart
        }
    }

    pub fn names(&self, joins: bool) -> impl Iterator<Item = &str> {
        self.levels(joins).iter().map(|level| level.name.as_str())
    }

    /// How many maps or rooms there are, before any are joined.
    pub fn room_count(&self) -> usize {
        self.apart.len()
    }

    pub fn has_layers(&self) -> bool {
        self.files
            .iter()
            .any(|file| map::has_layers(Path::new(file)))
    }

    pub fn has_grids(&self) -> bool {
        self.files
            .iter()
            .any(|file| !map::has_layers(Path::new(file)))
    }

    pub fn has_infinite_map(&self) -> bool {
        self.apart
            .iter()
            .filter_map(MapLevel::layered)
            .any(|level| level.is_infinite)
    }

    /// The rooms that can be walked to from the one with this index, that one included.
    pub fn rooms_joined_to(&self, room: usize) -> Vec<usize> {
        let mut groups = rooms::groups(&self.apart).into_iter();
        groups
            .find(|group| group.contains(&room))
            .unwrap_or_default()
    }

    pub fn has_adjoining_rooms(&self) -> bool {
        self.levels(true).len() < self.apart.len()
    }

    /// The level with this name, or else the one that it is a room of. The exact spelling is first.
    pub fn find(&self, name: &str, joins: bool) -> Option<usize> {
        let with = |is_it: &dyn Fn(&String) -> bool| {
            let mut levels = self.levels(joins).iter();
            levels.position(|level| is_it(&level.name) || level.rooms.iter().any(is_it))
        };
        with(&|own| own == name).or_else(|| with(&|own| is_same_word(own, name)))
    }

    /// The room of a project that has the start, or else the first level that can be read.
    pub fn first(&self, joins: bool) -> usize {
        let levels = self.levels(joins);
        let with_start = levels
            .iter()
            .position(|level| self.is_project && level.has_start());
        with_start
            .or_else(|| levels.iter().position(|level| level.content.is_ok()))
            .unwrap_or(0)
    }

    /// The width of a cell in the first map from a level editor.
    pub fn cell(&self) -> Option<f32> {
        Some(self.apart.iter().find_map(MapLevel::layered)?.bounds.cell.x)
    }

    /// The levels that cannot be read, each with why.
    pub fn unreadable(&self) -> impl Iterator<Item = (&str, &SceneError)> {
        self.apart
            .iter()
            .filter_map(|level| Some((&*level.name, level.content.as_ref().err()?)))
    }

    /// Refuses a name in `wall_layers` that no level has.
    pub fn check_layer(&self, name: &str) -> Result<(), UnknownName> {
        let levels = || self.apart.iter().filter_map(MapLevel::layered);
        if levels().next().is_none()
            || levels().any(|level| !wall_layers::named(&level.layers, name).is_empty())
        {
            return Ok(());
        }
        let known: IndexSet<&str> = levels()
            .flat_map(|level| &level.layers)
            .map(|layer| &*layer.name)
            .collect();
        Err(UnknownName::new("layer", name, known))
    }

    pub fn path_of(&self, index: usize, joins: bool) -> &Path {
        &self.levels(joins)[index].path
    }

    pub fn build(&self, index: usize, options: &MapOptions) -> Result<Map, SceneError> {
        let levels = self.levels(options.joins);
        let MapLevel {
            path,
            content,
            warnings,
            ..
        } = &levels[index];
        let mut map = match content.clone()? {
            MapContent::Grid(text) => {
                grid::read_file(&text, path, &options.legend_for(DEFAULT_CELL))?
            }
            MapContent::Layered(level) => {
                let mut map =
                    gameplay::build(&level, options).map_err(|error| error.in_file(path))?;
                for warning in &mut map.warnings {
                    *warning = format!("{}: {warning}", path.display());
                }
                doubts::raise(&mut map);
                map
            }
        };
        map.warnings.splice(..0, warnings.iter().cloned());
        let later_rooms = rooms::later_rooms(levels, index);
        borders::add_borders(&mut map, &options.legend, &later_rooms);
        Ok(map)
    }

    /// The one map at `path`, with all its warnings.
    #[cfg(test)]
    pub fn build_file(
        path: &Path,
        options: &MapOptions,
        loader: &mut Loader,
    ) -> Result<Map, SceneError> {
        let files = vec![path.display().to_string()];
        Self::read(files, false, None, None, (Path::new("."), loader))?.build(0, options)
    }

    pub fn survey(&self, options: &MapOptions) -> Arc<Survey> {
        let mut last = self.survey.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, survey)) = last.as_ref().filter(|(made_with, _)| made_with == options) {
            return survey.clone();
        }
        let levels = self.levels(options.joins);
        let mut survey = Survey::default();
        for index in 0..levels.len() {
            let map = self.build(index, options).ok();
            survey.add(map.as_ref(), &rooms::later_rooms(levels, index));
        }
        last.insert((options.clone(), Arc::new(survey))).1.clone()
    }
}
