//! All that one export holds.

use std::collections::BTreeMap;

use super::character::Character;
use super::godot_text::{Names, quoted};
use super::level::{Level, WINDOW};
use super::variables::Surroundings;
use crate::files::Memory;
use crate::files::error::SceneError;
use crate::import::godot::PROJECT_FILE;
use crate::scene::SceneFile;
use crate::sim::character::Control;
use crate::sim::motion::Integrator;
use crate::sim::params::suggest::shortened;
use crate::sim::replay::Stage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Characters,
    /// With the open level and a project file, ready to play.
    Project,
}

pub struct Export {
    pub(super) characters: Vec<Character>,
    /// The level and the project file, by their names.
    pub(super) others: Vec<(String, String)>,
    /// A sentence for each thing that will be otherwise in Godot.
    pub left_out: Vec<String>,
}

impl Export {
    pub fn of(scene: &SceneFile, extent: Extent) -> Result<Self, SceneError> {
        let stage = scene.setup().opening_stage();
        let (around, has_other_water) = surroundings(scene, &stage)?;
        let mut names = Names::default();
        let mut characters = BTreeMap::new();
        let mut left_out = Vec::new();
        for (id, kind) in stage.kinds.iter() {
            let Some(control) = kind.get::<Control>() else {
                continue;
            };
            let character =
                Character::new(kind, control, names.for_text(&kind.name), scene, around);
            let name = shortened(&kind.name);
            left_out.extend(
                character
                    .left_out
                    .iter()
                    .map(|own| format!("`{name}`: {own}")),
            );
            characters.insert(id, character);
        }
        if characters.is_empty() {
            let message = "no kind has `control`, so there is no character to export; give one `control = {}`";
            return Err(SceneError::new(&scene.origin.name, message));
        }
        let remarks = [
            (
                !stage.rules.0.is_empty() || stage.goal.is_some(),
                "rules, such as hazards, springs and exits, are not exported",
            ),
            (has_other_water, "all water is like the first in Godot"),
            (
                stage.integrator != Integrator::Exact,
                "the script follows the `exact` integrator",
            ),
            (
                stage.disabled != Default::default(),
                "systems that are switched off are on in Godot",
            ),
        ];
        left_out.extend(
            remarks
                .into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, own)| own.to_owned()),
        );
        let mut others = Vec::new();
        if extent == Extent::Project {
            let stems = characters
                .iter()
                .map(|(id, own)| (*id, &*own.stem))
                .collect();
            let level = Level::new(scene, &stems);
            left_out.extend(
                level
                    .left_out
                    .iter()
                    .map(|own| format!("the level is exported without {own}")),
            );
            let name = names.for_text("level") + ".tscn";
            others.push((PROJECT_FILE.to_owned(), project_file(scene, &name)));
            others.push((name, level.scene));
        }
        Ok(Self {
            characters: characters.into_values().collect(),
            others,
            left_out,
        })
    }

    /// Each file's name and content.
    pub fn files(&self) -> Vec<(String, &[u8])> {
        let mut files = Vec::new();
        for Character {
            stem,
            script,
            scene,
            picture,
            ..
        } in &self.characters
        {
            files.push((format!("{stem}.gd"), script.as_bytes()));
            files.push((format!("{stem}.tscn"), scene.as_bytes()));
            files.extend(
                picture
                    .as_deref()
                    .map(|bytes| (format!("{stem}.png"), bytes)),
            );
        }
        files.extend(
            self.others
                .iter()
                .map(|(name, text)| (name.clone(), text.as_bytes())),
        );
        files
    }

    pub fn in_memory(&self) -> Memory {
        let memory = Memory::default();
        for (name, bytes) in self.files() {
            memory.put(name.as_ref(), bytes);
        }
        memory
    }
}

/// Of all the game's levels. Also tells whether some water differs from the first.
fn surroundings(scene: &SceneFile, stage: &Stage) -> Result<(Surroundings, bool), SceneError> {
    let reader = scene
        .document
        .game
        .has_levels
        .then(|| scene.level_reader())
        .transpose()?;
    let others = scene.levels().filter(|name| *name != scene.level());
    let others = others.filter_map(|name| Some(reader.as_ref()?.open(name).ok()?.document.stage()));
    let (mut around, mut has_other_water) = (Surroundings::default(), false);
    for stage in std::iter::once(stage.clone()).chain(others) {
        for zone in stage.zones() {
            around.has_ladders |= zone.ladder;
            if zone.medium.can_swim {
                has_other_water |= *around.water.get_or_insert(zone.medium) != zone.medium;
            }
        }
    }
    Ok((around, has_other_water))
}

fn project_file(scene: &SceneFile, level: &str) -> String {
    format!(
        "config_version=5\n\n\
         [application]\n\nconfig/name={}\nrun/main_scene=\"res://{level}\"\n\n\
         [display]\n\nwindow/size/viewport_width={}\nwindow/size/viewport_height={}\n\
         window/stretch/mode=\"canvas_items\"\n\n\
         [physics]\n\ncommon/physics_ticks_per_second={}\n\n\
         [rendering]\n\nrenderer/rendering_method=\"gl_compatibility\"\n\
         environment/defaults/default_clear_color=Color(0.09, 0.1, 0.13, 1)\n",
        quoted(&shortened(&scene.title())),
        WINDOW.x,
        WINDOW.y,
        scene.document.settings.tick_rate.round(),
    )
}
