//! Everything that can be done to a run.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;

use super::spawn::Spawn;
use crate::sim::catalog;
use crate::sim::goal::Goal;
use crate::sim::input::Controls;
use crate::sim::kind::Kinds;
use crate::sim::param::{Form, Knobs, Spec};
use crate::sim::stage::Rules;
use crate::sim::suggest;
use crate::sim::tick::JOBS;
use crate::sim::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The keys and pointer from now on.
    Input(Controls),
    Spawn(Spawn),
    Set(Address, Value),
    /// Adds the named component, with its default values.
    Attach(Owner, &'static str),
    Detach(Owner, &'static str),
    NewKind {
        name: Arc<str>,
        like: Option<Arc<str>>,
    },
    RenameKind {
        from: Arc<str>,
        to: Arc<str>,
    },
    /// Removes a body, or a kind and its bodies.
    Remove(Owner),
    /// Removes a kind's bodies.
    Clear(Arc<str>),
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Kind(Arc<str>),
    Body(u32),
}

/// Which value to set.
#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Part(Owner, &'static str),
    Goal(&'static str),
    Rule(&'static str),
    System(&'static str),
}

impl Action {
    /// Whether this belongs to the scene's design, as opposed to one run of it.
    pub fn is_tuning(&self) -> bool {
        !matches!(self, Self::Input(_) | Self::Set(Address::System(_), _)) && self.body().is_none()
    }

    /// The one body that this is about, if it is about one.
    pub fn body(&self) -> Option<u32> {
        match self {
            Self::Move { body, .. }
            | Self::Set(Address::Part(Owner::Body(body), _), _)
            | Self::Attach(Owner::Body(body), _)
            | Self::Detach(Owner::Body(body), _)
            | Self::Remove(Owner::Body(body)) => Some(*body),
            _ => None,
        }
    }

    /// Whether doing this straight after `earlier` leaves no trace of `earlier`.
    pub fn overrides(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Input(_), Self::Input(_)) => true,
            // Only what a drag gives. A new sheet, for one, leaves a trace: it drops the old tags.
            (Self::Set(own, Value::Number(_) | Value::Pair(_) | Value::Color(_)), Self::Set(other, _)) => {
                own == other
            }
            (
                Self::Move { body, at, velocity, heading },
                Self::Move { body: b, at: a, velocity: v, heading: h },
            ) => {
                (body, at.is_some(), velocity.is_some(), heading.is_some())
                    == (b, a.is_some(), v.is_some(), h.is_some())
            }
            _ => false,
        }
    }

    /// The same action, for after the kind `from` has become `to`.
    pub fn renamed(&self, from: &str, to: &Arc<str>) -> Self {
        let mut action = self.clone();
        let follow = |name: &mut Arc<str>| {
            if &**name == from {
                *name = to.clone();
            }
        };
        if let Self::Set(_, Value::Text(name)) = &mut action {
            follow(name);
        }
        match &mut action {
            Self::Spawn(Spawn { kind: name, .. })
            | Self::Set(Address::Part(Owner::Kind(name), _), _)
            | Self::Attach(Owner::Kind(name), _)
            | Self::Detach(Owner::Kind(name), _)
            | Self::NewKind { like: Some(name), .. }
            | Self::RenameKind { from: name, .. }
            | Self::Remove(Owner::Kind(name))
            | Self::Clear(name) => follow(name),
            _ => {}
        }
        action
    }
}

/// A few words for a menu or a tooltip.
impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input(_) => write!(out, "steer"),
            Self::Spawn(spawn) => write!(out, "spawn {} {}", spawn.count, spawn.kind),
            Self::Set(address, _) => write!(out, "set {address}"),
            Self::Attach(owner, part) => write!(out, "add {part} to {owner}"),
            Self::Detach(owner, part) => write!(out, "remove {part} from {owner}"),
            Self::NewKind { name, .. } => write!(out, "add kind.{name}"),
            Self::RenameKind { from, to } => write!(out, "rename {from} to {to}"),
            Self::Remove(owner) => write!(out, "remove {owner}"),
            Self::Clear(kind) => write!(out, "clear {kind}"),
            Self::Move { body, .. } => write!(out, "move body.{body}"),
            Self::Paint { wall, .. } => write!(out, "{} walls", if *wall { "paint" } else { "erase" }),
        }
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Kind(name) => write!(out, "kind.{name}"),
            Self::Body(id) => write!(out, "body.{id}"),
        }
    }
}

