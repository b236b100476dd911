//! The open level as a Godot scene: its walls, ladders and water, the characters, and a camera.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::godot_text::{color, float, node, points, section, vector};
use crate::import::gameplay::merge;
use crate::import::level::flip_y;
use crate::scene::SceneFile;
use crate::sim::body::{BodyId, KindId};
use crate::sim::character::Control;
use crate::sim::motion::{Heading, Position};
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::simulation::Simulation;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{Edges, Medium, Travel, Wall, Zone};

/// The window of the project, in pixels.
pub const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
const WALL_COLOR: [u8; 3] = [0x5c, 0x67, 0x7d];
const PLANK_COLOR: [u8; 3] = [0xb0, 0x8a, 0x58];
const LADDER_COLOR: [u8; 3] = [0x6b, 0x54, 0x36];
const WATER_COLOR: [u8; 3] = [0x24, 0x4f, 0x7a];

pub struct Level {
    pub scene: String,
    pub left_out: BTreeSet<String>,
}

#[derive(Default)]
struct Writer {
    height: f32,
    links: String,
    resources: String,
    nodes: String,
    /// How many nodes have been numbered.
    count: usize,
    left_out: BTreeSet<String>,
}

impl Level {
    /// `stems` has the files' name of each exported kind.
    pub fn new(scene: &SceneFile, stems: &BTreeMap<KindId, &str>) -> Self {
        let mut simulation = Simulation::new(&scene.setup());
        let stage = simulation.world.resource::<Stage>().clone();
        let mut writer = Writer {
            height: stage.size().y,
            nodes: node("Level", "type=\"Node2D\"", &[]),
            ..default()
        };
        stage.zones().for_each(|zone| writer.add_zone(zone));
        writer.nodes += &node("Walls", "type=\"StaticBody2D\" parent=\".\"", &[]);
        for area in wall_rects(&stage) {
            writer.add_wall(&Wall {
                outline: Outline::rect(area),
                ..default()
            });
        }
        let opening = stage
            .rules
            .0
            .values()
            .filter(|rule| rule.then == Effect::Open);
        let doors: BTreeSet<&str> = opening.map(|rule| &*rule.wall).collect();
        for wall in stage.shaped_walls() {
            if !wall.name.is_empty() && doors.contains(wall.name()) {
                writer
                    .left_out
                    .insert("doors, since nothing would open them".to_owned());
            } else {
                writer.add_wall(wall);
            }
        }
        let world = &mut simulation.world;
        let mut query = world.query::<(&BodyId, &KindId, &Position, &Heading, Option<&Control>)>();
        let mut bodies: Vec<_> = query.iter(world).collect();
        bodies.sort_by_cached_key(|(id, ..)| **id);
        let mut first = None;
        for (_, kind, position, heading, control) in bodies {
            match stems.get(kind).zip(control) {
                Some((stem, control)) => {
                    let heading = Some(*heading).filter(|_| !control.jumps());
                    let name = writer.add_character(stem, position.0, heading);
                    first.get_or_insert(name);
                }
                None => {
                    _ = writer
                        .left_out
                        .insert("bodies that are not steered".to_owned())
                }
            }
        }
        writer.add_camera(
            first.as_deref().unwrap_or("."),
            &stage,
            scene.document.view.zoom,
        );
        if stage.arena.edges == Edges::Wrap {
            writer
                .left_out
                .insert("the wrapping of the edges".to_owned());
        }
        let Writer {
            links,
            resources,
            nodes,
            left_out,
            ..
        } = writer;
        Self {
            scene: format!("[gd_scene format=3]\n\n{links}{resources}{nodes}"),
            left_out,
        }
    }
}

