//! On macOS, the application menu's Quit ends the program at once. Its key is taken away here, so
//! that Cmd+Q arrives like any other chord, and the question about unsaved work is asked.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::NSApplication;
use objc2_foundation::NSString;

pub fn plugin(app: &mut App) {
    // The menu is there by the first frame.
    app.add_systems(Update, take_key_from_menu.run_if(run_once));
}

fn take_key_from_menu(_: NonSendMarker) {
    let bar =
        MainThreadMarker::new().and_then(|main| NSApplication::sharedApplication(main).mainMenu());
    let menus = bar
        .into_iter()
        .flat_map(|bar| bar.itemArray())
        .filter_map(|item| item.submenu());
    for item in menus
        .flat_map(|menu| menu.itemArray())
        .filter(|item| item.action() == Some(sel!(terminate:)))
    {
        item.setKeyEquivalent(&NSString::new());
    }
}
