//! The files that were last opened or saved.

use std::path::PathBuf;

use super::platform::Store;

const ENTRY: &str = "recent.json";
const MOST: usize = 8;

/// Newest first. A list that cannot be read is not worth a message.
pub fn load(store: &Store) -> Vec<PathBuf> {
    store
        .read(ENTRY)
        .ok()
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default()
}

/// Puts a file first, by its absolute path, and returns the list. Another window may have added to it since.
pub fn add(store: &Store, path: PathBuf) -> Vec<PathBuf> {
    let mut recent = load(store);
    recent.retain(|known| *known != path);
    recent.insert(0, path);
    recent.truncate(MOST);
    if let Ok(text) = serde_json::to_string(&recent) {
        _ = store.write(ENTRY, &text);
    }
    recent
}
