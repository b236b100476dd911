//! A launch starts from the place and time of its touch, so the rest of the body's tick is flown
//! again. So is the rest of the tick of a solid body that it strikes on the way.

use std::collections::BTreeMap;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::sim::body::{Activity, BodyId, BodyIndex, Motor};
use crate::sim::collision::buried::Buried;
use crate::sim::collision::surroundings::{self, Surroundings};
use crate::sim::collision::sweep::{Impact, Mover, Sweep};
use crate::sim::collision::{BodyContact, Solid, WallImpacts, body_impacts, solids};
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{
    Acceleration, Drag, Gravity, Position, StepStart, Trajectory, Velocity, restitution,
};
use crate::sim::rules::body_changes::{BodyChange, BodyChanges, Change};
use crate::sim::rules::step_path::Bends;
use crate::sim::rules::touches::{FoundImpact, SAME_MOMENT};
use crate::sim::steering::knockback::Knockback;

/// The longest chain of impacts between solid bodies that a launch starts in its own tick. A pile
/// would pass the impact on without end, so the last one is left to the next tick's solver.
pub const CHAIN_OF_IMPACTS: u32 = 5;

/// The bodies whose paths have been cut short in this tick.
#[derive(Default)]
pub struct CutPaths(HashMap<BodyId, CutPath>);

struct CutPath {
    /// The seconds into the tick at which the body left its first path.
    first_cut: f32,
    /// The walls that the body has struck since, earliest first.
    impacts: Vec<(Entity, Impact)>,
}

impl CutPaths {
    fn cut(&mut self, id: BodyId, seconds: f32) -> &mut Vec<(Entity, Impact)> {
        let first_cut = seconds + SAME_MOMENT;
        let impacts = Vec::new();
        let path = self.0.entry(id).or_insert(CutPath { first_cut, impacts });
        let is_earlier = |(_, impact): &(Entity, Impact)| impact.time as f32 <= first_cut;
        path.impacts
            .truncate(path.impacts.partition_point(is_earlier));
        &mut path.impacts
    }

