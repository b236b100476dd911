//! The egui tuning widgets. They only read; what the user asks for comes out of a [`Tuner`].

pub mod behaviours;
mod camera;
pub mod elements;
mod feel;
mod kinds;
pub mod marks;
pub mod number;
pub mod params;
pub mod plugin;
pub mod quick_controls;
pub mod rules;
mod strip;

use bevy::prelude::World;

pub use self::kinds::KindsPanel;
use self::marks::SliderMarks;
use crate::analysis::feel::FeelMeter;
use crate::scene::quick_controls::QuickControls;
use crate::sim::body::{KindDef, KindId};
use crate::sim::params::{ParamType, Registry, Value};
use crate::sim::replay::{Action, Address, Element, ElementId, Stage};
use crate::timeline::request::Request;

/// What the widgets read, and where they leave what the user asks for.
pub struct Tuner<'a> {
    world: &'a World,
    pub stage: &'a Stage,
    /// The stage as the scene file has it, which a reset goes back to.
    pub saved: &'a Stage,
    pub registry: &'a Registry,
    /// Of the chosen kind.
    pub feel: &'a FeelMeter,
    pub chosen: Option<KindId>,
    /// The id for a kind that is added.
    pub next_kind: KindId,
    /// Lengths are shown and typed in metres of this many pixels.
    pub metre: Option<f32>,
    pub marks: Option<SliderMarks>,
    /// Whether there is anywhere to pin a tuning.
    pub can_pin: bool,
    pub output: TunerOutput,
}

/// What the user asked for in one frame.
#[derive(Default)]
pub struct TunerOutput {
    pub actions: Vec<Action>,
    pub requests: Vec<Request>,
    /// The kind to show from the next frame on.
    pub choice: Option<KindId>,
    /// A new choice of what stands at the top of the panel.
    pub quick_controls: Option<QuickControls>,
    /// Why something that was typed was not taken.
    pub errors: Vec<String>,
    pub wants_pin: bool,
}

impl<'a> Tuner<'a> {
    pub fn new(
        world: &'a World,
        saved: &'a Stage,
        feel: &'a FeelMeter,
        chosen: Option<KindId>,
    ) -> Self {
        let (stage, registry, next_kind) = (
            world.resource(),
            world.resource(),
            crate::timeline::next_kind(world),
        );
        Self {
            world,
            stage,
            saved,
            registry,
            feel,
            chosen,
            next_kind,
            metre: None,
            marks: None,
            can_pin: false,
            output: TunerOutput::default(),
        }
    }

    pub fn current_kind(&self) -> Option<(KindId, &'a KindDef)> {
        self.stage.kinds.chosen_or_first(self.chosen)
    }

    /// Asks for a new wall, zone or rule, and returns the id that it will have.
    pub fn add(&mut self, element: Element) -> ElementId {
        let id = crate::timeline::next_element(self.world, element.element_type());
        self.output
            .actions
            .push(Action::AddElement(id, Box::new(element)));
        id
    }

    /// Asks for what a parameter's editor gave. For a sheet, that is the text of its path.
    pub fn set(&mut self, address: Address, value: Value) {
        match (address.spec().param_type, value) {
            (ParamType::Sheet, Value::Text(source)) => {
                self.output.requests.push(Request::LoadSheet {
                    address,
                    source: source.to_string(),
                });
            }
            (_, value) => match Action::set(address, value, &self.stage.kinds) {
                Ok(action) => self.output.actions.push(action),
                Err(error) => self.output.errors.push(error.to_string()),
            },
        }
    }
}

#[cfg(test)]
mod tests;
