//! One system for each [`Scheme`](super::Scheme), which turns a body's intent into motion.

pub mod eight_way;
pub mod platformer;
pub mod tank;
pub mod thrust;
