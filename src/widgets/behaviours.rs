//! The components of a kind or of one body, each with its sliders.

use std::any::Any;

use bevy_egui::egui::collapsing_header::{CollapsingState, paint_default_icon};
use bevy_egui::egui::{Label, RichText, Sense, Ui};

use super::params::{self, sheet_preview};
use super::tuner::Tuner;
use crate::analysis::feel::presets::{self, PRESETS, PUBLISHED};
use crate::sim::animation::SpriteAnim;
use crate::sim::body::kinds::is_essential;
use crate::sim::body::{KindDef, Shape, Tint};
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::{
    BehaviourType, DynBehaviour, DynParams, ParamId, ParamType, ParamValue, Value,
};
use crate::sim::replay::{Action, Address, Owner};

/// The components that are tuned most come first: the moves, then the physics, and then the art.
/// One that is not listed comes before them all, because it is a game's own.
const ORDER: [&str; 20] = [
    "control",
    "gravity",
    "dash",
    "wall_jump",
    "crouch",
    "ledge_grab",
    "seek",
    "patrol",
    "wander",
    "flee",
    "flock",
    "restitution",
    "drag",
    "friction",
    "solid",
    "shape",
    "color",
    "sprite",
    "juice",
    "camera",
];
/// These show only their headings until they are clicked.
const FOLDED: [&str; 3] = ["sprite", "juice", "camera"];

/// `get` gives the owner's component of a type. A reset goes back to the values of `saved`.
pub fn show<'a>(
    ui: &mut Ui,
    tuner: &mut Tuner,
    owner: Owner,
    get: impl Fn(&BehaviourType) -> Option<&'a dyn DynBehaviour>,
    saved: Option<&KindDef>,
) {
    let gravity: Option<&Gravity> = get(BehaviourType::of::<Gravity>()).and_then(downcast);
    let mut behaviours: Vec<_> = tuner.registry.behaviours().collect();
    behaviours
        .sort_by_cached_key(|behaviour| ORDER.iter().position(|name| *name == behaviour.name));
    let mut absent = Vec::new();
    for behaviour in behaviours {
        let Some(component) = get(behaviour) else {
            absent.push(behaviour);
            continue;
        };
        let section = Section {
            owner,
            component,
            saved: saved.and_then(|kind| kind.behaviour(behaviour)),
            gravity,
        };
        if is_sought(tuner, component) {
            section.show(ui, tuner);
        }
    }
    offer_to_add(ui, tuner, owner, absent);
}

fn is_sought(tuner: &Tuner, component: &dyn DynBehaviour) -> bool {
    tuner.is_sought(&[component.behaviour_type().name])
        || !params::sought(tuner, component).is_empty()
}

fn downcast<T: Any>(component: &dyn DynBehaviour) -> Option<&T> {
    (component as &dyn Any).downcast_ref()
}

/// One component, under its heading.
struct Section<'a> {
    owner: Owner,
    component: &'a dyn DynBehaviour,
    saved: Option<&'a dyn DynBehaviour>,
    gravity: Option<&'a Gravity>,
}

