//! The dialog that shares a scene or hands back a run.

use bevy::prelude::*;
use bevy_egui::egui::{Label, Response, RichText, ScrollArea, Ui};

use super::sharing::{SharedPart, Sharing};
use crate::editor::playback::{HAND_BACK, HandBackRun};
use crate::editor::shell::dialog::{self, Dialog};
use crate::editor::shell::{AddWidget, IS_BROWSER, RequestExt, Slot, WindowOptions};
use crate::files::error::SceneError;
use crate::render::palette::{ORANGE, YELLOW};
use crate::scene::share::packing::PackedFile;
use crate::timeline::Timeline;
use crate::widgets::hotspots::{self, Purpose, TextKind};
use crate::widgets::text::TextBox;

const COPY_LINK: &str = "Copy link";
const SAVE_BUNDLE: &str = "Save a bundle...";
const EXPORT_PAGE: &str = "Save as one HTML file";

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::ToolbarRight, share_button)
        .add_widget(Slot::Dialog, show_dialog)
        .add_observer(|_: On<HandBackRun>, mut commands: Commands| commands.request(open_dialog));
}

#[derive(Component)]
#[require(Dialog)]
struct ShareDialog {
    sharing: Sharing,
    /// The files that would leave, with the scene itself first.
    files: Result<Vec<PackedFile>, SceneError>,
}

fn share_button(InMut(ui): InMut<Ui>, options: Res<WindowOptions>, mut commands: Commands) {
    let button = if options.is_play_only {
        let help = "Send all that you have just played to whoever made this";
        ui.button(HAND_BACK).on_hover_text(help)
    } else {
        let help = "Copy a link to this scene, or save it with its maps and art";
        ui.button("Share").on_hover_text(help)
    };
    if button.clicked() {
        commands.request(open_dialog);
    }
}

fn open_dialog(world: &mut World) {
    reopen_dialog(world, Sharing::suggested(world));
}

fn reopen_dialog(world: &mut World, sharing: Sharing) {
    let files = sharing.scene(world).map(|scene| scene.packing_list());
    world.spawn(ShareDialog { sharing, files });
}

fn show_dialog(
    InMut(ui): InMut<Ui>,
    shown: Single<&mut ShareDialog>,
    timeline: Res<Timeline>,
    options: Res<WindowOptions>,
    mut commands: Commands,
) {
    let ShareDialog { sharing, files } = shown.into_inner().into_inner();
    let listed_part = sharing.part;
    if !options.is_play_only {
        share_choices(ui, sharing, &timeline);
    } else if !hand_back_choices(ui, sharing, &timeline) {
        if dialog::buttons(ui, &["Close"]).is_some() {
            dialog::close(&mut commands);
        }
        return;
    }
    if sharing.page.trim().is_empty() {
        ui.weak("This link names no page, so it is opened with File > Open a link.");
    }
    ui.separator();
    list_files(ui, files);
    let labels: &[&str] = if files.is_err() {
        &["Cancel"]
    } else if IS_BROWSER && !options.is_play_only {
        &[COPY_LINK, SAVE_BUNDLE, EXPORT_PAGE, "Cancel"]
    } else {
        &[COPY_LINK, SAVE_BUNDLE, "Cancel"]
    };
    let sharing = sharing.clone();
    let copies = |button: &Response| {
        if labels[0] == COPY_LINK {
            hotspots::add(button, Purpose::Copy);
        }
    };
    if let Some(clicked) = dialog::buttons_with_first(ui, labels, copies) {
        dialog::close(&mut commands);
        match clicked {
            COPY_LINK => commands.request(move |world| sharing.copy_link(world)),
            SAVE_BUNDLE => commands.request(move |world| sharing.save_bundle(world)),
            EXPORT_PAGE => commands.request(move |world| sharing.export_page(world)),
            _ => {}
        }
    } else if sharing.part != listed_part {
        // Another part may need other files, and nothing leaves before it has been listed.
        commands.request(|world| reopen_dialog(world, sharing));
    }
}

/// Returns whether there is a run to hand back.
fn hand_back_choices(ui: &mut Ui, sharing: &mut Sharing, timeline: &Timeline) -> bool {
    ui.heading(HAND_BACK);
    ui.label(
        "Send the link or the file to whoever made this game. They can watch your run, rewind it \
         and retune it.",
    );
    if timeline.end() == 0 && timeline.earlier_run().is_none() {
        let advice = "Nothing has been played yet. Play first, and then hand it back.";
        ui.colored_label(YELLOW, advice);
        return false;
    }
    let this_run = format!("This run: {:.1} s", timeline.seconds());
    run_choices(ui, &mut sharing.part, timeline, this_run);
    true
}

fn share_choices(ui: &mut Ui, sharing: &mut Sharing, timeline: &Timeline) {
    ui.heading("Share");
    let part = &mut sharing.part;
    let mut play_only = "Play only: the link opens the game, with no tools";
    if timeline.document().lesson.is_some() {
        play_only = "Play only: the link opens the arena, with no questions or sliders";
        let text = "The lesson, as it was opened or saved";
        ui.radio_value(part, SharedPart::Untouched, text);
    }
    ui.radio_value(part, SharedPart::Tuned, "The scene, as it is tuned now");
    let seconds = timeline.seconds();
    let this_run = format!("The whole run: {seconds:.1} s, to replay and retune");
    run_choices(ui, part, timeline, this_run);
    ui.checkbox(&mut sharing.is_play_only, play_only);
    if !IS_BROWSER {
        ui.add_space(4.0);
        let field = TextBox {
            hint: "The address of a wanderlab page",
            ..TextBox::new(ui, TextKind::Line)
        };
        field.edit(ui, &mut sharing.page);
    }
}

fn run_choices(ui: &mut Ui, part: &mut SharedPart, timeline: &Timeline, this_run: String) {
    ui.radio_value(part, SharedPart::WholeRun, this_run);
    if let Some(run) = timeline.earlier_run() {
        let text = format!("The run before the restart: {:.1} s", run.seconds());
        ui.radio_value(part, SharedPart::EarlierRun, text);
    }
}

/// Files from outside the scene's folder may be private, so they come first, with whole paths.
fn list_files(ui: &mut Ui, files: &Result<Vec<PackedFile>, SceneError>) {
    let files = match files.as_deref() {
        Err(error) => {
            ui.colored_label(ORANGE, error.to_string());
            return;
        }
        Ok([scene]) => {
            ui.label(format!(
                "It holds the scene's text alone, {}.",
                scene.size()
            ));
            return;
        }
        Ok(files) => files,
    };
    ui.label(format!("It holds these {} files:", files.len()));
    let (outside, inside): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_outside);
    if !outside.is_empty() {
        let count = outside.len();
        let verb = if count == 1 { "is" } else { "are" };
        let warning = format!(
            "{count} {verb} from outside the scene's folder. Check that you mean to send all of \
             this."
        );
        ui.colored_label(ORANGE, warning);
    }
    let height = (0.25 * ui.ctx().viewport_rect().height()).min(160.0);
    let list = ScrollArea::vertical().max_height(height);
    list.auto_shrink([false, true]).show(ui, |ui| {
        for file in outside {
            let text = format!("{}, {}", file.source.display(), file.size());
            ui.add(Label::new(RichText::new(text).color(ORANGE)).wrap());
        }
        for file in inside {
            let text = format!("{}, {}", file.name, file.size());
            ui.add(Label::new(RichText::new(text).weak()).wrap());
        }
    });
}
