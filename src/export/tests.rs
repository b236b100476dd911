//! A move that is added to wanderlab fails here until it is exported.

use std::collections::BTreeSet;

use super::script::{FROM_ABOVE, PLATFORMER, SHARED};
use super::variables::GROUPS;
use crate::import::godot::text::script::{SCRIPTED, variable_name};
use crate::sim::simulation::built_in_registry;

#[test]
fn every_behaviour_is_exported_or_is_no_move() {
    let no_moves = "shape color sprite camera juice friction solid wander seek flee flock patrol";
    let unexported = built_in_registry()
        .behaviours()
        .filter(|own| !SCRIPTED.contains(own));
    assert_eq!(
        unexported.map(|own| own.name).collect::<BTreeSet<_>>(),
        no_moves.split(' ').collect()
    );
}

#[test]
fn every_parameter_of_a_move_is_in_a_group_and_acts_in_a_template() {
    let grouped = GROUPS.iter().flat_map(|(_, keys)| keys.split(' '));
    let grouped: BTreeSet<&str> = grouped.map(|key| key.trim_start_matches('*')).collect();
    let mut keys: BTreeSet<&str> = SCRIPTED.iter().flat_map(|own| own.keys()).collect();
    keys.retain(|key| !["control.scheme", "control.player"].contains(key));
    assert_eq!(keys, grouped);

    let lines = [PLATFORMER, FROM_ABOVE, SHARED]
        .into_iter()
        .flat_map(str::lines);
    let code = lines.filter(|line| !line.trim_start().starts_with('#'));
    let words = code.flat_map(|line| line.split(|own: char| !own.is_alphanumeric() && own != '_'));
    let words: BTreeSet<&str> = words.collect();
    keys.retain(|key| !words.contains(&*variable_name(key)));
    assert!(keys.is_empty(), "{keys:?}");
}
