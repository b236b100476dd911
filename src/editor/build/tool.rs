//! Which tool the mouse is.

use bevy::prelude::*;

use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::{SceneOpened, SidePanel, Tab, TabKind, reset};

pub const LEVEL_TAB: Tab = Tab {
    name: "Level",
    position: 20,
    kind: TabKind::Plain,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .add_observer(reset::<SceneOpened, Tool>);
    for (chosen, key, job) in [
        (Tool::Select, KeyCode::Digit1, "Select tool"),
        (Tool::Place, KeyCode::Digit2, "Place tool"),
        (Tool::Walls, KeyCode::Digit3, "Walls tool"),
        (Tool::Build, KeyCode::Digit4, "Build tool"),
    ] {
        let choose = move |mut tool: ResMut<Tool>, mut panel: ResMut<SidePanel>| {
            tool.choose(chosen, &mut panel);
        };
        app.add_shortcut(Shortcut::key(key, job), choose);
    }
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Place,
    Walls,
    Build,
}

impl Tool {
    /// Also opens the tab that goes with the tool.
    pub fn choose(&mut self, chosen: Self, panel: &mut SidePanel) {
        *self = chosen;
        if chosen == Self::Build {
            panel.open_tab = Some(LEVEL_TAB);
        }
    }

    pub fn hint(self, is_touched: bool) -> &'static str {
        match self {
            Self::Select if is_touched => "Tap a body to inspect it, or drag it",
            Self::Select => "Click a body to inspect it, drag to move it, right-drag to sling it",
            Self::Place if is_touched => "Choose something, and tap where it goes",
            Self::Place => "Choose something, and click where it goes",
            Self::Walls if is_touched => "Drag over the tiles",
            Self::Walls => "Drag to paint walls, right-drag to erase. Shift fills a rectangle",
            Self::Build => "Draw slopes, platforms, spikes, the exit and more",
        }
    }
}
