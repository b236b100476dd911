//! Finding bodies by id, and the players among them.

use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::sim::body::{BodyId, BodyIndex, Shape};
use crate::sim::character::Control;
use crate::sim::limits::MAX_PLAYERS;
use crate::sim::motion::Position;

/// A click still finds a body this many screen points beyond its edge.
const PICK_DISTANCE: f32 = 10.0;

/// Resources are entities too. Leaving them out lets a system change one while it reads bodies.
type IsBody = (With<BodyId>, Without<IsResource>);

/// Read access to every component of every body.
#[derive(SystemParam)]
pub struct Bodies<'w, 's> {
    index: Res<'w, BodyIndex>,
    all: Query<'w, 's, EntityRef<'static>, IsBody>,
    controlled: Query<'w, 's, (&'static BodyId, &'static Control)>,
    shapes: Query<'w, 's, (&'static BodyId, &'static Position, &'static Shape)>,
}

impl Bodies<'_, '_> {
    pub fn get(&self, id: u32) -> Option<EntityRef<'_>> {
        self.all.get(self.index.get(id)?).ok()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = EntityRef<'_>> {
        self.all.iter()
    }

    /// The id of the body that a click at `point` means, at the camera's `zoom`.
    pub fn at(&self, point: Vec2, zoom: f32) -> Option<u32> {
        let gaps = self.shapes.iter().map(|(id, position, shape)| {
            let radius = shape.half_size().max_element();
            (id.0, position.0.distance(point) - radius)
        });
        let (id, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (gap * zoom < PICK_DISTANCE).then_some(id)
    }

    /// The first few bodies that obey a player, by player and then by id.
    pub fn players(&self) -> Vec<EntityRef<'_>> {
        let ids = first_players(self.controlled.iter());
        ids.into_iter().filter_map(|id| self.get(id)).collect()
    }

    /// For each player, whether any body obeys them.
    pub fn who_is_playing(&self) -> [bool; MAX_PLAYERS] {
        let mut is_playing = [false; MAX_PLAYERS];
        for (_, control) in &self.controlled {
            if let Some(player) = control.player {
                is_playing[player as usize - 1] = true;
            }
        }
        is_playing
    }
}

/// The ids of [`Bodies::players`], for code that has the whole world.
pub fn player_ids(world: &World) -> Vec<u32> {
    match world.try_query::<(&BodyId, &Control)>() {
        Some(mut controlled) => first_players(controlled.iter(world)),
        None => Vec::new(),
    }
}

fn first_players<'a>(controlled: impl Iterator<Item = (&'a BodyId, &'a Control)>) -> Vec<u32> {
    let mut players: Vec<_> = controlled
        .filter_map(|(id, control)| Some((control.player?, id.0)))
        .collect();
    players.sort_unstable();
    players.truncate(MAX_PLAYERS);
    players.into_iter().map(|(_, id)| id).collect()
}
