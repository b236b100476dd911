//! Which node of a scene is the player.

use super::text::script::SCHEME_KEY;
use super::tree::{Node, Tree};
use crate::import::roles::naming_conventions::{has_word, start_rank};

/// What tells that a body is the player, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlayerSign {
    Exported,
    Name,
    Camera,
}

pub fn is_actor(node: &Node) -> bool {
    matches!(node.class(), "CharacterBody2D" | "RigidBody2D")
}

pub fn find_player(tree: &Tree) -> Option<(PlayerSign, usize)> {
    let actors = tree.indices().filter(|index| is_actor(&tree.nodes[*index]));
    actors
        .filter_map(|index| Some((sign_of(tree, index)?, index)))
        .min()
}

fn sign_of(tree: &Tree, index: usize) -> Option<PlayerSign> {
    let node = &tree.nodes[index];
    let is_player = |name: &str| {
        start_rank(name).is_some() || has_word(name, "player") && !has_word(name, "bullet shot")
    };
    // A body is often wrapped in a plain node that has the name.
    let wrapper = node.parent.filter(|parent| *parent > 0);
    let wrapper = wrapper.and_then(|parent| tree.nodes[parent].scene.as_deref());
    let names = [&*node.name, node.goes_by()].into_iter().chain(wrapper);
    // `CharacterBody2D` is what Godot calls any new one.
    let names = names.chain(node.script_name()).chain(node.groups());
    let mut names = names.filter(|name| !name.starts_with(node.class()));
    let mut children = node.children.values().map(|child| &tree.nodes[*child]);
    if node.record.get(SCHEME_KEY).is_some() {
        Some(PlayerSign::Exported)
    } else if names.any(is_player) {
        Some(PlayerSign::Name)
    } else {
        let has_camera = children.any(|child| child.class() == "Camera2D");
        has_camera.then_some(PlayerSign::Camera)
    }
}
