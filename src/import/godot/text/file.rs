//! One `.tscn` or `.tres` file, and the properties of a node or a resource in it.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tscn::{Document, SectionKind, Value};

use super::values::ValueExt;
use crate::files::error::SceneError;
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::godot::error::GodotError;
use crate::sim::params::suggest::shortened;

pub struct TextFile {
    pub path: PathBuf,
    pub sections: Vec<Section>,
    /// The indices of the sections that are nodes.
    pub nodes: Vec<usize>,
    /// An estimate of the memory that it takes.
    pub bytes: u64,
    /// The indices of the resources that it holds or links to.
    by_id: HashMap<(SectionKind, String), usize>,
}

/// A heading in square brackets, and the lines under it.
pub struct Section {
    pub kind: SectionKind,
    pub fields: BTreeMap<String, Value>,
    properties: BTreeMap<String, Value>,
}

impl Section {
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name)?.text()
    }
}

fn id_of(value: &Value) -> Option<String> {
    let number = value.as_num().map(|number| number.to_string());
    number.or(value.text().map(str::to_owned))
}

fn parse(text: &str, path: &Path) -> Result<Document, SceneError> {
    Document::parse(text).map_err(|error| {
        let cause = shortened(&error.kind.to_string());
        GodotError::Syntax(cause).in_file(path).on_line(error.line)
    })
}

impl TextFile {
    pub fn parse(text: &str, path: &Path, budget: &ReadBudget) -> Result<Self, SceneError> {
        let cost = |byte: u8| match byte {
            b'=' | b'[' => 600,
            b',' | b'(' | b':' => 130,
            _ => 3,
        };
        let bytes = text.bytes().map(cost).sum();
        let spent = budget.spend(ReadCost::ParsedText, bytes);
        spent.map_err(|over| over.in_file(path))?;
        let heading = text.trim_start().lines().next().unwrap_or_default();
        if heading.starts_with("[gd_") && heading.contains("format=2") {
            return Err(GodotError::Godot3.in_file(path));
        }
        let mut file = Self {
            path: path.to_owned(),
            sections: Vec::new(),
            nodes: Vec::new(),
            bytes,
            by_id: HashMap::new(),
        };
        for section in parse(text, path)?.sections {
            let fields = section.fields.into_iter().map(|own| (own.name, own.value));
            let properties = section.props.into_iter().map(|own| (own.key, own.value));
            let section = Section {
                kind: section.kind,
                fields: fields.collect(),
                properties: properties.collect(),
            };
            if let Some(id) = section.fields.get("id").and_then(id_of) {
                file.by_id.insert((section.kind, id), file.sections.len());
            }
            if section.kind == SectionKind::Node {
                file.nodes.push(file.sections.len());
            }
            file.sections.push(section);
        }
        Ok(file)
    }

    /// The index of the section that a `SubResource(..)` or an `ExtResource(..)` means.
    pub fn section_of(&self, link: &Value) -> Option<usize> {
        let kind = match link {
            Value::Call { name, .. } if name == "SubResource" => SectionKind::SubResource,
            Value::Call { name, .. } if name == "ExtResource" => SectionKind::ExtResource,
            _ => return None,
        };
        let id = id_of(link.items().first()?)?;
        self.by_id.get(&(kind, id)).copied()
    }
}

/// A file's text as it is fit to share: with no script in it, and each other text rewritten.
pub fn without_scripts(
    text: &str,
    path: &Path,
    rewrite: &mut dyn FnMut(&str) -> String,
) -> Result<String, SceneError> {
    let mut document = parse(text, path)?;
    for section in &mut document.sections {
        section.props.retain(|own| own.key != "script/source");
        for property in &mut section.props {
            if let Value::Str(old) = &property.value
                && !old.starts_with("res://")
                && let new = rewrite(old)
                && new != *old
            {
                property.value_raw = serde_json::Value::from(new).to_string();
            }
        }
    }
    Ok(document.to_source())
}

/// The properties of a resource or a node. A node has a section in each scene that changes it,
/// and the last of them counts.
#[derive(Clone, Default)]
pub struct Record(Vec<(Rc<TextFile>, usize)>);

impl Record {
    pub fn new(file: &Rc<TextFile>, section: usize) -> Self {
        Self(vec![(file.clone(), section)])
    }

    pub fn override_with(&mut self, file: &Rc<TextFile>, section: usize) {
        self.0.push((file.clone(), section));
    }

    pub fn sections(&self) -> impl DoubleEndedIterator<Item = (&Section, &Rc<TextFile>)> {
        let sections = self.0.iter();
        sections.map(|(file, index)| (&file.sections[*index], file))
    }

    /// Such as `Sprite2D`.
    pub fn class(&self) -> &str {
        let class = self.sections().next().and_then(|(section, file)| {
            let is_whole_file = section.kind == SectionKind::Resource;
            if is_whole_file {
                &file.sections[0]
            } else {
                section
            }
            .field("type")
        });
        class.unwrap_or("Node2D")
    }

    /// A value, with the file that any links in it count from.
    pub fn find(&self, key: &str) -> Option<(&Value, &Rc<TextFile>)> {
        let mut latest_first = self.sections().rev();
        latest_first.find_map(|(section, file)| Some((section.properties.get(key)?, file)))
    }

    /// The properties whose keys begin so, without that beginning. Overrides come first.
    pub fn under<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a Value, &'a Rc<TextFile>)> {
        self.sections().rev().flat_map(move |(section, file)| {
            let from = (Bound::Included(prefix), Bound::Unbounded);
            let entries = section.properties.range::<str, _>(from);
            entries.map_while(move |(key, value)| Some((key.strip_prefix(prefix)?, value, file)))
        })
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(self.find(key)?.0)
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key)?.number()
    }

    /// A number that is used for its bits, such as a collision mask.
    pub fn bits(&self, key: &str) -> Option<u32> {
        Some(self.get(key)?.as_num()? as u32)
    }

    pub fn vector(&self, key: &str) -> Option<Vec2> {
        self.get(key)?.vector()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn color(&self, key: &str) -> Vec4 {
        let color = self.get(key).and_then(Value::numbers).map(Vec4::from);
        color.map_or(Vec4::ONE, |color| color.clamp(Vec4::ZERO, Vec4::ONE))
    }

    /// For a switch that is off unless the file says otherwise.
    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).and_then(Value::flag) == Some(true)
    }

    /// For a switch that is on unless the file says otherwise.
    pub fn is_off(&self, key: &str) -> bool {
        self.get(key).and_then(Value::flag) == Some(false)
    }
}
