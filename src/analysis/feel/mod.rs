//! How a controlled kind feels, in a designer's terms. Each figure is measured by running the real
//! systems on one body, and can be solved for by measuring again and again.

pub mod export;
mod figure;
pub mod presets;
mod trials;

use bevy::prelude::*;
use thiserror::Error;

pub use self::figure::{About, Figure};
use crate::sim::body;
use crate::sim::body::fall_profile;
use crate::sim::body::{Character, ControlKey, Controls, KindDef, KindId, Kinds};
use crate::sim::character::Control;
use crate::sim::motion::Gravity;
use crate::sim::motion::{Drag, Integrator, Position, Velocity};
use crate::sim::replay::apply_due_actions;
use crate::sim::replay::{
    Action, ActionError, ActionLog, Address, Owner, Place, Setup, Spawn, Stage,
};

use crate::sim::params::Value;
use crate::sim::simulation::{Simulation, built_in_registry};
use crate::sim::terrain::{Arena, Edges, TerrainShape, TerrainShapes, Zone};

/// Seconds after which a body is taken never to stop, land or reach its speed.
const PATIENCE: f32 = 30.0;

#[derive(Debug, Error)]
pub enum FeelError {
    #[error(transparent)]
    Refused(#[from] ActionError),
    #[error("no `{key}` gives a {name} of {wanted} {unit}; the nearest is {nearest:.3} {unit}")]
    OutOfReach {
        key: &'static str,
        name: &'static str,
        wanted: f32,
        nearest: f32,
        unit: &'static str,
    },
    #[error("the {0} cannot be measured; give the kind some speed, and gravity if it jumps")]
    Unmeasurable(&'static str),
}

/// One kind's figures, which stand until what they were measured from changes.
#[derive(Resource, Default)]
pub struct FeelMeter {
    basis: Option<(Kinds, (KindId, f32, Integrator))>,
    pub figures: Vec<(Figure, Option<f32>)>,
}

impl FeelMeter {
    /// That its figures were measured at.
    pub fn tick_rate(&self) -> Option<f32> {
        self.basis.as_ref().map(|(_, (_, tick_rate, _))| *tick_rate)
    }

    pub fn update(&mut self, stage: &Stage, kind: KindId, tick_rate: f32) {
        let conditions = (kind, tick_rate, stage.integrator);
        if self
            .basis
            .as_ref()
            .is_some_and(|(kinds, same)| kinds.is_shared_with(&stage.kinds) && *same == conditions)
        {
            return;
        }
        self.basis = Some((stage.kinds.clone(), conditions));
        self.figures.clear();
        if let (Ok(own), Some(mut rig)) =
            (stage.kinds.get(kind), FeelRig::new(stage, kind, tick_rate))
        {
            let figures = Figure::all_for(own, stage.zones().any(Zone::is_ladder));
            self.figures.extend(
                figures
                    .into_iter()
                    .map(|figure| (figure, rig.measure(figure))),
            );
        }
    }
}

/// One body of a kind, alone on a long floor or in open space.
pub struct FeelRig {
    setup: Setup,
    kind: KindId,
    /// The key that goes forward.
    go: ControlKey,
    /// The way that the kind really falls. Here it falls straight down.
    down: Vec2,
    simulation: Simulation,
}

impl FeelRig {
    /// `None` if the kind is not controlled.
    pub fn new(stage: &Stage, kind: KindId, tick_rate: f32) -> Option<Self> {
        let own = stage.kinds.get(kind).ok()?;
        let (control, gravity) = (own.get::<Control>()?, own.get::<Gravity>());
        let (edges, go) = if control.jumps() {
            (Edges::Bounce, ControlKey::Right)
        } else {
            (Edges::Open, ControlKey::Forward)
        };
        let arena = Arena {
            edges,
            ..Arena::empty(Vec2::splat(1e6), Vec2::splat(1e6))
        };
        let mut stage = Stage {
            arena,
            goal: None,
            rules: default(),
            disabled: default(),
            ..stage.clone()
        };

        // A game's own behaviours have no systems here.
        let tried = stage.kinds.get_mut(kind).ok()?;
        let left_out = ["gravity", "wander", "seek", "patrol", "flee", "flock"];
        tried.retain(|behaviour| {
            built_in_registry().has(behaviour) && !left_out.contains(&behaviour.name)
        });
        tried.insert(Control {
            player: Some(1),
            ..control.clone()
        });
        if let Some(gravity) = gravity.filter(|_| control.jumps()) {
            tried.insert(Gravity(Vec2::NEG_Y * gravity.0.length()));
        }

        let down = gravity.map_or(Vec2::NEG_Y, |gravity| gravity.0.normalize_or(Vec2::NEG_Y));
        Some(Self {
            setup: Setup {
                seed: 0,
                tick_rate,
                stage,
                log: ActionLog::default(),
            },
            kind,
            go,
            down,
            simulation: Simulation::empty(),
        })
    }

    fn kind(&self) -> Option<&KindDef> {
        self.setup.stage.kinds.get(self.kind).ok()
    }

    /// Starts a trial, with the body's bottom left at `corner`, and maybe a wall or a ladder.
    fn begin(&mut self, corner: Vec2, piece: Option<TerrainShape>) {
        let at = corner
            + self
                .kind()
                .map_or(Vec2::ZERO, |kind| kind.shape().half_size());
        // Whatever the scheme, forward is then up the screen.
        let heading = (self.go == ControlKey::Forward).then_some(Vec2::splat(90.0));
        self.setup.stage.arena.shapes = TerrainShapes::of_map(piece.into_iter().collect()).into();
        self.setup.log = ActionLog::default();
        self.setup.log.push(
            0,
            Action::Spawn(Spawn {
                heading,
                ..Spawn::new(self.kind, 1, Place::At(at))
            }),
        );
        self.setup.install(&mut self.simulation.world);
        apply_due_actions(&mut self.simulation.world);
    }

    fn body<T: Component>(&self) -> Option<&T> {
        self.simulation
            .world
            .get(body::find(&self.simulation.world, 0)?)
    }

    fn dt(&self) -> f32 {
        1.0 / self.setup.tick_rate
    }

    fn ticks(&self) -> std::ops::Range<u32> {
        0..(PATIENCE * self.setup.tick_rate) as u32
    }

    fn state(&self) -> (Vec2, Vec2) {
        self.body()
            .zip(self.body())
            .map_or(default(), |(&Position(position), &Velocity(velocity))| {
                (position, velocity)
            })
    }

    /// Steps with these keys down, and returns the position and velocity.
    fn step(&mut self, keys: &[ControlKey]) -> (Vec2, Vec2) {
        self.simulation
            .world
            .insert_resource(Controls::holding(keys.iter().copied()));
        self.simulation.step();
        self.state()
    }

    /// The upward speed that a held jump begins with, as the jump itself works it out.
    pub fn jump_speed(&mut self) -> Option<f32> {
        let control = self
            .kind()?
            .get::<Control>()
            .filter(|control| control.jumps())?
            .clone();
        self.begin(Vec2::X, None);
        self.step(&[ControlKey::Jump]);
        let (gravity, character) = (
            self.body::<Gravity>()?.0.length(),
            self.body::<Character>()?,
        );
        Some(fall_profile::launch_speed(
            control.jump.height,
            gravity,
            Drag::of(self.body()),
            &character.fall,
        ))
    }

    /// The edit that makes `figure` come out at `wanted`.
    pub fn solve(&mut self, figure: Figure, wanted: f32) -> Result<Action, FeelError> {
        let About {
            name,
            unit,
            key,
            grows,
            ..
        } = figure.about();
        let address = Address::Param(
            Owner::Kind(self.kind),
            built_in_registry().param(key).map_err(ActionError::from)?,
        );
        let edit = |amount: f32, down: Vec2| {
            Action::Set(
                address,
                if key == "gravity" {
                    Value::Pair(down * amount)
                } else {
                    Value::Number(amount)
                }
                .into(),
            )
        };
        if wanted == 0.0 && matches!(figure, Figure::TimeToTopSpeed | Figure::StoppingDistance) {
            let edit = Action::Set(address, Value::None.into());
            if self.setup.stage.perform(&edit).is_ok()
                && self.measure(figure).is_some_and(|got| got < 0.01)
            {
                return Ok(edit);
            }
        }

        // Past half a turn a tick, a faster turn looks like a slower one.
        let highest = if figure == Figure::TurningCircle {
            90.0 * self.setup.tick_rate
        } else {
            1e6
        };
        let limit = address
            .spec()
            .param_type
            .scale()
            .map_or((0.0, highest), |scale| scale.limit);
        let (mut low, mut high) = (
            if limit.0 > 0.0 { limit.0 } else { 0.1 },
            limit.1.min(highest),
        );
        let mut best: Option<(f32, f32)> = None;
        for _ in 0..24 {
            let amount = four_digits((low * high).sqrt());
            self.setup.stage.perform(&edit(amount, Vec2::NEG_Y))?;
            let got = self.measure(figure).unwrap_or(f32::INFINITY);
            if got.is_finite()
                && best.is_none_or(|(_, nearest)| (got - wanted).abs() < (nearest - wanted).abs())
            {
                best = Some((amount, got));
            }
            *(if (got < wanted) == grows {
                &mut low
            } else {
                &mut high
            }) = amount;
        }
        match best {
            Some((amount, got)) if (got - wanted).abs() <= 0.01 * wanted => {
                Ok(edit(amount, self.down))
            }
            Some((_, nearest)) => Err(FeelError::OutOfReach {
                key,
                name,
                wanted,
                nearest,
                unit,
            }),
            None => Err(FeelError::Unmeasurable(name)),
        }
    }
}

/// Keeps a solved value readable in the file.
fn four_digits(number: f32) -> f32 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;

    fn stage(kind: &str) -> Stage {
        SceneFile::parse(&format!("[kind.a]\n{kind}"))
            .unwrap()
            .setup
            .stage
    }

    const JUMPER: &str = "gravity = 1800\ncontrol = { scheme = 'platformer', speed = 200, accel = 900, brake = 500, jump_height = 100 }";
    const MOVES: &str = "box = [18, 40]\ngravity = 1800\ndash = {}\nwall_jump = { push = 200 }\ncontrol = { scheme = 'platformer', speed = 200, \
        accel = 900, turn_brake = 4000, jump_height = 100, fall_gravity = 2, fast_fall = 2, max_fall = 1000, corner_nudge = 5, step_up = 7 }";
    const TANK: &str = "control = { scheme = 'tank', speed = 200, turn_rate = 90 }";

    #[test]
    fn measured_figures_match_their_formulas() {
        for (kind, figure, formula) in [
            (JUMPER, Figure::TimeToTopSpeed, 200.0 / 900.0),
            (JUMPER, Figure::StoppingDistance, 40.0),
            (JUMPER, Figure::JumpHeight, 100.0),
            (JUMPER, Figure::AirTime, 2.0 / 3.0),
            (JUMPER, Figure::JumpLength, 400.0 / 3.0),
            (MOVES, Figure::TurningDistance, 200.0 * 200.0 / 8000.0),
            (MOVES, Figure::JumpHeight, 100.0),
            (MOVES, Figure::FallTime, (200.0_f32 / 3600.0).sqrt()),
            (MOVES, Figure::FastFallTime, (200.0_f32 / 7200.0).sqrt()),
            (MOVES, Figure::DropToTopSpeed, 1000.0 * 1000.0 / 7200.0),
            (MOVES, Figure::SlideSpeed, 80.0),
            (
                MOVES,
                Figure::WallJumpDistance,
                30.0 + 200.0 * 200.0 / 8000.0,
            ),
            (MOVES, Figure::DashDistance, 90.0),
            (MOVES, Figure::CornerSlipped, 5.0),
            (MOVES, Figure::LedgeStepped, 7.0),
            (MOVES, Figure::ClimbSpeed, 120.0),
            (
                &JUMPER.replace("}", ", air_jumps = 2 }"),
                Figure::HeightWithAirJumps,
                299.5,
            ),
            (
                &JUMPER.replace("}", ", apex_gravity = 0.1, apex_speed = 100 }"),
                Figure::HangTime,
                2.0 / 3.0,
            ),
            (
                "box = [10, 10]\ncontrol = { corner_nudge = 3 }",
                Figure::CornerSlipped,
                3.0,
            ),
            (TANK, Figure::TurningCircle, 800.0 / std::f32::consts::PI),
        ] {
            let got = FeelRig::new(&stage(kind), KindId(0), 60.0)
                .unwrap()
                .measure(figure)
                .unwrap();
            assert!(
                (got / formula - 1.0).abs() < 0.002,
                "{figure:?}: {got}, not {formula}"
            );
        }
    }

    #[test]
    fn each_solved_figure_measures_within_one_percent_of_what_was_typed() {
        let kinds = [
            JUMPER,
            TANK,
            &format!("drag = 0.4\n{JUMPER}"),
            "control = { scheme = 'thrust', accel = 600 }",
            "control = { scheme = 'eight-way' }",
        ];
        for (kind, rate) in kinds.into_iter().zip([60.0, 60.0, 144.0, 60.0, 30.0]) {
            let original = stage(kind);
            for figure in Figure::all_for(original.kinds.named("a").unwrap().1, false) {
                let wanted = if figure.about().unit == "s" {
                    0.45
                } else {
                    73.0
                };
                let mut tuned = original.clone();
                tuned
                    .perform(
                        &FeelRig::new(&original, KindId(0), rate)
                            .unwrap()
                            .solve(figure, wanted)
                            .unwrap(),
                    )
                    .unwrap();
                let got = FeelRig::new(&tuned, KindId(0), rate)
                    .unwrap()
                    .measure(figure)
                    .unwrap();
                assert!(
                    (got / wanted - 1.0).abs() <= 0.01,
                    "{figure:?} of {kind}: {got}"
                );
            }
        }
    }

    #[test]
    fn each_figure_of_a_move_can_be_solved_for() {
        let original = stage(&MOVES.replace(
            "step_up = 7",
            "step_up = 7, air_jumps = 1, apex_gravity = 0.5",
        ));
        let figures = Figure::all_for(original.kinds.named("a").unwrap().1, true);
        assert_eq!(figures.len(), 18);
        for figure in figures
            .into_iter()
            .filter(|figure| *figure != Figure::StoppingDistance)
        {
            let mut rig = FeelRig::new(&original, KindId(0), 60.0).unwrap();
            let wanted = 1.2 * rig.measure(figure).unwrap();
            rig.solve(figure, wanted)
                .unwrap_or_else(|error| panic!("{error}"));
        }
    }

    #[test]
    fn a_figure_out_of_reach_is_refused_with_the_nearest() {
        let error = FeelRig::new(&stage(JUMPER), KindId(0), 60.0)
            .unwrap()
            .solve(Figure::AirTime, 500.0)
            .unwrap_err();
        assert!(
            matches!(error, FeelError::OutOfReach { nearest, .. } if nearest < 30.0),
            "{error}"
        );
    }
}
