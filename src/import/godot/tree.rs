//! A scene's nodes, with the scenes that it instances or inherits put in, and their overrides.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bevy::prelude::*;
use indexmap::IndexMap;
use tscn::Value;

use super::error::{DEEPEST, GodotError, MOST_NODES};
use super::project::Reader;
use super::text::{Record, TextFile, ValueExt};
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;

/// Each instance goes through its names again, so these two keep that quick.
const LONGEST_NAME: usize = 255;
const MOST_GROUPS: usize = 16;

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub record: Record,
    /// For the root of an instance, the name of its scene's file.
    pub scene: Option<String>,
    pub parent: Option<usize>,
    pub children: IndexMap<String, usize>,
    /// It takes the place of the node's `position`.
    pub moved_to: Option<Vec2>,
    depth: usize,
}

impl Node {
    pub fn class(&self) -> &str {
        self.record.class()
    }

    pub fn is_tile_map(&self) -> bool {
        matches!(self.class(), "TileMap" | "TileMapLayer")
    }

    pub fn groups(&self) -> impl Iterator<Item = &str> {
        let lists = self.record.sections();
        let lists = lists.filter_map(|(section, _)| section.fields.get("groups"));
        let names = lists
            .flat_map(Value::items)
            .take(MOST_GROUPS)
            .filter_map(Value::text);
        names.filter(|name| name.len() <= LONGEST_NAME)
    }

    /// The name of its script's file.
    pub fn script_name(&self) -> Option<&str> {
        let (link, file) = self.record.find("script")?;
        let path = file.sections[file.section_of(link)?].field("path")?;
        let stem = Path::new(path).file_stem()?.to_str();
        stem.filter(|name| name.len() <= LONGEST_NAME)
    }

    /// The name of its scene, or else its own without the number that tells copies apart.
    pub fn goes_by(&self) -> &str {
        let bare = self.name.trim_end_matches(|own: char| own.is_ascii_digit());
        let bare = bare.trim_end_matches(['_', ' ', '-']);
        let own = if bare.is_empty() { &self.name } else { bare };
        self.scene.as_deref().unwrap_or(own)
    }
}

/// The root is the first node, and each node comes after its parent.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// Every scene that has been put in.
    pub instanced: BTreeSet<PathBuf>,
    /// The scenes that are being put in, the outermost first.
    open: Vec<Rc<TextFile>>,
}

impl Tree {
    pub fn read(reader: &mut Reader) -> Result<Self, SceneError> {
        let path = reader.links.path;
        let file = reader.file(path)?;
        let mut tree = Self::default();
        if tree.instance(&file, None, "", reader)?.is_none() {
            return Err(GodotError::NoScene.in_file(path));
        }
        Ok(tree)
    }

    /// Adds a scene's nodes, and returns the index of its root.
    pub fn instance(
        &mut self,
        file: &Rc<TextFile>,
        parent: Option<usize>,
        name: &str,
        reader: &mut Reader,
    ) -> Result<Option<usize>, SceneError> {
        self.open_scene(file, reader.links.path)?;
        let mut root = None;
        reader.spend(ReadCost::Nodes, file.nodes.len())?;
        for &index in &file.nodes {
            let section = &file.sections[index];
            let own_name = section.field("name").unwrap_or_default();
            let (parent, name) = match (root, section.field("parent")) {
                (None, _) => (parent, if name.is_empty() { own_name } else { name }),
                (Some(root), Some(path)) if let Some(found) = self.find(root, path) => {
                    (Some(found), own_name)
                }
                // Its parent has gone from the scene that it was added to.
                _ => continue,
            };
            let node = match section.fields.get("instance") {
                Some(link) => match reader.linked_file(link, file)? {
                    Some(inner) => self.instance(&inner, parent, name, reader)?,
                    None => None,
                },
                None if root.is_some() && !section.fields.contains_key("type") => {
                    parent.and_then(|parent| self.find(parent, name))
                }
                None => None,
            };
            let node = match node {
                Some(node) => node,
                None => self.add(parent, name, reader.links.path)?,
            };
            if self.nodes[node].record.sections().count() == DEEPEST {
                return Err(GodotError::TooDeep.in_file(reader.links.path));
            }
            self.nodes[node].record.override_with(file, index);
            root.get_or_insert(node);
        }
        self.open.pop();
        if let Some(root) = root {
            let stem = file.path.file_stem().unwrap_or_default();
            self.nodes[root].scene = Some(stem.to_string_lossy().into_owned());
        }
        Ok(root)
    }

    fn open_scene(&mut self, file: &Rc<TextFile>, level: &Path) -> Result<(), SceneError> {
        if let Some(first) = self.open.iter().position(|own| Rc::ptr_eq(own, file)) {
            let ring = self.open[first..].iter().chain([file]);
            let names = ring.filter_map(|own| own.path.file_name()?.to_str());
            return Err(GodotError::Ring(names.collect::<Vec<_>>().join(" > ")).in_file(level));
        }
        if self.open.len() == DEEPEST {
            return Err(GodotError::TooDeep.in_file(level));
        }
        if !self.nodes.is_empty() || !self.open.is_empty() {
            self.instanced.insert(file.path.clone());
        }
        self.open.push(file.clone());
        Ok(())
    }

    fn add(
        &mut self,
        parent: Option<usize>,
        name: &str,
        level: &Path,
    ) -> Result<usize, SceneError> {
        let index = self.nodes.len();
        let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
        if index == MOST_NODES {
            return Err(GodotError::TooManyNodes.in_file(level));
        } else if depth > DEEPEST {
            return Err(GodotError::TooDeep.in_file(level));
        }

        let name: String = name.chars().take(LONGEST_NAME).collect();
        if let Some(parent) = parent {
            self.nodes[parent].children.insert(name.clone(), index);
        }
        self.nodes.push(Node {
            name,
            parent,
            depth,
            ..default()
        });
        Ok(index)
    }

    /// The node that a path such as `../Platform` leads to.
    pub fn find(&self, from: usize, path: &str) -> Option<usize> {
        let mut steps = path.split('/').take(2 * DEEPEST);
        steps.try_fold(from, |node, step| match step {
            "" | "." => Some(node),
            ".." => self.nodes[node].parent,
            name => self.nodes[node].children.get(name).copied(),
        })
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.nodes.len()
    }

    /// Each node's place in the order that they are drawn, among those of one z index.
    pub fn drawing_places(&self) -> Vec<usize> {
        let mut order = Vec::new();
        self.list_as_drawn(0, &mut order);
        let mut places = vec![0; self.nodes.len()];
        for (place, node) in order.into_iter().enumerate() {
            places[node] = place;
        }
        places
    }

    fn list_as_drawn(&self, node: usize, order: &mut Vec<usize>) {
        let is_behind = |child: &usize| self.nodes[*child].record.is_on("show_behind_parent");
        let (behind, in_front): (Vec<_>, Vec<_>) = self.nodes[node]
            .children
            .values()
            .copied()
            .partition(is_behind);
        behind
            .into_iter()
            .for_each(|child| self.list_as_drawn(child, order));
        order.push(node);
        in_front
            .into_iter()
            .for_each(|child| self.list_as_drawn(child, order));
    }

    /// A node, its parent, and so on up.
    pub fn up_from(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    /// A node and all under it, each before its children. Nothing under a node that
    /// `is_left_out` is visited.
    pub fn down_from(
        &self,
        node: usize,
        is_left_out: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let mut waiting = vec![node];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            let children = self.nodes[next].children.values().rev().copied();
            waiting.extend(children.filter(|child| !is_left_out(*child)));
            Some(next)
        })
    }
}
