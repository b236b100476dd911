//! Lessons: a question, the student's prediction, and a measured try. Also the overlays that show
//! what the textbook's formulas predict. A lesson's file format is in `scene::document::lesson`.

mod labels;
mod marking;
mod plots;
mod progress;
mod readings;
mod sliders;
mod tab;
#[cfg(test)]
mod tests;
mod textbook;

use bevy::prelude::*;

#[cfg(test)]
pub use self::progress::go_to_step;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        readings::plugin,
        sliders::plugin,
        progress::plugin,
        tab::plugin,
        plots::plugin,
        labels::plugin,
        textbook::plugin,
    ));
}
