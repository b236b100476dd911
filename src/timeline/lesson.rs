//! What a lesson's readings come to in a run, its plots so far, and the actions that its sliders make.

use std::collections::BTreeMap;
use std::ops::Range;

use bevy::prelude::*;

use super::trace::{MEMORY, Trace};
use super::{NoteTick, Timeline};
use crate::files::csv;
use crate::scene::lesson::formula::{Formula, LiveText, Vocabulary};
use crate::scene::lesson::reading::{BodyReading, Reading};
use crate::scene::lesson::{Lesson, LessonPlot};
use crate::scene::settings::Units;
use crate::sim::animation::SpriteAnim;
use crate::sim::body;
use crate::sim::body::{BodyId, KindId, Shape};
use crate::sim::collision::Solid;
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::params::{ParamId, ParamValue, Value};
use crate::sim::replay::{Action, Address, Owner, Stage};
use crate::sim::tick::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<LessonLog>()
        .add_systems(FixedUpdate, plot_tick.after(NoteTick));
}

/// What a lesson needs of the past.
#[derive(Resource, Default)]
pub struct LessonLog {
    /// By body id.
    launches: BTreeMap<u32, Launch>,
    /// The timeline's revision that they were taken at.
    revision: Option<u64>,
    /// For each tick, the value of every line of every plot. A rewind leaves the later ones, since
    /// a seek may jump back over them. If they no longer hold, they are played again before they show.
    plotted: BTreeMap<u32, Vec<Option<f64>>>,
}

/// A body at tick 0.
#[derive(Clone, Copy)]
struct Launch {
    position: Vec2,
    speed: f32,
    angle: f32,
}

/// Takes in any change to tick 0.
pub fn note_launches(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let revision = Some(timeline.revision());
    if timeline.template().lesson.is_none() || world.resource::<LessonLog>().revision == revision {
        return;
    }
    let mut start = timeline.preview(world, 0, 0).start().world;
    let mut bodies = start.query::<(&BodyId, &Position, &Velocity, &Heading)>();
    let launches = bodies
        .iter(&start)
        .map(|(id, position, &Velocity(velocity), heading)| {
            let is_along_heading = velocity.distance(heading.direction() * velocity.length())
                <= 1e-5 * velocity.length();
            let angle = if is_along_heading {
                heading.0
            } else {
                Heading::along(velocity).0
            };
            (
                id.0,
                Launch {
                    position: position.0,
                    speed: velocity.length(),
                    angle,
                },
            )
        });
    let mut log = world.resource_mut::<LessonLog>();
    (log.launches, log.revision) = (launches.collect(), revision);
}

fn plot_tick(world: &mut World) {
    let Some(lesson) = world.resource::<Timeline>().template().lesson.clone() else {
        return;
    };
    note_launches(world);
    let (tick, lines) = (
        world.resource::<Clock>().tick,
        lesson.plots.iter().flat_map(|plot| &plot.lines),
    );
    let values = lines.map(|(_, formula)| value(world, formula)).collect();
    let plotted = &mut world.resource_mut::<LessonLog>().into_inner().plotted;
    plotted.insert(tick, values);
    if let Some(old) = tick.checked_sub(MEMORY) {
        plotted.remove(&old);
    }
}

/// The seconds of each tick so far, with the values of these lines, which are counted through all the plots.
pub fn plotted(
    world: &World,
    lines: Range<usize>,
) -> impl DoubleEndedIterator<Item = (f64, &[Option<f64>])> {
    let (now, tick_rate) = (
        world.resource::<Clock>().tick,
        world.resource::<Timeline>().setup().tick_rate,
    );
    let ticks = world.resource::<LessonLog>().plotted.range(..=now);
    ticks.filter_map(move |(tick, values)| {
        Some((
            f64::from(*tick) / f64::from(tick_rate),
            values.get(lines.clone())?,
        ))
    })
}

