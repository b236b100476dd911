//! What a new kind can start as. Each comes with the components and the rule that make it work.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Ui};

use crate::scene::document::roles::player_of;
use crate::sim::body::KindId;
use crate::sim::params::Value;
use crate::sim::replay::{Action, Address, Element, Owner};
use crate::sim::rules::Effect;
use crate::widgets::rules;
use crate::widgets::tuner::Tuner;

/// In tiles a second squared.
const GRAVITY: f32 = 56.0;

#[derive(Clone, Copy)]
enum Template {
    Coin,
    Guard,
    Crate,
    Ball,
    Wanderer,
    Player,
    Plain,
}

const TEMPLATES: [(Template, &str, &str); 7] = [
    (Template::Coin, "coin", "is collected"),
    (Template::Guard, "guard", "chases the player"),
    (Template::Crate, "crate", "can be pushed"),
    (Template::Ball, "ball", "falls and bounces"),
    (Template::Wanderer, "wanderer", "walks at random"),
    (Template::Player, "player", "is steered"),
    (Template::Plain, "thing", "does nothing yet"),
];

pub fn new_kind_menu(ui: &mut Ui, tuner: &mut Tuner) {
    ui.menu_button("New kind", |ui| {
        ui.weak("What is it?");
        for (template, name, job) in TEMPLATES {
            let button = Button::new(format!("A {name}")).shortcut_text(job);
            if ui.add(button).clicked() {
                template.add(tuner, name);
            }
        }
    });
}

/// Asks for a kind that is named `stem`, or `stem-2` and so on if that is taken. Returns the name.
pub fn add_kind(tuner: &mut Tuner, stem: &str, like: Option<KindId>) -> Arc<str> {
    let mut name: Arc<str> = stem.into();
    let mut number = 1;
    while tuner.stage.kinds.id_of(&name).is_some() {
        number += 1;
        name = format!("{stem}-{number}").into();
    }
    let id = tuner.next_kind;
    tuner.push(Action::NewKind {
        id,
        name: name.clone(),
        like,
    });
    tuner.output.choice = Some(id);
    name
}

impl Template {
    fn add(self, tuner: &mut Tuner, stem: &str) {
        let name = add_kind(tuner, stem, None);
        let player = player_of(&tuner.stage.kinds);
        let new = Owner::Kind(tuner.next_kind);
        for (key, value) in self.values(tuner, player) {
            set(tuner, new, key, value);
        }
        let Some((player, _)) = player else { return };
        let then = match self {
            Self::Coin => Effect::Collect,
            Self::Guard => Effect::Lose,
            Self::Crate => return set(tuner, Owner::Kind(player), "solid", Value::Bool(true)),
            _ => return,
        };
        let rule = rules::about(tuner.stage, player, &name, then);
        tuner.add(Element::Rule(rule));
    }

    /// `player` is the scene's, with whether it falls.
    fn values(self, tuner: &Tuner, player: Option<(KindId, bool)>) -> Vec<(&'static str, Value)> {
        let tile = tuner.cell();
        let tiles = |count: f32| Value::Number(count * tile);
        let is_side_view = player.is_some_and(|(_, falls)| falls);
        let gravity = ("gravity", Value::Pair(Vec2::new(0.0, -GRAVITY * tile)));
        let mut values = match self {
            Self::Coin => {
                let gold = Value::Color([0xe6, 0xb4, 0x22]);
                return vec![("radius", tiles(0.25)), ("color", gold)];
            }
            Self::Plain => return vec![("radius", tiles(0.25))],
            Self::Ball => {
                let bounce = ("restitution", Value::Number(0.8));
                return vec![("radius", tiles(0.25)), gravity, bounce];
            }
            Self::Wanderer => return vec![("radius", tiles(0.25)), ("wander.speed", tiles(2.0))],
            Self::Guard => vec![
                ("radius", tiles(0.3125)),
                ("color", Value::Color([0xe8, 0x74, 0x3b])),
                ("seek.speed", tiles(3.5)),
                ("seek.sight", tiles(5.0)),
                ("seek.around_walls", Value::Bool(!is_side_view)),
            ],
            Self::Crate => vec![
                ("box", Value::Pair(Vec2::splat(0.875 * tile))),
                ("color", Value::Color([0xa8, 0x92, 0x6a])),
                ("solid", Value::Bool(true)),
                if is_side_view {
                    ("friction", Value::Number(0.5))
                } else {
                    ("drag", Value::Number(6.0))
                },
            ],
            Self::Player => vec![
                ("radius", tiles(0.3125)),
                (
                    "control.scheme",
                    Value::Word(if is_side_view {
                        "platformer"
                    } else {
                        "eight-way"
                    }),
                ),
                ("control.speed", tiles(6.0)),
                ("control.jump_height", tiles(3.25)),
                (
                    "control.player",
                    Value::Number(if player.is_some() { 2.0 } else { 1.0 }),
                ),
            ],
        };
        if let (Self::Guard, Some((player, _))) = (self, player) {
            values.push((
                "seek.target",
                Value::Text(tuner.stage.kinds.name_of(player)),
            ));
        }
        values.extend(is_side_view.then_some(gravity));
        values
    }
}

fn set(tuner: &mut Tuner, owner: Owner, key: &str, value: Value) {
    let param = tuner.registry.param(key);
    let param = param.expect("a test makes a kind from each template");
    tuner.set(Address::Param(owner, param), value);
}
