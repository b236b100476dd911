//! Giving the player what an engine's project says about its own.

use bevy::prelude::*;

use super::guesses::CHARACTER;
use super::player::player_of;
use crate::import::godot::text::script::{SCRIPTED, variable_name};
use crate::import::level::Character;
use crate::import::roles::Role;
use crate::scene::document::Document;
use crate::scene::document::level::PointOfView;
use crate::scene::document::settings::TICK_RATE;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::KindDef;
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::sheet::RUNNER_CELL;
use crate::sim::params::{BehaviourType, ParamId, ParamValue, Value};

pub fn point_of_view_of(character: &Character) -> Option<PointOfView> {
    character.scheme.map(|scheme| match scheme {
        Scheme::Platformer => PointOfView::Side,
        _ => PointOfView::Top,
    })
}

impl Document {
    /// For a player that only its script tells from the other bodies.
    pub(super) fn start_at(&mut self, character: &Character) {
        let survey = self.survey();
        let mut features = survey.rows.iter().map(|row| &row.feature);
        if survey.levels.iter().all(|level| !level.has_start)
            && features.any(|feature| feature.name == character.name)
        {
            self.give_role(&character.name, Role::Start);
        }
    }

    pub(super) fn take_character(&mut self, character: &Character) {
        let is_side_view = self.is_side_view();
        let has_ladders = self.survey().zones.contains(Role::Ladder.word());
        let is_exact =
            character.is_exact && point_of_view_of(character) == Some(self.point_of_view());
        let Some(kind) = player_of(&self.kinds).and_then(|(id, _)| self.kinds.get_mut(id).ok())
        else {
            return;
        };
        let mut control = kind.get::<Control>().cloned().unwrap_or_default();
        if is_exact {
            control = Control::new(character.scheme.unwrap_or(control.scheme), control.speed);
        } else if character.numbers.contains_key("speed") {
            // A script that names no rate starts and stops at once.
            (control.accel, control.brake, control.fall.max_speed) = (None, None, None);
        }
        if !has_ladders {
            control.climb_speed = Control::default().climb_speed;
        }
        kind.insert(control);
        let (mut taken, mut unknown) = (Vec::new(), Vec::new());
        let slope = character.max_slope.filter(|_| is_side_view);
        for param in SCRIPTED.into_iter().flat_map(|own| own.params()) {
            let name = variable_name(param.spec().key);
            if character.worked_out.contains(&name) {
                unknown.push(param.spec().key);
            }
            let value = match &*name {
                "gravity" if character.gravity != Vec2::ZERO && (is_side_view || is_exact) => {
                    character.gravity.to_value()
                }
                "max_slope" if let Some(slope) = slope => Value::Number(slope),
                _ if let Some(number) = character.numbers.get(&name) => Value::Number(*number),
                _ => continue,
            };
            if set(kind, param, &value) && name != "max_slope" {
                taken.push(param.spec().key);
            }
        }
        if is_exact && character.gravity == Vec2::ZERO && is_side_view {
            kind.insert(Gravity(Vec2::ZERO));
        }
        if is_exact && !character.has_sprite {
            kind.retain(|own| own != BehaviourType::of::<SpriteAnim>());
        }
        if let Some(shape) = character.shape {
            kind.insert(shape);
            if let Some(mut sprite) = kind.get::<SpriteAnim>().cloned() {
                sprite.scale = (200.0 * shape.half_size().y / RUNNER_CELL.y).ceil() / 100.0;
                kind.insert(sprite);
            }
        }
        if let Ok(rate) = TICK_RATE.check(character.tick_rate.into()) {
            self.settings.tick_rate = rate;
        }
        // The project's own gravity is no guess, but a script may have another.
        for key in taken.into_iter().filter(|_| !is_exact).chain(unknown) {
            self.list_as_guess(&format!("{CHARACTER}.{}", variable_name(key)));
        }
    }
}

/// Tells whether the parameter can have this value.
fn set(kind: &mut KindDef, param: ParamId, value: &Value) -> bool {
    let is_allowed = param.spec().accepts(value);
    if is_allowed {
        kind.get_or_add(param.behaviour).set(param.index, value);
    }
    is_allowed
}
