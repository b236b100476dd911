//! The time in each frame that searches may take between them.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

/// A frame spends half of an idle frame's length on searching, within these bounds.
const SHORTEST: Duration = Duration::from_millis(3);
const LONGEST: Duration = Duration::from_millis(60);

pub fn plugin(app: &mut App) {
    app.init_resource::<SearchBudget>()
        .add_systems(First, refill);
}

#[derive(Resource, Default)]
pub struct SearchBudget {
    /// The average length of the frames with no searching. If the others counted, a slow frame
    /// would make the next one slower.
    idle_frame: Duration,
    left: Duration,
    has_searched: bool,
}

fn refill(mut budget: ResMut<SearchBudget>, time: Res<Time<Real>>) {
    if !std::mem::take(&mut budget.has_searched) {
        budget.idle_frame = (7 * budget.idle_frame + time.delta().min(2 * LONGEST)) / 8;
    }
    budget.left = (budget.idle_frame / 2).clamp(SHORTEST, LONGEST);
}

impl SearchBudget {
    /// Calls `step` until it returns false, or has taken this share of the time that is left.
    pub fn spend(&mut self, share: f32, mut step: impl FnMut() -> bool) {
        let began = Instant::now();
        let allowed = self.left.mul_f32(share);
        while began.elapsed() < allowed && step() {
            self.has_searched = true;
        }
        self.left = self.left.saturating_sub(began.elapsed());
    }
}
