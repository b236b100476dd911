//! Random things that a user might do, for the property test and the long run.

use bevy::prelude::*;

use crate::sim::body::{BodyId, NextId};
use crate::sim::catalog;
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::door::spawn::{Place, Spawn};
use crate::sim::input::{ControlKey, Controls};
use crate::sim::param::{Form, Knobs, Spec};
use crate::sim::random::{Dice, Seed};
use crate::sim::stage::{Rules, Stage};
use crate::sim::value::Value;

pub struct Antics(Dice);

impl Antics {
    pub fn new(seed: u64) -> Self {
        Self(Dice::new(Seed(seed), BodyId(0), "antics", 0))
    }

    pub fn below(&mut self, count: u32) -> u32 {
        (self.0.unit() * count as f32) as u32
    }

    fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len() as u32) as usize))
    }

    pub fn keys(&mut self, world: &World) -> Controls {
        let mut controls = Controls::holding(ControlKey::ALL.into_iter().filter(|_| self.below(4) == 0));
        controls.pointer = Some(self.0.within(world.resource::<Stage>().arena.bounds()));
        controls
    }

    /// A slider goes to one of its ends.
    fn value(&mut self, spec: &Spec, stage: &Stage) -> Option<Value> {
        let end = spec.form.scale().and_then(|scale| self.pick([scale.slider.0, scale.slider.1]));
        Some(match spec.form {
            _ if spec.absent.is_some() && self.below(3) == 0 => Value::None,
            Form::Number(_) => Value::Number(end?),
            Form::Range(_) | Form::Pair(_) | Form::Downward(_) => Value::Pair(Vec2::splat(end?)),
            Form::List(_) => Value::Numbers([end?; 6].into()),
            Form::Toggle => Value::Bool(self.below(2) == 0),
            Form::Choice(words) => {
                Value::Word(self.pick(words.iter().copied().filter(|word| *word != "open"))?)
            }
            Form::Color => Value::Color([self.below(256) as u8; 3]),
            Form::Target => Value::Text(self.pick(stage.kinds.names())?.into()),
            _ => return None,
        })
    }

    /// It may well be one that the door refuses.
    pub fn action(&mut self, world: &World) -> Option<Action> {
        let stage = world.resource::<Stage>();
        let (kind, body) = (self.pick(stage.kinds.names())?.into(), self.below(world.resource::<NextId>().0));
        let owner =
            if self.below(4) == 0 { Owner::Body(body) } else { Owner::Kind(std::sync::Arc::clone(&kind)) };
        let (part, point) = (self.pick(catalog::blanks())?.name(), self.0.within(stage.arena.bounds()));
        let name = format!("kind {}.{}", self.below(3), self.below(3)).into();
        Some(match self.below(24) {
            0 | 1 => Action::Spawn(Spawn::new(kind, 1 + self.below(8), Place::Anywhere)),
            2 => Action::Spawn(Spawn::new(kind, 1, Place::At(point))),
            3 => Action::Attach(owner, part),
            4 | 5 => Action::Detach(owner, part),
            6 => Action::NewKind { name, like: Some(kind).filter(|_| self.below(2) == 0) },
            7 => Action::RenameKind { from: kind, to: name },
            8 => Action::Remove(owner),
            9 => Action::Clear(kind),
            10 | 11 => Action::Move {
                body,
                at: Some(point),
                velocity: Some(point - stage.arena.size / 2.0),
                heading: None,
            },
            12 | 13 => {
                Action::Paint { cells: vec![stage.arena.cell_at(point).as_uvec2()], wall: self.below(3) == 0 }
            }
            14 => {
                let spec = self.pick(Rules::default().specs())?;
                Action::Set(Address::Rule(spec.key), self.value(spec, stage)?)
            }
            _ => {
                let spec = self.pick(catalog::specs())?;
                Action::Set(Address::Part(owner, spec.key), self.value(spec, stage)?)
            }
        })
    }
}
