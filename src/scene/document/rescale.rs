//! Changing the size of a tile. Every length and speed changes with it, so the scene plays as it
//! did, in the pixels of another game.

use std::sync::Arc;

use bevy::prelude::*;

use super::Document;
use super::level::MapSource;
use super::settings::Units;
use crate::files::error::SceneError;
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::params::{DynParams, ParamSpec, ParamType, Value};
use crate::sim::replay::{Action, NewValue, Place, Spawn};
use crate::sim::simulation::built_in_registry;

impl Document {
    /// The map must be imported again afterwards.
    pub fn set_tile_size(&mut self, width: f32) -> Result<(), SceneError> {
        let factor = Factor(width / self.level.arena.cell.x);
        let size = factor.point(self.level.arena.size);
        if size.max_element() > MAX_MAGNITUDE || size.min_element() < 1.0 {
            let message = format!(
                "the arena would be {} by {} pixels, and a side is from 1 to {MAX_MAGNITUDE}; \
                 choose another tile size",
                size.x, size.y
            );
            return Err(SceneError::new("", message));
        }
        self.settings.cell = Some(width);
        if self.level.map == MapSource::None {
            self.settings.size = size;
        }
        self.level.start = self.level.start.map(|start| factor.point(start));
        for entry in self
            .legend
            .values_mut()
            .chain(self.level.legend.values_mut())
        {
            *entry = entry.scaled(|length| factor.number(length));
        }
        self.rescale_stage(factor);
        for entry in self.level.script.entries_mut() {
            factor.action(Arc::make_mut(&mut entry.action));
        }
        self.rescale_view(factor);
        Ok(())
    }

    fn rescale_stage(&mut self, factor: Factor) {
        let before = self.stage();
        let mut stage = before.clone();
        for (id, kind) in before.kinds.iter() {
            for behaviour in kind.behaviours() {
                if let Ok(kind) = stage.kinds.get_mut(id) {
                    factor.params(kind.get_or_add(behaviour.behaviour_type()));
                }
            }
        }
        for id in before.element_ids() {
            if let Some(mut element) = before.element(id) {
                factor.params(element.params_mut());
                stage.put_element(id.1, element);
            }
        }
        if let Some(goal) = &mut stage.goal {
            factor.params(goal);
        }
        self.set_stage(stage);
    }

    /// The scene fills the window as it did, and its sliders keep their places.
    fn rescale_view(&mut self, factor: Factor) {
        let view = &mut self.view;
        view.zoom = view.zoom.map(|zoom| (zoom / factor.0).clamp(0.01, 64.0));
        if view.units == Units::Metres {
            view.pixels_per_metre = factor.number(view.pixels_per_metre).max(0.001);
        }
        for label in &mut view.labels {
            label.at = factor.point(label.at);
        }
        for slider in self
            .quick_controls
            .iter_mut()
            .flat_map(|own| &mut own.sliders)
        {
            let param = |key: &str| built_in_registry().param(key).ok();
            let first = slider.sets.first().and_then(|value| param(&value.key));
            if first.is_some_and(|param| is_length(param.spec())) {
                slider.range = slider.range.map(|range| factor.point(range));
            }
        }
    }
}

/// A sprite's scale counts, and its offsets, which are pixels of the picture, do not.
fn is_length(spec: &ParamSpec) -> bool {
    match spec.param_type {
        ParamType::Points(_) => true,
        ParamType::List(_) => false,
        _ if spec.key == "sprite.scale" => true,
        other => other
            .scale()
            .is_some_and(|scale| scale.unit.starts_with("px")),
    }
}

#[derive(Clone, Copy)]
pub struct Factor(pub f32);

impl Factor {
    /// Thousandths keep the saved file readable.
    pub fn number(self, number: f32) -> f32 {
        let scaled = (f64::from(number) * f64::from(self.0) * 1000.0).round() / 1000.0;
        (scaled as f32).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    fn point(self, point: Vec2) -> Vec2 {
        point.map(|number| self.number(number))
    }

    /// `None` if the value does not change.
    fn value(self, spec: &ParamSpec, value: &Value) -> Option<Value> {
        let limit = spec.param_type.scale().map(|scale| scale.limit);
        let (low, high) = limit.unwrap_or((-MAX_MAGNITUDE, MAX_MAGNITUDE));
        let scaled = |number: f32| self.number(number).clamp(low, high);
        match value {
            _ if !is_length(spec) => None,
            Value::Number(number) => Some(Value::Number(scaled(*number))),
            Value::Pair(pair) => Some(Value::Pair(pair.map(scaled))),
            Value::Numbers(all) => Some(Value::Numbers(all.iter().copied().map(scaled).collect())),
            _ => None,
        }
    }

    fn params(self, params: &mut dyn DynParams) {
        for index in 0..params.count() {
            let spec = params.spec(index);
            // The panel leaves out an outline, which is drawn, but it always has an effect.
            let is_outline = matches!(spec.param_type, ParamType::Area | ParamType::Points(_));
            if (is_outline || params.applies(index))
                && let Some(scaled) = self.value(spec, &params.get(index))
            {
                params.set(index, &scaled);
            }
        }
    }

    fn action(self, action: &mut Action) {
        match action {
            Action::Spawn(spawn) => self.spawn(spawn),
            Action::Set(address, NewValue::Plain(value)) => {
                if let Some(scaled) = self.value(address.spec(), value) {
                    *value = scaled;
                }
            }
            Action::Move { at, velocity, .. } => {
                *at = at.map(|at| self.point(at));
                *velocity = velocity.map(|velocity| self.point(velocity));
            }
            Action::AddElement(_, element) => self.params(element.params_mut()),
            _ => {}
        }
    }

    fn spawn(self, spawn: &mut Spawn) {
        match &mut spawn.place {
            Place::At(at) => *at = self.point(*at),
            Place::Area(area) => {
                *area = Rect::from_corners(self.point(area.min), self.point(area.max))
            }
            Place::Anywhere | Place::Start => {}
        }
        if let Some(grid) = &mut spawn.grid {
            grid.spacing = self.number(grid.spacing);
        }
        spawn.speed = self.point(spawn.speed);
        spawn.velocity = spawn.velocity.map(|velocity| self.point(velocity));
        if let Some(route) = &mut spawn.route {
            *route = route.iter().map(|point| self.point(*point)).collect();
        }
    }
}
