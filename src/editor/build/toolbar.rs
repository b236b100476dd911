//! The tools' buttons above the arena, and the hints beside them.

use bevy::prelude::*;
use bevy_egui::egui::{Label, RichText, Ui};

use super::shapes::Builder;
use super::tool::Tool;
use crate::editor::input::{Bindings, key_label};
use crate::editor::shell::{AddWidget, Screen, SidePanel, Slot};
use crate::editor::viewport::Bodies;
use crate::render::palette;
use crate::sim::body::ControlKey::{
    self, Back, Forward, Jump, Left, Right, StrafeLeft, StrafeRight,
};
use crate::sim::character::{Control, Dash, Scheme};
use crate::sim::replay::Stage;
use crate::sim::terrain::Zone;

pub fn plugin(app: &mut App) {
    // The other tools need the room for their own hints.
    let has_room =
        |tool: Res<Tool>, screen: Res<Screen>| *tool == Tool::Select && !screen.is_touched;
    app.add_widget(Slot::Toolbar, tool_buttons)
        .add_widget_if(Slot::ToolbarRight, key_hints, has_room)
        .add_widget_if(Slot::ToolbarHint, tool_hint, |screen: Res<Screen>| {
            !screen.is_touched
        });
}

fn tool_buttons(InMut(ui): InMut<Ui>, mut tool: ResMut<Tool>, mut panel: ResMut<SidePanel>) {
    for choice in [Tool::Select, Tool::Place, Tool::Walls, Tool::Build] {
        let button = ui.selectable_label(*tool == choice, format!("{choice:?}"));
        if button.on_hover_text(choice.hint()).clicked() {
            tool.choose(choice, &mut panel);
        }
    }
}

fn tool_hint(InMut(ui): InMut<Ui>, tool: Res<Tool>, builder: Res<Builder>) {
    let hint = match *tool {
        Tool::Build => builder.stencil.hint(),
        other => other.hint(),
    };
    ui.add(Label::new(RichText::new(hint).weak()).truncate());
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
                }
                hint(&[Left, Right], "run");
                hint(&[Jump], "jump");
            }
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
