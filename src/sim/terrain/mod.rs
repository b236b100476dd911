//! The arena that bodies move in, and the queries that find walls, room and routes in it.

mod arena;

mod cells;
pub mod corridor;
pub mod depenetration;

pub mod meter;

pub mod navigation;
pub mod one_way;

pub mod overlap;
mod shapes;
pub mod sight;
pub mod surfaces;

use bevy::prelude::*;

pub use self::arena::{Arena, Edges, Start};
pub use self::cells::Cells;
use self::meter::QueryMeter;
use self::navigation::Navigation;
pub use self::shapes::collection::TerrainShapes;
pub use self::shapes::outline;
pub use self::shapes::shape::{TerrainShape, Wall};
pub use self::shapes::travel::Travel;
pub use self::shapes::zone::{Medium, Zone};
pub use self::surfaces::probe::{Probe, normals_near};
use super::tick::Clock;
use super::tick::budget::{Overrun, TickBudget};

pub fn plugin(app: &mut App) {
    app.init_resource::<Arena>().init_resource::<Navigation>();
}

/// Sets the time. A platform's place is worked out only when a body near it asks.
pub fn move_platforms(mut arena: ResMut<Arena>, clock: Res<Clock>) {
    arena.set_clock(*clock);
}

pub fn start_meter(mut arena: ResMut<Arena>, mut meter: Local<Option<QueryMeter>>) {
    arena.meter = meter.get_or_insert_with(QueryMeter::running).clone();
}

pub fn report_overruns(
    mut arena: ResMut<Arena>,
    mut navigation: ResMut<Navigation>,
    mut budget: ResMut<TickBudget>,
) {
    if navigation.take_overrun() {
        budget.report(Overrun::PathSearches);
    }
    if std::mem::take(&mut arena.meter).reset() {
        budget.report(Overrun::TerrainChecks);
        // Queries past the budget found no walls, so some cached searches are wrong.
        *navigation = Navigation::default();
    }
}
