//! Custom properties as Tiled's JSON has them, in a map and in a project's classes.

use serde_json::Value;

use super::properties::{Properties, PropertyValue, member_name};

/// A list of them, or before Tiled 1.2 an object.
pub fn properties(json: &Value) -> Properties {
    let mut entries = Vec::new();
    for entry in json.as_array().into_iter().flatten() {
        if let Some(name) = entry["name"].as_str() {
            entries.push((name.to_owned(), typed_value(entry)));
            add_members(&entry["value"], name, &mut entries);
        }
    }
    add_members(json, "", &mut entries);
    entries.into_iter().collect()
}

/// The members of a class are saved without their types.
fn add_members(class: &Value, prefix: &str, entries: &mut Vec<(String, PropertyValue)>) {
    for (member, value) in class.as_object().into_iter().flatten() {
        let name = member_name(prefix, member);
        entries.push((name.clone(), untyped_value(value)));
        add_members(value, &name, entries);
    }
}

fn untyped_value(value: &Value) -> PropertyValue {
    let typed_items = value
        .as_array()
        .into_iter()
        .flatten()
        .filter(|item| item.is_object());
    let items: Vec<_> = typed_items.map(typed_value).collect();
    if items.is_empty() {
        PropertyValue::of_json(value)
    } else {
        PropertyValue::List(items)
    }
}

/// Of a property, or of an item in a list.
fn typed_value(entry: &Value) -> PropertyValue {
    // A map spells this key one way, and a project the other.
    let custom_type = entry["propertytype"]
        .as_str()
        .or(entry["propertyType"].as_str())
        .unwrap_or_default();
    match untyped_value(&entry["value"]) {
        PropertyValue::Text(text) => PropertyValue::of_tiled(
            entry["type"].as_str().unwrap_or_default(),
            custom_type,
            &text,
        ),
        PropertyValue::Class(_) => PropertyValue::Class(custom_type.to_owned()),
        other => other,
    }
}
