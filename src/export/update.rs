//! Puts new numbers into a script or a scene that the user has changed, and leaves the rest.

use thiserror::Error;
use tscn::{Document, Section, SectionKind};

use super::character::{Character, shape_resource};
use super::variables::GROUPS;
use crate::import::godot::text::ValueExt;
use crate::import::godot::text::script::{self, Literal, SCHEME_KEY, variable_name};

/// What a script may need its scene to have, and how the scene shows that it has.
const NEEDS: [(&str, &str); 4] = [
    ("$AnimatedSprite2D", "name=\"AnimatedSprite2D\""),
    ("$Nose", "name=\"Nose\""),
    ("as CircleShape2D", "type=\"CircleShape2D\""),
    ("as RectangleShape2D", "type=\"RectangleShape2D\""),
];

/// Why new numbers are not enough.
#[derive(Debug, Error)]
pub enum Mismatch {
    #[error("has no `{0}`, which the character uses")]
    Lacks(String),
    #[error("has `{0}`, which the character no longer uses")]
    Has(String),
    #[error("works `{0}` out, where a plain number was")]
    Formula(String),
    #[error("is not a scene that was exported for this steering")]
    Steering,
    #[error("is for another shape or sprite")]
    Look,
}

pub fn fit_together(script: &str, scene: &str) -> Result<(), Mismatch> {
    let mut needs = NEEDS.into_iter();
    let fits = needs.all(|(asked, given)| !script.contains(asked) || scene.contains(given));
    if fits { Ok(()) } else { Err(Mismatch::Look) }
}

pub fn script(old: &str, character: &Character) -> Result<String, Mismatch> {
    let declared: Vec<_> = script::declarations(old).collect();
    let used = character.variables.iter().filter(|own| own.is_used);
    if let Some(missing) = used
        .into_iter()
        .find(|own| declared.iter().all(|other| other.name != own.name))
    {
        return Err(Mismatch::Lacks(missing.name.clone()));
    }
    let keys = || GROUPS.iter().flat_map(|(_, keys)| keys.split(' '));
    let mut text = old.to_owned();
    for declaration in declared.into_iter().rev() {
        let name = declaration.name;
        match character.variables.iter().find(|own| own.name == name) {
            Some(_) if declaration.value == Literal::Other => {
                return Err(Mismatch::Formula(name.to_owned()));
            }
            Some(variable) => text.replace_range(declaration.range, &variable.value),
            None if keys().any(|key| variable_name(key.trim_start_matches('*')) == name) => {
                return Err(Mismatch::Has(name.to_owned()));
            }
            None => {}
        }
    }
    Ok(text)
}

fn root_of(document: &mut Document) -> Option<&mut Section> {
    let mut sections = document.sections.iter_mut();
    sections.find(|section| section.kind == SectionKind::Node)
}

pub fn check_steering(scene: &str, character: &Character) -> Result<Document, Mismatch> {
    let mut document = Document::parse(scene).map_err(|_| Mismatch::Steering)?;
    let word = root_of(&mut document).and_then(|root| root.prop(SCHEME_KEY)?.value.text());
    if word != Some(character.scheme.word()) {
        return Err(Mismatch::Steering);
    }
    Ok(document)
}

/// The shape's size, and any number that has been changed in the inspector.
pub fn scene(old: &str, character: &Character) -> Result<String, Mismatch> {
    let mut document = check_steering(old, character)?;
    for property in root_of(&mut document)
        .into_iter()
        .flat_map(|root| &mut root.props)
    {
        if let Some(variable) = character
            .variables
            .iter()
            .find(|own| own.name == property.key)
        {
            property.value_raw.clone_from(&variable.value);
        }
    }
    let is_shape = |own: &&Section| {
        own.field_str("name") == Some("CollisionShape2D") && own.field_str("parent") == Some(".")
    };
    let link = document
        .sections
        .iter()
        .find(is_shape)
        .and_then(|own| own.prop("shape"));
    let id = link.and_then(|link| Some(link.value.items().first()?.text()?.to_owned()));
    let (class, key, size) = shape_resource(character.shape);
    let is_it = |own: &&mut Section| {
        own.field_str("id") == id.as_deref() && own.field_str("type") == Some(class)
    };
    let shape = document
        .sections
        .iter_mut()
        .find(is_it)
        .ok_or(Mismatch::Look)?;
    // Godot does not save a size that is at its default.
    match shape.props.iter_mut().find(|own| own.key == key) {
        Some(property) => property.value_raw = size,
        None => shape.trailing.insert_str(0, &format!("\n{key} = {size}")),
    }
    Ok(document.to_source())
}
