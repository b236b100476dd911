//! The edits that give a running stage the values of another.

use crate::sim::body::{KindDef, KindId, Kinds};
use crate::sim::params::{DynBehaviour, DynParams, ParamId, Value};
use crate::sim::replay::{Action, Address, Owner, Stage, WorldSettings};
use crate::sim::terrain::Cells;

/// The actions that turn one stage into another. Kinds are matched by name.
pub fn between(old: &Stage, new: &Stage) -> Vec<Action> {
    let mut found = Differences {
        kinds: old.kinds.clone(),
        actions: Vec::new(),
    };
    // Kinds come first and go last, because values may name them.
    for (id, kind) in new
        .kinds
        .iter()
        .filter(|(_, kind)| old.kinds.id_of(&kind.name).is_none())
    {
        let id = id.max(found.kinds.next_id());
        _ = found.kinds.add(id, &kind.name, None);
        found.actions.push(Action::NewKind {
            id,
            name: kind.name.clone(),
            like: None,
        });
    }
    let kinds = found.kinds.clone();
    for (_, after) in new.kinds.iter() {
        if let Ok((id, before)) = kinds.named(&after.name) {
            found.between_kinds(id, before, after);
        }
    }
    found.set_all(
        WorldSettings::of(old).changes_to(&WorldSettings::of(new)),
        Address::World,
    );
    if let (Some(before), Some(after)) = (&old.goal, &new.goal) {
        found.set_all(before.changes_to(after), Address::Goal);
    }
    found.between_elements(old, new);
    found.between_cells(&old.arena.cells, &new.arena.cells);
    let gone = old
        .kinds
        .iter()
        .filter(|(_, kind)| new.kinds.id_of(&kind.name).is_none());
    found
        .actions
        .extend(gone.map(|(id, _)| Action::Remove(Owner::Kind(id))));
    found.actions
}

struct Differences {
    /// The old kinds and the added ones, for the ids of targets.
    kinds: Kinds,
    actions: Vec<Action>,
}

impl Differences {
    fn set_all(&mut self, changes: Vec<(usize, Value)>, address: impl Fn(usize) -> Address) {
        for (index, value) in changes {
            self.actions
                .extend(Action::set(address(index), value, &self.kinds));
        }
    }

    fn between_kinds(&mut self, id: KindId, old: &KindDef, new: &KindDef) {
        let owner = Owner::Kind(id);
        for behaviour in old.behaviours().map(DynBehaviour::behaviour_type) {
            if new.behaviour(behaviour).is_none() {
                self.actions.push(Action::Detach(owner, behaviour));
            }
        }
        for after in new.behaviours() {
            let behaviour = after.behaviour_type();
            let default = (behaviour.default)();
            let before = old.behaviour(behaviour).unwrap_or_else(|| {
                self.actions.push(Action::Attach(owner, behaviour));
                &*default
            });
            self.set_all(before.changes_to(after), |index| {
                Address::Param(owner, ParamId { behaviour, index })
            });
        }
    }

    fn between_elements(&mut self, old: &Stage, new: &Stage) {
        let gone = old.element_ids().filter(|id| new.element(*id).is_none());
        self.actions.extend(gone.map(Action::RemoveElement));
        for id in new.element_ids() {
            match (old.element(id), new.element(id)) {
                (Some(before), Some(after)) => {
                    self.set_all(before.params().changes_to(after.params()), |index| {
                        Address::Element(id, index)
                    });
                }
                (_, after) => self
                    .actions
                    .extend(after.map(|after| Action::AddElement(id, Box::new(after)))),
            }
        }
    }

    fn between_cells(&mut self, old: &Cells, new: &Cells) {
        if old.size() != new.size() || old == new {
            return;
        }
        for (wall, having, lacking) in [(true, new, old), (false, old, new)] {
            let cells: Vec<_> = having
                .walls()
                .filter(|cell| !lacking.is_wall(cell.as_ivec2()))
                .collect();
            if !cells.is_empty() {
                self.actions.push(Action::Paint { cells, wall });
            }
        }
    }
}
