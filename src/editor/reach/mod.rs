//! Reach: wanderlab plays the level as it is now tuned, and shows where the player can get to.
//! The search itself is in `analysis::search`.

mod background;
mod card;
mod limits;
mod overlay;
mod searching;

use bevy::prelude::*;

pub use self::background::{Background, Job, Jobs};
#[cfg(test)]
pub use self::searching::Reach;
pub use self::searching::{Searching, watch};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        background::plugin,
        limits::plugin,
        searching::plugin,
        overlay::plugin,
        card::plugin,
    ));
}
