//! A `.tiled-project` file. A map saves only those members of a class that were changed, and the
//! project has the defaults of the rest.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::properties::{self, Entries, member_name};
use super::schema::JSON;
use crate::files::error::SceneError;
use crate::files::{self, Files};
use crate::import::budget::{OverReadBudget, ReadBudget, ReadCost};
use crate::import::level::LinkedFiles;
use crate::import::level::properties::{Properties, PropertyValue};
use crate::import::loader::FileRole;
use crate::sim::params::suggest::shortened;

/// Classes may be members of classes. Tiled allows no cycle, and this ends one that was typed in.
const DEEPEST: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonProject {
    #[serde(default)]
    property_types: Vec<PropertyType>,
}

/// A class or an enum.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct PropertyType {
    name: String,
    r#type: String,
    #[serde(deserialize_with = "properties::deserialize")]
    members: Properties,
    /// The owners that a class is for, such as `tile`. A file that does not say allows all.
    use_as: Option<Vec<String>>,
    values: Vec<String>,
    values_as_flags: bool,
}

/// A map's project, which is looked for only once something has a class.
#[derive(Default)]
pub struct Project {
    types: Option<PropertyTypes>,
    /// The project's file, until it has added to something. Only then does the scene use it.
    unused_file: Option<PathBuf>,
}

impl Project {
    /// Adds the defaults that the project has for an `owner` of this class, such as a `tile`.
    pub fn add_defaults(
        &mut self,
        owner: &str,
        class: &str,
        properties: &mut Properties,
        links: &mut LinkedFiles,
    ) -> Result<(), SceneError> {
        let has_custom_type = |(_, value): (_, &PropertyValue)| {
            matches!(value, PropertyValue::Class(_) | PropertyValue::Enum { .. })
        };
        if class.is_empty() && !properties.iter().any(has_custom_type) {
            return Ok(());
        }
        let types = match self.types.take() {
            Some(types) => types,
            None => self.read(links)?.unwrap_or_default(),
        };
        let types = self.types.insert(types);
        let completed =
            links.with_budget(|budget| types.complete(owner, class, properties, budget));
        if let Some(completed) = completed? {
            *properties = completed;
            if let Some(path) = self.unused_file.take() {
                links.loader.mark_used(&path, FileRole::TiledProject);
            }
        }
        Ok(())
    }

    fn read(&mut self, links: &mut LinkedFiles) -> Result<Option<PropertyTypes>, SceneError> {
        let found = find(&links.loader.files, links.path);
        let Some(path) = found.first() else {
            return Ok(None);
        };
        if found.len() > 1 {
            links.warn(&format!(
                "there are {} Tiled projects, and classes are read from {}; keep one",
                found.len(),
                path.display()
            ));
        }
        self.unused_file = Some(path.clone());
        let text = links.loader.read_text(path);
        let json = text.and_then(|text| JSON.parse(&text, path, &links.loader.budget));
        let types = json.map(PropertyTypes::new);
        links.or_warn(types, "Classes lack their default values")
    }
}

/// The projects in the nearest folder that has any, going up from a map's.
fn find(files: &Files, map: &Path) -> Vec<PathBuf> {
    let is_project = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // macOS puts a hidden file of attributes beside each file in a zip.
        files::has_extension(path, &["tiled-project"]) && !name.starts_with("._")
    };
    for folder in files.identity(map).ancestors().skip(1) {
        let mut found: Vec<PathBuf> = files.list(folder).filter(is_project).collect();
        if !found.is_empty() {
            found.sort_unstable();
            return found;
        }
    }
    Vec::new()
}

/// The part of a project that is fit to share. The rest lists the user's folders and commands.
pub fn with_only_types(text: &str, path: &Path) -> Result<String, SceneError> {
    let project: Value = serde_json::from_str(text)
        .map_err(|error| SceneError::from_json(path.display(), &error, JSON.exporter))?;
    let types = &project["propertyTypes"];
    Ok(serde_json::json!({ "folders": ["."], "propertyTypes": types }).to_string())
}

#[derive(Default)]
struct PropertyTypes {
    classes: HashMap<String, PropertyType>,
    enums: HashMap<String, PropertyType>,
}

impl PropertyTypes {
    fn new(json: JsonProject) -> Self {
        let named = json
            .property_types
            .into_iter()
            .map(|own| (own.name.clone(), own));
        let (enums, classes) = named.partition(|(_, own)| own.r#type == "enum");
        Self { classes, enums }
    }

    /// An owner's properties, with the defaults of its class and of its properties' classes.
    /// `None` if the project adds nothing.
    fn complete(
        &self,
        owner: &str,
        class: &str,
        own: &Properties,
        budget: &ReadBudget,
    ) -> Result<Option<Properties>, OverReadBudget> {
        let is_for_owner = |class: &&PropertyType| match &class.use_as {
            Some(owners) => owners.iter().any(|allowed| allowed == owner),
            None => true,
        };
        let class = self.classes.get(class).filter(is_for_owner);
        if class.is_none() && !own.iter().any(|(_, value)| self.defines(value)) {
            return Ok(None);
        }
        // Of two entries with one name, the first counts.
        let mut entries = Vec::new();
        for properties in [own].into_iter().chain(class.map(|class| &class.members)) {
            self.add_entries(properties, "", DEEPEST, &mut entries, budget)?;
        }
        Ok(Some(entries.into_iter().collect()))
    }

    fn defines(&self, value: &PropertyValue) -> bool {
        match value {
            PropertyValue::Class(class) => self.classes.contains_key(class),
            PropertyValue::Enum { of, .. } => self.enums.contains_key(of),
            _ => false,
        }
    }

    fn add_entries(
        &self,
        properties: &Properties,
        prefix: &str,
        depth: usize,
        entries: &mut Entries,
        budget: &ReadBudget,
    ) -> Result<(), OverReadBudget> {
        // The copies take several times the room of their text.
        budget.spend(ReadCost::Descriptions, 2 * properties.weight())?;
        let named = || {
            properties
                .iter()
                .map(|(name, value)| (member_name(prefix, name), value))
        };
        entries.extend(named().map(|(name, value)| (name, self.with_enum_names(value))));
        for (name, value) in named().filter(|_| depth > 0) {
            if let PropertyValue::Class(class) = value
                && let Some(class) = self.classes.get(class)
            {
                self.add_entries(&class.members, &name, depth - 1, entries, budget)?;
            }
        }
        Ok(())
    }

    /// An enum may be saved as the index of its value, or as a bit for each value.
    fn with_enum_names(&self, value: &PropertyValue) -> PropertyValue {
        let PropertyValue::Enum { of, number } = value else {
            return value.clone();
        };
        let Some((own, number)) = self.enums.get(of).zip(number.parse::<u32>().ok()) else {
            return value.clone();
        };
        let indices = if own.values_as_flags {
            let bits = 0..u32::BITS;
            bits.filter(|bit| number >> bit & 1 != 0).collect()
        } else {
            vec![number]
        };
        let name_of = |index: u32| Some(shortened(own.values.get(index as usize)?));
        let names: Vec<String> = indices.into_iter().filter_map(name_of).collect();
        PropertyValue::Text(names.join(","))
    }
}
