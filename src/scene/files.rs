//! Files as people's editors save them, and writes that never leave half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use super::error::{SceneError, line_at};
use crate::sim::limits::MAX_FILE_BYTES;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Charset {
    #[default]
    Utf8,
    Utf8Marked,
    Utf16Little,
    Utf16Big,
}

/// How a text file was stored, so that saving stores it the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    crlf: bool,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.charset == Charset::Utf8 { "" } else { "\u{feff}" };
        let text = mark.to_owned() + &text.replace('\n', if self.crlf { "\r\n" } else { "\n" });
        match self.charset {
            Charset::Utf8 | Charset::Utf8Marked => text.into_bytes(),
            Charset::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, SceneError> {
    let fail = |message: String| SceneError::new(path.display(), message);
    let cannot_read = |error: io::Error| fail(format!("cannot read it: {error}; check the path"));
    let too_large =
        || fail(format!("the file is over the limit of {} MB; use a smaller one", MAX_FILE_BYTES >> 20));

    let file = File::open(path).map_err(cannot_read)?;
    if file.metadata().map_err(cannot_read)?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe or a device has no length to go by.
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The file's text with `\n` line ends, from UTF-8 or UTF-16.
pub fn read_text(path: &Path) -> Result<(String, Encoding), SceneError> {
    let bytes = read_bytes(path)?;
    let charset = match bytes[..] {
        [0xEF, 0xBB, 0xBF, ..] => Charset::Utf8Marked,
        [0xFF, 0xFE, ..] | [1..=127, 0, ..] => Charset::Utf16Little,
        [0xFE, 0xFF, ..] | [0, 1..=127, ..] => Charset::Utf16Big,
        _ => Charset::Utf8,
    };
    let unreadable = || SceneError::new(path.display(), "this is not UTF-8 or UTF-16 text; save it as UTF-8");
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
        text.ok().filter(|_| odd.is_empty()).ok_or_else(unreadable)
    };
    let text = match charset {
        Charset::Utf16Little => wide(u16::from_le_bytes)?,
        Charset::Utf16Big => wide(u16::from_be_bytes)?,
        _ => str::from_utf8(&bytes)
            .map_err(|error| unreadable().on_line(line_at(&bytes, error.valid_up_to())))?
            .to_owned(),
    };
    let (text, crlf) = with_unix_line_ends(&text);
    Ok((text, Encoding { charset, crlf }))
}

/// Also drops a byte-order mark, and tells whether the text had Windows line ends.
pub fn with_unix_line_ends(text: &str) -> (String, bool) {
    (text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"), text.contains("\r\n"))
}

/// Writes a new file beside the old and then swaps them, so a crash leaves one or the other.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), SceneError> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // Renaming over a device or a pipe would destroy it.
            return fs::write(&target, bytes);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Made by hand because a temporary file is otherwise private to its owner.
        let mut new = tempfile::Builder::new()
            .prefix(".wanderlab-")
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        new.write_all(bytes)?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        SceneError::new(
            path.display(),
            format!("cannot write it: {error}. Nothing was changed; choose another place"),
        )
    })
}

pub fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).to_owned()
}

/// The path from the root. An empty one is the current folder.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Finds a path that was written on any system: either kind of slash, and any letter case.
pub fn locate(folder: &Path, written: &str) -> PathBuf {
    let written = PathBuf::from(written.trim().replace('\\', "/"));
    let mut found = if folder == Path::new(".") { PathBuf::new() } else { folder.to_owned() };
    for part in written.components() {
        let exact = found.join(part);
        let is_alike = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().to_lowercase()
                == part.as_os_str().to_string_lossy().to_lowercase()
        };
        let alike = || {
            fs::read_dir(folder_of(&exact))
                .ok()?
                .flatten()
                .find(is_alike)
                .map(|entry| found.join(entry.file_name()))
        };
        found = if exact.exists() { exact } else { alike().unwrap_or(exact) };
    }
    found
}

/// Like [`locate`], but a stale path falls back to its last part, beside the file that gave it.
pub fn locate_nearby(folder: &Path, written: &str) -> Option<PathBuf> {
    let base_name = written.rsplit(['/', '\\']).next().unwrap_or(written);
    [written, base_name].into_iter().map(|path| locate(folder, path)).find(|path| path.is_file())
}

/// How a scene in `folder` should name `path`: relative where the two share a folder.
pub fn relative(folder: &Path, path: &Path) -> String {
    let real = |path: &Path| fs::canonicalize(absolute(path)).unwrap_or_else(|_| absolute(path));
    let (folder, path) = (real(folder), real(path));
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if !folder.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
        return path.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
