//! What is only for the eye: sprite frames, squash and dust, and the camera.

pub mod camera;
pub mod juice;
pub mod sprite;

pub use self::camera::{CameraFocus, CameraRig};
pub use self::juice::Juice;
pub use self::sprite::{PlayMode, SpriteAnim};
