//! How a command fails, and tells of it.

use std::io::{self, Write};

use crate::files::error::SceneError;

pub enum CliError {
    BadInput(SceneError),
    /// Writing to standard output failed.
    Output(io::Error),
    /// The command has said all that there is to say, and only its exit code is left.
    Exit(u8),
}

impl From<SceneError> for CliError {
    fn from(error: SceneError) -> Self {
        Self::BadInput(error)
    }
}

impl From<io::Error> for CliError {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Like `eprintln!`, which would panic on a closed pipe.
pub fn tell(label: &str, message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{label}: {message}");
}
