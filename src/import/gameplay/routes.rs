//! Where a platform or an enemy goes: along a line, through waypoints, or between boundaries.

use std::ptr;
use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::map::MapSpawn;
use crate::import::level::properties::PropertyValue;
use crate::import::level::{Bounds, Level, Object, ShapeForm, flip_y};
use crate::import::roles::naming_conventions::{has_word, sounds_like_route};
use crate::sim::limits::{MAX_MAGNITUDE, MAX_POINTS};
use crate::sim::terrain::Travel;

/// The frame rate of the engines that give a speed in pixels a frame.
const FRAMES_A_SECOND: f32 = 60.0;
/// The properties by which the Arcade engine moves a platform along x, and along y.
const ARCADE_KEYS: [[&str; 3]; 2] = [
    ["boundaryleft", "boundaryright", "changex"],
    ["boundarybottom", "boundarytop", "changey"],
];

pub struct MapRoute {
    /// In arena pixels.
    points: Vec<Vec2>,
    /// The point that the object is at as it sets off.
    from: Vec2,
    /// How far along the route `from` is.
    head_start: f32,
    speed: Option<f32>,
    /// The map gives it no way, and it is made of numbers that sound like one.
    pub is_guessed: bool,
}

impl MapRoute {
    /// It begins at its first point.
    fn through(points: Vec<Vec2>, speed: Option<f32>) -> Self {
        Self {
            from: points[0],
            points,
            head_start: 0.0,
            speed,
            is_guessed: false,
        }
    }

    /// In melonJS, an enemy is drawn as the stretch that it walks.
    pub fn across(object: &Object, bounds: Bounds) -> Option<Self> {
        let size = object.shape.area.size();
        let middle = bounds.to_arena(object.shape.middle());
        let reach = Vec2::X * (size.x - size.y) / 2.0;
        let is_a_stretch =
            object.tile.is_none() && object.body.is_none() && size.y > 0.0 && size.x > 2.5 * size.y;
        is_a_stretch.then(|| Self::through(vec![middle - reach, middle + reach], None))
    }

    pub fn corners(&self) -> usize {
        self.points.len()
    }

    pub fn travel(&self, default_speed: f32) -> Travel {
        let offsets: Vec<Vec2> = self.points.iter().map(|point| point - self.from).collect();
        Travel {
            speed: self.speed.unwrap_or(default_speed).abs().min(MAX_MAGNITUDE),
            head_start: self.head_start.into(),
            ..Travel::along(&offsets)
        }
    }

    /// The route that a legend's `path` gives to an object whose middle is at `from`.
    pub fn along(offsets: &[Vec2], from: Vec2, speed: Option<f32>) -> Self {
        let points = offsets.iter().map(|offset| from + offset).collect();
        Self {
            from,
            ..Self::through(points, speed)
        }
    }

    pub fn patrol(&self) -> Arc<[Vec2]> {
        MapSpawn::route_through(&self.points)
    }
}

/// Arcade's limits for an object along one axis.
struct Boundaries {
    axis: usize,
    /// These two are in the game's pixels.
    low: f32,
    high: f32,
    /// The game's pixels a frame.
    change: Option<f32>,
    /// The object's own extent, in arena pixels.
    extent: Rect,
}

pub struct Routes<'a> {
    by_id: HashMap<u32, &'a Object>,
    by_name: HashMap<&'a str, &'a Object>,
    /// The lines and waypoints that are only there to be followed, each with the next waypoint.
    tracks: HashMap<*const Object, Option<&'a Object>>,
    bounds: Bounds,
    /// How many of the map's pixels make one of the game's.
    scale: f32,
}

