//! Gamepads: which button does what, and what a stick's tilt comes to.

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{AxisSettings, GamepadSettings};
use bevy::prelude::*;

use crate::sim::body::ControlKey;

/// A stick is logged again once it has moved this far, so that a trembling thumb does not fill a recording.
const TREMBLE: f32 = 0.03;

pub fn plugin(app: &mut App) {
    #[cfg(all(feature = "app", not(target_os = "linux")))]
    if !app.is_plugin_added::<bevy_gilrs::GilrsPlugin>() {
        app.add_plugins(bevy_gilrs::GilrsPlugin);
    }
    app.add_observer(
        |added: On<Add, GamepadSettings>, mut settings: Query<&mut GamepadSettings>| {
            // Bevy's own dead zone is on each axis alone, which bends a stick toward the axes.
            if let (Ok(mut settings), Ok(raw)) = (
                settings.get_mut(added.entity),
                AxisSettings::new(-1.0, 0.0, 0.0, 1.0, 0.0),
            ) {
                settings.default_axis_settings = raw;
            }
        },
    );
}

#[derive(SystemParam)]
pub struct Pads<'w, 's>(Query<'w, 's, (Entity, &'static Gamepad)>);

impl Pads<'_, '_> {
    /// An order that stays while they are plugged in.
    pub fn in_order(&self) -> Vec<&Gamepad> {
        let mut pads: Vec<_> = self.0.iter().collect();
        pads.sort_unstable_by_key(|(entity, _)| entity.index_u32());
        pads.into_iter().map(|(_, pad)| pad).collect()
    }
}

pub fn buttons(control: ControlKey) -> &'static [GamepadButton] {
    match control {
        ControlKey::Forward => &[GamepadButton::DPadUp],
        ControlKey::Back => &[GamepadButton::DPadDown],
        ControlKey::Left => &[GamepadButton::DPadLeft],
        ControlKey::Right => &[GamepadButton::DPadRight],
        ControlKey::StrafeLeft => &[GamepadButton::LeftTrigger],
        ControlKey::StrafeRight => &[GamepadButton::RightTrigger],
        ControlKey::Jump => &[GamepadButton::South],
        ControlKey::Dash => &[
            GamepadButton::West,
            GamepadButton::East,
            GamepadButton::RightTrigger2,
        ],
    }
}

/// The dead zone is round, so the direction is kept. The tilt grows from 0 at its rim to 1.
pub fn past_dead_zone(stick: Vec2, radius: f32) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - radius) / (1.0 - radius)).clamp(0.0, 1.0)
}

/// `stick` in thousandths, or `logged` again if that is much the same. Rest and full tilt are always reached.
pub fn steadied(stick: Vec2, logged: Vec2) -> Vec2 {
    let extremes = |stick: Vec2| (stick == Vec2::ZERO, stick.length() > 0.998);
    let is_same = stick.distance(logged) < TREMBLE
        && (extremes(stick) == extremes(logged) || extremes(logged).1);
    if is_same {
        logged
    } else {
        (stick * 1000.0).round() / 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_dead_zone_keeps_the_direction_and_the_top_speed() {
        let read = |x: f32, y: f32| steadied(past_dead_zone(Vec2::new(x, y), 0.15), Vec2::ZERO);
        assert_eq!(read(0.1, 0.1), Vec2::ZERO);
        assert!((read(0.1, 0.9).to_angle().to_degrees() - 83.66).abs() < 0.03);
        assert!((read(1.0, 1.0).length() - 1.0).abs() < 1e-3);
    }

    #[test]
    fn a_tremble_is_not_logged_and_letting_go_is() {
        let logged = Vec2::new(0.02, 0.0);
        assert_eq!(
            [0.03, 0.06, 0.0].map(|x| steadied(Vec2::X * x, logged).x),
            [0.02, 0.06, 0.0]
        );
    }

    #[test]
    fn a_new_gamepad_has_no_square_dead_zone_of_bevys() {
        let mut app = App::new();
        app.add_plugins(plugin);
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        assert_eq!(
            app.world()
                .get::<GamepadSettings>(pad)
                .unwrap()
                .default_axis_settings
                .clamp(0.02),
            0.02
        );
    }
}
