//! Choosing a file in the platform's own dialog, while the window goes on drawing.

use std::path::PathBuf;
use std::time::Duration;

use bevy::ecs::system::NonSendMarker;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use rfd::AsyncFileDialog;

use crate::editor::document::FileChoice;
use crate::editor::shell::{FrameSet, dialog};
use crate::files;

/// A desktop with no dialog answers as if it were cancelled, but sooner than anybody could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

pub fn plugin(app: &mut App) {
    app.add_systems(
        RunFixedMainLoop,
        (show, poll).chain().in_set(FrameSet::Poll),
    );
}

/// Its task gives the chosen path, and how long the dialog was up.
#[derive(Component)]
struct NativeDialog(Task<(Option<PathBuf>, Duration)>);

/// It runs on the main thread, where macOS wants its dialogs.
fn show(
    new: Single<(Entity, &FileChoice), Added<FileChoice>>,
    mut commands: Commands,
    _: NonSendMarker,
) {
    let (entity, choice) = *new;
    let path = choice.path();
    let dialog = AsyncFileDialog::new()
        .set_title(choice.title)
        .add_filter(choice.extensions.join(", "), &choice.extensions);
    let began = Instant::now();
    let answer = move |file: Option<rfd::FileHandle>| (file.map(PathBuf::from), began.elapsed());
    let task = if choice.is_for_saving && !choice.is_for_folder {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let dialog = dialog.set_directory(files::folder_of(&path));
        let picked = dialog.set_file_name(name).save_file();
        IoTaskPool::get().spawn(async move { answer(picked.await) })
    } else if choice.is_for_folder {
        let picked = dialog.set_directory(path).pick_folder();
        IoTaskPool::get().spawn(async move { answer(picked.await) })
    } else {
        let picked = dialog.set_directory(path).pick_file();
        IoTaskPool::get().spawn(async move { answer(picked.await) })
    };
    commands.entity(entity).insert(NativeDialog(task));
}

fn poll(open: Single<(Entity, &mut FileChoice, &mut NativeDialog)>, mut commands: Commands) {
    let (entity, mut choice, mut native) = open.into_inner();
    let Some((picked, shown_for)) = check_ready(&mut native.0) else {
        return;
    };
    if picked.is_none() && shown_for <= QUICKEST_CANCEL {
        choice.has_dialog = false;
        commands.entity(entity).remove::<NativeDialog>();
        return;
    }
    dialog::close(&mut commands);
    if let Some(path) = picked {
        // The platform's dialog has asked about replacing a file of that name.
        choice.choose(&mut commands, path, true);
    }
}
