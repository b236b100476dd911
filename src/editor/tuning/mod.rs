//! The panels that tune a scene: its quick controls, kinds, world and view, and a single body.

mod inspector;
mod kinds;
mod pins;
pub mod plots;
mod tables;
mod text_size;
mod tuner;
mod view_tab;
mod world_tab;

use bevy::prelude::*;

pub use self::inspector::Inspector;
pub use self::tuner::{TunerSettings, Tuning};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        tuner::plugin,
        kinds::plugin,
        world_tab::plugin,
        view_tab::plugin,
        text_size::plugin,
        inspector::plugin,
        pins::plugin,
    ));
}
