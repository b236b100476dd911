//! Godot's levels coming in, and characters going out.

mod engine;
mod exporting;
mod levels;
