//! Going from one of a game's levels to another.
//!
//! A document holds one level, and the file's text holds them all. So another level is opened by
//! writing the text, with every edit so far, and reading that again. The maps stay in memory.

use toml_edit::Item;

use super::document::roles::player_of;
use super::file::SceneFile;
use super::origin::Origin;
use super::read::{self, ReadOptions};
use super::syntax::tree;
use super::write::levels;
use crate::files::error::SceneError;
use crate::import::game::level_names;
use crate::sim::replay::Place;

/// A change of which level is open, or of which levels there are.
#[derive(Clone, Debug)]
pub enum LevelEdit {
    Open(String),
    Add,
    /// These two are about the open level.
    Rename(String),
    Remove,
}

impl LevelEdit {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Open(_) => "change the level",
            Self::Add => "add a level",
            Self::Rename(_) => "rename the level",
            Self::Remove => "remove the level",
        }
    }
}

/// A game as it is now, from which any of its levels can be opened.
pub struct LevelReader {
    text: String,
    origin: Origin,
    options: ReadOptions,
}

impl LevelReader {
    pub fn open(&self, name: &str) -> Result<SceneFile, SceneError> {
        let level = Some(name.to_owned()).filter(|name| !name.is_empty());
        let options = ReadOptions {
            level,
            ..self.options.clone()
        };
        // The text may be in no file, so its lines would mean nothing to the user.
        read::scene(&self.text, self.origin.clone(), &options).map_err(SceneError::without_scene)
    }

    fn edit(&mut self, change: impl FnOnce(&mut Item)) -> Result<(), SceneError> {
        let mut toml = tree::open(&self.text, &self.origin.name)?;
        change(toml.as_item_mut());
        self.text = tree::text(&toml, &self.text);
        Ok(())
    }
}

impl SceneFile {
    /// The names of the game's levels, in order. A scene with no map file and no levels has none.
    pub fn levels(&self) -> impl Iterator<Item = &str> {
        self.document.game.level_names()
    }

    /// The name of the level that the scene is at.
    pub fn level(&self) -> &str {
        &self.document.level.name
    }

    /// The same game at another of its [`levels`](Self::levels), ready for
    /// [`LoadLevel`](crate::LoadLevel). It reads no file.
    pub fn with_level(&self, name: &str) -> Result<Self, SceneError> {
        self.level_reader()?.open(name)
    }

    pub(crate) fn level_reader(&self) -> Result<LevelReader, SceneError> {
        let mut reader = LevelReader {
            text: self.without_recording().text()?,
            origin: self.origin.clone(),
            options: ReadOptions {
                makes_room: true,
                earlier: Some(self.document.clone()),
                ..ReadOptions::in_place_of(self)
            },
        };
        // A start is a place in the level that it was written for.
        if self.document.game.has_levels && self.document.level.start.is_some() {
            reader.edit(|root| {
                let own = ["level", self.level(), "start"];
                if tree::find(root, &own).is_none() {
                    tree::move_item(root, &["arena", "start"], &own);
                }
            })?;
        }
        Ok(reader)
    }

    pub(crate) fn with_levels_edited(&self, edit: &LevelEdit) -> Result<Self, SceneError> {
        let scene = match edit {
            LevelEdit::Open(name) => self.with_level(name)?,
            LevelEdit::Add => self.with_new_level()?,
            LevelEdit::Rename(name) => self.with_level_renamed(name.trim())?,
            LevelEdit::Remove => self.without_level()?,
        };
        scene.check_first_tick()?;
        Ok(scene)
    }

    fn with_new_level(&self) -> Result<Self, SceneError> {
        let mut scene = self.clone();
        let is_first = !scene.document.game.has_levels;
        // From now on the player begins wherever each level says.
        let player = player_of(&scene.document.kinds).map(|(id, _)| id);
        let own = scene
            .document
            .level
            .script
            .spawns()
            .find(|spawn| Some(spawn.kind) == player);
        if let Some(Place::At(position)) = own.map(|spawn| spawn.place).filter(|_| is_first) {
            scene.document.set_start(position);
            scene.document.place_player(Place::Start);
        }
        let mut numbers = (self.levels().count().max(1) + 1..).map(|number| number.to_string());
        let name = numbers
            .find(|name| self.levels().all(|own| own != name))
            .unwrap_or_default();
        let mut reader = scene.level_reader()?;
        reader.edit(|root| {
            if is_first {
                levels::make_game(root, &scene.document, self.levels().next().unwrap_or("1"));
            }
            levels::add(root, &scene.document, &name);
        })?;
        reader.open(&name)
    }

    fn with_level_renamed(&self, name: &str) -> Result<Self, SceneError> {
        if name.is_empty() || self.levels().any(|own| own == name) {
            return Err(SceneError::new(
                "",
                "a level needs a name of its own; type another",
            ));
        }
        let mut reader = self.level_reader()?;
        reader.edit(|root| levels::rename(root, |own| (own == self.level()).then_some(name)))?;
        reader.open(name)
    }

    fn without_level(&self) -> Result<Self, SceneError> {
        let game = &self.document.game;
        let listed = game.maps.names(false).position(|own| own == self.level());
        if listed.is_some() && game.maps.is_project {
            return Err(SceneError::new(
                "",
                "this level is part of the project; remove it in LDtk",
            ));
        }
        let others = self.levels().filter(|own| *own != self.level());
        let Some(next) = game.level_after(self.level()).or(others.last()) else {
            return Err(SceneError::new(
                "",
                "a game needs a level; add another first",
            ));
        };
        // A map's name may have been told apart only from the one that goes.
        let mut files = game.maps.files.clone();
        let mut old_names: Vec<&str> = game.maps.names(false).collect();
        if let Some(index) = listed {
            files.remove(index);
            old_names.remove(index);
        }
        let new_names = if game.maps.is_project {
            Vec::new()
        } else {
            level_names(&files)
        };
        let new_name =
            |name: &str| Some(&**new_names.get(old_names.iter().position(|own| *own == name)?)?);
        let mut reader = self.level_reader()?;
        reader.edit(|root| {
            levels::remove(root, &self.document, self.level(), listed);
            levels::rename(root, new_name);
        })?;
        reader.open(new_name(next).unwrap_or(next))
    }
}

/// A game's text, the same whichever of its levels is open, and without these other keys.
pub fn text_of_any_level(text: &str, without: &[&[&str]]) -> String {
    let Ok(mut toml) = tree::open(text, "") else {
        return text.to_owned();
    };
    let root = toml.as_item_mut();
    tree::set(root, &["arena", "level"], "".into());
    without.iter().for_each(|path| tree::remove(root, path));
    toml.to_string()
}
