//! What is to be shared, and the ways that it can leave.

use bevy::prelude::*;

use crate::editor::document::{self, OpenFile, Output};
use crate::editor::shell::{IS_BROWSER, Notices, Store, WindowOptions};
use crate::files::error::SceneError;
use crate::scene::SceneText;
use crate::scene::share::link;
use crate::timeline::Timeline;
use crate::timeline::recording::LoggedRun;

/// The store's entry for the page address that was last typed.
const PAGE_ENTRY: &str = "page.txt";
/// Chat programs begin to cut a link short at about this many characters.
const LONG_LINK: usize = 4_000;

/// The address of the wanderlab page that links lead to, unless the user types another.
#[derive(Resource)]
pub struct PageAddress(pub String);

impl Default for PageAddress {
    fn default() -> Self {
        Self(link::DEFAULT_PAGE.to_owned())
    }
}

/// Asks the platform to put this text on the clipboard.
#[derive(Event)]
pub struct CopyText {
    pub text: String,
    /// What to tell the user, once the text really is there.
    pub notice: String,
}

/// Asks the browser to download the whole page, with this link inside it.
#[derive(Event)]
#[cfg_attr(
    feature = "app",
    expect(dead_code, reason = "only a page has itself to export")
)]
pub struct ExportPage {
    pub name: String,
    pub link: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SharedPart {
    /// The scene as it was opened or last saved.
    Untouched,
    Tuned,
    WholeRun,
    /// The run before the last restart.
    EarlierRun,
}

#[derive(Clone)]
pub struct Sharing {
    pub part: SharedPart,
    pub is_play_only: bool,
    /// The address that a link begins with.
    pub page: String,
}

/// Straight after a restart, the run that a player means is the one before it.
fn played_run(world: &World) -> SharedPart {
    let timeline = world.resource::<Timeline>();
    let is_better = |earlier: LoggedRun| earlier.is_steered() || timeline.end() == 0;
    if !timeline.current_run(world).is_steered() && timeline.earlier_run().is_some_and(is_better) {
        SharedPart::EarlierRun
    } else {
        SharedPart::WholeRun
    }
}

impl Sharing {
    /// A player hands back their run, and a designer most often shares the scene.
    pub fn suggested(world: &World) -> Self {
        let part = if world.resource::<WindowOptions>().is_play_only {
            played_run(world)
        } else {
            SharedPart::Tuned
        };
        let page = match world.resource::<Store>().read(PAGE_ENTRY) {
            Ok(typed) if !IS_BROWSER => typed,
            _ => world.resource::<PageAddress>().0.clone(),
        };
        Self {
            part,
            is_play_only: false,
            page,
        }
    }

    pub fn scene(&self, world: &World) -> Result<SceneText, SceneError> {
        let timeline = world.resource::<Timeline>();
        let scene = match self.part {
            SharedPart::Untouched => world.resource::<OpenFile>().saved.clone(),
            SharedPart::Tuned => timeline.scene().clone(),
            SharedPart::EarlierRun if let Some(run) = timeline.earlier_run() => run.recording(),
            SharedPart::WholeRun | SharedPart::EarlierRun => timeline.recording(world),
        };
        scene.checked_text()
    }

    pub fn copy_link(&self, world: &mut World) -> Result<(), SceneError> {
        let link = link::make(&self.scene(world)?, &self.page, self.is_play_only)?;
        let mut notice = format!("Copied a link of {} characters.", link.len());
        if link.len() > LONG_LINK {
            notice += " Some chat programs cut one so long; a bundle is safer.";
        }
        world.trigger(CopyText { text: link, notice });
        let store = world.resource::<Store>();
        if self.page != world.resource::<PageAddress>().0 {
            return store.write(PAGE_ENTRY, &self.page);
        }
        store.remove(PAGE_ENTRY);
        Ok(())
    }

    pub fn save_bundle(self, world: &mut World) {
        let suffix = match self.part {
            SharedPart::WholeRun | SharedPart::EarlierRun => "-run",
            SharedPart::Untouched | SharedPart::Tuned => "",
        };
        let output = Output::new(move |world, path| {
            self.scene(world)?.save_as_bundle(path)?;
            document::note_written(world, path, "");
            document::note_recent(world, path);
            Ok(())
        });
        let title = "Save a bundle, with the maps and the art";
        output.ask_where(world, title, suffix, &["zip"]);
    }

    pub fn export_page(&self, world: &mut World) -> Result<(), SceneError> {
        let scene = self.scene(world)?;
        let name = scene.origin.stem();
        let link = link::unlimited(&scene, "", self.is_play_only)?;
        let notice = format!("Saving {name}.html, which needs no network");
        world.trigger(ExportPage { name, link });
        world.resource_mut::<Notices>().info(notice);
        Ok(())
    }
}
