//! The few sliders and spawn buttons that stand at the top of the panel: a scene's `[panel]` table.
//!
//! They name kinds by id, so they follow a rename, and come back with a kind when its removal is
//! undone.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::body::{KindDef, KindId, Kinds};
use crate::sim::character::Control;
use crate::sim::motion::{Gravity, Restitution};
use crate::sim::params::{ParamSpec, ParamType};
use crate::sim::steering::{Flock, Wander};

/// The most sliders, and the most spawn buttons, that a scene can choose.
pub const MAX_QUICK_CONTROLS: usize = 12;

const GUESSED_SLIDERS: usize = 4;
const GUESSED_BUTTONS: usize = 2;
/// The values that a newcomer most often wants to try, in that order.
const GUESSED_KEYS: [&str; 7] = [
    "control.speed",
    "control.jump_height",
    "gravity",
    "restitution",
    "wander.speed",
    "seek.speed",
    "patrol.speed",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QuickControls {
    pub sliders: Vec<QuickSlider>,
    pub buttons: Vec<SpawnButton>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QuickSlider {
    /// It shows the first of these values, and sets them all.
    pub sets: Vec<KindValue>,
    pub label: Option<String>,
    /// The slider's two ends, in place of the parameter's own.
    pub range: Option<Vec2>,
}

/// One parameter of one kind. The key is text, because it may belong to a game that is not running.
#[derive(Clone, Debug, PartialEq)]
pub struct KindValue {
    pub kind: KindId,
    pub key: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpawnButton {
    pub kind: KindId,
    pub count: u32,
}

/// Whether one slider can stand for this parameter.
pub fn can_slide(spec: &ParamSpec) -> bool {
    matches!(
        spec.param_type,
        ParamType::Number(_) | ParamType::Downward(_) | ParamType::Range(_)
    )
}

impl QuickControls {
    /// The controls for a scene that chooses none.
    pub fn guess(kinds: &Kinds) -> Self {
        let mut guessed = Self::default();
        for key in GUESSED_KEYS {
            if let Some((kind, _)) = kinds.iter().find(|(_, kind)| uses(kind, key)) {
                guessed.toggle_slider(KindValue {
                    kind,
                    key: key.into(),
                });
            }
        }
        guessed.sliders.truncate(GUESSED_SLIDERS);
        let buttons = kinds.iter().filter_map(|(id, kind)| {
            Some(SpawnButton {
                kind: id,
                count: crowd(kind)?,
            })
        });
        guessed.buttons.extend(buttons.take(GUESSED_BUTTONS));
        guessed
    }

    pub fn has_slider(&self, value: &KindValue) -> bool {
        self.sliders
            .iter()
            .any(|slider| slider.sets.contains(value))
    }

    /// Gives a value a slider, or takes it off the slider that it has.
    pub fn toggle_slider(&mut self, value: KindValue) {
        if self.has_slider(&value) {
            for slider in &mut self.sliders {
                slider.sets.retain(|own| *own != value);
            }
            self.sliders.retain(|slider| !slider.sets.is_empty());
        } else {
            self.sliders.push(QuickSlider {
                sets: vec![value],
                label: None,
                range: None,
            });
        }
    }

    pub fn toggle_button(&mut self, button: SpawnButton) {
        if self.buttons.contains(&button) {
            self.buttons.retain(|own| *own != button);
        } else {
            self.buttons.push(button);
        }
    }

    /// These controls, without those of kinds that are gone.
    pub fn among(&self, kinds: &Kinds) -> Self {
        let mut controls = self.clone();
        for slider in &mut controls.sliders {
            slider.sets.retain(|value| kinds.get(value.kind).is_ok());
        }
        controls.sliders.retain(|slider| !slider.sets.is_empty());
        controls
            .buttons
            .retain(|button| kinds.get(button.kind).is_ok());
        controls
    }
}

fn uses(kind: &KindDef, key: &str) -> bool {
    kind.behaviours()
        .any(|own| own.index_of(key).is_some_and(|index| own.applies(index)))
}

/// How many of a kind it is fun to add at once. Players, guards and coins are placed one by one
/// instead.
fn crowd(kind: &KindDef) -> Option<u32> {
    if kind.get::<Control>().is_some() {
        None
    } else if kind.get::<Wander>().is_some() || kind.get::<Flock>().is_some() {
        Some(100)
    } else if kind.get::<Gravity>().is_some() || kind.get::<Restitution>().is_some() {
        Some(10)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::scene::{SceneFile, builtin};
    use crate::sim::body::BodyId;
    use crate::sim::motion::Position;
    use crate::sim::replay::{self, Action, Address, Owner};
    use crate::sim::simulation::{Simulation, built_in_registry};

    #[test]
    fn every_built_in_scene_chooses_its_own_sliders_and_each_has_a_value() {
        let blanks = builtin::BLANKS.into_iter().map(|(_, text)| text);
        for text in builtin::all().map(|scene| scene.text).chain(blanks) {
            let scene = SceneFile::parse(text).unwrap();
            let chosen = scene.document.quick_controls.clone().unwrap_or_default();
            let in_lesson = scene
                .document
                .lesson
                .as_ref()
                .map_or(0, |lesson| lesson.sliders.len());
            assert!(
                (1..=5).contains(&(chosen.sliders.len() + in_lesson)),
                "{}",
                scene.title()
            );
            for value in chosen.sliders.iter().flat_map(|slider| &slider.sets) {
                let kind = scene.document.kinds.get(value.kind).unwrap();
                assert!(uses(kind, &value.key), "{}: {value:?}", scene.title());
            }
        }
    }

    #[test]
    fn a_scene_that_chooses_none_gets_the_players_moves_and_a_button_for_each_crowd() {
        let text = "kind.coin = {}\nkind.hero = { gravity = 900, control.scheme = 'platformer' }\nkind.sheep.wander = {}";
        let guessed = QuickControls::guess(&SceneFile::parse(text).unwrap().document.kinds);
        let values = guessed
            .sliders
            .iter()
            .map(|slider| (slider.sets[0].kind.0, &*slider.sets[0].key));
        assert_eq!(
            values.collect::<Vec<_>>(),
            [
                (1, "control.speed"),
                (1, "control.jump_height"),
                (1, "gravity"),
                (2, "wander.speed")
            ]
        );
        assert_eq!(
            guessed.buttons,
            [SpawnButton {
                kind: KindId(2),
                count: 100
            }]
        );
    }

    /// Where the playground's balls are, a second after the values `then` follow half a minute of
    /// the values `first`.
    fn balls_after(first: [f32; 2], then: [f32; 2]) -> Vec<Vec2> {
        let scene = SceneFile::parse(builtin::text(Path::new("playground")).unwrap()).unwrap();
        let ball = scene.document.kinds.id_of("ball").unwrap();
        let mut simulation = Simulation::new(&scene.setup());
        for (numbers, ticks) in [(first, 1800), (then, 60)] {
            for (key, number) in ["gravity", "restitution"].into_iter().zip(numbers) {
                let param = built_in_registry().param(key).unwrap();
                let address = Address::Param(Owner::Kind(ball), param);
                let old = scene.document.stage().value(address).unwrap();
                let value = param.spec().param_type.with_number(&old, number);
                replay::apply(&mut simulation.world, &Action::Set(address, value.into())).unwrap();
            }
            (0..ticks).for_each(|_| simulation.step());
        }
        let mut bodies = simulation.world.query::<(&BodyId, &KindId, &Position)>();
        let mut balls: Vec<_> = bodies
            .iter(&simulation.world)
            .filter(|body| *body.1 == ball)
            .collect();
        balls.sort_by_cached_key(|body| body.0.0);
        balls.into_iter().map(|body| body.2.0).collect()
    }

    #[test]
    fn the_playgrounds_balls_never_come_to_rest_so_gravity_and_bounce_always_show_within_a_second()
    {
        for [gravity, bounce] in [
            [200.0, 0.0],
            [600.0, 0.0],
            [2000.0, 0.0],
            [2000.0, 0.9],
            [600.0, 0.9],
        ] {
            let untouched = balls_after([gravity, bounce], [gravity, bounce]);
            let other_gravity = if gravity > 1000.0 { 600.0 } else { 1500.0 };
            for changed in [[other_gravity, bounce], [gravity, 0.9 - bounce]] {
                let balls = balls_after([gravity, bounce], changed);
                let moved = balls
                    .iter()
                    .zip(&untouched)
                    .filter(|(a, b)| a.distance(**b) > 30.0)
                    .count();
                assert!(
                    3 * moved >= balls.len(),
                    "{moved} moved, from {gravity} and {bounce} to {changed:?}"
                );
            }
        }
    }
}
