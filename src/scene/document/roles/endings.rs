//! The usual ways in which a level is won, each made of rules and the legend.

use std::sync::Arc;

use bevy::prelude::*;

use super::guesses::ENDING;
use crate::import::roles::Role;
use crate::import::roles::legend::NEXT_ROOM;
use crate::scene::document::Document;
use crate::sim::rules::{Effect, NeededScore, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit,
    CollectAll,
    CollectAllAndExit,
    NextRoom,
}

impl Ending {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Exit, "reach the exit"),
        (Self::CollectAll, "collect everything"),
        (Self::CollectAllAndExit, "collect all, then exit"),
        (Self::NextRoom, "leave for the next room"),
    ];

    pub fn words(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Document {
    /// `None` if nothing wins, or if the scene's rules are not one of the usual endings.
    pub fn ending(&self) -> Option<Ending> {
        let win = self
            .rules
            .0
            .values()
            .find(|rule| rule.then == Effect::Win)?;
        let leads_on = self
            .legend
            .get(NEXT_ROOM)
            .is_some_and(|entry| entry.meaning == Role::Exit.meaning());
        match (&*win.touches == Role::Exit.word(), win.score) {
            (true, NeededScore::All) => Some(Ending::CollectAllAndExit),
            (true, _) if leads_on => Some(Ending::NextRoom),
            (true, _) => Some(Ending::Exit),
            (false, NeededScore::All) if self.collectables().contains(&win.touches) => {
                Some(Ending::CollectAll)
            }
            (false, _) => None,
        }
    }

    fn collectables(&self) -> Vec<Arc<str>> {
        let collecting = self
            .rules
            .0
            .values()
            .filter(|rule| rule.then == Effect::Collect);
        collecting.map(|rule| rule.touches.clone()).collect()
    }

    pub(in crate::scene::document) fn choose_ending(&mut self, ending: Ending) {
        self.set_ending(ending);
        self.settle_guess(ENDING);
    }

    /// An exit says more than an ending that was guessed for lack of one.
    pub(super) fn prefer_exit(&mut self) {
        if self.is_listed_as_guess(ENDING) {
            self.choose_ending(Ending::Exit);
        }
    }

    pub(super) fn set_ending(&mut self, ending: Ending) {
        if ending == Ending::CollectAll && self.collectables().is_empty() {
            self.provide_for(Role::Pickup);
        }
        let exit: Arc<str> = Role::Exit.word().into();
        let collectables = self.collectables();
        let is_usual = |rule: &Rule| rule.touches == exit || collectables.contains(&rule.touches);
        Arc::make_mut(&mut self.rules.0)
            .retain(|_, rule| rule.then != Effect::Win || !is_usual(rule));
        if ending == Ending::NextRoom {
            self.legend
                .insert(NEXT_ROOM.to_owned(), Role::Exit.meaning().into());
        } else {
            self.legend.shift_remove(NEXT_ROOM);
        }
        let (touched, score) = match ending {
            Ending::CollectAll => (collectables, NeededScore::All),
            Ending::CollectAllAndExit => (vec![exit], NeededScore::All),
            Ending::Exit | Ending::NextRoom => (vec![exit], NeededScore::NONE),
        };
        for touches in touched {
            self.add_rule(Rule {
                touches,
                then: Effect::Win,
                score,
                ..default()
            });
        }
    }
}
