//! What the steering controls are called on this device, for the hints in a scene's text.

use bevy::prelude::*;

use crate::scene::document::key_names;
use crate::sim::body::ControlKey;

#[derive(Resource, Default)]
pub struct KeyNames {
    /// The key of each control, in the order of `ControlKey::ALL`.
    pub keys: [String; ControlKey::ALL.len()],
    /// The user steers with the stick and the buttons of a touch screen.
    pub is_touch: bool,
}

impl KeyNames {
    /// The text, with each `{key.jump}` and the like named.
    pub fn fill_in(&self, text: &str) -> String {
        key_names::fill_in(text, |controls| match controls {
            [control] if self.is_touch => on_touch_screen(*control).to_owned(),
            _ if self.is_touch => "the stick".to_owned(),
            _ => {
                let key = |control: &ControlKey| &*self.keys[*control as usize];
                controls.iter().map(key).collect::<Vec<_>>().join(" and ")
            }
        })
    }
}

fn on_touch_screen(control: ControlKey) -> &'static str {
    match control {
        ControlKey::Forward => "the stick up",
        ControlKey::Back => "the stick down",
        ControlKey::Left => "the stick left",
        ControlKey::Right => "the stick right",
        ControlKey::StrafeLeft => "the step left button",
        ControlKey::StrafeRight => "the step right button",
        ControlKey::Jump => "the jump button",
        ControlKey::Dash => "the dash button",
        ControlKey::Run => "the run button",
    }
}
