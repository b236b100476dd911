//! The custom properties of a tile, an object or a layer.

use std::sync::Arc;

use bevy::prelude::*;

#[derive(Clone, Debug)]
pub enum PropertyValue {
    /// Numbers and booleans too, since people type those as text as well.
    Text(String),
    /// The id of another object.
    Object(u32),
    /// Places, as offsets in pixels from the object that has them.
    Offsets(Vec<Vec2>),
}

impl PropertyValue {
    pub fn truth() -> Self {
        Self::Text("true".to_owned())
    }

    /// From JSON's own types. A list or an object, which is a class, counts as being there.
    pub fn of_json(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::String(text) => Self::Text(text.clone()),
            serde_json::Value::Array(_) | serde_json::Value::Object(_) => Self::truth(),
            plain => Self::Text(plain.to_string()),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text.trim()) } else { None }
    }

    pub fn number(&self) -> Option<f32> {
        self.text()?.parse().ok().filter(|number: &f32| number.is_finite())
    }

    /// `None` for what is neither a boolean nor a number.
    pub fn is_on(&self) -> Option<bool> {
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
        Self { own: entries.into_iter().take(Self::MOST).collect(), inherited: None }
    }
}

impl Properties {
    /// Of one owner. It bounds the work that each object of a template brings.
    const MOST: usize = 256;

    /// These, and then those of `base`.
    pub fn over(self, base: &Self) -> Self {
        if self.own.is_empty() && self.inherited.is_none() {
            return base.clone();
        }
        let inherited =
            self.inherited.map_or_else(|| base.clone(), |inherited| (*inherited).clone().over(base));
        Self { own: self.own, inherited: Some(Arc::new(inherited)) }
    }

    /// Its own first, and no inherited one that it has a value of its own for.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &PropertyValue)> {
        let mut seen = std::collections::BTreeSet::new();
        let owners = std::iter::successors(Some(self), |owner| owner.inherited.as_deref());
        let all = owners.flat_map(|owner| owner.own.iter()).map(|(name, value)| (name.as_str(), value));
        all.filter(move |(name, _)| seen.insert(*name))
    }

    /// By its letters alone, so that `boundaryLeft` is `boundary_left`.
    pub fn number(&self, wanted: &str) -> Option<f32> {
        self.iter().find(|(name, _)| letters(name) == wanted)?.1.number()
    }
}

/// A name in lower case, without its digits, spaces and signs.
pub fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
