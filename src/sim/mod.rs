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

use self::body::{contacts, motor, shape, tint};
use self::character::ground::{footing, frame};
use self::collision::{body_impacts, buried, endless_fall, solids, wall_impacts, walls};
use self::motion::{heading, position, velocity};
use self::replay::stage::{Stage, publish_stage};
use self::steering::{forces, knockback, wander, wind};
use self::terrain::navigation;
use self::tick::{TickSet, add_bookkeeping, budget};

/// One tick, from top to bottom. Within a phase, systems run in the order in which their plugins
/// are added. The `mod.rs` of a folder lists the plugins or systems that it stands for here.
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
        wind::feel_media,
        navigation::refresh_navigation,
        contacts::clear_contact_logs,
    );
    add_bookkeeping(app, TickSet::Prepare, prepare.chain());

    // Steer
    app.add_plugins((frame::plugin, character::plugin, steering::plugin));

    // Accelerate and Move
    app.add_plugins((motion::plugin, endless_fall::plugin));

    // Collide
    app.add_plugins((buried::plugin, walls::plugin, solids::plugin));
    app.add_plugins(wander::turn::plugin);

    // Animate
    app.add_plugins((shape::plugin, tint::plugin));
    app.add_plugins(heading::plugin::<character::Control>);
    app.add_plugins((footing::plugin, animation::plugin));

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
    add_bookkeeping(app, TickSet::Arrive, arrive.chain());
}

#[cfg(test)]
mod tests {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

    use super::*;

    fn is_unambiguous(mut app: App) -> bool {
        let world = app.world_mut();
        world.schedule_scope(FixedUpdate, |world, schedule| {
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
        let accelerate = |_: Query<&mut motion::Acceleration>| {};
        app.add_tick_system(TickSet::Prepare, "first", "", accelerate);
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
