//! What happens to a body that a rule acts on, or that a wall is built over.

mod conditions;
pub mod eviction;
mod launch;
pub mod rule_effects;
pub mod touch_order;
