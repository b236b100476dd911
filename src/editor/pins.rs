//! Tunings that have been pinned for comparison, each with the path that it gave.

use bevy::prelude::*;

use super::command::CommandError;
use super::editor::EditorState;
use super::previews;
use super::view::paths::{PinnedPath, PinnedPaths};
use crate::analysis::feel::{FeelMeter, Figure};
use crate::scene::write::changes;
use crate::sim::body::Kinds;
use crate::sim::replay::{Action, Stage};
use crate::timeline::preview::Tracing;
use crate::timeline::{self, Timeline};

/// More would not fit side by side.
const MOST: usize = 4;

#[derive(Clone)]
pub enum PinCommand {
    Add,
    Rename(usize, String),
    Remove(usize),
    SwitchTo(usize),
    /// The one after the one in use.
    SwitchToNext,
}

/// In the order of [`PinnedPaths`], which has their names.
#[derive(Resource, Default)]
pub struct Pins {
    pub all: Vec<Pin>,
    added: usize,
}

pub struct Pin {
    kinds: Kinds,
    pub figures: Vec<(Figure, Option<f32>)>,
    tracing: Option<Tracing>,
}

impl Pin {
    /// The edits that bring this tuning back. Kinds that have come or gone since stay as they are.
    fn edits(&self, world: &World) -> Vec<Action> {
        let stage = world.resource::<Stage>();
        let mut pinned = stage.clone();
        self.kinds
            .iter()
            .filter(|(_, kind)| stage.kinds.id_of(&kind.name).is_some())
            .for_each(|(_, kind)| pinned.kinds.put(kind.clone()));
        changes::between(stage, &pinned, timeline::next_kind(world))
    }

    pub fn is_in_use(&self, world: &World) -> bool {
        self.edits(world).is_empty()
    }
}

pub fn forget(world: &mut World) {
    world.insert_resource(Pins::default());
    world.insert_resource(PinnedPaths::default());
}

pub fn run(world: &mut World, command: PinCommand) -> Result<(), CommandError> {
    let pins = &world.resource::<Pins>().all;
    match command {
        PinCommand::Add if pins.len() == MOST => world
            .resource_mut::<EditorState>()
            .notices
            .error(format!("There are {MOST} pins already; remove one first.")),
        PinCommand::Add => add(world),
        PinCommand::Rename(place, name) => world
            .resource_mut::<PinnedPaths>()
            .0
            .get_mut(place)
            .into_iter()
            .for_each(|path| path.name.clone_from(&name)),
        PinCommand::Remove(place) if place < pins.len() => {
            world.resource_mut::<Pins>().all.remove(place);
            world.resource_mut::<PinnedPaths>().0.remove(place);
        }
        PinCommand::SwitchToNext if !pins.is_empty() => {
            let in_use = pins.iter().rposition(|pin| pin.is_in_use(world));
            switch_to(world, in_use.map_or(0, |place| (place + 1) % pins.len()))?;
        }
        PinCommand::SwitchTo(place) if place < pins.len() => switch_to(world, place)?,
        PinCommand::Remove(_) | PinCommand::SwitchTo(_) | PinCommand::SwitchToNext => {}
    }
    Ok(())
}

fn add(world: &mut World) {
    let (kinds, figures) = (
        world.resource::<Stage>().kinds.clone(),
        world.resource::<FeelMeter>().figures.clone(),
    );
    let tracing = Some(previews::tracing_around_now(world));
    let mut pins = world.resource_mut::<Pins>();
    pins.all.push(Pin {
        kinds,
        figures,
        tracing,
    });
    pins.added += 1;
    let (number, mut paths) = (pins.added, world.resource_mut::<PinnedPaths>());
    let color = (0..MOST)
        .find(|color| paths.0.iter().all(|path| path.color != *color))
        .unwrap_or(0);
    paths.0.push(PinnedPath {
        name: format!("pin {number}"),
        color,
        traces: None,
    });
}

/// Like sliding each slider there, as one step of undo.
fn switch_to(world: &mut World, place: usize) -> Result<(), CommandError> {
    let (editor, name) = (
        world.resource::<EditorState>(),
        world.resource::<PinnedPaths>().0[place].name.clone(),
    );
    let (gesture, when) = (editor.gesture, editor.when());
    for action in world.resource::<Pins>().all[place].edits(world) {
        super::reach::note_edit(world, &action);
        Timeline::with(world, |timeline, world| {
            timeline.perform(world, action, gesture, when)
        })?;
    }
    world
        .resource_mut::<EditorState>()
        .notices
        .info(format!("Tuned as {name}"));
    Ok(())
}

pub fn trace_paths(world: &mut World, mut has_time: impl FnMut() -> bool) {
    world.resource_scope(|world, mut pins: Mut<Pins>| {
        for (pin, path) in pins
            .all
            .iter_mut()
            .zip(&mut world.resource_mut::<PinnedPaths>().0)
        {
            if let Some(traces) = pin
                .tracing
                .as_mut()
                .and_then(|tracing| tracing.advance(&mut has_time))
            {
                (pin.tracing, path.traces) = (None, Some(traces));
            }
        }
    });
}
