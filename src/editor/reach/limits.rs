//! Finds the range of one slider over which the level is still won, and marks it on the slider.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use crate::analysis::search::limit::{self, Limit, LimitError, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Replay, Search, Solution};
use crate::editor::shell::{Edited, Outcome, SceneOpened, SceneReloaded};
use crate::editor::tuning::TunerSettings;
use crate::editor::viewport::ChosenKind;
use crate::render::palette;
use crate::sim::replay::{Action, ActionLog, Address, Owner, Setup, Stage};
use crate::timeline::Timeline;
use crate::widgets::marks::SliderMarks;

pub const SEARCH_COLOR: Color32 = palette::GREEN;
pub const KEYS_COLOR: Color32 = palette::YELLOW;

pub fn plugin(app: &mut App) {
    app.init_resource::<Limits>()
        .add_observer(|_: On<SceneOpened>, mut limits: ResMut<Limits>| *limits = default())
        .add_observer(|_: On<SceneReloaded>, mut limits: ResMut<Limits>| *limits = default())
        .add_observer(note_edit)
        .add_systems(Update, mark_slider);
}

#[derive(Resource, Default)]
pub struct Limits {
    /// The value that a slider last changed.
    pub last_slid: Option<Address>,
    pub found: Option<SliderLimits>,
}

pub struct SliderLimits {
    pub address: Address,
    /// The level, at the value that the search for limits set out from.
    setup: Setup,
    /// The lower and upper limits for any keys, once a search has won at the starting value.
    pub by_search: Option<[Limit; 2]>,
    /// The lower and upper limits for the keys that were played, if those win.
    pub by_keys: Option<[Limit; 2]>,
    /// The played run, while it is being replayed to see whether it wins.
    played: Option<(Replay, Solution)>,
}

/// The limits of one value stand while it is slid, and no longer hold once anything else changes.
fn note_edit(edited: On<Edited>, mut limits: ResMut<Limits>) {
    let mut slid = None;
    if let Some(action @ Action::Set(address, _)) = &edited.0
        && address.spec().param_type.scale().is_some()
        && action.is_tuning()
    {
        slid = Some(*address);
        limits.last_slid = slid;
    }
    limits.found.take_if(|found| Some(found.address) != slid);
}

fn mark_slider(
    mut settings: ResMut<TunerSettings>,
    limits: Res<Limits>,
    stage: Res<Stage>,
    chosen_kind: Res<ChosenKind>,
) {
    settings.marks = None;
    let Some(found) = &limits.found else { return };
    let shown_kind = stage.kinds.chosen_or_first(chosen_kind.0).map(|(id, _)| id);
    if matches!(found.address, Address::Param(Owner::Kind(kind), _) if Some(kind) != shown_kind) {
        return;
    }
    let band = |limits: &Option<[Limit; 2]>, color| {
        let [low, high] = limits.as_ref()?;
        Some(([low.wins, high.wins], color))
    };
    settings.marks = Some(SliderMarks {
        key: found.address.spec().key,
        bands: [
            band(&found.by_search, SEARCH_COLOR),
            band(&found.by_keys, KEYS_COLOR),
        ],
    });
}

pub fn find_limits(world: &mut World, address: Address) -> Outcome {
    let timeline = world.resource::<Timeline>();
    let setup = timeline.next_start().setup();
    limit::number_at(&setup, address)?;
    let keys = Solution {
        inputs: world.resource::<ActionLog>().inputs().collect(),
        ticks: timeline.end(),
    };
    let played = (!keys.inputs.is_empty()).then(|| (Replay::new(&setup, keys.clone()), keys));
    world.resource_mut::<Limits>().found = Some(SliderLimits {
        address,
        setup,
        by_search: None,
        by_keys: None,
        played,
    });
    Ok(())
}

impl SliderLimits {
    /// Sets out toward each end of the slider.
    fn begin(&self, strategy: Strategy, win: Option<&Solution>) -> Result<[Limit; 2], LimitError> {
        let setup = &self.setup;
        let (value, scale) = limit::number_at(setup, self.address)?;
        let (low, high) = scale.for_cell(setup.stage.arena.cell.min_element()).slider;
        let toward = |end| Limit::new(setup, self.address, end, strategy.clone(), win.cloned());
        // A positive value is not searched below zero.
        let low = low.max(value.min(0.0)).min(value);
        Ok([toward(low)?, toward(high.max(value))?])
    }

    /// Does a little of the work, and returns whether there was any. The played keys come first,
    /// because they take only a moment.
    pub fn step(&mut self, search: &Search) -> bool {
        if let Some((replay, _)) = &mut self.played {
            if let Some(has_won) = replay.step()
                && let Some((_, keys)) = self.played.take()
                && has_won
            {
                self.by_keys = self.begin(Strategy::Keys(keys), None).ok();
            }
            return true;
        }
        if self.by_search.is_none()
            && let Some(win) = &search.win
            && let Ok((value, _)) = limit::number_at(&self.setup, self.address)
            && search.number_at(self.address) == Some(value)
        {
            self.by_search = self.begin(Strategy::Search(DEFAULT_EFFORT), Some(win)).ok();
        }
        // The upper limit comes first: most values only help when raised, which is soon found.
        let pairs = self.by_keys.iter_mut().chain(&mut self.by_search);
        let mut limits = pairs.flat_map(|[low, high]| [high, low]);
        let Some(unfinished) = limits.find(|limit| !limit.is_found()) else {
            return false;
        };
        unfinished.step();
        true
    }
}
