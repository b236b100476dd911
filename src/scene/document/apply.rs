//! What each action does to the document. An edit changes how the scene starts, at whatever tick of
//! a run it was made.

use std::sync::Arc;

use super::Document;
use super::script::Entry;
use crate::import::roles::Meaning;
use crate::sim::body::{KindError, KindId};
use crate::sim::params::{ParamType, Value};
use crate::sim::replay::{Action, ActionError, Address, NewValue, Owner};

impl Document {
    /// Makes a design edit whole, or says why not and changes nothing.
    pub fn apply(&mut self, action: &Action) -> Result<(), ActionError> {
        self.check_script_allows(action)?;
        match *action {
            _ if let Some(body) = action.body() => self.change_body(body, action),
            Action::Spawn(ref spawn) => self.add_spawn(spawn),
            Action::Clear(kind) => {
                self.clear_kind(kind);
                Ok(())
            }
            Action::Paint { ref cells, wall } => self.paint(cells, wall),
            Action::RenameKind { kind, ref to } => self.rename_kind(kind, to),
            Action::Remove(Owner::Kind(kind)) => {
                let mut changed = self.clone();
                changed.replace_in_legend(
                    &Meaning::Spawn(self.kinds.name_of(kind)),
                    &self.without_body(),
                );
                changed.clear_kind(kind);
                changed.remove_definition(action)?;
                *self = changed;
                Ok(())
            }
            Action::RemoveElement(_) => self.remove_definition(action),
            _ => self.change_definition(action),
        }
    }

    /// Refuses a name or an id that the script gives out later, since that action would then fail.
    fn check_script_allows(&self, action: &Action) -> Result<(), ActionError> {
        let mut script = self.level.script.iter().map(|entry| &*entry.action);
        if let Some(name) = action.new_name()
            && script.any(|own| own.new_name() == Some(name))
        {
            return Err(KindError::NameTaken(name.clone()).into());
        }
        if let Action::AddElement(id, _) = *action
            && script.any(|own| own.element() == Some(id))
        {
            return Err(ActionError::ElementIdTaken(id));
        }
        Ok(())
    }

    /// Changes a kind, a wall, a zone, a rule or a setting. If the edit needs something that the
    /// script adds later, it joins the script at that tick.
    fn change_definition(&mut self, action: &Action) -> Result<(), ActionError> {
        let mut stage = self.stage();
        let outcome = stage.perform(action);
        let tick = match &outcome {
            Ok(()) => 0,
            Err(refusal) => self.first_tick_allowing(action).ok_or(refusal.clone())?,
        };
        let script = &mut self.level.script;
        script.remove(|entry| entry.tick == tick && action.supersedes(&entry.action));
        if outcome.is_ok() {
            self.set_stage(stage);
        } else {
            script.push(Entry::new(tick, action.clone()));
        }
        Ok(())
    }

    fn first_tick_allowing(&self, action: &Action) -> Option<u32> {
        let mut stage = self.stage();
        for entry in self
            .level
            .script
            .iter()
            .filter(|entry| entry.action.is_tuning())
        {
            stage.attempt(&entry.action);
            if stage.clone().attempt(action) {
                return Some(entry.tick);
            }
        }
        None
    }

    /// Removes a kind, a wall, a zone or a rule, with the script's actions on it.
    fn remove_definition(&mut self, removal: &Action) -> Result<(), ActionError> {
        let is_about_it = |entry: &Entry| {
            (entry.action.owner(), entry.action.element()) == (removal.owner(), removal.element())
        };
        let is_added_later = self.level.script.iter().any(|entry| {
            is_about_it(entry)
                && matches!(
                    *entry.action,
                    Action::NewKind { .. } | Action::AddElement(..)
                )
        });
        let mut stage = self.stage();
        match stage.perform(removal) {
            Ok(()) => self.set_stage(stage),
            Err(_) if is_added_later => {}
            Err(refusal) => return Err(refusal),
        }
        self.level.script.remove(is_about_it);
        Ok(())
    }

    /// If the script names the kind, this changes the last name that the script gives it.
    fn rename_kind(&mut self, kind: KindId, to: &Arc<str>) -> Result<(), ActionError> {
        self.kinds.check_new_name(to)?;
        let names_it = |entry: &Entry| {
            entry.action.new_name().is_some() && entry.action.owner() == Some(Owner::Kind(kind))
        };
        let naming = self.level.script.iter().rposition(names_it);
        let naming_action =
            naming.map(|index| Arc::make_mut(&mut self.level.script.entries_mut()[index].action));
        let from = match naming_action {
            Some(Action::NewKind { name, .. } | Action::RenameKind { to: name, .. }) => {
                std::mem::replace(name, to.clone())
            }
            _ => self.rename_from_start(kind, to)?,
        };
        for entry in &mut self.level.script.entries_mut()[naming.unwrap_or(0)..] {
            if entry.action.element().is_some() {
                rename_in_rule(Arc::make_mut(&mut entry.action), &from, to);
            }
        }
        Ok(())
    }

    /// Returns the name that the kind had.
    fn rename_from_start(&mut self, kind: KindId, to: &Arc<str>) -> Result<Arc<str>, ActionError> {
        let from = self.kinds.get(kind)?.name.clone();
        let mut stage = self.stage();
        stage.perform(&Action::RenameKind {
            kind,
            to: to.clone(),
        })?;
        self.set_stage(stage);
        self.replace_in_legend(&Meaning::Spawn(from.clone()), &Meaning::Spawn(to.clone()));
        Ok(from)
    }
}

/// A rule holds kinds' names as text, where every other action holds ids.
fn rename_in_rule(action: &mut Action, from: &Arc<str>, to: &Arc<str>) {
    let is_old_name = |param_type: ParamType, value: &Value| {
        matches!(param_type, ParamType::Kind | ParamType::KindOrZone)
            && *value == Value::Text(from.clone())
    };
    match action {
        Action::AddElement(_, element) => {
            let params = element.params_mut();
            for index in 0..params.count() {
                if is_old_name(params.spec(index).param_type, &params.get(index)) {
                    params.set(index, &Value::Text(to.clone()));
                }
            }
        }
        Action::Set(address @ Address::Element(..), NewValue::Plain(value))
            if is_old_name(address.spec().param_type, value) =>
        {
            *value = Value::Text(to.clone());
        }
        _ => {}
    }
}
