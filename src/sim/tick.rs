//! One tick, as a list.

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use super::stage::Stage;
use super::{
    control, door, flee, flock, footing, goal, gravity, heading, input, motion, platformer, random, seek,
    solids, sprite, urges, walls, wander,
};

/// The phases of a tick, chained in this order on `FixedUpdate`.
///
/// Put a system of your own in a phase, or order it before or after one.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickSet {
    /// Reads the tick's length and clears every [`Acceleration`](crate::Acceleration).
    Prepare,
    /// Keys, wandering, seeking, fleeing and flocking choose velocities.
    Steer,
    /// Forces add to [`Acceleration`](crate::Acceleration).
    Accelerate,
    /// Integrates, as if nothing were in the way.
    Move,
    /// Solves the step again for the bodies that touch something.
    Collide,
    /// Headings and drawings follow the motion.
    Animate,
    /// Counts the tick, judges the goal and applies the actions that are due.
    Arrive,
}

/// A system that can be switched off and timed by name.
pub struct Job {
    pub name: &'static str,
    pub help: &'static str,
    phase: TickSet,
    systems: fn() -> ScheduleConfigs<ScheduleSystem>,
}

macro_rules! jobs {
    ($($phase:ident $name:literal $systems:expr, $help:literal;)*) => {
        &[$(Job {
            name: $name,
            help: $help,
            phase: TickSet::$phase,
            systems: || $systems.into_configs(),
        }),*]
    };
}

/// Every system of a tick, in the order in which they run.
pub const JOBS: &[Job] = jobs! {
    Steer "control" (control::steer, platformer::run_and_jump).chain(), "Turns keys into motion.";
    Steer "seek" seek::seek, "Heads for a target.";
    Steer "flock" flock::flock, "Weighs up the neighbours.";
    Steer "flee" flee::flee, "Looks out for threats.";
    Steer "blend" (urges::avoid_walls, urges::blend).chain(), "Adds up flocking, fear and wall avoidance.";
    Steer "wander" wander::wander, "Picks a course and walks it.";
    Accelerate "gravity" gravity::pull, "Adds constant acceleration.";
    Move "move" motion::integrate, "Advances velocity and position.";
    Collide "walls" walls::collide, "Bounces and slides along walls and edges.";
    Collide "solids" solids::collide, "Collides solid bodies with each other.";
    Collide "turn" wander::turn_from_walls, "Turns wanderers away from the walls they met.";
    Animate "heading" heading::follow_velocity, "Points unsteered bodies the way they move.";
    Animate "footing" footing::feel_ground, "Notes who stands on something.";
    Animate "sprite" sprite::animate, "Picks each sprite's drawing.";
};

/// The set of `JOBS[n]`, for ordering around it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JobSet(pub usize);

/// Simulated time.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Steps taken so far.
    pub tick: u32,
    /// Seconds in a step.
    pub dt: f32,
}

pub fn plugin(app: &mut App) {
    use TickSet::{Accelerate, Animate, Arrive, Collide, Move, Prepare, Steer};

    app.init_resource::<Time<Fixed>>()
        .init_resource::<Clock>()
        .init_resource::<Stage>()
        .init_resource::<random::Seed>()
        .init_resource::<input::Controls>()
        .init_resource::<goal::Progress>()
        .init_resource::<flock::Flockmates>()
        .init_resource::<super::target::Landmarks>()
        .add_plugins((super::state::plugin, door::plugin, walls::plugin, solids::plugin))
        .configure_sets(FixedUpdate, (Prepare, Steer, Accelerate, Move, Collide, Animate, Arrive).chain())
        .add_systems(
            FixedUpdate,
            (
                (read_clock, motion::begin_step, motion::stand_still.run_if(is_frozen), urges::clear)
                    .chain()
                    .in_set(Prepare),
                (walls::report, count_tick, goal::judge, door::arrive).chain().in_set(Arrive),
            ),
        );

    for (index, job) in JOBS.iter().enumerate() {
        let switched_on = |stage: Res<Stage>| stage.runs(job.name);
        app.add_systems(FixedUpdate, (job.systems)().in_set(JobSet(index)))
            .configure_sets(FixedUpdate, JobSet(index).in_set(job.phase).run_if(switched_on));
        if let Some(previous) = index.checked_sub(1) {
            app.configure_sets(FixedUpdate, JobSet(index).after(JobSet(previous)));
        }
    }
}

/// The length of a tick belongs to whoever owns the app, so it is only read here.
fn read_clock(time: Res<Time<Fixed>>, mut clock: ResMut<Clock>) {
    clock.dt = time.timestep().as_secs_f32();
}

fn is_frozen(stage: Res<Stage>) -> bool {
    !stage.runs("move")
}

fn count_tick(mut clock: ResMut<Clock>) {
    clock.tick = clock.tick.saturating_add(1);
}

#[cfg(test)]
mod tests {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

    use super::*;
    use crate::sim::body::Position;

    fn is_unambiguous(mut app: App) -> bool {
        app.world_mut().schedule_scope(FixedUpdate, |world, schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            });
            schedule.initialize(world).is_ok()
        })
    }

    #[test]
    fn the_order_of_systems_is_never_left_to_chance() {
        let mut app = App::new();
        app.add_plugins(plugin);
        assert!(is_unambiguous(app));
    }

    #[test]
    fn an_unordered_system_would_be_caught() {
        let mut app = App::new();
        app.add_plugins(plugin).add_systems(FixedUpdate, |_: Query<&mut Position>| {});
        assert!(!is_unambiguous(app));
    }
}
