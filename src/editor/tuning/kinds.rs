//! The quick controls at the top of the panel, and the Kinds tab.

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, Ui};

use super::tuner::{TunerSettings, Tuning};
use crate::editor::shell::{AddWidget, SceneOpened, SidePanel, Slot, Tab, TabKind};
use crate::sim::body::KindId;
use crate::timeline::Timeline;
use crate::widgets::{KindsPanel, quick_controls};

const KINDS_TAB: Tab = Tab {
    name: "Kinds",
    position: 10,
    kind: TabKind::Plain,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<KindsTab>()
        .add_widget(Slot::QuickControls, show_quick_controls)
        .add_widget(Slot::TabHeader(KINDS_TAB), choose_and_spawn)
        .add_widget(Slot::Tab(KINDS_TAB), sliders)
        .add_observer(reset);
}

#[derive(Resource, Default)]
struct KindsTab(KindsPanel);

/// A scene that has no lesson and no quick controls opens on this tab.
fn reset(_: On<SceneOpened>, mut tab: ResMut<KindsTab>, mut commands: Commands) {
    *tab = KindsTab::default();
    commands.queue(|world: &mut World| {
        let timeline = world.resource::<Timeline>();
        if timeline.document().lesson.is_none() && timeline.quick_controls(world) == default() {
            world.resource_mut::<SidePanel>().open_tab = Some(KINDS_TAB);
        }
    });
}

fn show_quick_controls(InMut(ui): InMut<Ui>, mut tuning: Tuning, settings: Res<TunerSettings>) {
    tuning.show(|tuner| quick_controls::show(ui, tuner, &settings.quick_controls));
}

fn choose_and_spawn(
    InMut(ui): InMut<Ui>,
    mut tuning: Tuning,
    mut tab: ResMut<KindsTab>,
    settings: Res<TunerSettings>,
    kinds: Query<&KindId>,
) {
    tuning.show(|tuner| {
        let list = ScrollArea::vertical().id_salt("kinds").max_height(120.0);
        list.show(ui, |ui| tab.0.chooser(ui, tuner, &settings.quick_controls));
        let count = |kind: KindId| kinds.iter().filter(|own| **own == kind).count();
        tab.0.spawner(ui, tuner, count);
    });
    tab.0.search_box(ui);
    ui.separator();
}

fn sliders(InMut(ui): InMut<Ui>, mut tuning: Tuning, tab: Res<KindsTab>) {
    tuning.show(|tuner| tab.0.sliders(ui, tuner));
}
