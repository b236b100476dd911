//! The components of a kind or of one body, each with its sliders.

use std::any::Any;

use bevy_egui::egui::{RichText, Ui};

use super::params::{self, sheet_preview};
use super::tuner::Tuner;
use crate::analysis::feel::presets::{self, PRESETS};
use crate::sim::animation::SpriteAnim;
use crate::sim::body::kinds::is_essential;
use crate::sim::body::{KindDef, Tint};
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::{
    BehaviourType, DynBehaviour, DynParams, ParamId, ParamType, ParamValue, Value,
};
use crate::sim::replay::{Action, Address, Owner};
use crate::sim::simulation::built_in_registry;

/// `get` gives the owner's component of a type. A reset goes back to the values of `saved`.
pub fn show<'a>(
    ui: &mut Ui,
    tuner: &mut Tuner,
    owner: Owner,
    get: impl Fn(&BehaviourType) -> Option<&'a dyn DynBehaviour>,
    saved: Option<&KindDef>,
) {
    let registry = tuner.registry;
    let cell = tuner.cell();
    let gravity: Option<&Gravity> = get(BehaviourType::of::<Gravity>()).and_then(downcast);
    // A game's own behaviours come first, because they can be tuned nowhere else.
    let mut behaviours: Vec<_> = registry.behaviours().collect();
    behaviours.sort_by_key(|behaviour| built_in_registry().has(behaviour));
    for behaviour in behaviours {
        let Some(component) = get(behaviour) else {
            continue;
        };
        if behaviour != BehaviourType::of::<Tint>() {
            heading(ui, tuner, owner, behaviour);
        }
        let control: Option<&Control> = downcast(component);
        if let Some(control) = control {
            let help = "A whole tuning, scaled to the map's cell.";
            params::row(ui, "start from", help, |ui, _| {
                for (nth, (name, help)) in PRESETS.into_iter().enumerate().rev() {
                    if ui.button(name).on_hover_text(help).clicked() {
                        let edits = presets::apply(nth, owner, control, gravity, cell);
                        tuner.output.actions.extend(edits);
                    }
                }
            });
        }
        let sprite: Option<&SpriteAnim> = downcast(component);
        if let Some(SpriteAnim { animations, .. }) = sprite
            && animations.sheet.is_plain
            && let Some(picture) = &animations.sheet.image
        {
            sheet_preview::show(ui, picture, animations.grid);
        }
        let saved = saved.and_then(|kind| Some(kind.behaviour(behaviour)? as &dyn DynParams));
        if let Some((index, value)) = params::all(ui, tuner, component, saved, sprite) {
            if let Some((control, scheme)) = control.zip(Scheme::from_value(&value)) {
                let edits = presets::with_scheme(owner, scheme, control, gravity.is_some(), cell);
                tuner.output.actions.extend(edits);
            }
            tuner.set(Address::Param(owner, ParamId { behaviour, index }), value);
        }
    }
    ui.add_space(4.0);
    ui.menu_button("Add a component", |ui| {
        for behaviour in registry.behaviours().filter(|of| get(of).is_none()) {
            let button = ui.button(behaviour.name).on_hover_text(behaviour.help);
            if button.clicked() {
                attach(tuner, owner, behaviour);
            }
        }
    });
}

fn downcast<T: Any>(component: &dyn DynBehaviour) -> Option<&T> {
    (component as &dyn Any).downcast_ref()
}

fn attach(tuner: &mut Tuner, owner: Owner, behaviour: &'static BehaviourType) {
    // A component whose own name is a switch, such as `solid`, is added switched on.
    if let Some(switch) = behaviour.param(behaviour.name)
        && matches!(switch.spec().param_type, ParamType::Toggle)
    {
        tuner.set(Address::Param(owner, switch), Value::Bool(true));
    } else {
        tuner.push(Action::Attach(owner, behaviour));
        let edits = presets::fit_to_cell(owner, &*(behaviour.default)(), tuner.cell());
        tuner.output.actions.extend(edits);
    }
}

fn heading(ui: &mut Ui, tuner: &mut Tuner, owner: Owner, behaviour: &'static BehaviourType) {
    let mut letters = behaviour.name.chars();
    let capital = letters.next().unwrap_or(' ').to_uppercase();
    let title = format!("{capital}{}", letters.as_str()).replace('_', " ");
    ui.horizontal(|ui| {
        ui.label(RichText::new(title).strong())
            .on_hover_text(behaviour.help);
        params::from_the_right(ui, |ui| {
            if !is_essential(behaviour) && params::remove_button(ui, behaviour.name) {
                tuner.push(Action::Detach(owner, behaviour));
            }
            let gap = ui.available_rect_before_wrap();
            let stroke = ui.visuals().widgets.noninteractive.bg_stroke;
            ui.painter().hline(gap.x_range(), gap.center().y, stroke);
        });
    });
}
