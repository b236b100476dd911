//! How a controlled kind feels, in a designer's terms. Each figure is measured by running the real
//! systems on one body, and can be solved for by measuring again and again.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::arena::{Arena, Edges};
use crate::sim::body::{Position, Velocity};
use crate::sim::control::Control;
use crate::sim::door;
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::door::script::Script;
use crate::sim::door::spawn::{Place, Spawn};
use crate::sim::gravity::Gravity;
use crate::sim::input::{ControlKey, Controls};
use crate::sim::simulation::{Setup, Simulation};
use crate::sim::stage::Stage;
use crate::sim::value::Value;
use crate::sim::walls::WallContact;

/// Seconds after which a body is taken never to stop, land or reach its speed.
const PATIENCE: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    TimeToTopSpeed,
    StoppingDistance,
    TurningCircle,
    JumpHeight,
    AirTime,
    JumpLength,
}

impl Figure {
    pub fn all_for(control: &Control) -> Vec<Self> {
        let turning = [Self::TurningCircle].into_iter().filter(|_| control.turns());
        let jumping =
            [Self::JumpHeight, Self::AirTime, Self::JumpLength].into_iter().filter(|_| control.jumps());
        [Self::TimeToTopSpeed, Self::StoppingDistance].into_iter().chain(turning).chain(jumping).collect()
    }

    /// Its name, its unit, and the parameter that is changed to reach it.
    pub fn about(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::TimeToTopSpeed => ("time to top speed", "s", "control.accel"),
            Self::StoppingDistance => ("stopping distance", "px", "control.brake"),
            Self::TurningCircle => ("turning circle", "px", "control.turn_rate"),
            Self::JumpHeight => ("jump height", "px", "control.jump_height"),
            Self::AirTime => ("air time", "s", "gravity"),
            Self::JumpLength => ("jump length", "px", "control.speed"),
        }
    }
}

/// One body of a kind, alone on a long floor or in open space.
pub struct Bench {
    setup: Setup,
    kind: Arc<str>,
    /// The key that goes forward.
    go: ControlKey,
    simulation: Simulation,
}

impl Bench {
    /// `None` if the kind is not controlled.
    pub fn new(stage: &Stage, kind: &str, tick_rate: f32) -> Option<Self> {
        let own = stage.kinds.named(kind).ok()?.1;
        let (kind, jumps) = (own.name.clone(), own.get::<Control>()?.jumps());
        let mut stage = Stage { goal: None, idle: Vec::new(), ..stage.clone() };
        stage.arena = Arena {
            edges: if jumps { Edges::Bounce } else { Edges::Open },
            ..Arena::empty(Vec2::splat(1e6), Vec2::splat(1e6))
        };

        let tried = stage.kinds.named_mut(&kind).ok()?;
        let pull =
            tried.get::<Gravity>().filter(|_| jumps).map(|gravity| Gravity(Vec2::NEG_Y * gravity.0.length()));
        ["gravity", "wander", "seek", "flee", "flock"].iter().for_each(|part| tried.detach(part));
        pull.into_iter().for_each(|pull| _ = tried.attach(&pull));

        let mut script = Script::default();
        script.push(
            0,
            Action::Spawn(Spawn::new(kind.clone(), 1, Place::At(own.shape().half_size() + Vec2::X))),
        );
        let go = if jumps { ControlKey::Right } else { ControlKey::Forward };
        Some(Self {
            setup: Setup { seed: 0, tick_rate, stage, script },
            kind,
            go,
            simulation: Simulation::blank(),
        })
    }

    fn dt(&self) -> f32 {
        1.0 / self.setup.tick_rate
    }

    fn ticks(&self) -> std::ops::Range<u32> {
        0..(PATIENCE * self.setup.tick_rate) as u32
    }

