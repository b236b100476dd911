//! Where a platform or an enemy goes: along another object, through points or objects, or between bounds.

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use crate::import::roles::naming_conventions;
use crate::import::tiled::bounds::{Bounds, upward};
use crate::import::tiled::model::ObjectForm;
use crate::import::tiled::objects::Object;
use crate::import::tiled::properties::PropertyValue;
use crate::sim::limits::{MAX_MAGNITUDE, MAX_POINTS};
use crate::sim::terrain::Wall;
use crate::sim::terrain::path::PlatformPath;

/// Of the engines that give a speed in pixels a frame.
const FRAMES_A_SECOND: f32 = 60.0;

pub struct MapRoute {
    /// In our pixels.
    points: Vec<Vec2>,
    /// The point that the object is at as it sets off, and how far along that is.
    from: Vec2,
    head_start: f32,
    speed: Option<f32>,
}

impl MapRoute {
    pub fn corners(&self) -> usize {
        self.points.len()
    }

    pub fn drive(&self, wall: &mut Wall, usual_speed: f32) {
        wall.path = Some(PlatformPath::new(
            self.points.iter().map(|point| point - self.from).collect(),
        ));
        (wall.speed, wall.head_start) = (
            self.speed.unwrap_or(usual_speed).abs().min(MAX_MAGNITUDE),
            self.head_start.into(),
        );
    }

    /// There and back, as a round.
    pub fn patrol(&self) -> Arc<[Vec2]> {
        let is_closed = self.points.first() == self.points.last();
        let back = self.points.iter().rev().skip(1).filter(|_| !is_closed);
        self.points.iter().skip(1).chain(back).copied().collect()
    }

    /// In melonJS, an enemy is drawn as the stretch that it walks.
    pub fn across(object: &Object, bounds: &Bounds) -> Option<Self> {
        let (size, middle) = (object.area.size(), bounds.point(object.middle()));
        let reach = Vec2::X * (size.x - size.y) / 2.0;
        let is_a_stretch = object.tile.is_none() && size.y > 0.0 && size.x > 2.5 * size.y;
        is_a_stretch.then(|| Self {
            points: vec![middle - reach, middle + reach],
            from: middle,
            head_start: 0.0,
            speed: None,
        })
    }
}

pub struct Routes<'a> {
    by_id: HashMap<u32, &'a Object>,
    by_name: HashMap<&'a str, &'a Object>,
    /// The objects that are only there to be followed.
    tracks: HashSet<*const Object>,
    /// For a waypoint that points to another.
    next: HashMap<*const Object, &'a Object>,
    bounds: Bounds,
    /// Map pixels to one of those that boundaries are given in.
    scale: f32,
}

impl<'a> Routes<'a> {
    pub fn new(objects: &'a [Vec<Object>], bounds: Bounds) -> Self {
        let all = || objects.iter().flatten();
        let by_id = all()
            .filter(|object| object.id > 0)
            .map(|object| (object.id, object))
            .collect();
        let by_name = all()
            .filter(|object| !object.name.is_empty())
            .map(|object| (&*object.name, object))
            .collect();
        let mut routes = Self {
            by_id,
            by_name,
            tracks: default(),
            next: default(),
            bounds,
            scale: 1.0,
        };
        let mut waiting: Vec<&Object> = all().flat_map(|object| routes.tracks_of(object)).collect();
        while let Some(track) = waiting.pop() {
            if routes.tracks.insert(std::ptr::from_ref(track)) {
                let next = routes.find_next(track);
                routes
                    .next
                    .extend(next.map(|next| (std::ptr::from_ref(track), next)));
                waiting.extend(next);
            }
        }

        // Arcade's boundaries are in the game's pixels, and games scale their maps. Each object lies between its own.
        let limits: Vec<_> = all()
            .filter_map(|object| routes.boundaries(object))
            .collect();
        let fits = |scale: &f32| {
            limits
                .iter()
                .all(|(_, [low, high], [from, to])| low * scale <= *to && *from <= high * scale)
        };
        routes.scale = [1.0, 2.0, 0.5, 4.0, 0.25]
            .into_iter()
            .find(fits)
            .unwrap_or(1.0);
        routes
    }

    pub fn is_track(&self, object: &Object) -> bool {
        self.tracks.contains(&std::ptr::from_ref(object))
    }

