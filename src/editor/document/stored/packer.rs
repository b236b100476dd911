//! Turns the open scene into a [`StoredScene`], with all that it takes to open it again.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy::prelude::*;

use super::entry::StoredScene;
use crate::editor::document::scene_file::OpenFile;
use crate::editor::shell::SceneOpened;
use crate::files::error::SceneError;
use crate::files::{FileInfo, zip};
use crate::scene::share::bundle;
use crate::scene::{Origin, SceneFile};
use crate::sim::params::StateHasher;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    // The next scene's files may have the same names and sizes.
    app.add_observer(|_: On<SceneOpened>, mut packer: If<ResMut<Packer>>| packer.packed = None);
}

#[derive(Resource)]
pub struct Packer {
    /// A hash of the scene that this window or tab was started with.
    pub started_with: u64,
    /// Kept from one autosave to the next, because packing takes longer than a frame.
    packed: Option<PackedSources>,
}

struct PackedSources {
    versions: Vec<(PathBuf, Option<FileInfo>)>,
    folder: PathBuf,
    zip: String,
}

impl Packer {
    pub fn new(start: &SceneFile) -> Self {
        Self {
            started_with: StateHasher::default()
                .text(&start.text().unwrap_or_default())
                .finish(),
            packed: None,
        }
    }

    /// Packs the maps and the art, if they would not outlast the program where they are.
    fn pack(&mut self, origin: &Origin, sources: &[PathBuf]) -> Result<(), SceneError> {
        let version = |path: &PathBuf| (path.clone(), origin.files.info(path));
        let versions: Vec<_> = sources.iter().map(version).collect();
        self.packed.take_if(|packed| packed.versions != versions);
        if self.packed.is_none() && !origin.files.lasts() && !sources.is_empty() {
            let (contents, folder) = bundle::gather(&origin.files, &origin.folder, sources)?;
            let zip = zip::pack(&contents).map_err(|error| SceneError::new(&origin.name, error))?;
            self.packed = Some(PackedSources {
                versions,
                folder,
                zip: STANDARD.encode(zip),
            });
        }
        Ok(())
    }
}

/// A file goes by its absolute path, so that it is found again from any folder.
pub fn stored_name(origin: &Origin) -> String {
    let path = Path::new(&origin.name);
    let files = origin.outside().files;
    if files.lasts() && files.exists(origin.home().unwrap_or(path)) {
        files.absolute(path).display().to_string()
    } else {
        origin.name.clone()
    }
}

pub fn pack_scene(world: &mut World, text: String) -> Result<StoredScene, SceneError> {
    world.resource_scope(|world, mut packer: Mut<Packer>| {
        let scene = world.resource::<Timeline>().scene();
        // The text's paths start from the folder that it was opened in, even once it has been saved
        // elsewhere.
        let origin = &scene.origin;
        packer.pack(origin, &scene.all_sources())?;
        let file = &world.resource::<OpenFile>().origin;
        Ok(StoredScene {
            name: stored_name(file),
            folder: match &packer.packed {
                Some(packed) => packed.folder.clone(),
                None => origin.files.absolute(&origin.folder),
            },
            fingerprint: file.fingerprint,
            text,
            sources: packer.packed.as_ref().map(|packed| packed.zip.clone()),
            title: scene.title(),
            started_with: Some(packer.started_with),
        })
    })
}
