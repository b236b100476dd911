//! A launch starts from the place and time of its touch, so the rest of the body's tick is flown again.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::sim::body::{Activity, BodyId, BodyIndex, Motor, Shape};
use crate::sim::collision::Solid;
use crate::sim::collision::buried::Buried;
use crate::sim::collision::surroundings::{self, Surroundings};
use crate::sim::collision::sweep::{Impact, Mover, Sweep};
use crate::sim::motion::Gravity;
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Acceleration, Drag, Position, StepStart, Trajectory, Velocity};
use crate::sim::rules::step_path::{self, Bend, Bends, TimedLeg};
use crate::sim::rules::swept_bodies::{SweptBodies, SweptBody};
use crate::sim::steering::knockback::Knockback;
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::{self, RoundedBox, Segment};

/// A solid body is in the way of a flight that would go this share of the flier's half-size into it.
const SOLID_OVERLAP: f32 = 0.1;

pub struct PendingLaunch {
    pub id: BodyId,
    /// The share of the tick at which it begins.
    pub share: f32,
    pub velocity: Vec2,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Launchable {
    id: &'static BodyId,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
    knock: Option<&'static mut Knockback>,
    acceleration: &'static Acceleration,
    shape: &'static Shape,
    drag: Option<&'static Drag>,
    gravity: Option<&'static Gravity>,
    solid: Option<&'static Solid>,
}

impl LaunchableReadOnlyItem<'_, '_> {
    fn is_solid(&self) -> bool {
        self.solid.is_some_and(|solid| solid.enabled)
    }
}

#[derive(SystemParam)]
pub struct Launcher<'w, 's> {
    bodies: Query<'w, 's, Launchable, Without<Buried>>,
    around: Surroundings<'w, 's>,
    bends: ResMut<'w, Bends>,
    index: Res<'w, BodyIndex>,
    solids: Local<'s, SweptBodies>,
}

/// The rest of a launched body's tick.
struct LaunchFlight {
    position: Vec2,
    velocity: Vec2,
    /// Timed from the launch.
    impacts: Vec<Impact>,
}

impl Launcher<'_, '_> {
    pub fn fly(&mut self, launches: &[PendingLaunch]) {
        let dt = self.around.clock.dt;
        let is_solid = |launch: &PendingLaunch| {
            let body = self
                .index
                .get(launch.id.0)
                .and_then(|body| self.bodies.get(body).ok());
            body.is_some_and(|body| body.is_solid())
        };
        if launches.iter().any(is_solid) {
            self.gather_solids();
        }

        let mut bends = Vec::new();
        for launch in launches {
            let Some(entity) = self.index.get(launch.id.0) else {
                continue;
            };
            let flight = self.flight(entity, launch, &mut bends);
            let Ok(mut body) = self.bodies.get_mut(entity) else {
                continue;
            };
            if let Some(knock) = &mut body.knock {
                let speed = sideways(launch.velocity, down(body.gravity)).length();
                **knock = Knockback::new(speed, (1.0 - launch.share) * dt);
            }
            body.velocity.0 = launch.velocity;
            let (Some(flight), Some(arena)) = (flight, self.around.arena()) else {
                continue;
            };
            body.position.0 = flight.position;
            body.velocity.0 = flight.velocity;
            surroundings::wrap(arena, &mut body.position, &mut body.start);
            for impact in flight.impacts {
                let time = impact.time + f64::from(launch.share * dt);
                self.around
                    .impacts
                    .add(entity, launch.id, Impact { time, ..impact });
            }
        }
        self.bends.replace_after(
            launches
                .iter()
                .map(|launch| (launch.id, launch.share))
                .collect(),
            bends,
        );
    }

