//! What an engine's project says about its player.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::sim::body::Shape;
use crate::sim::character::Scheme;

#[derive(Clone, Default)]
pub struct Character {
    /// What the level's object for it goes by.
    pub name: String,
    /// `None` if nothing tells how it is steered.
    pub scheme: Option<Scheme>,
    pub shape: Option<Shape>,
    pub gravity: Vec2,
    pub max_slope: Option<f32>,
    pub tick_rate: f32,
    /// By the names that an exported script has for them.
    pub numbers: BTreeMap<String, f32>,
    /// We exported it, so these are all its numbers, and none is a guess.
    pub is_exact: bool,
    /// The names of the numbers that its script works out, and that we therefore do not know.
    pub worked_out: Vec<String>,
    pub has_sprite: bool,
}
