//! The look of the panels.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{
    self, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke,
    SurrenderFocusOn, TextStyle,
};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};

use super::schedule::UiSet;
use super::screen::Screen;
use crate::render::palette;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, apply_theme.in_set(UiSet::Begin));
}

/// The page leaves out egui's two emoji fonts, which would be a tenth of its download. The arrows
/// come from Hack.
fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in [("Ubuntu-Light", UBUNTU_LIGHT), ("Hack", HACK_REGULAR)] {
        fonts
            .font_data
            .insert(name.to_owned(), FontData::from_static(bytes).into());
    }
    for (family, first) in [
        (FontFamily::Proportional, ["Ubuntu-Light", "Hack"]),
        (FontFamily::Monospace, ["Hack", "Ubuntu-Light"]),
    ] {
        let names = fonts.families.entry(family).or_default();
        names.retain(|name| !first.contains(&name.as_str()));
        names.splice(..0, first.map(str::to_owned));
    }
    fonts
}

/// Runs in the first frame, and again if the device turns out to have a touch screen.
fn apply_theme(screen: Res<Screen>, mut was_touched: Local<Option<bool>>) {
    let context = &screen.context;
    match was_touched.replace(screen.is_touched) {
        Some(was_touched) if was_touched == screen.is_touched => return,
        Some(_) => {}
        None => context.set_fonts(fonts()),
    }
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // One slow frame between a press and its release must not turn a click into a long press.
        options.input_options.max_click_duration = 30.0;
        // A text box hands in its text on the press, so Save or another tab, which act on the
        // release, come after it.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
    });
    context.all_styles_mut(|style| {
        let small = FontId::proportional(11.0);
        style.text_styles.insert(TextStyle::Small, small);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(5.0, 4.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        // A scroll bar gets room of its own, or it would cover the reset buttons.
        style.spacing.scroll.bar_width = 7.0;
        style.spacing.scroll.floating_allocated_width = 7.0;
        style.spacing.default_area_size.y = 640.0;
        style.spacing.slider_rail_height = 5.0;
        if screen.is_touched {
            style.spacing.interact_size.y = 28.0;
        }

        let visuals = &mut style.visuals;
        visuals.panel_fill = palette::PANEL;
        visuals.window_fill = palette::PANEL;
        visuals.window_stroke = Stroke::new(1.0, palette::WALL);
        visuals.extreme_bg_color = palette::SURROUND;
        visuals.text_edit_bg_color = Some(Color32::from_rgb(0x28, 0x2f, 0x41));
        visuals.faint_bg_color = palette::FLOOR;
        visuals.weak_text_color = Some(palette::FAINT);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = Color32::from_rgb(0x2b, 0x62, 0x8f);
        visuals.selection.stroke.color = Color32::WHITE;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = palette::WALL_SIDE;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(0xc3, 0xca, 0xd9);
        widgets.inactive.fg_stroke.color = palette::INK;
        for (state, fill) in [
            (&mut widgets.inactive, palette::WALL_SIDE),
            (&mut widgets.hovered, palette::WALL),
            (&mut widgets.open, palette::WALL),
            (&mut widgets.active, palette::WALL_TOP),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.corner_radius = CornerRadius::same(4);
        }
    });
}
