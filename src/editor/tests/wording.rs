//! The window speaks of the scene, and never in the syntax of its file.

use egui_kittest::kittest::NodeT;

use super::*;
use crate::scene::document::settings::View;
use crate::sim::params::DynParams;
use crate::sim::rules::Rule;
use crate::sim::rules::goal::Goal;
use crate::sim::simulation::built_in_registry;
use crate::sim::terrain::{Wall, Zone};

#[track_caller]
fn assert_plain(text: &str) {
    let is_path = |word: &str| {
        let mut parts = word.split('.');
        parts
            .next()
            .is_some_and(|first| first.starts_with(char::is_lowercase))
            && parts.any(|part| part.starts_with(char::is_alphanumeric))
    };
    assert!(
        !text.contains(['`', '_', '[', '{']) && !text.split(' ').any(is_path),
        "{text}"
    );
}

#[test]
fn every_setting_has_a_plain_label_and_a_plain_tooltip() {
    let components: Vec<_> = built_in_registry()
        .behaviours()
        .map(|own| (own.default)())
        .collect();
    let others: [&dyn DynParams; 5] = [
        &Rule::default(),
        &Goal::default(),
        &Wall::default(),
        &Zone::default(),
        &View::default(),
    ];
    for params in components
        .iter()
        .map(|own| &**own as &dyn DynParams)
        .chain(others)
    {
        for spec in params.specs() {
            assert_plain(&spec.full_label());
            assert_plain(&spec.tooltip());
            let is_drawn = ["rect", "polygon"].contains(&spec.key);
            assert!(is_drawn || spec.tooltip().ends_with('.'), "{}", spec.key);
        }
    }
}

#[test]
fn no_tab_or_notice_shows_file_syntax_or_timings_unasked() {
    for scene in ["platformer", "heist"] {
        let home = Home::with(SCENE);
        let mut session = home.builtin(scene);
        session.harness.set_size([1280.0, 3000.0].into());
        session.set_number(
            if scene == "heist" {
                "guard sight"
            } else {
                "dash distance"
            },
            "50",
        );
        session.click("Undo");
        assert!(
            session.shows("Undone: change player's dash distance")
                || session.shows("guard's seek sight")
        );
        for tab in ["Kinds", "Level", "World", "View"] {
            session.click(tab);
            for node in session.harness.root().children_recursive() {
                let node = node.accesskit_node();
                for text in node.label().into_iter().chain(node.value()) {
                    // The box for the scene's text shows it as it is written.
                    if node.role() != Role::MultilineTextInput {
                        assert_plain(&text);
                    }
                    assert!(!text.contains(" ms"), "{text}");
                }
            }
        }
    }
}

#[test]
fn a_platformers_jump_gravity_and_dash_are_in_view_without_scrolling() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("platformer");
    session.click("Kinds");
    let sliders = |label| {
        session
            .harness
            .query_all_by_role_and_label(Role::Slider, label)
    };
    let lowest = ["jump height", "gravity", "distance"]
        .map(|label| sliders(label).last().unwrap().rect().bottom());
    assert!(lowest.is_sorted() && lowest[2] < 680.0, "{lowest:?}");
    assert!(!session.has_slider("scale"));
}
