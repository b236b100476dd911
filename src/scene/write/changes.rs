//! The actions that turn one stage into another. Saving writes them, and hot reload plays them.

use crate::sim::body::{KindDef, KindId, Kinds};
use crate::sim::params::ParamId;
use crate::sim::params::{DynBehaviour, DynParams, Value};
use crate::sim::replay::{Action, Address, Owner, Stage, WorldSettings};
use crate::sim::terrain::Cells;

/// The two stages' kinds are matched by name, and the actions use the ids of `old`. Kinds that it
/// lacks get ids from `next_kind` on. A goal is compared only with a goal.
pub fn between(old: &Stage, new: &Stage, next_kind: KindId) -> Vec<Action> {
    let mut changes = Changes {
        kinds: old.kinds.clone(),
        actions: Vec::new(),
    };
    // Kinds come first and go last, because values may name them.
    for name in new
        .kinds
        .names()
        .filter(|name| old.kinds.id_of(name).is_none())
    {
        let (id, name) = (next_kind.max(changes.kinds.next_id()), name.into());
        if changes.kinds.add(id, &name, None).is_ok() {
            changes.actions.push(Action::NewKind {
                id,
                name,
                like: None,
            });
        }
    }
    let grown = changes.kinds.clone();
    for (_, after) in new.kinds.iter() {
        if let Ok((id, before)) = grown.named(&after.name) {
            changes.between_kinds(Owner::Kind(id), before, after);
        }
    }
    let settings = WorldSettings::of(old);
    changes.between_params(
        &settings,
        &mut settings.clone(),
        &WorldSettings::of(new),
        Address::World,
    );
    if let (Some(before), Some(after)) = (&old.goal, &new.goal) {
        changes.between_params(before, &mut before.clone(), after, Address::Goal);
    }
    changes.between_elements(old, new);
    let gone = old
        .kinds
        .iter()
        .filter(|(_, kind)| new.kinds.id_of(&kind.name).is_none());
    let removals = gone.map(|(id, _)| Action::Remove(Owner::Kind(id)));
    changes
        .actions
        .into_iter()
        .chain(between_walls(&old.arena.cells, &new.arena.cells))
        .chain(removals)
        .collect()
}

/// Nothing, unless the two are of one size.
pub fn between_walls(old: &Cells, new: &Cells) -> Vec<Action> {
    if old.size() != new.size() || old == new {
        return Vec::new();
    }
    let mut actions = Vec::new();
    for (wall, having, lacking) in [(true, new, old), (false, old, new)] {
        let cells: Vec<_> = having
            .walls()
            .filter(|cell| !lacking.is_wall(cell.as_ivec2()))
            .collect();
        if !cells.is_empty() {
            actions.push(Action::Paint { cells, wall });
        }
    }
    actions
}

struct Changes {
    /// The old kinds and the added ones, for the ids of targets.
    kinds: Kinds,
    actions: Vec<Action>,
}

impl Changes {
    fn between_elements(&mut self, old: &Stage, new: &Stage) {
        self.actions.extend(
            old.element_ids()
                .filter(|id| new.element(*id).is_none())
                .map(Action::RemoveElement),
        );
        for (id, after) in new
            .element_ids()
            .filter_map(|id| Some((id, new.element(id)?)))
        {
            match old.element(id) {
                Some(before) if before == after => {}
                Some(before) => self.between_params(
                    before.params(),
                    before.clone().params_mut(),
                    after.params(),
                    |index| Address::Element(id, index),
                ),
                None => self.actions.push(Action::AddElement(id, Box::new(after))),
            }
        }
    }

    fn between_kinds(&mut self, owner: Owner, old: &KindDef, new: &KindDef) {
        for behaviour in old.behaviours().map(DynBehaviour::behaviour_type) {
            if new.behaviour(behaviour).is_none() {
                self.actions.push(Action::Detach(owner, behaviour));
            }
        }
        for after in new.behaviours() {
            let behaviour = after.behaviour_type();
            if old.behaviour(behaviour).is_none() {
                self.actions.push(Action::Attach(owner, behaviour));
            }
            let before = old
                .behaviour(behaviour)
                .map_or_else(behaviour.default, DynBehaviour::boxed);
            let address = |index: usize| Address::Param(owner, ParamId { behaviour, index });
            self.between_params(&*before, &mut *before.boxed(), after, address);
        }
    }

    /// `working` starts as a copy of `old`. Setting one value can change another, as a sheet does tags.
    fn between_params(
        &mut self,
        old: &dyn DynParams,
        working: &mut dyn DynParams,
        new: &dyn DynParams,
        address: impl Fn(usize) -> Address,
    ) {
        for index in 0..new.count() {
            let value = new.get(index);
            // An outline of another form is not set to nothing, but replaced.
            let can_be_set = value != Value::None || new.spec(index).absent.is_some();
            if can_be_set && (value != old.get(index) || value != working.get(index)) {
                working.set(index, &value);
                self.actions
                    .extend(Action::set(address(index), value, &self.kinds));
            }
        }
    }
}
