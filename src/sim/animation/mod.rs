//! What is only for the eye: sprite frames, squash and dust, and the camera.

pub use self::camera::{CameraFocus, CameraRig};
pub use self::juice::Juice;
pub use self::sprite::{PlayMode, SpriteAnim};
use super::params::plugin_list as cfg_if;

// Each line declares a module and adds its plugin. Within a phase, systems run in this order.
// The `cfg_if` and the `if` are there only so that rustfmt finds these modules.
cfg_if::plugins! { if #[cfg(true)] {
    pub mod sprite;
    pub mod juice;
    pub mod camera;
}}
