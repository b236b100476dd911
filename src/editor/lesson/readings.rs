//! Measures the things that a lesson's formulas refer to, such as a body's speed or range.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;

use crate::editor::shell::KeyNames;
use crate::editor::viewport::Bodies;
use crate::scene::document::lesson::Lesson;
use crate::scene::document::lesson::formula::{Formula, LiveText};
use crate::scene::document::lesson::reading::{BodyReading, Reading};
use crate::scene::document::settings::Units;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::{BodyId, KindId, Shape};
use crate::sim::collision::Solid;
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::params::{ParamId, ParamValue, Value};
use crate::sim::replay::Stage;
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::widgets::fields::units::Lengths;
use crate::widgets::number;

pub fn plugin(app: &mut App) {
    app.init_resource::<Launches>()
        .add_systems(Update, update_launches);
}

pub fn lesson_of(timeline: &Timeline) -> Option<&Arc<Lesson>> {
    timeline.document().lesson.as_ref()
}

pub fn has_lesson(timeline: Res<Timeline>) -> bool {
    lesson_of(&timeline).is_some()
}

/// Each body as it is at tick 0.
#[derive(Resource, Default)]
pub struct Launches {
    by_id: BTreeMap<u32, Launch>,
    /// The timeline's revision that they were taken at.
    revision: Option<u64>,
}

pub struct Launch {
    position: Vec2,
    pub speed: f32,
    pub angle: f32,
}

/// Simulates tick 0 again after each edit.
pub fn update_launches(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let revision = Some(timeline.revision());
    if lesson_of(timeline).is_none() || world.resource::<Launches>().revision == revision {
        return;
    }
    let mut start = timeline.preview(world, 0, 0).start().world;
    let mut bodies = start.query::<(&BodyId, &Position, &Velocity, &Heading)>();
    let mut by_id = BTreeMap::new();
    for (id, &Position(position), &Velocity(velocity), heading) in bodies.iter(&start) {
        let speed = velocity.length();
        // The heading has the exact angle that was typed, and has one even when the speed is 0.
        let angle = if velocity.distance(heading.direction() * speed) <= 1e-5 * speed {
            heading.0
        } else {
            Heading::along(velocity).0
        };
        let launch = Launch {
            position,
            speed,
            angle,
        };
        by_id.insert(id.0, launch);
    }
    world.insert_resource(Launches { by_id, revision });
}

#[derive(SystemParam)]
pub struct Readings<'w, 's> {
    pub stage: Res<'w, Stage>,
    pub timeline: Res<'w, Timeline>,
    pub clock: Res<'w, Clock>,
    pub key_names: Res<'w, KeyNames>,
    launches: Res<'w, Launches>,
    pub bodies: Bodies<'w, 's>,
    masses: Query<'w, 's, (&'static Velocity, Option<&'static Solid>)>,
    positions: Query<'w, 's, (&'static BodyId, &'static KindId, &'static Position)>,
}

/// Takes readings from code that has the whole world.
pub fn with_readings<T>(world: &mut World, read: impl FnOnce(&Readings) -> T) -> T {
    update_launches(world);
    let mut state = SystemState::<Readings>::new(world);
    read(
        &state
            .get(world)
            .expect("the plugins have added these resources"),
    )
}

impl Readings<'_, '_> {
    /// The pixels in a metre, if the scene is in metres. A lesson's text names its units, so the
    /// choice in the View tab does not count.
    pub fn metre(&self) -> Option<f32> {
        let view = &self.timeline.document().view;
        (view.units == Units::Metres).then_some(view.pixels_per_metre)
    }

    pub fn lengths(&self) -> Lengths {
        Lengths::new(&self.timeline.document().view, &self.stage)
    }

    /// The number of a kind's bodies.
    pub fn count(&self, kind: &str) -> usize {
        let kind = self.stage.kinds.id_of(kind);
        let bodies = self.positions.iter();
        bodies.filter(|(_, own, _)| Some(**own) == kind).count()
    }

    /// A formula's value, in the scene's units.
    pub fn evaluate(&self, formula: &Formula) -> Option<f64> {
        let metre = f64::from(self.metre().unwrap_or(1.0));
        formula.value(&|reading| Some(self.read(reading)? / metre.powi(reading.length_power())))
    }

