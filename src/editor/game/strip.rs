//! The strip of levels above the arena, and the keys that go from one to the next.

use bevy::prelude::*;
use bevy_egui::egui::scroll_area::ScrollBarVisibility;
use bevy_egui::egui::{Button, ScrollArea, Ui};

use super::checking::Checks;
use super::panel::{GamePanel, Page};
use super::table;
use crate::editor::document;
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::playback::NextLevel;
use crate::editor::shell::{AddWidget, RequestExt, SidePanel, Slot};
use crate::files::error::SceneError;
use crate::scene::LevelEdit;
use crate::sim::params::suggest::shortened;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let next = Shortcut::unreserved(KeyCode::KeyN).also_in_play_only();
    let previous = Shortcut::unreserved(KeyCode::KeyB).also_in_play_only();
    app.add_widget_if(Slot::UnderToolbar, show_strip, has_levels)
        .add_shortcut(next, |mut commands: Commands| commands.trigger(NextLevel))
        .add_shortcut(previous, |mut commands: Commands| {
            commands.request(|world| step(world, -1))
        })
        .add_key_help("N, B", "The next level, the one before")
        .add_observer(|_: On<NextLevel>, mut commands: Commands| {
            commands.request(|world| step(world, 1))
        });
}

fn has_levels(timeline: Res<Timeline>) -> bool {
    timeline.document().game.has_levels
}

fn step(world: &mut World, by: isize) -> Result<(), SceneError> {
    let scene = world.resource::<Timeline>().scene();
    let index = scene.levels().position(|name| name == scene.level());
    let name = index.and_then(|index| scene.levels().nth(index.checked_add_signed(by)?));
    match name.map(str::to_owned) {
        Some(name) => table::go_to(world, &name),
        None => Ok(()),
    }
}

fn show_strip(
    InMut(ui): InMut<Ui>,
    timeline: Res<Timeline>,
    checks: Res<Checks>,
    (mut panel, mut side): (ResMut<GamePanel>, ResMut<SidePanel>),
    mut shown: Local<String>,
    mut commands: Commands,
) {
    let scene = timeline.scene();
    let rows = checks.current(&timeline);
    ui.horizontal(|ui| {
        let is_open = panel.page == Some(Page::Levels);
        let button = ui.add(Button::new("Levels").selected(is_open));
        if button
            .on_hover_text("Which levels can be won, as the game is now tuned")
            .clicked()
        {
            if is_open && side.docks_detail {
                panel.page = None;
            } else {
                panel.open(Page::Levels, &mut side);
            }
        }
        // The wheel moves it sideways, and its bar would cover the names.
        ui.style_mut().always_scroll_the_only_direction = true;
        let area =
            ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| {
            for (index, name) in scene.levels().enumerate() {
                let is_open = name == scene.level();
                let verdict = rows.get(index).and_then(|row| row.verdict.as_ref());
                let button =
                    ui.selectable_label(is_open, table::with_mark(ui, &shortened(name), verdict));
                if is_open && *shown != name {
                    name.clone_into(&mut shown);
                    button.scroll_to_me(None);
                }
                if button.clicked() && !is_open {
                    let edit = LevelEdit::Open(name.to_owned());
                    commands.request(move |world| document::edit_levels(world, &edit));
                }
            }
        });
    });
}
