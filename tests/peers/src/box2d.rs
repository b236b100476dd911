//! Box2D 3, with AVX2.

use bevy::prelude::Vec2;
use boxdd_sys::ffi::*;

use crate::{Ball, DT, Engine, Opening, SUBSTEPS, THREADS};

struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    scale: f32,
}

pub fn new(opening: &Opening, scale: f32) -> Box<dyn Engine> {
    build(opening, scale, false)
}

pub fn with_sleep(opening: &Opening, scale: f32) -> Box<dyn Engine> {
    build(opening, scale, true)
}

fn build(opening: &Opening, scale: f32, may_sleep: bool) -> Box<dyn Engine> {
    let metres = |pixels: Vec2| b2Vec2 {
        x: pixels.x / scale,
        y: pixels.y / scale,
    };
    // SAFETY: the definitions start from Box2D's own defaults, and outlive the calls that read
    // them.
    unsafe {
        let world = b2CreateWorld(&b2WorldDef {
            gravity: metres(opening.gravity),
            enableSleep: may_sleep,
            workerCount: THREADS as i32,
            // With the usual threshold, slow impacts in a gas would not bounce at all.
            restitutionThreshold: if opening.restitution >= 1.0 {
                0.0
            } else {
                b2DefaultWorldDef().restitutionThreshold
            },
            ..b2DefaultWorldDef()
        });
        let mut shape = b2DefaultShapeDef();
        shape.material.friction = 0.0;
        shape.material.restitution = opening.restitution;
        for (centre, half) in opening.slabs() {
            let slab = b2CreateBody(
                world,
                &b2BodyDef {
                    position: metres(centre),
                    ..b2DefaultBodyDef()
                },
            );
            b2CreatePolygonShape(slab, &shape, &b2MakeBox(half.x / scale, half.y / scale));
        }
        let add = |&(position, velocity): &Ball| {
            let mut definition = b2BodyDef {
                type_: b2BodyType_b2_dynamicBody,
                position: metres(position),
                linearVelocity: metres(velocity),
                ..b2DefaultBodyDef()
            };
            definition.motionLocks.angularZ = true;
            let body = b2CreateBody(world, &definition);
            b2CreateCircleShape(
                body,
                &shape,
                &b2Circle {
                    center: metres(Vec2::ZERO),
                    radius: opening.radius / scale,
                },
            );
            body
        };
        Box::new(Box2d {
            world,
            bodies: opening.balls.iter().map(add).collect(),
            scale,
        })
    }
}

impl Engine for Box2d {
    fn step(&mut self) {
        // SAFETY: the world lives until `drop`.
        unsafe { b2World_Step(self.world, DT, SUBSTEPS as i32) }
    }

    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2) {
        let metres = b2Vec2 {
            x: velocity.x / self.scale,
            y: velocity.y / self.scale,
        };
        for &body in self.bodies.iter().skip(first).step_by(stride) {
            // SAFETY: no body is ever removed.
            unsafe { b2Body_SetLinearVelocity(body, metres) }
        }
    }

    fn balls(&mut self) -> Vec<Ball> {
        let pixels = |metres: b2Vec2| Vec2::new(metres.x, metres.y) * self.scale;
        // SAFETY: no body is ever removed.
        self.bodies
            .iter()
            .map(|&body| unsafe {
                (
                    pixels(b2Body_GetPosition(body)),
                    pixels(b2Body_GetLinearVelocity(body)),
                )
            })
            .collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing else has the world's id.
        unsafe { b2DestroyWorld(self.world) }
    }
}
