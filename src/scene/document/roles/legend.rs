//! Giving a name its role: the legend's entry, and any kind and rule that the role needs.

use std::sync::Arc;

use bevy::prelude::*;

use super::guesses::START;
use super::player::player_of;
use crate::import::roles::{LegendEntry, Meaning, Role};
use crate::scene::document::Document;
use crate::scene::document::script::all_kinds;
use crate::sim::body::{Shape, Tint};
use crate::sim::replay::{Element, ElementId, ElementType, Place};
use crate::sim::rules::{Effect, Rule};
use crate::sim::steering::Patrol;
use crate::sim::terrain::TerrainShape;

/// Units a second. It throws the player about twice as high as its jump.
const SPRING_SPEED: f32 = 30.0;

impl Document {
    /// An entry that has this role already keeps its hit box and its path.
    pub(super) fn give_role(&mut self, name: &str, role: Role) {
        let meaning = role.meaning();
        if self
            .legend
            .get(name)
            .is_none_or(|entry| entry.meaning != meaning)
        {
            self.legend.insert(name.to_owned(), meaning.into());
        }
        self.provide_for(role);
    }

    /// Adds the kind and the rule that a role needs, unless the scene has them.
    pub(super) fn provide_for(&mut self, role: Role) {
        let meaning = role.meaning();
        if let Meaning::Spawn(kind) = &meaning
            && self.kinds.id_of(kind).is_none()
        {
            self.add_kind(kind, role);
        }
        if let Meaning::Zone(touched) | Meaning::Spawn(touched) = &meaning {
            let effect = match role {
                Role::Pickup => Effect::Collect,
                Role::Checkpoint => Effect::Checkpoint,
                Role::Exit => Effect::Win,
                Role::Switch => Effect::Open,
                Role::Spring => Effect::Launch,
                _ => Effect::Respawn,
            };
            self.ensure_rule(touched, effect);
        }
    }

    fn add_kind(&mut self, name: &Arc<str>, role: Role) {
        let kind = all_kinds(&self.kinds, self.level.script.iter()).next_id();
        if self.kinds.add(kind, name, None).is_err() {
            return;
        }
        let ball = Shape::circle(self.length(0.25));
        let block = Shape::upright_box(Vec2::new(self.length(0.625), self.length(0.5)));
        let (shape, color) = match role {
            Role::Pickup => (ball, [0xe6, 0xb4, 0x22]),
            Role::Flyer => (ball, [0xcc, 0x79, 0xa7]),
            _ => (block, [0xd5, 0x5e, 0x00]),
        };
        self.give(kind, shape);
        self.give(kind, Tint(color));
        self.set_falling(kind, role == Role::Enemy && self.is_side_view());
        if role != Role::Pickup {
            self.give(
                kind,
                Patrol {
                    speed: self.length(1.5),
                    pace: true,
                    ..default()
                },
            );
        }
    }

    /// Gives a name another role, for the whole game, and clears up after the one that it had.
    pub(in crate::scene::document) fn change_role(&mut self, name: &str, role: Role) {
        let survey = self.survey();
        let features = survey.rows.iter().map(|row| &row.feature);
        let (own, others): (Vec<_>, Vec<_>) = features.partition(|feature| feature.name == name);
        for feature in own
            .iter()
            .filter(|feature| feature.meaning != role.meaning())
        {
            if let Meaning::Zone(zone) = &feature.meaning {
                let drawn = self.level.arena.shapes.zones();
                // A level that is not open may have such a zone drawn in it.
                let is_elsewhere = self.game.has_levels
                    || others.iter().any(|other| other.meaning == feature.meaning)
                    || drawn
                        .values()
                        .filter_map(TerrainShape::as_zone)
                        .any(|other| other.name() == &**zone);
                if !is_elsewhere {
                    self.remove_rules_on(zone);
                }
            }
        }
        if role == Role::Start {
            self.level.start = None;
            self.place_player(Place::Start);
            for other in others
                .iter()
                .filter(|other| other.role() == Some(Role::Start))
            {
                self.give_role(&other.name, Role::Nothing);
                self.settle_guess(&other.name);
            }
        }
        // The map may now mark no start, or one in a wall.
        if !self.game.has_levels {
            self.list_as_guess(START);
        }
        self.level.legend.shift_remove(name);
        self.give_role(name, role);
        self.settle_guess(name);
        if role == Role::Exit {
            self.prefer_exit();
        }
    }

    pub(in crate::scene::document) fn state_entry(&mut self, name: &str, entry: LegendEntry) {
        self.legend.insert(name.to_owned(), entry);
        self.settle_guess(name);
    }

    pub(super) fn remove_rules_on(&mut self, touched: &str) {
        Arc::make_mut(&mut self.rules.0).retain(|_, rule| &*rule.touches != touched);
    }

    pub(super) fn ensure_rule(&mut self, touched: &str, then: Effect) {
        if self.rules.0.values().all(|rule| &*rule.touches != touched) {
            self.add_rule(Rule {
                touches: touched.into(),
                then,
                ..default()
            });
        }
    }

    /// The rule is about the player.
    pub(super) fn add_rule(&mut self, mut rule: Rule) {
        let Some((player, _)) = player_of(&self.kinds) else {
            return;
        };
        rule.when = self.kinds.name_of(player);
        match rule.then {
            Effect::Open => rule.wall = Role::Door.word().into(),
            Effect::Launch => rule.velocity = Vec2::Y * self.length(SPRING_SPEED),
            _ => {}
        }
        self.add_elements([Element::Rule(rule)]);
    }

    /// Adds walls, zones or rules, under ids that nothing has at any tick.
    pub(in crate::scene::document) fn add_elements(
        &mut self,
        elements: impl IntoIterator<Item = Element>,
    ) {
        let mut stage = self.stage();
        let later = self
            .level
            .script
            .iter()
            .filter_map(|entry| entry.action.element());
        let mut next_ids = [0; ElementType::ALL.len()];
        for ElementId(element_type, id) in stage.element_ids().chain(later) {
            let next = &mut next_ids[element_type as usize];
            *next = (id + 1).max(*next);
        }
        for element in elements {
            let next = &mut next_ids[element.element_type() as usize];
            stage.put_element(*next, element);
            *next += 1;
        }
        self.set_stage(stage);
    }
}
