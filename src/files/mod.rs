//! The one way to files. Everything that a scene reads or writes goes through a [`FileSource`],
//! so that a bundle in memory can take the place of the [`Disk`].

pub mod csv;
mod disk;
pub mod error;
mod finder;
mod memory;
mod paths;
mod source;
mod text;
pub mod zip;

pub use self::disk::Disk;
pub use self::finder::PathFinder;
pub use self::memory::Memory;
pub use self::paths::{base_name, confined, folded, folder_of, has_extension};
pub use self::source::{FileInfo, FileSource, Files};
pub use self::text::{Encoding, decode_text, with_unix_line_ends};
