//! Where the panels go, in a window of any shape. The arena always keeps the larger part.

use bevy::prelude::Entity;
use bevy_egui::egui::{self, Context, Panel, Ui};

use super::side::Tab;
use super::{
    UiFrame, arena, dialogs, help, inspector, legend, messages, play_only, shortcuts, side, theme,
    transport,
};
use crate::editor::view::gpu;
use crate::render::palette;
use crate::sim::body;

const PANEL_WIDTH: f32 = 300.0;
/// With less beside the left panel, the right one becomes a tab of it.
const ROOM_TO_DOCK: f32 = 760.0;
/// Below this width the left panel goes under the arena, as on a phone.
const NARROW: f32 = 620.0;

/// What the right panel is about.
#[derive(Clone, Copy)]
pub enum Detail {
    Body(u32, Entity),
    Legend,
}

impl Detail {
    fn wanted(frame: &UiFrame) -> Option<Self> {
        let id = frame
            .viewer
            .view
            .select
            .filter(|_| !frame.ui.tools.keeps_inspector_shut());
        let body = id.and_then(|id| Some(Self::Body(id, body::find(frame.world, id)?)));
        body.or(
            (frame.ui.shows_legend && frame.timeline.template().survey.is_some())
                .then_some(Self::Legend),
        )
    }

    pub fn show(self, ui: &mut Ui, frame: &mut UiFrame) {
        match (self, &frame.timeline.template().survey) {
            (Self::Body(id, body), _) => inspector::show(ui, frame, id, body),
            (Self::Legend, Some(survey)) => legend::show(ui, frame, survey),
            (Self::Legend, None) => {}
        }
    }
}

pub fn show(context: &Context, frame: &mut UiFrame) {
    if frame.ui.theme.replace(frame.editor.is_touched) != Some(frame.editor.is_touched) {
        theme::apply(context, frame.editor.is_touched);
    }
    shortcuts::listen(context, frame);
    frame.editor.notices.expire();
    let root = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let mut root = Ui::new(context.clone(), "window".into(), root);

    if frame.is_play_only() {
        frame.ui.hides_side = true;
        Panel::top("play")
            .resizable(false)
            .show(&mut root, |ui| play_only::strip(ui, frame));
    } else if root.available_width() >= PANEL_WIDTH && root.available_height() > 200.0 {
        let backdrop = root.painter().add(egui::Shape::Noop);
        panels(&mut root, frame);
        let fill = gpu::backdrop(
            context.viewport_rect(),
            root.available_rect_before_wrap(),
            palette::PANEL,
        );
        root.painter().set(backdrop, fill);
    }
    arena::show(&mut root, frame);
    help::show(context, frame);
    messages::list(context, frame);
    dialogs::show(context, frame);

    frame.editor.is_typing = context.text_edit_focused()
        || frame.editor.question.is_some()
        || frame.ui.help.is_listening();
}

fn panels(root: &mut Ui, frame: &mut UiFrame) {
    let (size, bare) = (
        root.available_size(),
        egui::Frame::side_top_panel(root.style()).fill(egui::Color32::TRANSPARENT),
    );
    let is_upright = size.x < NARROW && size.y > size.x;
    let beside = if frame.ui.hides_side || is_upright {
        size.x
    } else {
        size.x - PANEL_WIDTH
    };
    let (docked, in_tab) = if beside >= ROOM_TO_DOCK {
        (Detail::wanted(frame), None)
    } else {
        (None, Detail::wanted(frame))
    };
    if let Some(Detail::Body(id, _)) =
        in_tab.filter(|_| frame.ui.selected != frame.viewer.view.select)
    {
        (frame.ui.tab, frame.ui.selected) = (Tab::Detail, Some(id));
    }
    frame.ui.selected = frame
        .ui
        .selected
        .filter(|id| frame.viewer.view.select == Some(*id));

    Panel::bottom("transport")
        .resizable(false)
        .frame(bare)
        .show(root, |ui| transport::show(ui, frame));
    if !frame.ui.hides_side {
        let panel = if is_upright {
            Panel::bottom("sheet").exact_size(0.42 * size.y)
        } else {
            Panel::left("side").exact_size(PANEL_WIDTH)
        };
        panel
            .resizable(false)
            .frame(bare)
            .show(root, |ui| side::show(ui, frame, in_tab));
    }
    if let Some(detail) = docked {
        let (name, width) = if matches!(detail, Detail::Legend) {
            ("legend", 270.0)
        } else {
            ("inspector", PANEL_WIDTH)
        };
        Panel::right(name)
            .resizable(false)
            .frame(bare)
            .exact_size(width)
            .show(root, |ui| detail.show(ui, frame));
    }
    Panel::top("tools")
        .resizable(false)
        .frame(bare)
        .show(root, |ui| arena::toolbar(ui, frame));
}
