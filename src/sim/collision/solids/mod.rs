//! Solid bodies against each other, and against walls between those impacts.
//!
//! A tick is one substep, or several if a body moves further than its own width. In a substep the
//! [`broad_phase`] finds the pairs that come near, and [`resting_contacts`] picks out those that
//! rest on each other. [`impacts`] are solved at their exact moments, and the resting bodies are
//! left to the [`contact_solver`], until they [`sleep`]. All work goes in order of id and of grid
//! cell, never in query order.

mod broad_phase;
mod contact_solver;
mod depenetration;
mod impacts;
mod narrow_phase;
mod pair_classes;
mod resting_contacts;
mod sleep;
mod solid;
mod solver_bodies;
mod solver_body;
#[cfg(test)]
mod testing;
mod warm_start;

use bevy::prelude::*;

use self::broad_phase::BroadPhase;
use self::contact_solver::ContactSolver;
use self::impacts::Impacts;
use self::resting_contacts::RestingContacts;
pub use self::sleep::Sleep;
pub use self::solid::Solid;
use self::solver_bodies::{AgentQuery, SolidQuery, SolverBodies};
use self::solver_body::{BodyDetails, SOLVER_WORK, SolverBody, Substep};
pub use self::warm_start::WarmStart;
use super::body_impacts::{BodyContact, BodyImpacts};
use super::surroundings::{OpenSpace, Surroundings};
use crate::sim::body::{BodyId, BodyIndex};
use crate::sim::params::{RegisterBehaviour, RegisterState};
use crate::sim::tick::TickSet;
use crate::sim::tick::budget::TickBudget;
use crate::sim::tick::parallel::par_chunks;

pub const SYSTEM: &str = "solids";

pub fn plugin(app: &mut App) {
    app.register_large_resource_state::<WarmStart>(|saved, _| saved.bytes())
        .register_large_resource_state(Sleep::bytes)
        .init_resource::<BodyImpacts>()
        .init_resource::<TickBudget>()
        .add_message::<BodyContact>()
        .register_behaviour::<Solid>()
        .add_tick_system(
            TickSet::Collide,
            SYSTEM,
            "Collides solid bodies with each other.",
            collide_solids,
        );
}

/// Buffers that are kept between ticks, so that a tick need not allocate.
#[derive(Default)]
struct Workspace {
    solids: SolverBodies,
    broad_phase: BroadPhase,
    contacts: RestingContacts,
    impacts: Impacts,
    contact_solver: ContactSolver,
    awake_pairs: Vec<[u32; 2]>,
}

/// Substeps are rationed by this many bodies and pairs a tick, so one bullet cannot stall a huge
/// crowd.
const SUBSTEP_BUDGET: usize = 100_000;

/// The substeps that elastic bodies need, after so many `impacts` in the last tick, and their
/// [`Substep::calm_time`].
///
/// Elastic bodies do not rest on each other, so each impact that is solved out of turn leaves them
/// further inside each other. A crowd that needs more substeps than it gets counts as calm sooner,
/// and so it settles.
fn crowding(impacts: usize, bodies: usize, dt: f32) -> (f32, f32) {
    const SUBSTEPS_AN_IMPACT: usize = 6;
    const MOST_SUBSTEPS: f32 = 8.0;
    // One or two impacts are no crowd.
    let wanted = if impacts > 2 {
        (SUBSTEPS_AN_IMPACT * impacts / bodies.max(1)) as f32
    } else {
        0.0
    };
    let calm_time = dt * (wanted / MOST_SUBSTEPS).max(1.0);
    (wanted.min(MOST_SUBSTEPS), calm_time)
}