    /// Adds the bends of the new path to `bends`. `None` while moving is switched off.
    fn flight(
        &self,
        entity: Entity,
        launch: &PendingLaunch,
        bends: &mut Vec<Bend>,
    ) -> Option<LaunchFlight> {
        let arena = self.around.arena()?;
        let dt = self.around.clock.dt;
        let body = self.bodies.get(entity).ok()?;
        let from = self
            .bends
            .path(launch.id, [body.start.position, body.position.0], arena)
            .at(launch.share);

        let mover = self.around.responses.get(entity).ok()?.mover();
        let acceleration = body.acceleration.0 - mover.motor.thrust;
        let mover = launched(mover, sideways(launch.velocity, down(body.gravity)));
        let trajectory = Trajectory::new(
            from,
            launch.velocity + mover.motor.drive,
            acceleration,
            Drag::of(body.drag),
        );
        let fly_until = |share: f32| {
            let mut impacts = Vec::new();
            let mut report = |impact: Impact| impacts.push(impact);
            let sweep = Sweep::new(arena, mover, trajectory, (launch.share * dt).into());
            let seconds = f64::from((share - launch.share) * dt);
            let (position, velocity) = sweep
                .observed(&mut report, None)
                .step(*self.around.integrator, seconds);
            LaunchFlight {
                position,
                velocity,
                impacts,
            }
        };
        let points = |flight: &LaunchFlight, end: f32| -> Vec<Bend> {
            let bend = |share: f32, centre: Vec2| Bend {
                id: launch.id,
                share: share.min(end),
                centre,
            };
            let at_walls = flight.impacts.iter();
            [bend(launch.share, from)]
                .into_iter()
                .chain(at_walls.map(|impact| {
                    bend(
                        launch.share + impact.time as f32 / dt,
                        impact.centre.as_vec2(),
                    )
                }))
                .chain([bend(end, flight.position)])
                .collect()
        };

        let mut end = 1.0;
        let mut flight = fly_until(end);
        if body.is_solid()
            && let Some(share) = self.first_solid_met(arena, body.shape, &points(&flight, end))
        {
            end = share;
            flight = fly_until(end);
        }
        bends.extend(points(&flight, end));
        Some(flight)
    }

    /// Notes where every solid body has ended the tick.
    fn gather_solids(&mut self) {
        self.solids.clear();
        for body in self.bodies.iter().filter(LaunchableReadOnlyItem::is_solid) {
            let ends = [body.position.0; 2];
            let shape = RoundedBox::of(body.shape);
            let bounds = overlap::bounds(ends, shape.reach());
            self.solids.add(SweptBody {
                id: *body.id,
                ends,
                since: 0.0,
                shape,
                bounds,
                is_solid: true,
            });
        }
        self.solids
            .fill_grids(self.around.arena().and_then(Arena::period));
    }

    /// The share of the tick at which a body that goes through these points would run into a solid one.
    /// The flight ends there, and the solver has the impact in the next tick.
    fn first_solid_met(&self, arena: &Arena, shape: &Shape, points: &[Bend]) -> Option<f32> {
        let own = RoundedBox::of(shape);
        let core = own.grown(-SOLID_OVERLAP * shape.half_size().min_element());
        let path = points.iter().fold(Rect::EMPTY, |bounds, point| {
            bounds.union_point(point.centre)
        });
        let legs = points.array_windows().map(|[from, to]| TimedLeg {
            shares: [from.share, to.share],
            line: [from.centre, to.centre],
        });
        let mut first: Option<f32> = None;
        self.solids.any_near(
            overlap::bounds([path.min, path.max], own.reach()),
            |other| {
                let centre = path.center() + arena.shortest(other.ends[1] - path.center());
                let meets = |shape: RoundedBox, line: Segment| {
                    shape
                        .plus(other.shape)
                        .is_crossed_by(line.map(|end| end - centre))
                };
                if other.id != points[0].id && legs.clone().any(|leg| meets(core, leg.line)) {
                    let met = step_path::first_share(legs.clone(), |line| meets(own, line));
                    first = first.into_iter().chain(met).reduce(f32::min);
                }
                first == Some(points[0].share)
            },
        );
        first
    }
}

/// The body in free flight. Instant steering goes on only if the launch gives no `knock` for it to work against.
fn launched(mut mover: Mover, knock: Vec2) -> Mover {
    let keeps_steering = knock == Vec2::ZERO && !mover.character.is_weightless();
    let drive = if keeps_steering {
        mover.motor.drive
    } else {
        Vec2::ZERO
    };
    mover.motor = Motor {
        is_on: mover.motor.is_on,
        drive,
        ..default()
    };
    mover.character.activity = Activity::Free;
    mover.character.passes_one_way = false;
    mover.character.fall.apex_at = 0.0;
    mover
}
