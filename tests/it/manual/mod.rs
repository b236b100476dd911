//! The manual's programs and examples do what it says.

mod examples;
mod plugin_reference;
#[cfg(feature = "app")]
mod your_game;
