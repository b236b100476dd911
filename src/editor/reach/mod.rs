//! Reach: wanderlab plays the level as it is now tuned, and shows where the player can get to.
//! The search itself is in `analysis::search`.

mod card;
mod limits;
mod overlay;
mod searching;

use bevy::prelude::*;

#[cfg(test)]
pub use self::searching::Reach;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        limits::plugin,
        searching::plugin,
        overlay::plugin,
        card::plugin,
    ));
}
