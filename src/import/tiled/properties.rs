//! The custom properties of a tile, an object or a layer.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::params::suggest::shortened;

/// What the budget counts for a thing besides its text.
pub const ENTRY_WEIGHT: u64 = 16;
/// What it counts for a property, whose name is compared with every custom.
const PROPERTY_WEIGHT: u64 = 96;
/// What it counts for deciding what a tile or an object is.
pub const CASTING_WEIGHT: u64 = 128;

#[derive(Clone, Debug)]
pub enum PropertyValue {
    /// Numbers and booleans too, since people type those as text as well.
    Text(String),
    /// The id of another object.
    Object(u32),
    /// Places, as offsets in pixels from the object that has them.
    Offsets(Vec<Vec2>),
    /// The name of the class. Its members are properties of their own.
    Class(String),
    /// One that is saved as a number, which only the project can name.
    Enum {
        of: String,
        number: String,
    },
    List(Vec<Self>),
}

impl PropertyValue {
    pub fn truth() -> Self {
        Self::Text("true".to_owned())
    }

    /// From JSON's own types. Of a list, only the texts can name anything.
    pub fn of_json(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::String(text) => Self::Text(text.clone()),
            serde_json::Value::Array(items) => Self::List(
                items
                    .iter()
                    .filter(|item| item.is_string())
                    .map(Self::of_json)
                    .collect(),
            ),
            serde_json::Value::Object(_) => Self::Class(String::new()),
            plain => Self::Text(plain.to_string()),
        }
    }

    /// From Tiled's `type` and `propertytype`, and the text of a value that is no list.
    pub fn of_tiled(plain_type: &str, custom_type: &str, text: &str) -> Self {
        match (plain_type, text.parse()) {
            ("class", _) => Self::Class(custom_type.to_owned()),
            ("object", Ok(id)) => Self::Object(id),
            ("int", _) if !custom_type.is_empty() => Self::Enum {
                of: custom_type.to_owned(),
                number: text.to_owned(),
            },
            _ => Self::Text(text.to_owned()),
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
        if let Self::List(items) = self {
            items
        } else {
            std::slice::from_ref(self)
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
        self.text()?
            .parse()
            .ok()
            .filter(|number: &f32| number.is_finite())
    }

    /// `None` for what is neither a boolean nor a number. A class counts as being there, and a list does not.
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

/// A member of a class is named `property.member`. Many objects share their template's or their tile's.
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
    /// These, and then those of `base`.
    pub fn over(self, base: &Self) -> Self {
        if self.own.is_empty() && self.inherited.is_none() {
            return base.clone();
        }
        let inherited = self
            .inherited
            .map_or_else(|| base.clone(), |inherited| (*inherited).clone().over(base));
        Self {
            own: self.own,
            inherited: Some(Arc::new(inherited)),
        }
    }

    /// Its own first, and no inherited one that it has a value of its own for.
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

    /// What going through them takes from the budget.
    pub fn weight(&self) -> u64 {
        self.with_overridden()
            .map(|(name, value)| PROPERTY_WEIGHT + name.len() as u64 + value.weight())
            .sum()
    }

    pub fn has_custom_types(&self) -> bool {
        self.with_overridden()
            .any(|(_, value)| matches!(value, PropertyValue::Class(_) | PropertyValue::Enum { .. }))
    }

    /// By its letters alone, so that `boundaryLeft` is `boundary_left`. Failing that, a class's member of that name.
    pub fn number(&self, wanted: &str) -> Option<f32> {
        let find =
            |part: fn(&str) -> &str| self.iter().find(|(name, _)| letters(part(name)) == wanted);
        find(|name| name).or_else(|| find(last_member))?.1.number()
    }
}

/// The name of a class's member among the properties of the class's owner.
pub fn member_name(property: &str, member: &str) -> String {
    if property.is_empty() {
        member.to_owned()
    } else {
        format!("{}.{member}", shortened(property))
    }
}

/// `solid`, of `physics.solid`.
pub fn last_member(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// A name in lower case, without its digits, spaces and signs.
pub fn letters(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphabetic())
        .flat_map(char::to_lowercase)
        .collect()
}
