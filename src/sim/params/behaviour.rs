//! What it takes to be a behaviour: a component with parameters that a kind can carry.

use std::any::{Any, TypeId};
use std::fmt;

use bevy::ecs::component::Mutable;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use thiserror::Error;

use super::overrides::{Overrides, required_components};
use super::param::{self, DynParams, Param, ParamSpec, Tunable};

/// A component that a scene's kinds can have. Its keys are read from the file, checked, shown as
/// sliders and saved.
///
/// ```
/// use bevy::prelude::*;
/// use wanderlab::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
///
/// #[derive(Component, Clone, Default)]
/// struct Sail {
///     area: f32,
/// }
///
/// impl Behaviour for Sail {
///     const NAME: &str = "sail";
///     const HELP: &str = "Catches the wind.";
///     const PARAMS: &[Param<Self>] = &[Param::new(
///         "sail.area",
///         field!(area),
///         ParamType::Number(Scale::new("m²", 0.0, 50.0)),
///         "Its size.",
///     )];
/// }
///
/// let mut app = App::new();
/// app.register_behaviour::<Sail>();
/// let registry = app.world().resource();
/// let scene = wanderlab::SceneFile::parse_with("kind.boat.sail.area = 12", registry)?;
/// # Ok::<(), wanderlab::SceneError>(())
/// ```
pub trait Behaviour: Component<Mutability = Mutable> + Clone + Default {
    /// Its name in scene files and in the panel.
    const NAME: &'static str;
    /// A sentence for its tooltip.
    const HELP: &'static str;
    /// Its settings. What changes from tick to tick belongs in a second component.
    const PARAMS: &'static [Param<Self>];

    /// Readies the body's running state when a kind gives it this component or a level begins.
    fn start(_body: &mut EntityWorldMut) {}

    /// Finds a mistake that no single value shows.
    fn validate(&self) -> Result<(), InvalidParam> {
        Ok(())
    }

    /// Takes over one parameter from the body's kind.
    #[doc(hidden)]
    fn copy_param(&mut self, from: &Self, index: usize) {
        DynParams::set(self, index, &DynParams::get(from, index));
    }
}

impl<T: Behaviour> Tunable for T {
    const PARAMS: &[Param<Self>] = <T as Behaviour>::PARAMS;
}

/// What [`Behaviour::validate`] found.
#[derive(Clone, Debug, Error, PartialEq)]
#[error("{message}")]
pub struct InvalidParam {
    pub(crate) key: &'static str,
    message: String,
}

impl InvalidParam {
    /// `key` is the parameter to blame, and `message` says what is wrong and how to put it right.
    pub fn new(key: &'static str, message: impl ToString) -> Self {
        Self {
            key,
            message: message.to_string(),
        }
    }
}

/// A hook that puts a behaviour's running state `T` back to its default when the behaviour goes.
pub fn reset<T: Component<Mutability = Mutable> + Default>(
    mut world: DeferredWorld,
    context: HookContext,
) {
    if let Some(mut state) = world.get_mut::<T>(context.entity) {
        *state = T::default();
    }
}

/// One type of [`Behaviour`], for code that does not know which: files, actions and the panel.
pub struct BehaviourType {
    pub name: &'static str,
    pub help: &'static str,
    pub type_id: fn() -> TypeId,
    pub default: fn() -> Box<dyn DynBehaviour>,
    /// A body's own component of this type.
    pub get: fn(EntityRef<'_>) -> Option<&dyn DynBehaviour>,
    pub start: fn(&mut EntityWorldMut),
    pub remove: fn(&mut EntityWorldMut),
    pub track_overrides: fn(&mut World),
    param_count: usize,
    spec: fn(usize) -> &'static ParamSpec,
}

impl BehaviourType {
    pub const fn of<T: Behaviour>() -> &'static Self {
        &const {
            Self {
                name: T::NAME,
                help: T::HELP,
                type_id: TypeId::of::<T>,
                default: || Box::new(T::default()),
                get: |body| body.get::<T>().map(|own| own as &dyn DynBehaviour),
                start: T::start,
                remove: |body| _ = body.remove::<T>(),
                track_overrides: Overrides::track::<T>,
                param_count: <T as Behaviour>::PARAMS.len(),
                spec: param::spec_of::<T>,
            }
        }
    }

    /// What the panel calls it.
    pub fn label(&self) -> String {
        self.name.replace('_', " ")
    }

    pub fn params(&'static self) -> impl Iterator<Item = ParamId> {
        (0..self.param_count).map(move |index| ParamId {
            behaviour: self,
            index,
        })
    }

    /// The components that inserting it brings along, through `#[require]`.
    pub fn required(&self, world: &World) -> Vec<TypeId> {
        required_components(world, (self.type_id)())
    }

    /// Whether a game has inserted this behaviour on the body itself.
    pub fn is_overridden_on(&self, body: &EntityWorldMut) -> bool {
        Overrides::contains(body, (self.type_id)())
    }

    pub fn param(&'static self, key: &str) -> Option<ParamId> {
        self.params().find(|param| param.spec().key == key)
    }

    /// Every path in a kind's table that belongs to it. With no parameters, that is its bare name.
    pub fn keys(&'static self) -> impl Iterator<Item = &'static str> {
        self.params()
            .map(|param| param.spec().key)
            .chain((self.param_count == 0).then_some(self.name))
    }
}

impl PartialEq for BehaviourType {
    fn eq(&self, other: &Self) -> bool {
        (self.type_id)() == (other.type_id)()
    }
}

impl fmt::Debug for BehaviourType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// One parameter of one type of behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParamId {
    pub behaviour: &'static BehaviourType,
    pub index: usize,
}

impl ParamId {
    pub fn spec(self) -> &'static ParamSpec {
        (self.behaviour.spec)(self.index)
    }
}

/// A [`Behaviour`] with its type erased, as a kind holds it.
pub trait DynBehaviour: DynParams + Any + Send + Sync {
    fn behaviour_type(&self) -> &'static BehaviourType;
    fn dyn_validate(&self) -> Result<(), InvalidParam>;
    fn boxed(&self) -> Box<dyn DynBehaviour>;
    /// Gives the body a copy, and starts it.
    fn insert_into(&self, body: &mut EntityWorldMut);
    /// Writes one parameter on the body's own component, and leaves its other fields alone.
    fn copy_param_to(&self, body: &mut EntityWorldMut, index: usize);
}

impl<T: Behaviour> DynBehaviour for T {
    fn behaviour_type(&self) -> &'static BehaviourType {
        BehaviourType::of::<T>()
    }

    fn dyn_validate(&self) -> Result<(), InvalidParam> {
        self.validate()
    }

    fn boxed(&self) -> Box<dyn DynBehaviour> {
        Box::new(self.clone())
    }

    fn insert_into(&self, body: &mut EntityWorldMut) {
        Overrides::insert_for_kind(body, self.clone());
        // A game's observer may have despawned it.
        if !body.is_despawned() {
            T::start(body);
        }
    }

    fn copy_param_to(&self, body: &mut EntityWorldMut, index: usize) {
        if let Some(mut own) = body.get_mut::<T>() {
            own.copy_param(self, index);
        }
    }
}

impl Clone for Box<dyn DynBehaviour> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}
