//! A small splash wherever a body strikes a wall hard.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Color32, Stroke};

use crate::editor::viewport::painter::{Layer, WorldPainter};
use crate::render::palette;
use crate::sim::body::Tint;
use crate::sim::collision::WallContact;

const LIFETIME_SECONDS: f32 = 0.3;
/// A contact slower than this many px/s makes no spark, or a crowd would fizz all over.
const MIN_SPEED: f32 = 70.0;
const MAX_SPARKS: usize = 100;

pub fn plugin(app: &mut App) {
    app.init_resource::<Sparks>()
        .add_systems(Update, update_sparks)
        .add_systems(EguiPrimaryContextPass, paint_sparks.in_set(Layer::Paths));
}

#[derive(Resource, Default)]
struct Sparks(Vec<Spark>);

struct Spark {
    contact: WallContact,
    color: Color32,
    /// From 0 at the contact to 1 when the spark is gone.
    age: f32,
}

fn update_sparks(
    mut sparks: ResMut<Sparks>,
    mut contacts: MessageReader<WallContact>,
    tints: Query<&Tint>,
    real_time: Res<Time<Real>>,
    game_time: Res<Time<Virtual>>,
) {
    sparks.0.retain_mut(|spark| {
        spark.age += real_time.delta_secs() / LIFETIME_SECONDS;
        spark.age < 1.0
    });
    for &contact in contacts.read() {
        // While the run is paused, contacts come from a seek and are not happening on screen.
        if contact.speed > MIN_SPEED && !game_time.is_paused() && sparks.0.len() < MAX_SPARKS {
            sparks.0.push(Spark {
                contact,
                color: palette::of(tints.get(contact.body).ok()),
                age: 0.0,
            });
        }
    }
}

fn paint_sparks(painter: WorldPainter, sparks: Res<Sparks>) {
    for spark in &sparks.0 {
        let contact = spark.contact;
        let size = (contact.speed / 25.0).clamp(8.0, 22.0);
        let stroke = Stroke::new(1.5, spark.color.gamma_multiply(1.0 - spark.age));
        for spread in [-2.5, -0.9, 0.9, 2.5] {
            let ray = (contact.normal + contact.normal.perp() * spread).normalize() * size;
            let from = contact.point + ray * (0.4 + spark.age);
            let to = contact.point + ray * (0.9 + 0.7 * spark.age);
            painter.line(from, to, stroke);
        }
    }
}
