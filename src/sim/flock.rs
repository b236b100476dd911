//! Reynolds's three rules, among bodies of one kind.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::{BodyId, Position, Velocity};
use super::grid::Grid;
use super::heading::Heading;
use super::kind::KindId;
use super::parallel::each_body_sharing_from;
use super::param::{Form, Param, Scale, Tunable, field};
use super::stage::Stage;
use super::tick::Clock;
use super::urges::Urges;

#[derive(Component, Clone, Debug, PartialEq)]
#[require(Position, Urges)]
pub struct Flock {
    pub radius: f32,
    pub separation: f32,
    pub alignment: f32,
    pub cohesion: f32,
}

impl Default for Flock {
    fn default() -> Self {
        Self { radius: 40.0, separation: 1.0, alignment: 1.0, cohesion: 1.0 }
    }
}

const WEIGHT: Form = Form::Number(Scale::new("×", 0.0, 4.0).limit(0.0, 1000.0));

impl Tunable for Flock {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "flock.radius",
            field!(radius),
            Form::Number(Scale::new("px", 5.0, 200.0)),
            "How far it sees others of its kind.",
        ),
        Param::new(
            "flock.separation",
            field!(separation),
            WEIGHT,
            "The urge to keep clear of close neighbours.",
        ),
        Param::new("flock.alignment", field!(alignment), WEIGHT, "The urge to go the way the neighbours go."),
        Param::new(
            "flock.cohesion",
            field!(cohesion),
            WEIGHT,
            "The urge toward the middle of the neighbours.",
        ),
    ];
}

impl Behaviour for Flock {
    const NAME: &str = "flock";
    const HELP: &str = "Moves with others of its kind.";
}

/// In a throng, a body looks at an even sample of about this many, so a heap stays linear.
const ATTENTION: usize = 32;
/// Neighbours within this share of the radius are too close.
const PERSONAL: f32 = 0.45;

#[derive(Clone, Copy, Default)]
struct Mate {
    position: Vec2,
    direction: Vec2,
    id: u32,
}

#[derive(Default)]
struct Band {
    mates: Vec<Mate>,
    radius: f32,
    grid: Grid<Mate>,
}

/// Scratch space: each kind's flockers, by kind id.
#[derive(Resource, Default)]
pub struct Flockmates(Vec<Band>);

type Flocker = (
    &'static Flock,
    &'static KindId,
    &'static BodyId,
    &'static Position,
    &'static Velocity,
    &'static mut Urges,
);

pub fn flock(
    mut flockers: Query<Flocker>,
    mut scratch: ResMut<Flockmates>,
    stage: Res<Stage>,
    clock: Res<Clock>,
) {
    let bands = &mut scratch.0;
    bands.resize_with(stage.kinds.slots(), Band::default);
    for band in bands.iter_mut() {
        band.mates.clear();
        band.radius = 1.0;
    }
    for (flock, kind, id, position, velocity, _) in &flockers {
        let band = &mut bands[kind.index()];
        band.radius = band.radius.max(flock.radius);
        band.mates.push(Mate { position: position.0, direction: velocity.0.normalize_or_zero(), id: id.0 });
    }
    for band in bands.iter_mut().filter(|band| !band.mates.is_empty()) {
        // Sums of floats depend on their order, so the order must not be the query's.
        band.mates.sort_unstable_by_key(|mate| mate.id);
        band.grid.fill(&band.mates, |mate| mate.position, band.radius, stage.arena.period());
    }

    let (bands, arena, tick) = (&*bands, &stage.arena, clock.tick);
    each_body_sharing_from(1_000, &mut flockers, move |(flock, kind, id, position, _, mut urges)| {
        let grid = &bands[kind.index()].grid;
        let around = grid.around(position.0, Vec2::splat(flock.radius));
        let mut nearby = 0;
        around.for_each(|row| nearby += row.len());
        let stride = nearby.div_ceil(ATTENTION).max(1);
        let mut skip = id.0.wrapping_add(tick) as usize % stride;

        let (mut seen, mut middle, mut flow, mut crowding) = (0.0, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        around.for_each(|row| {
            let row = &grid.items()[row];
            while let Some(mate) = row.get(skip) {
                skip += stride;
                let way = arena.shortest(mate.position - position.0);
                if way.length_squared() >= flock.radius * flock.radius || mate.id == id.0 {
                    continue;
                }
                seen += 1.0;
                middle += way;
                flow += mate.direction;
                let closeness = 1.0 - way.length() / (PERSONAL * flock.radius);
                if closeness > 0.0 {
                    let toward =
                        way.try_normalize().unwrap_or_else(|| Heading::new(id.0 as f32 * 137.5).direction());
                    crowding -= toward * closeness;
                }
            }
            skip -= row.len();
        });
        if seen > 0.0 {
            urges.separation = (crowding * 2.0).clamp_length_max(3.0) * flock.separation;
            urges.alignment = flow / seen * flock.alignment;
            urges.cohesion = middle / (seen * flock.radius) * flock.cohesion;
        }
    });
}
