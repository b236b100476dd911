//! Opening whatever a user names: a scene file, a built-in scene, a map, a bundle or a link.

use std::path::{Path, PathBuf};

use super::file::SceneFile;
use super::origin::{Origin, Package};
use super::read::{self, ReadOptions};
use super::share::link::{self, LinkTarget};
use super::share::{bundle, entry};
use super::{builtin, starter};
use crate::files;
use crate::files::error::SceneError;
use crate::import::game::map;
use crate::import::{godot, sheet};
use crate::sim::params::Registry;
use crate::sim::params::suggest::UnknownName;
use crate::sim::simulation::built_in_registry;

impl SceneFile {
    /// Reads a scene file or a bundle. A map file, or a folder of them, gets a default player.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::load_with(path, built_in_registry())
    }

    /// Like [`Self::load`], for a file whose kinds may have your own behaviours. `registry` is the
    /// app's resource, once you have registered them.
    pub fn load_with(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, SceneError> {
        let origin = Origin::default().with_registry(registry);
        from_file(path.as_ref(), &ReadOptions::default(), &origin)
    }

    /// Reads a scene from its text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        Self::parse_with(text, built_in_registry())
    }

    /// Like [`Self::parse`], with your own behaviours as in [`Self::load_with`].
    pub fn parse_with(text: &str, registry: &Registry) -> Result<Self, SceneError> {
        let origin = Origin::default().with_registry(registry);
        read::scene(text, origin.named("the scene"), &ReadOptions::default())
    }

    /// Opens a built-in scene, a link or a file. `beside` gives the source of files and the
    /// behaviours.
    pub(crate) fn open(
        name: &Path,
        options: &ReadOptions,
        beside: &Origin,
    ) -> Result<Self, SceneError> {
        let beside = &beside.outside();
        let exists = beside.files.exists(name);
        if let Some(text) = name.to_str().filter(|text| link::is_link(text) && !exists) {
            link::check_length(text)?;
            return from_link(text, options, beside);
        }
        if let Some(text) = builtin::text(name).filter(|_| !beside.files.is_file(name)) {
            return read::scene(text, beside.named(name.display()), options);
        }
        if !exists && name.extension().is_none() {
            let unknown = UnknownName::new(
                "file or built-in scene",
                &name.to_string_lossy(),
                builtin::names(),
            );
            return Err(SceneError::new(name.display(), unknown));
        }
        from_file(name, options, beside)
    }

    /// Like [`Self::open`], where several names are the maps of one game.
    pub(crate) fn open_all(
        names: &[PathBuf],
        options: &ReadOptions,
        beside: &Origin,
    ) -> Result<Self, SceneError> {
        let [name] = names else {
            return starter::around(
                names,
                &entry::common_folder(names),
                &beside.outside(),
                options,
            );
        };
        Self::open(name, options, beside)
    }

    /// A scene that is in no file yet.
    pub(crate) fn blank(text: &str, beside: &Origin) -> Result<Self, SceneError> {
        read::scene(
            text,
            beside.outside().named("untitled"),
            &ReadOptions::default(),
        )
    }

    /// One of [`builtin::names`].
    #[cfg_attr(
        not(test),
        allow(dead_code, reason = "the page and the benchmarks use it")
    )]
    pub(crate) fn builtin(name: &str) -> Self {
        let text = builtin::text(Path::new(name)).unwrap_or_default();
        read::scene(text, Origin::default().named(name), &ReadOptions::default())
            .expect("a test reads every built-in scene")
    }
}

fn from_file(path: &Path, options: &ReadOptions, beside: &Origin) -> Result<SceneFile, SceneError> {
    // A package may not lead on to another.
    if beside.package.is_none() {
        if let Some(zip) = bundle::containing(&beside.files, path) {
            return from_package(
                bundle::open(&beside.files, zip, path)?,
                zip,
                options,
                beside,
            );
        }
        if let Some(text) = link::in_file(&beside.files, path) {
            link::check_length(&text)?;
            let mut scene = from_link(&text, options, beside)?;
            scene.origin.link_file = Some(path.to_owned());
            return Ok(scene);
        }
    }
    if beside.files.is_folder(path) {
        return from_folder(path, &beside.files.all_under(path)?, options, beside);
    }
    if godot::is_project_file(path) {
        return from_godot_project(path, options, beside);
    }
    if sheet::is_sheet_file(&beside.files, path) {
        let message = "this is a sprite sheet, not a scene; name it in a kind, as `sprite = { sheet = \"...\" }`";
        return Err(SceneError::new(path.display(), message));
    }
    map::check_is_read(path)?;
    if map::is_map_file(path) {
        return starter::around(&[path.to_owned()], path, beside, options);
    }
    let (text, encoding) = beside.files.read_text(path)?;
    read::scene(&text, beside.of_file(path, &text, encoding), options)
}

fn from_folder(
    folder: &Path,
    paths: &[PathBuf],
    options: &ReadOptions,
    beside: &Origin,
) -> Result<SceneFile, SceneError> {
    let among = entry::candidates(&beside.files, paths, true);
    let names = entry::to_open(among, Path::new("")).map_err(|error| SceneError {
        file: folder.display().to_string(),
        ..error
    })?;
    match &names[..] {
        [only] => from_file(only, options, beside),
        maps => starter::around(maps, folder, beside, options),
    }
}

fn from_godot_project(
    project: &Path,
    options: &ReadOptions,
    beside: &Origin,
) -> Result<SceneFile, SceneError> {
    let folder = files::folder_of(project);
    let mut paths = beside.files.all_under(&folder)?;
    match godot::levels_among(&beside.files, project, &paths) {
        Ok(levels) => return from_folder(&folder, &levels, options, beside),
        Err(error) => {
            // Its levels may be another editor's, which a plug-in imports.
            paths.retain(|path| files::has_extension(path, &["tmx", "tmj", "ldtk"]));
            if paths.is_empty() {
                return Err(error);
            }
        }
    }
    from_folder(&folder, &paths, options, beside)
}

/// The link may be of any length, as the one in an offline page is.
pub fn from_link(
    text: &str,
    options: &ReadOptions,
    beside: &Origin,
) -> Result<SceneFile, SceneError> {
    let (contents, entry) = match link::decode(text)? {
        LinkTarget::Builtin { name, text } => {
            return read::scene(text, beside.named(name), options);
        }
        LinkTarget::Files { contents, entry } => (contents, entry),
    };
    let package = Package {
        contents,
        entry,
        outside: beside.files.clone(),
        zip: None,
    };
    let mut scene = from_package(package, Path::new(link::NAME), options, beside)?;
    // Text that names no file is safe anywhere, and can be saved as an ordinary scene.
    if scene.sources.is_empty() {
        scene.origin = beside.named(scene.origin.stem());
    }
    Ok(scene)
}

/// `name` is what to call the package.
fn from_package(
    package: Package,
    name: &Path,
    options: &ReadOptions,
    beside: &Origin,
) -> Result<SceneFile, SceneError> {
    let entry = package.entry.clone();
    let mut scene = from_file(&entry, options, &beside.inside(package)).map_err(|mut error| {
        // A mistake in a `--set`, or in a map alone, names no file of the package.
        if !error.file.is_empty() && !error.file.starts_with("--") {
            error.file = name.join(&error.file).display().to_string();
        }
        error
    })?;
    scene.origin.name = name.join(entry).display().to_string();
    scene.origin.path = None;
    Ok(scene)
}
