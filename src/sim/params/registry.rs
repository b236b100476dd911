//! The behaviours and systems that an app has. Ours and a game's are registered in the same way.

use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use thiserror::Error;

use super::behaviour::{Behaviour, BehaviourType, ParamId};
use super::overrides::Overrides;
use super::state::RegisterState;
use super::suggest::UnknownName;
use crate::sim::tick::{Bookkeeping, DisabledSystems, TickSet};

/// The behaviours and named systems of an app. Give it to
/// [`SceneFile::load_with`](crate::SceneFile::load_with), so that the file may use your own.
#[derive(Resource, Clone, Default)]
pub struct Registry {
    behaviours: Vec<&'static BehaviourType>,
    /// In the order in which they run.
    systems: Vec<TickSystem>,
}

/// A system that can be switched off and timed by name.
#[derive(Clone, Copy)]
pub struct TickSystem {
    pub name: &'static str,
    pub help: &'static str,
    phase: TickSet,
}

/// The set of the [`TickSystem`] with this name, for ordering around it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TickSystemSet(pub &'static str);

/// Makes the schedule quicker to run, if it is there before the systems are added.
#[derive(Resource)]
pub struct LeanSchedule {
    pub left_out: Vec<&'static str>,
    /// The only systems that are ever off. The others need no run condition.
    pub switched: DisabledSystems,
}

/// A mistake in a behaviour's declaration, which is a mistake in the program and not in its input.
#[derive(Debug, Error, PartialEq)]
enum DeclarationError {
    #[error("`{0}` cannot be a key; use letters, digits, `_` and `-`, with a dot between tables")]
    BadKey(&'static str),
    #[error("`{key}` belongs to the behaviour `{owner}`; choose another name")]
    Taken {
        key: &'static str,
        owner: &'static str,
    },
    #[error("the keys `{0}` and `{1}` overlap; give each parameter its own")]
    Overlap(&'static str, &'static str),
    #[error(
        "the default of `{0}` does not fit its `ParamType`; check the field's type, its limits and `optional`"
    )]
    BadDefault(&'static str),
}

/// Adds behaviours and their systems to an app, before or after `WanderlabPlugin`.
pub trait RegisterBehaviour: sealed::Sealed {
    /// Lets kinds have the component `T`.
    ///
    /// # Panics
    ///
    /// If its name or a key belongs to another behaviour, or a default does not fit its parameter.
    fn register_behaviour<T: Behaviour>(&mut self) -> &mut Self;

    /// Runs `systems` in a phase of every tick, after those that were added to it before. A scene
    /// switches them off by setting `system.NAME`.
    ///
    /// # Panics
    ///
    /// If the name is taken.
    fn add_tick_system<M>(
        &mut self,
        phase: TickSet,
        name: &'static str,
        help: &'static str,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy::app::App {}
}

impl RegisterBehaviour for App {
    fn register_behaviour<T: Behaviour>(&mut self) -> &mut Self {
        let behaviour = BehaviourType::of::<T>();
        let mut registry = self.world_mut().get_resource_or_init::<Registry>();
        if registry.has(behaviour) {
            return self;
        }
        if let Err(error) = registry.check(behaviour) {
            panic!("cannot register the behaviour `{}`: {error}", T::NAME);
        }
        registry.behaviours.push(behaviour);
        if self.world().contains_resource::<Overrides>() {
            (behaviour.track_overrides)(self.world_mut());
        }
        self.register_state::<T>()
    }

    fn add_tick_system<M>(
        &mut self,
        phase: TickSet,
        name: &'static str,
        help: &'static str,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let mut registry = self.world_mut().get_resource_or_init::<Registry>();
        assert!(
            registry.system(name).is_err(),
            "there is a system `{name}` already; choose another name"
        );
        let all = &mut registry.systems;
        let index = all.partition_point(|earlier| earlier.phase as u8 <= phase as u8);
        let previous = all[..index].last().map(|previous| previous.name);
        all.insert(index, TickSystem { name, help, phase });

        let is_enabled = move |disabled: Res<DisabledSystems>| !disabled.contains(name);
        let mut set = TickSystemSet(name).in_set(phase).after(Bookkeeping(phase));
        if let Some(previous) = previous {
            set = set.after(TickSystemSet(previous));
        }
        let lean = self.world().get_resource::<LeanSchedule>();
        if lean.is_none_or(|lean| lean.switched.contains(name)) {
            set = set.run_if(is_enabled);
        }
        if lean.is_none_or(|lean| !lean.left_out.contains(&name)) {
            self.add_systems(FixedUpdate, systems.in_set(TickSystemSet(name)));
        }
        self.configure_sets(FixedUpdate, set)
    }
}

impl Registry {
    pub(crate) fn behaviours(&self) -> impl Iterator<Item = &'static BehaviourType> {
        self.behaviours.iter().copied()
    }

    /// Every parameter that a kind can have.
    pub(crate) fn params(&self) -> impl Iterator<Item = ParamId> {
        self.behaviours().flat_map(BehaviourType::params)
    }