/// Every line of every plot.
pub fn plots_csv(world: &World, lesson: &Lesson) -> String {
    let heading = |plot: &LessonPlot, name: &str| {
        format!(",{}", csv::text(&format!("{}: {name}", plot.title)))
    };
    let headings: Vec<String> = lesson
        .plots
        .iter()
        .flat_map(|plot| plot.lines.iter().map(move |(name, _)| heading(plot, name)))
        .collect();
    let rows = plotted(world, 0..headings.len()).map(|(seconds, values)| {
        let cells = values
            .iter()
            .map(|value| value.map_or(",".to_owned(), |value| format!(",{}", value as f32 + 0.0)));
        format!("{seconds}{}\n", cells.collect::<String>())
    });
    format!("time{}\n{}", headings.concat(), rows.collect::<String>())
}

/// The bodies whose paths the lesson's steps measure.
pub fn traced_bodies(world: &World) -> Vec<u32> {
    let lesson = world.resource::<Timeline>().template().lesson.as_deref();
    let readings = lesson
        .into_iter()
        .flat_map(|lesson| &lesson.steps)
        .flat_map(|step| step.measure.readings());
    readings
        .filter_map(|reading| {
            if let Reading::Body(id, _) = reading {
                Some(*id)
            } else {
                None
            }
        })
        .collect()
}

/// The pixels in a metre, if the scene is in metres. Its text names its units, so the View tab has no say.
pub fn metre(world: &World) -> Option<f32> {
    let view = &world.resource::<Timeline>().template().view;
    (view.units == Units::Metres).then_some(view.pixels_per_metre)
}

/// In the scene's units.
pub fn value(world: &World, formula: &Formula) -> Option<f64> {
    let metre = f64::from(metre(world).unwrap_or(1.0));
    formula.value(&|reading| Some(read(world, reading)? / metre.powi(reading.length_power())))
}

/// A label's formulas, if it has any that read the run. Otherwise its braces are plain text.
pub fn live_label(world: &World, label: &str) -> Option<LiveText> {
    let scene = world.resource::<Timeline>().template();
    let sliders = scene
        .lesson
        .as_ref()
        .map_or(&[][..], |lesson| &lesson.sliders);
    let text = LiveText::parse(
        label,
        Vocabulary {
            sliders,
            registry: &scene.origin.registry,
        },
    )
    .ok()?;
    let reads_run = text
        .formulas()
        .any(|formula| !formula.readings().is_empty());
    reads_run.then_some(text)
}

