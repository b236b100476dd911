//! Copies the solid bodies out of their components for the solver, and back again.

use std::iter::zip;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bevy::prelude::*;

use super::Solid;
use super::mover::{Member, Mover, Round, WORTH_SHARING};
use crate::sim::body::{Acceleration, BodyId, Position, StepStart, Velocity};
use crate::sim::drag::Drag;
use crate::sim::parallel::each_stretch;
use crate::sim::shape::Shape;
use crate::sim::surface::{Friction, Restitution};
use crate::sim::walls;
use crate::sim::walls::sweep::Material;

#[derive(Default)]
pub struct Roster {
    /// In order of id, as the members are.
    pub movers: Vec<Mover>,
    pub members: Vec<Member>,
    /// The movers in query order again. Empty if the two orders agree.
    pub unsorted: Vec<Mover>,
}

/// One query serves both ways, so that the two go in one order.
pub type Gathered = (
    (Entity, &'static BodyId, &'static Solid, &'static Acceleration, &'static Shape),
    (Option<&'static Restitution>, Option<&'static Friction>, Option<&'static Drag>),
    (&'static mut Position, &'static mut Velocity, &'static mut StepStart),
);

/// How many of a table's bodies are solid, and from how many on to share them. Rows and movers can
/// be cut at the same place only if all are.
fn census(solids: &[Solid]) -> (usize, usize) {
    let count = solids.iter().filter(|solid| solid.on).count();
    (count, if count == solids.len() { WORTH_SHARING } else { usize::MAX })
}

impl Roster {
    /// Returns what [`Mover::faster`] makes of them all.
    pub fn gather(&mut self, bodies: &Query<Gathered>) -> f32 {
        // The bits of numbers from zero up sort as the numbers do.
        let (mut total, fastest) = (0, AtomicU32::new(0));
        self.members.clear();
        for (
            (entities, ids, solids, accelerations, shapes),
            (restitutions, frictions, drags),
            (.., starts),
        ) in bodies.contiguous_iter().into_iter().flatten()
        {
            let (count, worth_sharing) = census(solids);
            let solid = zip(zip(entities, ids), solids).filter(|(_, solid)| solid.on);
            let member = |(((&entity, &id), _), gathered)| Member { id, entity, gathered };
            self.members.extend(solid.zip(total as u32..).map(member));
            self.movers.resize(self.movers.len().max(total + count), Mover::default());

            each_stretch(
                worth_sharing,
                (0..solids.len(), &mut self.movers[total..total + count]),
                |(rows, movers)| {
                    let mut own_fastest = 0.0;
                    for (row, mover) in zip(rows.filter(|&row| solids[row].on), movers) {
                        *mover = Mover {
                            position: starts[row].position,
                            velocity: starts[row].velocity,
                            acceleration: accelerations[row].0,
                            material: Material::new(
                                shapes[row],
                                restitutions.map(|all| &all[row]),
                                frictions.map(|all| &all[row]),
                            ),
                            drag: drags.map_or(0.0, |all| all[row].0),
                            lightness: 1.0 / solids[row].mass,
                            time: 0.0,
                            node: Mover::FREE,
                            id: ids[row],
                        };
                        own_fastest = Mover::faster(own_fastest, mover);
                    }
                    fastest.fetch_max(own_fastest.to_bits(), Relaxed);
                },
            );
            total += count;
        }
        self.movers.truncate(total);

        self.unsorted.clear();
        if !self.members.is_sorted_by_key(|member| member.id) {
            std::mem::swap(&mut self.movers, &mut self.unsorted);
            self.members.sort_unstable_by_key(|member| member.id);
            self.movers.extend(self.members.iter().map(|member| self.unsorted[member.gathered as usize]));
        }
        f32::from_bits(fastest.into_inner())
    }
}

/// Flies each body to the end of the last round, and writes it back in the same pass over memory.
pub fn finish<'a>(
    bodies: &mut Query<Gathered>,
    mut movers: &'a mut [Mover],
    unsorted: &'a mut [Mover],
    last: &Round,
) {
    if !unsorted.is_empty() {
        zip(last.members, &*movers).for_each(|(member, mover)| unsorted[member.gathered as usize] = *mover);
        movers = unsorted;
    }
    for ((_, _, solids, ..), _, (mut positions, mut velocities, mut starts)) in
        bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let (count, worth_sharing) = census(solids);
        let own = movers.split_off_mut(..count).expect("every solid body was gathered");
        // Moving has just marked them all as changed.
        let state = (positions.bypass_change_detection(), velocities.bypass_change_detection());
        let columns = ((solids, starts.bypass_change_detection()), (state, own));
        each_stretch(worth_sharing, columns, |((solids, starts), ((positions, velocities), movers))| {
            let rows =
                zip(zip(solids, starts), zip(positions, velocities)).filter(|((solid, _), _)| solid.on);
            for (((_, start), (position, velocity)), mover) in zip(rows, movers) {
                mover.fly_to(last.length, last);
                (position.0, velocity.0) = (mover.position, mover.velocity);
                walls::wrap(last.arena, position, start);
            }
        });
    }
}
