//! Scenes that travel: in a zip with their maps and art, or in a link.

pub mod bundle;
pub mod entry;
pub mod link;
