//! Which tool the mouse is.

use bevy::prelude::*;

use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::{SceneOpened, SidePanel, Tab, TabKind, reset};
use crate::editor::tuning::KINDS_TAB;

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
        match chosen {
            Self::Build => panel.open_tab = Some(LEVEL_TAB),
            Self::Place => panel.open_tab = Some(KINDS_TAB),
            Self::Select | Self::Walls => {}
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click a body to inspect, drag to move, right-drag to sling",
            Self::Place => {
                "Click to place one of the chosen kind. Shift puts it in the middle of a cell"
            }
            Self::Walls => "Drag to paint walls, right-drag to erase. Shift fills a rectangle",
            Self::Build => "Draw and reshape slopes, platforms, zones, routes and the goal",
        }
    }
}
