//! From each player's keys and stick in [`Controls`] to the [`Intent`] of their bodies.

use bevy::prelude::*;

use super::{Control, Scheme, SteeredByKeys};
use crate::sim::body::ControlKey::{
    Back, Dash, Forward, Jump, Left, Right, Run, StrafeLeft, StrafeRight,
};
use crate::sim::body::{Controls, Intent, PlayerInput};

pub fn read_keys(
    mut bodies: Query<(&Control, &mut Intent, &mut SteeredByKeys)>,
    keys: Res<Controls>,
) {
    for (control, mut intent, mut steered) in &mut bodies {
        let index = control.player.and_then(|player| player.checked_sub(1));
        let input = index.and_then(|index| keys.players.get(index as usize));
        let input = input.filter(|input| input.is_active());
        if let Some(input) = input {
            intent.set_if_neq(intent_of(input, control.scheme));
        } else if steered.0 {
            *intent = Intent::default();
        }
        steered.set_if_neq(SteeredByKeys(input.is_some()));
    }
}

/// Left and right turn a body that turns, and move any other across the screen.
fn intent_of(keys: &PlayerInput, scheme: Scheme) -> Intent {
    let stick = keys.stick.clamp_length_max(1.0);
    let across = keys.axis(Right, Left) + stick.x;
    let strafe = keys.axis(StrafeRight, StrafeLeft);
    let (sideways, turn) = match scheme {
        Scheme::Tank | Scheme::Thrust => (strafe, 0.0 - across),
        Scheme::EightWay => (across + strafe, 0.0),
        Scheme::Platformer => (across, 0.0),
    };
    Intent {
        forward: keys.axis(Forward, Back) + stick.y,
        sideways,
        turn,
        jump: keys.holds(Jump),
        dash: keys.holds(Dash),
        run: keys.holds(Run),
    }
    .clamped()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::Rig;
    use crate::sim::terrain::Edges;

    #[test]
    fn the_keys_steer_only_player_1_and_only_while_they_are_held() {
        let mut rig = Rig::whole(Edges::Open);
        let own = Intent {
            turn: 0.5,
            ..default()
        };
        let back = Intent {
            forward: -1.0,
            ..default()
        };
        let bodies = [Some(1), Some(2), None].map(|player| {
            let control = Control {
                player,
                ..default()
            };
            rig.spawn((control, own))
        });
        let mut intents_with = |keys: Controls| {
            rig.insert_resource(keys);
            rig.step(2);
            bodies.map(|body| rig.get::<Intent>(body))
        };
        assert_eq!(intents_with(Controls::default()), [own; 3]);
        assert_eq!(intents_with(Controls::holding([Back])), [back, own, own]);
        assert_eq!(intents_with(Controls::default()), [default(), own, own]);
    }
}
