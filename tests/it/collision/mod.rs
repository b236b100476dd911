//! Bodies against terrain and against each other.

mod contacts;
mod interplay;
mod piles;
mod random_levels;
mod random_terrain;
mod sleep;
mod terrain;