impl<'a> Routes<'a> {
    pub fn new(level: &'a Level) -> Self {
        let objects = || level.objects();
        let with_id = objects().filter(|object| object.id > 0);
        let with_name = objects().filter(|object| !object.name.is_empty());
        let mut routes = Self {
            by_id: with_id.map(|object| (object.id, object)).collect(),
            by_name: with_name.map(|object| (&*object.name, object)).collect(),
            tracks: default(),
            bounds: level.bounds,
            scale: 1.0,
        };
        let mut waiting: Vec<_> = objects().flat_map(|own| routes.tracks_of(own)).collect();
        while let Some(track) = waiting.pop() {
            if !routes.is_track(track) {
                let next = routes.find_next(track);
                routes.tracks.insert(ptr::from_ref(track), next);
                waiting.extend(next);
            }
        }

        // Games scale their maps. The right scale puts every object between its boundaries.
        let limits: Vec<_> = objects().filter_map(|own| routes.boundaries(own)).collect();
        let fits = |scale: &f32| {
            limits.iter().all(|own| {
                let Rect { min, max } = own.extent;
                own.low * scale <= max[own.axis] && min[own.axis] <= own.high * scale
            })
        };
        let scales = [1.0, 2.0, 0.5, 4.0, 0.25];
        routes.scale = scales.into_iter().find(fits).unwrap_or(1.0);
        routes
    }

    pub fn is_track(&self, object: &Object) -> bool {
        self.tracks.contains_key(&ptr::from_ref(object))
    }

    /// The ids of the objects that this one's properties point to.
    pub fn links_of(&self, object: &Object) -> Vec<u32> {
        let values = object.properties.iter().flat_map(|(name, value)| {
            // Plain numbers and texts count only under a name that says that they point.
            let points = has_word(name, "door gate target open switch link");
            value
                .items()
                .iter()
                .filter(move |item| points || matches!(item, PropertyValue::Object(_)))
        });
        values
            .filter_map(|value| Some(self.target(value)?.id))
            .collect()
    }

