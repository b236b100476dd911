//! What each action does to the [`Stage`]. It needs no bodies, so files are checked with it too.

use std::sync::Arc;

use bevy::prelude::*;

use super::action::Action;
use super::address::{Address, Owner};
use super::element::{Element, ElementId};
use super::error::ActionError;
use super::stage::{Stage, WorldSettings};
use crate::sim::body::{KindId, kinds};
use crate::sim::limits::{MAX_RULES, MAX_TERRAIN_SHAPES};
use crate::sim::params::{DynParams, Value};
use crate::sim::rules::Effect;
use crate::sim::terrain::TerrainShapes;

impl Stage {
    /// On an error the stage may be half changed, so try it on a copy.
    pub(crate) fn perform(&mut self, action: &Action) -> Result<(), ActionError> {
        match *action {
            Action::Spawn(ref spawn) => {
                spawn.check_room(&self.arena, self.kinds.get(spawn.kind)?)?
            }
            Action::Set(address, ref value) => self.set(address, &value.resolve(&self.kinds)?)?,
            Action::Attach(Owner::Kind(kind), behaviour) => {
                _ = self.kinds.get_mut(kind)?.get_or_add(behaviour)
            }
            Action::Detach(_, behaviour) if kinds::is_essential(behaviour) => {
                return Err(ActionError::Essential(behaviour.name));
            }
            Action::Detach(Owner::Kind(kind), behaviour) => {
                self.kinds.get_mut(kind)?.retain(|own| own != behaviour)
            }
            Action::NewKind { id, ref name, like } => self.kinds.add(id, name, like)?,
            Action::RenameKind { kind, ref to } => self.rename(kind, to)?,
            Action::Remove(Owner::Kind(kind)) => self.remove_kind(kind)?,
            Action::Clear(kind) => _ = self.kinds.get(kind)?,
            Action::Paint { ref cells, wall } => self.paint(cells, wall)?,
            Action::AddElement(id, _) if self.element(id).is_some() => {
                return Err(ActionError::ElementIdTaken(id));
            }
            Action::AddElement(id, ref element) => self.put_checked(id, Element::clone(element))?,
            Action::RemoveElement(id) => {
                _ = self.take_element(id).ok_or(ActionError::NoElement(id))?
            }
            Action::Input(_)
            | Action::Move { .. }
            | Action::Attach(Owner::Body(_), _)
            | Action::Detach(Owner::Body(_), _)
            | Action::Remove(Owner::Body(_)) => {}
        }
        Ok(())
    }

    /// Performs an action whole or not at all, and tells which.
    pub(crate) fn attempt(&mut self, action: &Action) -> bool {
        // These fail before they change anything, so a large map need not be copied for them.
        if matches!(action, Action::Spawn(_) | Action::Paint { .. }) {
            return self.perform(action).is_ok();
        }
        let mut changed = self.clone();
        let works = changed.perform(action).is_ok();
        if works {
            *self = changed;
        }
        works
    }

    /// `None` if it has no such kind, component or element. It knows nothing of single bodies.
    pub(crate) fn value(&self, address: Address) -> Option<Value> {
        match address {
            Address::Param(Owner::Kind(kind), param) => Some(
                self.kinds
                    .get(kind)
                    .ok()?
                    .behaviour(param.behaviour)?
                    .get(param.index),
            ),
            Address::Goal(index) => Some(self.goal.as_ref()?.get(index)),
            Address::World(index) => Some(WorldSettings::of(self).get(index)),
            Address::Element(id, index) => Some(self.element(id)?.params().get(index)),
            Address::Param(Owner::Body(_), _) | Address::System(_) => None,
        }
    }

    fn set(&mut self, address: Address, value: &Value) -> Result<(), ActionError> {
        match address {
            Address::Param(Owner::Kind(kind), param) => {
                let behaviour = self.kinds.get_mut(kind)?.get_or_add(param.behaviour);
                behaviour.set(param.index, value);
                behaviour.dyn_validate()?;
            }
            Address::Param(Owner::Body(_), _) => {}
            Address::Goal(index) => self
                .goal
                .as_mut()
                .ok_or(ActionError::NoGoal)?
                .set(index, value),
            Address::World(index) => {
                let mut settings = WorldSettings::of(self);
                settings.set(index, value);
                settings.apply_to(self);
            }
            Address::Element(id, index) => {
                let mut element = self.element(id).ok_or(ActionError::NoElement(id))?;
                element.params_mut().set(index, value);
                self.put_checked(id, element)?;
            }
            Address::System(name) => self.disabled.set(name, *value == Value::Bool(false)),
        }
        Ok(())
    }

    fn put_checked(&mut self, id: ElementId, mut element: Element) -> Result<(), ActionError> {
        element
            .outline()
            .map(|outline| outline.validate())
            .transpose()?;
        if let Element::Rule(rule) = &mut element {
            if rule.then == Effect::Become && rule.kind.is_empty() {
                rule.kind = rule.when.clone();
            }
            rule.kinds()
                .try_for_each(|name| self.kinds.named(name).map(drop))?;
        }
        self.put_element(id.1, element);
        if self.rules.0.len() > MAX_RULES
            || self.arena.shapes.walls().count() + self.arena.shapes.zones().count()
                > MAX_TERRAIN_SHAPES
        {
            return Err(ActionError::TooManyElements);
        }
        Ok(())
    }

    pub(super) fn shapes_mut(&mut self) -> &mut TerrainShapes {
        Arc::make_mut(&mut self.arena.shapes)
    }

    fn paint(&mut self, cells: &[UVec2], wall: bool) -> Result<(), ActionError> {
        let size = self.arena.cells.size();
        if let Some(&cell) = cells.iter().find(|cell| cell.cmpge(size).any()) {
            return Err(ActionError::OffTheMap { cell, size });
        }
        let grid = Arc::make_mut(&mut self.arena.cells);
        for cell in cells {
            grid.set(*cell, wall);
        }
        Ok(())
    }

    fn rename(&mut self, kind: KindId, to: &Arc<str>) -> Result<(), ActionError> {
        self.kinds.check_new_name(to)?;
        let from = self.kinds.rename(kind, to)?;
        for (user, param) in self.kinds.references_to(&from) {
            self.set(
                Address::Param(Owner::Kind(user), param),
                &Value::Text(to.clone()),
            )?;
        }
        if let Some(goal) = self.goal.as_mut().filter(|goal| goal.gather == from) {
            goal.gather = to.clone();
        }
        self.rules.rename(&from, to);
        Ok(())
    }

    fn remove_kind(&mut self, id: KindId) -> Result<(), ActionError> {
        let kind = self.kinds.get(id)?.name.clone();
        self.kinds.remove(id);
        if let Some(&(user, param)) = self.kinds.references_to(&kind).first() {
            return Err(ActionError::KindIsTarget {
                kind,
                user: self.kinds.name_of(user),
                key: param.spec().key,
            });
        }
        if self.goal.as_ref().is_some_and(|goal| goal.gather == kind) {
            return Err(ActionError::KindIsGathered(kind));
        }
        if self
            .rules
            .0
            .values()
            .any(|rule| rule.touches == kind || rule.kinds().any(|name| *name == kind))
        {
            return Err(ActionError::KindIsInRule(kind));
        }
        Ok(())
    }
}