    pub(crate) fn systems(&self) -> &[TickSystem] {
        &self.systems
    }

    pub(crate) fn has(&self, behaviour: &BehaviourType) -> bool {
        self.behaviours().any(|known| known == behaviour)
    }

    pub(crate) fn behaviour(&self, name: &str) -> Result<&'static BehaviourType, UnknownName> {
        find_named("component", name, || self.behaviours(), |own| own.name)
    }

    pub(crate) fn param(&self, key: &str) -> Result<ParamId, UnknownName> {
        find_named("key", key, || self.params(), |own| own.spec().key)
    }

    pub(crate) fn system(&self, name: &str) -> Result<TickSystem, UnknownName> {
        let systems = || self.systems.iter().copied();
        find_named("system", name, systems, |own| own.name)
    }

    /// This registry, followed by the behaviours and systems of `other` that it has no name for.
    pub(crate) fn merged_with(&self, other: &Self) -> Self {
        let mut added = other.clone();
        added
            .behaviours
            .retain(|own| self.behaviour(own.name).is_err());
        added.systems.retain(|own| self.system(own.name).is_err());
        Self {
            behaviours: [&*self.behaviours, &added.behaviours].concat(),
            systems: [&*self.systems, &added.systems].concat(),
        }
    }

    fn check(&self, new: &'static BehaviourType) -> Result<(), DeclarationError> {
        let is_allowed = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        let is_bare = |word: &str| !word.is_empty() && word.chars().all(is_allowed);
        if !is_bare(new.name) {
            return Err(DeclarationError::BadKey(new.name));
        }
        if let Some(key) = new.keys().find(|key| !key.split('.').all(is_bare)) {
            return Err(DeclarationError::BadKey(key));
        }
        for other in self.behaviours() {
            let is_taken = |key: &&str| top_keys(other).any(|taken| taken == *key);
            if let Some(key) = top_keys(new).find(is_taken) {
                let owner = other.name;
                return Err(DeclarationError::Taken { key, owner });
            }
        }
        let default = (new.default)();
        for param in new.params() {
            let key = param.spec().key;
            if !param.spec().accepts(&default.get(param.index)) {
                return Err(DeclarationError::BadDefault(key));
            }
            let overlaps = |other: &&str| key.split('.').zip(other.split('.')).all(|(a, b)| a == b);
            if let Some(earlier) = new.keys().take(param.index).find(overlaps) {
                return Err(DeclarationError::Overlap(earlier, key));
            }
        }
        Ok(())
    }
}

/// The item with this name, or an error that suggests the nearest name.
fn find_named<I: Iterator>(
    what: &'static str,
    name: &str,
    items: impl Fn() -> I,
    name_of: impl Fn(&I::Item) -> &'static str,
) -> Result<I::Item, UnknownName> {
    let found = items().find(|item| name_of(item) == name);
    found.ok_or_else(|| UnknownName::new(what, name, items().map(|item| name_of(&item))))
}

/// The names that a behaviour takes up at the top of a kind's table.
pub fn top_keys(behaviour: &'static BehaviourType) -> impl Iterator<Item = &'static str> {
    let tables = behaviour.keys().filter_map(|key| key.split('.').next());
    tables.chain([behaviour.name])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::params::{Param, ParamType, Scale, field};

    const NUMBER: ParamType = ParamType::Number(Scale::SHARE);

    #[test]
    fn a_declaration_that_no_file_could_hold_is_refused() {
        use DeclarationError::{BadDefault, BadKey, Overlap, Taken};

        macro_rules! behaviour {
            ($name:literal, $default:expr, $($key:literal),*) => {{
                #[derive(Component, Clone)]
                struct Declared(f32);
                impl Default for Declared {
                    fn default() -> Self {
                        Self($default)
                    }
                }
                impl Behaviour for Declared {
                    const NAME: &str = $name;
                    const HELP: &str = "";
                    const PARAMS: &[Param<Self>] = &[$(Param::new($key, field!(0), NUMBER, "")),*];
                }
                BehaviourType::of::<Declared>()
            }};
        }

        let registry = Registry {
            behaviours: vec![behaviour!("sail", 0.0, "sail.area")],
            ..default()
        };
        let taken = || Taken {
            key: "sail",
            owner: "sail",
        };
        let overlap = Overlap("oar", "oar.length");
        for (declared, outcome) in [
            (behaviour!("oar", 1.0, "oar.a", "oar.ab"), Ok(())),
            (behaviour!("oar", 2.0, "oar"), Err(BadDefault("oar"))),
            (behaviour!("oar", 0.0, "oar", "oar.length"), Err(overlap)),
            (behaviour!("oar", 0.0, "sail.oar"), Err(taken())),
            (behaviour!("sail", 0.0, "mast"), Err(taken())),
            (behaviour!("", 0.0, "oar"), Err(BadKey(""))),
            (behaviour!("oar", 0.0, "oar..a"), Err(BadKey("oar..a"))),
        ] {
            assert_eq!(registry.check(declared), outcome);
        }
    }
}