/// The wall cells in few rectangles, and the arena's edges.
fn wall_rects(stage: &Stage) -> Vec<Rect> {
    let mut rects: Vec<Rect> = stage.walls().collect();
    merge(&mut rects, 0);
    merge(&mut rects, 1);
    if stage.arena.edges == Edges::Bounce {
        let (size, thickness) = (stage.size(), stage.arena.cell);
        let far = size + thickness;
        rects.extend([
            Rect::from_corners(-thickness, Vec2::new(far.x, 0.0)),
            Rect::from_corners(Vec2::new(-thickness.x, size.y), far),
            Rect::from_corners(-thickness, Vec2::new(0.0, far.y)),
            Rect::from_corners(Vec2::new(size.x, -thickness.y), far),
        ]);
    }
    rects
}

impl Writer {
    fn in_godot(&self, point: Vec2) -> Vec2 {
        point.with_y(self.height - point.y)
    }

    fn outline(&self, outline: &Outline) -> String {
        points(outline.points.iter().map(|point| self.in_godot(*point)))
    }

    /// Returns the node's name, which is `stem` and a number.
    fn add(
        &mut self,
        stem: &str,
        class: &str,
        parent: &str,
        properties: &[(&str, String)],
    ) -> String {
        self.count += 1;
        let name = format!("{stem}{}", self.count);
        self.nodes += &node(&name, &format!("{class} parent=\"{parent}\""), properties);
        name
    }

    fn add_wall(&mut self, wall: &Wall) {
        if wall.grip != 1.0 {
            self.left_out.insert("the grip of ice".to_owned());
        }
        let mut parent = "Walls".to_owned();
        if wall.travel.is_moving() {
            let start = vector(flip_y(wall.travel.motion(0.0).offset.as_vec2()));
            parent = self.add(
                "Platform",
                "type=\"AnimatableBody2D\"",
                ".",
                &[("position", start)],
            );
            self.add_travel(&parent, &wall.travel);
        }
        let outline = self.outline(&wall.outline);
        let tint = (
            "color",
            color(if wall.one_way {
                PLANK_COLOR
            } else {
                WALL_COLOR
            }),
        );
        if wall.is_filled() {
            self.add(
                "Look",
                "type=\"Polygon2D\"",
                &parent,
                &[tint, ("polygon", outline.clone())],
            );
        } else {
            let line = [
                ("points", outline.clone()),
                ("width", "3.0".to_owned()),
                ("default_color", tint.1),
            ];
            self.add("Look", "type=\"Line2D\"", &parent, &line);
        }
        if wall.is_filled() && !wall.one_way {
            self.add(
                "Shape",
                "type=\"CollisionPolygon2D\"",
                &parent,
                &[("polygon", outline)],
            );
            return;
        }
        for edge in wall.edges() {
            let [from, to] = edge.ends.map(|end| vector(self.in_godot(end)));
            let id = format!("edge_{}", self.count);
            self.resources += &section(
                &format!("sub_resource type=\"SegmentShape2D\" id=\"{id}\""),
                &[("a", from), ("b", to)],
            );
            let shape = [
                ("shape", format!("SubResource(\"{id}\")")),
                ("one_way_collision", wall.one_way.to_string()),
            ];
            self.add("Shape", "type=\"CollisionShape2D\"", &parent, &shape);
        }
    }

    fn add_zone(&mut self, zone: &Zone) {
        let medium = zone.medium;
        if medium.push != Vec2::ZERO || medium != Medium::AIR && !medium.can_swim {
            self.left_out
                .insert("wind, and other zones that push or slow".to_owned());
        }
        let uses = [
            (zone.ladder, "Ladder", "ladder", LADDER_COLOR),
            (medium.can_swim, "Water", "water", WATER_COLOR),
        ];
        for (_, stem, group, tint) in uses.into_iter().filter(|(is_used, ..)| *is_used) {
            let outline = self.outline(&zone.outline);
            let area = self.add(
                stem,
                &format!("type=\"Area2D\" groups=[\"{group}\"]"),
                ".",
                &[],
            );
            self.add(
                "Look",
                "type=\"Polygon2D\"",
                &area,
                &[("color", color(tint)), ("polygon", outline.clone())],
            );
            self.add(
                "Shape",
                "type=\"CollisionPolygon2D\"",
                &area,
                &[("polygon", outline)],
            );
            self.add_travel(&area, &zone.travel);
        }
    }

