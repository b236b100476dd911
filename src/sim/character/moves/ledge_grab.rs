//! Catching a ledge, hanging from it, and climbing onto it.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::jump::{Jumper, is_within};
use crate::sim::body::{Activity, Shape};
use crate::sim::character::control::controlled::{Controlled, ControlledItem, PRESSED};
use crate::sim::motion::{Heading, StepStart};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::terrain::surfaces::floor;
use crate::sim::terrain::{Arena, depenetration};
use crate::sim::tick::Clock;

/// How far past the corner the hands feel for the ledge, in pixels.
const FINGERS: f32 = 0.25;
/// Seconds after letting go in which it catches nothing, so that it falls clear.
const LETTING_GO: f32 = 0.2;

pub fn plugin(app: &mut App) {
    app.register_behaviour::<LedgeGrab>();
    app.register_state::<LedgeState>();
}

/// Lets a `platformer` catch a ledge that it holds toward as it falls past. It hangs with its top
/// level with the ledge. Forward then climbs, jump jumps, and back lets go.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(LedgeState)]
#[component(on_discard = reset::<LedgeState>)]
#[non_exhaustive]
pub struct LedgeGrab {
    /// How fast it climbs up and then over, in px/s.
    pub speed: f32,
}

impl Default for LedgeGrab {
    fn default() -> Self {
        Self { speed: 200.0 }
    }
}

impl Behaviour for LedgeGrab {
    const NAME: &str = "ledge_grab";
    const HELP: &str = "A platformer catches ledges. Forward climbs, jump jumps, and back lets go.";
    const PARAMS: &[Param<Self>] = &[Param::new(
        "ledge_grab.speed",
        field!(speed),
        ParamType::Number(Scale::new("px/s", 20.0, 600.0).at_least(1.0)),
        "How fast it climbs up and onto the ledge.",
    )
    .labelled("climb speed")];

    fn start(body: &mut EntityWorldMut) {
        body.insert(LedgeState::default());
    }
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct LedgeState {
    hold: Option<Hold>,
    let_go_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Hold {
    corner: Vec2,
    /// The level unit vector into the wall.
    toward: Vec2,
    up: Vec2,
    /// Pixels along its way up and then over.
    climbed: f32,
}

impl Hold {
    /// A body's width and height.
    fn size_of(&self, shape: &Shape) -> Vec2 {
        let size = 2.0 * shape.half_size();
        Vec2::new(size.dot(self.toward.abs()), size.dot(self.up.abs()))
    }

    /// Where the body's centre belongs.
    fn place(&self, shape: &Shape) -> Vec2 {
        let size = self.size_of(shape);
        let risen = self.climbed.min(size.y);
        let over = self.climbed - risen;
        self.corner + self.toward * (over - size.x / 2.0) + self.up * (risen - size.y / 2.0)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Grabber {
    grab: &'static LedgeGrab,
    state: &'static mut LedgeState,
    shape: &'static Shape,
    start: &'static StepStart,
}

pub fn hang(
    mut bodies: Query<(Controlled, Jumper, Grabber)>,
    arena: Res<Arena>,
    clock: Res<Clock>,
) {
    for (mut body, mut jumper, mut own) in &mut bodies {
        let position = jumper.position.0;
        let way_to = |hold: &Hold| arena.shortest(hold.place(own.shape) - position);
        // A wall, a shove or a drag of the mouse may have pulled it off.
        let held = own.state.hold.take();
        let held = held.filter(|hold| way_to(hold).length() < hold.size_of(own.shape).x / 2.0);
        if !body.control.jumps() || body.character.is_weightless() {
            continue;
        }
        let Some(mut hold) = held.or_else(|| own.catch(&body, position, &arena, *clock)) else {
            continue;
        };
        let hands = hold.corner + hold.toward * FINGERS;
        let Some(ledge) = floor::near(&arena, hands, body.character.up, -1.0..=1.0) else {
            continue;
        };
        let carried = ledge.shift / clock.dt;
        let whole_climb = hold.size_of(own.shape).element_sum();
        let is_hanging = hold.climbed == 0.0;
        let lets_go = body.intent.forward < -PRESSED || body.contacts.is_grounded();
        jumper.state.air_jumps_used = 0;

        let is_on_top = hold.climbed >= hold.size_of(own.shape).y;
        if (is_hanging || is_on_top) && jumper.wants_jump(&body, *clock) {
            body.character.leave_ground();
            body.character.frame.velocity = carried;
            body.velocity.0 = Vec2::ZERO;
            jumper.take_off_in_air(&mut body);
        } else if is_hanging && lets_go || hold.climbed >= whole_climb {
            own.state.let_go_at = Some(clock.tick);
            body.velocity.0 = body.character.frame.to_local(carried);
        } else {
            if !is_hanging || body.intent.forward > PRESSED {
                hold.climbed = (hold.climbed + own.grab.speed * clock.dt).min(whole_climb);
            }
            hold.corner += hold.up * ledge.height + ledge.shift;
            own.state.hold = Some(hold);
            body.character.leave_ground();
            body.character.activity = if hold.climbed > 0.0 {
                Activity::Climbing
            } else {
                Activity::Hanging
            };
            *body.heading = Heading::along(hold.toward);
            body.drive_at(way_to(&hold) / clock.dt);
        }
    }
}

impl GrabberItem<'_, '_> {
    /// The ledge that the body's top passes in this tick, or passed as it came to the wall.
    fn catch(
        &self,
        body: &ControlledItem,
        position: Vec2,
        arena: &Arena,
        clock: Clock,
    ) -> Option<Hold> {
        let (up, dt) = (body.character.up, clock.dt);
        let wall = body.contacts.wall()?;
        let toward = body.rightward() * -wall.normal.dot(body.rightward()).signum();
        let falling = wall.velocity.dot(up) - body.rise();
        let can_catch = body.contacts.is_airborne()
            && wall.entity.is_none()
            && wall.normal.dot(up).abs() < 0.1
            && falling >= 0.0
            && body.rightward().dot(toward) * body.intent.sideways > 0.0
            && body.intent.forward >= -PRESSED
            && !is_within(self.state.let_go_at, LETTING_GO, clock);
        if !can_catch {
            return None;
        }

        let mut hold = Hold {
            corner: Vec2::ZERO,
            toward,
            up,
            climbed: 0.0,
        };
        let beside_wall = position + toward * arena.shortest(wall.centre - position).dot(toward);
        hold.corner = beside_wall - hold.place(self.shape);
        let gravity = body.gravity_strength() * body.character.fall.descent;
        let coming = (falling + gravity * dt / 2.0) * dt;
        let passed = (self.start.position - position + wall.velocity * dt)
            .dot(up)
            .max(0.0);
        let ledge = floor::near(arena, hold.corner + toward * FINGERS, up, -coming..=passed)?;
        hold.corner += up * ledge.height;

        // With its toes over the corner and a little lifted, in case the ledge slopes up.
        let climbed = hold.size_of(self.shape).y + FINGERS;
        let on_top = Hold { climbed, ..hold }.place(self.shape) + up * 2.0 * FINGERS;
        let as_box = Shape::upright_box(2.0 * self.shape.half_size());
        depenetration::has_room(arena, on_top, &as_box).then_some(hold)
    }
}
