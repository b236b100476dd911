//! Whatever can be picked in a level, as points that can be dragged, and the edit that new points come to.

use std::sync::Arc;

use bevy::prelude::*;

use crate::editor::command::EditorCommand;
use crate::editor::ui::UiFrame;
use crate::scene::write::edits::{Presentation, Rebuild};
use crate::sim::body::{self, BodyId, KindId};
use crate::sim::params::{BehaviourType, DynParams, ParamValue};
use crate::sim::replay::{Action, Address, Element, ElementId, ElementType, Owner};
use crate::sim::rules::goal::Goal;
use crate::sim::steering::Patrol;
use crate::sim::terrain::outline::{OUTLINE_KEYS, Outline, OutlineForm};
use crate::sim::terrain::overlap::{Segment, distance_to};

/// Routes of single bodies that are shown.
const MOST_ROUTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picked {
    Element(ElementId),
    Goal,
    Start,
    /// By its place in the list.
    Label(usize),
    Route(Owner),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SketchRole {
    Outline(OutlineForm),
    /// A platform's, drawn from the middle of its outline.
    Path,
    Route,
    Point,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    pub of: Picked,
    pub role: SketchRole,
    pub points: Vec<Vec2>,
}

impl Picked {
    pub fn name(self) -> String {
        match self {
            Self::Element(id) => format!("this {}", id.0.word()),
            Self::Goal => "the goal".to_owned(),
            Self::Start => "the start".to_owned(),
            Self::Label(_) => "this label".to_owned(),
            Self::Route(_) => "this route".to_owned(),
        }
    }

    /// All but the walls and zones, which may be very many.
    pub fn markers(frame: &UiFrame) -> Vec<Self> {
        let kinds = &frame.tuner.stage.kinds;
        let mut markers = vec![Self::Start];
        markers.extend((0..frame.timeline.template().view.labels.len()).map(Self::Label));
        markers.extend(kinds.iter().map(|(id, _)| Self::Route(Owner::Kind(id))));
        if let Some(mut patrols) = frame.world.try_query::<(&BodyId, &KindId, &Patrol)>() {
            let of_kind = |kind: &KindId| {
                kinds
                    .get(*kind)
                    .ok()
                    .and_then(|kind| kind.get::<Patrol>())
                    .map(|patrol| &patrol.route)
            };
            let own = patrols
                .iter(frame.world)
                .filter(|(_, kind, patrol)| of_kind(kind) != Some(&patrol.route));
            markers.extend(
                own.take(MOST_ROUTES)
                    .map(|(id, ..)| Self::Route(Owner::Body(id.0))),
            );
        }
        markers
    }

    /// What a click at `point` means: a marker, or else the smallest shape there.
    pub fn at(frame: &UiFrame, point: Vec2, reach: f32) -> Option<Self> {
        let is_hit = |picked: &Self| {
            picked
                .sketches(frame)
                .iter()
                .any(|sketch| sketch.is_hit(point, reach))
        };
        let size = |picked: &Self| {
            picked
                .sketches(frame)
                .first()
                .map_or(0.0, |sketch| sketch.outline().bounds.size().element_sum())
        };
        let shapes = frame
            .tuner
            .stage
            .element_ids()
            .filter(|id| id.0 != ElementType::Rule)
            .map(Self::Element)
            .chain([Self::Goal]);
        Self::markers(frame).into_iter().find(is_hit).or_else(|| {
            shapes
                .filter(is_hit)
                .min_by(|a, b| size(a).total_cmp(&size(b)))
        })
    }

    /// Its outline, and then its path if it has one. None at all if it is gone.
    pub fn sketches(self, frame: &UiFrame) -> Vec<Sketch> {
        let (stage, sketch) = (frame.tuner.stage, |role: SketchRole, points: &[Vec2]| {
            Sketch {
                of: self,
                role,
                points: points.to_vec(),
            }
        });
        let outlined =
            |outline: &Outline| sketch(SketchRole::Outline(outline.form), &outline.points);
        let first = match self {
            Self::Element(id) => match &stage.element(id) {
                Some(Element::Wall(wall)) if let Some(path) = &wall.path => {
                    let points: Vec<Vec2> = path
                        .offsets
                        .iter()
                        .map(|offset| wall.outline.bounds.center() + *offset)
                        .collect();
                    return vec![outlined(&wall.outline), sketch(SketchRole::Path, &points)];
                }
                element => element.as_ref().and_then(Element::outline).map(outlined),
            },
            Self::Goal => stage
                .goal
                .as_ref()
                .map(|goal| outlined(&Outline::rect(goal.into))),
            Self::Start => stage
                .start()
                .map(|start| sketch(SketchRole::Point, &[start])),
            Self::Label(place) => frame
                .timeline
                .template()
                .view
                .labels
                .get(place)
                .map(|label| sketch(SketchRole::Point, &[label.at])),
            Self::Route(owner) => {
                let patrol = match owner {
                    Owner::Kind(kind) => stage
                        .kinds
                        .get(kind)
                        .ok()
                        .and_then(|kind| kind.get::<Patrol>()),
                    Owner::Body(id) => {
                        body::find(frame.world, id).and_then(|body| frame.world.get(body))
                    }
                };
                patrol
                    .filter(|patrol| !patrol.route.is_empty())
                    .map(|patrol| sketch(SketchRole::Route, &patrol.route))
            }
        };
        first.into_iter().collect()
    }

    pub fn delete(self, frame: &mut UiFrame) {
        match self {
            Self::Element(id) => frame.edit(Action::RemoveElement(id)),
            Self::Goal => frame.send(EditorCommand::Rebuild(Rebuild::Goal(None))),
            Self::Start => frame
                .editor
                .notices
                .info("The start can be moved, and not removed."),
            Self::Label(place) => {
                let labels = frame.timeline.template().view.labels.iter().enumerate();
                let kept = labels
                    .filter(|(own, _)| *own != place)
                    .map(|(_, label)| label.clone())
                    .collect();
                frame.send(EditorCommand::Present(Presentation::Labels(kept)));
            }
            Self::Route(owner) => frame.edit(Action::Detach(owner, BehaviourType::of::<Patrol>())),
        }
    }
}

impl Sketch {
    fn outline(&self) -> Outline {
        Outline::new(
            if let SketchRole::Outline(form) = self.role {
                form
            } else {
                OutlineForm::Line
            },
            self.points.as_slice().into(),
        )
    }

    pub fn is_closed(&self) -> bool {
        matches!(
            self.role,
            SketchRole::Outline(OutlineForm::Rect | OutlineForm::Polygon) | SketchRole::Route
        )
    }

    pub fn sides(&self) -> impl Iterator<Item = Segment> {
        let closing = (self.is_closed() && self.points.len() > 2)
            .then(|| [self.points[self.points.len() - 1], self.points[0]]);
        self.points.array_windows().copied().chain(closing)
    }

    fn is_hit(&self, point: Vec2, reach: f32) -> bool {
        let reach = if self.role == SketchRole::Point {
            2.5 * reach
        } else {
            reach
        };
        self.outline().contains(point.as_dvec2())
            || self
                .sides()
                .chain([[self.points[0]; 2]])
                .any(|side| distance_to(side, point) < reach)
    }

    /// The middles of its sides, where a new point can be pulled out.
    pub fn midpoints(&self) -> impl Iterator<Item = Vec2> {
        self.sides()
            .filter(|_| self.of != Picked::Goal)
            .map(|[from, to]| from.midpoint(to))
    }

    pub fn with_point_moved(mut self, place: usize, to: Vec2) -> Self {
        if self.role == SketchRole::Outline(OutlineForm::Rect) {
            self.points = Outline::rect(Rect::from_corners(self.points[(place + 2) % 4], to))
                .points
                .to_vec();
        } else {
            self.points[place] = to;
        }
        self
    }

    /// A rectangle that gains or loses a corner is a polygon.
    fn unsquared(self) -> Self {
        let role = if self.role == SketchRole::Outline(OutlineForm::Rect) {
            SketchRole::Outline(OutlineForm::Polygon)
        } else {
            self.role
        };
        Self { role, ..self }
    }

    pub fn with_point_added(mut self, place: usize, point: Vec2) -> Self {
        self.points.insert(place, point);
        self.unsquared()
    }

    /// `None` if it has no point to spare.
    pub fn without_point(mut self, place: usize) -> Option<Self> {
        let least = match self.role {
            _ if self.of == Picked::Goal => 4,
            SketchRole::Outline(OutlineForm::Rect | OutlineForm::Polygon) => 3,
            SketchRole::Outline(OutlineForm::Line) | SketchRole::Path => 2,
            SketchRole::Route | SketchRole::Point => 1,
        };
        self.points.remove(place);
        (self.points.len() >= least).then(|| self.unsquared())
    }

    /// Asks for the edit that gives the level these points.
    pub fn commit(&self, frame: &mut UiFrame) {
        let (outline, points) = (self.outline(), Arc::<[Vec2]>::from(self.points.as_slice()));
        let of_element = |id: ElementId, key: &str| {
            id.0.blank()
                .params()
                .index_of(key)
                .map(|index| Address::Element(id, index))
        };
        let (address, value) = match (self.of, self.role) {
            (Picked::Element(id), SketchRole::Outline(form)) => (
                of_element(id, OUTLINE_KEYS[form as usize]),
                outline.get(form),
            ),
            (Picked::Element(id), _) => {
                let middle = frame
                    .tuner
                    .stage
                    .element(id)
                    .and_then(|wall| Some(wall.outline()?.bounds.center()))
                    .unwrap_or_default();
                (
                    of_element(id, "path"),
                    points
                        .iter()
                        .map(|point| *point - middle)
                        .collect::<Arc<[Vec2]>>()
                        .to_value(),
                )
            }
            (Picked::Goal, _) => (
                Goal::default().index_of("into").map(Address::Goal),
                outline.bounds.to_value(),
            ),
            (Picked::Route(owner), _) => (
                BehaviourType::of::<Patrol>()
                    .param("patrol.route")
                    .map(|param| Address::Param(owner, param)),
                points.to_value(),
            ),
            (Picked::Start, _) => {
                return frame.send(EditorCommand::Rebuild(Rebuild::Start(points[0])));
            }
            (Picked::Label(place), _) => {
                let mut labels = frame.timeline.template().view.labels.clone();
                labels
                    .get_mut(place)
                    .into_iter()
                    .for_each(|label| label.at = points[0]);
                return frame.send(EditorCommand::Present(Presentation::Labels(labels)));
            }
        };
        if let Some(address) = address {
            frame.tuner.set(address, value);
        }
    }
}
