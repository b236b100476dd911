//! Which value an action sets, and its path in a scene file, such as `kind.ball.restitution`.

use thiserror::Error;

use super::element::{ElementId, ElementType};
use super::stage::WorldSettings;
use crate::sim::body::{KindId, Kinds};
use crate::sim::params::suggest::UnknownName;
use crate::sim::params::{DynParams, ParamId, ParamSpec, ParamType, Registry};
use crate::sim::rules::goal::Goal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Kind(KindId),
    Body(u32),
}

impl Owner {
    pub fn path(self, kinds: &Kinds) -> String {
        match self {
            Self::Kind(id) => format!("kind.{}", kinds.name_of(id)),
            Self::Body(id) => format!("body.{id}"),
        }
    }

    /// What the window calls it.
    pub fn describe(self, kinds: &Kinds) -> String {
        match self {
            Self::Kind(id) => kinds.name_of(id).to_string(),
            Self::Body(id) => format!("body {id}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Address {
    Param(Owner, ParamId),
    /// The parameter of [`Goal`] at this place.
    Goal(usize),
    /// The parameter of [`WorldSettings`] at this place.
    World(usize),
    /// The parameter of a wall, a zone or a rule at this place.
    Element(ElementId, usize),
    System(&'static str),
}

#[derive(Clone, Debug, Error, PartialEq)]
pub enum PathError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("`{0}` is not an id; write a path like `{1}`")]
    NotAnId(String, &'static str),
    #[error("say which value of the kind, as in `kind.{0}.gravity`")]
    KindAlone(String),
}

impl Address {
    pub fn spec(self) -> &'static ParamSpec {
        static SWITCH: ParamSpec = ParamSpec {
            key: "",
            param_type: ParamType::Toggle,
            help: "",
            absent: None,
            label: None,
            is_advanced: false,
        };
        match self {
            Self::Param(_, param) => param.spec(),
            Self::Goal(index) => Goal::default().spec(index),
            Self::World(index) => WorldSettings::default().spec(index),
            Self::Element(id, index) => id.0.blank().params().spec(index),
            Self::System(_) => &SWITCH,
        }
    }

    pub fn path(self, kinds: &Kinds) -> String {
        let key = self.spec().key;
        match self {
            Self::Param(owner, _) => format!("{}.{key}", owner.path(kinds)),
            Self::Goal(_) => format!("goal.{key}"),
            Self::World(_) => key.to_owned(),
            Self::Element(id, _) => format!("{id}.{key}"),
            Self::System(name) => format!("system.{name}"),
        }
    }

    /// What the window calls it, such as `player's dash distance`.
    pub fn describe(self, kinds: &Kinds) -> String {
        let label = self.spec().full_label();
        match self {
            Self::Param(owner, _) => format!("{}'s {label}", owner.describe(kinds)),
            Self::Goal(_) => format!("the goal's {label}"),
            Self::World(_) => format!("the {label}"),
            Self::Element(id, _) => format!("a {}'s {label}", id.0.word()),
            Self::System(name) => format!("the {name} system"),
        }
    }

    pub fn parse(path: &str, kinds: &Kinds, registry: &Registry) -> Result<Self, PathError> {
        Ok(match path.split_once('.').unwrap_or((path, "")) {
            ("kind", rest) => {
                let (name, key) = split_kind(rest, &kinds.names().collect::<Vec<_>>(), registry)?;
                Self::Param(Owner::Kind(kinds.named(name)?.0), registry.param(key)?)
            }
            ("body", rest) => {
                let (id, key) = split_id(rest, "body.17.gravity")?;
                Self::Param(Owner::Body(id), registry.param(key)?)
            }
            (table, rest) if let Some(element_type) = ElementType::named(table) => {
                let (id, key) = split_id(rest, "wall.0.speed")?;
                Self::Element(
                    ElementId(element_type, id),
                    index_in(element_type.blank().params(), key, &[])?,
                )
            }
            ("goal", key) => Self::Goal(index_in(&Goal::default(), key, &[])?),
            ("system", name) => Self::System(registry.system(name)?.name),
            _ => {
                let others = [
                    "kind.NAME.KEY",
                    "body.ID.KEY",
                    "wall.ID.KEY",
                    "zone.ID.KEY",
                    "rule.ID.KEY",
                    "goal.KEY",
                    "system.NAME",
                ];
                Self::World(index_in(&WorldSettings::default(), path, &others)?)
            }
        })
    }
}

fn split_id<'a>(path: &'a str, example: &'static str) -> Result<(u32, &'a str), PathError> {
    let (id, key) = path.split_once('.').unwrap_or((path, ""));
    Ok((
        id.parse()
            .map_err(|_| PathError::NotAnId(id.to_owned(), example))?,
        key,
    ))
}

fn index_in(
    params: &dyn DynParams,
    key: &str,
    others: &[&'static str],
) -> Result<usize, UnknownName> {
    let known = params
        .specs()
        .into_iter()
        .map(|spec| spec.key)
        .chain(others.iter().copied());
    params
        .index_of(key)
        .ok_or_else(|| UnknownName::new("key", key, known))
}

/// Splits `ball.wander.speed` after the kind's name, which may hold dots or be in quotes.
pub fn split_kind<'a, 'k>(
    path: &'a str,
    kinds: &[&'k str],
    registry: &Registry,
) -> Result<(&'k str, &'a str), PathError> {
    let splits = kinds.iter().filter_map(|&name| {
        let quoted = || {
            path.strip_prefix('"')?
                .strip_prefix(name)?
                .strip_prefix('"')
        };
        Some((
            name,
            path.strip_prefix(name).or_else(quoted)?.strip_prefix('.')?,
        ))
    });
    match splits.max_by_key(|(name, key)| (registry.param(key).is_ok(), name.len())) {
        Some(split) => Ok(split),
        None if kinds.contains(&path) => Err(PathError::KindAlone(path.to_owned())),
        None => Err(UnknownName::new(
            "kind",
            path.split('.').next().unwrap_or(path),
            kinds.iter().copied(),
        )
        .into()),
    }
}
