//! Bodies that lean on each other: piles, crushes and shoves.
//!
//! Each contact is a stiff, heavily damped spring, solved implicitly in substeps and started from
//! the force that it bore last round. A last pass without the spring takes back the speed that
//! pushing apart gave, so overlaps part without flying.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::contact::{self, Contact};
use super::impacts::Impacts;
use super::mover::{Mover, Round};
use super::pairs::MARGIN;
use crate::sim::state::Digest;
use crate::sim::walls::surfaces::{self, Hull};
use crate::sim::walls::sweep::Impact;

const SUBSTEPS_A_SECOND: f32 = 360.0;
/// Radians a second: a quarter of the substep rate, beyond which the spring rings.
const STIFFNESS: f32 = std::f32::consts::TAU * SUBSTEPS_A_SECOND / 4.0;
const DAMPING_RATIO: f32 = 10.0;
/// The fastest that overlap is pushed out, in px/s.
const PUSH_SPEED: f32 = 120.0;
/// The share of an overlap between perfectly elastic bodies that one round removes.
const ELASTIC_PARTING: f32 = 0.25;

/// The force that each contact bore in the last round, keyed by ids. This is simulation state.
#[derive(Resource, Clone, Default)]
pub struct Pressures(HashMap<u64, f32>);

impl Pressures {
    pub fn digest(&self, digest: &mut Digest) {
        let each = self.0.iter().map(|(&key, &force)| Digest::default().word(key).number(force).finish());
        digest.word(each.fold(0, u64::wrapping_add));
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * (size_of::<(u64, f32)>() + 1)
    }

    fn force(&self, key: u64) -> f32 {
        self.0.get(&key).copied().unwrap_or(0.0)
    }
}

fn pair_key(first: &Mover, second: &Mover) -> u64 {
    u64::from(first.id.0.min(second.id.0)) << 32 | u64::from(first.id.0.max(second.id.0))
}

/// Walls have no id, so the eight directions stand in, above the highest id.
fn wall_key(body: &Mover, normal: Vec2) -> u64 {
    let side = |part: f32| u32::from(part > 0.0) + 2 * u32::from(part < 0.0);
    u64::from(body.id.0) << 32 | u64::from(u32::MAX - 3 * side(normal.x) - side(normal.y))
}

#[derive(Clone, Copy, Default)]
struct Node {
    velocity: Vec2,
    /// How far it has moved in this round.
    shift: Vec2,
}

#[derive(Clone, Copy, Default)]
struct Link {
    nodes: [u32; 2],
    normal: Vec2,
    gap: f32,
    /// The share of a change in closing speed that each end takes.
    shares: [f32; 2],
    /// The closing speed that this contact cancels in a substep.
    impulse: f32,
}

#[derive(Clone, Copy)]
struct WallLink {
    node: u32,
    normal: Vec2,
    gap: f32,
    friction: f32,
    impulse: f32,
    grip: f32,
}

#[derive(Default)]
pub struct Solver {
    /// Every pair that may come to lean, with its contact and last force.
    near: Vec<([u32; 2], Contact, f32)>,
    /// Which mover each node is.
    members: Vec<u32>,
    nodes: Vec<Node>,
    /// Per node: the speed gained in a substep, and the share that drag leaves.
    pulls: Vec<(Vec2, f32)>,
    links: Vec<Link>,
    wall_links: Vec<WallLink>,
}

impl Solver {
    /// Sorts the pairs into those that lean, whose bodies become nodes, and those that may strike.
    pub fn choose(
        &mut self,
        movers: &mut [Mover],
        pairs: &[[u32; 2]],
        pressures: &Pressures,
        round: &Round,
        impacts: &mut Impacts,
    ) {
        self.near.clear();
        self.members.clear();
        impacts.candidates.clear();
        for &pair in pairs {
            let [first, second] =
                movers.get_disjoint_mut(pair.map(|mover| mover as usize)).expect("a pair is two bodies");
            let contact =
                contact::between(first, second, round.arena.shortest(second.position - first.position));
            let restitution = contact::restitution(first, second);
            if restitution >= 1.0 {
                // A spring would drain energy, so these only ever strike, and are moved out of overlap.
                part(first, second, contact, round);
                impacts.candidates.push(pair);
                continue;
            }

            let margin = MARGIN * first.size().min(second.size());
            let force = if contact.gap < margin { pressures.force(pair_key(first, second)) } else { 0.0 };
            let closing = contact.normal.dot(first.velocity - second.velocity);
            let settling = contact::settling_speed(first, second, round.length);
            let is_gentle = closing.abs() < settling || (restitution == 0.0 && closing > 0.0);
            if force > 0.0 || contact.gap < -0.1 * margin || (contact.gap < margin && is_gentle) {
                for (body, mover) in
                    [first, second].into_iter().zip(pair).filter(|(body, _)| !body.is_pressed())
                {
                    body.node = self.members.len() as u32;
                    self.members.push(mover);
                }
            }
            if force == 0.0 {
                impacts.candidates.push(pair);
            }
            self.near.push((pair, contact, force));
        }
    }

