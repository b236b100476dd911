//! What was understood of a level file, with a menu to change the meaning of each part.

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Grid, Label, RichText, Ui};

use crate::editor::document;
use crate::editor::shell::{AddWidget, SceneOpened, Slot, Tab, TabKind, WindowOptions};
use crate::editor::viewport::Viewer;
use crate::import::gameplay::{Feature, ImportReport, Levels};
use crate::import::roles::{Block, Meaning, Role};
use crate::render::palette::{INK, YELLOW};
use crate::scene::document::edits::Rebuild;
use crate::scene::document::roles::player_of;
use crate::scene::document::settings::Overlay;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;
use crate::widgets::params;

/// A map may have a name for each of thousands of objects.
const MAX_ROWS: usize = 200;

const MAP_TAB: Tab = Tab {
    name: "Map",
    position: 60,
    kind: TabKind::Detail(270.0),
};

pub fn plugin(app: &mut App) {
    app.init_resource::<LegendPanel>()
        .add_widget_if(Slot::Tab(MAP_TAB), show_legend, is_shown)
        .add_observer(open_for_new_map);
}

#[derive(Resource, Default)]
pub struct LegendPanel {
    pub is_open: bool,
}

fn open_for_new_map(
    _: On<SceneOpened>,
    mut panel: ResMut<LegendPanel>,
    timeline: Res<Timeline>,
    options: Res<WindowOptions>,
) {
    panel.is_open = timeline.scene().is_map_alone() && options.is_interactive();
}

fn is_shown(panel: Res<LegendPanel>, timeline: Res<Timeline>) -> bool {
    panel.is_open && timeline.document().level.report.is_some()
}

fn show_legend(
    InMut(ui): InMut<Ui>,
    mut panel: ResMut<LegendPanel>,
    mut viewer: ResMut<Viewer>,
    timeline: Res<Timeline>,
    stage: Res<Stage>,
    mut commands: Commands,
) {
    let Some(report) = &timeline.document().level.report else {
        return;
    };
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("How this level plays").strong().size(15.0));
        params::from_the_right(ui, |ui| {
            panel.is_open &= !ui.button("Close").clicked();
        });
    });
    ui.weak("A change restarts the run. Save keeps these choices.");
    ui.separator();
    if let Some(levels) = &report.levels
        && levels.names.len() > 1
    {
        level_menu(ui, &mut commands, levels);
    }
    if let Some((_, is_side_view)) = player_of(&stage.kinds) {
        ui.horizontal(|ui| {
            for (choice, name) in [(true, "side view"), (false, "from above")] {
                if ui.radio(choice == is_side_view, name).clicked() && choice != is_side_view {
                    document::rebuild(&mut commands, Rebuild::SideView(choice));
                }
            }
        });
    }
    let mut is_on = viewer.shows(Overlay::Collision);
    if ui.checkbox(&mut is_on, "show collision").changed() {
        viewer.set_overlay(Overlay::Collision, is_on);
    }
    ui.separator();
    if let Some((feature, role)) = features(ui, report) {
        document::rebuild(
            &mut commands,
            Rebuild::Role(feature.name.as_str().into(), role),
        );
        // The map may have no picture there, and then only an outline shows the change.
        use Role::{Hazard, Ice, Ladder, OneWay, Wall};
        if matches!(role, Wall | OneWay | Ice | Ladder | Hazard) {
            viewer.set_overlay(Overlay::Collision, true);
        }
    }
    if stage.arena.start.is_none() {
        ui.weak("The level marks no start. Choose one here, or put one down with the Build tool.");
    }
}

fn level_menu(ui: &mut Ui, commands: &mut Commands, levels: &Levels) {
    let names = &levels.names;
    let mut chosen = levels.chosen;
    ui.horizontal(|ui| {
        ui.label("level");
        ComboBox::from_id_salt("level")
            .width(ui.available_width())
            .truncate()
            .show_index(ui, &mut chosen, names.len(), |index| &names[index]);
    });
    if chosen != levels.chosen {
        document::rebuild(commands, Rebuild::Level(names[chosen].clone()));
    }
}

/// Returns the feature that the user has given a role to.
fn features<'a>(ui: &mut Ui, report: &'a ImportReport) -> Option<(&'a Feature, Role)> {
    let mut listed: Vec<&Feature> = report.features.iter().collect();
    listed.retain(|feature| !feature.name.is_empty());
    // What is known to be only decoration comes last.
    listed.sort_by_cached_key(|feature| {
        !feature.is_unexplained && feature.role() == Some(Role::Nothing) && !feature.is_from_legend
    });
    let mut chosen = None;
    let grid = Grid::new("features").num_columns(3).min_col_width(24.0);
    grid.show(ui, |ui| {
        for (row, &feature) in listed.iter().take(MAX_ROWS).enumerate() {
            feature_name(ui, feature);
            ui.weak(feature.count.to_string());
            let current = meaning_word(feature);
            let menu = ComboBox::from_id_salt(row).width(98.0).height(400.0);
            menu.truncate().selected_text(current).show_ui(ui, |ui| {
                for (role, word) in Role::ALL {
                    if ui.selectable_label(word == current, word).clicked() {
                        chosen = Some((feature, role));
                    }
                }
            });
            ui.end_row();
        }
    });
    if listed.len() > MAX_ROWS {
        ui.weak(format!("and {} more", listed.len() - MAX_ROWS));
    }
    chosen
}

/// A name whose meaning is in doubt is yellow, and has a question mark.
fn feature_name(ui: &mut Ui, feature: &Feature) {
    let doubt = match feature.guess {
        Some(role) if role != Role::Start => Some(format!("It looks like this: {}.", role.word())),
        _ if feature.is_unexplained => Some("Nothing is known about it.".to_owned()),
        _ => None,
    };
    ui.allocate_ui([105.0, 18.0].into(), |ui| {
        ui.set_min_width(105.0);
        let color = if doubt.is_some() { YELLOW } else { INK };
        let mark = if doubt.is_some() { "? " } else { "" };
        let name = RichText::new(format!("{mark}{}", feature.name)).color(color);
        let label = ui.add(Label::new(name).truncate());
        if let Some(doubt) = doubt {
            label.on_hover_text(doubt);
        }
    });
}

fn meaning_word(feature: &Feature) -> &str {
    match (Role::of(&feature.meaning), &feature.meaning) {
        _ if feature.guess == Some(Role::Start) => Role::Start.word(),
        (Some(role), _) => role.word(),
        (None, Meaning::Block(Block::Hidden)) => "placed by the scene",
        (None, Meaning::Block(block)) => block.word(),
        (None, Meaning::Zone(name) | Meaning::Spawn(name)) => name,
    }
}
