//! Bodies that lean on each other: piles, crushes and shoves.
//!
//! Each contact is a [`Spring`], solved in substeps and started from the force that it bore last
//! round. A second, rigid pass in each substep takes back the speed that pushing apart gave, so
//! overlaps part without flying.

use bevy::prelude::*;

use super::contact;
use super::impacts::Impacts;
use super::links::{Link, Links, Node};
use super::mover::{Mover, Round};
use super::pairs::MARGIN;
use super::pressures::{Key, Pressures};
use super::spring::{SUBSTEPS_A_SECOND, Spring};
use crate::sim::walls::surfaces::{self, Hull};
use crate::sim::walls::sweep::Impact;

/// A pass over few contacts is repeated up to this much work, which settles shoves and heavy loads.
const SPARE_WORK: usize = 2_000;
/// Pixels of overlap that are not worth removing.
const SLOP: f32 = 0.02;
/// A body is moved out of this many others in a round. In a crammed arena it overlaps hundreds.
const MOST_PARTINGS: u8 = 8;
/// The share of an overlap that bears no load that one round removes.
const PARTING: f32 = 0.25;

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
    /// Every pair that may come to lean. Until `prepare`, it has movers for nodes and last
    /// round's force for an impulse.
    links: Vec<Link>,
    keys: Vec<Key>,
    packed: Links,
    wall_links: Vec<WallLink>,
    /// How often each mover has been moved out of another in this round.
    partings: Vec<u8>,
    /// Which mover each node is.
    members: Vec<u32>,
    nodes: Vec<Node>,
    /// Per node: the speed gained in a substep, and the share that drag leaves.
    pulls: Vec<(Vec2, f32)>,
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
        self.links.clear();
        self.members.clear();
        self.partings.clear();
        self.partings.resize(movers.len(), 0);
        impacts.candidates.clear();
        let mut cursor = 0;
        for &pair in pairs {
            let [first, second] =
                movers.get_disjoint_mut(pair.map(|mover| mover as usize)).expect("a pair is two bodies");
            let apart = round.arena.shortest(second.position - first.position);
            let restitution = contact::restitution(first, second);
            if restitution >= 1.0 {
                // A spring would drain energy, so these only ever strike, and are moved out of overlap.
                if apart.length_squared() < (first.outer_radius() + second.outer_radius() - SLOP).powi(2) {
                    part([first, second], apart, pair, &mut self.partings, round);
                }
                impacts.candidates.push(pair);
                continue;
            }

            let contact = contact::between(first, second, apart);
            let margin = MARGIN * first.size().min(second.size());
            let force = pressures.force_in_turn(Key::pair(first.id, second.id), &mut cursor);
            let force = if contact.gap < margin { force } else { 0.0 };
            let closing = contact.normal.dot(first.velocity - second.velocity);
            let settling = contact::settling_speed(first, second, round.length);
            let is_gentle = closing.abs() < settling || (restitution == 0.0 && closing > 0.0);
            if force > 0.0 || contact.gap < -0.1 * margin || (contact.gap < margin && is_gentle) {
                for (body, mover) in
                    [&mut *first, &mut *second].into_iter().zip(pair).filter(|(body, _)| !body.is_pressed())
                {
                    body.node = self.members.len() as u32;
                    self.members.push(mover);
                }
            }
            let mut gap = contact.gap;
            if force == 0.0 {
                impacts.candidates.push(pair);
                // An overlap that bears no load is not a squeezed spring, or a heap would burst.
                if gap < -SLOP {
                    part([first, second], apart, pair, &mut self.partings, round);
                }
                gap = gap.max(0.0);
            }
            self.links.push(Link { nodes: pair, normal: contact.normal, gap, share: 0.0, impulse: force });
        }
    }

    pub fn solve(&mut self, movers: &mut [Mover], pressures: &mut Pressures, round: &Round) {
        let substeps = (round.length * SUBSTEPS_A_SECOND - 0.01).ceil().max(1.0);
        let step = round.length / substeps;
        self.prepare(movers, pressures, round, step);

        let passes = (SPARE_WORK / self.links.len().max(1)).clamp(1, 32);
        let (soft, rigid) = (Spring::soft(step), Spring::rigid(step));
        for _ in 0..substeps as u32 {
            for (node, &(gain, kept)) in self.nodes.iter_mut().zip(&self.pulls) {
                *node = (*node + velocity(gain)) * Vec4::new(kept, kept, 1.0, 1.0);
            }
            self.packed.warm_start(&mut self.nodes);
            for link in &self.wall_links {
                self.nodes[link.node as usize] +=
                    velocity(link.normal * link.impulse + link.normal.perp() * link.grip);
            }
            (0..passes).for_each(|_| self.push_apart(soft, rigid));
            self.nodes.iter_mut().for_each(|node| *node += node.xyxy() * Vec4::new(0.0, 0.0, step, step));
            (0..passes).for_each(|_| self.push_apart(rigid, rigid));
        }
        self.remember(movers, pressures, round, step);

        for (node, &mover) in self.nodes.iter().zip(&self.members) {
            let body = &mut movers[mover as usize];
            body.slide(node.zw(), round.arena);
            (body.velocity, body.time) = (node.xy(), round.length);
        }
    }

    fn prepare(&mut self, movers: &mut [Mover], pressures: &Pressures, round: &Round, step: f32) {
        self.nodes.clear();
        self.pulls.clear();
        self.wall_links.clear();
        for &mover in &self.members {
            let body = &mut movers[mover as usize];
            link_to_walls(body, &mut self.wall_links, pressures, round, step);
            self.nodes.push(velocity(body.velocity));
            self.pulls.push((body.acceleration * step, 1.0 / (1.0 + body.drag * step)));
        }
        self.keys.clear();
        self.links.retain_mut(|link| {
            let (first, second) = (&movers[link.nodes[0] as usize], &movers[link.nodes[1] as usize]);
            let leans = first.is_pressed() && second.is_pressed();
            if leans {
                self.keys.push(Key::pair(first.id, second.id));
                let share = first.lightness / (first.lightness + second.lightness);
                *link =
                    Link { nodes: [first.node, second.node], share, impulse: link.impulse * step, ..*link };
            }
            leans
        });
        self.packed.pack(&self.links, self.nodes.len() as u32);
        self.nodes.push(Node::ZERO);
    }

    /// Walls come last and do not give, so they have the final word.
    fn push_apart(&mut self, between_bodies: Spring, at_walls: Spring) {
        self.packed.solve(&mut self.nodes, between_bodies);
        for link in &mut self.wall_links {
            let node = &mut self.nodes[link.node as usize];
            let impulse = at_walls.impulse(
                link.impulse,
                link.gap + link.normal.dot(node.zw()),
                link.normal.dot(node.xy()),
            );
            let most = link.friction * impulse;
            let grip = (link.grip - link.normal.perp().dot(node.xy())).max(-most).min(most);
            *node +=
                velocity(link.normal * (impulse - link.impulse) + link.normal.perp() * (grip - link.grip));
            (link.impulse, link.grip) = (impulse, grip);
        }
    }

    fn remember(&self, movers: &[Mover], pressures: &mut Pressures, round: &Round, step: f32) {
        let pairs = self.keys.iter().zip(self.packed.impulses()).map(|(key, impulse)| (*key, impulse / step));
        let body = |link: &WallLink| &movers[self.members[link.node as usize] as usize];
        let pressing = self.wall_links.iter().filter(|link| link.impulse > 0.0);
        pressing.clone().for_each(|link| report(body(link), round, link.normal, 0.0, false));
        pressures.replace(
            pairs.chain(pressing.map(|link| (Key::wall(body(link).id, link.normal), link.impulse / step))),
        );
    }
}

/// A node that has this velocity and has not moved.
#[inline]
fn velocity(velocity: Vec2) -> Node {
    Node::new(velocity.x, velocity.y, 0.0, 0.0)
}

/// Moves two bodies part of the way out of each other, and leaves their velocities alone.
fn part([first, second]: [&mut Mover; 2], apart: Vec2, pair: [u32; 2], partings: &mut [u8], round: &Round) {
    let [a, b] = pair.map(|mover| mover as usize);
    if partings[a].max(partings[b]) >= MOST_PARTINGS {
        return;
    }
    let contact = contact::between(first, second, apart);
    if contact.gap < -SLOP {
        let shift = contact.normal * (PARTING * -contact.gap / (first.lightness + second.lightness));
        partings[a] += 1;
        partings[b] += 1;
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
        let (closing, force) = (-normal.dot(body.velocity), pressures.force(Key::wall(body.id, normal)));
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
