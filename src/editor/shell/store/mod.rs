//! Named texts that wanderlab keeps for itself between runs, such as key bindings and autosaves.

#[cfg(not(feature = "app"))]
mod browser;
#[cfg(feature = "app")]
mod folder;

#[cfg(not(feature = "app"))]
pub use self::browser::{Store, StoreLock};
#[cfg(feature = "app")]
pub use self::folder::{Store, StoreLock};
