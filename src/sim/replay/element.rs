//! What a scene has numbered tables of: walls, zones and rules. Actions add, change and remove all
//! three alike.

use std::sync::Arc;

use bevy::prelude::*;

use super::stage::Stage;
use crate::sim::params::DynParams;
use crate::sim::rules::Rule;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{TerrainShape, Travel, Wall, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ElementType {
    Wall,
    Zone,
    Rule,
}

impl ElementType {
    pub const ALL: [Self; 3] = [Self::Wall, Self::Zone, Self::Rule];

    /// The name of its tables in a scene file.
    pub fn word(self) -> &'static str {
        ["wall", "zone", "rule"][self as usize]
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.word() == word)
    }

    pub fn blank(self) -> Element {
        match self {
            Self::Wall => Element::Wall(default()),
            Self::Zone => Element::Zone(default()),
            Self::Rule => Element::Rule(default()),
        }
    }
}

/// Walls, zones and rules are each numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ElementId(pub ElementType, pub u32);

impl std::fmt::Display for ElementId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}.{}", self.0.word(), self.1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Wall(Wall),
    Zone(Zone),
    Rule(Rule),
}

impl From<TerrainShape> for Element {
    fn from(shape: TerrainShape) -> Self {
        match shape {
            TerrainShape::Wall(wall) => Self::Wall(wall),
            TerrainShape::Zone(zone) => Self::Zone(zone),
        }
    }
}

impl Element {
    pub fn element_type(&self) -> ElementType {
        match self {
            Self::Wall(_) => ElementType::Wall,
            Self::Zone(_) => ElementType::Zone,
            Self::Rule(_) => ElementType::Rule,
        }
    }

    pub fn params(&self) -> &dyn DynParams {
        match self {
            Self::Wall(wall) => wall,
            Self::Zone(zone) => zone,
            Self::Rule(rule) => rule,
        }
    }

    pub fn params_mut(&mut self) -> &mut dyn DynParams {
        match self {
            Self::Wall(wall) => wall,
            Self::Zone(zone) => zone,
            Self::Rule(rule) => rule,
        }
    }

    pub fn travel(&self) -> Option<&Travel> {
        match self {
            Self::Wall(Wall { travel, .. }) | Self::Zone(Zone { travel, .. }) => Some(travel),
            Self::Rule(_) => None,
        }
    }

    pub fn outline(&self) -> Option<&Outline> {
        match self {
            Self::Wall(Wall { outline, .. }) | Self::Zone(Zone { outline, .. }) => Some(outline),
            Self::Rule(_) => None,
        }
    }
}

impl Stage {
    /// The ids of all walls, zones and rules, in rising order.
    pub(crate) fn element_ids(&self) -> impl Iterator<Item = ElementId> {
        let walls = self
            .arena
            .shapes
            .walls()
            .keys()
            .map(|id| ElementId(ElementType::Wall, *id));
        let zones = self
            .arena
            .shapes
            .zones()
            .keys()
            .map(|id| ElementId(ElementType::Zone, *id));
        walls.chain(zones).chain(
            self.rules
                .0
                .keys()
                .map(|id| ElementId(ElementType::Rule, *id)),
        )
    }

    /// A copy, which shares its points with the original.
    pub(crate) fn element(&self, ElementId(element_type, id): ElementId) -> Option<Element> {
        match element_type {
            ElementType::Wall => self
                .arena
                .shapes
                .walls()
                .get(id)
                .cloned()
                .map(Element::from),
            ElementType::Zone => self
                .arena
                .shapes
                .zones()
                .get(id)
                .cloned()
                .map(Element::from),
            ElementType::Rule => self.rules.0.get(&id).cloned().map(Element::Rule),
        }
    }

    pub(crate) fn put_element(&mut self, id: u32, element: Element) {
        match element {
            Element::Wall(wall) => self
                .shapes_mut()
                .walls_mut()
                .insert(id, TerrainShape::Wall(wall)),
            Element::Zone(zone) => self
                .shapes_mut()
                .zones_mut()
                .insert(id, TerrainShape::Zone(zone)),
            Element::Rule(rule) => _ = Arc::make_mut(&mut self.rules.0).insert(id, rule),
        }
    }

    pub(super) fn take_element(
        &mut self,
        ElementId(element_type, id): ElementId,
    ) -> Option<Element> {
        match element_type {
            ElementType::Wall => self.shapes_mut().remove_wall(id).map(Element::from),
            ElementType::Zone => self.shapes_mut().zones_mut().remove(id).map(Element::from),
            ElementType::Rule => Arc::make_mut(&mut self.rules.0)
                .remove(&id)
                .map(Element::Rule),
        }
    }
}
