//! Why a zip cannot be read or made.

use thiserror::Error;

use crate::sim::limits::{MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES, MAX_FILE_BYTES};

/// Bytes of a path in a zip.
pub const LONGEST_NAME: usize = 1_000;

#[derive(Debug, Error)]
pub enum ZipError {
    #[error("this zip is damaged or cut short ({0}); download it or make it again")]
    Damaged(#[from] rawzip::Error),
    #[error("this zip has a password or an unusual compression; make it again as an ordinary zip")]
    Unsupported,
    #[error(
        "a bundle holds at most {MAX_BUNDLE_FILES} files and {} MB, and is {} MB when packed; \
         keep only the scene, its maps and its art",
        MAX_BUNDLE_BYTES >> 20,
        MAX_FILE_BYTES >> 20
    )]
    TooLarge,
    #[error(
        "a path in this zip is over {LONGEST_NAME} characters long; make it again with shorter ones"
    )]
    LongName,
}
