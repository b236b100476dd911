//! Separation, alignment and cohesion among bodies of one kind (Reynolds, "Flocks, Herds, and
//! Schools", 1987).

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::forces::SteeringForces;
use crate::sim::body::{BodyId, KindId};
use crate::sim::collision::SpatialGrid;
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
use crate::sim::terrain::Arena;
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Flock>();
    app.add_tick_system(TickSet::Steer, "flock", "Weighs up the neighbours.", flock);
}

/// Moves with others of its kind. Bodies that have no [`Kind`](crate::Kind) flock with each other.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, SteeringForces)]
#[non_exhaustive]
pub struct Flock {
    /// How far it sees the others, in pixels.
    pub radius: f32,
    /// The weight of keeping clear of close neighbours.
    pub separation: f32,
    /// The weight of going the way that the neighbours go.
    pub alignment: f32,
    /// The weight of heading for the middle of the neighbours.
    pub cohesion: f32,
}

impl Default for Flock {
    fn default() -> Self {
        Self {
            radius: 40.0,
            separation: 1.0,
            alignment: 1.0,
            cohesion: 1.0,
        }
    }
}

const WEIGHT: ParamType = ParamType::Number(Scale::new("×", 0.0, 4.0).limit(0.0, 1000.0));

impl Behaviour for Flock {
    const NAME: &str = "flock";
    const HELP: &str = "Moves with others of its kind.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "flock.radius",
            field!(radius),
            ParamType::Number(Scale::new("px", 5.0, 200.0)),
            "How far it sees others of its kind.",
        ),
        Param::new(
            "flock.separation",
            field!(separation),
            WEIGHT,
            "How hard it steers to keep clear of close neighbours.",
        ),
        Param::new(
            "flock.alignment",
            field!(alignment),
            WEIGHT,
            "How hard it steers to go the way the neighbours go.",
        ),
        Param::new(
            "flock.cohesion",
            field!(cohesion),
            WEIGHT,
            "How hard it steers toward the middle of the neighbours.",
        ),
    ];
}

/// In a dense crowd a body looks at an even sample of about this many neighbours, so that the work
/// grows only in step with the crowd.
const SAMPLE_SIZE: usize = 32;
/// Neighbours within this share of the radius are too close.
const PERSONAL_SPACE: f32 = 0.45;

#[derive(Clone, Copy, Default)]
struct Neighbour {
    position: Vec2,
    direction: Vec2,
    id: BodyId,
}