impl Section<'_> {
    fn show(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let behaviour = self.component.behaviour_type();
        if behaviour == BehaviourType::of::<Tint>() {
            return self.rows(ui, tuner);
        }
        // A search opens whatever it finds. So does adding a component, which has no saved values.
        let is_searching = tuner.is_searching();
        let starts_open = is_searching || self.saved.is_none() || !FOLDED.contains(&behaviour.name);
        let id = ui.id().with((behaviour.name, is_searching));
        let mut fold = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
        self.heading(ui, tuner, &mut fold);
        fold.show_body_unindented(ui, |ui| self.rows(ui, tuner));
    }

    fn heading(&self, ui: &mut Ui, tuner: &mut Tuner, fold: &mut CollapsingState) {
        let behaviour = self.component.behaviour_type();
        let label = behaviour.label();
        let mut letters = label.chars();
        let capital = letters.next().unwrap_or(' ').to_uppercase();
        let title = RichText::new(format!("{capital}{}", letters.as_str())).strong();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            fold.show_toggle_button(ui, paint_default_icon);
            let title = ui.add(Label::new(title).sense(Sense::click()));
            if title
                .on_hover_text(behaviour.help.replace('`', ""))
                .clicked()
            {
                fold.toggle(ui);
            }
            params::from_the_right(ui, |ui| {
                if !is_essential(behaviour) && params::remove_button(ui, &label) {
                    tuner.push(Action::Detach(self.owner, behaviour));
                }
                let gap = ui.available_rect_before_wrap();
                let stroke = ui.visuals().widgets.noninteractive.bg_stroke;
                ui.painter()
                    .hline(gap.x_range().shrink(5.0), gap.center().y, stroke);
            });
        });
    }

    fn rows(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let control: Option<&Control> = downcast(self.component);
        if let Some(control) = control.filter(|_| tuner.is_sought(&["control preset"])) {
            self.presets(ui, tuner, control);
        }
        if let Some(shape) = downcast(self.component) {
            self.round_or_box(ui, tuner, shape);
        }
        let sprite: Option<&SpriteAnim> = downcast(self.component);
        if let Some(SpriteAnim { animations, .. }) = sprite
            && animations.sheet.is_plain
            && let Some(picture) = &animations.sheet.image
        {
            sheet_preview::show(ui, picture, animations.grid);
        }
        let saved = self.saved.map(|saved| saved as &dyn DynParams);
        let Some((index, value)) = params::all(ui, tuner, self.component, saved, sprite) else {
            return;
        };
        if let Some((control, scheme)) = control.zip(Scheme::from_value(&value)) {
            let has_gravity = self.gravity.is_some();
            let edits =
                presets::with_scheme(self.owner, scheme, control, has_gravity, tuner.cell());
            tuner.output.actions.extend(edits);
        }
        let behaviour = self.component.behaviour_type();
        tuner.set(
            Address::Param(self.owner, ParamId { behaviour, index }),
            value,
        );
    }

    fn presets(&self, ui: &mut Ui, tuner: &mut Tuner, control: &Control) {
        let help = "A whole tuning to start from, scaled to the size of a tile.";
        params::row(ui, "preset", help, |ui, _| {
            for (nth, (name, help)) in PRESETS.into_iter().enumerate().rev() {
                if ui.button(name).on_hover_text(help).clicked() {
                    let edits =
                        presets::apply(nth, self.owner, control, self.gravity, tuner.cell());
                    tuner.output.actions.extend(edits);
                }
            }
        });
        if control.jumps() {
            params::row(ui, "", help, |ui, _| {
                for preset in PUBLISHED.iter().rev() {
                    if ui.button(preset.name).on_hover_text(preset.help).clicked() {
                        let edits = preset.apply(self.owner, control, self.gravity, tuner.cell());
                        tuner.output.actions.extend(edits);
                    }
                }
            });
        }
    }

    fn round_or_box(&self, ui: &mut Ui, tuner: &mut Tuner, shape: &Shape) {
        let Some(param) = BehaviourType::of::<Shape>().param("box") else {
            return;
        };
        let as_box = Value::Pair(2.0 * shape.half_size());
        ui.horizontal(|ui| {
            for (name, is_round, value) in [("round", true, Value::None), ("box", false, as_box)] {
                let is_current = shape.is_round() == is_round;
                if ui.radio(is_current, name).clicked() && !is_current {
                    tuner.set(Address::Param(self.owner, param), value);
                }
            }
        });
    }
}

/// A search offers the components that have what is sought.
fn offer_to_add(ui: &mut Ui, tuner: &mut Tuner, owner: Owner, absent: Vec<&'static BehaviourType>) {
    let is_searching = tuner.is_searching();
    let mut buttons = |ui: &mut Ui, prefix: &str| {
        for &behaviour in &absent {
            if is_sought(tuner, &*(behaviour.default)()) {
                let button = ui.button(format!("{prefix}{}", behaviour.label()));
                if button
                    .on_hover_text(behaviour.help.replace('`', ""))
                    .clicked()
                {
                    attach(tuner, owner, behaviour);
                }
            }
        }
    };
    if is_searching {
        buttons(ui, "Add ");
    } else {
        ui.add_space(4.0);
        ui.menu_button("Add a component", |ui| buttons(ui, ""));
    }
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
