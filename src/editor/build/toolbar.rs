//! The tools' buttons above the arena, and the hints beside them.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, RichText, TextStyle, Ui};

use super::shapes::Builder;
use super::tool::Tool;
use crate::editor::input::{Bindings, key_label};
use crate::editor::shell::{AddWidget, KeyNames, Screen, SidePanel, Slot};
use crate::editor::viewport::Bodies;
use crate::render::palette;
use crate::sim::body::ControlKey::{
    self, Back, Forward, Jump, Left, Right, StrafeLeft, StrafeRight,
};
use crate::sim::character::{Control, Crouch, Dash, LedgeGrab, Scheme};
use crate::sim::replay::Stage;
use crate::sim::terrain::Zone;

pub fn plugin(app: &mut App) {
    // The other tools need the room for their own hints.
    let has_room = |tool: Res<Tool>, names: Res<KeyNames>| *tool == Tool::Select && !names.is_touch;
    app.init_resource::<UnshownHint>()
        .add_widget(Slot::Toolbar, tool_buttons)
        .add_widget_if(Slot::ToolbarRight, key_hints, has_room)
        .add_widget(Slot::ToolbarHint, tool_hint)
        .add_widget(Slot::UnderToolbar, unshown_hint);
}

/// A hint is never cut short. One that does not fit in the toolbar gets a row under it.
#[derive(Resource, Default)]
struct UnshownHint(Option<&'static str>);

fn tool_buttons(InMut(ui): InMut<Ui>, mut tool: ResMut<Tool>, mut panel: ResMut<SidePanel>) {
    for choice in [Tool::Select, Tool::Place, Tool::Walls, Tool::Build] {
        let button = ui.selectable_label(*tool == choice, format!("{choice:?}"));
        if button.on_hover_text(choice.hint(false)).clicked() {
            tool.choose(choice, &mut panel);
        }
    }
}

fn tool_hint(
    InMut(ui): InMut<Ui>,
    mut unshown: ResMut<UnshownHint>,
    tool: Res<Tool>,
    builder: Res<Builder>,
    screen: Res<Screen>,
) {
    let hint = match *tool {
        Tool::Build => builder.stencil.hint(screen.is_touched),
        other => other.hint(screen.is_touched),
    };
    let font = TextStyle::Body.resolve(ui.style());
    let text = ui
        .painter()
        .layout_no_wrap(hint.to_owned(), font, Color32::WHITE);
    let fits = text.size().x <= ui.available_width();
    if fits {
        ui.weak(hint);
    }
    // The first screen does without.
    unshown.0 = (!fits && *tool != Tool::Select).then_some(hint);
}

fn unshown_hint(InMut(ui): InMut<Ui>, unshown: Res<UnshownHint>) {
    if let Some(hint) = unshown.0 {
        ui.weak(hint);
    }
}

/// The keys that do something for the first player, and for a second one if there is one.
fn key_hints(InMut(ui): InMut<Ui>, bodies: Bodies, bindings: Res<Bindings>, stage: Res<Stage>) {
    let labels = |controls: &[ControlKey], column: usize| {
        let key = |control: &ControlKey| bindings.keys(*control).nth(column);
        let labels: Vec<_> = controls.iter().filter_map(key).map(key_label).collect();
        labels.join(" ")
    };
    let mut hints = Vec::new();
    let mut hint = |controls: &[ControlKey], job| hints.push((labels(controls, 0), job));
    if let Some(player) = bodies.players().first()
        && let Some(control) = player.get::<Control>()
    {
        match control.scheme {
            Scheme::Tank => {
                hint(&[Forward, Back], "move");
                hint(&[Left, Right], "turn");
                hint(&[StrafeLeft, StrafeRight], "strafe");
            }
            Scheme::Thrust => {
                hint(&[Forward, Back], "thrust");
                hint(&[Left, Right], "turn");
            }
            Scheme::EightWay => hint(&[Forward, Left, Back, Right], "move"),
            Scheme::Platformer => {
                if stage.zones().any(Zone::is_ladder) {
                    hint(&[Forward, Back], "climb");
                } else if player.contains::<LedgeGrab>() {
                    hint(&[Forward], "climb");
                }
                if player.contains::<Crouch>() {
                    hint(&[Back], "crouch");
                }
                hint(
                    &[Left, Right],
                    if control.run_speed.is_some() {
                        "walk"
                    } else {
                        "run"
                    },
                );
                hint(&[Jump], "jump");
            }
        }
        if control.run_speed.is_some() {
            hint(&[ControlKey::Run], "run");
        }
        if player.contains::<Dash>() {
            hint(&[ControlKey::Dash], "dash");
        }
    }
    if bodies.who_is_playing()[1] {
        hints.push((labels(&[Forward, Left, Back, Right], 1), "player 2"));
    }
    hints.push(("P".to_owned(), "pause"));

    // The row is filled from the right, with as many as fit.
    for (keys, job) in hints.into_iter().rev() {
        if ui.available_width() > 110.0 {
            ui.label(job);
            ui.label(RichText::new(keys).strong().color(palette::YELLOW));
            ui.add_space(4.0);
        }
    }
}
