//! What is painted over the arena to explain it. Each file is one overlay, or a few related ones.

use crate::sim::params::plugin_list as cfg_if;

// Each line declares a module and adds its plugin.
// The `cfg_if` and the `if` are there only so that rustfmt finds these modules.
cfg_if::plugins! { if #[cfg(true)] {
    pub mod grid;
    pub mod markers;
    pub mod guards;
    pub mod sparks;
    pub mod vectors;
}}
