//! The panel for the selected body, which is live and can be edited.

use bevy::prelude::*;
use bevy_egui::egui::{CollapsingHeader, Label, RichText, Ui};

use super::tuner::Tuning;
use super::{plots, tables};
use crate::editor::playback;
use crate::editor::shell::{AddWidget, SceneOpened, SidePanel, Slot, Tab, TabKind};
use crate::editor::viewport::{Bodies, Viewer};
use crate::render::palette;
use crate::scene::document::settings::Overlay;
use crate::sim::body::{BodyId, BodyIndex, KindId};
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Owner, Stage};
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::timeline::report::{BodyReport, Quantity};
use crate::widgets::{Tuner, behaviours, params};

/// As a tab, it takes no room from the arena.
const BODY_TAB: Tab = Tab {
    name: "Body",
    position: 50,
    kind: TabKind::Plain,
};
/// A lesson's question must stay in view, so there the body gets a panel of its own.
const BODY_PANEL: Tab = Tab {
    kind: TabKind::Detail(300.0),
    ..BODY_TAB
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Inspector>()
        .add_systems(Update, open_tab_for_new_selection)
        .add_observer(reset);
    for tab in [BODY_TAB, BODY_PANEL] {
        let is_here = move |timeline: Res<Timeline>| tab_for(&timeline) == tab;
        app.add_widget(Slot::TabHeader(tab), show_title)
            .add_widget_if(Slot::Tab(tab), show_inspector, is_shown.and_then(is_here));
    }
}

fn tab_for(timeline: &Timeline) -> Tab {
    match timeline.document().lesson {
        Some(_) => BODY_PANEL,
        None => BODY_TAB,
    }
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
    /// The tab to go back to when nothing is selected any more.
    tab_before: Option<Tab>,
}

fn reset(_: On<SceneOpened>, mut inspector: ResMut<Inspector>, timeline: Res<Timeline>) {
    *inspector = Inspector::default();
    inspector.opened_for = timeline.document().view.select;
}

fn is_shown(inspector: Res<Inspector>, viewer: Res<Viewer>, index: Res<BodyIndex>) -> bool {
    !inspector.is_held_shut && viewer.view.select.is_some_and(|id| index.get(id).is_some())
}

fn open_tab_for_new_selection(
    mut inspector: ResMut<Inspector>,
    mut panel: ResMut<SidePanel>,
    viewer: Res<Viewer>,
    timeline: Res<Timeline>,
) {
    let selected = viewer.view.select;
    let tab = tab_for(&timeline);
    let is_docked = tab == BODY_PANEL && panel.docks_detail;
    if inspector.opened_for == selected || inspector.is_held_shut || is_docked {
        return;
    }
    inspector.opened_for = selected;
    if selected.is_none() {
        let before = inspector.tab_before.take();
        // The panel may have closed the tab already, because it has nothing to show.
        if panel
            .open_tab
            .is_none_or(|open| open == tab || open.kind == TabKind::Home)
        {
            panel.open_tab = before;
        }
    } else if panel.open_tab != Some(tab) {
        inspector.tab_before = panel.open_tab.replace(tab);
    }
}

fn show_title(
    InMut(ui): InMut<Ui>,
    mut viewer: ResMut<Viewer>,
    bodies: Bodies,
    stage: Res<Stage>,
    mut commands: Commands,
) {
    let Some(id) = viewer.view.select else { return };
    let Some(body) = bodies.get(id) else { return };
    let kind = body.get().and_then(|kind| stage.kinds.get(*kind).ok());
    let title = format!("Body {id} ({})", kind.map_or("", |kind| &kind.name));
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        params::from_the_right(ui, |ui| {
            if ui.button("Close").clicked() {
                viewer.view.select = None;
            }
            if ui.button("Remove").clicked() {
                playback::request_edit(&mut commands, Action::Remove(Owner::Body(id)));
                viewer.view.select = None;
            }
            let title = RichText::new(title)
                .size(15.0)
                .color(palette::of(body.get()));
            params::padded_label(ui, Label::new(title), ui.available_width());
        });
    });
    ui.separator();
}

fn show_inspector(
    InMut(ui): InMut<Ui>,
    mut inspector: ResMut<Inspector>,
    viewer: Res<Viewer>,
    bodies: Bodies,
    (timeline, clock): (Res<Timeline>, Res<Clock>),
    mut tuning: Tuning,
    mut commands: Commands,
) {
    let Some(id) = viewer.view.select else { return };
    let Some(body) = bodies.get(id) else { return };
    tuning.show(|tuner| motion(ui, tuner, &viewer, body));

    let measurements = |ui: &mut Ui| {
        let speed = body.get::<Velocity>().map_or(0.0, |own| own.0.length());
        let mut step = viewer.format_length(speed * clock.dt, " a tick");
        if let Some(error) = inspector.textbook_error {
            step += &format!(", {} off the textbook", viewer.format_length(error, ""));
        }
        ui.weak(step);
        let (unit, scale) = viewer.unit();
        let tick_rate = timeline.setup().tick_rate;
        if let Some(trace) = timeline.traces.of.get(&id)
            && let Some(report) = BodyReport::new(body, id, trace, tick_rate, (unit, scale.into()))
        {
            plots::show(ui, &mut commands, &report, &mut inspector.plotted);
            tables::show(ui, &mut commands, &report, viewer.shows(Overlay::Table));
        }
    };
    let document = timeline.document();
    let is_asked_for = document.lesson.is_some()
        || document.view.select.is_some()
        || viewer.shows(Overlay::Table)
        || viewer.shows(Overlay::Textbook);
    CollapsingHeader::new("Plots and tables")
        .id_salt(("plots", is_asked_for))
        .default_open(is_asked_for)
        .show_unindented(ui, measurements);
    ui.separator();

    ui.weak("Changes below are to this body alone.");
    tuning.show(|tuner| {
        let kind = body.get::<KindId>();
        let kind = kind.and_then(|kind| tuner.stage.kinds.get(*kind).ok());
        behaviours::show(
            ui,
            tuner,
            Owner::Body(id),
            |wanted| (wanted.get)(body),
            kind,
        );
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
        let mut edited = None;
        params::row(ui, name, help, |ui, _| {
            // A row is filled from the right.
            for axis in [1, 0] {
                if let (_, Some(new)) = tuner
                    .number_field(name, scales[axis])
                    .show(ui, values[axis])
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
