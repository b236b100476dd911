//! What a search has explored, kept for the search after a change of tuning.
//!
//! Nearly all tries find nothing. A trail is one of the few that took the player somewhere new. Its
//! states no longer hold once a number has moved, but its keys, played from a like state, mostly
//! lead to the same place. So the next search tries each trail whose places it has not yet reached.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::guide::Guide;
use super::reach::Reach;

/// A trail is given up after this many tries, since its places may now be out of reach.
const MOST_TRIES: u32 = 12;

pub struct Trail {
    pub guide: Guide,
    /// The places that it was the first to reach.
    pub places: Vec<Vec2>,
}

impl Trail {
    fn missed_by(&self, reach: &Reach) -> impl Iterator<Item = &Vec2> {
        let places = self.places.iter();
        places.filter(|place| reach.visit_at(**place).is_none())
    }
}

#[derive(Clone, Default)]
pub struct Trails(Vec<Arc<Trail>>);

/// The trails that a search has been given, and those that it has made.
pub struct TrailBook {
    given: Trails,
    /// The given trails that are still worth trying, each with the tries that it has had.
    waiting: VecDeque<(Arc<Trail>, u32)>,
    made: Trails,
}

impl TrailBook {
    pub fn new(given: Trails) -> Self {
        Self {
            waiting: given.0.iter().map(|trail| (trail.clone(), 0)).collect(),
            given,
            made: Trails::default(),
        }
    }

    pub fn add(&mut self, trail: Trail) {
        self.made.0.push(Arc::new(trail));
    }

    /// Goes once through the waiting trails, from where it last stopped. It gives a start for each
    /// that leads somewhere new, if `start_on` finds one.
    pub fn starts<Start>(
        &mut self,
        reach: &Reach,
        mut start_on: impl FnMut(&Arc<Trail>) -> Option<Start>,
    ) -> impl Iterator<Item = Start> {
        (0..self.waiting.len()).filter_map(move |_| {
            let (trail, tries) = self.waiting.pop_front()?;
            if tries == MOST_TRIES || trail.missed_by(reach).next().is_none() {
                return None;
            }
            let start = start_on(&trail);
            self.waiting
                .push_back((trail, tries + u32::from(start.is_some())));
            start
        })
    }

    /// What to give the next search. A place that is out of reach now may be in reach again then, so
    /// the newest trail to it is kept.
    pub fn to_pass_on(&self, reach: &Reach) -> Trails {
        let mut trails = self.made.clone();
        let mut served: HashSet<IVec2> = HashSet::new();
        for trail in &self.given.0 {
            let before = served.len();
            served.extend(trail.missed_by(reach).map(|place| place.as_ivec2()));
            if served.len() > before {
                trails.0.push(trail.clone());
            }
        }
        trails
    }
}
