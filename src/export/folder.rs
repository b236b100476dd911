//! Writing an export into a folder that may hold an earlier one, or the user's own files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::character::{Character, STAND_IN_KEY};
use super::project::Export;
use super::update::{self, Mismatch};
use crate::files::Files;
use crate::files::error::SceneError;
use crate::import::godot::overrides_of;

/// It lists a checksum of each file as it was exported. Godot shows no file that begins with a dot.
const RECORD: &str = ".wanderlab-export";

/// What to do with a file that the user has changed, where new numbers are not enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Changed {
    Ask,
    /// The old one is kept beside it.
    Replace,
}

/// What an export would do to a folder. Nothing is written until all of it is known.
pub struct Plan {
    files: Files,
    folder: PathBuf,
    changed: Changed,
    checksums: BTreeMap<String, u32>,
    /// In order, each with what to tell the user of it.
    writes: Vec<(String, Vec<u8>, &'static str)>,
    /// The changed files that stay as they are.
    kept: Vec<String>,
    /// A sentence for each number that a level of the user's will go on overriding.
    pub overridden: Vec<String>,
    /// A sentence for each file that stands in the way.
    pub conflicts: Vec<String>,
}

impl Plan {
    pub fn new(
        export: &Export,
        files: &Files,
        folder: &Path,
        changed: Changed,
    ) -> Result<Self, SceneError> {
        let (record, _) = files.read_text(&folder.join(RECORD)).unwrap_or_default();
        let entry = |line: &str| {
            let (checksum, name) = line.split_once(' ')?;
            Some((name.to_owned(), u32::from_str_radix(checksum, 16).ok()?))
        };
        let mut plan = Self {
            files: files.clone(),
            folder: folder.to_owned(),
            changed,
            checksums: record.lines().filter_map(entry).collect(),
            writes: Vec::new(),
            kept: Vec::new(),
            overridden: Vec::new(),
            conflicts: Vec::new(),
        };
        for character in &export.characters {
            plan.add_character(character)?;
        }
        for (name, text) in &export.others {
            match plan.users_own(name, text.as_bytes())? {
                Some(_) => plan.kept.push(name.clone()),
                None => plan.add_whole(name, text.as_bytes()),
            }
        }
        Ok(plan)
    }

    fn existing(&self, name: &str) -> Result<Option<Vec<u8>>, SceneError> {
        let path = self.folder.join(name);
        self.files
            .exists(&path)
            .then(|| self.files.read_bytes(&path))
            .transpose()
    }

    /// The file of this name, unless it is missing or just as we wrote it.
    fn users_own(&self, name: &str, new: &[u8]) -> Result<Option<Vec<u8>>, SceneError> {
        let is_ours =
            |old: &Vec<u8>| old == new || self.checksums.get(name) == Some(&rawzip::crc32(old));
        Ok(self.existing(name)?.filter(|old| !is_ours(old)))
    }

    fn add_whole(&mut self, name: &str, bytes: &[u8]) {
        self.checksums.insert(name.to_owned(), rawzip::crc32(bytes));
        self.writes.push((name.to_owned(), bytes.to_vec(), "wrote"));
    }

