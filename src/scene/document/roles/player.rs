//! The player that a map gets, sized to its cells, for a view from the side or from above.

use std::sync::Arc;

use bevy::prelude::*;

use crate::import::roles::Meaning;
use crate::import::roles::legend::UNDER_THE_LEVEL;
use crate::scene::document::Document;
use crate::scene::document::level::PointOfView;
use crate::scene::document::script::Entry;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::{KindId, Kinds, Shape, Tint};
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::{Behaviour, BehaviourType, DynParams, Value};
use crate::sim::replay::{Action, Place, Spawn};
use crate::sim::rules::Effect;
use crate::sim::terrain::Arena;

/// In units a second squared.
const GRAVITY: f32 = 56.0;
const PIT: &str = "pit";
/// The first kind that is steered, and whether it falls.
pub fn player_of(kinds: &Kinds) -> Option<(KindId, bool)> {
    let (id, kind) = kinds
        .iter()
        .find(|(_, kind)| kind.get::<Control>().is_some())?;
    Some((id, kind.get::<Gravity>().is_some()))
}

impl Document {
    /// Adds a kind that is steered, with one body at the start.
    pub(super) fn add_player(&mut self) {
        let player = self.kinds.next_id();
        if self.kinds.add(player, &"player".into(), None).is_ok() {
            self.give(player, Control::default());
            let spawn = Spawn::new(player, 1, Place::Start);
            self.level.script.push(Entry::new(0, Action::Spawn(spawn)));
        }
    }

    /// The pixels that lengths are measured in: a cell, or more if the start is drawn larger.
    pub fn unit(&self) -> f32 {
        self.unit_in(&self.level.arena)
    }

    fn unit_in(&self, arena: &Arena) -> f32 {
        let cell = arena.cell;
        let start_height = self
            .level
            .report
            .as_ref()
            .map_or(0.0, |report| report.start_size.y * cell.y);
        let cell = cell.min_element();
        let unit = (start_height / 1.25).round().min(2.0 * cell);
        if unit < 1.5 * cell { cell } else { unit }
    }

    pub(super) fn length(&self, units: f32) -> f32 {
        rounded(units * self.unit())
    }

    /// It is from the side if the player falls.
    pub fn point_of_view(&self) -> PointOfView {
        let is_side_view = match player_of(&self.kinds) {
            Some((_, falls)) => falls,
            None if let Some(stated) = self.game.point_of_view => return stated,
            None => self.survey().view.is_side_view(),
        };
        if is_side_view {
            PointOfView::Side
        } else {
            PointOfView::Top
        }
    }

    pub fn is_side_view(&self) -> bool {
        player_of(&self.kinds).is_some_and(|(_, falls)| falls)
    }

    pub(super) fn give<T: Behaviour>(&mut self, kind: KindId, behaviour: T) {
        if let Ok(kind) = self.kinds.get_mut(kind) {
            kind.insert(behaviour);
        }
    }

    pub(super) fn set_falling(&mut self, kind: KindId, falls: bool) {
        if falls {
            self.give(kind, Gravity(Vec2::new(0.0, -self.length(GRAVITY))));
        } else if let Ok(kind) = self.kinds.get_mut(kind) {
            kind.retain(|own| own != BehaviourType::of::<Gravity>());
        }
    }

    /// Gives the player the shape and the moves for a view from the side, or from above.
    pub(super) fn set_point_of_view(&mut self, view: PointOfView) {
        let is_side_view = view == PointOfView::Side;
        let Some((player, _)) = player_of(&self.kinds) else {
            return;
        };
        if is_side_view {
            self.make_platformer(player);
        } else {
            self.make_walker(player);
        }
        self.give(player, Tint([0xf0, 0xe4, 0x42]));
        for kind in self.kinds.id_of("enemy").into_iter().chain([player]) {
            self.set_falling(kind, is_side_view);
        }
        self.set_pit(is_side_view);
    }