/// The path that a scene file uses.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Part(owner, key) => write!(out, "{owner}.{key}"),
            Self::Goal(key) => write!(out, "goal.{key}"),
            Self::Rule(key) => write!(out, "{key}"),
            Self::System(name) => write!(out, "system.{name}"),
        }
    }
}

impl Address {
    pub fn form(&self) -> Form {
        let spec = match self {
            Self::Part(_, key) => catalog::param(key).map(|(blank, index)| blank.spec(index)),
            Self::Goal(key) => spec_in(&Goal::default(), key, &[]),
            Self::Rule(key) => spec_in(&Rules::default(), key, &[]),
            Self::System(_) => return Form::Toggle,
        };
        spec.map_or(Form::Text, |spec| spec.form)
    }

    /// Reads a path such as `kind.ball.restitution`.
    pub fn parse(path: &str, kinds: &Kinds) -> Result<(Self, &'static Spec), String> {
        static SWITCH: Spec = Spec { key: "", form: Form::Toggle, help: "", absent: None };
        let part = |owner: Owner, key: &str| {
            let (blank, index) = catalog::param(key)?;
            Ok((Self::Part(owner, blank.spec(index).key), blank.spec(index)))
        };
        match path.split_once('.').unwrap_or((path, "")) {
            ("kind", rest) => {
                let (name, key) = split_kind(rest, &kinds.names().collect::<Vec<_>>())?;
                part(Owner::Kind(name.into()), key)
            }
            ("body", rest) => {
                let (id, key) = rest.split_once('.').unwrap_or((rest, ""));
                let id = id
                    .parse()
                    .map_err(|_| format!("`{id}` is not a body's id; write a path like `body.17.gravity`"))?;
                part(Owner::Body(id), key)
            }
            ("goal", key) => spec_in(&Goal::default(), key, &[]).map(|spec| (Self::Goal(spec.key), spec)),
            ("system", name) => {
                let names = || JOBS.iter().map(|job| job.name);
                let known = names()
                    .find(|known| *known == name)
                    .ok_or_else(|| suggest::unknown("system", name, names()))?;
                Ok((Self::System(known), &SWITCH))
            }
            _ => {
                let others = ["kind.NAME.KEY", "body.ID.KEY", "goal.KEY", "system.NAME"];
                spec_in(&Rules::default(), path, &others).map(|spec| (Self::Rule(spec.key), spec))
            }
        }
    }
}

fn spec_in(knobs: &dyn Knobs, key: &str, others: &[&'static str]) -> Result<&'static Spec, String> {
    let known = knobs.specs().into_iter().map(|spec| spec.key).chain(others.iter().copied());
    knobs.index_of(key).map(|index| knobs.spec(index)).ok_or_else(|| suggest::unknown("key", key, known))
}

/// Splits `ball.wander.speed` after the kind's name, which may hold dots or be in quotes.
pub fn split_kind<'a, 'k>(path: &'a str, kinds: &[&'k str]) -> Result<(&'k str, &'a str), String> {
    let splits = kinds.iter().filter_map(|&name| {
        let quoted = || path.strip_prefix('"')?.strip_prefix(name)?.strip_prefix('"');
        Some((name, path.strip_prefix(name).or_else(quoted)?.strip_prefix('.')?))
    });
    splits.max_by_key(|(name, key)| (catalog::param(key).is_ok(), name.len())).ok_or_else(|| {
        if kinds.contains(&path) {
            format!("say which value of the kind, as in `kind.{path}.gravity`")
        } else {
            suggest::unknown("kind", path.split('.').next().unwrap_or(path), kinds.iter().copied())
        }
    })
}