    /// The object that a value points to, by its id or its name.
    fn target(&self, value: &PropertyValue) -> Option<&'a Object> {
        let found = match value {
            PropertyValue::Object(id) => self.by_id.get(id),
            PropertyValue::Text(text) => text
                .parse()
                .map_or(self.by_name.get(text.as_str()), |id: u32| {
                    self.by_id.get(&id)
                }),
            _ => None,
        };
        found.copied()
    }

    /// What the first property that gives a route points to: a line, or one waypoint, or a list of them.
    fn tracks_of(&self, object: &Object) -> Vec<&'a Object> {
        let tracks_in = |(name, value): (&str, &PropertyValue)| {
            let is_route = naming_conventions::sounds_like_route(name);
            let track = |item: &PropertyValue| {
                let target = self
                    .target(item)
                    .filter(|target| !std::ptr::eq(*target, object))?;
                let is_line = matches!(
                    (item, &target.form),
                    (PropertyValue::Object(_), ObjectForm::Line(_))
                );
                (is_route || is_line).then_some(target)
            };
            value.items().iter().filter_map(track).collect::<Vec<_>>()
        };
        object
            .properties
            .iter()
            .map(tracks_in)
            .find(|tracks| !tracks.is_empty())
            .unwrap_or_default()
    }

    fn find_next(&self, waypoint: &Object) -> Option<&'a Object> {
        let leads_on = |name: &str| {
            naming_conventions::has_word(name, "next")
                || naming_conventions::sounds_like_route(name)
        };
        waypoint
            .properties
            .iter()
            .filter(|(name, _)| leads_on(name))
            .find_map(|(_, value)| self.target(value))
    }

    /// The axis, the boundaries on it, and the object's own ends.
    fn boundaries(&self, object: &Object) -> Option<(usize, [f32; 2], [f32; 2])> {
        let extent = object.extent();
        let extent =
            Rect::from_corners(self.bounds.point(extent.min), self.bounds.point(extent.max));
        let sides = [
            ["boundaryleft", "boundaryright"],
            ["boundarybottom", "boundarytop"],
        ]
        .into_iter()
        .enumerate();
        let given = sides.filter_map(|(axis, [low, high])| {
            Some((
                axis,
                [
                    object.properties.number(low)?,
                    object.properties.number(high)?,
                ],
                [extent.min[axis], extent.max[axis]],
            ))
        });
        given.min_by_key(|(axis, ..)| change(object, *axis).is_none())
    }

    /// The points that its properties send it through, in our pixels.
    pub fn points_of(&self, object: &Object) -> Vec<Vec2> {
        let middle_of = |object: &Object| self.bounds.point(object.middle());
        let mut tracks = self.tracks_of(object);
        if let [track] = tracks[..] {
            let place = |point: &Vec2| self.bounds.point(track.place(*point));
            match &track.form {
                ObjectForm::Line(points) => return points.iter().map(place).collect(),
                ObjectForm::Polygon(points) => {
                    return points.iter().chain(points.first()).map(place).collect();
                }
                _ => tracks = self.chain_from(track),
            }
        }
        let start = middle_of(object);
        if !tracks.is_empty() {
            return [start]
                .into_iter()
                .chain(tracks.into_iter().map(middle_of))
                .collect();
        }
        let listed = object.properties.iter().find_map(|(_, value)| match value {
            PropertyValue::Offsets(offsets) if !offsets.is_empty() => Some(offsets),
            _ => None,
        });
        let from_start = |offsets: &Vec<Vec2>| {
            [Vec2::ZERO]
                .iter()
                .chain(offsets)
                .map(|offset| start + upward(*offset))
                .collect()
        };
        listed.map(from_start).unwrap_or_default()
    }

    /// A waypoint and those that follow it, each once.
    fn chain_from(&self, first: &'a Object) -> Vec<&'a Object> {
        let mut seen = HashSet::new();
        let chain = std::iter::successors(Some(first), |own| {
            self.next.get(&std::ptr::from_ref(*own)).copied()
        });
        chain
            .take_while(|own| seen.insert(std::ptr::from_ref(*own)))
            .collect()
    }

    /// `points` are those of [`Self::points_of`].
    pub fn of(&self, object: &Object, points: Vec<Vec2>) -> Option<MapRoute> {
        let middle = self.bounds.point(object.middle());
        let route = (2..=MAX_POINTS).contains(&points.len()).then(|| MapRoute {
            from: points[0],
            points,
            head_start: 0.0,
            speed: object.properties.number("speed"),
        });
        let is_usable = |route: &MapRoute| {
            route
                .points
                .iter()
                .all(|point| point.distance(middle) < MAX_MAGNITUDE)
        };
        route
            .or_else(|| self.between_boundaries(object, middle))
            .filter(is_usable)
    }

    fn between_boundaries(&self, object: &Object, middle: Vec2) -> Option<MapRoute> {
        let (axis, [low, high], [from, to]) = self.boundaries(object)?;
        let (back, on) = (
            (low * self.scale - from).min(0.0),
            (high * self.scale - to).max(0.0),
        );
        let change = change(object, axis).map(|change| change * FRAMES_A_SECOND * self.scale);
        let ends = if change.is_some_and(|change| change < 0.0) {
            [on, back]
        } else {
            [back, on]
        };
        Some(MapRoute {
            points: ends.map(|end| middle + Vec2::AXES[axis] * end).into(),
            from: middle,
            head_start: ends[0].abs(),
            speed: change.or(object.properties.number("speed")),
        })
    }
}

fn change(object: &Object, axis: usize) -> Option<f32> {
    object
        .properties
        .number(["changex", "changey"][axis])
        .filter(|change| *change != 0.0)
}
