//! Handing the scene or the run to somebody else: as a link, a bundle, or a page of its own.

use std::path::Path;

use bevy::prelude::*;

use super::WindowOptions;
use super::document::Document;
use super::editor::EditorState;
use super::platform;
use crate::scene::SceneFile;
use crate::scene::error::SceneError;
use crate::scene::share::link;
use crate::timeline::Timeline;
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
}

#[derive(Clone)]
pub struct Sharing {
    pub part: SharedPart,
    pub is_play_only: bool,
    /// The address that a link begins with.
    pub page: String,
}

impl Sharing {
    /// A player hands back their run, and a designer most often shares the scene.
    pub fn usual(world: &World, editor: &EditorState) -> Self {
        let typed = editor.store.read(PAGE_ENTRY).ok().filter(|_| !platform::IS_BROWSER);
        let part = if world.resource::<WindowOptions>().is_play_only {
            SharedPart::WholeRun
        } else if editor.lesson.step > 0 || !editor.lesson.tries.is_empty() {
            // The sliders of a lesson that has been worked through stand at its answers.
            SharedPart::Untouched
        } else {
            SharedPart::Tuned
        };
        Self { part, is_play_only: false, page: typed.unwrap_or_else(platform::page_address) }
    }

    fn scene(&self, world: &World) -> Result<SceneFile, SceneError> {
        let timeline = world.resource::<Timeline>();
        match self.part {
            SharedPart::Untouched => Ok(world.resource::<Document>().on_disk.clone()),
            SharedPart::Tuned => timeline.tuned_scene(world, Bodies::AsPlaced),
            SharedPart::WholeRun => timeline.recording(world),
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
        editor.notices.info(format!("Copied a link of {} characters.{caution}", link.len()));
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
        platform::export_page(&scene.stem(), &link::unlimited(&scene, "", self.is_play_only)?)?;
        world
            .resource_mut::<EditorState>()
            .notices
            .info(format!("Saving {}.html, which needs no network", scene.stem()));
        Ok(())
    }
}
