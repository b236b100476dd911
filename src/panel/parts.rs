//! The components of a kind or of one body, each with its sliders.

use std::any::Any;

use bevy_egui::egui::{Align, Button, Layout, RichText, Ui, WidgetInfo, WidgetType};

use super::{Tuner, params};
use crate::sim::behaviour::{Behaviour, Part};
use crate::sim::catalog;
use crate::sim::control::Scheme;
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::gravity::Gravity;
use crate::sim::kind::Kind;
use crate::sim::param::Knobs;
use crate::sim::value::{Field, Value};

/// A reset goes back to the values of `opening`.
pub fn show(ui: &mut Ui, tuner: &mut Tuner, owner: &Owner, parts: &[&dyn Part], opening: Option<&Kind>) {
    for part in parts {
        let opening = opening.and_then(|kind| kind.part(part.name())).map(|part| part as &dyn Knobs);
        if part.name() != "color" {
            heading(ui, tuner, owner, *part);
        }
        if let Some((index, value)) =
            params::all(ui, tuner, *part, opening, (*part as &dyn Any).downcast_ref())
        {
            // A platformer cannot jump without gravity, so choosing the one brings the other.
            if value == Scheme::Platformer.to_value() && parts.iter().all(|part| part.name() != Gravity::NAME)
            {
                tuner.actions.push(Action::Attach(owner.clone(), Gravity::NAME));
            }
            tuner.actions.push(Action::Set(Address::Part(owner.clone(), part.spec(index).key), value));
        }
    }
    ui.add_space(4.0);
    ui.menu_button("Add a component", |ui| {
        for blank in catalog::blanks().filter(|blank| parts.iter().all(|part| part.name() != blank.name())) {
            if ui.button(blank.name()).on_hover_text(blank.help()).clicked() {
                // A component with a switch is added switched on.
                tuner.actions.push(match blank.get(0) {
                    Value::Bool(_) => {
                        Action::Set(Address::Part(owner.clone(), blank.spec(0).key), Value::Bool(true))
                    }
                    _ => Action::Attach(owner.clone(), blank.name()),
                });
            }
        }
    });
}

fn heading(ui: &mut Ui, tuner: &mut Tuner, owner: &Owner, part: &dyn Part) {
    ui.horizontal(|ui| {
        let name = part.name()[..1].to_uppercase() + &part.name()[1..];
        ui.label(RichText::new(name).strong()).on_hover_text(part.help());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !part.essential() {
                let remove = ui.add(Button::new(RichText::new("remove").small().weak()).frame(false));
                remove.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::Button, true, format!("remove {}", part.name()))
                });
                if remove.clicked() {
                    tuner.actions.push(Action::Detach(owner.clone(), part.name()));
                }
            }
            let (gap, stroke) =
                (ui.available_rect_before_wrap(), ui.visuals().widgets.noninteractive.bg_stroke);
            ui.painter().hline(gap.x_range(), gap.center().y, stroke);
        });
    });
}
