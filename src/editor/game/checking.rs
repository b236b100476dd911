//! Keeps the table of levels up to date, in the background, while the game's panel is open.

use std::sync::Arc;

use bevy::prelude::*;

use super::panel::{GamePanel, Page};
use crate::analysis::search::levels::LevelTable;
use crate::analysis::search::{DEFAULT_EFFORT, Solution};
use crate::editor::reach::{SearchBudget, Searching};
use crate::editor::shell::{Busy, SceneOpened, Screen, reset};
use crate::import::game::Maps;
use crate::scene::text_of_any_level;
use crate::sim::replay::ActionLog;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::timeline::Timeline;

/// Most levels are won with little effort, and need not wait for one that takes all of it.
const EFFORTS: [u64; 2] = [DEFAULT_EFFORT / 20, DEFAULT_EFFORT];
/// Nothing under these keys changes whether a level can be won.
const WITHOUT_EFFECT: [&[&str]; 4] = [&["title"], &["about"], &["view"], &["panel"]];

pub fn plugin(app: &mut App) {
    let check = (follow_game, advance).chain().run_if(is_wanted);
    app.init_resource::<Checks>()
        .add_observer(reset::<SceneOpened, Checks>)
        .add_systems(Update, (note_own_win, check).chain().after(Searching));
}

#[derive(Resource, Default)]
pub struct Checks {
    pub table: Option<LevelTable>,
    /// Why there is no table.
    pub obstacle: String,
    /// The timeline's revision that was last compared with `game`.
    revision: Option<u64>,
    /// The text and the maps that the table is for.
    game: Option<(String, Arc<Maps>)>,
}

impl Checks {
    /// The table, unless the game has changed since without its being told.
    pub fn current(&self, timeline: &Timeline) -> Option<&LevelTable> {
        self.table
            .as_ref()
            .filter(|_| self.revision == Some(timeline.revision()))
    }
}

fn is_wanted(panel: Res<GamePanel>, timeline: Res<Timeline>) -> bool {
    panel.page == Some(Page::Levels) || panel.page.is_some() && timeline.document().game.has_levels
}

/// It waits for a drag to end, so that what the table marks is the work of the whole drag.
fn follow_game(checks: ResMut<Checks>, timeline: Res<Timeline>, screen: Res<Screen>) {
    let checks = checks.into_inner();
    if checks.revision == Some(timeline.revision())
        || screen.context.input(|input| input.pointer.any_down())
    {
        return;
    }
    checks.revision = Some(timeline.revision());
    let scene = timeline.scene();
    let maps = &scene.document.game.maps;
    let text = text_of_any_level(&scene.text().unwrap_or_default(), &WITHOUT_EFFECT);
    let is_same = |(old, old_maps): &(String, Arc<Maps>)| {
        *old == text && (maps.files.is_empty() || Arc::ptr_eq(old_maps, maps))
    };
    if !checks.game.as_ref().is_some_and(is_same) {
        checks.game = Some((text, maps.clone()));
        let begun = match checks.table.take() {
            Some(mut table) => table.restart(scene).map(|()| table),
            None => LevelTable::new(scene, &EFFORTS),
        };
        checks.table = begun
            .inspect_err(|error| checks.obstacle = error.to_string())
            .ok();
    }
    if let Some(table) = &mut checks.table {
        table.nearest = scene
            .levels()
            .position(|name| name == scene.level())
            .unwrap_or(0);
    }
}

fn advance(mut checks: ResMut<Checks>, mut budget: ResMut<SearchBudget>, mut busy: ResMut<Busy>) {
    if let Some(table) = &mut checks.table {
        busy.0 |= !table.is_finished();
        budget.spend(1.0, || table.step());
    }
}

/// A person may win a level that the search cannot. The table then replays their keys.
fn note_own_win(
    mut checks: ResMut<Checks>,
    progress: Res<GoalProgress>,
    log: Res<ActionLog>,
    timeline: Res<Timeline>,
    mut was_won: Local<bool>,
) {
    let is_won = progress.outcome == Outcome::Won;
    if !std::mem::replace(&mut *was_won, is_won)
        && is_won
        && let Some(table) = &mut checks.table
        && let Some(index) = table
            .rows
            .iter()
            .position(|row| row.name == timeline.scene().level())
    {
        table.offer_win(
            index,
            Solution {
                inputs: log.inputs().collect(),
                ticks: progress.tick,
            },
        );
    }
}
