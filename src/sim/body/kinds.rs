//! Kinds: named sets of behaviours, which the sliders tune and bodies are made from.

use std::any::Any;
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use thiserror::Error;

use super::shape::Shape;
use super::tint::Tint;
use crate::sim::limits::MAX_KINDS;
use crate::sim::params::suggest::UnknownName;
use crate::sim::params::{Behaviour, BehaviourType, DynBehaviour, POINTER, ParamId, Value};

/// Which kind a body is. It survives a rename, and is never reused.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct KindId(pub u16);

impl KindId {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

#[derive(Clone, Debug, Error, PartialEq)]
pub enum KindError {
    #[error("there is no such kind at this tick")]
    Missing,
    #[error("a kind needs a name; type one")]
    EmptyName,
    #[error("`{POINTER}` means the mouse pointer; choose another name for the kind")]
    ReservedName,
    #[error("there is a kind `{0}` already; choose another name")]
    NameTaken(Arc<str>),
    #[error("a run can have at most {MAX_KINDS} kinds; reuse one")]
    TooMany,
}

/// Whether every kind has this behaviour, so that it can be changed and not removed.
pub fn is_essential(behaviour: &BehaviourType) -> bool {
    [BehaviourType::of::<Shape>(), BehaviourType::of::<Tint>()].contains(&behaviour)
}

/// What a `[kind.NAME]` table defines.
#[derive(Clone)]
pub struct KindDef {
    /// Change it with [`Kinds::rename`].
    pub name: Arc<str>,
    /// The components that each new body gets a copy of.
    behaviours: Vec<Box<dyn DynBehaviour>>,
}

impl KindDef {
    pub fn behaviours(&self) -> impl Iterator<Item = &dyn DynBehaviour> {
        self.behaviours.iter().map(|own| &**own)
    }

    pub fn behaviour(&self, wanted: &BehaviourType) -> Option<&dyn DynBehaviour> {
        self.behaviours().find(|own| own.behaviour_type() == wanted)
    }

    pub fn get<T: Behaviour>(&self) -> Option<&T> {
        self.behaviours()
            .find_map(|own| (own as &dyn Any).downcast_ref())
    }

    pub fn shape(&self) -> Shape {
        self.get().copied().unwrap_or_default()
    }

    /// The kind's behaviour of this type, which is added with its defaults if the kind has none.
    pub fn get_or_add(&mut self, wanted: &BehaviourType) -> &mut dyn DynBehaviour {
        let found = self
            .behaviours()
            .position(|own| own.behaviour_type() == wanted);
        let place = found.unwrap_or(self.behaviours.len());
        if found.is_none() {
            self.behaviours.push((wanted.default)());
        }
        &mut *self.behaviours[place]
    }

    pub fn insert<T: Behaviour>(&mut self, behaviour: T) {
        self.retain(|own| own != BehaviourType::of::<T>());
        self.behaviours.push(Box::new(behaviour));
    }

