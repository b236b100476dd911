//! A cache of one kind's figures.

use bevy::prelude::*;

use super::figure::Figure;
use super::rig::FeelRig;
use crate::sim::body::{KindId, Kinds};
use crate::sim::motion::Integrator;
use crate::sim::replay::Stage;

#[derive(Resource, Default)]
pub struct FeelMeter {
    /// The kinds as they were measured.
    kinds: Kinds,
    /// The kind, the tick rate and the integrator of that measurement.
    conditions: Option<(KindId, f32, Integrator)>,
    pub figures: Vec<(Figure, Option<f32>)>,
}

impl FeelMeter {
    /// The tick rate at which the figures were measured.
    pub fn tick_rate(&self) -> Option<f32> {
        self.conditions.map(|(_, tick_rate, _)| tick_rate)
    }

    /// Measures again if anything that the figures depend on has changed.
    pub fn update(&mut self, stage: &Stage, kind: KindId, tick_rate: f32) {
        let conditions = Some((kind, tick_rate, stage.integrator));
        if self.conditions != conditions || !self.kinds.is_shared_with(&stage.kinds) {
            self.kinds = stage.kinds.clone();
            self.conditions = conditions;
            let rig = FeelRig::new(stage, kind, tick_rate);
            self.figures = rig.map_or_else(Vec::new, |mut rig| rig.measure_all());
        }
    }
}
