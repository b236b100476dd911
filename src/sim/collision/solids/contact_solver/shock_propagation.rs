//! Finds the bodies that cannot give axis_index, because a straight row of them ends at a wall.
//!
//! A spring is as stiff as the lighter of its two bodies, so a heavy body that keeps steering into
//! light ones would squash them into each other. Instead the heavy body goes no further than the
//! row has room for, and then presses no harder than a body of the row would. This is shock
//! propagation (Guendelman, Bridson and Fedkiw, "Nonconvex Rigid Bodies with Stacking", 2003), for
//! the one contact that needs it.

use bevy::prelude::*;

use super::constraints::{CLOSED, Constraint, Node};
use super::wall_constraint::WallConstraint;

/// The most sweeps over the contacts. Each sweep gets at least one body further in every row.
const LONGEST_ROW: usize = 64;

/// The index of a direction among right, up, left and down, or `None` for a slanted one.
fn axis_index(direction: Vec2) -> Option<usize> {
    let axes = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    axes.iter().position(|axis| direction.dot(*axis) > 0.999)
}

/// A contact, as one of its two nodes would push the other.
struct Link {
    behind: usize,
    ahead: usize,
    axis_index: usize,
    gap: f32,
    inward: Vec2,
}

fn links(constraint: &Constraint) -> impl Iterator<Item = Link> + use<> {
    let [first, second] = constraint.nodes.map(|node| node as usize);
    let gap = constraint.gap.max(0.0);
    let both = [
        (first, second, constraint.normal),
        (second, first, -constraint.normal),
    ];
    both.into_iter().filter_map(move |(behind, ahead, inward)| {
        Some(Link {
            behind,
            ahead,
            axis_index: axis_index(inward)?,
            gap,
            inward,
        })
    })
}

/// How far each node can go each axis_index before its row is jammed against a wall.
fn room_of(count: usize, constraints: &[Constraint], walls: &[WallConstraint]) -> Vec<[f32; 4]> {
    let mut room = vec![[f32::INFINITY; 4]; count];
    for wall in walls.iter().filter(|wall| wall.velocity == Vec2::ZERO) {
        if let Some(axis_index) = axis_index(-wall.normal) {
            let own = &mut room[wall.node as usize][axis_index];
            *own = own.min(wall.gap);
        }
    }
    let links: Vec<Link> = constraints.iter().flat_map(links).collect();
    for _ in 0..LONGEST_ROW {
        let mut has_spread = false;
        for link in links.iter().chain(links.iter().rev()) {
            let through = room[link.ahead][link.axis_index] + link.gap;
            if through < room[link.behind][link.axis_index] {
                room[link.behind][link.axis_index] = through;
                has_spread = true;
            }
        }
        if !has_spread {
            break;
        }
    }
    room
}

/// Slows each node that `is_driven` to the room that its row has, in a substep of `length` seconds.
pub fn stop_at_jams(
    constraints: &mut [Constraint],
    walls: &[WallConstraint],
    nodes: &mut [Node],
    length: f32,
    is_driven: impl Fn(usize) -> bool,
) {
    let room = room_of(nodes.len(), constraints, walls);
    for constraint in constraints {
        for link in links(constraint).filter(|link| is_driven(link.behind)) {
            let beyond = room[link.ahead][link.axis_index];
            let node = &mut nodes[link.behind];
            let too_fast = link.inward.dot(node.velocity) - (beyond + link.gap) / length;
            node.velocity -= link.inward * too_fast.max(0.0);
            if beyond < CLOSED {
                let is_first = link.behind == constraint.nodes[0] as usize;
                constraint.share = if is_first {
                    constraint.share.max(0.5)
                } else {
                    constraint.share.min(0.5)
                };
            }
        }
    }
}
