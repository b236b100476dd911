//! A `.tiled-project` file. A map saves only the members of a class that were changed, and the project has the rest.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::properties::{self, Properties, PropertyValue};
use super::{json, json_properties};
use crate::files;
use crate::files::Files;
use crate::files::error::SceneError;
use crate::import::budget::{OverReadBudget, ReadBudget, ReadCost};
use crate::sim::params::suggest::shortened;

/// Classes may be members of classes. Tiled allows no circle, and this ends one that was typed by hand.
const DEEPEST: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonProject {
    #[serde(default)]
    property_types: Vec<JsonPropertyType>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct JsonPropertyType {
    name: String,
    r#type: String,
    members: Value,
    use_as: Option<Vec<String>>,
    values: Vec<String>,
    values_as_flags: bool,
}

struct ProjectClass {
    members: Properties,
    /// Such as `tile` and `object`. A file that does not say allows all.
    use_as: Option<Vec<String>>,
}

struct ProjectEnum {
    values: Vec<String>,
    is_flags: bool,
}

#[derive(Default)]
pub struct TiledProject {
    classes: HashMap<String, ProjectClass>,
    enums: HashMap<String, ProjectEnum>,
}

/// The projects in the nearest folder that has any, going up from a map's.
pub fn find(files: &Files, map: &Path) -> Vec<PathBuf> {
    let projects_in = |folder: &Path| {
        let mut found: Vec<_> = files
            .list(folder)
            .filter(|path| files::has_extension(path, &["tiled-project"]))
            .collect();
        // macOS puts a hidden file of attributes beside each file in a zip.
        found.retain(|path| {
            path.file_name()
                .is_some_and(|name| !name.to_string_lossy().starts_with("._"))
        });
        found.sort_unstable();
        found
    };
    let map = files.identity(map);
    map.ancestors()
        .skip(1)
        .map(projects_in)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// For sharing. The rest of a project lists the user's folders and commands.
pub fn with_only_types(text: &str, path: &Path) -> Result<String, SceneError> {
    let project: Value = serde_json::from_str(text)
        .map_err(|error| SceneError::from_json(path.display(), &error, "Tiled"))?;
    Ok(
        serde_json::json!({ "folders": ["."], "propertyTypes": project["propertyTypes"] })
            .to_string(),
    )
}

impl TiledProject {
    pub fn read(text: &str, path: &Path, budget: &ReadBudget) -> Result<Self, SceneError> {
        let json: JsonProject = json::parse(text, path, budget)?;
        let mut project = Self::default();
        for own in json.property_types {
            if own.r#type == "enum" {
                project.enums.insert(
                    own.name,
                    ProjectEnum {
                        values: own.values,
                        is_flags: own.values_as_flags,
                    },
                );
            } else {
                let class = ProjectClass {
                    members: json_properties::properties(&own.members),
                    use_as: own.use_as,
                };
                project.classes.insert(own.name, class);
            }
        }
        Ok(project)
    }

    /// The properties of an owner, such as a `tile`, with the defaults that it has from its class and from
    /// the classes of its properties. `None` if the project adds nothing.
    pub fn complete(
        &self,
        owner: &str,
        class: &str,
        own: &Properties,
        budget: &ReadBudget,
    ) -> Result<Option<Properties>, OverReadBudget> {
        let is_for_owner = |class: &&ProjectClass| {
            class
                .use_as
                .as_ref()
                .is_none_or(|all| all.iter().any(|own| own == owner))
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
        entries: &mut Vec<(String, PropertyValue)>,
        budget: &ReadBudget,
    ) -> Result<(), OverReadBudget> {
        // The copies take several times the room of their text.
        budget.spend(ReadCost::Descriptions, 2 * properties.weight())?;
        let named = || {
            properties
                .iter()
                .map(|(name, value)| (properties::member_name(prefix, name), value))
        };
        entries.extend(named().map(|(name, value)| (name, self.spelt_out(value))));
        for (name, value) in named().filter(|_| depth > 0) {
            if let PropertyValue::Class(class) = value
                && let Some(class) = self.classes.get(class)
            {
                self.add_entries(&class.members, &name, depth - 1, entries, budget)?;
            }
        }
        Ok(())
    }

    /// An enum may be saved as the place of its value, or as a bit for each value.
    fn spelt_out(&self, value: &PropertyValue) -> PropertyValue {
        let PropertyValue::Enum { of, number } = value else {
            return value.clone();
        };
        let Some((own, number)) = self.enums.get(of).zip(number.parse::<u32>().ok()) else {
            return value.clone();
        };
        let places: Vec<u32> = if own.is_flags {
            (0..u32::BITS)
                .filter(|bit| number >> bit & 1 != 0)
                .collect()
        } else {
            vec![number]
        };
        let names = places
            .into_iter()
            .filter_map(|place| own.values.get(place as usize));
        PropertyValue::Text(
            names
                .map(|name| shortened(name))
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}