/// In pixels. `None` if there is no such kind or body, or the event has not happened yet.
pub fn read(world: &World, reading: &Reading) -> Option<f64> {
    let (stage, launches) = (
        world.resource::<Stage>(),
        &world.resource::<LessonLog>().launches,
    );
    let tick_rate = f64::from(world.resource::<Timeline>().setup().tick_rate);
    let total = |each: &dyn Fn(f64, Vec2) -> f64| {
        let mut bodies = world.try_query::<(&Velocity, Option<&Solid>)>()?;
        Some(
            bodies
                .iter(world)
                .map(|(velocity, solid)| {
                    each(solid.map_or(1.0, |solid| solid.mass.into()), velocity.0)
                })
                .sum(),
        )
    };
    match reading {
        Reading::Param(kind, param) => param
            .spec()
            .param_type
            .number_in(&stored(stage, kind, *param)?)
            .map(f64::from),
        Reading::Sideways(kind, param) => {
            Some(Vec2::from_value(&stored(stage, kind, *param)?)?.x.into())
        }
        Reading::LaunchSpeed(id) => Some(launches.get(id)?.speed.into()),
        Reading::LaunchAngle(id) => Some(launches.get(id)?.angle.into()),
        Reading::TickRate => Some(tick_rate),
        Reading::Time => Some(f64::from(world.resource::<Clock>().tick) / tick_rate),
        Reading::Body(id, of_body) => read_body(world, *id, *of_body).map(f64::from),
        Reading::Spread(name) => {
            let (kind, mut bodies) = (
                stage.kinds.id_of(name)?,
                world.try_query::<(&BodyId, &KindId, &Position)>()?,
            );
            let own = bodies.iter(world).filter(|(_, own, _)| **own == kind);
            let squares: Vec<f64> = own
                .filter_map(|(id, _, at)| {
                    Some(at.0.distance_squared(launches.get(&id.0)?.position).into())
                })
                .collect();
            Some((squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
        }
        Reading::Momentum(axis) => total(&|mass, velocity| mass * f64::from(velocity[*axis])),
        Reading::Energy => {
            total(&|mass, velocity| 0.5 * mass * velocity.as_dvec2().length_squared())
        }
    }
}

fn stored(stage: &Stage, kind: &str, param: ParamId) -> Option<Value> {
    Some(
        stage
            .kinds
            .named(kind)
            .ok()?
            .1
            .behaviour(param.behaviour)?
            .get(param.index),
    )
}

fn read_body(world: &World, id: u32, reading: BodyReading) -> Option<f32> {
    let body = world.entity(body::find(world, id)?);
    let (position, velocity, heading, shape) = body
        .get_components::<(&Position, &Velocity, &Heading, &Shape)>()
        .ok()?;
    let start = || {
        world
            .resource::<LessonLog>()
            .launches
            .get(&id)
            .map(|launch| launch.position)
    };
    let trace = || {
        world
            .resource::<Timeline>()
            .traces
            .of
            .get(&id)
            .filter(|trace: &&Trace| trace.is_whole)
    };
    Some(match reading {
        BodyReading::Position(axis) => position.0[axis],
        BodyReading::Velocity(axis) => velocity.0[axis],
        BodyReading::Speed => velocity.0.length(),
        BodyReading::Heading => heading.0,
        BodyReading::Frame => body.get::<SpriteAnim>()?.frame() as f32,
        BodyReading::Distance => position.0.distance(start()?),
        BodyReading::Apex => trace()?.apexes.front()?.position.y - shape.half_size().y,
        BodyReading::Range => (trace()?.hits.front()?.contact.point.x - start()?.x).abs(),
        BodyReading::Flight => trace()?.hits.front()?.seconds as f32,
    })
}

/// A slider's value in pixels, within what its reading allows. Six digits, so that 9.8 m/s² is saved as 980.
pub fn stored_number(world: &World, reading: &Reading, shown: f32) -> Option<f32> {
    let (scale, exact) = (
        reading.scale()?,
        shown * metre(world).unwrap_or(1.0).powi(reading.length_power()),
    );
    let number = if scale.whole {
        exact.round()
    } else {
        format!("{exact:.5e}").parse().ok()?
    };
    Some(number.clamp(scale.limit.0, scale.limit.1))
}

/// The action, for tick 0, that gives a reading this value in pixels. The tick rate takes a restart instead.
pub fn setting(world: &World, reading: &Reading, number: f32) -> Option<Action> {
    let stage = world.resource::<Stage>();
    let launch = |body: u32, speed: Option<f32>, angle: Option<f32>| {
        let old = world.resource::<LessonLog>().launches.get(&body)?;
        let heading = Heading::new(angle.unwrap_or(old.angle));
        let velocity = heading.direction() * speed.unwrap_or(old.speed);
        Some(Action::Move {
            body,
            at: None,
            velocity: Some(velocity),
            heading: Some(heading.0),
        })
    };
    match reading {
        Reading::Param(kind, param) | Reading::Sideways(kind, param) => {
            let value = match stored(stage, kind, *param)? {
                Value::Pair(pull) if matches!(reading, Reading::Sideways(..)) => {
                    Value::Pair(pull.with_x(number))
                }
                old => param.spec().param_type.with_number(&old, number),
            };
            Some(Action::Set(
                Address::Param(Owner::Kind(stage.kinds.id_of(kind)?), *param),
                value.into(),
            ))
        }
        Reading::LaunchSpeed(body) => launch(*body, Some(number), None),
        Reading::LaunchAngle(body) => launch(*body, None, Some(number)),
        _ => None,
    }
}
