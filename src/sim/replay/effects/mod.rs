//! What happens to a body that a rule acts on, or that a wall is built over.

pub mod eviction;
mod launch;
mod rule_effects;
pub mod touch_order;
