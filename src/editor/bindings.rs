//! Which key does what. Keys go by physical position, named as on a US keyboard.

use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};
use thiserror::Error;

use super::platform::Store;
use crate::files::error::SceneError;
use crate::scene::read::syntax;
use crate::sim::body::ControlKey;
use crate::sim::params::suggest::UnknownName;

const ENTRY: &str = "keys.toml";

#[derive(Debug, Error)]
pub enum BindingError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("{} is taken by \"{job}\"; choose another key", cap(*.key))]
    Reserved { key: KeyCode, job: &'static str },
    #[error("write `{0}` as one or two keys, such as [\"KeyW\"]")]
    NotKeys(String),
}

/// The keys that the window itself uses, with what they do.
pub const RESERVED: [(KeyCode, &str); 12] = [
    (KeyCode::KeyP, "Pause or play"),
    (KeyCode::Period, "One tick on"),
    (KeyCode::Comma, "One tick back"),
    (KeyCode::KeyR, "Restart, keeping the tuning"),
    (KeyCode::KeyF, "Fit the arena"),
    (KeyCode::Digit1, "Select tool"),
    (KeyCode::Digit2, "Place tool"),
    (KeyCode::Digit3, "Walls tool"),
    (KeyCode::Digit4, "Build tool"),
    (KeyCode::Escape, "Deselect"),
    (KeyCode::Delete, "Remove what is selected"),
    (KeyCode::F1, "This list"),
];

/// Two keys for each [`ControlKey`], in its order. The second is player 2's, in a scene that has one.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Bindings(pub [[Option<KeyCode>; 2]; ControlKey::ALL.len()]);

impl Default for Bindings {
    fn default() -> Self {
        use KeyCode::{
            ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyE, KeyQ, KeyS, KeyW,
            ShiftLeft, ShiftRight, Slash, Space,
        };
        let first = [KeyW, KeyS, KeyA, KeyD, KeyQ, KeyE, Space, ShiftLeft];
        let second = [
            Some(ArrowUp),
            Some(ArrowDown),
            Some(ArrowLeft),
            Some(ArrowRight),
            None,
            None,
            Some(Slash),
            Some(ShiftRight),
        ];
        Self(std::array::from_fn(|index| {
            [Some(first[index]), second[index]]
        }))
    }
}

/// What is printed on the key.
pub fn cap(key: KeyCode) -> String {
    match key {
        KeyCode::Period => ".".to_owned(),
        KeyCode::Comma => ",".to_owned(),
        KeyCode::Slash => "/".to_owned(),
        KeyCode::ShiftLeft => "Shift".to_owned(),
        KeyCode::ShiftRight => "Right Shift".to_owned(),
        _ => ["Key", "Digit", "Arrow"]
            .iter()
            .fold(format!("{key:?}"), |name, prefix| {
                name.trim_start_matches(prefix).to_owned()
            }),
    }
}

fn key_named(name: &str) -> Result<KeyCode, BindingError> {
    let variants = KeyCode::type_info()
        .as_enum()
        .map(|info| info.variant_names())
        .unwrap_or_default();
    let known = variants
        .iter()
        .find(|known| known.eq_ignore_ascii_case(name) && **known != "Unidentified");
    let key = known
        .and_then(|known| KeyCode::from_reflect(&DynamicEnum::new(*known, DynamicVariant::Unit)));
    key.ok_or_else(|| {
        UnknownName::new(
            "key name",
            name,
            variants
                .iter()
                .copied()
                .filter(|known| known.len() < 11)
                .take(80),
        )
        .into()
    })
}

impl Bindings {
    pub fn keys(&self, control: ControlKey) -> impl Iterator<Item = KeyCode> {
        self.0[control as usize].into_iter().flatten()
    }

    /// Takes the key away from whatever had it.
    pub fn bind(
        &mut self,
        control: ControlKey,
        slot: usize,
        key: KeyCode,
    ) -> Result<(), BindingError> {
        if let Some(&(_, job)) = RESERVED.iter().find(|(reserved, _)| *reserved == key) {
            return Err(BindingError::Reserved { key, job });
        }
        self.0
            .iter_mut()
            .flatten()
            .for_each(|bound| _ = bound.take_if(|bound| *bound == key));
        self.0[control as usize][slot] = Some(key);
        Ok(())
    }

    /// The remembered bindings, or the usual ones if there are none.
    pub fn load(store: &Store) -> Result<Self, SceneError> {
        if !store.contains(ENTRY) {
            return Ok(Self::default());
        }
        Self::parse(
            &store.read(ENTRY)?,
            &store.path(ENTRY).display().to_string(),
        )
    }

    fn parse(text: &str, file: &str) -> Result<Self, SceneError> {
        let (mut bindings, fail) = (Self::default(), |error: BindingError| {
            SceneError::new(file, error)
        });
        for (name, item) in syntax::parse(text, file)?.iter() {
            let control = ControlKey::ALL
                .into_iter()
                .find(|control| control.word() == name);
            let control = control.ok_or_else(|| {
                fail(UnknownName::new("control", name, ControlKey::WORDS.iter().copied()).into())
            })?;
            let keys = item
                .as_array()
                .filter(|keys| keys.len() <= 2)
                .ok_or_else(|| fail(BindingError::NotKeys(name.to_owned())))?;
            bindings.0[control as usize] = [None; 2];
            for (slot, key) in keys.iter().enumerate() {
                key_named(key.as_str().unwrap_or_default())
                    // An older file may have given this to steering.
                    .and_then(|key| {
                        if key == KeyCode::Digit4 {
                            Ok(())
                        } else {
                            bindings.bind(control, slot, key)
                        }
                    })
                    .map_err(fail)?;
            }
        }
        Ok(bindings)
    }

    fn text(&self) -> String {
        let names = |control: ControlKey| {
            self.keys(control)
                .map(|key| format!("{key:?}"))
                .collect::<Vec<_>>()
        };
        ControlKey::ALL
            .map(|control| format!("{} = {:?}\n", control.word(), names(control)))
            .concat()
    }

    pub fn save(&self, store: &Store) -> Result<(), SceneError> {
        store.write(ENTRY, &self.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bindings_read_back_as_they_were_written() {
        let mut bindings = Bindings::default();
        bindings
            .bind(ControlKey::Jump, 0, KeyCode::ArrowUp)
            .unwrap();
        assert_eq!(
            bindings.keys(ControlKey::Forward).collect::<Vec<_>>(),
            [KeyCode::KeyW]
        );
        assert_eq!(Bindings::parse(&bindings.text(), "keys.toml"), Ok(bindings));
    }

    #[test]
    fn a_reserved_or_unknown_key_is_refused() {
        assert!(
            Bindings::parse("jump = ['KeyP']", "f")
                .unwrap_err()
                .message
                .contains("Pause")
        );
        assert!(
            Bindings::parse("jump = ['Spcae']", "f")
                .unwrap_err()
                .message
                .contains("`Space`")
        );
    }
}
