//! What a parameter is, and the registry of tunable components, named systems and saved state.
//!
//! A component declares its parameters once. Its keys in the scene file, their checks, its
//! sliders, `--set` and its rows in the manual all come from that declaration.

mod behaviour;
mod hasher;
mod overrides;
mod param;
pub mod plugin_list;
mod registry;
mod scale;
pub mod sheet;
mod state;
pub mod suggest;
mod value;

pub use self::behaviour::{Behaviour, BehaviourType, DynBehaviour, InvalidParam, ParamId, reset};
pub use self::hasher::StateHasher;
pub use self::overrides::Overrides;
pub use self::param::{DynParams, Param, ParamSpec, ParamType, Tunable};
pub use self::registry::{LeanSchedule, RegisterBehaviour, Registry, TickSystemSet, top_keys};
pub use self::scale::{NumberError, Scale};
pub use self::state::{RegisterState, SavedColumn, SavedResource, StateRegistry};
pub use self::value::{ALL, POINTER, ParamValue, Value};
pub use crate::{__wanderlab_choices as choices, __wanderlab_field as field};
