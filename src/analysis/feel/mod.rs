//! How a controlled kind feels, in a designer's terms such as "air time". Each figure is measured
//! by running the real systems on one body, and is solved for by bisecting on that measurement.

pub mod export;
mod figure;
mod jump_arc;
mod meter;
mod move_trials;
pub mod presets;
#[cfg(test)]
mod published_tests;
mod rig;
mod solve;
#[cfg(test)]
mod tests;
mod trials;

pub use self::figure::Figure;
pub use self::meter::FeelMeter;
pub use self::rig::FeelRig;
pub use self::solve::FeelError;