    fn state(&mut self) -> (Vec2, Vec2) {
        let world = &mut self.simulation.world;
        world
            .query::<(&Position, &Velocity)>()
            .single(world)
            .map_or(default(), |(position, velocity)| (position.0, velocity.0))
    }

    /// Steps with these keys down, and returns the position and velocity.
    fn step(&mut self, keys: &[ControlKey]) -> (Vec2, Vec2) {
        self.simulation.world.insert_resource(Controls::holding(keys.iter().copied()));
        self.simulation.step();
        self.state()
    }

    /// `None` if the figure does not exist, as when a coasting body never stops.
    pub fn measure(&mut self, figure: Figure) -> Option<f32> {
        self.setup.install(&mut self.simulation.world);
        door::arrive(&mut self.simulation.world);
        match figure {
            Figure::TimeToTopSpeed => self.run_up(),
            Figure::StoppingDistance => self.run_up().and_then(|_| self.stop()),
            Figure::TurningCircle => self.run_up().and_then(|_| self.circle()),
            Figure::JumpHeight => self.jump(&[ControlKey::Jump]).map(|(height, ..)| height),
            Figure::AirTime => self.jump(&[ControlKey::Jump]).map(|(_, time, _)| time),
            Figure::JumpLength => {
                self.run_up().and_then(|_| self.jump(&[ControlKey::Jump, self.go])).map(|(.., length)| length)
            }
        }
    }

    fn run_up(&mut self) -> Option<f32> {
        let (mut speed, mut gains) = (0.0, [0.0_f32; 2]);
        for tick in self.ticks() {
            let gain = self.step(&[self.go]).1.length() - speed;
            speed += gain;
            if gain <= 1e-4 * speed {
                // The last tick that gained was only partly needed. One tick alone is "instant".
                return Some(if tick < 2 {
                    0.0
                } else {
                    ((tick - 1) as f32 + (gains[1] / gains[0]).min(1.0)) * self.dt()
                });
            }
            gains = [gains[1], gain];
        }
        None
    }

    fn stop(&mut self) -> Option<f32> {
        let (start, mut last) = self.state();
        for _ in self.ticks() {
            let (position, velocity) = self.step(&[]);
            if velocity.length() < 0.01 {
                return Some(position.distance(start));
            } else if velocity == last {
                return None;
            }
            last = velocity;
        }
        None
    }

    /// The width of the third full turn, by which time a sluggish body has settled into it.
    fn circle(&mut self) -> Option<f32> {
        let turn_rate = self.setup.stage.kinds.named(&self.kind).ok()?.1.get::<Control>()?.turn_rate;
        let lap =
            Some((360.0 / turn_rate / self.dt()).ceil() as u32).filter(|lap| self.ticks().contains(lap))?;
        let path: Vec<Vec2> = (0..3 * lap)
            .map(|_| self.step(&[ControlKey::Forward, ControlKey::Left]).0)
            .skip(2 * lap as usize)
            .collect();
        let bounds = path.iter().fold(Rect::EMPTY, |bounds, point| bounds.union_point(*point));
        Some(bounds.size().element_sum() / 2.0)
    }

    /// The height, time and length of a held jump.
    fn jump(&mut self, keys: &[ControlKey]) -> Option<(f32, f32, f32)> {
        let kind = self.setup.stage.kinds.named(&self.kind).ok()?.1;
        let gravity = kind.get::<Gravity>()?.0.length();
        let (start, mut top) = (self.state().0, 0.0);
        for tick in self.ticks() {
            let (position, velocity) = self.step(keys);
            let contacts = self.simulation.world.resource::<Messages<WallContact>>();
            if let Some(landing) = contacts.iter_current_update_messages().next() {
                return Some((top, tick as f32 * self.dt() + landing.time, landing.point.x - start.x));
            } else if position.y <= start.y {
                return None;
            } else if velocity.y > 0.0 || top == 0.0 {
                top = position.y - start.y + velocity.y * velocity.y / (2.0 * gravity);
            }
        }
        None
    }

