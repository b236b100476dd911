//! The egui tuning widgets. They change nothing: what the user asks for comes out of a [`Tuner`].

pub mod behaviours;
pub mod elements;
pub mod fields;
pub mod fonts;
pub mod kinds;
pub mod marks;
pub mod params;
pub mod plugin;
pub mod quick_controls;
pub mod request;
pub mod rules;
#[cfg(test)]
mod tests;
mod tuner;

pub use self::fields::{hotspots, number, text};
pub use self::kinds::KindsPanel;
pub use self::tuner::Tuner;
