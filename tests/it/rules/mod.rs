//! Rules: what happens when things touch, and when.

mod effects;
mod hazards;
mod moments;