    /// The object that a value points to, by its id or its name.
    fn target(&self, value: &PropertyValue) -> Option<&'a Object> {
        match value {
            PropertyValue::Object(id) => self.by_id.get(id).copied(),
            PropertyValue::Text(text) => match text.parse::<u32>() {
                Ok(id) => self.by_id.get(&id).copied(),
                Err(_) => self.by_name.get(text.as_str()).copied(),
            },
            _ => None,
        }
    }

    /// What the first property that gives a route points to: a line, a waypoint, or a list of them.
    fn tracks_of(&self, object: &Object) -> Vec<&'a Object> {
        for (name, value) in object.properties.iter() {
            let is_route = sounds_like_route(name);
            let track = |item: &PropertyValue| {
                let target = self.target(item).filter(|own| !ptr::eq(*own, object))?;
                // A reference to a line is a route, whatever the property is called.
                let is_line = matches!(target.shape.form, ShapeForm::Line(_));
                (is_route || is_line && matches!(item, PropertyValue::Object(_))).then_some(target)
            };
            let tracks: Vec<_> = value.items().iter().filter_map(track).collect();
            if !tracks.is_empty() {
                return tracks;
            }
        }
        Vec::new()
    }

    fn find_next(&self, waypoint: &Object) -> Option<&'a Object> {
        let properties = waypoint.properties.iter();
        let mut links =
            properties.filter(|(name, _)| has_word(name, "next") || sounds_like_route(name));
        links.find_map(|(_, value)| self.target(value))
    }

    /// Of an object that has boundaries on both axes, those along which it moves.
    fn boundaries(&self, object: &Object) -> Option<Boundaries> {
        let number = |key| object.properties.number(key);
        let on_axis = |axis: usize| {
            let [low, high, change] = ARCADE_KEYS[axis];
            Some(Boundaries {
                axis,
                low: number(low)?,
                high: number(high)?,
                change: number(change).filter(|change| *change != 0.0),
                extent: self.bounds.to_arena_rect(object.shape.extent()),
            })
        };
        let given = (0..2).filter_map(on_axis);
        given.min_by_key(|own| own.change.is_none())
    }

    fn middle_of(&self, object: &Object) -> Vec2 {
        self.bounds.to_arena(object.middle())
    }

    /// The points that an object's properties send it through, in arena pixels.
    pub fn points_of(&self, object: &Object) -> Vec<Vec2> {
        let mut tracks = self.tracks_of(object);
        if let [track] = tracks[..] {
            let place = |point: &Vec2| self.bounds.to_arena(track.shape.place(*point));
            match &track.shape.form {
                ShapeForm::Line(points) => return points.iter().map(place).collect(),
                ShapeForm::Polygon(points) => {
                    return points.iter().chain(points.first()).map(place).collect();
                }
                _ => tracks = self.chain_from(track),
            }
        }
        if !tracks.is_empty() {
            let stops = [object].into_iter().chain(tracks);
            return stops.map(|stop| self.middle_of(stop)).collect();
        }
        let start = self.middle_of(object);
        let stops = object
            .properties
            .offsets()
            .iter()
            .map(|offset| start + flip_y(*offset));
        let first = (stops.len() > 0).then_some(start);
        first.into_iter().chain(stops).collect()
    }

    /// A waypoint and those that follow it, each once.
    fn chain_from(&self, first: &'a Object) -> Vec<&'a Object> {
        let mut seen = HashSet::new();
        let next = |own: &&Object| *self.tracks.get(&ptr::from_ref(*own))?;
        let chain = std::iter::successors(Some(first), next);
        chain
            .take_while(|own| seen.insert(ptr::from_ref(*own)))
            .collect()
    }

    /// `points` are those of [`Self::points_of`].
    pub fn route_of(&self, object: &Object, points: Vec<Vec2>) -> Option<MapRoute> {
        let route = match points.len() {
            2..=MAX_POINTS => MapRoute::through(points, object.properties.number("speed")),
            _ => self
                .between_boundaries(object)
                .or_else(|| self.within_reach(object))?,
        };
        let middle = self.middle_of(object);
        let is_in_range = |point: &Vec2| point.distance(middle) < MAX_MAGNITUDE;
        route.points.iter().all(is_in_range).then_some(route)
    }

    fn between_boundaries(&self, object: &Object) -> Option<MapRoute> {
        let limits = self.boundaries(object)?;
        let axis = limits.axis;
        let back = (limits.low * self.scale - limits.extent.min[axis]).min(0.0);
        let forth = (limits.high * self.scale - limits.extent.max[axis]).max(0.0);
        let speed = limits.change.map(|own| own * FRAMES_A_SECOND * self.scale);
        let mut ends = [back, forth];
        if speed.is_some_and(|speed| speed < 0.0) {
            ends.reverse();
        }
        let middle = self.middle_of(object);
        Some(MapRoute {
            points: ends.map(|end| middle + Vec2::AXES[axis] * end).into(),
            from: middle,
            head_start: ends[0].abs(),
            speed: speed.or(object.properties.number("speed")),
            is_guessed: false,
        })
    }

    /// To and fro, by properties such as `distance`, or `rangeLeft` and `rangeRight`.
    fn within_reach(&self, object: &Object) -> Option<MapRoute> {
        let mut is_vertical = false;
        let (mut back, mut forth) = (0.0, 0.0);
        for (name, value) in object.properties.iter() {
            let says_vertical = |text: &str| has_word(text, "vertical y");
            is_vertical |= value.text().is_some_and(says_vertical);
            let is_reach = has_word(name, "off range distance dist reach travel move patrol")
                && !has_word(
                    name,
                    "speed time delay attack sight view detect aggro shoot light",
                );
            is_vertical |= (is_reach || has_word(name, "vertical"))
                && says_vertical(name)
                && value.is_on() == Some(true);
            if let Some(reach) = value.number().filter(|_| is_reach) {
                // A way that is shorter than one cell is more likely counted in cells.
                let cell = self.bounds.cell.x;
                let pixels = if reach.abs() < cell {
                    reach * cell
                } else {
                    reach
                };
                if has_word(name, "neg negative left up min") {
                    back = -pixels.abs();
                } else {
                    forth = pixels;
                }
            }
        }
        let direction = if is_vertical { Vec2::NEG_Y } else { Vec2::X };
        let middle = self.middle_of(object);
        (back != forth).then(|| MapRoute {
            points: [back, forth].map(|end| middle + direction * end).into(),
            from: middle,
            head_start: -back,
            speed: object.properties.number("speed"),
            is_guessed: true,
        })
    }
}
