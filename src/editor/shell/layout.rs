//! Where the panels go, in a window of any shape. The arena always keeps the larger part.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{
    Align, Align2, Color32, Frame, Label, LayerId, Layout, Panel, RichText, ScrollArea, Sense,
    Shape, Ui, UiBuilder,
};

use super::key_names::KeyNames;
use super::options::WindowOptions;
use super::schedule::UiSet;
use super::screen::{self, ArenaWidget, NARROW, Screen};
use super::side_panel::{self, SidePanel};
use super::slots::{self, Slot, Tab, TabKind};
use crate::timeline::Timeline;
use crate::widgets::params;

const PANEL_WIDTH: f32 = 300.0;
/// With less width than this beside the side panel, the detail panel becomes one of its tabs.
const ROOM_TO_DOCK: f32 = 760.0;
/// The share of an upright phone's height that the side panel takes, at first and with a tab open.
const SHEET_SHARES: [f32; 2] = [0.39, 0.46];

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, lay_out.in_set(UiSet::Panels));
}

/// It takes the whole world because it runs other systems, as a schedule does.
fn lay_out(world: &mut World) {
    let context = world.resource::<Screen>().context.clone();
    let root = UiBuilder::new()
        .layer_id(LayerId::background())
        .max_rect(context.viewport_rect());
    let mut root = Ui::new(context.clone(), "window".into(), root);

    let mut backdrop = None;
    if world.resource::<WindowOptions>().is_play_only {
        world.resource_mut::<SidePanel>().is_hidden = true;
        let panel = Panel::top("play").resizable(false);
        panel.show(&mut root, |ui| play_only_toolbar(ui, world));
    } else if root.available_width() >= PANEL_WIDTH && root.available_height() > 200.0 {
        backdrop = Some(root.painter().add(Shape::Noop));
        panels(&mut root, world);
    }

    slots::show(&mut root, world, Slot::AroundArena);

    let response = root.allocate_rect(root.available_rect_before_wrap(), Sense::click_and_drag());
    let arena = ArenaWidget { response, backdrop };
    if world.resource::<SidePanel>().is_hidden && side_panel::has_status(world) {
        let area = arena.area("status", Align2::LEFT_BOTTOM, 0.0);
        screen::show_card(&context, area, |ui| {
            ui.set_max_width(290.0);
            side_panel::status(ui, world);
        });
    }
    world.insert_resource(arena);
}

fn panels(root: &mut Ui, world: &mut World) {
    let size = root.available_size();
    let frame = Frame::side_top_panel(root.style()).fill(Color32::TRANSPARENT);
    let fixed = |panel: Panel| panel.resizable(false).frame(frame);
    let is_upright = size.x < NARROW && size.y > size.x;
    let is_hidden = world.resource::<SidePanel>().is_hidden;
    let width_beside = if is_hidden || is_upright {
        size.x
    } else {
        size.x - PANEL_WIDTH
    };
    let docks_detail = width_beside >= ROOM_TO_DOCK;
    world.resource_mut::<SidePanel>().docks_detail = docks_detail;

    // Only the first of the details is shown.
    let is_detail = |tab: &Tab| matches!(tab.kind, TabKind::Detail(_));
    let (details, mut tabs): (Vec<Tab>, Vec<Tab>) =
        slots::tabs(world).into_iter().partition(is_detail);
    let mut detail = details.first().copied();
    if !docks_detail {
        tabs.extend(detail.take());
    }

    fixed(Panel::bottom("transport")).show(root, |ui| slots::show(ui, world, Slot::BottomBar));
    if !is_hidden {
        let panel = if is_upright {
            let has_open_tab = world.resource::<SidePanel>().has_open_tab();
            Panel::bottom("sheet").exact_size(SHEET_SHARES[usize::from(has_open_tab)] * size.y)
        } else {
            Panel::left("side").exact_size(PANEL_WIDTH)
        };
        fixed(panel).show(root, |ui| side_panel::show(ui, world, &tabs));
    }
    if let Some(tab) = detail
        && let TabKind::Detail(width) = tab.kind
    {
        let panel = Panel::right(tab.name).exact_size(width);
        fixed(panel).show(root, |ui| side_panel::tab_contents(ui, world, tab));
    }
    fixed(Panel::top("tools")).show(root, |ui| toolbar(ui, world, is_upright));
}

fn toolbar(ui: &mut Ui, world: &mut World, is_upright: bool) {
    if is_upright {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 4.0;
    }
    ui.horizontal(|ui| {
        let mut side_panel = world.resource_mut::<SidePanel>();
        let (arrow, help) = match (side_panel.is_hidden, is_upright) {
            (true, false) => ("▸", "Show the panel"),
            (true, true) => ("▴", "Show the panel"),
            (false, false) => ("◂", "Hide the panel, for a larger arena"),
            (false, true) => ("▾", "Hide the panel, for a larger arena"),
        };
        side_panel.is_hidden ^= ui.button(arrow).on_hover_text(help).clicked();
        slots::show(ui, world, Slot::Toolbar);
        params::from_the_right(ui, |ui| {
            slots::show(ui, world, Slot::ToolbarRight);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                slots::show(ui, world, Slot::ToolbarHint);
            });
        });
    });
    slots::show(ui, world, Slot::UnderToolbar);
}

fn play_only_toolbar(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        slots::show(ui, world, Slot::PlayOnlyToolbar);
        params::from_the_right(ui, |ui| {
            slots::show(ui, world, Slot::ToolbarRight);
            let title = world.resource::<Timeline>().scene().title();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(title).strong()).truncate())
            });
        });
    });
    let about = &*world.resource::<Timeline>().document().settings.about;
    if !about.is_empty() {
        let area = ScrollArea::vertical().max_height(52.0);
        area.show(ui, |ui| {
            ui.weak(world.resource::<KeyNames>().fill_in(about))
        });
    }
}
