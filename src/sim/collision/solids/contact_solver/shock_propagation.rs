//! Finds the bodies that cannot give way, because a straight row of them ends at a wall.
//!
//! A spring is as stiff as the lighter of its two bodies, so a heavy body that keeps steering into
//! light ones would squash them into each other. Instead it goes no further than the row has room
//! for, and then leans on it no harder than one of the row would.
//! This is shock propagation (Guendelman, Bridson and Fedkiw, "Nonconvex
//! Rigid Bodies with Stacking", 2003), for the one contact that needs it.

use bevy::prelude::*;

use super::constraints::{Constraint, Node};
use super::wall_constraint::WallConstraint;

/// Pixels of gap that count as none.
pub const CLOSED: f32 = 0.05;
/// The most sweeps over the contacts. Each passes at least one body on in every row.
const LONGEST_ROW: usize = 64;

/// Which of the four ways along the axes it is, unless it is a slant.
fn way(direction: Vec2) -> Option<usize> {
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
        .iter()
        .position(|axis| direction.dot(*axis) > 0.999)
}

/// A contact, as one of its two nodes would push the other.
struct Link {
    behind: usize,
    ahead: usize,
    way: usize,
    gap: f32,
    inward: Vec2,
}

fn links(constraint: &Constraint) -> impl Iterator<Item = Link> + use<> {
    let ([first, second], gap) = (
        constraint.nodes.map(|node| node as usize),
        constraint.gap.max(0.0),
    );
    let both = [
        (first, second, constraint.normal),
        (second, first, -constraint.normal),
    ];
    both.into_iter().filter_map(move |(behind, ahead, inward)| {
        Some(Link {
            behind,
            ahead,
            way: way(inward)?,
            gap,
            inward,
        })
    })
}

/// How far each node can go each way before its row is jammed against a wall.
fn room_of(count: usize, constraints: &[Constraint], walls: &[WallConstraint]) -> Vec<[f32; 4]> {
    let mut room = vec![[f32::INFINITY; 4]; count];
    for wall in walls.iter().filter(|wall| wall.velocity == Vec2::ZERO) {
        if let Some(way) = way(-wall.normal) {
            let own = &mut room[wall.node as usize][way];
            *own = own.min(wall.gap);
        }
    }
    let links: Vec<Link> = constraints.iter().flat_map(links).collect();
    for _ in 0..LONGEST_ROW {
        let mut has_spread = false;
        for link in links.iter().chain(links.iter().rev()) {
            let through = room[link.ahead][link.way] + link.gap;
            if through < room[link.behind][link.way] {
                (room[link.behind][link.way], has_spread) = (through, true);
            }
        }
        if !has_spread {
            break;
        }
    }
    room
}

/// For a substep of `length` seconds. `is_driven` tells which of the nodes are steering.
pub fn brace(
    constraints: &mut [Constraint],
    walls: &[WallConstraint],
    nodes: &mut [Node],
    length: f32,
    is_driven: impl Fn(usize) -> bool,
) {
    let room = room_of(nodes.len(), constraints, walls);
    for constraint in constraints {
        for link in links(constraint).filter(|link| is_driven(link.behind)) {
            let (beyond, node) = (room[link.ahead][link.way], &mut nodes[link.behind]);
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
