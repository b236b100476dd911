//! Scenes that are kept in the store: unsaved work, and the page's copies of what it has saved.

mod autosave;
mod entry;
mod packer;
mod saved_copies;

use bevy::prelude::*;

pub use self::autosave::{Autosave, RecoveryChosen, recover, recovery_question};
pub use self::saved_copies::{SavedCopies, delete_copy_question, open_saved_copy};
use crate::editor::shell::Notices;
use crate::scene::{Origin, SceneFile};

pub fn plugin(app: &mut App) {
    app.add_plugins((packer::plugin, autosave::plugin, saved_copies::plugin));
}

pub fn start(world: &mut World, scene: &SceneFile) {
    world.insert_resource(packer::Packer::new(scene));
    world.insert_resource(Autosave::new(world.resource()));
}

pub fn offer_stored_work(world: &mut World, start: &Origin) {
    saved_copies::refresh_list(world);
    autosave::offer_orphans(world, start);
}

pub fn keep_copy_of_download(world: &mut World) {
    // The autosave is as large as the copy, and the store may have room for only one of them.
    world.resource_mut::<Autosave>().clear();
    let kept = saved_copies::keep(world);
    let mut notices = world.resource_mut::<Notices>();
    match kept {
        Ok(()) => notices.info("This browser keeps a copy too, in the File menu."),
        Err(error) => notices.error(format!(
            "The download is the only copy, so check that it has arrived. {error}"
        )),
    }
}