    fn add_character(&mut self, character: &Character) -> Result<(), SceneError> {
        let [script, scene, picture] =
            ["gd", "tscn", "png"].map(|ending| format!("{}.{ending}", character.stem));
        let as_text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap_or_default();
        let old_script = self.users_own(&script, character.script.as_bytes())?;
        let earlier_scene = self.existing(&scene)?.map(|own| as_text(&own));
        let has_own_art =
            |scene: &&String| scene.contains("AnimatedSprite2D") && !scene.contains(STAND_IN_KEY);
        let art_to_keep = earlier_scene
            .as_ref()
            .filter(has_own_art)
            .filter(|_| character.scene.contains(STAND_IN_KEY));
        let old_scene = self
            .users_own(&scene, character.scene.as_bytes())?
            .or(art_to_keep.map(|own| own.clone().into()));
        let new_script = old_script.as_ref().map(|old| {
            let text = update::script(&as_text(old), character)?;
            earlier_scene
                .iter()
                .try_for_each(|own| update::check_steering(own, character).map(drop))?;
            update::fit_together(&text, &character.scene).map(|()| text)
        });
        let new_scene = old_scene.as_ref().map(|old| {
            let text = update::scene(&as_text(old), character)?;
            update::fit_together(&character.script, &text).map(|()| text)
        });
        if earlier_scene.is_some() {
            self.note_overrides(&scene, character);
        }
        let keeps_scene = matches!(new_scene, Some(Ok(_)));
        self.add_text(&script, &character.script, old_script.zip(new_script));
        self.add_text(&scene, &character.scene, old_scene.zip(new_scene));
        let Some(bytes) = &character.picture else {
            return Ok(());
        };
        // A scene and its picture agree on where the frames are, so they stay or go together.
        let is_same_layout = self.checksums.get(&picture) == Some(&rawzip::crc32(bytes));
        match self.users_own(&picture, bytes)? {
            None if keeps_scene && !is_same_layout && self.existing(&picture)?.is_some() => {
                self.kept.push(picture)
            }
            None => self.add_whole(&picture, bytes),
            Some(_) if keeps_scene || is_same_layout => self.kept.push(picture),
            Some(old) => self.add_conflict(&picture, bytes, old, &Mismatch::Look),
        }
        Ok(())
    }

    fn note_overrides(&mut self, scene: &str, character: &Character) {
        let names: Vec<&str> = character.variables.iter().map(|own| &*own.name).collect();
        for (level, name) in overrides_of(&self.files, &self.folder.join(scene), &names) {
            let level = level.file_name().unwrap_or_default().display();
            self.overridden.push(format!("{level} has its own `{name}`, which goes on counting there; revert it in Godot's inspector"));
        }
    }

    fn add_text(
        &mut self,
        name: &str,
        new: &str,
        changed: Option<(Vec<u8>, Result<String, Mismatch>)>,
    ) {
        match changed {
            None => self.add_whole(name, new.as_bytes()),
            Some((old, Ok(updated))) if updated.as_bytes() == old => {
                self.kept.push(name.to_owned())
            }
            Some((_, Ok(updated))) => self.writes.push((
                name.to_owned(),
                updated.into(),
                "updated only the numbers in",
            )),
            Some((old, Err(mismatch))) => self.add_conflict(name, new.as_bytes(), old, &mismatch),
        }
    }

    fn add_conflict(&mut self, name: &str, new: &[u8], old: Vec<u8>, mismatch: &Mismatch) {
        if self.changed == Changed::Ask {
            return self
                .conflicts
                .push(format!("{name} holds your own work, and {mismatch}"));
        }
        let numbered = (2..).map(|number| format!("{name}.{number}.old"));
        let mut copies = std::iter::once(format!("{name}.old")).chain(numbered);
        let copy = copies.find(|copy| !self.files.exists(&self.folder.join(copy)));
        self.writes
            .push((copy.unwrap_or_default(), old, "kept your own file as"));
        self.add_whole(name, new);
    }

    /// Returns a line for each file. With any conflict, it writes nothing.
    pub fn carry_out(&self) -> Result<Vec<String>, SceneError> {
        if !self.conflicts.is_empty() {
            let message = format!(
                "{}. Nothing was written; choose another folder, or add --replace, which keeps a copy of each",
                self.conflicts.join(". ")
            );
            return Err(SceneError::new(self.folder.display(), message));
        }
        self.files.ensure_folder(&self.folder)?;
        let mut lines = Vec::new();
        for (name, bytes, verb) in &self.writes {
            self.files.write(&self.folder.join(name), bytes)?;
            lines.push(format!("{verb} {name}"));
        }
        lines.extend(self.kept.iter().map(|name| format!("left {name} as it is")));
        let entries = self
            .checksums
            .iter()
            .map(|(name, checksum)| format!("{checksum:08x} {name}\n"));
        self.files.write(
            &self.folder.join(RECORD),
            entries.collect::<String>().as_bytes(),
        )?;
        Ok(lines)
    }
}
