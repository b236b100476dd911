//! One body's past as numbers in the chosen unit, for plots, tables and CSV.

use bevy::prelude::*;

use super::trace::{Sample, Trace};
use crate::sim::body::Shape;
use crate::sim::collision::Solid;
use crate::sim::motion::Gravity;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Quantity {
    #[default]
    Position,
    Velocity,
    Energy,
}

/// Numbers about one body, in the chosen unit.
pub struct BodyReport<'a> {
    pub id: u32,
    pub trace: &'a Trace,
    pub unit: &'static str,
    scale: f64,
    pub tick_rate: f64,
    half_size: Vec2,
    pub gravity: Vec2,
    mass: f64,
}

/// A row of the table of contacts and apexes.
pub struct BodyEvent {
    pub seconds: f64,
    pub name: &'static str,
    /// x, the height of the body's underside or of the contact, and the speed into the wall.
    pub numbers: [f64; 3],
}

impl<'a> BodyReport<'a> {
    /// `scale` is how many of the `unit` a pixel is.
    pub fn new(
        body: EntityRef,
        id: u32,
        trace: &'a Trace,
        tick_rate: f32,
        (unit, scale): (&'static str, f64),
    ) -> Option<Self> {
        Some(Self {
            id,
            trace,
            unit,
            scale,
            tick_rate: tick_rate.into(),
            half_size: body.get::<Shape>()?.half_size(),
            gravity: body
                .get::<Gravity>()
                .map_or(Vec2::ZERO, |gravity| gravity.0),
            mass: body.get::<Solid>().map_or(1.0, |solid| solid.mass.into()),
        })
    }

    pub fn seconds(&self, sample: &Sample) -> f64 {
        f64::from(sample.tick) / self.tick_rate
    }

    /// The names of a quantity's lines, and their unit.
    pub fn lines(&self, quantity: Quantity) -> (&'static [&'static str], String) {
        match quantity {
            Quantity::Position => (&["x", "y"], self.unit.to_owned()),
            Quantity::Velocity => (&["vx", "vy"], format!("{}/s", self.unit)),
            Quantity::Energy => (
                &["kinetic", "potential", "total"],
                if self.unit == "m" { "J" } else { "kg px²/s²" }.to_owned(),
            ),
        }
    }

    pub fn values(&self, quantity: Quantity, sample: &Sample) -> [f64; 3] {
        let scaled = |vector: Vec2| vector.as_dvec2() * self.scale;
        match quantity {
            Quantity::Position => scaled(sample.position).extend(0.0).into(),
            Quantity::Velocity => scaled(sample.velocity).extend(0.0).into(),
            Quantity::Energy => {
                let kinetic = 0.5 * self.mass * scaled(sample.velocity).length_squared();
                let potential =
                    -self.mass * scaled(self.gravity).dot(scaled(sample.position - self.half_size));
                [kinetic, potential, kinetic + potential]
            }
        }
    }

