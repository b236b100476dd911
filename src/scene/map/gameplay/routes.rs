//! Where a platform or an enemy goes: along another object, through a list of points, or between bounds.

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::customs;
use crate::scene::map::tiled::bounds::{Bounds, upward};
use crate::scene::map::tiled::model::ObjectForm;
use crate::scene::map::tiled::objects::Object;
use crate::scene::map::tiled::properties::PropertyValue;
use crate::sim::limits::{MAX_MAGNITUDE, MAX_POINTS};
use crate::sim::terrain::Wall;
use crate::sim::terrain::path::PlatformPath;

const ROUTE_WORDS: &str = "path route patrol track waypoint follow destination";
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
        wall.path = Some(PlatformPath::new(self.points.iter().map(|point| point - self.from).collect()));
        (wall.speed, wall.head_start) =
            (self.speed.unwrap_or(usual_speed).abs().min(MAX_MAGNITUDE), self.head_start.into());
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
    bounds: Bounds,
    /// Map pixels to one of those that boundaries are given in.
    scale: f32,
}

impl<'a> Routes<'a> {
    pub fn new(objects: &'a [Vec<Object>], bounds: Bounds) -> Self {
        let all = || objects.iter().flatten();
        let by_id = all().filter(|object| object.id > 0).map(|object| (object.id, object)).collect();
        let by_name =
            all().filter(|object| !object.name.is_empty()).map(|object| (&*object.name, object)).collect();
        let mut routes = Self { by_id, by_name, tracks: default(), bounds, scale: 1.0 };
        routes.tracks = all().filter_map(|object| routes.track_of(object)).map(std::ptr::from_ref).collect();

        // Arcade's boundaries are in the game's pixels, and games scale their maps. Each object lies between its own.
        let limits: Vec<_> = all().filter_map(|object| routes.boundaries(object)).collect();
        let fits = |scale: &f32| {
            limits.iter().all(|(_, [low, high], [from, to])| low * scale <= *to && *from <= high * scale)
        };
        routes.scale = [1.0, 2.0, 0.5, 4.0, 0.25].into_iter().find(fits).unwrap_or(1.0);
        routes
    }

    pub fn is_track(&self, object: &Object) -> bool {
        self.tracks.contains(&std::ptr::from_ref(object))
    }

    fn track_of(&self, object: &Object) -> Option<&'a Object> {
        let track = object.properties.iter().find_map(|(name, value)| {
            let is_route = customs::has_word(name, ROUTE_WORDS);
            match value {
                PropertyValue::Object(id) => {
                    self.by_id.get(id).filter(|track| is_route || matches!(track.form, ObjectForm::Line(_)))
                }
                PropertyValue::Text(text) if is_route => {
                    text.parse::<u32>().map_or(self.by_name.get(text.as_str()), |id| self.by_id.get(&id))
                }
                _ => None,
            }
        });
        track.copied().filter(|track| !std::ptr::eq(*track, object))
    }

    /// The axis, the boundaries on it, and the object's own ends.
    fn boundaries(&self, object: &Object) -> Option<(usize, [f32; 2], [f32; 2])> {
        let extent = object.extent();
        let extent = Rect::from_corners(self.bounds.point(extent.min), self.bounds.point(extent.max));
        let sides =
            [["boundaryleft", "boundaryright"], ["boundarybottom", "boundarytop"]].into_iter().enumerate();
        let given = sides.filter_map(|(axis, [low, high])| {
            Some((
                axis,
                [object.properties.number(low)?, object.properties.number(high)?],
                [extent.min[axis], extent.max[axis]],
            ))
        });
        given.min_by_key(|(axis, ..)| change(object, *axis).is_none())
    }

    pub fn of(&self, object: &Object) -> Option<MapRoute> {
        let (middle, speed) = (self.bounds.point(object.middle()), object.properties.number("speed"));
        let listed = || {
            object.properties.iter().find_map(|(_, value)| match value {
                PropertyValue::Offsets(offsets) if !offsets.is_empty() => {
                    Some([Vec2::ZERO].iter().chain(offsets).map(|offset| middle + upward(*offset)).collect())
                }
                _ => None,
            })
        };
        let along = |track: &Object| -> Vec<Vec2> {
            let place = |point: &Vec2| self.bounds.point(track.place(*point));
            match &track.form {
                ObjectForm::Line(points) => points.iter().map(place).collect(),
                ObjectForm::Polygon(points) => points.iter().chain(points.first()).map(place).collect(),
                _ => vec![middle, self.bounds.point(track.middle())],
            }
        };
        let points = self
            .track_of(object)
            .map(along)
            .or_else(listed)
            .filter(|points| (2..=MAX_POINTS).contains(&points.len()));
        let route = points.map(|points| MapRoute { from: points[0], points, head_start: 0.0, speed });
        let is_usable =
            |route: &MapRoute| route.points.iter().all(|point| point.distance(middle) < MAX_MAGNITUDE);
        route.or_else(|| self.between_boundaries(object, middle)).filter(is_usable)
    }

    fn between_boundaries(&self, object: &Object, middle: Vec2) -> Option<MapRoute> {
        let (axis, [low, high], [from, to]) = self.boundaries(object)?;
        let (back, on) = ((low * self.scale - from).min(0.0), (high * self.scale - to).max(0.0));
        let change = change(object, axis).map(|change| change * FRAMES_A_SECOND * self.scale);
        let ends = if change.is_some_and(|change| change < 0.0) { [on, back] } else { [back, on] };
        Some(MapRoute {
            points: ends.map(|end| middle + Vec2::AXES[axis] * end).into(),
            from: middle,
            head_start: ends[0].abs(),
            speed: change.or(object.properties.number("speed")),
        })
    }
}

fn change(object: &Object, axis: usize) -> Option<f32> {
    object.properties.number(["changex", "changey"][axis]).filter(|change| *change != 0.0)
}
