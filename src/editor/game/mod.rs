//! A game of many levels: the strip that switches between them, the table of which can be won, and
//! the legend of what their maps mean.

mod checking;
mod choices;
mod details;
mod highlight;
mod legend;
mod panel;
mod strip;
mod table;
mod thumbnails;

use bevy::prelude::*;

#[cfg(test)]
pub use self::checking::Checks;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        panel::plugin,
        strip::plugin,
        checking::plugin,
        table::plugin,
        choices::plugin,
        legend::plugin,
        highlight::plugin,
        thumbnails::plugin,
    ));
}
