//! The few settings that we read from a `project.godot`.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::sim::params::suggest::shortened;

/// The beginnings of the keys that a level needs. Only these are shared with it.
const OF_LEVELS: [&str; 3] = [
    "config_version",
    "2d_physics/layer_",
    "environment/defaults/default_clear_color",
];

/// By key alone, since those that we read are each in only one section.
#[derive(Default)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn parse(text: &str) -> Self {
        let pairs = text.lines().filter_map(|line| line.split_once('='));
        let owned = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()));
        Self(owned.collect())
    }

    /// The text of a project file with only what its levels need.
    pub fn to_share(&self) -> String {
        let is_needed = |key: &str| OF_LEVELS.iter().any(|start| key.starts_with(start));
        let mut lines: Vec<_> = self.0.iter().filter(|(key, _)| is_needed(key)).collect();
        lines.sort_by_cached_key(|(key, _)| *key != OF_LEVELS[0]);
        let line = |(key, value): (&String, &String)| format!("{key}={value}\n");
        lines.into_iter().map(line).collect()
    }

    fn number(&self, key: &str) -> Option<f32> {
        let number: f32 = self.0.get(key)?.parse().ok()?;
        number.is_finite().then_some(number)
    }

    pub fn is_from_godot_3(&self) -> bool {
        self.number("config_version").is_some_and(|own| own < 5.0)
    }

    pub fn gravity(&self) -> f32 {
        self.number("2d/default_gravity").unwrap_or(980.0)
    }

    pub fn tick_rate(&self) -> f32 {
        self.number("common/physics_ticks_per_second")
            .unwrap_or(60.0)
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value.starts_with('{'))
    }

    /// The name of the lowest physics layer among these bits.
    pub fn layer_name(&self, bits: u32) -> String {
        let number = bits.trailing_zeros() + 1;
        match self.0.get(&format!("2d_physics/layer_{number}")) {
            Some(name) => shortened(name.trim_matches('"')),
            None => format!("physics layer {number}"),
        }
    }

    pub fn background(&self) -> Vec4 {
        let stated = self.0.get(OF_LEVELS[2]).and_then(|color| {
            let parts = color.strip_prefix("Color(")?.strip_suffix(')')?.split(',');
            let parts: Vec<f32> = parts.filter_map(|own| own.trim().parse().ok()).collect();
            Some(Vec4::from_array(parts.try_into().ok()?))
        });
        let color = stated.filter(|color| color.is_finite());
        color.unwrap_or(Vec4::splat(0.3)).with_w(1.0)
    }
}
