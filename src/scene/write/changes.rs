//! The actions that turn one stage into another. Saving writes them, and hot reload plays them.

use crate::sim::behaviour::Part;
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::kind::Kind;
use crate::sim::param::Knobs;
use crate::sim::stage::{Rules, Stage};

/// Walls are compared only between arenas of one size, and a goal only with a goal.
pub fn between(old: &Stage, new: &Stage) -> Vec<Action> {
    let mut actions = Vec::new();
    // Kinds come first and go last, because values may name them.
    let mut grown = old.kinds.clone();
    for (_, kind) in new.kinds.iter().filter(|(_, kind)| old.kinds.id_of(&kind.name).is_none()) {
        if grown.add(&kind.name, None).is_ok() {
            actions.push(Action::NewKind { name: kind.name.clone(), like: None });
        }
    }
    for (_, kind) in new.kinds.iter() {
        if let Ok((_, before)) = grown.named(&kind.name) {
            between_kinds(before, kind, &mut actions);
        }
    }
    between_knobs(&Rules::of(old), &mut Rules::of(old), &Rules::of(new), Address::Rule, &mut actions);
    if let (Some(before), Some(after)) = (&old.goal, &new.goal) {
        between_knobs(before, &mut before.clone(), after, Address::Goal, &mut actions);
    }
    if old.arena.cells.size() == new.arena.cells.size() && old.arena.cells != new.arena.cells {
        for (wall, having, lacking) in [(true, new, old), (false, old, new)] {
            let cells: Vec<_> = having
                .arena
                .cells
                .walls()
                .filter(|cell| !lacking.arena.cells.is_wall(cell.as_ivec2()))
                .collect();
            actions.extend((!cells.is_empty()).then_some(Action::Paint { cells, wall }));
        }
    }
    let gone = old.kinds.iter().filter(|(_, kind)| new.kinds.id_of(&kind.name).is_none());
    actions.extend(gone.map(|(_, kind)| Action::Remove(Owner::Kind(kind.name.clone()))));
    actions
}

fn between_kinds(old: &Kind, new: &Kind, actions: &mut Vec<Action>) {
    let owner = || Owner::Kind(new.name.clone());
    actions.extend(
        old.parts()
            .filter(|part| new.part(part.name()).is_none())
            .map(|part| Action::Detach(owner(), part.name())),
    );
    for part in new.parts() {
        let before: &dyn Part = old.part(part.name()).unwrap_or_else(|| {
            actions.push(Action::Attach(owner(), part.name()));
            crate::sim::catalog::behaviour(part.name()).unwrap_or(part)
        });
        between_knobs(before, &mut *before.boxed(), part, |key| Address::Part(owner(), key), actions);
    }
}

/// `working` starts as a copy of `old`. Setting one value can change another, as a sheet does tags.
fn between_knobs(
    old: &dyn Knobs,
    working: &mut dyn Knobs,
    new: &dyn Knobs,
    address: impl Fn(&'static str) -> Address,
    actions: &mut Vec<Action>,
) {
    for index in 0..new.count() {
        let value = new.get(index);
        if value != old.get(index) || value != working.get(index) {
            working.set(index, &value);
            actions.push(Action::Set(address(new.spec(index).key), value));
        }
    }
}