    /// An `AnimationPlayer` that takes its parent there and back, with a key at each turn.
    fn add_travel(&mut self, parent: &str, travel: &Travel) {
        let Some(path) = travel
            .path
            .as_ref()
            .filter(|path| path.length() > 0.0 && travel.speed > 0.0)
        else {
            return;
        };
        let period = 2.0 * (path.length() / f64::from(travel.speed) + f64::from(travel.wait));
        let next = |time: &f64| {
            (*time < period).then(|| (time + travel.motion(time + 1e-6).lasts + 1e-6).min(period))
        };
        let times: Vec<f64> = std::iter::successors(Some(0.0), next).collect();
        let list = |each: &dyn Fn(f64) -> String| {
            times
                .iter()
                .map(|time| each(*time))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let keys = format!(
            "{{\n\"times\": PackedFloat32Array({}),\n\"transitions\": PackedFloat32Array({}),\n\"update\": 0,\n\"values\": [{}]\n}}",
            list(&|time| float(time as f32)),
            list(&|_| "1".to_owned()),
            list(&|time| vector(
                (flip_y(travel.motion(time).offset.as_vec2()) * 1e3).round() / 1e3
            )),
        );
        let id = self.count;
        let animation = [
            ("length", float(period as f32)),
            ("loop_mode", "1".to_owned()),
            ("tracks/0/type", "\"value\"".to_owned()),
            ("tracks/0/path", "NodePath(\".:position\")".to_owned()),
            ("tracks/0/keys", keys),
        ];
        self.resources += &section(
            &format!("sub_resource type=\"Animation\" id=\"travel_{id}\""),
            &animation,
        );
        let listed = format!("{{\n\"travel\": SubResource(\"travel_{id}\")\n}}");
        self.resources += &section(
            &format!("sub_resource type=\"AnimationLibrary\" id=\"library_{id}\""),
            &[("_data", listed)],
        );
        let player = [
            ("callback_mode_process", "0".to_owned()),
            (
                "libraries",
                format!("{{\n\"\": SubResource(\"library_{id}\")\n}}"),
            ),
            ("autoplay", "\"travel\"".to_owned()),
        ];
        self.add(
            "AnimationPlayer",
            "type=\"AnimationPlayer\"",
            parent,
            &player,
        );
    }

    fn add_character(&mut self, stem: &str, position: Vec2, heading: Option<Heading>) -> String {
        let link =
            format!("[ext_resource type=\"PackedScene\" path=\"{stem}.tscn\" id=\"{stem}\"]\n");
        if !self.links.contains(&link) {
            self.links += &link;
        }
        let mut properties = vec![("position", vector(self.in_godot(position)))];
        properties.extend(heading.map(|heading| ("heading", float(-heading.0.to_radians()))));
        self.add(
            "Player",
            &format!("instance=ExtResource(\"{stem}\")"),
            ".",
            &properties,
        )
    }

    /// It shows the whole level if that fits the window, and otherwise follows `parent`.
    fn add_camera(&mut self, parent: &str, stage: &Stage, zoom: Option<f32>) {
        let size = stage.size();
        let fitted = (WINDOW / size).min_element();
        let zoom = zoom.unwrap_or(fitted).max(fitted);
        let spare = ((WINDOW / zoom - size) / 2.0).max(Vec2::ZERO);
        let whole = |pixels: f32| (pixels.round() as i32).to_string();
        let camera = [
            ("zoom", vector(Vec2::splat(zoom))),
            ("process_callback", "0".to_owned()),
            ("limit_left", whole(-spare.x)),
            ("limit_top", whole(-spare.y)),
            ("limit_right", whole(size.x + spare.x)),
            ("limit_bottom", whole(size.y + spare.y)),
            ("position_smoothing_enabled", "true".to_owned()),
        ];
        self.nodes += &node(
            "Camera2D",
            &format!("type=\"Camera2D\" parent=\"{parent}\""),
            &camera,
        );
    }
}
