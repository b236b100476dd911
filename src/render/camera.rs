//! A game's camera that follows a body as the lab's does.

use bevy::prelude::*;

use crate::sim::animation::CameraFocus;
use crate::sim::replay::Stage;

/// Put this on your `Camera2d`, and `DrawPlugin` keeps the camera on a body and inside the level.
/// The body's [`CameraRig`](crate::behaviours::CameraRig), if it has one, says how it follows.
#[derive(Component, Clone, Copy, Debug)]
pub struct FollowCamera(pub Entity);

pub(super) fn follow(
    mut cameras: Query<(&FollowCamera, &Projection, &mut Transform)>,
    bodies: Query<(&Transform, Option<&CameraFocus>), Without<FollowCamera>>,
    stage: Res<Stage>,
    time: Res<Time<Fixed>>,
) {
    for (follow, projection, mut transform) in &mut cameras {
        if let Ok((body, focus)) = bodies.get(follow.0)
            && let Projection::Orthographic(projection) = projection
        {
            let blend = time.overstep_fraction().min(1.0);
            let wanted = focus.map_or(body.translation.truncate(), |focus| focus.at(blend));
            let half_view = projection.area.half_size() * transform.scale.truncate().abs();
            let centre = stage.arena.keep_in_view(wanted, half_view);
            transform.translation = centre.extend(transform.translation.z);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_body_as_far_as_the_level_fills_its_view() {
        let mut app = App::new();
        app.init_resource::<Stage>()
            .init_resource::<Time<Fixed>>()
            .add_systems(Update, follow);
        let area = Rect::from_center_size(Vec2::ZERO, Vec2::new(400.0, 800.0));
        let projection = Projection::Orthographic(OrthographicProjection {
            area,
            ..OrthographicProjection::default_2d()
        });
        for (x, seen_at) in [(50.0, 200.0), (700.0, 700.0), (1270.0, 1080.0)] {
            let world = app.world_mut();
            let body = world.spawn(Transform::from_xyz(x, 10.0, 0.0)).id();
            let view = (projection.clone(), Transform::from_xyz(0.0, 0.0, 5.0));
            let camera = world.spawn((FollowCamera(body), view)).id();
            world.run_schedule(Update);
            let transform = world.get::<Transform>(camera).unwrap();
            assert_eq!(transform.translation, Vec3::new(seen_at, 360.0, 5.0));
        }
    }
}
