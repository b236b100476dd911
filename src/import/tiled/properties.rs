//! Custom properties as Tiled saves them, in a map and in a project's classes.

use roxmltree::Node;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::xml::children;
use crate::import::level::properties::{Properties, PropertyValue};
use crate::sim::params::suggest::shortened;

pub type Entries = Vec<(String, PropertyValue)>;

/// The name of a class's member among the properties of the class's owner.
pub fn member_name(property: &str, member: &str) -> String {
    match property {
        "" => member.to_owned(),
        _ => format!("{}.{member}", shortened(property)),
    }
}

/// From Tiled's `type` and `propertytype`, and the text of a value that is no list.
fn single_value(plain_type: &str, custom_type: &str, text: &str) -> PropertyValue {
    match (plain_type, text.parse()) {
        ("class", _) => PropertyValue::Class(custom_type.to_owned()),
        ("object", Ok(id)) => PropertyValue::Object(id),
        ("int", _) if !custom_type.is_empty() => PropertyValue::Enum {
            of: custom_type.to_owned(),
            number: text.to_owned(),
        },
        _ => PropertyValue::Text(text.to_owned()),
    }
}

pub fn from_xml(owner: Node) -> Properties {
    let mut entries = Vec::new();
    add_xml_members(owner, "", &mut entries);
    entries.into_iter().collect()
}

/// `prefix` is the name of the property that they are members of.
fn add_xml_members(owner: Node, prefix: &str, entries: &mut Entries) {
    for node in children(owner, "properties").flat_map(|list| children(list, "property")) {
        let name = member_name(prefix, node.attribute("name").unwrap_or_default());
        entries.push((name.clone(), xml_value(node)));
        add_xml_members(node, &name, entries);
    }
}

/// The value of a property, or of an item in a list.
fn xml_value(node: Node) -> PropertyValue {
    let plain_type = node.attribute("type").unwrap_or_default();
    if plain_type == "list" {
        return PropertyValue::List(children(node, "item").map(xml_value).collect());
    }
    let custom_type = node.attribute("propertytype").unwrap_or_default();
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    single_value(plain_type, custom_type, text)
}

pub fn deserialize<'de, D: Deserializer<'de>>(json: D) -> Result<Properties, D::Error> {
    Ok(from_json(&Value::deserialize(json)?))
}

/// The JSON is a list of properties, or before Tiled 1.2 an object.
pub fn from_json(json: &Value) -> Properties {
    let mut entries = Vec::new();
    for entry in json.as_array().into_iter().flatten() {
        if let Some(name) = entry["name"].as_str() {
            entries.push((name.to_owned(), typed_value(entry)));
            add_json_members(&entry["value"], name, &mut entries);
        }
    }
    add_json_members(json, "", &mut entries);
    entries.into_iter().collect()
}

/// The members of a class are saved without their types.
fn add_json_members(class: &Value, prefix: &str, entries: &mut Entries) {
    for (member, value) in class.as_object().into_iter().flatten() {
        let name = member_name(prefix, member);
        entries.push((name.clone(), untyped_value(value)));
        add_json_members(value, &name, entries);
    }
}

fn untyped_value(value: &Value) -> PropertyValue {
    let items = value.as_array().into_iter().flatten();
    let items: Vec<_> = items
        .filter(|item| item.is_object())
        .map(typed_value)
        .collect();
    if items.is_empty() {
        PropertyValue::of_json(value)
    } else {
        PropertyValue::List(items)
    }
}

/// The value of a property, or of an item in a list.
fn typed_value(entry: &Value) -> PropertyValue {
    let plain_type = entry["type"].as_str().unwrap_or_default();
    // A map spells this key one way, and a project the other.
    let custom_type = entry.get("propertytype").or(entry.get("propertyType"));
    let custom_type = custom_type.and_then(Value::as_str).unwrap_or_default();
    match untyped_value(&entry["value"]) {
        PropertyValue::Text(text) => single_value(plain_type, custom_type, &text),
        PropertyValue::Class(_) => PropertyValue::Class(custom_type.to_owned()),
        other => other,
    }
}
