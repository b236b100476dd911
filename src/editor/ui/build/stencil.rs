//! The things that can be drawn, and what a drag or some clicks make of each.

use bevy::prelude::*;

use super::sketch::{Picked, Sketch, SketchRole};
use crate::editor::command::EditorCommand;
use crate::editor::ui::UiFrame;
use crate::scene::settings::Label;
use crate::scene::write::edits::{Presentation, Rebuild};
use crate::sim::character::Control;
use crate::sim::replay::{Element, Owner};
use crate::sim::rules::goal::Goal;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::path::PlatformPath;
use crate::sim::terrain::{Wall, Zone};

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
    pub const ALL: [(Self, &str); 13] = [
        (Self::Edit, "Edit"),
        (Self::Block, "Block"),
        (Self::Slope, "Slope"),
        (Self::Polygon, "Polygon"),
        (Self::Line, "Line"),
        (Self::OneWay, "One-way"),
        (Self::Platform, "Platform"),
        (Self::Zone, "Zone"),
        (Self::Ladder, "Ladder"),
        (Self::Goal, "Goal"),
        (Self::Start, "Start"),
        (Self::Route, "Route"),
        (Self::Label, "Label"),
    ];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Edit => {
                "Drag a shape or its points. Pull a dot out for a new point, and right-click one to remove it"
            }
            Self::Block => "Drag out a rectangular wall",
            Self::Slope => "Drag from one end of the slope to the other",
            Self::Polygon | Self::Line => "Click each point. Right-click or press Enter to finish",
            Self::OneWay => "Drag out a ledge that can be jumped through",
            Self::Platform => "Drag out a moving platform, and then drag the ends of its path",
            Self::Zone => "Drag out an area, name it, and add a rule for it",
            Self::Ladder => "Drag out a ladder",
            Self::Goal => "Drag out the area to reach",
            Self::Start => "Click where the player starts",
            Self::Route => {
                "Click each point of a patrol for the selected body, or else the chosen kind. Right-click to finish"
            }
            Self::Label => "Click, and type",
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
    pub fn outline(self, points: &[Vec2]) -> Outline {
        let (from, to) = (points[0], points[points.len() - 1]);
        match self {
            Self::Slope => {
                let foot = if from.y < to.y {
                    to.with_y(from.y)
                } else {
                    from.with_y(to.y)
                };
                Outline::new(OutlineForm::Polygon, [from, foot, to].into())
            }
            Self::Polygon | Self::Route => Outline::new(OutlineForm::Polygon, points.into()),
            Self::Line | Self::OneWay => Outline::new(OutlineForm::Line, points.into()),
            // A level drag would have no height.
            Self::Platform if from.y == to.y => {
                Outline::rect(Rect::from_corners(from, to - Vec2::Y * 12.0))
            }
            _ => Outline::rect(Rect::from_corners(from, to)),
        }
    }

    /// Asks for the new thing, and returns what it will be.
    pub fn draw(self, frame: &mut UiFrame, points: &[Vec2]) -> Option<Picked> {
        let (outline, stage) = (self.outline(points), frame.tuner.stage);
        let commit = |frame: &mut UiFrame, of: Picked, role: SketchRole, points: &[Vec2]| {
            Sketch {
                of,
                role,
                points: points.to_vec(),
            }
            .commit(frame);
            Some(of)
        };
        let element = match self {
            Self::Edit => return None,
            Self::Start => return commit(frame, Picked::Start, SketchRole::Point, points),
            Self::Route => {
                let owner = frame.viewer.view.select.map(Owner::Body).or(frame
                    .tuner
                    .current_kind()
                    .map(|(kind, _)| Owner::Kind(kind)))?;
                frame.editor.notices.info(format!(
                    "That is the route of {}.",
                    owner.path(&stage.kinds)
                ));
                return commit(frame, Picked::Route(owner), SketchRole::Route, points);
            }
            Self::Goal if stage.goal.is_some() => {
                return commit(
                    frame,
                    Picked::Goal,
                    SketchRole::Outline(outline.form),
                    &outline.points,
                );
            }
            Self::Goal => {
                let player = stage
                    .kinds
                    .iter()
                    .find(|(_, kind)| kind.get::<Control>().is_some());
                let goal = Goal {
                    gather: player.or(frame.tuner.current_kind())?.1.name.clone(),
                    into: outline.bounds,
                    ..default()
                };
                frame.send(EditorCommand::Rebuild(Rebuild::Goal(Some(goal))));
                return Some(Picked::Goal);
            }
            Self::Label => {
                let mut labels = frame.timeline.template().view.labels.clone();
                labels.push(Label {
                    at: points[0],
                    text: "Label".to_owned(),
                });
                let place = labels.len() - 1;
                frame.send(EditorCommand::Present(Presentation::Labels(labels)));
                return Some(Picked::Label(place));
            }
            Self::Zone => {
                // Several in a row are usually of one sort, which one rule is for.
                let last = stage.zones().filter(|zone| !zone.ladder).last();
                Element::Zone(Zone {
                    name: last.map_or("zone".into(), |zone| zone.name.clone()),
                    outline,
                    ladder: false,
                })
            }
            Self::Ladder => Element::Zone(Zone {
                name: "ladder".into(),
                outline,
                ladder: true,
            }),
            Self::Platform => {
                let path =
                    PlatformPath::new([Vec2::ZERO, Vec2::X * 4.0 * stage.arena.cell.x].into());
                Element::Wall(Wall {
                    outline,
                    path: Some(path),
                    ..default()
                })
            }
            Self::Block | Self::Slope | Self::Polygon | Self::Line | Self::OneWay => {
                Element::Wall(Wall {
                    outline,
                    one_way: self == Self::OneWay,
                    ..default()
                })
            }
        };
        Some(Picked::Element(frame.tuner.add(element)))
    }
}