    pub fn retain(&mut self, keeps: impl Fn(&'static BehaviourType) -> bool) {
        self.behaviours.retain(|own| keeps(own.behaviour_type()));
    }

    /// The parameters that can name a kind or the pointer, with their values.
    fn targets(&self) -> impl Iterator<Item = (ParamId, Value)> {
        self.behaviours().flat_map(|own| {
            let params = own.behaviour_type().params();
            let params = params.filter(|param| param.spec().param_type.names_kind());
            params.map(|param| (param, own.get(param.index)))
        })
    }

    pub fn watches_pointer(&self) -> bool {
        self.targets()
            .any(|(_, target)| target == Value::Word(POINTER))
    }

    /// The parameters that name a kind, with that name.
    pub fn references(&self) -> impl Iterator<Item = (ParamId, Arc<str>)> {
        self.targets().filter_map(|(param, target)| match target {
            Value::Text(name) => Some((param, name)),
            _ => None,
        })
    }
}

/// Every kind, by id. Each action makes a copy, so copies share all that neither has changed.
#[derive(Resource, Clone, Default)]
pub struct Kinds {
    by_id: Arc<Vec<Option<Arc<KindDef>>>>,
    by_name: Arc<HashMap<Arc<str>, KindId>>,
    /// How many kinds have ever been added, which picks the next one's colour.
    added: usize,
}

impl Kinds {
    pub fn iter(&self) -> impl Iterator<Item = (KindId, &KindDef)> {
        let slots = self.by_id.iter().zip(0..);
        slots.filter_map(|(kind, id)| Some((KindId(id), kind.as_deref()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(_, kind)| &*kind.name)
    }

    /// One more than the highest id.
    pub fn next_id(&self) -> KindId {
        KindId(self.by_id.len() as u16)
    }

    pub fn get(&self, id: KindId) -> Result<&KindDef, KindError> {
        let kind = self.by_id.get(id.index()).and_then(Option::as_deref);
        kind.ok_or(KindError::Missing)
    }

    pub fn get_mut(&mut self, id: KindId) -> Result<&mut KindDef, KindError> {
        match Arc::make_mut(&mut self.by_id).get_mut(id.index()) {
            Some(Some(kind)) => Ok(Arc::make_mut(kind)),
            _ => Err(KindError::Missing),
        }
    }

    /// Returns the name that the kind had.
    pub fn rename(&mut self, id: KindId, to: &Arc<str>) -> Result<Arc<str>, KindError> {
        let mut kind = self.get(id)?.clone();
        let from = std::mem::replace(&mut kind.name, to.clone());
        self.set(id, Some(kind));
        Ok(from)
    }

    fn set(&mut self, id: KindId, kind: Option<KindDef>) {
        let by_id = Arc::make_mut(&mut self.by_id);
        let by_name = Arc::make_mut(&mut self.by_name);
        by_id.resize(by_id.len().max(id.index() + 1), None);
        if let Some(old) = &by_id[id.index()] {
            by_name.remove(&old.name);
        }
        by_name.extend(kind.as_ref().map(|kind| (kind.name.clone(), id)));
        by_id[id.index()] = kind.map(Arc::new);
    }

    /// The chosen kind, or the first if that one is gone.
    pub fn chosen_or_first(&self, chosen: Option<KindId>) -> Option<(KindId, &KindDef)> {
        let chosen = chosen.and_then(|id| self.entry(id));
        chosen.or_else(|| self.iter().next())
    }

    fn entry(&self, id: KindId) -> Option<(KindId, &KindDef)> {
        Some((id, self.get(id).ok()?))
    }

    /// The kind's name for a message or a file, or `#ID` if there is no such kind at this tick.
    pub fn name_of(&self, id: KindId) -> Arc<str> {
        self.get(id)
            .map_or_else(|_| format!("#{}", id.0).into(), |kind| kind.name.clone())
    }

    pub fn id_of(&self, name: &str) -> Option<KindId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&self, name: &str) -> Result<(KindId, &KindDef), UnknownName> {
        let found = self.id_of(name).and_then(|id| self.entry(id));
        found.ok_or_else(|| UnknownName::new("kind", name, self.names()))
    }

    /// Each kind, and parameter of it, that names the kind `name`.
    pub fn references_to(&self, name: &str) -> Vec<(KindId, ParamId)> {
        let mut found = Vec::new();
        for (id, kind) in self.iter() {
            let own = kind.references().filter(|(_, named)| &**named == name);
            found.extend(own.map(|(param, _)| (id, param)));
        }
        found
    }

    pub fn check_new_name(&self, name: &str) -> Result<(), KindError> {
        if name.trim().is_empty() {
            Err(KindError::EmptyName)
        } else if name.eq_ignore_ascii_case(POINTER) {
            Err(KindError::ReservedName)
        } else if self.id_of(name).is_some() {
            Err(KindError::NameTaken(name.into()))
        } else {
            Ok(())
        }
    }

    /// Adds a plain kind, or a copy of the kind `like`, in the palette's next colour.
    pub fn add(
        &mut self,
        id: KindId,
        name: &Arc<str>,
        like: Option<KindId>,
    ) -> Result<(), KindError> {
        self.check_new_name(name)?;
        if id.index() >= MAX_KINDS {
            return Err(KindError::TooMany);
        }
        if let Ok(holder) = self.get(id) {
            return Err(KindError::NameTaken(holder.name.clone()));
        }
        let behaviours = match like {
            Some(other) => self.get(other)?.behaviours.clone(),
            None => vec![Shape::default().boxed()],
        };
        let mut kind = KindDef {
            name: name.clone(),
            behaviours,
        };
        kind.insert(Tint::nth(self.added));
        self.added += 1;
        self.set(id, Some(kind));
        Ok(())
    }

    /// Puts a kind in the place of the one that has its name, or else after the last.
    pub fn put(&mut self, kind: KindDef) {
        self.set(self.id_of(&kind.name).unwrap_or(self.next_id()), Some(kind));
    }

    /// Gives the next kind the colour that it would get in a file with only the present kinds.
    pub fn forget_removed(&mut self) {
        self.added = self.iter().count();
    }

    pub fn remove(&mut self, id: KindId) {
        self.set(id, None);
    }

    /// Whether the two hold the very same, unedited kinds.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        let address = |kind: &Option<Arc<KindDef>>| kind.as_ref().map(Arc::as_ptr);
        let addresses = self.by_id.iter().map(address);
        addresses.eq(other.by_id.iter().map(address))
    }
}
