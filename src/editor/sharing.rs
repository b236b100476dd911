//! Handing the scene or the run to somebody else: as a link, a bundle, or a page of its own.

use std::path::Path;

use bevy::prelude::*;

use super::WindowOptions;
use super::document::Document;
use super::editor::EditorState;
use super::platform;
use super::question::Question;
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::share::link;
use crate::scene::share::packing::PackedFile;
use crate::timeline::Timeline;
use crate::timeline::save::EarlierRun;
use crate::timeline::tuning::Bodies;

/// The store's entry for the address that was last typed.
const PAGE_ENTRY: &str = "page.txt";
/// Characters beyond which chat programs begin to cut a link short.
const LONG_LINK: usize = 4_000;

#[derive(Clone, Copy, PartialEq)]
pub enum SharedPart {
    /// As it was opened or last saved.
    Untouched,
    Tuned,
    WholeRun,
    /// The run that a restart has put aside.
    EarlierRun,
}

#[derive(Clone)]
pub struct Sharing {
    pub part: SharedPart,
    pub is_play_only: bool,
    /// The address that a link begins with.
    pub page: String,
    /// The files that would leave, with the part that they were listed for.
    listed: Option<(SharedPart, Result<Vec<PackedFile>, SceneError>)>,
}

/// Keeps the list in the dialog in step with its choice. Making the list reads the scene, which no widget may do.
pub fn list_files(world: &mut World) {
    let Some(Question::Share(sharing)) = &world.resource::<EditorState>().question else {
        return;
    };
    if sharing.files().is_some() {
        return;
    }
    let files = sharing.scene(world).map(|scene| scene.packing_list());
    let listed = Sharing {
        listed: Some((sharing.part, files)),
        ..sharing.clone()
    };
    world.resource_mut::<EditorState>().question = Some(Question::Share(listed));
}

/// Straight after a restart, the run that a player means is the one before it.
fn played_run(world: &World) -> SharedPart {
    let timeline = world.resource::<Timeline>();
    let is_better = |earlier: EarlierRun| earlier.is_steered() || timeline.end() == 0;
    if !timeline.is_steered(world) && timeline.earlier_run().is_some_and(is_better) {
        SharedPart::EarlierRun
    } else {
        SharedPart::WholeRun
    }
}

impl Sharing {
    /// A player hands back their run, and a designer most often shares the scene.
    pub fn usual(world: &World, editor: &EditorState) -> Self {
        let typed = editor
            .store
            .read(PAGE_ENTRY)
            .ok()
            .filter(|_| !platform::IS_BROWSER);
        let part = if world.resource::<WindowOptions>().is_play_only {
            played_run(world)
        } else if editor.lesson.step > 0 || !editor.lesson.tries.is_empty() {
            // The sliders of a lesson that has been worked through stand at its answers.
            SharedPart::Untouched
        } else {
            SharedPart::Tuned
        };
        Self {
            part,
            is_play_only: false,
            page: typed.unwrap_or_else(platform::page_address),
            listed: None,
        }
    }

    /// What would be packed, with the scene itself first. `None` until it has been listed.
    pub fn files(&self) -> Option<&Result<Vec<PackedFile>, SceneError>> {
        self.listed
            .as_ref()
            .filter(|(part, _)| *part == self.part)
            .map(|(_, files)| files)
    }

    fn scene(&self, world: &World) -> Result<SceneFile, SceneError> {
        let timeline = world.resource::<Timeline>();
        match self.part {
            SharedPart::Untouched => Ok(world.resource::<Document>().on_disk.clone()),
            SharedPart::Tuned => timeline.tuned_scene(world, Bodies::AsPlaced),
            SharedPart::EarlierRun if let Some(run) = timeline.earlier_run() => run.recording(),
            SharedPart::WholeRun | SharedPart::EarlierRun => timeline.recording(world),
        }
    }

    pub fn copy_link(&self, world: &mut World) -> Result<(), SceneError> {
        let link = link::make(&self.scene(world)?, &self.page, self.is_play_only)?;
        platform::copy(world, &link);
        let mut editor = world.resource_mut::<EditorState>();
        let caution = if link.len() > LONG_LINK {
            " Some chat programs cut one so long; a bundle is safer."
        } else {
            ""
        };
        editor.notices.info(format!(
            "Copied a link of {} characters.{caution}",
            link.len()
        ));
        if !platform::IS_BROWSER && self.page != platform::page_address() {
            return editor.store.write(PAGE_ENTRY, &self.page);
        }
        editor.store.remove(PAGE_ENTRY);
        Ok(())
    }

    pub fn save_bundle(&self, world: &World, path: &Path) -> Result<(), SceneError> {
        self.scene(world)?.save_as_bundle(path)
    }

    pub fn export_page(&self, world: &mut World) -> Result<(), SceneError> {
        let scene = self.scene(world)?;
        platform::export_page(
            &scene.stem(),
            &link::unlimited(&scene, "", self.is_play_only)?,
        )?;
        world.resource_mut::<EditorState>().notices.info(format!(
            "Saving {}.html, which needs no network",
            scene.stem()
        ));
        Ok(())
    }
}
