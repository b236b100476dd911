//! The places in the window where features add their widgets.
//!
//! A widget is a system whose first parameter is `InMut<Ui>`. The layout runs it wherever its slot
//! is, after the widgets that were added to that slot before it.

use bevy::ecs::system::{RegisteredSystemError, SystemId};
use bevy::prelude::*;
use bevy_egui::egui::Ui;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// The first row of the side panel, before the File menu.
    Title,
    FileMenu,
    /// The first row of the side panel, after the File menu.
    TitleButtons,
    UnderTitle,
    /// The sliders and buttons that stay above the tabs.
    QuickControls,
    /// A tab is offered while it has a widget to show.
    Tab(Tab),
    /// The top of a tab, which does not scroll with the rest.
    TabHeader(Tab),
    /// The foot of the side panel, with the notices.
    Status,
    /// The row above the arena, from the left.
    Toolbar,
    /// Takes the place of `Toolbar` in play-only.
    PlayOnlyToolbar,
    /// The row above the arena, from the right.
    ToolbarRight,
    /// The space that is left in the middle of the toolbar.
    ToolbarHint,
    UnderToolbar,
    /// All that the panels have left. A widget here adds a panel of its own, beside the arena.
    AroundArena,
    BottomBar,
    /// The inside of the open dialog.
    Dialog,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Tab {
    pub name: &'static str,
    /// Tabs are sorted by this number, from the left.
    pub position: u8,
    pub kind: TabKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TabKind {
    Plain,
    /// The tab that is open whenever no other is.
    Home,
    /// A panel of this width to the right of the arena. It is a tab only in a narrow window.
    Detail(f32),
}

struct Widget {
    slot: Slot,
    condition: SystemId<(), bool>,
    system: SystemId<InMut<'static, Ui>>,
}

#[derive(Resource, Default)]
struct Widgets(Vec<Widget>);

pub trait AddWidget {
    fn add_widget<M>(
        &mut self,
        slot: Slot,
        widget: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static,
    ) -> &mut Self {
        self.add_widget_if(slot, widget, || true)
    }

    /// Adds a widget that is shown only while a run condition holds.
    fn add_widget_if<M, C>(
        &mut self,
        slot: Slot,
        widget: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static,
        condition: impl SystemCondition<C> + 'static,
    ) -> &mut Self;
}

impl AddWidget for App {
    fn add_widget_if<M, C>(
        &mut self,
        slot: Slot,
        widget: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static,
        condition: impl SystemCondition<C> + 'static,
    ) -> &mut Self {
        let world = self.world_mut();
        let widget = Widget {
            slot,
            condition: world.register_system(condition),
            system: world.register_system(widget),
        };
        world.get_resource_or_init::<Widgets>().0.push(widget);
        self
    }
}

/// The widgets in the wanted slots whose conditions hold.
fn shown(
    world: &mut World,
    is_wanted: impl Fn(Slot) -> bool,
) -> Vec<(Slot, SystemId<InMut<'static, Ui>>)> {
    world.resource_scope(|world, widgets: Mut<Widgets>| {
        let wanted = widgets.0.iter().filter(|widget| is_wanted(widget.slot));
        wanted
            .filter(|widget| world.run_system(widget.condition).unwrap_or(false))
            .map(|widget| (widget.slot, widget.system))
            .collect()
    })
}

pub fn is_empty(world: &mut World, slot: Slot) -> bool {
    shown(world, |own| own == slot).is_empty()
}

/// The tabs that have something to show, from the left.
pub fn tabs(world: &mut World) -> Vec<Tab> {
    let mut tabs = Vec::new();
    for (slot, _) in shown(world, |slot| matches!(slot, Slot::Tab(_))) {
        if let Slot::Tab(tab) = slot {
            tabs.push(tab);
        }
    }
    tabs.sort_by_cached_key(|tab| tab.position);
    tabs.dedup();
    tabs
}

pub fn show(ui: &mut Ui, world: &mut World, slot: Slot) {
    for (_, system) in shown(world, |own| own == slot) {
        match world.run_system_with(system, ui) {
            // As in a schedule, a widget is skipped when its `Single` finds nothing.
            Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
            Err(error) => panic!("a widget cannot run: {error}"),
        }
    }
}
