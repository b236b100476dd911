//! The egui tuning widgets. They only read; what the user asks for comes out as actions.

mod feel;
mod kinds;
pub mod number;
pub mod params;
pub mod parts;
pub mod plugin;

use std::path::Path;

pub use self::kinds::KindsPanel;
use crate::sim::door::action::Action;
use crate::sim::stage::Stage;

/// What the widgets read, and where they leave their requests.
pub struct Tuner<'a> {
    pub stage: &'a Stage,
    /// The stage as the scene file has it, which a reset goes back to.
    pub opening: &'a Stage,
    pub tick_rate: f32,
    /// What the path of a sheet is relative to.
    pub folder: &'a Path,
    /// Lengths are shown and typed in metres of this many pixels.
    pub metre: Option<f32>,
    pub actions: Vec<Action>,
    /// Why something that was typed was not taken.
    pub errors: Vec<String>,
}

impl<'a> Tuner<'a> {
    pub fn new(stage: &'a Stage, opening: &'a Stage, tick_rate: f32, folder: &'a Path) -> Self {
        Self { stage, opening, tick_rate, folder, metre: None, actions: Vec::new(), errors: Vec::new() }
    }
}

#[cfg(test)]
mod tests;
