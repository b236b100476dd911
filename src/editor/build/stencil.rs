//! The things that can be drawn, and what a drag or some clicks make of each.

use bevy::prelude::*;

use super::sketch::{Level, Picked, SketchRole};
use crate::editor::document;
use crate::editor::playback::request_edit;
use crate::scene::document::edits::Rebuild;
use crate::scene::document::roles::player_of;
use crate::scene::document::settings::Label;
use crate::sim::body::KindId;
use crate::sim::character::Control;
use crate::sim::replay::{Action, Element, Owner};
use crate::sim::rules::Effect;
use crate::sim::rules::goal::Goal;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{Arena, Travel, Wall, Zone};
use crate::widgets::rules;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stencil {
    /// Draws nothing, and changes what is there.
    #[default]
    Edit,
    Block,
    Slope,
    Polygon,
    Line,
    OneWay,
    Platform,
    Zone,
    Ladder,
    Spikes,
    Spring,
    Checkpoint,
    Exit,
    Goal,
    Start,
    Route,
    Label,
}

#[derive(PartialEq)]
pub enum DrawnBy {
    Drag,
    Click,
    Clicks,
}

impl Stencil {
    pub const USUAL: [(Self, &str); 11] = [
        (Self::Edit, "Edit"),
        (Self::Block, "Block"),
        (Self::Slope, "Slope"),
        (Self::OneWay, "One-way"),
        (Self::Platform, "Moving"),
        (Self::Ladder, "Ladder"),
        (Self::Spikes, "Spikes"),
        (Self::Spring, "Spring"),
        (Self::Checkpoint, "Checkpoint"),
        (Self::Exit, "Exit"),
        (Self::Start, "Start"),
    ];
    /// These are in a menu.
    pub const RARER: [(Self, &str); 6] = [
        (Self::Polygon, "Polygon"),
        (Self::Line, "Line"),
        (Self::Zone, "Zone"),
        (Self::Goal, "Goal"),
        (Self::Route, "Route"),
        (Self::Label, "Label"),
    ];

