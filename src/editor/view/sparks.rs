//! A small splash wherever a body strikes a wall hard.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};

use super::painter::WorldPainter;
use crate::render::palette;
use crate::sim::body::Tint;
use crate::sim::collision::WallContact;

/// Seconds.
const LIFE: f32 = 0.3;
/// Contacts slower than this many px/s pass unmarked, or a crowd would fizz all over.
const GENTLE: f32 = 70.0;
const MOST: usize = 100;

#[derive(Resource, Default)]
struct Sparks(Vec<(WallContact, Color32, f32)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Sparks>().add_systems(Update, gather);
}

fn gather(
    mut sparks: ResMut<Sparks>,
    mut contacts: MessageReader<WallContact>,
    tints: Query<&Tint>,
    time: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
) {
    sparks.0.retain_mut(|(.., age)| {
        *age += time.delta_secs();
        *age < LIFE
    });
    // While paused, contacts come from scrubbing, and are not happening now.
    for contact in contacts
        .read()
        .filter(|contact| contact.speed > GENTLE && !game.is_paused())
    {
        if sparks.0.len() < MOST {
            sparks
                .0
                .push((*contact, palette::of(tints.get(contact.body).ok()), 0.0));
        }
    }
}

pub fn paint(painter: &WorldPainter, world: &World) {
    for (contact, color, age) in &world.resource::<Sparks>().0 {
        let (spent, size) = (age / LIFE, (contact.speed / 25.0).clamp(8.0, 22.0));
        for spread in [-2.5, -0.9, 0.9, 2.5] {
            let ray = (contact.normal + contact.normal.perp() * spread).normalize() * size;
            let stroke = Stroke::new(1.5, color.gamma_multiply(1.0 - spent));
            painter.line(
                contact.point + ray * (0.4 + spent),
                contact.point + ray * (0.9 + 0.7 * spent),
                stroke,
            );
        }
    }
}