#[allow(clippy::too_many_arguments, reason = "a system's parameters")]
fn collide_solids(
    mut query: SolidQuery,
    mut agents_query: AgentQuery,
    mut budget: ResMut<TickBudget>,
    mut workspace: Local<Workspace>,
    mut warm_start: ResMut<WarmStart>,
    mut sleep: ResMut<Sleep>,
    mut impact_log: ResMut<BodyImpacts>,
    index: Res<BodyIndex>,
    around: Surroundings,
) {
    let Some(arena) = around.arena() else { return };
    let dt = around.clock.dt;
    let Workspace {
        solids,
        broad_phase,
        contacts,
        impacts,
        contact_solver,
        awake_pairs,
    } = &mut *workspace;
    let any_is_fast = solids.gather(&query, dt);
    let has_friction = solids.gather_agents(&mut agents_query, &around);
    let bodies = &mut solids.bodies;
    let by_id = &solids.by_id;
    let details = &|id: BodyId| {
        let entity = index.get(id.0).unwrap_or(Entity::PLACEHOLDER);
        let response = around.responses.get(entity).ok();
        let friction = response.as_ref().map_or(0.0, |body| body.friction());
        let gravity = response.map_or(Vec2::ZERO, |body| body.gravity(&around.disabled));
        BodyDetails {
            entity,
            friction,
            gravity,
        }
    };

    let mut substeps_left = (SUBSTEP_BUDGET / by_id.len().max(1)).clamp(4, 256) as f32;
    let mut fastest = if any_is_fast {
        bodies.iter().fold(0.0, SolverBody::faster)
    } else {
        0.0
    };
    let (crowding, calm_time) = crowding(warm_start.elastic_impacts, by_id.len(), dt);
    let mut elapsed = 0.0;
    let mut elastic_impacts = 0;
    loop {
        let left = dt - elapsed;
        let widths_crossed = fastest.sqrt() * left;
        let substeps = widths_crossed
            .ceil()
            .max((crowding * left / dt).round())
            .clamp(1.0, substeps_left);
        let length = left / substeps;
        let substep = Substep {
            arena,
            open: OpenSpace::of(arena),
            integrator: *around.integrator,
            wall_impacts: &around.impacts,
            details,
            agents: &solids.agents,
            elapsed,
            length,
            calm_time,
            has_friction,
        };

        let is_first = elapsed == 0.0;
        if is_first {
            sleep.wake_changed(bodies, by_id, &mut warm_start, &substep);
        }
        let mut pairs: &[[u32; 2]] = &[];
        if sleep.count() < by_id.len() {
            match broad_phase.find(bodies, by_id, &substep) {
                Ok(found) => pairs = found,
                Err(overrun) => budget.report(overrun),
            }
        }
        if is_first && Sleep::is_time_to_look(&around.clock) {
            sleep.put_calm_to_sleep(bodies, by_id, pairs, &warm_start, &substep);
        }
        let pairs = sleep.wake_touched(bodies, by_id, pairs, awake_pairs, &mut warm_start);
        let affordable = (SUBSTEP_BUDGET / (by_id.len() + pairs.len()).max(1)).max(3) as f32;
        contacts.classify(bodies, by_id, pairs, &warm_start, &substep);
        let elastic = impacts.solve(bodies, &contacts.striking, &substep, &mut impact_log);
        if elastic > 0 {
            elastic_impacts += elastic;
            contacts.drop_freed(bodies);
        }
        contact_solver.solve(
            bodies,
            pairs,
            contacts,
            &mut warm_start,
            &substep,
            &mut impact_log,
        );
        if substeps <= 1.0 {
            warm_start.elastic_impacts = elastic_impacts;
            solver_bodies::write_back(&mut query, bodies, &substep);
            return solids.return_contact_logs(&mut agents_query);
        }
        par_chunks(SOLVER_WORK, bodies.len(), bodies, |_, bodies| {
            let enabled = bodies.iter_mut().filter(|body| body.is_enabled());
            enabled.for_each(|body| body.finish_substep(&substep));
        });
        fastest = bodies.iter().fold(0.0, SolverBody::faster);
        elapsed += length;
        substeps_left = if budget.overrun().is_some() {
            1.0
        } else {
            (substeps_left - 1.0).min(affordable)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::collision::walls;
    use crate::sim::motion::{Position, Velocity, position};
    use crate::sim::simulation::testing::Rig;

    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Asleep;

    #[test]
    fn two_that_meet_share_their_momentum_and_one_that_is_switched_off_is_passed_through() {
        for has_holes in [false, true] {
            let mut rig = Rig::new(60.0, (position::plugin, walls::plugin, plugin));
            let at = |x: f32| Position(Vec2::new(x, 100.0));
            let striker = rig.spawn((Solid::new(1.0), at(100.0), Velocity(Vec2::X * 200.0)));
            let ghost = rig.spawn((Solid::default(), at(130.0)));
            let struck = rig.spawn((Solid::new(3.0), at(160.0)));
            if has_holes {
                rig.world_mut().register_disabling_component::<Asleep>();
                rig.insert(ghost, (Solid::new(1.0), Asleep));
            }
            rig.step(60);
            let speed = |body| rig.get::<Velocity>(body).0.x.round();
            assert_eq!([striker, ghost, struck].map(speed), [50.0, 0.0, 50.0]);
        }
    }
}
