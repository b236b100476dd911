//! Simulated time, the phases of one step of it, and the work that a step may take.

pub mod budget;
pub mod parallel;

use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

/// The phases of a tick, chained in this order on `FixedUpdate`.
///
/// Put a system of your own in a phase, or order it before or after one.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickSet {
    /// Reads the tick's length and clears every [`Acceleration`](crate::Acceleration).
    Prepare,
    /// Input, wandering, seeking, fleeing and flocking choose velocities. Until the next phase, the
    /// [`Velocity`](crate::Velocity) of a body that walks is relative to its ground, as if that
    /// were level.
    Steer,
    /// Forces add to [`Acceleration`](crate::Acceleration).
    Accelerate,
    /// Integrates, as if nothing were in the way.
    Move,
    /// Solves the step again for the bodies that touch something.
    Collide,
    /// Headings, contacts and sprite frames follow the motion.
    Animate,
    /// Counts the tick, evaluates the goal and applies the actions that are due.
    Arrive,
}

/// The part of a phase that comes before its named systems, and that no scene can switch off.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bookkeeping(pub TickSet);

/// Simulated time.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clock {
    /// Steps taken since the level began.
    pub tick: u32,
    /// Seconds in a step.
    pub dt: f32,
}

impl Clock {
    /// The time `blend` of the way through the last tick.
    pub(crate) fn seconds_shown(&self, blend: f32) -> f64 {
        (self.seconds() - f64::from((1.0 - blend) * self.dt)).max(0.0)
    }

    pub(crate) fn seconds(&self) -> f64 {
        f64::from(self.tick) * f64::from(self.dt)
    }
}

/// The names of the systems that are switched off, sorted.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct DisabledSystems(Vec<&'static str>);

impl DisabledSystems {
    pub fn contains(&self, system: &str) -> bool {
        self.0.contains(&system)
    }

    pub fn set(&mut self, system: &'static str, is_disabled: bool) {
        self.0.retain(|name| *name != system);
        if is_disabled {
            self.0.push(system);
            self.0.sort_unstable();
        }
    }
}

pub fn plugin(app: &mut App) {
    use TickSet::{Accelerate, Animate, Arrive, Collide, Move, Prepare, Steer};

    app.init_resource::<Time<Fixed>>();
    app.init_resource::<Clock>();
    app.init_resource::<budget::TickBudget>();
    app.init_resource::<DisabledSystems>();
    let phases = (Prepare, Steer, Accelerate, Move, Collide, Animate, Arrive);
    app.configure_sets(FixedUpdate, phases.chain());
}

/// Runs `systems` in the [`Bookkeeping`] of a phase.
pub fn add_bookkeeping<M>(
    app: &mut App,
    phase: TickSet,
    systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
) {
    let systems = systems.in_set(phase).in_set(Bookkeeping(phase));
    app.add_systems(FixedUpdate, systems);
}

/// The length of a tick belongs to whoever owns the app, so it is only read here.
pub fn read_timestep(time: Res<Time<Fixed>>, mut clock: ResMut<Clock>) {
    clock.dt = time.timestep().as_secs_f32();
}

pub fn count_tick(mut clock: ResMut<Clock>) {
    clock.tick = clock.tick.saturating_add(1);
}
