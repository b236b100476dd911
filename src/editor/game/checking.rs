//! Keeps the table of levels up to date, in the background, while the game's panel is open.

use std::sync::Arc;

use bevy::prelude::*;

use super::panel::{GamePanel, Page};
use crate::analysis::levels::{LevelRow, LevelTable};
use crate::analysis::search::{DEFAULT_EFFORT, Solution, Threads};
use crate::editor::reach::{Background, Job, Jobs, Searching};
use crate::editor::shell::{SceneOpened, Screen, reset};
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
    let check = (follow_game, take_rows).chain().run_if(is_wanted);
    let pause = (|mut checks: ResMut<Checks>| checks.job = None).run_if(not(is_wanted));
    app.init_resource::<Checks>()
        .add_observer(reset::<SceneOpened, Checks>)
        .add_systems(
            Update,
            (note_own_win, check, pause).chain().after(Searching),
        );
}

#[derive(Resource, Default)]
pub struct Checks {
    pub rows: Vec<LevelRow>,
    /// Why the rows cannot be filled in.
    pub obstacle: Option<String>,
    /// It works on a copy of the rows, so it is dropped when they are changed here.
    job: Option<Background<LevelTable>>,
    /// The level that was open when the job began. Those near it are tested first.
    job_level: String,
    /// The timeline's revision that was last compared with `game`.
    revision: Option<u64>,
    /// The text and the maps that the table is for.
    game: Option<(String, Arc<Maps>)>,
}

impl Checks {
    /// The rows, unless the game has changed since without their being told.
    pub fn current(&self, timeline: &Timeline) -> &[LevelRow] {
        let is_current = self.revision == Some(timeline.revision());
        if is_current { &self.rows } else { &[] }
    }

    pub fn is_finished(&self) -> bool {
        self.rows.iter().all(|row| row.is_final)
    }
}

impl Job for LevelTable {
    type Report = Vec<LevelRow>;

    fn step(&mut self, threads: Threads) -> bool {
        Self::step(self, threads)
    }

    fn report(&self) -> Self::Report {
        self.rows.clone()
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
        checks.rows = LevelRow::list(scene, &checks.rows);
        checks.obstacle = None;
        checks.job = None;
    }
    checks.job.take_if(|_| checks.job_level != scene.level());
}

fn take_rows(checks: ResMut<Checks>, timeline: Res<Timeline>, mut jobs: Jobs) {
    let checks = checks.into_inner();
    let is_current = checks.revision == Some(timeline.revision());
    if checks.job.is_none() && is_current && checks.obstacle.is_none() && !checks.is_finished() {
        let scene = timeline.scene();
        checks.job_level = scene.level().to_owned();
        match LevelTable::new(scene, checks.rows.clone(), &EFFORTS) {
            Ok(table) => checks.job = Some(Background::start(|| table)),
            Err(error) => checks.obstacle = Some(error.to_string()),
        }
    }
    if let Some(rows) = checks.job.as_mut().and_then(|job| jobs.poll(job)) {
        checks.rows = rows;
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
        && let Some(row) = checks
            .rows
            .iter_mut()
            .find(|row| row.name == timeline.scene().level())
        && !row.is_won()
    {
        row.offer_win(Solution::new(log.inputs(), progress.tick));
        checks.job = None;
    }
}