/// Scratch space: one kind's flockers.
#[derive(Default)]
struct Group {
    members: Vec<Neighbour>,
    radius: f32,
    grid: SpatialGrid<Neighbour>,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Flocker {
    flock: &'static Flock,
    kind: Option<&'static KindId>,
    id: &'static BodyId,
    position: &'static Position,
    velocity: &'static Velocity,
    forces: &'static mut SteeringForces,
}

fn group_of(kind: Option<&KindId>) -> usize {
    kind.map_or(0, |kind| kind.index() + 1)
}

fn flock(
    mut flockers: Query<Flocker>,
    mut groups: Local<Vec<Group>>,
    arena: Res<Arena>,
    clock: Res<Clock>,
) {
    sort_into_groups(&flockers, &mut groups, &arena);
    let arena = &*arena;
    for_each_body(Work::VeryHeavy, &mut flockers, |mut body| {
        let flock = body.flock;
        let mut seen = 0.0;
        let mut middle = Vec2::ZERO;
        let mut flow = Vec2::ZERO;
        let mut crowding = Vec2::ZERO;
        let sample = body.id.0.wrapping_add(clock.tick);
        groups[group_of(body.kind)].visit_sample(body.position.0, flock.radius, sample, |other| {
            let offset = arena.shortest(other.position - body.position.0);
            if offset.length_squared() >= flock.radius * flock.radius || other.id == *body.id {
                return;
            }
            seen += 1.0;
            middle += offset;
            flow += other.direction;
            let closeness = 1.0 - offset.length() / (PERSONAL_SPACE * flock.radius);
            if closeness > 0.0 {
                // Bodies on one point part by the golden angle.
                let any_direction = || Heading::new(body.id.0 as f32 * 137.5).direction();
                crowding -= offset.try_normalize().unwrap_or_else(any_direction) * closeness;
            }
        });
        if seen > 0.0 {
            body.forces.separation = (crowding * 2.0).clamp_length_max(3.0) * flock.separation;
            body.forces.alignment = flow / seen * flock.alignment;
            body.forces.cohesion = middle / (seen * flock.radius) * flock.cohesion;
        }
    });
}

fn sort_into_groups(flockers: &Query<Flocker>, groups: &mut Vec<Group>, arena: &Arena) {
    for group in groups.iter_mut() {
        group.members.clear();
        group.radius = 0.0;
    }
    for body in flockers {
        let index = group_of(body.kind);
        if index >= groups.len() {
            groups.resize_with(index + 1, Group::default);
        }
        let group = &mut groups[index];
        group.radius = group.radius.max(body.flock.radius);
        group.members.push(Neighbour {
            position: body.position.0,
            direction: body.velocity.0.normalize_or_zero(),
            id: *body.id,
        });
    }
    for group in groups.iter_mut().filter(|group| !group.members.is_empty()) {
        // Sums of floats depend on their order, so the order must not be the query's.
        group.members.sort_unstable_by_key(|member| member.id);
        group.grid.fill(
            &group.members,
            |member| member.position,
            group.radius.max(1.0),
            arena.period(),
        );
    }
}

impl Group {
    /// Visits the members in the cells around `centre`. Of a dense crowd it visits every nth, and
    /// `sample` picks the first.
    #[inline]
    fn visit_sample(
        &self,
        centre: Vec2,
        radius: f32,
        sample: u32,
        mut visit: impl FnMut(&Neighbour),
    ) {
        let around = self.grid.around(centre, Vec2::splat(radius));
        let mut nearby = 0;
        around.for_each(|row| nearby += row.len());
        let stride = nearby.div_ceil(SAMPLE_SIZE).max(1);
        let mut next = sample as usize % stride;
        around.for_each(|row| {
            let row = &self.grid.items()[row];
            while let Some(member) = row.get(next) {
                visit(member);
                next += stride;
            }
            next -= row.len();
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    fn weights(separation: f32, alignment: f32, cohesion: f32) -> Flock {
        Flock {
            radius: 40.0,
            separation,
            alignment,
            cohesion,
        }
    }

    /// A body that goes up at the origin, and one `apart` to its right with its own velocity.
    fn pair(flock: &Flock, apart: f32, velocity: Vec2) -> (Rig, [Entity; 2]) {
        let mut rig = Rig::whole(Edges::Open);
        let left = rig.spawn((flock.clone(), Velocity(Vec2::Y * 60.0)));
        let right = rig.spawn((flock.clone(), Velocity(velocity), Position(Vec2::X * apart)));
        (rig, [left, right])
    }

    #[test]
    fn each_rule_gives_the_force_of_its_formula() {
        let (mut rig, [left, _]) = pair(&weights(1.5, 2.0, 4.0), 9.0, Vec2::NEG_Y * 30.0);
        rig.step(1);
        let forces: SteeringForces = rig.get(left);
        assert_near(forces.separation, -1.5, 0.0, 1e-5);
        assert_near(forces.alignment, 0.0, -2.0, 1e-5);
        assert_near(forces.cohesion, 0.9, 0.0, 1e-5);
    }

    #[test]
    fn separation_parts_two_cohesion_joins_them_and_neither_reaches_past_the_radius() {
        let gap_after = |flock: Flock, apart: f32| {
            let (mut rig, bodies) = pair(&flock, apart, Vec2::Y * 60.0);
            rig.step(20);
            let [left, right] = bodies.map(|body| rig.get::<Position>(body).0);
            right.x - left.x
        };
        assert!(gap_after(weights(1.0, 0.0, 0.0), 5.0) > 15.0);
        assert!(gap_after(weights(0.0, 0.0, 1.0), 30.0) < 20.0);
        assert_eq!(gap_after(Flock::default(), 41.0), 41.0);
    }

    #[test]
    fn alignment_brings_two_to_one_heading_at_their_own_speeds_unless_their_kinds_differ() {
        for (is_one_kind, angle) in [(true, 0.0), (false, 30.0)] {
            let mut flock = weights(0.0, 1.0, 0.0);
            flock.radius = 200.0;
            let (mut rig, [left, right]) = pair(&flock, 20.0, Heading(120.0).direction() * 60.0);
            let kinds = ["a", "b"].map(|name| rig.add_kind(name, flock.clone()));
            rig.insert(left, kinds[0]);
            rig.insert(right, kinds[usize::from(!is_one_kind)]);
            rig.step(90);
            let [left, right] = [left, right].map(|body| rig.get::<Velocity>(body).0);
            let apart = left.angle_to(right).to_degrees();
            assert!((apart - angle).abs() < 0.1, "{left} and {right}");
            assert!((left.length() - 60.0).abs() < 0.01);
        }
    }
}
