//! The components of a kind or of one body, each with its sliders.

use std::any::Any;

use bevy_egui::egui::{Align, Button, Layout, RichText, Ui, WidgetInfo, WidgetType};

use super::{Tuner, params, strip};
use crate::analysis::feel::presets;
use crate::analysis::feel::presets::PRESETS;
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

/// `get` gives the owner's component of a type. A reset goes back to the values of `opening`.
pub fn show<'a>(
    ui: &mut Ui,
    tuner: &mut Tuner,
    owner: Owner,
    get: impl Fn(&BehaviourType) -> Option<&'a dyn DynBehaviour>,
    opening: Option<&KindDef>,
) {
    let (registry, gravity) = (tuner.registry, BehaviourType::of::<Gravity>());
    let cell = tuner.stage.arena.cell.min_element();
    // A game's own come first, because those can be tuned nowhere else.
    let (built_in, games): (Vec<_>, Vec<_>) = registry
        .behaviours()
        .partition(|own| built_in_registry().has(own));
    for behaviour in games.into_iter().chain(built_in) {
        let Some(own) = get(behaviour) else { continue };
        let opening = opening
            .and_then(|kind| kind.behaviour(behaviour))
            .map(|own| own as &dyn DynParams);
        if behaviour != BehaviourType::of::<Tint>() {
            heading(ui, tuner, owner, behaviour);
        }
        let control = (own as &dyn Any).downcast_ref::<Control>();
        let gravity = get(gravity).and_then(|gravity| (gravity as &dyn Any).downcast_ref());
        if let Some(control) = control {
            params::row(
                ui,
                "start from",
                "A whole tuning, scaled to the map's cell.",
                |ui, _| {
                    for (nth, (name, help)) in PRESETS.into_iter().enumerate().rev() {
                        if ui.button(name).on_hover_text(help).clicked() {
                            tuner
                                .output
                                .actions
                                .extend(presets::apply(nth, owner, control, gravity, cell));
                        }
                    }
                },
            );
        }
        let sprite: Option<&SpriteAnim> = (own as &dyn Any).downcast_ref();
        if let Some(SpriteAnim { animations, .. }) =
            sprite.filter(|sprite| sprite.animations.sheet.is_plain)
        {
            animations
                .sheet
                .image
                .iter()
                .for_each(|picture| strip::show(ui, picture, animations.grid));
        }
        if let Some((index, value)) = params::all(ui, tuner, own, opening, sprite) {
            if let Some((control, scheme)) = control.zip(Scheme::from_value(&value)) {
                tuner.output.actions.extend(presets::with_scheme(
                    owner,
                    scheme,
                    control,
                    gravity.is_some(),
                    cell,
                ));
            }
            tuner.set(Address::Param(owner, ParamId { behaviour, index }), value);
        }
    }
    ui.add_space(4.0);
    ui.menu_button("Add a component", |ui| {
        for behaviour in registry
            .behaviours()
            .filter(|behaviour| get(behaviour).is_none())
        {
            if ui
                .button(behaviour.name)
                .on_hover_text(behaviour.help)
                .clicked()
            {
                // A component whose own name is a switch, as `solid` is, is added switched on.
                match behaviour
                    .param(behaviour.name)
                    .filter(|own| matches!(own.spec().param_type, ParamType::Toggle))
                {
                    Some(switch) => tuner.set(Address::Param(owner, switch), Value::Bool(true)),
                    None => {
                        tuner.output.actions.push(Action::Attach(owner, behaviour));
                        tuner.output.actions.extend(presets::fit_to_cell(
                            owner,
                            &*(behaviour.default)(),
                            cell,
                        ));
                    }
                }
            }
        }
    });
}

fn heading(ui: &mut Ui, tuner: &mut Tuner, owner: Owner, behaviour: &'static BehaviourType) {
    ui.horizontal(|ui| {
        let mut letters = behaviour.name.chars();
        let name: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect::<String>()
            .replace('_', " ");
        ui.label(RichText::new(name).strong())
            .on_hover_text(behaviour.help);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !is_essential(behaviour) {
                let remove =
                    ui.add(Button::new(RichText::new("remove").small().weak()).frame(false));
                remove.widget_info(|| {
                    WidgetInfo::labeled(
                        WidgetType::Button,
                        true,
                        format!("remove {}", behaviour.name),
                    )
                });
                if remove.clicked() {
                    tuner.output.actions.push(Action::Detach(owner, behaviour));
                }
            }
            let (gap, stroke) = (
                ui.available_rect_before_wrap(),
                ui.visuals().widgets.noninteractive.bg_stroke,
            );
            ui.painter().hline(gap.x_range(), gap.center().y, stroke);
        });
    });
}
