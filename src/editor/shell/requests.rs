//! The queue of what the user has asked for.
//!
//! A widget must not change the timeline while the window is being drawn, because the world would
//! be drawn part of the way through a rewind. It calls `commands.request(..)` instead. Requests run
//! before the next frame's ticks, in the order that they were made.

use std::error::Error;
use std::fmt::Display;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};

use super::notices::Notices;
use super::schedule::{FrameSet, UiSet};
use super::screen::Screen;

pub fn plugin(app: &mut App) {
    app.init_resource::<Requests>()
        .add_systems(RunFixedMainLoop, run_requests.in_set(FrameSet::Requests))
        .add_systems(
            EguiPrimaryContextPass,
            (
                stop_typing.in_set(UiSet::Begin),
                release_after_typing.in_set(UiSet::Finish),
            ),
        );
}

pub type Request = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Resource, Default)]
pub struct Requests {
    ready: Vec<Request>,
    after_typing: Vec<Request>,
}

impl Requests {
    #[cfg(not(feature = "app"))]
    pub fn is_empty(&self) -> bool {
        self.ready.is_empty() && self.after_typing.is_empty()
    }
}

/// The result of a request that can fail in more than one way.
pub type Outcome = Result<(), Box<dyn Error>>;

/// What a request may return: nothing, or a `Result` whose error is shown to the user.
pub trait Report {
    fn report(self, world: &mut World);
}

impl Report for () {
    fn report(self, _: &mut World) {}
}

impl<E: Display> Report for Result<(), E> {
    fn report(self, world: &mut World) {
        if let Err(error) = self {
            world.resource_mut::<Notices>().error(error);
        }
    }
}

pub fn boxed<R: Report>(work: impl FnOnce(&mut World) -> R + Send + Sync + 'static) -> Request {
    Box::new(|world| work(world).report(world))
}

pub trait RequestExt {
    fn request<R: Report>(&mut self, work: impl FnOnce(&mut World) -> R + Send + Sync + 'static);

    /// For a request that saves or closes the scene. A text box that is being typed in hands in its
    /// text first.
    fn request_after_typing<R: Report>(
        &mut self,
        work: impl FnOnce(&mut World) -> R + Send + Sync + 'static,
    );
}

impl RequestExt for Commands<'_, '_> {
    fn request<R: Report>(&mut self, work: impl FnOnce(&mut World) -> R + Send + Sync + 'static) {
        let request = boxed(work);
        self.queue(|world: &mut World| world.resource_mut::<Requests>().ready.push(request));
    }

    fn request_after_typing<R: Report>(
        &mut self,
        work: impl FnOnce(&mut World) -> R + Send + Sync + 'static,
    ) {
        let request = boxed(work);
        self.queue(|world: &mut World| {
            let is_typing = world.resource::<Screen>().is_typing;
            let mut requests = world.resource_mut::<Requests>();
            if is_typing {
                requests.after_typing.push(request);
            } else {
                requests.ready.push(request);
            }
        });
    }
}

fn run_requests(world: &mut World) {
    for request in std::mem::take(&mut world.resource_mut::<Requests>().ready) {
        request(world);
        world.flush();
        // Whatever this request has asked for is part of it, and comes before the next one.
        run_requests(world);
    }
}

fn stop_typing(requests: Res<Requests>, screen: Res<Screen>) {
    if !requests.after_typing.is_empty() {
        screen.context.memory_mut(egui::Memory::stop_text_input);
    }
}

fn release_after_typing(mut requests: ResMut<Requests>) {
    let waiting = std::mem::take(&mut requests.after_typing);
    requests.ready.extend(waiting);
}
