//! A link that holds a scene: `PAGE#scene=…` for its text alone, and `PAGE#bundle=…` with its
//! files.
//!
//! What follows the `#` never reaches a server. It is zlib or a zip, in base64url, so it has
//! a checksum and needs no escaping.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

use super::bundle;
use crate::files::error::SceneError;
use crate::files::{Files, Memory, zip};
use crate::scene::builtin;
use crate::scene::text::SceneText;
use crate::sim::limits::{MAX_FILE_BYTES, MAX_LINK};
use crate::sim::params::suggest::UnknownName;

/// What messages call a link, since its own text is too long to show.
pub const NAME: &str = "link";
/// Stands for the page in a link that was made without one.
const NO_PAGE: &str = "wanderlab:";

/// The page that a published program makes its links for.
pub const DEFAULT_PAGE: &str = match option_env!("WANDERLAB_PAGE") {
    Some(page) => page,
    None => "",
};

pub fn is_link(text: &str) -> bool {
    let text = text.trim_start();
    ["http://", "https://", NO_PAGE]
        .iter()
        .any(|start| text.starts_with(start))
        || ["#scene=", "#bundle="]
            .iter()
            .any(|mark| text.contains(mark))
}

/// The link that a text begins with. It may be in the brackets or quotes that mail puts round it.
pub fn in_text(text: &str) -> Option<&str> {
    let text = text.trim().trim_start_matches(['<', '"', '\'', '(']);
    let first_word = text.split_whitespace().next()?;
    // A comment in a scene, or a row of a map, may begin with `#` too.
    let is_bare = first_word.starts_with('#') && first_word != text;
    let page = first_word.split(['?', '#']).next()?;
    let is_markup = page.contains(['=', '"', '{', '[', '<']);
    (is_link(first_word) && !is_bare && !is_markup).then_some(text)
}

/// The link that a file holds, which may be too long for a command line.
pub fn in_file(files: &Files, path: &Path) -> Option<String> {
    // A pipe has no length, and can be read only once.
    let bytes = files.info(path)?.bytes;
    if bytes == 0 || bytes > 4 * MAX_LINK as u64 {
        return None;
    }
    in_text(&files.read_text(path).ok()?.0).map(str::to_owned)
}

/// The value of `key` in the part between `?` and `#`.
fn option<'a>(link: &'a str, key: &str) -> Option<&'a str> {
    let query = link.split('#').next()?.split_once('?')?.1;
    query
        .trim()
        .split('&')
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .find(|pair| pair.0 == key)
        .map(|pair| pair.1)
}

pub fn is_play_only(link: &str) -> bool {
    is_link(link) && option(link, "play").is_some()
}

/// Whether it asks for more than the bare page.
#[cfg_attr(
    feature = "app",
    expect(dead_code, reason = "only a page has an address of its own")
)]
pub fn names_a_scene(link: &str) -> bool {
    link.split_once('#')
        .is_some_and(|(_, fragment)| !fragment.is_empty())
        || option(link, "scene").is_some()
}

/// Makes a link of any length.
pub fn unlimited(scene: &SceneText, page: &str, is_play_only: bool) -> Result<String, SceneError> {
    let (key, bytes) = if scene.used.is_empty() {
        let text = scene.text_to_share()?;
        let mut bytes = Vec::new();
        ZlibEncoder::new(text.as_bytes(), Compression::best())
            .read_to_end(&mut bytes)
            .map_err(fail)?;
        ("scene", bytes)
    } else {
        (
            "bundle",
            zip::pack(&scene.bundled()?.contents).map_err(fail)?,
        )
    };
    let page = match page
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .trim()
        .replace(' ', "%20")
    {
        page if page.is_empty() => NO_PAGE.to_owned(),
        page if !page.contains("://") => format!("https://{page}"),
        page => page,
    };
    Ok(format!(
        "{page}{}#{key}={}",
        if is_play_only { "?play" } else { "" },
        URL_SAFE_NO_PAD.encode(bytes)
    ))
}

pub fn make(scene: &SceneText, page: &str, is_play_only: bool) -> Result<String, SceneError> {
    let link = unlimited(scene, page, is_play_only)?;
    check_length(&link)?;
    Ok(link)
}

fn fail(message: impl std::fmt::Display) -> SceneError {
    SceneError::new("the link", message)
}

pub fn check_length(link: &str) -> Result<(), SceneError> {
    if link.len() > MAX_LINK {
        return Err(fail(format!(
            "it has {} characters, over the limit of {MAX_LINK}; send the scene as a bundle",
            link.len()
        )));
    }
    Ok(())
}

/// What a link leads to.
pub enum LinkTarget<'a> {
    Builtin { name: &'a str, text: &'static str },
    Files { contents: Memory, entry: PathBuf },
}

pub fn decode(link: &str) -> Result<LinkTarget<'_>, SceneError> {
    let damaged = || {
        fail("it is damaged or cut short; copy all of it again, or ask for the scene as a bundle")
    };
    let decoded = |payload: &str| {
        // Mail breaks a long line, and a sentence ends in punctuation.
        let payload: String = payload.split_whitespace().collect();
        URL_SAFE_NO_PAD
            .decode(payload.trim_end_matches(['.', ',', ')', '>', '"', '\'', '=']))
            .map_err(|_| damaged())
    };
    let fragment = link
        .split_once('#')
        .map_or("", |(_, fragment)| fragment.trim());
    match (fragment.split_once('='), option(link, "scene")) {
        (Some(("scene", payload)), _) => {
            let mut text = Vec::new();
            ZlibDecoder::new(&*decoded(payload)?)
                .take(MAX_FILE_BYTES + 1)
                .read_to_end(&mut text)
                .map_err(|_| damaged())?;
            let contents = Memory::default();
            let entry = PathBuf::from("shared.toml");
            contents.put(&entry, text);
            Ok(LinkTarget::Files { contents, entry })
        }
        (Some(("bundle", payload)), _) => {
            let contents = zip::unpack(&decoded(payload)?).map_err(|error| match error {
                zip::ZipError::Damaged(_) => damaged(),
                other => fail(other),
            })?;
            let entry = bundle::entry_of(&contents, Path::new(NAME))?;
            Ok(LinkTarget::Files { contents, entry })
        }
        (_, Some(name)) if fragment.is_empty() => match builtin::text(Path::new(name)) {
            Some(text) => Ok(LinkTarget::Builtin { name, text }),
            None => Err(fail(UnknownName::new(
                "built-in scene",
                name,
                builtin::names(),
            ))),
        },
        _ => Err(fail(
            "there is no scene in it; copy all of it again, with the part after the #",
        )),
    }
}