    /// Replaces the impacts that never happened with those of the new paths.
    pub fn correct_wall_impacts(self, world: &mut World) {
        if self.0.is_empty() {
            return;
        }
        let mut impacts = world.resource_mut::<WallImpacts>();
        impacts.retain(|impact| {
            let path = self.0.get(&impact.id);
            path.is_none_or(|path| impact.contact.time <= path.first_cut)
        });
        for (id, path) in self.0 {
            for (body, impact) in path.impacts {
                impacts.add(body, id, impact);
            }
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Launchable {
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
    knockback: Option<&'static mut Knockback>,
    acceleration: &'static Acceleration,
    gravity: Option<&'static Gravity>,
    solid: Option<&'static Solid>,
}

#[derive(SystemParam)]
pub struct Launcher<'w, 's> {
    bodies: Query<'w, 's, Launchable, Without<Buried>>,
    around: Surroundings<'w, 's>,
    bends: ResMut<'w, Bends>,
    index: Res<'w, BodyIndex>,
    contacts: MessageWriter<'w, BodyContact>,
}

/// A solid body at the moment of an impact.
struct Striker {
    entity: Entity,
    position: Vec2,
    velocity: Vec2,
    inverse_mass: f32,
    mover: Mover,
}

impl Launcher<'_, '_> {
    /// Gives a body the path that it takes after a change.
    pub fn change_path(&mut self, id: BodyId, change: &BodyChange, cut_paths: &mut CutPaths) {
        if change.change == Change::NewKind {
            return;
        }
        let impacts = cut_paths.cut(id, change.share * self.around.clock.dt);
        if change.change == Change::Gone {
            self.bends.remove_after(id, 0.0);
        } else {
            self.fly(id, change, impacts);
        }
    }

    /// Returns `None` if the body cannot fly: it is buried, or moving is switched off.
    fn fly(
        &mut self,
        id: BodyId,
        &BodyChange { change, share, .. }: &BodyChange,
        impacts: &mut Vec<(Entity, Impact)>,
    ) -> Option<()> {
        let (Change::Launched(velocity) | Change::Deflected(velocity) | Change::Stopped(velocity)) =
            change
        else {
            return None;
        };
        let entity = self.index.get(id.0)?;
        let mut body = self.bodies.get_mut(entity).ok()?;
        let response = self.around.responses.get(entity).ok()?;
        let mover = response.mover(&self.around.disabled);
        let dt = self.around.clock.dt;
        let seconds_left = (1.0 - share) * dt;
        body.velocity.0 = velocity;
        let mut drive = Vec2::ZERO;
        if let Change::Launched(_) = change {
            let across = sideways(velocity, down(body.gravity));
            if let Some(knockback) = &mut body.knockback {
                **knockback = Knockback::new(across.length(), seconds_left);
            }
            // Instant steering goes on only if it would not work against the launch.
            if across == Vec2::ZERO && !mover.character.is_weightless() {
                drive = mover.motor.drive;
            }
        }

        let arena = self.around.arena()?;
        let ends = [body.start.position, body.position.0];
        let from = self.bends.path(id, ends, arena).at(share);
        self.bends.remove_after(id, share);
        self.bends.add(id, share, from);
        body.position.0 = from;
        if !matches!(change, Change::Stopped(_)) {
            let began = f64::from(share * dt);
            let mut report = |impact: Impact| {
                let centre = impact.centre.as_vec2();
                self.bends.add(id, share + impact.time as f32 / dt, centre);
                let time = began + impact.time;
                impacts.push((entity, Impact { time, ..impact }));
            };
            let acceleration = body.acceleration.0 - mover.motor.thrust;
            let drag = Drag::of(response.drag);
            let trajectory = Trajectory::new(from, velocity + drive, acceleration, drag);
            let sweep = Sweep::new(arena, in_free_flight(mover, drive), trajectory, began);
            let sweep = sweep.observed(&mut report, None);
            (body.position.0, body.velocity.0) =
                sweep.step(*self.around.integrator, seconds_left.into());
        }
        surroundings::wrap(arena, &mut body.position, &mut body.start);
        Some(())
    }

    /// Adds to `pending` what an impact does to its two bodies.
    pub fn collide(
        &mut self,
        impact: &FoundImpact,
        changes: &BodyChanges,
        pending: &mut BTreeMap<BodyId, BodyChange>,
    ) {
        let FoundImpact {
            ids, share, normal, ..
        } = *impact;
        let [Some(first), Some(second)] = ids.map(|id| self.striker(id, share)) else {
            return;
        };
        let impacts_left = changes
            .impacts_left(ids[0])
            .max(changes.impacts_left(ids[1]))
            - 1;
        let timed = |change| BodyChange {
            change,
            share,
            impacts_left,
        };
        if impacts_left == 0 {
            for (id, body) in ids.into_iter().zip([first, second]) {
                if changes.impacts_left(id) > 0 {
                    pending.insert(id, timed(Change::Stopped(body.velocity)));
                }
            }
            return;
        }

        let speed = normal.dot(first.velocity - second.velocity);
        let inverse_masses = [first.inverse_mass, second.inverse_mass];
        let restitution = first.mover.restitution.max(second.mover.restitution);
        let bounce = restitution::impulse(restitution, speed, inverse_masses);
        // Gravity may press one body onto the other, which takes a push even at no speed.
        let mean_speed = impact.closing / self.around.clock.dt;
        let impulse = normal * bounce.max(restitution::impulse(0.0, mean_speed, inverse_masses));
        let velocities = [
            first.velocity - impulse * first.inverse_mass,
            second.velocity + impulse * second.inverse_mass,
        ];
        for (id, velocity) in ids.into_iter().zip(velocities) {
            pending.insert(id, timed(Change::Deflected(velocity)));
        }
        if speed > 0.5 * mean_speed {
            let offset = body_impacts::contact_offset(&first.mover.shape, impact.apart, normal);
            self.contacts.write(BodyContact {
                bodies: [first.entity, second.entity],
                point: first.position + offset,
                normal,
                speed,
            });
        }
    }

    /// Returns `None` for a body that does not collide with others.
    fn striker(&self, id: BodyId, share: f32) -> Option<Striker> {
        let entity = self.index.get(id.0)?;
        let body = self.bodies.get(entity).ok()?;
        let solid = body
            .solid
            .filter(|_| !self.around.disabled.contains(solids::SYSTEM))?;
        let ends = [body.start.position, body.position.0];
        let path = self.bends.path(id, ends, self.around.arena()?);
        Some(Striker {
            entity,
            position: path.at(share),
            velocity: path.velocity_at(share, body.velocity.0, self.around.clock.dt),
            inverse_mass: solid.inverse_mass(),
            mover: self
                .around
                .responses
                .get(entity)
                .ok()?
                .mover(&self.around.disabled),
        })
    }
}

/// The body with its moves ended, and with `drive` as all that is left of its steering.
fn in_free_flight(mut mover: Mover, drive: Vec2) -> Mover {
    mover.motor = Motor {
        is_on: mover.motor.is_on,
        drive,
        ..default()
    };
    mover.character.leave_ground();
    mover.character.activity = Activity::Free;
    mover.character.passes_one_way = false;
    mover.character.fall.apex_at = 0.0;
    mover.character.fall.hold = 0.0;
    mover
}
