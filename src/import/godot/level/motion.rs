//! How nodes move, as far as the scene says: by an `AnimationPlayer`, or along a `Path2D`.

use std::collections::BTreeMap;

use bevy::prelude::*;
use tscn::Value;

use super::placement::Placement;
use super::shapes::CORNER_WEIGHT;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::project::Reader;
use crate::import::godot::text::{Record, ValueExt};
use crate::import::godot::tree::Tree;

/// Pixels. A way that is shorter than this is only a bob.
const SHORTEST: f32 = 12.0;
/// The straight pieces that stand for one curved stretch of a path.
const CURVE_PIECES: u32 = 8;

/// A way that a node goes, there and back.
#[derive(Clone, Default)]
pub struct Motion {
    /// In its parent's pixels. There are none if it only turns.
    points: Vec<Vec2>,
    /// The time from the first point to the last.
    seconds: Option<f32>,
    /// Our way is not quite the node's, or a script may start and stop it.
    is_doubtful: bool,
}

/// A motion in level pixels.
pub struct Route {
    /// Each stop after the first, from where the node starts.
    pub offsets: Vec<Vec2>,
    pub speed: Option<f32>,
    pub is_doubtful: bool,
}

#[derive(Default)]
pub struct Motions {
    own: BTreeMap<usize, Motion>,
    /// For each node that a `RemoteTransform2D` moves, that one.
    leaders: BTreeMap<usize, usize>,
}

impl Motions {
    /// Also puts each node that moves at the start of its way.
    pub fn read(tree: &mut Tree, reader: &mut Reader) -> Result<Self, SceneError> {
        let mut motions = Self::default();
        for (index, node) in tree.nodes.iter().enumerate() {
            if node.class() == "PathFollow2D"
                && let Some(path) = node.parent
                && let Some(curve) = reader.resource_at(&tree.nodes[path].record, "curve")?
            {
                let points = points_of(&curve);
                reader.spend(ReadCost::Descriptions, CORNER_WEIGHT * points.len())?;
                motions.own.insert(
                    index,
                    Motion {
                        points,
                        seconds: None,
                        is_doubtful: true,
                    },
                );
            } else if let Some(path) = node.record.text("remote_path") {
                motions
                    .leaders
                    .extend(tree.find(index, path).map(|follower| (follower, index)));
            }
        }
        for index in tree
            .indices()
            .filter(|own| tree.nodes[*own].class() == "AnimationPlayer")
        {
            motions.add_player(tree, index, reader)?;
        }
        for (index, motion) in &motions.own {
            let node = &mut tree.nodes[*index];
            node.moved_to = motion.points.first().copied().or(node.moved_to);
        }
        Ok(motions)
    }

    fn add_player(
        &mut self,
        tree: &Tree,
        index: usize,
        reader: &mut Reader,
    ) -> Result<(), SceneError> {
        let player = &tree.nodes[index].record;
        let Some(root) = tree.find(index, player.text("root_node").unwrap_or("..")) else {
            return Ok(());
        };
        let Some((animation, is_sure)) = running_animation(player, reader)? else {
            return Ok(());
        };
        let pace = player.number("speed_scale").unwrap_or(1.0).abs();
        for (key, path, _) in animation.under("tracks/") {
            reader.spend(ReadCost::Descriptions, CORNER_WEIGHT)?;
            if let Some(track) = key.strip_suffix("/path")
                && !animation.is_off(&format!("tracks/{track}/enabled"))
                && let Some((node_path, property)) = path.text().and_then(|own| own.split_once(':'))
                && let Some(node) = tree.find(root, node_path)
                && let Some(keys) = animation.get(&format!("tracks/{track}/keys"))
            {
                let list = |name: &str| keys.entry(name).map_or(&[][..], Value::items);
                let (times, values) = (list("times"), list("values"));
                reader.spend(ReadCost::Descriptions, CORNER_WEIGHT * values.len())?;
                let time = |key: Option<&Value>| key.and_then(Value::number).unwrap_or(0.0);
                let seconds = (time(times.last()) - time(times.first())) / pace;
                let start = tree.nodes[node]
                    .record
                    .vector("position")
                    .unwrap_or_default();
                self.add_track(node, property, start, values, seconds, is_sure);
            }
        }
        Ok(())
    }