    /// Without a pit, a player who fell out of a side view would stand on the arena's edge.
    fn set_pit(&mut self, is_wanted: bool) {
        let zones = Arc::make_mut(&mut self.level.arena.shapes).zones_mut();
        zones.retain(|zone| zone.as_zone().is_none_or(|zone| zone.name() != PIT));
        if is_wanted {
            self.legend
                .insert(UNDER_THE_LEVEL.to_owned(), Meaning::Zone(PIT.into()).into());
            self.ensure_rule(PIT, Effect::Respawn);
        } else {
            self.legend.shift_remove(UNDER_THE_LEVEL);
            self.remove_rules_on(PIT);
        }
    }

    fn make_platformer(&mut self, player: KindId) {
        let length = |units: f32| Value::Number(self.length(units));
        let tag = |name: &str| Value::Tags(Arc::new([name; 4].map(str::to_owned)));
        let control = with_values(
            Control {
                scheme: Scheme::Platformer,
                ..default()
            },
            &[
                ("control.speed", length(7.5)),
                ("control.accel", length(62.5)),
                ("control.brake", length(75.0)),
                ("control.jump_height", length(4.25)),
                ("control.coyote", Value::Number(0.1)),
                ("control.buffer", Value::Number(0.12)),
                ("control.max_fall", length(25.0)),
                ("control.climb_speed", length(5.0)),
                ("control.step_up", length(0.25)),
                ("control.corner_nudge", length(0.125)),
            ],
        );
        let sprite = with_values(
            SpriteAnim::default(),
            &[
                ("sprite.air", tag("leap")),
                ("sprite.fall", tag("fall")),
                ("sprite.stride", length(0.4)),
                (
                    "sprite.scale",
                    Value::Number(rounded(1.5 * self.sprite_scale()).clamp(0.01, 64.0)),
                ),
            ],
        );
        self.give(
            player,
            Shape::upright_box(self.player_size_in(&self.level.arena)),
        );
        self.give(player, control);
        self.give(player, sprite);
    }

    fn make_walker(&mut self, player: KindId) {
        let has_heading = self
            .level
            .arena
            .start
            .is_some_and(|start| start.heading.is_some());
        let scheme = if has_heading {
            Scheme::Tank
        } else {
            Scheme::EightWay
        };
        let control = with_values(
            Control {
                scheme,
                ..default()
            },
            &[
                ("control.speed", Value::Number(6.0 * self.unit())),
                // The jump fits the level too, in case the player is made a platformer by hand.
                ("control.jump_height", Value::Number(3.0 * self.unit())),
            ],
        );
        let scale = ("sprite.scale", Value::Number(self.sprite_scale()));
        self.give(player, Shape::circle((0.3125 * self.unit()).max(0.1)));
        self.give(player, control);
        self.give(player, with_values(SpriteAnim::default(), &[scale]));
    }

    pub(super) fn player_size_in(&self, arena: &Arena) -> Vec2 {
        (Vec2::new(0.5, 0.875) * self.unit_in(arena)).map(rounded)
    }

    pub fn sprite_scale(&self) -> f32 {
        (self.unit() / 32.0).clamp(0.01, 64.0)
    }

    /// Moves the first spawn of the player's kind.
    pub fn place_player(&mut self, place: Place) {
        let player = player_of(&self.kinds).map(|(id, _)| id);
        let entries = self.level.script.entries_mut().iter_mut();
        let mut spawns = entries
            .filter(|entry| !entry.is_from_map())
            .filter_map(Entry::spawn_mut);
        if let Some(spawn) = spawns.find(|spawn| Some(spawn.kind) == player) {
            spawn.place = place;
            spawn.grid = spawn.grid.filter(|_| place != Place::Anywhere);
        }
    }
}

fn rounded(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

fn with_values<T: Behaviour + DynParams>(mut behaviour: T, values: &[(&str, Value)]) -> T {
    for (key, value) in values {
        let index = behaviour
            .index_of(key)
            .expect("a test opens a map from each point of view");
        behaviour.set(index, value);
    }
    behaviour
}
