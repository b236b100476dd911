//! A sprite sheet that is opened or dropped goes to the kind that the panel shows.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use crate::editor::playback;
use crate::editor::shell::{Notices, Outcome};
use crate::editor::viewport::ChosenKind;
use crate::files::error::SceneError;
use crate::import::loader::Loader;
use crate::import::sheet;
use crate::sim::animation::SpriteAnim;
use crate::sim::params::sheet::Sheet;
use crate::sim::params::{Registry, Value};
use crate::sim::replay::{Action, Address, Owner, Stage};
use crate::timeline::Timeline;

pub fn give_to_chosen_kind(world: &mut World, path: &Path) -> Outcome {
    let kinds = &world.resource::<Stage>().kinds;
    let Some((id, kind)) = kinds.chosen_or_first(world.resource::<ChosenKind>().0) else {
        let message = "there is no kind to give this sheet to; add one first";
        return Err(SceneError::new(path.display(), message).into());
    };
    let name = &kind.name;
    let notice = format!("{name} now wears this sheet. Choose its tags under Sprite.");
    // A scale that fitted the built-in runner to this level says nothing about the user's own art.
    let is_scaled_runner = kind.get().is_some_and(|sprite: &SpriteAnim| {
        sprite.animations.sheet.is_runner() && sprite.scale != 1.0
    });
    let mut values = vec![("sprite.sheet", Value::Sheet(load(world, path)?))];
    if is_scaled_runner {
        values.push(("sprite.scale", Value::Number(1.0)));
    }
    world.resource_mut::<Notices>().info(notice);
    for (key, value) in values {
        let address = Address::Param(Owner::Kind(id), world.resource::<Registry>().param(key)?);
        playback::edit(world, Action::Set(address, value.into()))?;
    }
    Ok(())
}

/// If the open scene is in a package, the sheet is copied into it.
fn load(world: &mut World, path: &Path) -> Result<Arc<Sheet>, SceneError> {
    let origin = world.resource::<Timeline>().scene().origin.clone();
    let path = match &origin.package {
        Some(package) => package.adopt_sheet(path, &origin.folder)?,
        None => path.to_owned(),
    };
    let source = origin.files.relative(&origin.folder, &path);
    let mut loader = Loader::new(&origin.files);
    let sheet = sheet::load(&source, &origin.folder, &mut loader)?;
    world.resource_mut::<Notices>().warn(&loader.warnings);
    Ok(sheet)
}
