//! Kinds: named sets of components, which the sliders tune and bodies are made from.

use std::any::Any;
use std::sync::Arc;

use bevy::prelude::*;

use super::behaviour::{Behaviour, Part};
use super::limits::MAX_KINDS;
use super::param::Form;
use super::shape::Shape;
use super::target::POINTER;
use super::tint::Tint;
use super::value::Value;
use super::{catalog, suggest};

/// Which kind a body is. It survives a rename, and is never reused.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct KindId(pub u16);

impl KindId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone)]
pub struct Kind {
    pub name: Arc<str>,
    /// The components that each new body gets a copy of, in the catalog's order.
    parts: Vec<Box<dyn Part>>,
}

impl Kind {
    pub fn parts(&self) -> impl Iterator<Item = &dyn Part> {
        self.parts.iter().map(|part| &**part)
    }

    pub fn part(&self, name: &str) -> Option<&dyn Part> {
        self.parts().find(|part| part.name() == name)
    }

    pub fn get<T: Behaviour>(&self) -> Option<&T> {
        self.parts().find_map(|part| (part as &dyn Any).downcast_ref())
    }

    pub fn shape(&self) -> Shape {
        self.get().copied().unwrap_or_default()
    }

    /// The kind's part of the same type as `blank`, which is added if the kind has none.
    pub fn attach(&mut self, blank: &dyn Part) -> &mut dyn Part {
        let rank = |part: &dyn Part| catalog::blanks().position(|listed| listed.name() == part.name());
        let place = self.parts.partition_point(|part| rank(&**part) < rank(blank));
        if self.part(blank.name()).is_none() {
            self.parts.insert(place, blank.boxed());
        }
        &mut *self.parts[place]
    }

    pub fn detach(&mut self, name: &str) {
        self.parts.retain(|part| part.name() != name);
    }

    pub fn watches_pointer(&self) -> bool {
        self.parts().any(|part| (0..part.count()).any(|index| part.get(index) == Value::Word(POINTER)))
    }

    /// The parameters that name another kind: the key, and that name.
    pub fn references(&self) -> impl Iterator<Item = (&'static str, Arc<str>)> {
        self.parts().flat_map(|part| {
            (0..part.count()).filter_map(|index| match (part.spec(index).form, part.get(index)) {
                (Form::Target, Value::Text(name)) => Some((part.spec(index).key, name)),
                _ => None,
            })
        })
    }
}

/// Every kind, by id. Copies share the kinds that neither has changed.
#[derive(Clone, Default)]
pub struct Kinds(Vec<Option<Arc<Kind>>>);

impl Kinds {
    pub fn iter(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        self.0.iter().zip(0..).filter_map(|(kind, id)| Some((KindId(id), kind.as_deref()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(_, kind)| &*kind.name)
    }

    /// One more than the highest id.
    pub fn slots(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, id: KindId) -> Option<&Kind> {
        self.0.get(id.index())?.as_deref()
    }

    pub fn id_of(&self, name: &str) -> Option<KindId> {
        self.iter().find_map(|(id, kind)| (&*kind.name == name).then_some(id))
    }

    pub fn named(&self, name: &str) -> Result<(KindId, &Kind), String> {
        self.iter()
            .find(|(_, kind)| &*kind.name == name)
            .ok_or_else(|| suggest::unknown("kind", name, self.names()))
    }

    pub fn named_mut(&mut self, name: &str) -> Result<&mut Kind, String> {
        let id = self.named(name)?.0;
        Ok(Arc::make_mut(self.0[id.index()].as_mut().expect("`named` finds only kinds that exist")))
    }

    pub fn check_new_name(&self, name: &str) -> Result<(), String> {
        if name.trim().is_empty() {
            Err("a kind needs a name; type one".to_owned())
        } else if name.eq_ignore_ascii_case(POINTER) {
            Err(format!("`{POINTER}` means the mouse pointer; choose another name for the kind"))
        } else if self.id_of(name).is_some() {
            Err(format!("there is a kind `{name}` already; choose another name"))
        } else {
            Ok(())
        }
    }

    /// Adds a plain kind, or a copy of the kind `like`, in the palette's next colour.
    pub fn add(&mut self, name: &Arc<str>, like: Option<&str>) -> Result<(), String> {
        self.check_new_name(name)?;
        if self.slots() >= MAX_KINDS {
            return Err(format!("a run can have at most {MAX_KINDS} kinds; reuse one"));
        }
        let parts = match like {
            Some(other) => self.named(other)?.1.parts.clone(),
            None => catalog::blanks().filter(|blank| blank.essential()).map(Part::boxed).collect(),
        };
        let mut kind = Kind { name: name.clone(), parts };
        kind.detach(Tint::NAME);
        kind.attach(&Tint::nth(self.slots()));
        self.0.push(Some(Arc::new(kind)));
        Ok(())
    }

    pub fn remove(&mut self, id: KindId) {
        self.0[id.index()] = None;
    }

    /// Whether the two hold the very same, unedited kinds.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        let address = |kind: &Option<Arc<Kind>>| kind.as_ref().map(Arc::as_ptr);
        self.0.iter().map(address).eq(other.0.iter().map(address))
    }
}
