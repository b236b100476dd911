//! The list of behaviours. A new one needs a line here, and one in `tick.rs` for its system.

use std::sync::LazyLock;

use super::behaviour::{Behaviour, Part};
use super::param::Spec;
use super::state::Column;
use super::{
    control, drag, flee, flock, gravity, seek, shape, solids, sprite, suggest, surface, tint, wander,
};

pub static CATALOG: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    vec![
        Entry::of::<control::Control>(),
        Entry::of::<wander::Wander>(),
        Entry::of::<seek::Seek>(),
        Entry::of::<flee::Flee>(),
        Entry::of::<flock::Flock>(),
        Entry::of::<gravity::Gravity>(),
        Entry::of::<surface::Restitution>(),
        Entry::of::<drag::Drag>(),
        Entry::of::<surface::Friction>(),
        Entry::of::<solids::Solid>(),
        Entry::of::<shape::Shape>(),
        Entry::of::<tint::Tint>(),
        Entry::of::<sprite::SpriteAnim>(),
    ]
});

pub struct Entry {
    /// The component with its default values.
    pub blank: Box<dyn Part>,
    pub column: Column,
}

impl Entry {
    fn of<T: Behaviour>() -> Self {
        Self { blank: Box::new(T::default()), column: Column::of_behaviour::<T>() }
    }
}

pub fn blanks() -> impl Iterator<Item = &'static dyn Part> {
    CATALOG.iter().map(|entry| &*entry.blank)
}

/// Every parameter that a kind can have.
pub fn specs() -> impl Iterator<Item = &'static Spec> {
    blanks().flat_map(|blank| blank.specs())
}

pub fn behaviour(name: &str) -> Result<&'static dyn Part, String> {
    blanks()
        .find(|blank| blank.name() == name)
        .ok_or_else(|| suggest::unknown("component", name, blanks().map(Part::name)))
}

/// The behaviour that has the parameter `key`, and the parameter's index in it.
pub fn param(key: &str) -> Result<(&'static dyn Part, usize), String> {
    blanks()
        .find_map(|blank| Some((blank, blank.index_of(key)?)))
        .ok_or_else(|| suggest::unknown("key", key, specs().map(|spec| spec.key)))
}
