//! The panel for the selected body, which is live and can be edited.

use bevy::prelude::*;
use bevy_egui::egui::{CollapsingHeader, RichText, ScrollArea, Ui};

use super::tuner::Tuning;
use super::{plots, tables};
use crate::editor::shell::{AddWidget, SceneOpened, SidePanel, Slot, Tab, TabKind};
use crate::editor::viewport::{Bodies, Viewer};
use crate::render::palette;
use crate::scene::document::settings::Overlay;
use crate::sim::body::{BodyId, BodyIndex, KindId};
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Owner};
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::timeline::report::{BodyReport, Quantity};
use crate::widgets::{Tuner, behaviours, number, params};

const BODY_TAB: Tab = Tab {
    name: "Body",
    position: 50,
    kind: TabKind::Detail(300.0),
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Inspector>()
        .add_widget_if(Slot::Tab(BODY_TAB), show_inspector, is_shown)
        .add_systems(Update, open_tab_for_new_selection)
        .add_observer(reset);
}

#[derive(Resource, Default)]
pub struct Inspector {
    /// If it opened in the middle of a drag, the arena would shift under the pointer.
    pub is_held_shut: bool,
    /// How far the body is from where the textbook's formula puts it, in pixels.
    pub textbook_error: Option<f32>,
    plotted: Quantity,
    /// The body that the tab was last opened for.
    opened_for: Option<u32>,
}

fn reset(_: On<SceneOpened>, mut inspector: ResMut<Inspector>, timeline: Res<Timeline>) {
    *inspector = Inspector::default();
    inspector.opened_for = timeline.document().view.select;
}

fn is_shown(inspector: Res<Inspector>, viewer: Res<Viewer>, index: Res<BodyIndex>) -> bool {
    !inspector.is_held_shut && viewer.view.select.is_some_and(|id| index.get(id).is_some())
}

/// In a narrow window the inspector is a tab, which opens when a body is selected.
fn open_tab_for_new_selection(
    mut inspector: ResMut<Inspector>,
    mut panel: ResMut<SidePanel>,
    viewer: Res<Viewer>,
) {
    let selected = viewer.view.select;
    if selected.is_none() {
        inspector.opened_for = None;
    } else if inspector.opened_for != selected && !panel.docks_detail && !inspector.is_held_shut {
        inspector.opened_for = selected;
        panel.open_tab = Some(BODY_TAB);
    }
}

fn show_inspector(
    InMut(ui): InMut<Ui>,
    mut inspector: ResMut<Inspector>,
    mut viewer: ResMut<Viewer>,
    bodies: Bodies,
    (timeline, clock): (Res<Timeline>, Res<Clock>),
    mut tuning: Tuning,
    mut commands: Commands,
) {
    let Some(id) = viewer.view.select else { return };
    let Some(body) = bodies.get(id) else { return };
    let (unit, scale) = viewer.unit();
    let tick_rate = timeline.setup().tick_rate;
    let trace = timeline.traces.of.get(&id);
    let report =
        trace.and_then(|trace| BodyReport::new(body, id, trace, tick_rate, (unit, scale.into())));
    tuning.show(|tuner| {
        let kind = body.get::<KindId>();
        let kind = kind.and_then(|kind| tuner.stage.kinds.get(*kind).ok());
        let title = format!("Body {id} ({})", kind.map_or("", |kind| &kind.name));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let color = palette::of(body.get());
            ui.label(RichText::new(title).size(15.0).color(color));
            params::from_the_right(ui, |ui| {
                if ui.button("Close").clicked() {
                    viewer.view.select = None;
                }
                if ui.button("Remove").clicked() {
                    tuner.output.actions.push(Action::Remove(Owner::Body(id)));
                }
            });
        });
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            motion(ui, tuner, &viewer, body);
            let speed = body.get::<Velocity>().map_or(0.0, |own| own.0.length());
            let mut step = viewer.format_length(speed * clock.dt, " a tick");
            if let Some(error) = inspector.textbook_error {
                step += &format!(", {} off the textbook", viewer.format_length(error, ""));
            }
            ui.weak(step);
            ui.separator();
            if let Some(report) = &report {
                plots::show(ui, &mut commands, report, &mut inspector.plotted);
                tables::show(ui, &mut commands, report, viewer.shows(Overlay::Table));
            }
            ui.separator();
            let header = CollapsingHeader::new("Components of this body alone").default_open(true);
            header.show_unindented(ui, |ui| {
                behaviours::show(
                    ui,
                    tuner,
                    Owner::Body(id),
                    |wanted| (wanted.get)(body),
                    kind,
                );
            });
        });
    });
}

/// The fields for the body's position and velocity.
fn motion(ui: &mut Ui, tuner: &mut Tuner, viewer: &Viewer, body: EntityRef) {
    let Ok((id, &Position(position), &Velocity(velocity), heading)) =
        body.get_components::<(&BodyId, &Position, &Velocity, &Heading)>()
    else {
        return;
    };
    let (unit, scale) = viewer.unit();
    let most = MAX_MAGNITUDE * scale;
    let length = Scale::new(unit, 0.0, 300.0 * scale).limit(-most, most);
    let speed = Scale {
        unit: if unit == "m" { "m/s" } else { "px/s" },
        ..length
    };
    let mut pair = |name: &str, help: &str, values: Vec2, scales: [Scale; 2]| {
        let errors = &mut tuner.output.errors;
        let mut edited = None;
        params::row(ui, name, help, |ui, _| {
            // A row is filled from the right.
            for axis in [1, 0] {
                if let (_, Some(new)) = number::field(ui, name, values[axis], scales[axis], errors)
                {
                    edited.get_or_insert(values)[axis] = new;
                }
            }
        });
        edited
    };
    let limit = Vec2::splat(MAX_MAGNITUDE);
    let in_pixels = |vector: Vec2| (vector / scale).clamp(-limit, limit);
    let at = pair("position", "x and y", position * scale, [length; 2]);
    let mut new_velocity = pair("velocity", "vx and vy", velocity * scale, [speed; 2]);
    let polar = Vec2::new(velocity.length() * scale, heading.0);
    let scales = [speed.limit(0.0, most), Scale::new("°", 0.0, 360.0).signed()];
    let mut new_heading = None;
    if let Some(polar) = pair("speed, angle", "The speed, and the heading.", polar, scales) {
        let heading = Heading::new(polar.y);
        new_velocity.get_or_insert(heading.direction() * polar.x);
        new_heading = Some(heading.0);
    }
    if at.is_some() || new_velocity.is_some() {
        tuner.output.actions.push(Action::Move {
            body: id.0,
            at: at.map(in_pixels),
            velocity: new_velocity.map(in_pixels),
            heading: new_heading,
        });
    }
}
