//! What the widgets read, and where they leave what the user asks for.

use bevy_egui::egui::Response;

use super::fields::number::NumberField;
use super::fields::units::Lengths;
use super::marks::SliderMarks;
use super::request::Request;
use crate::analysis::feel::FeelMeter;
use crate::scene::document::quick_controls::QuickControls;
use crate::scene::document::settings::View;
use crate::sim::body::{KindDef, KindId};
use crate::sim::params::{ParamType, Registry, Scale, Value};
use crate::sim::replay::{Action, ActionLog, Address, Element, ElementId, Place, Spawn, Stage};

pub struct Tuner<'a> {
    log: &'a ActionLog,
    pub stage: &'a Stage,
    /// The stage as the scene file has it, which a reset goes back to.
    pub saved: &'a Stage,
    pub registry: &'a Registry,
    /// The chosen kind's figures.
    pub feel: &'a FeelMeter,
    pub chosen: Option<KindId>,
    /// The id that a new kind will get.
    pub next_kind: KindId,
    /// Lengths are shown and typed in metres of this many pixels.
    pub metre: Option<f32>,
    pub lengths: Lengths,
    /// While this has words in it, only the parameters that match them are shown.
    pub search: String,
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
    /// The reasons why typed values were refused.
    pub errors: Vec<String>,
    pub wants_pin: bool,
    /// Text for the clipboard.
    pub copied: Option<String>,
}

impl<'a> Tuner<'a> {
    pub fn new(
        stage: &'a Stage,
        log: &'a ActionLog,
        registry: &'a Registry,
        saved: &'a Stage,
        feel: &'a FeelMeter,
        chosen: Option<KindId>,
    ) -> Self {
        Self {
            log,
            stage,
            saved,
            registry,
            feel,
            chosen,
            next_kind: log.free_kind_id(stage),
            metre: None,
            lengths: Lengths::new(&View::default(), stage),
            search: String::new(),
            marks: None,
            can_pin: false,
            output: TunerOutput::default(),
        }
    }

    pub fn current_kind(&self) -> Option<(KindId, &'a KindDef)> {
        self.stage.kinds.chosen_or_first(self.chosen)
    }

    /// The kind as the file has it. It is found by its name, or after a rename by its id.
    pub(super) fn saved_kind(&self, id: KindId) -> Option<&'a KindDef> {
        let name = &self.stage.kinds.get(id).ok()?.name;
        if let Some(id) = self.saved.kinds.id_of(name) {
            return self.saved.kinds.get(id).ok();
        }
        let saved = self.saved.kinds.get(id).ok()?;
        let was_renamed = self.stage.kinds.id_of(&saved.name).is_none();
        was_renamed.then_some(saved)
    }

    /// The shorter side of the arena's cell, in pixels.
    pub(super) fn cell(&self) -> f32 {
        self.stage.arena.cell.min_element()
    }

    pub fn number_field<'f>(&'f mut self, name: &'f str, scale: Scale) -> NumberField<'f> {
        NumberField {
            name,
            scale,
            lengths: self.lengths,
            errors: &mut self.output.errors,
        }
    }

    pub(super) fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    /// Whether each word of the search is in one of these texts.
    pub(super) fn is_sought(&self, texts: &[&str]) -> bool {
        if !self.is_searching() {
            return true;
        }
        let text = texts.join(" ").to_lowercase();
        let search = self.search.to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    }

    pub(super) fn push(&mut self, action: Action) {
        self.output.actions.push(action);
    }

    /// Makes `button` spawn `count` bodies of a kind.
    pub(super) fn spawn_on_click(&mut self, button: Response, kind: KindId, count: u32) {
        let name = self.stage.kinds.name_of(kind);
        let help = format!("Add {count} of {name}, anywhere free of walls.");
        if button.on_hover_text(help).clicked() {
            self.push(Action::Spawn(Spawn::new(kind, count, Place::Anywhere)));
        }
    }

    /// Asks for a new wall, zone or rule, and returns the id that it will have.
    pub fn add(&mut self, element: Element) -> ElementId {
        let id = self.log.free_element_id(self.stage, element.element_type());
        self.push(Action::AddElement(id, Box::new(element)));
        id
    }

    /// Asks for a parameter to be set. A sheet is given as the text of its path.
    pub fn set(&mut self, address: Address, value: Value) {
        match (address.spec().param_type, value) {
            (ParamType::Sheet, Value::Text(source)) => {
                let source = source.to_string();
                let request = Request::LoadSheet { address, source };
                self.output.requests.push(request);
            }
            (_, value) => match Action::set(address, value, &self.stage.kinds) {
                Ok(action) => self.push(action),
                Err(error) => self.output.errors.push(error.to_string()),
            },
        }
    }
}
