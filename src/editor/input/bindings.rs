//! Which keys steer. Keys go by their position, and are named as on a US keyboard.

use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};
use thiserror::Error;

use crate::editor::shell::Store;
use crate::files::error::SceneError;
use crate::scene::syntax::parse;
use crate::sim::body::ControlKey;
use crate::sim::params::suggest::UnknownName;

const STORE_ENTRY: &str = "keys.toml";

#[derive(Debug, Error)]
pub enum BindingError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("{} is taken by \"{job}\"; choose another key", key_label(*.key))]
    Reserved { key: KeyCode, job: &'static str },
    #[error("write `{0}` as one or two keys, such as [\"KeyW\"]")]
    NotKeys(String),
}

/// The keys that are shortcuts, with what they do.
type Reserved = [(KeyCode, &'static str)];

/// Two keys for each [`ControlKey`]. In a scene that has a player 2, the second key is theirs.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Bindings(pub [[Option<KeyCode>; 2]; ControlKey::ALL.len()]);

/// The control and the column that the next key press will be bound to.
#[derive(Resource, Default)]
pub struct Rebinding(pub Option<(ControlKey, usize)>);

impl Default for Bindings {
    fn default() -> Self {
        Self([
            [Some(KeyCode::KeyW), Some(KeyCode::ArrowUp)],
            [Some(KeyCode::KeyS), Some(KeyCode::ArrowDown)],
            [Some(KeyCode::KeyA), Some(KeyCode::ArrowLeft)],
            [Some(KeyCode::KeyD), Some(KeyCode::ArrowRight)],
            [Some(KeyCode::KeyQ), None],
            [Some(KeyCode::KeyE), None],
            [Some(KeyCode::Space), Some(KeyCode::Slash)],
            [Some(KeyCode::ShiftLeft), Some(KeyCode::ShiftRight)],
            [Some(KeyCode::KeyJ), Some(KeyCode::Quote)],
        ])
    }
}

/// What is printed on the key.
pub fn key_label(key: KeyCode) -> String {
    let name = format!("{key:?}");
    let label = match key {
        KeyCode::Period => ".",
        KeyCode::Comma => ",",
        KeyCode::Slash => "/",
        KeyCode::Quote => "'",
        KeyCode::ShiftLeft => "Shift",
        KeyCode::ShiftRight => "Right Shift",
        _ => name
            .trim_start_matches("Key")
            .trim_start_matches("Digit")
            .trim_start_matches("Arrow"),
    };
    label.to_owned()
}

fn key_named(name: &str) -> Result<KeyCode, UnknownName> {
    let info = KeyCode::type_info().as_enum();
    let names = info.map(|info| info.variant_names()).unwrap_or_default();
    let is_meant = |known: &&&str| known.eq_ignore_ascii_case(name) && **known != "Unidentified";
    if let Some(known) = names.iter().find(is_meant)
        && let Some(key) = KeyCode::from_reflect(&DynamicEnum::new(*known, DynamicVariant::Unit))
    {
        return Ok(key);
    }
    let common = names.iter().copied().filter(|known| known.len() < 11);
    Err(UnknownName::new("key name", name, common.take(80)))
}

impl Bindings {
    pub fn keys(&self, control: ControlKey) -> impl Iterator<Item = KeyCode> {
        self.0[control as usize].into_iter().flatten()
    }

    pub fn contains(&self, key: KeyCode) -> bool {
        self.0.as_flattened().contains(&Some(key))
    }

    /// Takes the key away from any other control that had it.
    pub fn bind(
        &mut self,
        control: ControlKey,
        column: usize,
        key: KeyCode,
        reserved: &Reserved,
    ) -> Result<(), BindingError> {
        if let Some(&(_, job)) = reserved.iter().find(|(own, _)| *own == key) {
            return Err(BindingError::Reserved { key, job });
        }
        for bound in self.0.as_flattened_mut() {
            bound.take_if(|bound| *bound == key);
        }
        self.0[control as usize][column] = Some(key);
        Ok(())
    }

    /// Returns the stored bindings, or the default ones if none are stored.
    pub fn load(store: &Store, reserved: &Reserved) -> Result<Self, SceneError> {
        if !store.contains(STORE_ENTRY) {
            return Ok(Self::default());
        }
        let file = store.path(STORE_ENTRY).display().to_string();
        Self::parse(&store.read(STORE_ENTRY)?, &file, reserved)
    }

    fn parse(text: &str, file: &str, reserved: &Reserved) -> Result<Self, SceneError> {
        let mut bindings = Self::default();
        for (name, keys) in parse::parse(text, file)?.iter() {
            let read = bindings.read_control(name, keys, reserved);
            read.map_err(|error| SceneError::new(file, error))?;
        }
        Ok(bindings)
    }

    fn read_control(
        &mut self,
        name: &str,
        keys: &toml_edit::Item,
        reserved: &Reserved,
    ) -> Result<(), BindingError> {
        let Some(control) = ControlKey::ALL.into_iter().find(|own| own.word() == name) else {
            return Err(
                UnknownName::new("control", name, ControlKey::WORDS.iter().copied()).into(),
            );
        };
        let Some(keys) = keys.as_array().filter(|keys| keys.len() <= 2) else {
            return Err(BindingError::NotKeys(name.to_owned()));
        };
        self.0[control as usize] = [None; 2];
        for (column, key) in keys.iter().enumerate() {
            let key = key_named(key.as_str().unwrap_or_default())?;
            // The first release let the 4 key steer, and its files must still load.
            if key != KeyCode::Digit4 {
                self.bind(control, column, key, reserved)?;
            }
        }
        Ok(())
    }

    fn text(&self) -> String {
        let line = |control: ControlKey| {
            let names: Vec<_> = self.keys(control).map(|key| format!("{key:?}")).collect();
            format!("{} = {names:?}\n", control.word())
        };
        ControlKey::ALL.map(line).concat()
    }

    pub fn save(&self, store: &Store) -> Result<(), SceneError> {
        store.write(STORE_ENTRY, &self.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bindings_read_back_as_they_were_written() {
        let mut bindings = Bindings::default();
        let bound = bindings.bind(ControlKey::Jump, 0, KeyCode::ArrowUp, &[]);
        bound.unwrap();
        assert!(bindings.keys(ControlKey::Forward).eq([KeyCode::KeyW]));
        assert_eq!(Bindings::parse(&bindings.text(), "f", &[]), Ok(bindings));
    }

    #[test]
    fn a_reserved_or_unknown_key_is_refused() {
        let reserved = [(KeyCode::KeyP, "Pause")];
        let message = |text| Bindings::parse(text, "f", &reserved).unwrap_err().message;
        assert!(message("jump = ['KeyP']").contains("Pause"));
        assert!(message("jump = ['Spcae']").contains("`Space`"));
    }
}
