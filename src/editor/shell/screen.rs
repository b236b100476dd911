//! The egui context that the window is drawn in, and the part of it that is left for the arena.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::layers::ShapeIdx;
use bevy_egui::egui::{
    self, Align2, Area, Context, CursorIcon, Frame, Id, PointerButton, Response, Sense, Shadow, Ui,
};

use super::schedule::UiSet;
use crate::widgets::hotspots::{self, Hotspot};

/// Points between a card and the edge of the arena.
const CARD_MARGIN: f32 = 8.0;

/// A window with less width or height than this is laid out as for a phone.
pub const NARROW: f32 = 620.0;
const LOW: f32 = 450.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Screen>().add_systems(
        EguiPrimaryContextPass,
        (
            begin_frame.in_set(UiSet::Begin),
            take_hotspots.in_set(UiSet::Finish),
        ),
    );
}

#[derive(Resource, Default)]
pub struct Screen {
    pub context: Context,
    /// The device is worked with fingers.
    pub is_touched: bool,
    /// A text box or a dialog has the keyboard.
    pub is_typing: bool,
    /// A box on screen takes any digit that is typed, so digits are not shortcuts.
    pub takes_digits: bool,
    /// Those of the last frame that was drawn.
    pub hotspots: Vec<Hotspot>,
}

impl Screen {
    pub fn is_small(&self) -> bool {
        let size = self.context.viewport_rect().size();
        size.x < NARROW || size.y < LOW
    }
}

fn begin_frame(mut screen: ResMut<Screen>) {
    screen.takes_digits = false;
}

fn take_hotspots(mut screen: ResMut<Screen>) {
    screen.hotspots = hotspots::take(&screen.context);
}

/// The space between the panels. It is a widget, so it never gets a drag that began on a slider.
#[derive(Resource)]
pub struct ArenaWidget {
    pub response: Response,
    /// A place in egui's list of shapes, under the panels, for their background.
    pub backdrop: Option<ShapeIdx>,
}

impl ArenaWidget {
    pub fn just_pressed(&self, button: PointerButton) -> bool {
        self.response
            .ctx
            .input(|input| input.pointer.button_pressed(button))
    }

    pub fn just_released(&self, button: PointerButton) -> bool {
        self.response
            .ctx
            .input(|input| input.pointer.button_released(button))
    }

    pub fn any_pressed(&self) -> bool {
        self.response.ctx.input(|input| input.pointer.any_down())
    }

    pub fn is_shifted(&self) -> bool {
        self.response.ctx.input(|input| input.modifiers.shift)
    }

    /// Two fingers are on the screen.
    pub fn is_pinched(&self) -> bool {
        self.response.ctx.multi_touch().is_some()
    }

    /// A box of widgets that floats at one side or corner of the arena, until it is dragged aside.
    pub fn card(&self, name: &'static str, anchor: Align2, content: impl FnOnce(&mut Ui)) {
        let context = &self.response.ctx;
        let id = Id::new((name, "dragged by"));
        let shift: egui::Vec2 = context.data(|data| data.get_temp(id)).unwrap_or_default();
        let room = self.response.rect.shrink(CARD_MARGIN);
        let home = anchor.pos_in_rect(&room);
        let corner = room.clamp(home + shift);
        let area = Area::new(name.into()).pivot(anchor).fixed_pos(corner);
        let card = show_card(context, area.sense(Sense::click_and_drag()), content);
        if card.dragged() {
            // egui's input cannot be read while its memory is locked.
            let shift = corner + card.drag_delta() - home;
            context.data_mut(|data| data.insert_temp(id, shift));
        }
        card.on_hover_cursor(CursorIcon::Grab);
    }

    /// A card that lets clicks through to the arena.
    pub fn readout(&self, name: &'static str, anchor: Align2, content: impl FnOnce(&mut Ui)) {
        let area = self.area(name, anchor, CARD_MARGIN).interactable(false);
        show_card(&self.response.ctx, area, content);
    }

    pub(super) fn area(&self, name: &'static str, anchor: Align2, margin: f32) -> Area {
        let corner = anchor.pos_in_rect(&self.response.rect.shrink(margin));
        Area::new(name.into()).pivot(anchor).fixed_pos(corner)
    }
}

pub fn show_card(context: &Context, area: Area, content: impl FnOnce(&mut Ui)) -> Response {
    let shown = area.fade_in(false).show(context, |ui| {
        let frame = Frame::popup(ui.style()).shadow(Shadow::NONE);
        frame.inner_margin(8.0).show(ui, content)
    });
    shown.response
}
