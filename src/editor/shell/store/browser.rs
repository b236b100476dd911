//! The page's store: the browser's local storage.

use std::path::PathBuf;

use bevy::prelude::Resource;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::files::error::SceneError;

// These are in `assets/web/files.js`.
#[wasm_bindgen(js_namespace = wanderlabPage)]
extern "C" {
    #[wasm_bindgen(js_name = storedNames)]
    fn stored_names() -> Vec<String>;
    fn stored(name: &str) -> Option<String>;
    /// With no text, it removes the entry. Returns whether the browser allowed the change.
    fn store(name: &str, text: Option<&str>) -> bool;
    /// Returns false if another tab holds the lock.
    fn lock(name: &str) -> bool;
    fn unlock(name: &str);
    #[wasm_bindgen(js_name = uniqueId)]
    fn unique_id() -> String;
}

#[derive(Resource, Clone, Default)]
pub struct Store;

/// Tells other tabs that an entry is in use, until it is dropped.
pub struct StoreLock(String);

impl Drop for StoreLock {
    fn drop(&mut self) {
        unlock(&self.0);
    }
}

impl Store {
    /// What a message calls the entry.
    pub fn path(&self, name: &str) -> PathBuf {
        format!("the stored {name}").into()
    }

    /// An id that no other tab makes, and that sorts after earlier ones.
    pub fn unique_id() -> String {
        unique_id()
    }

    pub fn names(&self) -> Vec<String> {
        stored_names()
    }

    pub fn contains(&self, name: &str) -> bool {
        stored(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<String, SceneError> {
        stored(name)
            .ok_or_else(|| SceneError::new(self.path(name).display(), "another tab has removed it"))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), SceneError> {
        if store(name, Some(text)) {
            return Ok(());
        }
        let message = "This browser's storage is full or switched off, so changes will not \
                       survive a reload. Save keeps a scene as a file.";
        Err(SceneError::new("", message))
    }

    pub fn remove(&self, name: &str) {
        store(name, None);
    }

    /// Returns `None` if another tab holds the lock.
    pub fn lock(&self, name: &str) -> Option<StoreLock> {
        lock(name).then(|| StoreLock(name.to_owned()))
    }
}
