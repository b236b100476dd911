//! Scenes that travel: in a zip with their maps and art, or in a link.

pub mod bundle;
pub mod entry;
mod folder_names;
pub mod link;
pub mod packing;
mod rewriting;