    /// The text, with each formula replaced by its value to a few digits.
    pub fn fill_in(&self, text: &LiveText) -> String {
        let value =
            |formula: &Formula| self.evaluate(formula).map_or("?".to_owned(), number::short);
        self.key_names.fill_in(&text.filled(value))
    }

    pub fn launch(&self, id: u32) -> Option<&Launch> {
        self.launches.by_id.get(&id)
    }

    pub fn param(&self, kind: &str, param: ParamId) -> Option<Value> {
        let (_, kind) = self.stage.kinds.named(kind).ok()?;
        Some(kind.behaviour(param.behaviour)?.get(param.index))
    }

    /// In pixels. Returns `None` if there is no such kind or body, or the event has not happened.
    pub fn read(&self, reading: &Reading) -> Option<f64> {
        let tick_rate = f64::from(self.timeline.setup().tick_rate);
        Some(match reading {
            Reading::Param(kind, param) => {
                let value = self.param(kind, *param)?;
                param.spec().param_type.number_in(&value)?.into()
            }
            Reading::Sideways(kind, param) => {
                Vec2::from_value(&self.param(kind, *param)?)?.x.into()
            }
            Reading::LaunchSpeed(id) => self.launch(*id)?.speed.into(),
            Reading::LaunchAngle(id) => self.launch(*id)?.angle.into(),
            Reading::TickRate => tick_rate,
            Reading::Time => f64::from(self.clock.tick) / tick_rate,
            Reading::Body(id, reading) => self.read_body(*id, *reading)?.into(),
            Reading::Spread(kind) => self.spread(self.stage.kinds.id_of(kind)?),
            Reading::Momentum(axis) => self.sum_by_mass(|velocity| velocity[*axis].into()),
            Reading::Energy => 0.5 * self.sum_by_mass(|own| own.as_dvec2().length_squared()),
        })
    }

    fn sum_by_mass(&self, quantity: impl Fn(Vec2) -> f64) -> f64 {
        let mass = |solid: Option<&Solid>| solid.map_or(1.0, |solid| f64::from(solid.mass));
        let bodies = self.masses.iter();
        bodies
            .map(|(velocity, solid)| mass(solid) * quantity(velocity.0))
            .sum()
    }

    /// The root mean square distance of a kind's bodies from where they started.
    fn spread(&self, wanted: KindId) -> f64 {
        let mut squares = Vec::new();
        for (id, kind, position) in &self.positions {
            if *kind == wanted
                && let Some(launch) = self.launch(id.0)
            {
                squares.push(f64::from(position.0.distance_squared(launch.position)));
            }
        }
        (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
    }

    fn read_body(&self, id: u32, reading: BodyReading) -> Option<f32> {
        let body = self.bodies.get(id)?;
        let (position, velocity, heading, shape) = body
            .get_components::<(&Position, &Velocity, &Heading, &Shape)>()
            .ok()?;
        let start = self.launch(id).map(|launch| launch.position);
        let trace = self.timeline.traces.of.get(&id);
        let trace = trace.filter(|trace| trace.is_whole);
        Some(match reading {
            BodyReading::Position(axis) => position.0[axis],
            BodyReading::Velocity(axis) => velocity.0[axis],
            BodyReading::Speed => velocity.0.length(),
            BodyReading::Heading => heading.0,
            BodyReading::Frame => body.get::<SpriteAnim>()?.frame() as f32,
            BodyReading::Distance => position.0.distance(start?),
            BodyReading::Apex => {
                // A body that has landed and not bounced is at the top of its rise already.
                let has_stopped = !trace?.hits.is_empty() && velocity.0.y == 0.0;
                let top = trace?.apexes.front().map(|apex| apex.position);
                top.or(has_stopped.then_some(position.0))?.y - shape.half_size().y
            }
            BodyReading::Range => (trace?.hits.front()?.contact.point.x - start?.x).abs(),
            BodyReading::Flight => trace?.hits.front()?.seconds as f32,
        })
    }
}
