//! The panel beside the arena, with a page for the levels and one for the legend.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use crate::editor::build::LEVEL_TAB;
use crate::editor::document;
use crate::editor::shell::{
    AddWidget, RequestExt, SceneOpened, SidePanel, Slot, Tab, TabKind, WindowOptions,
};
use crate::render::palette::{INK, YELLOW};
use crate::scene::LevelEdit;
use crate::timeline::Timeline;
use crate::widgets::params;

pub const GAME_TAB: Tab = Tab {
    name: "Game",
    position: 60,
    kind: TabKind::Detail(320.0),
};

pub fn plugin(app: &mut App) {
    app.init_resource::<GamePanel>()
        .add_widget_if(Slot::TabHeader(GAME_TAB), show_header, is_open)
        .add_widget(Slot::Tab(LEVEL_TAB), buttons)
        .add_observer(open_for_new_game);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Levels,
    Legend,
}

#[derive(Resource, Default)]
pub struct GamePanel {
    /// `None` while the panel is closed.
    pub page: Option<Page>,
}

impl GamePanel {
    /// In a narrow window the panel is one of the side panel's tabs.
    pub fn open(&mut self, page: Page, side: &mut SidePanel) {
        self.page = Some(page);
        if !side.docks_detail {
            side.open_tab = Some(GAME_TAB);
        }
    }
}

fn is_open(panel: Res<GamePanel>) -> bool {
    panel.page.is_some()
}

/// A run condition that holds while the panel is open at this page.
pub fn shows(page: Page) -> impl Fn(Res<GamePanel>) -> bool + Clone {
    move |panel| panel.page == Some(page)
}

/// Guesses come first, because the table rests on them.
fn open_for_new_game(
    _: On<SceneOpened>,
    mut panel: ResMut<GamePanel>,
    timeline: Res<Timeline>,
    options: Res<WindowOptions>,
) {
    let document = timeline.document();
    let is_map_alone = timeline.scene().origin.is_map_alone;
    let has_layers = document.game.maps.has_layers();
    panel.page = if !options.is_interactive() || options.is_play_only {
        None
    } else if (is_map_alone || document.game.has_levels) && !document.guesses().is_empty() {
        Some(Page::Legend)
    } else if document.game.has_levels {
        Some(Page::Levels)
    } else {
        (is_map_alone && has_layers).then_some(Page::Legend)
    };
}

fn show_header(InMut(ui): InMut<Ui>, mut panel: ResMut<GamePanel>, timeline: Res<Timeline>) {
    let document = timeline.document();
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.selectable_value(
            &mut panel.page,
            Some(Page::Levels),
            RichText::new("Levels").size(15.0),
        );
        if !document.game.maps.files.is_empty() {
            let (text, color) = match document.guesses().len() {
                0 => ("Legend".to_owned(), INK),
                1 => ("Legend: 1 guess".to_owned(), YELLOW),
                count => (format!("Legend: {count} guesses"), YELLOW),
            };
            ui.selectable_value(
                &mut panel.page,
                Some(Page::Legend),
                RichText::new(text).size(15.0).color(color),
            );
        }
        if params::from_the_right(ui, |ui| ui.button("Close")).clicked() {
            panel.page = None;
        }
    });
    ui.separator();
}

fn buttons(
    InMut(ui): InMut<Ui>,
    timeline: Res<Timeline>,
    mut panel: ResMut<GamePanel>,
    mut side: ResMut<SidePanel>,
    mut commands: Commands,
) {
    let document = timeline.document();
    ui.horizontal(|ui| {
        let help = "What the maps' names and tiles are taken for.";
        if !document.game.maps.files.is_empty() && ui.button("Legend").on_hover_text(help).clicked()
        {
            panel.open(Page::Legend, &mut side);
        }
        let help = "Another level with the same kinds and rules, to draw here.";
        if document.lesson.is_none() && ui.button("Add a level").on_hover_text(help).clicked() {
            commands.request(|world| document::edit_levels(world, &LevelEdit::Add));
        }
    });
    ui.add_space(4.0);
}