    pub fn solve(&mut self, movers: &mut [Mover], pressures: &mut Pressures, round: &Round) {
        let substeps = (round.length * SUBSTEPS_A_SECOND - 0.01).ceil().max(1.0);
        let step = round.length / substeps;
        self.prepare(movers, pressures, round, step);

        let spring = Spring::new(step);
        for _ in 0..substeps as u32 {
            for (node, (gain, kept)) in self.nodes.iter_mut().zip(&self.pulls) {
                node.velocity = (node.velocity + *gain) * *kept;
            }
            self.warm_start();
            self.push_apart(spring, 1.0 / step);
            self.nodes.iter_mut().for_each(|node| node.shift += node.velocity * step);
            self.push_apart(Spring::RIGID, 1.0 / step);
        }
        self.remember(movers, pressures, round, step);

        for (node, &mover) in self.nodes.iter().zip(&self.members) {
            let body = &mut movers[mover as usize];
            body.slide(node.shift, round.arena);
            (body.velocity, body.time) = (node.velocity, round.length);
        }
    }

    fn prepare(&mut self, movers: &mut [Mover], pressures: &Pressures, round: &Round, step: f32) {
        self.nodes.clear();
        self.pulls.clear();
        self.wall_links.clear();
        for &mover in &self.members {
            let body = &mut movers[mover as usize];
            link_to_walls(body, &mut self.wall_links, pressures, round, step);
            self.nodes.push(Node { velocity: body.velocity, shift: Vec2::ZERO });
            self.pulls.push((body.acceleration * step, 1.0 / (1.0 + body.drag * step)));
        }
        self.links.clear();
        for &(pair, Contact { normal, gap }, force) in &self.near {
            let [first, second] = pair.map(|mover| &movers[mover as usize]);
            if first.is_pressed() && second.is_pressed() {
                let lightness = first.lightness + second.lightness;
                let shares = [first.lightness / lightness, second.lightness / lightness];
                self.links.push(Link {
                    nodes: [first.node, second.node],
                    normal,
                    gap,
                    shares,
                    impulse: force * step,
                });
            }
        }
    }

    fn warm_start(&mut self) {
        for link in &self.links {
            let push = link.normal * link.impulse;
            self.nodes[link.nodes[0] as usize].velocity -= push * link.shares[0];
            self.nodes[link.nodes[1] as usize].velocity += push * link.shares[1];
        }
        for link in &self.wall_links {
            self.nodes[link.node as usize].velocity +=
                link.normal * link.impulse + link.normal.perp() * link.grip;
        }
    }

    fn push_apart(&mut self, spring: Spring, per_step: f32) {
        for link in &mut self.links {
            let [first, second] = link.nodes.map(|node| self.nodes[node as usize]);
            let gap = link.gap + link.normal.dot(second.shift - first.shift);
            let parting = link.normal.dot(second.velocity - first.velocity);
            let impulse = spring.impulse(link.impulse, gap, parting, per_step);
            let push = link.normal * (impulse - link.impulse);
            link.impulse = impulse;
            self.nodes[link.nodes[0] as usize].velocity = first.velocity - push * link.shares[0];
            self.nodes[link.nodes[1] as usize].velocity = second.velocity + push * link.shares[1];
        }
        // Walls come last and do not give, so they have the final word.
        for link in &mut self.wall_links {
            let node = &mut self.nodes[link.node as usize];
            let gap = link.gap + link.normal.dot(node.shift);
            let impulse = Spring::RIGID.impulse(link.impulse, gap, link.normal.dot(node.velocity), per_step);
            let most = link.friction * impulse;
            let grip = (link.grip - link.normal.perp().dot(node.velocity)).max(-most).min(most);
            node.velocity += link.normal * (impulse - link.impulse) + link.normal.perp() * (grip - link.grip);
            (link.impulse, link.grip) = (impulse, grip);
        }
    }

