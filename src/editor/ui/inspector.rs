//! The right panel: one body, live and editable.

use bevy::prelude::*;
use bevy_egui::egui::{Align, CollapsingHeader, Layout, RichText, ScrollArea, Ui};

use super::{UiFrame, plots, tables};
use crate::editor::view::textbook;
use crate::render::palette;
use crate::sim::body::KindId;
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Owner};
use crate::sim::tick::Clock;
use crate::timeline::report::BodyReport;
use crate::widgets::{behaviours, number, params};

pub fn show(ui: &mut Ui, frame: &mut UiFrame, id: u32, entity: Entity) {
    let body = frame.world.entity(entity);
    let kind = body
        .get::<KindId>()
        .and_then(|kind| frame.tuner.stage.kinds.get(*kind).ok());
    let name = kind.map_or("", |kind| &kind.name);
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(format!("Body {id} ({name})"))
                .size(15.0)
                .color(palette::of(body.get())),
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Close").clicked() {
                frame.viewer.view.select = None;
            }
            if ui.button("Remove").clicked() {
                frame.edit(Action::Remove(Owner::Body(id)));
            }
        });
    });
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        motion(ui, frame, id, body);
        ui.separator();
        let (timeline, (unit, scale)) = (frame.timeline, frame.viewer.unit());
        if let Some(trace) = timeline.traces.of.get(&id)
            && let Some(report) = BodyReport::new(
                frame.world,
                id,
                trace,
                timeline.setup().tick_rate,
                (unit, scale.into()),
            )
        {
            plots::show(ui, frame, &report);
            tables::show(ui, frame, &report);
        }
        ui.separator();
        CollapsingHeader::new("Components of this body alone")
            .default_open(true)
            .show_unindented(ui, |ui| {
                behaviours::show(
                    ui,
                    &mut frame.tuner,
                    Owner::Body(id),
                    |wanted| (wanted.get)(body),
                    kind,
                );
            });
    });
}

fn motion(ui: &mut Ui, frame: &mut UiFrame, id: u32, body: EntityRef) {
    let Ok((&Position(position), &Velocity(velocity), &heading)) =
        body.get_components::<(&Position, &Velocity, &Heading)>()
    else {
        return;
    };
    let (unit, scale) = frame.viewer.unit();
    let most = MAX_MAGNITUDE * scale;
    let length = Scale::new(unit, 0.0, 300.0 * scale).limit(-most, most);
    let speed = Scale {
        unit: if unit == "m" { "m/s" } else { "px/s" },
        ..length
    };
    let mut two = |name: &str, help: &str, values: Vec2, scales: [Scale; 2]| {
        params::row(ui, name, help, |ui, _| {
            let [y, x] = [1, 0].map(|axis| {
                number::field(
                    ui,
                    name,
                    values[axis],
                    scales[axis],
                    &mut frame.tuner.output.errors,
                )
                .1
            });
            x.or(y)
                .map(|_| Vec2::new(x.unwrap_or(values.x), y.unwrap_or(values.y)))
        })
    };
    let bounded = |vector: Vec2| {
        (vector / scale).clamp(Vec2::splat(-MAX_MAGNITUDE), Vec2::splat(MAX_MAGNITUDE))
    };
    let at = two("position", "x and y", position * scale, [length; 2]).map(bounded);
    let thrown = two("velocity", "vx and vy", velocity * scale, [speed; 2]).map(bounded);
    let angle = Scale::new("°", 0.0, 360.0).signed();
    let polar = two(
        "speed, angle",
        "The speed, and the heading.",
        Vec2::new(velocity.length() * scale, heading.0),
        [speed.limit(0.0, most), angle],
    );

    let heading = polar.map(|polar| Heading::new(polar.y));
    let velocity = thrown.or(polar
        .zip(heading)
        .map(|(polar, heading)| bounded(heading.direction() * polar.x)));
    if at.or(velocity).is_some() {
        frame.edit(Action::Move {
            body: id,
            at,
            velocity,
            heading: heading.map(|heading| heading.0),
        });
    }
    let step = body
        .get::<Velocity>()
        .map_or(0.0, |velocity| velocity.0.length())
        * frame.world.resource::<Clock>().dt;
    let error = textbook::predict(frame.world, id).filter(|_| {
        frame
            .viewer
            .shows(crate::scene::settings::Overlay::Textbook)
    });
    let error = error.map_or(String::new(), |prediction| {
        format!(
            ", {} off the textbook",
            frame.viewer.measure(prediction.error, "")
        )
    });
    ui.weak(format!("{} a tick{error}", frame.viewer.measure(step, "")));
}
