//! Reads each of a scene's map files, by its format. One that cannot be read spoils no other.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::map;
use super::names::level_names;
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::level::{Level, LinkedFiles};
use crate::import::loader::{FileRole, Loader};
use crate::import::roles::naming_conventions::start_rank;
use crate::import::{godot, ldtk, tiled};
use crate::sim::params::suggest::is_same_word;

/// One level, before the legend has had its say.
#[derive(Clone)]
pub struct MapLevel {
    pub name: String,
    /// The names of the rooms that it was joined from.
    pub rooms: Vec<String>,
    pub path: PathBuf,
    pub content: Result<MapContent, SceneError>,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub enum MapContent {
    /// The legend decides how a text map is split, so it is kept as text.
    Grid(Arc<str>),
    Layered(Arc<Level>),
}

impl MapLevel {
    pub fn layered(&self) -> Option<&Arc<Level>> {
        match &self.content {
            Ok(MapContent::Layered(level)) => Some(level),
            _ => None,
        }
    }

    pub fn has_start(&self) -> bool {
        let mut objects = self.layered().into_iter().flat_map(|level| level.objects());
        objects.any(|object| start_rank(&object.class).is_some())
    }
}

pub struct MapReader<'a> {
    pub folder: &'a Path,
    pub loader: &'a mut Loader,
    /// An infinite map reaches as far as its objects, and not only its tiles.
    pub takes_in_objects: bool,
    /// This level is read first, in case the budget does not last for all.
    pub wanted: Option<&'a str>,
    pub godot: godot::Projects,
}

impl MapReader<'_> {
    /// Also returns whether the levels are those of one project.
    pub fn read(&mut self, files: &[String]) -> Result<(Vec<MapLevel>, bool), SceneError> {
        let paths: Vec<PathBuf> = files
            .iter()
            .map(|file| self.loader.locate(self.folder, file))
            .collect();
        let names = level_names(files);
        let path = match &paths[..] {
            [path] if !is_godot_scene(path) => path,
            _ => {
                let read = |reader: &mut Self, index: usize| reader.one_file(&paths[index]);
                return Ok((self.each(names, |index| &paths[index], read), false));
            }
        };
        let text = self.text_of(path)?;
        if !ldtk::is_project(&text, path) {
            return Ok((
                self.each(names, |_| path, |reader, _| reader.one_map(&text, path)),
                false,
            ));
        }
        let project = ldtk::Project::parse(&text, path, self.loader)?;
        self.loader.mark_used(path, FileRole::Linking);
        let read = |reader: &mut Self, index: usize| {
            let level = project.read(index, &mut LinkedFiles::new(path, reader.loader))?;
            Ok(MapContent::Layered(Arc::new(level)))
        };
        Ok((self.each(project.names(), |_| path, read), true))
    }

    fn each<'p>(
        &mut self,
        names: Vec<String>,
        path_of: impl Fn(usize) -> &'p PathBuf,
        read: impl Fn(&mut Self, usize) -> Result<MapContent, SceneError>,
    ) -> Vec<MapLevel> {
        let is_wanted =
            |name: &String| self.wanted.is_some_and(|wanted| is_same_word(name, wanted));
        let first = names.iter().position(is_wanted).unwrap_or(0);
        let mut order: Vec<(usize, String)> = names.into_iter().enumerate().collect();
        if let Some(until_first) = order.get_mut(..=first) {
            until_first.rotate_right(1);
        }
        let mut levels = Vec::new();
        for (index, name) in order {
            let path = path_of(index);
            let earlier_warnings = self.loader.warnings.len();
            let parsed = self.loader.budget.parsed_so_far();
            let mut content = read(self, index);
            self.loader.budget.free_parsed(parsed);
            // A level may be huge and empty. One of those is cheap, and a thousand are not.
            if let (Ok(MapContent::Layered(level)), false) = (&content, index == first) {
                let cells = level.bounds.size.element_product().into();
                let spent = self.loader.spend(ReadCost::Tiles, cells, path);
                content = spent
                    .and(self.loader.spend(ReadCost::Layers, 1, path))
                    .and(content);
            }
            let warnings = self.loader.warnings.split_off(earlier_warnings);
            levels.push(MapLevel {
                name,
                rooms: Vec::new(),
                path: path.clone(),
                content,
                warnings,
            });
        }
        if let Some(until_first) = levels.get_mut(..=first) {
            until_first.rotate_left(1);
        }
        levels
    }

    fn text_of(&mut self, path: &Path) -> Result<String, SceneError> {
        map::check_name(path)?;
        self.loader.read_text(path)
    }

    fn one_file(&mut self, path: &Path) -> Result<MapContent, SceneError> {
        if is_godot_scene(path) {
            let level = godot::read(&mut self.godot, &mut LinkedFiles::new(path, self.loader))?;
            return Ok(MapContent::Layered(Arc::new(level)));
        }
        let text = self.text_of(path)?;
        self.one_map(&text, path)
    }

    fn one_map(&mut self, text: &str, path: &Path) -> Result<MapContent, SceneError> {
        if !map::has_layers(path) {
            self.loader.mark_used(path, FileRole::Plain);
            return Ok(MapContent::Grid(text.into()));
        }
        if ldtk::is_project(text, path) {
            let message = "an LDtk project is a whole game; name it alone, and not in a list";
            return Err(SceneError::new(path.display(), message));
        }
        map::check_json_is_a_map(text, path)?;
        // It comes before its pictures, and so keeps its name when it is shared.
        let place = self.loader.used.len();
        let mut links = LinkedFiles::new(path, self.loader);
        let mut level = tiled::read(text, &mut links)?;
        if level.is_infinite && self.takes_in_objects {
            take_in_objects(&mut level, &mut links);
        }
        self.loader.mark_used(path, FileRole::Linking);
        self.loader.used[place..].rotate_right(1);
        Ok(MapContent::Layered(Arc::new(level)))
    }
}

fn is_godot_scene(path: &Path) -> bool {
    files::has_extension(path, &["tscn", "scn"])
}

fn take_in_objects(level: &mut Level, links: &mut LinkedFiles) {
    const TOO_FAR: &str = "an object is too far from the tiles to be in the arena; move it nearer";
    for object in level.layers.iter().flat_map(|layer| &layer.objects) {
        match level.bounds.including(object.shape.extent()) {
            Ok(wider) => level.bounds = wider,
            Err(_) => links.warn(TOO_FAR),
        }
    }
}
