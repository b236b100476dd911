//! The panel beside the arena: the scene's title and quick controls, the tabs, and the status.

use bevy::prelude::*;
use bevy_egui::egui::{Frame, Margin, Panel, RichText, ScrollArea, Ui};

use super::events::{SceneOpened, reset};
use super::key_names::KeyNames;
use super::notices::Notices;
use super::slots::{self, Slot, Tab, TabKind};
use crate::timeline::Timeline;
use crate::widgets::params;

/// In a panel with less height than this, the quick controls move into the home tab.
const SHORT: f32 = 560.0;
/// The share of the panel's height that the quick controls may take from an open tab.
const QUICK_CONTROLS_SHARE: f32 = 0.36;
/// The home tab of a short panel, when no feature has added one.
const MAIN_TAB: Tab = Tab {
    name: "Main",
    position: 0,
    kind: TabKind::Home,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<SidePanel>()
        .add_observer(reset::<SceneOpened, SidePanel>);
}

#[derive(Resource, Default)]
pub struct SidePanel {
    pub open_tab: Option<Tab>,
    pub is_hidden: bool,
    /// The window is wide enough for a detail to have a panel of its own.
    pub docks_detail: bool,
}

impl SidePanel {
    /// Whether more than the scene's quick controls is in view.
    pub(super) fn has_open_tab(&self) -> bool {
        self.open_tab.is_some_and(|tab| tab != MAIN_TAB)
    }
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.strong(text);
}

pub fn show(ui: &mut Ui, world: &mut World, tabs: &[Tab]) {
    let is_short = ui.available_height() < SHORT;
    if has_status(world) {
        let frame = Frame::NONE.inner_margin(Margin::symmetric(0, 6));
        let foot = Panel::bottom("status").resizable(false).frame(frame);
        foot.show(ui, |ui| status(ui, world));
    }
    params::with_stable_ids(ui, "side", |ui| {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            slots::show(ui, world, Slot::Title);
            ui.menu_button("File", |ui| slots::show(ui, world, Slot::FileMenu));
            slots::show(ui, world, Slot::TitleButtons);
        });
        slots::show(ui, world, Slot::UnderTitle);
        if is_short {
            show_short(ui, world, tabs);
        } else {
            show_tall(ui, world, tabs);
        }
    });
}

fn show_tall(ui: &mut Ui, world: &mut World, tabs: &[Tab]) {
    let height = ui.max_rect().height();
    ScrollArea::vertical()
        .id_salt("about")
        .max_height(90.0)
        .show(ui, |ui| about(ui, world));
    ui.separator();
    let has_quick_controls = ScrollArea::vertical()
        .id_salt("quick controls")
        .max_height(QUICK_CONTROLS_SHARE * height)
        .show(ui, |ui| quick_controls(ui, world));
    if has_quick_controls.inner {
        ui.separator();
    }
    let Some(tab) = tab_bar(ui, &mut world.resource_mut(), tabs) else {
        ui.weak("These tabs open everything else.");
        return;
    };
    tab_contents(ui, world, tab);
}

pub fn tab_contents(ui: &mut Ui, world: &mut World, tab: Tab) {
    slots::show(ui, world, Slot::TabHeader(tab));
    scroll_area(tab).show(ui, |ui| slots::show(ui, world, Slot::Tab(tab)));
}

fn show_short(ui: &mut Ui, world: &mut World, tabs: &[Tab]) {
    let mut tabs = tabs.to_vec();
    if tabs.iter().all(|tab| tab.kind != TabKind::Home) {
        tabs.insert(0, MAIN_TAB);
    }
    let tab = tab_bar(ui, &mut world.resource_mut(), &tabs).unwrap_or(MAIN_TAB);

    scroll_area(tab).show(ui, |ui| {
        if tab.kind == TabKind::Home && quick_controls(ui, world) && tab != MAIN_TAB {
            ui.separator();
        }
        slots::show(ui, world, Slot::TabHeader(tab));
        slots::show(ui, world, Slot::Tab(tab));
        ui.separator();
        about(ui, world);
    });
}

fn scroll_area(tab: Tab) -> ScrollArea {
    ScrollArea::vertical().id_salt(tab.name).auto_shrink(false)
}

/// Returns whether there were any to show.
fn quick_controls(ui: &mut Ui, world: &mut World) -> bool {
    let top = ui.cursor().top();
    slots::show(ui, world, Slot::QuickControls);
    ui.cursor().top() > top
}

fn about(ui: &mut Ui, world: &World) {
    let about = &*world.resource::<Timeline>().document().settings.about;
    if !about.is_empty() {
        ui.label(world.resource::<KeyNames>().fill_in(about));
    }
}

/// Returns the open tab. A click on the open tab folds it away again.
fn tab_bar(ui: &mut Ui, panel: &mut SidePanel, tabs: &[Tab]) -> Option<Tab> {
    let home = tabs.iter().copied().find(|tab| tab.kind == TabKind::Home);
    panel.open_tab = panel.open_tab.filter(|tab| tabs.contains(tab)).or(home);
    let size = if tabs.len() > 5 { 13.0 } else { 14.0 };
    ui.columns(tabs.len(), |columns| {
        for (ui, &tab) in columns.iter_mut().zip(tabs) {
            ui.spacing_mut().button_padding.x = 0.0;
            let is_open = panel.open_tab == Some(tab);
            let name = RichText::new(tab.name).size(size);
            let button = ui.vertical_centered_justified(|ui| ui.selectable_label(is_open, name));
            if button.inner.clicked() {
                panel.open_tab = if is_open { home } else { Some(tab) };
            }
        }
    });
    ui.separator();
    panel.open_tab
}

pub fn has_status(world: &mut World) -> bool {
    let notices = world.resource::<Notices>();
    let offers_warnings = !notices.warnings.is_empty() && !world.resource::<SidePanel>().is_hidden;
    !notices.shown.is_empty() || offers_warnings || !slots::is_empty(world, Slot::Status)
}

pub fn status(ui: &mut Ui, world: &mut World) {
    world.resource_mut::<Notices>().show(ui);
    slots::show(ui, world, Slot::Status);
    world.resource_mut::<Notices>().warnings_button(ui);
}
