//! The look of the panels.

use bevy_egui::egui::{
    self, Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke,
    SurrenderFocusOn, TextStyle,
};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};

use crate::render::palette;

/// The page goes without egui's two emoji fonts, which would be a tenth of its download. Hack has the arrows.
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

pub fn apply(context: &Context, is_for_fingers: bool) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    // One slow frame between a press and its release must not turn a click into a long press.
    context.options_mut(|options| options.input_options.max_click_duration = 30.0);
    // A text box hands in its text when the button goes down, so it has done so before Save or a tab is clicked.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses
    });
    context.all_styles_mut(|style| {
        style
            .text_styles
            .insert(TextStyle::Small, FontId::proportional(11.0));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(5.0, 4.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        // Room of its own, or a scroll bar would cover the reset buttons.
        (
            style.spacing.scroll.bar_width,
            style.spacing.scroll.floating_allocated_width,
        ) = (7.0, 7.0);
        style.spacing.default_area_size.y = 640.0;
        style.spacing.slider_rail_height = 5.0;
        if is_for_fingers {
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
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) =
                (fill, fill, CornerRadius::same(4));
        }
    });
}
