//! The size of text, which is remembered, and never leaves the panels without room.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};

use crate::editor::shell::{RequestExt, Screen, Store, UiSet, WindowOptions};
use crate::widgets::params;

const ENTRY: &str = "text-size.txt";
const CHOICES: [(&str, f32); 3] = [("normal", 1.0), ("large", 1.25), ("projector", 1.5)];
/// The points that the panels need across and down.
const LEAST_ROOM: egui::Vec2 = egui::vec2(310.0, 300.0);

pub fn plugin(app: &mut App) {
    app.init_resource::<TextSize>()
        .add_systems(Startup, load)
        .add_systems(EguiPrimaryContextPass, apply.in_set(UiSet::Begin));
}

/// Both are egui's zoom factor.
#[derive(Resource)]
pub struct TextSize {
    wanted: f32,
    /// As much of it as this screen has room for.
    applied: f32,
}

impl Default for TextSize {
    fn default() -> Self {
        Self {
            wanted: 1.0,
            applied: 1.0,
        }
    }
}

impl TextSize {
    fn choose(&mut self, zoom: f32, commands: &mut Commands) {
        self.wanted = zoom;
        commands.request(move |world| world.resource::<Store>().write(ENTRY, &zoom.to_string()));
    }
}

fn load(mut size: ResMut<TextSize>, store: Res<Store>, options: Res<WindowOptions>) {
    let stored = store.read(ENTRY).ok().filter(|_| options.is_interactive());
    let zoom = stored.and_then(|text| text.trim().parse().ok());
    size.wanted = zoom
        .filter(|zoom| (0.2..=5.0).contains(zoom))
        .unwrap_or(1.0);
}

fn apply(mut size: ResMut<TextSize>, screen: Res<Screen>, mut commands: Commands) {
    let zoom = screen.context.zoom_factor();
    // egui changes it by itself for Ctrl with plus or minus.
    if zoom != size.applied {
        size.choose(zoom, &mut commands);
    }
    let room = screen.context.viewport_rect().size() * zoom / LEAST_ROOM;
    // The steps keep rounding from changing the size in every frame.
    let most = (room.min_elem() * 20.0 + 0.01).floor() / 20.0;
    size.applied = size.wanted.min(most.max(1.0));
    screen.context.set_zoom_factor(size.applied);
}

pub fn show_choices(InMut(ui): InMut<Ui>, mut size: ResMut<TextSize>, mut commands: Commands) {
    let help = "Larger text, for a projector. Ctrl and plus or minus does the same.";
    params::row(ui, "text size", help, |ui, _| {
        for (name, zoom) in CHOICES.into_iter().rev() {
            if ui.selectable_label(size.wanted == zoom, name).clicked() {
                size.choose(zoom, &mut commands);
            }
        }
    });
    if size.applied < size.wanted {
        ui.weak("This is as large as the screen has room for.");
    }
}
