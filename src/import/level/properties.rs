//! The custom properties of a tile, an object or a layer.

use std::sync::Arc;

use bevy::prelude::*;
use serde_json::Value;

/// What the read budget counts for a name or a shape, besides its text.
pub const ENTRY_WEIGHT: u64 = 16;
/// What the read budget counts for a property, whose name is compared with every convention.
const PROPERTY_WEIGHT: u64 = 96;

#[derive(Clone, Debug)]
pub enum PropertyValue {
    /// Numbers and booleans too, since people type those as text as well.
    Text(String),
    /// The id of another object.
    Object(u32),
    /// Places, as offsets in pixels from the object that has them.
    Offsets(Vec<Vec2>),
    /// A value with members, by the name of its class. The members are properties of their own.
    Class(String),
    /// A value that is saved as a number, with the name of its enum.
    Enum {
        of: String,
        number: String,
    },
    List(Vec<Self>),
}

impl PropertyValue {
    /// From JSON's own types. Of a list only the texts are kept, since only they can be names.
    pub fn of_json(json: &Value) -> Self {
        match json {
            Value::String(text) => Self::Text(text.clone()),
            Value::Array(items) => {
                let texts = items.iter().filter(|item| item.is_string());
                Self::List(texts.map(Self::of_json).collect())
            }
            Value::Object(_) => Self::Class(String::new()),
            plain => Self::Text(plain.to_string()),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Enum { number: text, .. } => Some(text.trim()),
            _ => None,
        }
    }

    /// A list's items, or else the value itself.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    fn weight(&self) -> u64 {
        match self {
            Self::Text(text) | Self::Class(text) => text.len() as u64,
            Self::Enum { of, number } => (of.len() + number.len()) as u64,
            Self::Object(_) => 0,
            Self::Offsets(offsets) => offsets.len() as u64,
            Self::List(items) => items.iter().map(|item| ENTRY_WEIGHT + item.weight()).sum(),
        }
    }

    pub fn number(&self) -> Option<f32> {
        let number: f32 = self.text()?.parse().ok()?;
        number.is_finite().then_some(number)
    }

    /// `None` unless it is a boolean, a number or a class. A class is on just by being there.
    pub fn is_on(&self) -> Option<bool> {
        if matches!(self, Self::Class(_)) {
            return Some(true);
        }
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => self.number().map(|number| number != 0.0),
        }
    }
}

/// A member of a class is named `property.member`. Clones share their entries, because many
/// objects may inherit from one tile.
#[derive(Clone, Debug, Default)]
pub struct Properties {
    own: Arc<[(String, PropertyValue)]>,
    inherited: Option<Arc<Self>>,
}

impl FromIterator<(String, PropertyValue)> for Properties {
    fn from_iter<I: IntoIterator<Item = (String, PropertyValue)>>(entries: I) -> Self {
        Self {
            own: entries.into_iter().collect(),
            inherited: None,
        }
    }
}

impl Properties {
    /// These properties, which inherit from `base` what they lack.
    pub fn over(&self, base: &Self) -> Self {
        let inherited = match &self.inherited {
            None if self.own.is_empty() => return base.clone(),
            None => base.clone(),
            Some(inherited) => inherited.over(base),
        };
        Self {
            own: self.own.clone(),
            inherited: Some(Arc::new(inherited)),
        }
    }

    /// The owner's own come first. An inherited property that is overridden is left out.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &PropertyValue)> {
        let mut seen = std::collections::BTreeSet::new();
        self.with_overridden()
            .filter(move |(name, _)| seen.insert(*name))
    }

    fn with_overridden(&self) -> impl Iterator<Item = (&str, &PropertyValue)> {
        let owners = std::iter::successors(Some(self), |owner| owner.inherited.as_deref());
        owners
            .flat_map(|owner| owner.own.iter())
            .map(|(name, value)| (name.as_str(), value))
    }

    /// What going through them takes from the read budget.
    pub fn weight(&self) -> u64 {
        self.with_overridden()
            .map(|(name, value)| PROPERTY_WEIGHT + name.len() as u64 + value.weight())
            .sum()
    }

    /// The first list of places.
    pub fn offsets(&self) -> &[Vec2] {
        let mut lists = self.iter().filter_map(|(_, value)| match value {
            PropertyValue::Offsets(offsets) if !offsets.is_empty() => Some(&offsets[..]),
            _ => None,
        });
        lists.next().unwrap_or_default()
    }

    /// Finds a property by its [`letters`], or else a member of a class with those letters.
    pub fn number(&self, wanted: &str) -> Option<f32> {
        let find =
            |part: fn(&str) -> &str| self.iter().find(|(name, _)| letters(part(name)) == wanted);
        let (_, value) = find(|name| name).or_else(|| find(last_member))?;
        value.number()
    }
}

/// A tag is a property that is on.
pub fn tag(name: &str) -> (String, PropertyValue) {
    (name.to_owned(), PropertyValue::Text("true".to_owned()))
}

/// The last part of a name: `solid` for `physics.solid`.
pub fn last_member(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// A name in lower case without digits, spaces and signs, so `boundaryLeft` is `boundary_left`.
pub fn letters(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphabetic())
        .flat_map(char::to_lowercase)
        .collect()
}
