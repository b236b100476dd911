//! Bodies that obey input.
//!
//! [`control`] holds their settings, and turns the keys into each body's intent. One of the
//! [`schemes`] turns that intent into motion, and the [`moves`] add jumps, dashes and climbing.
//! [`ground`] tells them what they stand on.

pub mod control;
pub mod ground;
pub mod moves;
mod schemes;

use bevy::prelude::*;

pub use self::control::{Control, Fall, Jump, Scheme};
use self::control::{JumpState, SteeredByKeys, keys};
pub use self::moves::crouch::Crouch;
pub use self::moves::dash::Dash;
pub use self::moves::ledge_grab::LedgeGrab;
pub use self::moves::wall_jump::WallJump;
use self::moves::{crouch, dash, fall, jump, ladder, ledge_grab, wall_jump};
use self::schemes::{eight_way, platformer, tank, thrust};
use super::params::{RegisterBehaviour, RegisterState};
use super::tick::TickSet;

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Control>();
    app.register_state::<SteeredByKeys>();
    app.register_state::<JumpState>();
    app.add_plugins((wall_jump::plugin, dash::plugin, fall::plugin));
    app.add_plugins((crouch::plugin, ledge_grab::plugin));
    // A move that takes the body over comes before those that must then leave it alone.
    let systems = (
        keys::read_keys,
        dash::dash,
        moves::forgive_corners,
        tank::drive,
        eight_way::walk,
        thrust::fly,
        jump::note_presses,
        ladder::climb,
        fall::choose_fall,
        ledge_grab::hang,
        crouch::crouch,
        wall_jump::slide_and_jump,
        platformer::run,
        jump::jump,
    );
    let help = "Turns input into motion.";
    app.add_tick_system(TickSet::Steer, "control", help, systems.chain());
}