    pub fn events(&self) -> Vec<BodyEvent> {
        let event = |seconds: f64, name: &'static str, at: Vec2, speed: f32| BodyEvent {
            seconds,
            name,
            numbers: [at.x, at.y, speed].map(|number| f64::from(number) * self.scale),
        };
        let contacts = self
            .trace
            .hits
            .iter()
            .map(|hit| event(hit.seconds, "contact", hit.contact.point, hit.contact.speed));
        let apexes = self.trace.apexes.iter().map(|apex| {
            event(
                apex.seconds,
                "apex",
                apex.position - self.half_size.with_x(0.0),
                0.0,
            )
        });
        let mut events: Vec<BodyEvent> = contacts.chain(apexes).collect();
        events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        events
    }

    pub fn samples_csv(&self, quantities: &[Quantity]) -> String {
        let mut text = "tick,time (s)".to_owned();
        for (names, unit) in quantities.iter().map(|quantity| self.lines(*quantity)) {
            text.extend(
                names
                    .iter()
                    .map(|name| format!(",{name} ({})", unit.replace('²', "^2"))),
            );
        }
        for sample in &self.trace.samples {
            text += &format!("\n{},{}", sample.tick, self.seconds(sample));
            for &quantity in quantities {
                text.extend(
                    self.values(quantity, sample)[..self.lines(quantity).0.len()]
                        .iter()
                        .map(|value| format!(",{}", *value as f32 + 0.0)),
                );
            }
        }
        text + "\n"
    }

    pub fn events_csv(&self) -> String {
        let unit = self.unit;
        let rows = self.events().into_iter().map(|event| {
            let [x, height, speed] = event.numbers.map(|number| number as f32 + 0.0);
            format!(
                "{},{},{x},{height},{speed}\n",
                event.seconds as f32, event.name
            )
        });
        format!("time (s),event,x ({unit}),height ({unit}),speed into the wall ({unit}/s)\n")
            + &rows.collect::<String>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;
    use crate::sim::simulation::Simulation;
    use crate::timeline::Timeline;

    #[test]
    fn the_exported_heights_shrink_by_restitution_squared() {
        let mut world = Simulation::empty().world;
        Timeline::open(&mut world, SceneFile::builtin("bounce"));
        let traces = world
            .resource::<Timeline>()
            .preview(&world, 0, 600)
            .trace(vec![0])
            .advance(|| true)
            .unwrap();
        let report = BodyReport::new(
            world.entity(crate::sim::body::find(&world, 0).unwrap()),
            0,
            &traces.of[&0],
            60.0,
            ("m", 0.01),
        )
        .unwrap();

        let csv = report.events_csv();
        let apexes = csv.lines().filter(|row| row.contains("apex"));
        let heights: Vec<f32> = apexes
            .map(|row| row.split(',').nth(3).unwrap().parse().unwrap())
            .collect();
        assert_eq!(heights.len(), 6);
        for (bounces, height) in (1..).zip(heights) {
            assert!(
                (height - 4.0 * 0.95_f32.powi(2 * bounces)).abs() < 1e-4,
                "{csv}"
            );
        }
        assert_eq!(
            report.samples_csv(&[Quantity::Energy]).lines().nth(1),
            Some("0,0,0,39.2,39.2")
        );
    }

    #[test]
    fn after_three_minutes_every_bounce_has_its_apex_and_nothing_follows_the_last() {
        for tick_rate in [10, 60, 240] {
            let mut world = Simulation::empty().world;
            let text = format!(
                "tick_rate = {tick_rate}\n{}",
                SceneFile::builtin("bounce").text().unwrap()
            );
            Timeline::open(&mut world, SceneFile::parse(&text).unwrap());
            let preview = world
                .resource::<Timeline>()
                .preview(&world, 0, 180 * tick_rate);
            let traces = preview.trace(vec![0, 2, 3]).advance(|| true).unwrap();
            for (id, restitution, least) in [(0, 0.95_f64, 95), (2, 0.8, 22), (3, 0.5, 7)] {
                let report = BodyReport::new(
                    world.entity(crate::sim::body::find(&world, id).unwrap()),
                    id,
                    &traces.of[&id],
                    tick_rate as f32,
                    ("px", 1.0),
                )
                .unwrap();
                let events = report.events();
                assert!(
                    events.len() > 2 * least,
                    "{} events of body {id} at {tick_rate}",
                    events.len()
                );
                for (bounces, pair) in (1..).zip(events.chunks_exact(2)) {
                    let context = format!("bounce {bounces} of body {id} at {tick_rate}");
                    assert_eq!(
                        [pair[0].name, pair[1].name],
                        ["contact", "apex"],
                        "{context}"
                    );
                    let wanted = 400.0 * restitution.powi(2 * bounces);
                    let height = pair[1].numbers[1];
                    assert!(
                        (height / wanted - 1.0).abs() < 0.01,
                        "{context}: {height}, not {wanted}"
                    );
                }
                assert_eq!(events.last().unwrap().name, "contact");
            }
        }
    }
}
