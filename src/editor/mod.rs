//! The wanderlab window, on the desktop or in a page.
//!
//! The [`shell`] lays out the window and knows no feature. Every other folder is a feature: a
//! plugin that adds its own resources, systems, widgets and shortcuts.

pub mod platform;
#[cfg(all(test, feature = "app"))]
mod tests;

pub use self::shell::WindowOptions;
use crate::sim::params::plugin_list as cfg_if;

// Each line declares a module and adds its plugin. Widgets that share a slot, such as the toolbar,
// appear in this order. All of these work without a screen, and the `platform` adds the rest.
// The `cfg_if` and the `if` are there only so that rustfmt finds these modules.
cfg_if::plugins! { if #[cfg(true)] {
    pub mod shell;
    pub mod playback;
    pub mod document;
    pub mod share;
    pub mod input;
    pub mod lesson;
    pub mod tuning;
    pub mod game;
    pub mod build;
    pub mod reach;
    pub mod viewport;
}}
