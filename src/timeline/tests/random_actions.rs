//! Random things that a user might do, for the property test and the long run.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::body::{BodyId, BodyRng, ControlKey, Controls, NextId, PlayerInput, Seed};
use crate::sim::motion::Heading;
use crate::sim::params::{ALL, DynParams, ParamSpec, ParamType, ParamValue, Value};
use crate::sim::replay::{
    Action, ActionLog, Address, Element, Owner, Place, Spawn, Stage, WorldSettings,
};
use crate::sim::rules::{Effect, Rule};
use crate::sim::simulation::built_in_registry;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{Wall, Zone};

pub struct RandomActions(BodyRng);

impl RandomActions {
    pub fn new(seed: u64) -> Self {
        Self(BodyRng::new(Seed(seed), BodyId(0), "random actions", 0))
    }

    pub fn below(&mut self, count: u32) -> u32 {
        (self.0.unit() * count as f32) as u32
    }

    fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty())
            .then(|| choices.swap_remove(self.below(choices.len() as u32) as usize))
    }

    pub fn keys(&mut self, world: &World) -> Controls {
        let mut controls = Controls::default();
        for input in &mut controls.players[..2] {
            *input =
                PlayerInput::holding(ControlKey::ALL.into_iter().filter(|_| self.below(4) == 0));
            input.stick = self.0.within(Rect::new(-1.0, -1.0, 1.0, 1.0)) * self.below(2) as f32;
        }
        controls.pointer = Some(self.0.within(world.resource::<Stage>().arena.bounds()));
        controls
    }

    /// A slider goes to one of its ends.
    fn value(&mut self, spec: &ParamSpec, stage: &Stage) -> Option<Value> {
        let end = spec
            .param_type
            .scale()
            .and_then(|scale| self.pick([scale.slider.0, scale.slider.1]));
        Some(match spec.param_type {
            _ if spec.absent.is_some() && self.below(3) == 0 => Value::None,
            ParamType::Score(_) if self.below(2) == 0 => Value::Word(ALL),
            ParamType::Number(_) | ParamType::Score(_) => Value::Number(end?),
            ParamType::Range(_) | ParamType::Pair(_) | ParamType::Downward(_) => {
                Value::Pair(Vec2::splat(end?))
            }
            ParamType::List(_) => Value::Numbers([end?; 6].into()),
            ParamType::Toggle => Value::Bool(self.below(2) == 0),
            ParamType::Choice(words) => {
                Value::Word(self.pick(words.iter().copied().filter(|word| *word != "open"))?)
            }
            ParamType::Points(least) => Value::Numbers(
                (0..2 * least.max(2))
                    .map(|_| self.below(90) as f32)
                    .collect(),
            ),
            ParamType::Color => Value::Color([self.below(256) as u8; 3]),
            ParamType::Target | ParamType::Kind | ParamType::KindOrZone => {
                Value::Text(self.pick(stage.kinds.names())?.into())
            }
            _ => return None,
        })
    }

    fn element(&mut self, stage: &Stage, at: Vec2) -> Option<Element> {
        let Rect { min, max } = Rect::from_center_size(at, Vec2::new(30.0, 12.0));
        let outline = match self.below(3) {
            0 => Outline::new(OutlineForm::Polygon, [min, min.with_x(max.x), max].into()),
            _ => Outline::rect(Rect { min, max }),
        };
        let mut name = || self.pick(stage.kinds.names()).map(Arc::from);
        let when = name()?;
        let kind = name()?;
        let other = name()?;
        let then = Effect::from_value(&Value::Word(self.pick(Effect::WORDS)?))?;
        Some(match self.below(4) {
            0 => Element::Wall(Wall {
                outline,
                name: "gate".into(),
                ..default()
            }),
            1 => Element::Zone(Zone {
                outline,
                name: "pit".into(),
                ..default()
            }),
            2 => Element::Rule(Rule {
                when,
                touches: "pit".into(),
                wall: "gate".into(),
                then,
                kind,
                ..default()
            }),
            _ => Element::Rule(Rule {
                when,
                touches: other,
                wall: "gate".into(),
                safe_time: 0.3,
                then,
                kind,
                ..default()
            }),
        })
    }

    /// It may well be one that is refused.
    pub fn action(&mut self, world: &World) -> Option<Action> {
        let stage = world.resource::<Stage>();
        let kind = self.pick(stage.kinds.iter())?.0;
        let body = self.below(world.resource::<NextId>().0);
        let owner = if self.below(4) == 0 {
            Owner::Body(body)
        } else {
            Owner::Kind(kind)
        };
        let behaviour = self.pick(built_in_registry().behaviours())?;
        let point = self.0.within(stage.arena.bounds());
        let name = format!("kind {}.{}", self.below(3), self.below(3)).into();
        Some(match self.below(30) {
            0 | 1 => Action::Spawn(Spawn::new(kind, 1 + self.below(8), Place::Anywhere)),
            2 => Action::Spawn(Spawn::new(kind, 1, Place::At(point))),
            3 => Action::Attach(owner, behaviour),
            4 | 5 => Action::Detach(owner, behaviour),
            6 => Action::NewKind {
                id: world.resource::<ActionLog>().free_kind_id(stage),
                name,
                like: Some(kind).filter(|_| self.below(2) == 0),
            },
            7 => Action::RenameKind { kind, to: name },
            8 => Action::Remove(owner),
            9 => Action::Clear(kind),
            10 | 11 => Action::Move {
                body,
                at: Some(point),
                velocity: Some(point - stage.arena.size / 2.0),
                heading: None,
            },
            12 | 13 => Action::Paint {
                cells: vec![stage.arena.cell_at(point).as_uvec2()],
                wall: self.below(3) == 0,
            },
            14 => {
                let address =
                    Address::World(self.below(WorldSettings::default().count() as u32) as usize);
                Action::set(address, self.value(address.spec(), stage)?, &stage.kinds).ok()?
            }
            15 | 16 => {
                let id = self.pick(stage.element_ids())?;
                let address = Address::Element(
                    id,
                    self.below(id.0.blank().params().count() as u32) as usize,
                );
                Action::set(address, self.value(address.spec(), stage)?, &stage.kinds).ok()?
            }
            17 => Action::RemoveElement(self.pick(stage.element_ids())?),
            18 | 19 => {
                let element = self.element(stage, point)?;
                Action::AddElement(
                    world
                        .resource::<ActionLog>()
                        .free_element_id(stage, element.element_type()),
                    Box::new(element),
                )
            }
            20 => Action::Move {
                body,
                at: None,
                velocity: Some(Heading(40.0).direction() * 90.0),
                heading: Some(40.0),
            },
            _ => {
                let address = Address::Param(owner, self.pick(built_in_registry().params())?);
                Action::set(address, self.value(address.spec(), stage)?, &stage.kinds).ok()?
            }
        })
    }
}