    /// The edit that makes `figure` come out at `wanted`. `down` is the way that the kind falls.
    pub fn solve(&mut self, figure: Figure, wanted: f32, down: Vec2) -> Result<Action, String> {
        let (name, unit, key) = figure.about();
        let address = Address::Part(Owner::Kind(self.kind.clone()), key);
        let edit = |amount: f32, down: Vec2| {
            Action::Set(
                address.clone(),
                if key == "gravity" { Value::Pair(down * amount) } else { Value::Number(amount) },
            )
        };
        if wanted == 0.0 && matches!(figure, Figure::TimeToTopSpeed | Figure::StoppingDistance) {
            let edit = Action::Set(address.clone(), Value::None);
            if self.setup.stage.perform(&edit).is_ok() && self.measure(figure).is_some_and(|got| got < 0.01) {
                return Ok(edit);
            }
        }
        let grows = matches!(figure, Figure::JumpHeight | Figure::JumpLength);
        // Past half a turn a tick, a faster turn looks like a slower one.
        let (mut low, mut high) =
            (0.1_f32, if figure == Figure::TurningCircle { 90.0 * self.setup.tick_rate } else { 1e6 });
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
            *(if (got < wanted) == grows { &mut low } else { &mut high }) = amount;
        }
        match best {
            Some((amount, got)) if (got - wanted).abs() <= 0.01 * wanted => Ok(edit(amount, down)),
            Some((_, got)) => {
                Err(format!("no `{key}` gives a {name} of {wanted} {unit}; the nearest is {got:.3} {unit}"))
            }
            None => Err(format!(
                "the {name} cannot be measured; give the kind some speed, and gravity if it jumps"
            )),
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
        SceneFile::parse(&format!("[kind.a]\n{kind}")).unwrap().setup.stage
    }

    const JUMPER: &str = "gravity = 1800\ncontrol = { scheme = 'platformer', speed = 200, accel = 900, brake = 500, jump_height = 100 }";
    const TANK: &str = "control = { scheme = 'tank', speed = 200, turn_rate = 90 }";

    #[test]
    fn measured_figures_match_their_formulas() {
        for (kind, figure, formula) in [
            (JUMPER, Figure::TimeToTopSpeed, 200.0 / 900.0),
            (JUMPER, Figure::StoppingDistance, 40.0),
            (JUMPER, Figure::JumpHeight, 100.0),
            (JUMPER, Figure::AirTime, 2.0 / 3.0),
            (JUMPER, Figure::JumpLength, 400.0 / 3.0),
            (TANK, Figure::TurningCircle, 800.0 / std::f32::consts::PI),
        ] {
            let got = Bench::new(&stage(kind), "a", 60.0).unwrap().measure(figure).unwrap();
            assert!((got / formula - 1.0).abs() < 0.002, "{figure:?}: {got}, not {formula}");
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
            for figure in Figure::all_for(original.kinds.named("a").unwrap().1.get().unwrap()) {
                let wanted = if figure.about().1 == "s" { 0.45 } else { 73.0 };
                let mut tuned = original.clone();
                tuned
                    .perform(
                        &Bench::new(&original, "a", rate)
                            .unwrap()
                            .solve(figure, wanted, Vec2::NEG_Y)
                            .unwrap(),
                    )
                    .unwrap();
                let got = Bench::new(&tuned, "a", rate).unwrap().measure(figure).unwrap();
                assert!((got / wanted - 1.0).abs() <= 0.01, "{figure:?} of {kind}: {got}");
            }
        }
    }

    #[test]
    fn a_figure_out_of_reach_is_refused_with_the_nearest() {
        let error = Bench::new(&stage(JUMPER), "a", 60.0)
            .unwrap()
            .solve(Figure::AirTime, 500.0, Vec2::NEG_Y)
            .unwrap_err();
        assert!(error.contains("the nearest is"), "{error}");
    }
}
