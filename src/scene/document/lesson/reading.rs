//! The numbers of a run that a lesson can show, measure or set, each with a path such as
//! `body.0.speed`.

use std::sync::Arc;

use thiserror::Error;

use crate::scene::document::settings::TICK_RATE;
use crate::sim::params::suggest::UnknownName;
use crate::sim::params::{ParamId, ParamType, Registry, Scale};

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// A kind goes by its name here, so a lesson outlives the kind.
    Param(Arc<str>, ParamId),
    /// The x part of a kind's gravity.
    Sideways(Arc<str>, ParamId),
    /// A body's speed at tick 0.
    LaunchSpeed(u32),
    LaunchAngle(u32),
    TickRate,
    Time,
    Body(u32, BodyReading),
    /// The root mean square of how far a kind's bodies are from where they began.
    Spread(Arc<str>),
    /// The total of all bodies, along one axis. `Energy` is their total kinetic energy.
    Momentum(usize),
    Energy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyReading {
    Position(usize),
    Velocity(usize),
    Speed,
    Heading,
    Frame,
    /// The straight line from where the body began.
    Distance,
    /// How high its underside was at the top of its first flight.
    Apex,
    /// How far along x it went, and for how long, before it first met a wall.
    Range,
    Flight,
}

const OF_BODY: [(&str, BodyReading); 11] = [
    ("x", BodyReading::Position(0)),
    ("y", BodyReading::Position(1)),
    ("vx", BodyReading::Velocity(0)),
    ("vy", BodyReading::Velocity(1)),
    ("speed", BodyReading::Speed),
    ("heading", BodyReading::Heading),
    ("frame", BodyReading::Frame),
    ("distance", BodyReading::Distance),
    ("apex", BodyReading::Apex),
    ("range", BodyReading::Range),
    ("flight", BodyReading::Flight),
];

const OF_SCENE: [(&str, Reading); 5] = [
    ("time", Reading::Time),
    ("tick_rate", Reading::TickRate),
    ("total.momentum_x", Reading::Momentum(0)),
    ("total.momentum_y", Reading::Momentum(1)),
    ("total.energy", Reading::Energy),
];

#[derive(Debug)]
pub struct LessonSlider {
    /// What formulas call the slider.
    pub name: String,
    pub label: String,
    /// The slider sets all of these, and shows the first. There is at least one.
    pub sets: Vec<Reading>,
    /// The slider's ends, in the scene's units.
    pub range: Option<(f32, f32)>,
}

#[derive(Debug, Error)]
pub enum ReadingError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("`{0}` is not a body's id; write a path like `body.0.speed`")]
    NotAnId(String),
    #[error("`{0}` is not a single number; choose a value that has a slider")]
    NotANumber(String),
}

fn look_up<T: Clone>(
    what: &'static str,
    name: &str,
    known: &[(&str, T)],
    others: &[&str],
) -> Result<T, UnknownName> {
    let found = known
        .iter()
        .find(|(own, _)| *own == name)
        .map(|(_, found)| found.clone());
    found.ok_or_else(|| {
        UnknownName::new(
            what,
            name,
            known
                .iter()
                .map(|(own, _)| *own)
                .chain(others.iter().copied()),
        )
    })
}

impl Reading {
    /// `others` are further names to suggest.
    pub fn parse(path: &str, registry: &Registry, others: &[&str]) -> Result<Self, ReadingError> {
        let id = |text: &str| {
            text.parse()
                .map_err(|_| ReadingError::NotAnId(text.to_owned()))
        };
        Ok(match path.splitn(3, '.').collect::<Vec<_>>()[..] {
            ["kind", name, "spread"] => Self::Spread(name.into()),
            ["kind", name, "sideways"] => Self::Sideways(name.into(), registry.param("gravity")?),
            ["kind", name, key] => {
                let param = registry.param(key)?;
                if !matches!(
                    param.spec().param_type,
                    ParamType::Number(_) | ParamType::Downward(_) | ParamType::Range(_)
                ) {
                    return Err(ReadingError::NotANumber(key.to_owned()));
                }
                Self::Param(name.into(), param)
            }
            ["launch", body, key] => {
                let known = [
                    ("speed", Self::LaunchSpeed(id(body)?)),
                    ("angle", Self::LaunchAngle(id(body)?)),
                ];
                look_up("part of a launch", key, &known, &[])?
            }
            ["body", body, key] => {
                Self::Body(id(body)?, look_up("value of a body", key, &OF_BODY, &[])?)
            }
            _ => {
                let forms = ["kind.NAME.KEY", "body.ID.speed", "launch.ID.angle"];
                look_up("value", path, &OF_SCENE, &[others, &forms].concat())?
            }
        })
    }

    /// `None` for one that a slider cannot set.
    pub fn scale(&self) -> Option<Scale> {
        match self {
            Self::Param(_, param) | Self::Sideways(_, param) => param.spec().param_type.scale(),
            Self::LaunchSpeed(_) => Some(Scale::SPEED),
            Self::LaunchAngle(_) => Some(Scale::new("°", 0.0, 360.0).limit(0.0, 360.0)),
            Self::TickRate => Some(TICK_RATE),
            _ => None,
        }
    }

    /// How many lengths are multiplied in its unit, for showing it in metres.
    pub fn length_power(&self) -> i32 {
        match self {
            Self::Body(_, BodyReading::Heading | BodyReading::Frame | BodyReading::Flight) => 0,
            Self::Body(..) | Self::Spread(_) | Self::Momentum(_) => 1,
            Self::Energy => 2,
            _ => self
                .scale()
                .is_some_and(|scale| scale.unit.starts_with("px"))
                .into(),
        }
    }

    pub fn kind(&self) -> Option<&str> {
        if let Self::Param(name, _) | Self::Sideways(name, _) | Self::Spread(name) = self {
            Some(name)
        } else {
            None
        }
    }
}
