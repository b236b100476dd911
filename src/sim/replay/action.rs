//! Everything that can be done to a run.
//!
//! An action names a kind by its id, so a rename in the past changes no later action.

use std::sync::Arc;

use bevy::prelude::*;

use super::address::{Address, Owner};
use super::element::{Element, ElementId};
use super::spawn::Spawn;
use crate::sim::body::{Controls, KindError, KindId, Kinds};
use crate::sim::params::suggest::UnknownName;
use crate::sim::params::{BehaviourType, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The keys and pointer from now on.
    Input(Controls),
    Spawn(Spawn),
    Set(Address, NewValue),
    /// Adds a component, with its default values.
    Attach(Owner, &'static BehaviourType),
    Detach(Owner, &'static BehaviourType),
    NewKind {
        id: KindId,
        name: Arc<str>,
        like: Option<KindId>,
    },
    RenameKind {
        kind: KindId,
        to: Arc<str>,
    },
    /// Removes a body, or a kind and its bodies.
    Remove(Owner),
    /// Removes a kind's bodies.
    Clear(KindId),
    /// Moves, throws or turns a body.
    Move {
        body: u32,
        at: Option<Vec2>,
        velocity: Option<Vec2>,
        heading: Option<f32>,
    },
    Paint {
        cells: Vec<UVec2>,
        wall: bool,
    },
    AddElement(ElementId, Box<Element>),
    RemoveElement(ElementId),
}

/// What [`Action::Set`] sets.
#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    Plain(Value),
    /// Whatever name this kind has when the action is applied.
    Kind(KindId),
}

impl NewValue {
    pub fn resolve(&self, kinds: &Kinds) -> Result<Value, KindError> {
        match self {
            Self::Plain(value) => Ok(value.clone()),
            Self::Kind(id) => Ok(Value::Text(kinds.get(*id)?.name.clone())),
        }
    }
}

impl From<Value> for NewValue {
    fn from(value: Value) -> Self {
        Self::Plain(value)
    }
}

impl Action {
    /// Sets any value, which may be the name of one of `kinds`.
    pub fn set(address: Address, value: Value, kinds: &Kinds) -> Result<Self, UnknownName> {
        let value = match value {
            Value::Text(name) if address.spec().param_type.names_kind() => {
                NewValue::Kind(kinds.named(&name)?.0)
            }
            plain => NewValue::Plain(plain),
        };
        Ok(Self::Set(address, value))
    }

    /// Whether a document can hold this. Keys and the systems' switches belong to a run.
    pub fn is_design(&self) -> bool {
        !matches!(self, Self::Input(_) | Self::Set(Address::System(_), _))
    }

    /// Whether this changes kinds, terrain, rules or settings, and not who is in the scene.
    pub fn is_tuning(&self) -> bool {
        let is_about_bodies =
            matches!(self, Self::Spawn(_) | Self::Clear(_)) || self.body().is_some();
        self.is_design() && !is_about_bodies
    }

    /// The kind or the one body that this is about.
    pub fn owner(&self) -> Option<Owner> {
        match *self {
            Self::Set(Address::Param(owner, _), _)
            | Self::Attach(owner, _)
            | Self::Detach(owner, _)
            | Self::Remove(owner) => Some(owner),
            Self::Spawn(Spawn { kind, .. })
            | Self::NewKind { id: kind, .. }
            | Self::RenameKind { kind, .. }
            | Self::Clear(kind) => Some(Owner::Kind(kind)),
            Self::Move { body, .. } => Some(Owner::Body(body)),
            Self::Input(_)
            | Self::Set(..)
            | Self::Paint { .. }
            | Self::AddElement(..)
            | Self::RemoveElement(_) => None,
        }
    }

    pub fn body(&self) -> Option<u32> {
        match self.owner()? {
            Owner::Body(id) => Some(id),
            Owner::Kind(_) => None,
        }
    }

    pub fn element(&self) -> Option<ElementId> {
        match *self {
            Self::AddElement(id, _)
            | Self::RemoveElement(id)
            | Self::Set(Address::Element(id, _), _) => Some(id),
            _ => None,
        }
    }

    /// The name that this gives to a kind.
    pub fn new_name(&self) -> Option<&Arc<str>> {
        match self {
            Self::NewKind { name, .. } | Self::RenameKind { to: name, .. } => Some(name),
            _ => None,
        }
    }

    /// Whether `other`, if it came later, would take back what this does.
    pub fn supersedes(&self, other: &Self) -> bool {
        let behaviour = |action: &Self| match *action {
            Self::Set(Address::Param(owner, param), _) => Some((owner, param.behaviour)),
            Self::Attach(owner, behaviour) | Self::Detach(owner, behaviour) => {
                Some((owner, behaviour))
            }
            _ => None,
        };
        match (self, other) {
            (Self::Set(own, _), Self::Set(other, _)) => own == other,
            (Self::RenameKind { kind: own, .. }, Self::RenameKind { kind, .. }) => own == kind,
            (Self::Detach(..), _) | (_, Self::Detach(..)) => behaviour(self) == behaviour(other),
            _ => false,
        }
    }

    /// Whether doing this straight after `earlier` leaves no trace of `earlier`.
    pub fn overrides(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Input(_), Self::Input(_)) => true,
            // These are the values that a drag sets. Others may leave a trace: a new sheet drops
            // the old tags.
            (
                Self::Set(
                    own,
                    NewValue::Plain(Value::Number(_) | Value::Pair(_) | Value::Color(_)),
                ),
                Self::Set(other, _),
            ) => own == other,
            (
                Self::Move {
                    body,
                    at,
                    velocity,
                    heading,
                },
                Self::Move {
                    body: b,
                    at: a,
                    velocity: v,
                    heading: h,
                },
            ) => {
                (body, at.is_some(), velocity.is_some(), heading.is_some())
                    == (b, a.is_some(), v.is_some(), h.is_some())
            }
            _ => false,
        }
    }

    /// A few words for a menu or a tooltip.
    pub fn describe(&self, kinds: &Kinds) -> String {
        match self {
            Self::Input(_) => "steer".to_owned(),
            Self::Spawn(spawn) => format!("spawn {} {}", spawn.count, kinds.name_of(spawn.kind)),
            Self::Set(address, _) => format!("change {}", address.describe(kinds)),
            Self::Attach(owner, behaviour) => {
                format!("add {} to {}", behaviour.label(), owner.describe(kinds))
            }
            Self::Detach(owner, behaviour) => {
                format!(
                    "remove {} from {}",
                    behaviour.label(),
                    owner.describe(kinds)
                )
            }
            Self::NewKind { name, .. } => format!("add the kind {name}"),
            Self::RenameKind { to, .. } => format!("rename a kind to {to}"),
            Self::Remove(owner) => format!("remove {}", owner.describe(kinds)),
            Self::Clear(kind) => format!("clear {}", kinds.name_of(*kind)),
            Self::Move { body, .. } => format!("move body {body}"),
            Self::Paint { wall, .. } => format!("{} walls", if *wall { "paint" } else { "erase" }),
            Self::AddElement(id, _) => format!("add a {}", id.0.word()),
            Self::RemoveElement(id) => format!("remove a {}", id.0.word()),
        }
    }
}
