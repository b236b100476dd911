//! What the command line or the page's address asked for.

use std::path::PathBuf;

use bevy::prelude::*;

pub const IS_BROWSER: bool = !cfg!(feature = "app");

#[derive(Resource, Default)]
pub struct WindowOptions {
    /// The `--set` overrides.
    pub changes: Vec<String>,
    pub record: Option<PathBuf>,
    /// The file to write a screenshot to, and the tick to take it at.
    pub screenshot: Option<(PathBuf, u32)>,
    /// Seconds to measure the frame rate for.
    pub measure: Option<u16>,
    /// A file that cannot be opened until the user answers a question, such as which of its
    /// scenes is meant.
    pub ask_about: Option<PathBuf>,
    /// Shows the game alone, with no tools.
    pub is_play_only: bool,
}

impl WindowOptions {
    /// Whether somebody is there to answer a question.
    pub fn is_interactive(&self) -> bool {
        self.screenshot.is_none() && self.measure.is_none()
    }
}

/// A run condition that holds unless the window is play-only.
pub fn has_tools(options: Res<WindowOptions>) -> bool {
    !options.is_play_only
}
