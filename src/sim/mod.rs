//! The simulation: components, systems and actions. It knows no window, file or wall clock.
//!
//! [`plugin`] shows the whole tick, and `docs/one-tick.md` walks through it.

// Each imports only from those above it in this list, and a test holds them to that.
pub mod limits;

pub mod tick;

pub mod params;

pub mod body;

pub mod terrain;

pub mod motion;

pub mod collision;

pub mod steering;

pub mod character;

pub mod animation;

pub mod rules;

pub mod replay;

pub mod simulation;

use bevy::prelude::*;

use self::animation::{camera, juice, sprite};
use self::body::{contacts, motor, shape, tint};
use self::character::ground::{footing, frame};
use self::collision::{body_impacts, buried, endless_fall, solids, wall_impacts, walls};
use self::motion::gravity;
use self::motion::{drag, heading, position, velocity};
use self::motion::{friction, restitution};
use self::replay::stage::{Stage, publish_stage};
use self::steering::{blend, flee, flock, forces, knockback, passing, patrol, seek, wander};

use self::terrain::navigation;
use self::tick::{Bookkeeping, TickSet, budget};

/// One tick, from top to bottom. Within a phase, systems run in the order that their plugins are added.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        tick::plugin,
        body::plugin,
        terrain::plugin,
        rules::plugin,
        replay::plugin,
    ));

    // Prepare
    let prepare = (
        publish_stage.run_if(resource_changed::<Stage>),
        tick::read_timestep,
        budget::reset_budget,
        terrain::move_platforms,
        terrain::start_meter,
        velocity::clear_accelerations,
        position::hold_still,
        forces::clear_forces,
        motor::stop_motors,
        knockback::tick_knockback,
        navigation::refresh_navigation,
        contacts::clear_contact_logs,
    );
    app.add_systems(
        FixedUpdate,
        prepare
            .chain()
            .in_set(TickSet::Prepare)
            .in_set(Bookkeeping(TickSet::Prepare)),
    );

    // Steer
    app.add_plugins((
        frame::plugin,
        knockback::plugin,
        character::plugin,
        seek::plugin,
        patrol::plugin,
        passing::plugin,
        flock::plugin,
        flee::plugin,
        blend::plugin,
        wander::plugin,
    ));

    // Accelerate
    app.add_plugins((gravity::plugin, endless_fall::plugin));

    // Move
    app.add_plugins((velocity::plugin, position::plugin, drag::plugin));

    // Collide
    app.add_plugins((
        restitution::plugin,
        friction::plugin,
        buried::plugin,
        walls::plugin,
        solids::plugin,
        wander::turn_plugin,
    ));

    // Animate
    app.add_plugins((shape::plugin, tint::plugin));
    app.add_plugins((
        heading::plugin::<character::Control>,
        footing::plugin,
        sprite::plugin,
    ));
    app.add_plugins((juice::plugin, camera::plugin));

    // Arrive
    let arrive = (
        rules::note_bends,
        rules::respawn::note_spawn_points,
        body_impacts::send_body_contacts,
        replay::effects::touch_order::apply_rules,
        wall_impacts::send_wall_contacts,
        terrain::report_overruns,
        tick::count_tick,
        rules::goal::evaluate_goal,
        replay::apply_due_actions,
    );
    app.add_systems(
        FixedUpdate,
        arrive
            .chain()
            .in_set(TickSet::Arrive)
            .in_set(Bookkeeping(TickSet::Arrive)),
    );
}

#[cfg(test)]
mod tests {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

    use super::*;

    fn is_unambiguous(mut app: App) -> bool {
        app.world_mut()
            .schedule_scope(FixedUpdate, |world, schedule| {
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
    fn a_named_system_has_its_place_in_any_phase() {
        use params::RegisterBehaviour;

        let mut app = App::new();
        app.add_plugins(plugin);
        app.add_tick_system(
            TickSet::Prepare,
            "first",
            "",
            |_: Query<&mut motion::Acceleration>| {},
        );
        app.add_tick_system(TickSet::Arrive, "last", "", |_: ResMut<tick::Clock>| {});
        assert!(is_unambiguous(app));
    }

    #[test]
    fn an_unordered_system_would_be_caught() {
        let mut app = App::new();
        app.add_plugins(plugin)
            .add_systems(FixedUpdate, |_: Query<&mut motion::Position>| {});
        assert!(!is_unambiguous(app));
    }
}
