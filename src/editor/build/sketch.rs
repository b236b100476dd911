//! Whatever can be picked in a level, as points that can be dragged, and the edit that they make.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::editor::document;
use crate::editor::playback::{self, request_edit};
use crate::editor::shell::{Notices, RequestExt};
use crate::editor::viewport::Bodies;
use crate::scene::document::edits::{Presentation, Rebuild};
use crate::scene::document::settings::Label;
use crate::sim::body::{BodyId, KindId};
use crate::sim::params::{BehaviourType, DynParams, ParamValue, Value};
use crate::sim::replay::{
    Action, ActionLog, Address, Element, ElementId, ElementType, Owner, Stage,
};
use crate::sim::rules::goal::Goal;
use crate::sim::steering::Patrol;
use crate::sim::terrain::outline::{OUTLINE_KEYS, Outline, OutlineForm};
use crate::sim::terrain::overlap::{Segment, distance_to};
use crate::timeline::Timeline;

/// How many routes of single bodies are shown.
const MAX_ROUTES: usize = 200;

/// Read access to everything in a level that can be picked.
#[derive(SystemParam)]
pub struct Level<'w, 's> {
    pub stage: Res<'w, Stage>,
    pub log: Res<'w, ActionLog>,
    pub timeline: Res<'w, Timeline>,
    pub bodies: Bodies<'w, 's>,
    patrols: Query<'w, 's, (&'static BodyId, &'static KindId, &'static Patrol)>,
}

impl Level<'_, '_> {
    pub fn labels(&self) -> &[Label] {
        &self.timeline.document().view.labels
    }

    pub fn edit_labels(&self, commands: &mut Commands, edit: impl FnOnce(&mut Vec<Label>)) {
        let mut labels = self.labels().to_vec();
        edit(&mut labels);
        document::present(commands, Presentation::Labels(labels));
    }

    fn route(&self, owner: Owner) -> Option<&[Vec2]> {
        let patrol: &Patrol = match owner {
            Owner::Kind(kind) => self.stage.kinds.get(kind).ok()?.get()?,
            Owner::Body(id) => self.bodies.get(id)?.get()?,
        };
        Some(&patrol.route)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picked {
    Element(ElementId),
    Goal,
    Start,
    /// A label by its index.
    Label(usize),
    Route(Owner),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SketchRole {
    Outline(OutlineForm),
    /// A platform's path, drawn from the middle of its outline.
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
            Self::Element(_) => "this shape".to_owned(),
            Self::Goal => "the goal".to_owned(),
            Self::Start => "the start".to_owned(),
            Self::Label(_) => "this label".to_owned(),
            Self::Route(_) => "this route".to_owned(),
        }
    }

    /// Everything but the walls, the zones and the goal. These are always drawn while building.
    pub fn markers(level: &Level) -> Vec<Self> {
        let mut markers = vec![Self::Start];
        markers.extend((0..level.labels().len()).map(Self::Label));
        for (kind, _) in level.stage.kinds.iter() {
            markers.push(Self::Route(Owner::Kind(kind)));
        }
        let patrols = level.patrols.iter();
        let with_own_route =
            patrols.filter(|(_, kind, own)| level.route(Owner::Kind(**kind)) != Some(&own.route));
        for (id, ..) in with_own_route.take(MAX_ROUTES) {
            markers.push(Self::Route(Owner::Body(id.0)));
        }
        markers
    }

    /// What a click at `point` means: a marker, or else the smallest shape there.
    pub fn at(level: &Level, point: Vec2, distance: f32) -> Option<Self> {
        let is_hit = |picked: &Self| {
            let sketches = picked.sketches(level);
            sketches.iter().any(|sketch| sketch.is_hit(point, distance))
        };
        if let Some(marker) = Self::markers(level).into_iter().find(is_hit) {
            return Some(marker);
        }
        let size = |picked: &Self| {
            picked.sketches(level)[0]
                .outline()
                .bounds
                .size()
                .element_sum()
        };
        let elements = level.stage.element_ids();
        elements
            .filter(|id| id.0 != ElementType::Rule)
            .map(Self::Element)
            .chain([Self::Goal])
            .filter(is_hit)
            .min_by(|a, b| size(a).total_cmp(&size(b)))
    }

    pub fn sketch(self, role: SketchRole, points: &[Vec2]) -> Sketch {
        Sketch {
            of: self,
            role,
            points: points.to_vec(),
        }
    }

    /// Its outline, and then its path if it has one. The list is empty if it is gone.
    pub fn sketches(self, level: &Level) -> Vec<Sketch> {
        let stage = &level.stage;
        let outlined = |own: &Outline| self.sketch(SketchRole::Outline(own.form), &own.points);
        let marked = |point: Vec2| self.sketch(SketchRole::Point, &[point]);
        let only = match self {
            Self::Element(id) => {
                let element = stage.element(id);
                let outline = element.as_ref().and_then(Element::outline);
                let travel = element.as_ref().and_then(Element::travel);
                if let Some((outline, path)) = outline.zip(travel.and_then(|own| own.path.as_ref()))
                {
                    let middle = outline.bounds.center();
                    let points: Vec<_> = path.offsets.iter().map(|own| middle + *own).collect();
                    return vec![outlined(outline), self.sketch(SketchRole::Path, &points)];
                }
                outline.map(outlined)
            }
            Self::Goal => {
                let goal = stage.goal.as_ref();
                goal.map(|goal| outlined(&Outline::rect(goal.into)))
            }
            Self::Start => stage.start().map(marked),
            Self::Label(index) => level.labels().get(index).map(|label| marked(label.at)),
            Self::Route(owner) => {
                let route = level.route(owner).filter(|route| !route.is_empty());
                route.map(|route| self.sketch(SketchRole::Route, route))
            }
        };
        Vec::from_iter(only)
    }

    pub fn delete(self, level: &Level, commands: &mut Commands) {
        match self {
            Self::Element(id) => request_edit(commands, Action::RemoveElement(id)),
            Self::Goal => document::rebuild(commands, Rebuild::Goal(None)),
            Self::Start => commands.request(|world| {
                let mut notices = world.resource_mut::<Notices>();
                notices.info("The start can be moved, and not removed.");
            }),
            Self::Label(index) if index < level.labels().len() => {
                level.edit_labels(commands, |labels| _ = labels.remove(index));
            }
            Self::Label(_) => {}
            Self::Route(owner) => {
                request_edit(
                    commands,
                    Action::Detach(owner, BehaviourType::of::<Patrol>()),
                );
            }
        }
    }
}

impl Sketch {
    fn outline(&self) -> Outline {
        let form = match self.role {
            SketchRole::Outline(form) => form,
            _ => OutlineForm::Line,
        };
        Outline::new(form, self.points.as_slice().into())
    }