    fn add_track(
        &mut self,
        node: usize,
        property: &str,
        start: Vec2,
        values: &[Value],
        seconds: f32,
        is_sure: bool,
    ) {
        let point = |value: &Value| match property {
            "position" => value.vector(),
            "position:x" => value.number().map(|x| start.with_x(x)),
            "position:y" => value.number().map(|y| start.with_y(y)),
            _ => None,
        };
        let mut points: Vec<Vec2> = values.iter().filter_map(point).collect();
        points.dedup();
        if length_of(&points) >= SHORTEST {
            let whole = length_of(&points);
            let is_there_and_back = points.iter().eq(points.iter().rev());
            if is_there_and_back {
                points.truncate(points.len() / 2 + 1);
            }
            let motion = Motion {
                seconds: Some(seconds * length_of(&points) / whole),
                is_doubtful: !is_sure || points.first() == points.last(),
                points,
            };
            self.own.insert(node, motion);
        } else if let ("progress_ratio", Some(motion)) = (property, self.own.get_mut(&node)) {
            let shares: Vec<f32> = values.iter().filter_map(Value::number).collect();
            let passes: f32 = shares
                .array_windows()
                .map(|[from, to]| (to - from).abs())
                .sum();
            motion.seconds = Some(seconds / passes);
            motion.is_doubtful = !is_sure || motion.points.first() == motion.points.last();
        } else if values.len() != 1
            && (property.starts_with("rotation")
                || points.is_empty() && property.starts_with("position"))
        {
            self.own.entry(node).or_default().is_doubtful = true;
        }
    }

    /// The node that moves this one, which may be itself, a parent or a leader.
    fn mover_of(&self, tree: &Tree, node: usize) -> Option<(usize, &Motion)> {
        let leader = tree.up_from(node).find_map(|own| self.leaders.get(&own));
        let mut movers = tree
            .up_from(node)
            .chain(leader.into_iter().flat_map(|own| tree.up_from(*own)));
        movers.find_map(|own| Some((own, self.own.get(&own)?)))
    }

    /// How many points its way has. `None` if it neither moves nor turns.
    pub fn stops_of(&self, tree: &Tree, node: usize) -> Option<usize> {
        Some(self.mover_of(tree, node)?.1.points.len())
    }

    pub fn route_of(&self, tree: &Tree, placements: &[Placement], node: usize) -> Option<Route> {
        let (mover, motion) = self.mover_of(tree, node)?;
        let parent = tree.nodes[mover]
            .parent
            .map(|own| placements[own].transform)
            .unwrap_or_default();
        let offset = |point: &Vec2| parent.transform_vector2(point - motion.points[0]);
        let offsets: Vec<Vec2> = motion.points.iter().map(offset).collect();
        let speed = motion.seconds.map(|seconds| length_of(&offsets) / seconds);
        Some(Route {
            speed: speed.filter(|speed| speed.is_normal()),
            offsets: offsets.into_iter().skip(1).collect(),
            is_doubtful: motion.is_doubtful,
        })
    }
}

fn length_of(points: &[Vec2]) -> f32 {
    points
        .array_windows()
        .map(|[from, to]| from.distance(*to))
        .sum()
}

/// The animation that plays by itself, and true. Or else the first that loops, and false.
fn running_animation(
    player: &Record,
    reader: &mut Reader,
) -> Result<Option<(Record, bool)>, SceneError> {
    let autoplay = player
        .text("autoplay")
        .and_then(|name| name.rsplit('/').next());
    let mut looping = None;
    for (key, value, file) in player.under("libraries") {
        // Godot 4.6 has a property for each library, and earlier versions a dictionary of them.
        let in_dictionary = value.entries().iter().map(|(_, link)| link);
        for link in in_dictionary.chain((!key.is_empty()).then_some(value)) {
            reader.spend(ReadCost::Nodes, 1)?;
            let library = reader.resource(link, file)?.unwrap_or_default();
            let Some((listed, file)) = library.find("_data") else {
                continue;
            };
            reader.spend(ReadCost::Nodes, listed.entries().len())?;
            for (name, link) in listed.entries() {
                let Some(animation) = reader.resource(link, file)? else {
                    continue;
                };
                let loops = animation
                    .number("loop_mode")
                    .is_some_and(|mode| mode != 0.0);
                if loops && name.text() == autoplay {
                    return Ok(Some((animation, true)));
                } else if loops {
                    looping.get_or_insert((animation, false));
                }
            }
        }
    }
    Ok(looping)
}

/// A `Curve2D` has three vectors for each point: its two handles, and its place.
fn points_of(curve: &Record) -> Vec<Vec2> {
    let vectors = curve.get("_data").and_then(|data| data.entry("points"));
    let vectors = vectors.map(Value::points).unwrap_or_default();
    let (stops, _) = vectors.as_chunks::<3>();
    let mut points: Vec<Vec2> = stops
        .first()
        .map(|[.., place]| *place)
        .into_iter()
        .collect();
    for &[[_, leaving, from], [arriving, _, to]] in stops.array_windows() {
        let pieces = if [leaving, arriving] == [Vec2::ZERO; 2] {
            1
        } else {
            CURVE_PIECES
        };
        let corners = [from, from + leaving, to + arriving, to];
        points.extend((1..=pieces).map(|piece| {
            let share = piece as f32 / pieces as f32;
            let [a, b, c] = [0, 1, 2].map(|index| corners[index].lerp(corners[index + 1], share));
            a.lerp(b, share).lerp(b.lerp(c, share), share)
        }));
    }
    points
}
