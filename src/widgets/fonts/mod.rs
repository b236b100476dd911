//! Text in alphabets that egui's own fonts lack. The device's fonts are used, once text needs them.

pub mod coverage;
#[cfg(not(target_arch = "wasm32"))]
pub mod installed;