    fn remember(&self, movers: &[Mover], pressures: &mut Pressures, round: &Round, step: f32) {
        let body = |node: u32| &movers[self.members[node as usize] as usize];
        pressures.0.clear();
        for link in self.links.iter().filter(|link| link.impulse > 0.0) {
            pressures.0.insert(pair_key(body(link.nodes[0]), body(link.nodes[1])), link.impulse / step);
        }
        for link in self.wall_links.iter().filter(|link| link.impulse > 0.0) {
            pressures.0.insert(wall_key(body(link.node), link.normal), link.impulse / step);
            report(body(link.node), round, link.normal, 0.0, false);
        }
    }
}

#[derive(Clone, Copy)]
struct Spring {
    /// Per second: the share of an overlap to push out.
    rate: f32,
    /// The share of the wanted change that is applied. The rest is the spring giving way.
    firmness: f32,
}

impl Spring {
    /// Stops approach, and leaves overlap alone.
    const RIGID: Self = Self { rate: 0.0, firmness: 1.0 };

    fn new(step: f32) -> Self {
        let damped = 2.0 * DAMPING_RATIO + step * STIFFNESS;
        let strength = step * STIFFNESS * damped;
        Self { rate: STIFFNESS / damped, firmness: strength / (1.0 + strength) }
    }

    /// The new total for a contact that has `impulse` so far.
    #[inline]
    fn impulse(self, impulse: f32, gap: f32, parting: f32, per_step: f32) -> f32 {
        // Across a gap, bodies may close just fast enough to touch.
        let (allowed, firmness) = if gap > 0.0 {
            (gap * per_step, 1.0)
        } else {
            ((gap * self.rate).max(-PUSH_SPEED), self.firmness)
        };
        (firmness * (impulse - parting - allowed)).max(0.0)
    }
}

/// Moves two bodies part of the way out of each other, and leaves their velocities alone.
#[inline]
fn part(first: &mut Mover, second: &mut Mover, contact: Contact, round: &Round) {
    if contact.gap < -0.01 {
        let shift = contact.normal * (ELASTIC_PARTING * -contact.gap / (first.lightness + second.lightness));
        first.slide(-shift * first.lightness, round.arena);
        second.slide(shift * second.lightness, round.arena);
    }
}

fn link_to_walls(
    body: &mut Mover,
    links: &mut Vec<WallLink>,
    pressures: &Pressures,
    round: &Round,
    step: f32,
) {
    let shape = body.material.shape;
    let reach = body.velocity.abs().min(Vec2::splat(4.0 * body.size() / round.length)) * round.length
        + 0.5 * body.size();
    if round
        .arena
        .is_clear(body.position - shape.half_size() - reach, body.position + shape.half_size() + reach)
    {
        return;
    }
    let (centre, first) = (body.position.as_dvec2(), links.len());
    let hull = Hull::new(&shape, centre);
    surfaces::near(round.arena, &hull, centre - reach.as_dvec2(), centre + reach.as_dvec2(), |surface| {
        let Some(gap) =
            surface.gap(centre).filter(|gap| *gap > -4.0 * hull.slack).map(|gap| gap.max(0.0) as f32)
        else {
            return;
        };
        let normal = surface.normal_at(centre).as_vec2();
        if links[first..].iter().any(|link| link.normal == normal && link.gap <= gap) {
            return;
        }
        let (closing, force) = (-normal.dot(body.velocity), pressures.force(wall_key(body, normal)));
        if force == 0.0
            && closing * round.length > gap
            && closing > contact::settling_speed(body, body, round.length)
        {
            report(body, round, normal, closing, gap > 0.01);
            if body.material.restitution > 0.0 {
                body.velocity += normal * closing * (1.0 + body.material.restitution);
            }
        }
        links.push(WallLink {
            node: body.node,
            normal,
            gap,
            friction: body.material.friction,
            impulse: force * step,
            grip: 0.0,
        });
    });
}

fn report(body: &Mover, round: &Round, normal: Vec2, speed: f32, is_fresh: bool) {
    let normal = normal.as_dvec2();
    let point = body.material.touch_point(body.position.as_dvec2(), normal);
    body.report(round, Impact { point, normal, speed: speed.into(), time: 0.0, is_fresh });
}