    pub fn sides(&self) -> impl Iterator<Item = Segment> {
        let is_closed = matches!(
            self.role,
            SketchRole::Outline(OutlineForm::Rect | OutlineForm::Polygon) | SketchRole::Route
        );
        let closing = match self.points[..] {
            [first, _, .., last] if is_closed => Some([last, first]),
            _ => None,
        };
        self.points.array_windows().copied().chain(closing)
    }

    fn is_hit(&self, point: Vec2, mut distance: f32) -> bool {
        if self.role == SketchRole::Point {
            distance *= 2.5;
        }
        self.outline().contains(point.as_dvec2())
            || self.points[0].distance(point) < distance
            || self.sides().any(|side| distance_to(side, point) < distance)
    }

    /// The middles of its sides, where a new point can be pulled out. The goal stays a rectangle.
    pub fn midpoints(&self) -> impl Iterator<Item = Vec2> {
        let sides = self.sides().filter(|_| self.of != Picked::Goal);
        sides.map(|[from, to]| from.midpoint(to))
    }

    pub fn move_point(&mut self, index: usize, to: Vec2) {
        if self.role == SketchRole::Outline(OutlineForm::Rect) {
            let opposite = self.points[(index + 2) % 4];
            self.points = Outline::rect(Rect::from_corners(opposite, to))
                .points
                .to_vec();
        } else {
            self.points[index] = to;
        }
    }

    /// A rectangle that gains or loses a corner is a polygon.
    fn into_polygon(mut self) -> Self {
        if self.role == SketchRole::Outline(OutlineForm::Rect) {
            self.role = SketchRole::Outline(OutlineForm::Polygon);
        }
        self
    }

    /// If the middle of a side is near `pointer`, adds a point there and returns its index too.
    pub fn with_point_added_at(mut self, pointer: Vec2, distance: f32) -> Option<(Self, usize)> {
        let is_near = |(middle, _): &(Vec2, usize)| middle.distance(pointer) < distance;
        let (middle, index) = self.midpoints().zip(1..).find(is_near)?;
        self.points.insert(index, middle);
        Some((self.into_polygon(), index))
    }

    /// Returns `None` if it has no point to spare.
    pub fn without_point(mut self, index: usize) -> Option<Self> {
        let least = match self.role {
            _ if self.of == Picked::Goal => 4,
            SketchRole::Outline(OutlineForm::Rect | OutlineForm::Polygon) => 3,
            SketchRole::Outline(OutlineForm::Line) | SketchRole::Path => 2,
            SketchRole::Route | SketchRole::Point => 1,
        };
        self.points.remove(index);
        (self.points.len() >= least).then(|| self.into_polygon())
    }

    /// Requests the edit that gives the level these points.
    pub fn commit(&self, level: &Level, commands: &mut Commands) {
        let first = self.points[0];
        let offsets_from = |origin: Vec2| -> Value {
            let offsets: Arc<[Vec2]> = self.points.iter().map(|point| *point - origin).collect();
            offsets.to_value()
        };
        let of_element = |id: ElementId, key: &str| {
            let index = id.0.blank().params().index_of(key)?;
            Some(Address::Element(id, index))
        };
        let (address, value) = match self.of {
            Picked::Element(id) if let SketchRole::Outline(form) = self.role => {
                let key = OUTLINE_KEYS[form as usize];
                (of_element(id, key), self.outline().get(form))
            }
            Picked::Element(id) => {
                let wall = level.stage.element(id);
                let middle = wall.and_then(|wall| Some(wall.outline()?.bounds.center()));
                (
                    of_element(id, "path"),
                    offsets_from(middle.unwrap_or_default()),
                )
            }
            Picked::Goal => {
                let index = Goal::default().index_of("into");
                (index.map(Address::Goal), self.outline().bounds.to_value())
            }
            Picked::Route(owner) => {
                let param = BehaviourType::of::<Patrol>().param("patrol.route");
                let address = param.map(|param| Address::Param(owner, param));
                (address, offsets_from(Vec2::ZERO))
            }
            Picked::Start => return document::rebuild(commands, Rebuild::Start(first)),
            Picked::Label(index) if index < level.labels().len() => {
                return level.edit_labels(commands, |labels| labels[index].at = first);
            }
            Picked::Label(_) => return,
        };
        if let Some(address) = address {
            let action = Action::set(address, value, &level.stage.kinds);
            commands.request(|world| playback::edit(world, action?));
        }
    }
}
