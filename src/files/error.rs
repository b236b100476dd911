//! What went wrong with a file, and where.

use std::fmt;
use std::path::PathBuf;

use crate::sim::params::suggest::shortened;

/// A mistake in a scene, map or sheet. Its text names the file, the line, the key and what to do.
#[derive(Clone, PartialEq, Eq)]
pub struct SceneError {
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) key: String,
    pub(crate) message: String,
    pub(crate) cause: Cause,
}

/// The mistakes that a caller can do something about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Other,
    /// There is no file at this path.
    Missing(PathBuf),
    /// The scene as a whole takes too much to read, so no file after this one is worth trying.
    OverReadBudget,
    /// Any of these could be the one to open.
    SeveralScenes(Vec<PathBuf>),
}

impl SceneError {
    pub(crate) fn new(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            key: String::new(),
            message: message.to_string(),
            cause: Cause::Other,
        }
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// For the scene that is made up around a map, which has no lines that the user could look at.
    pub(crate) fn without_scene(mut self) -> Self {
        self.line = None;
        if self.key == "arena.map_file" {
            self.file.clear();
            self.key.clear();
        }
        self
    }

    /// Whether the two are one mistake, on whatever line.
    pub(crate) fn is_same_mistake(&self, other: &Self) -> bool {
        let mut other = other.clone();
        other.line = self.line;
        *self == other
    }

    pub(crate) fn from_json(
        file: impl fmt::Display,
        error: &serde_json::Error,
        exporter: &str,
    ) -> Self {
        let text = error.to_string();
        let (cause, _) = text.rsplit_once(" at line ").unwrap_or((&text, ""));
        let cause = shortened(cause);
        let message = format!("{cause}; correct the JSON, or export it again from {exporter}");
        Self::new(file, message).on_line(error.line())
    }
}

/// The line, counted from 1, that a byte offset is on.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    let before = &text[..offset.min(text.len())];
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}

impl fmt::Display for SceneError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.file.is_empty() {
            return write!(out, "{}", self.message);
        }
        write!(out, "{}", self.file)?;
        if let Some(line) = self.line {
            write!(out, ", line {line}")?;
        }
        if !self.key.is_empty() {
            write!(out, ": {}", self.key)?;
        }
        write!(out, ": {}", self.message)
    }
}

/// The same text, so that it also reads well when `main` returns it.
impl fmt::Debug for SceneError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for SceneError {}