    pub fn hint(self, is_touched: bool) -> &'static str {
        match self {
            Self::Edit if is_touched => {
                "Drag a shape or its points. Pull a dot out for a new point"
            }
            Self::Edit => {
                "Drag a shape or its points. A dot adds a point, and a right-click removes one"
            }
            Self::Block => "Drag out a rectangular wall",
            Self::Slope => "Drag from one end of the slope to the other",
            Self::Polygon | Self::Line => "Mark each point, and the last one twice",
            Self::OneWay => "Drag out a ledge that can be jumped through",
            Self::Platform => "Drag out a moving platform, and then drag the ends of its path",
            Self::Zone => "Drag out an area, name it, and add a rule for it",
            Self::Ladder => "Drag out a ladder",
            Self::Spikes => "Drag along the ground. Spikes send the player back",
            Self::Spring => "Mark a place on the ground. A spring throws the player up",
            Self::Checkpoint => "Mark a place on the ground, for the player to start again from",
            Self::Exit => "Mark a place on the ground. Reaching the exit wins",
            Self::Goal => "Drag out an area to gather a kind in, against the clock if you like",
            Self::Start => "Mark where the player starts",
            Self::Route => "Mark each point of the selected body's patrol, and the last one twice",
            Self::Label => "Mark a place, and type",
        }
    }

    /// For a zone that comes with its rule: its name, the rule's effect, and its height in tiles.
    fn prop(self) -> Option<(&'static str, Effect, f32)> {
        match self {
            Self::Spikes => Some(("spikes", Effect::Respawn, 0.5)),
            Self::Spring => Some(("spring", Effect::Launch, 0.75)),
            Self::Checkpoint => Some(("checkpoint", Effect::Checkpoint, 1.5)),
            Self::Exit => Some(("exit", Effect::Win, 1.5)),
            _ => None,
        }
    }

    pub fn drawn_by(self) -> DrawnBy {
        match self {
            Self::Polygon | Self::Line | Self::Route => DrawnBy::Clicks,
            Self::Start | Self::Label => DrawnBy::Click,
            _ => DrawnBy::Drag,
        }
    }

    /// `points` are the ends of the drag, or the clicks. There is at least one.
    pub fn outline(self, points: &[Vec2], tile: Vec2) -> Outline {
        let from = points[0];
        let to = points[points.len() - 1];
        match self {
            Self::Slope => {
                let higher = if from.y < to.y { to } else { from };
                let foot = higher.with_y(from.y.min(to.y));
                Outline::new(OutlineForm::Polygon, [from, foot, to].into())
            }
            Self::Polygon | Self::Route => Outline::new(OutlineForm::Polygon, points.into()),
            Self::Line | Self::OneWay => Outline::new(OutlineForm::Line, points.into()),
            // A level drag would have no height.
            Self::Platform if from.y == to.y => {
                Outline::rect(Rect::from_corners(from, to - Vec2::Y * 12.0))
            }
            // A click or a level drag gives it its usual size, standing on that place.
            _ if let Some((.., height)) = self.prop() => {
                let mut area = Rect::from_corners(from, to);
                if area.width() == 0.0 {
                    area.min.x -= tile.x / 2.0;
                    area.max.x += tile.x / 2.0;
                }
                if area.height() == 0.0 {
                    area.max.y += height * tile.y;
                }
                Outline::rect(area)
            }
            _ => Outline::rect(Rect::from_corners(from, to)),
        }
    }

    /// Requests the new thing, and returns what it will be.
    pub fn make(
        self,
        mut points: Vec<Vec2>,
        selected_body: Option<u32>,
        chosen_kind: Option<KindId>,
        level: &Level,
        commands: &mut Commands,
    ) -> Option<Picked> {
        let stage = &level.stage;
        if self.prop().is_some() {
            stand_on_floor(&mut points, &stage.arena);
        }
        let outline = self.outline(&points, stage.arena.cell);
        let chosen_kind = stage.kinds.chosen_or_first(chosen_kind);
        let sketch = match self {
            Self::Edit => return None,
            Self::Start => Picked::Start.sketch(SketchRole::Point, &points),
            Self::Route => {
                let owner = match selected_body {
                    Some(id) => Owner::Body(id),
                    None => Owner::Kind(chosen_kind?.0),
                };
                Picked::Route(owner).sketch(SketchRole::Route, &points)
            }
            Self::Goal if stage.goal.is_some() => {
                Picked::Goal.sketch(SketchRole::Outline(outline.form), &outline.points)
            }
            Self::Goal => {
                let mut kinds = stage.kinds.iter();
                let player = kinds.find(|(_, kind)| kind.get::<Control>().is_some());
                let goal = Goal {
                    gather: player.or(chosen_kind)?.1.name.clone(),
                    into: outline.bounds,
                    ..default()
                };
                document::rebuild(commands, Rebuild::Goal(Some(goal)));
                return Some(Picked::Goal);
            }
            Self::Label => {
                let label = Label {
                    at: points[0],
                    text: "Label".to_owned(),
                };
                level.edit_labels(commands, |labels| labels.push(label));
                return Some(Picked::Label(level.labels().len()));
            }
            _ => {
                let mut add = |element: Element| {
                    let id = level.log.free_element_id(stage, element.element_type());
                    request_edit(commands, Action::AddElement(id, Box::new(element)));
                    id
                };
                let id = add(self.element(outline, level));
                if let Some((name, effect, _)) = self.prop()
                    && let Some((player, _)) = player_of(&stage.kinds)
                    && stage.rules.effect_of(name).is_none()
                {
                    add(Element::Rule(rules::about(stage, player, name, effect)));
                }
                return Some(Picked::Element(id));
            }
        };
        sketch.commit(level, commands);
        Some(sketch.of)
    }

    fn element(self, outline: Outline, level: &Level) -> Element {
        match self {
            _ if let Some((name, ..)) = self.prop() => Element::Zone(Zone {
                name: name.into(),
                outline,
                ..default()
            }),
            Self::Zone => {
                // Zones that are drawn in a row are usually of one sort, with one rule for all.
                let is_prop = |zone: &Zone| {
                    let mut props = Self::USUAL.iter().filter_map(|(stencil, _)| stencil.prop());
                    zone.ladder || props.any(|(name, ..)| name == zone.name())
                };
                let last = level.stage.zones().filter(|zone| !is_prop(zone)).last();
                Element::Zone(Zone {
                    name: last.map_or("zone".into(), |zone| zone.name.clone()),
                    outline,
                    ..default()
                })
            }
            Self::Ladder => Element::Zone(Zone {
                name: "ladder".into(),
                outline,
                ladder: true,
                ..default()
            }),
            Self::Platform => {
                let offsets = [Vec2::ZERO, Vec2::X * 4.0 * level.stage.arena.cell.x];
                Element::Wall(Wall {
                    outline,
                    travel: Travel::along(&offsets),
                    ..default()
                })
            }
            _ => Element::Wall(Wall {
                outline,
                one_way: self == Self::OneWay,
                ..default()
            }),
        }
    }
}

/// Lowers a mark that is in the tile above a wall cell onto that cell.
fn stand_on_floor(points: &mut [Vec2], arena: &Arena) {
    let cell = arena.cell_at(points[0]);
    let is_level = points.iter().all(|point| point.y == points[0].y);
    if is_level && arena.is_wall(cell - IVec2::Y) && !arena.is_wall(cell) {
        for point in points {
            point.y = arena.cell_bounds(cell).min.y;
        }
    }
}
