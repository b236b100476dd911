//! Gamepads: which button does what, and how a stick's tilt is read.

use bevy::input::gamepad::{AxisSettings, GamepadSettings};
use bevy::prelude::*;

use crate::sim::body::ControlKey;

/// A stick must move this far to be logged again, so that a shaky thumb does not fill a recording.
const JITTER: f32 = 0.03;

pub fn plugin(app: &mut App) {
    #[cfg(all(feature = "app", not(target_os = "linux")))]
    if !app.is_plugin_added::<bevy_gilrs::GilrsPlugin>() {
        app.add_plugins(bevy_gilrs::GilrsPlugin);
    }
    app.add_observer(remove_axis_dead_zones);
}

/// Bevy has a dead zone on each axis alone, which bends a stick's direction toward the axes.
fn remove_axis_dead_zones(added: On<Add, GamepadSettings>, mut pads: Query<&mut GamepadSettings>) {
    if let Ok(mut settings) = pads.get_mut(added.entity)
        && let Ok(raw) = AxisSettings::new(-1.0, 0.0, 0.0, 1.0, 0.0)
    {
        settings.default_axis_settings = raw;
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
        ControlKey::Run => &[GamepadButton::North, GamepadButton::LeftTrigger2],
    }
}

/// The dead zone is round, so the direction is kept. The tilt grows from 0 at its rim to 1.
pub fn past_dead_zone(stick: Vec2, radius: f32) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - radius) / (1.0 - radius)).clamp(0.0, 1.0)
}

/// Rounds `stick` to thousandths, or returns `logged` if the stick has barely moved from there.
/// Rest and full tilt are always reached.
pub fn without_jitter(stick: Vec2, logged: Vec2) -> Vec2 {
    let is_at_rest = |stick: Vec2| stick == Vec2::ZERO;
    let is_full = |stick: Vec2| stick.length() > 0.998;
    let is_new_extreme =
        is_at_rest(stick) != is_at_rest(logged) || is_full(stick) && !is_full(logged);
    if stick.distance(logged) < JITTER && !is_new_extreme {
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
        let read = |x, y| without_jitter(past_dead_zone(Vec2::new(x, y), 0.15), Vec2::ZERO);
        assert_eq!(read(0.1, 0.1), Vec2::ZERO);
        assert!((read(0.1, 0.9).to_angle().to_degrees() - 83.66).abs() < 0.03);
        assert!((read(1.0, 1.0).length() - 1.0).abs() < 1e-3);
    }

    #[test]
    fn jitter_is_not_logged_and_letting_go_is() {
        let logged = Vec2::new(0.02, 0.0);
        let read = [0.03, 0.06, 0.0].map(|x| without_jitter(Vec2::X * x, logged).x);
        assert_eq!(read, [0.02, 0.06, 0.0]);
    }

    #[test]
    fn a_new_gamepad_has_no_square_dead_zone_of_bevys() {
        let mut app = App::new();
        app.add_plugins(plugin);
        let pad = app.world_mut().spawn(Gamepad::default());
        let settings = pad.get::<GamepadSettings>().unwrap();
        assert_eq!(settings.default_axis_settings.clamp(0.02), 0.02);
    }
}
