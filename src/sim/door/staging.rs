//! What each action does to the [`Stage`]. It needs no bodies, so files are checked with it too.

use std::sync::Arc;

use super::action::{Action, Address, Owner};
use crate::sim::catalog;
use crate::sim::kind::Kind;
use crate::sim::param::Knobs;
use crate::sim::stage::{Rules, Stage};
use crate::sim::value::Value;

impl Stage {
    /// On an error the stage may be half changed, so try it on a copy.
    pub(crate) fn perform(&mut self, action: &Action) -> Result<(), String> {
        match action {
            Action::Spawn(spawn) => {
                spawn.check_room(&self.arena, &self.kinds.named(&spawn.kind)?.1.shape())?
            }
            Action::Set(address, value) => self.set(address, value)?,
            Action::Attach(Owner::Kind(kind), part) => {
                _ = self.kinds.named_mut(kind)?.attach(catalog::behaviour(part)?)
            }
            Action::Detach(_, part) if catalog::behaviour(part)?.essential() => {
                return Err(format!("every body has a {part}; change it instead of removing it"));
            }
            Action::Detach(Owner::Kind(kind), part) => self.kinds.named_mut(kind)?.detach(part),
            Action::NewKind { name, like } => self.kinds.add(name, like.as_deref())?,
            Action::RenameKind { from, to } => self.rename(from, to)?,
            Action::Remove(Owner::Kind(name)) => self.remove_kind(name)?,
            Action::Clear(kind) => _ = self.kinds.named(kind)?,
            Action::Paint { cells, wall } => {
                let size = self.arena.cells.size();
                if let Some(outside) = cells.iter().find(|cell| cell.cmpge(size).any()) {
                    return Err(format!(
                        "cell {outside} is off the map; use columns below {} and rows below {}",
                        size.x, size.y
                    ));
                }
                let grid = Arc::make_mut(&mut self.arena.cells);
                cells.iter().for_each(|cell| grid.set(*cell, *wall));
            }
            _ => {}
        }
        Ok(())
    }

    /// Performs an action whole or not at all, and tells which.
    pub(crate) fn attempt(&mut self, action: &Action) -> bool {
        let mut changed = self.clone();
        changed.perform(action).map(|()| *self = changed).is_ok()
    }

    fn set(&mut self, address: &Address, value: &Value) -> Result<(), String> {
        if let Value::Text(kind) = value {
            self.kinds.named(kind)?;
        }
        let set = |knobs: &mut dyn Knobs, key: &str| knobs.index_of(key).map(|index| knobs.set(index, value));
        match address {
            Address::Part(Owner::Kind(kind), key) => {
                let (blank, index) = catalog::param(key)?;
                let part = self.kinds.named_mut(kind)?.attach(blank);
                part.set(index, value);
                part.fault().map_err(|(_, message)| message)?;
            }
            Address::Part(Owner::Body(_), _) => {}
            Address::Goal(key) => {
                _ = set(self.goal.as_mut().ok_or("the scene has no goal; add a [goal] table")?, key)
            }
            Address::Rule(key) => {
                let mut rules = Rules::of(self);
                set(&mut rules, key);
                rules.impose(self);
            }
            Address::System(name) => {
                self.idle.retain(|idle| idle != name);
                if *value == Value::Bool(false) {
                    self.idle.push(name);
                    self.idle.sort_unstable();
                }
            }
        }
        Ok(())
    }

    /// Each kind, and key of it, that names the kind `name`.
    pub(crate) fn references_to(&self, name: &str) -> Vec<(Arc<str>, &'static str)> {
        let of = |kind: &Kind| -> Vec<_> {
            kind.references()
                .filter(|(_, named)| &**named == name)
                .map(|(key, _)| (kind.name.clone(), key))
                .collect()
        };
        self.kinds.iter().flat_map(|(_, kind)| of(kind)).collect()
    }

    fn rename(&mut self, from: &str, to: &Arc<str>) -> Result<(), String> {
        self.kinds.check_new_name(to)?;
        self.kinds.named_mut(from)?.name = to.clone();
        for (kind, key) in self.references_to(from) {
            self.set(&Address::Part(Owner::Kind(kind), key), &Value::Text(to.clone()))?;
        }
        if let Some(goal) = self.goal.as_mut().filter(|goal| &*goal.gather == from) {
            goal.gather = to.clone();
        }
        Ok(())
    }

    fn remove_kind(&mut self, name: &str) -> Result<(), String> {
        let id = self.kinds.named(name)?.0;
        self.kinds.remove(id);
        if let Some((kind, key)) = self.references_to(name).first() {
            return Err(format!("`{key}` of `{kind}` names `{name}`; point it elsewhere first"));
        }
        if self.goal.as_ref().is_some_and(|goal| &*goal.gather == name) {
            return Err(format!("the goal gathers `{name}`; choose another kind for it first"));
        }
        Ok(())
    }
}
