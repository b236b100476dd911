//! A bundle: one zip of a scene with the maps and the art that it reads.

use std::path::{Path, PathBuf};

use super::entry;
use super::packing::Packer;
use crate::files::error::SceneError;
use crate::files::{self, FileSource, Files, Memory, zip};
use crate::import::loader::Loader;
use crate::import::sheet;
use crate::scene::origin::{Origin, OutputRole, Package};
use crate::scene::text::SceneText;

pub fn is_bundle(path: &Path) -> bool {
    files::has_extension(path, &["zip"])
}

/// The bundle that `path` is, or leads into as `game.zip/maps/cave.tmx` does.
pub fn containing<'a>(files: &Files, path: &'a Path) -> Option<&'a Path> {
    path.ancestors()
        .find(|part| is_bundle(part) && files.is_file(part))
}

pub fn unpack(files: &Files, bundle: &Path) -> Result<Memory, SceneError> {
    zip::unpack(&files.read_bytes(bundle)?)
        .map_err(|error| SceneError::new(bundle.display(), error))
}

/// `path` is the bundle, or leads to the file in it that is wanted.
pub fn open(files: &Files, bundle: &Path, path: &Path) -> Result<Package, SceneError> {
    let contents = unpack(files, bundle)?;
    let entry = match path.strip_prefix(bundle).map(files::confined) {
        Ok(named) if named != Path::new("") => {
            let inner = Files::from(contents.clone());
            inner.identity(&inner.locate(Path::new(""), &named.to_string_lossy()))
        }
        _ => entry_of(&contents, bundle)?,
    };
    let zip = Some((bundle.to_owned(), files.info(bundle)));
    Ok(Package {
        contents,
        entry,
        outside: files.clone(),
        zip,
    })
}

/// The file that the bundle opens on, or the folder of its maps if there are several.
pub fn entry_of(contents: &Memory, bundle: &Path) -> Result<PathBuf, SceneError> {
    let among = entry::candidates(&contents.clone().into(), &contents.paths(), true);
    Ok(match &entry::to_open(among, bundle)?[..] {
        [only] => only.clone(),
        maps => entry::common_folder(maps),
    })
}

/// Copies of those `sources` that exist, and where `folder` is among them. The folders that they
/// all share are left off, so that nobody's home folder travels with them.
pub fn gather(
    files: &Files,
    folder: &Path,
    sources: &[PathBuf],
) -> Result<(Memory, PathBuf), SceneError> {
    let place = |path: &Path| files::confined(&files.absolute(path));
    let mut sources: Vec<_> = sources
        .iter()
        .filter(|path| files.is_file(path))
        .map(|path| (place(path), path))
        .collect();
    sources.sort_unstable();
    sources.dedup_by(|later, earlier| later.0 == earlier.0);
    let folder = place(folder);
    let memory = Memory::default();
    let holds_all = |top: &&Path| sources.iter().all(|(place, _)| place.starts_with(top));
    let top = folder.ancestors().find(holds_all).unwrap_or(Path::new(""));
    let below_top = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
    for (place, path) in &sources {
        memory.put(&below_top(place), files.read_bytes(path)?);
    }
    Ok((memory, below_top(&folder)))
}

impl Package {
    /// Copies a sheet of the user's, with its picture, into a new folder under `folder`. Returns
    /// its path there.
    pub fn adopt_sheet(&self, path: &Path, folder: &Path) -> Result<PathBuf, SceneError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut loader = Loader::new(&self.outside);
        sheet::load(&name, &files::folder_of(path), &mut loader)?;
        let mut packer = Packer::new(&self.outside, &loader.used, None);
        let mut numbered = (1..).map(|number| folder.join(format!("sheet-{number}")));
        let place = numbered
            .find(|place| self.contents.info(place).is_none())
            .unwrap_or_default();
        for (name, bytes) in packer.copy_files()?.contents() {
            self.contents.put(&place.join(name), bytes);
        }
        Ok(place.join(packer.name_of(path)))
    }
}

impl SceneText {
    /// The bundle that the scene came in, with this text in the scene's place. A map alone gets a
    /// scene beside it.
    fn rebundled(&self, own: &Package) -> Package {
        let is_free = |path: &PathBuf| *path == own.entry || !self.origin.files.exists(path);
        let stem = self.origin.stem();
        let beside = match self.origin.files.is_folder(&own.entry) {
            true => own.entry.join(format!("{stem}.toml")),
            false => own.entry.with_extension("toml"),
        };
        let numbered = (2..).map(|number| beside.with_file_name(format!("{stem}-{number}.toml")));
        let entry = std::iter::once(beside.clone())
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default();
        let contents = own.contents.copy();
        contents.put(&entry, self.origin.encoding.encode(&self.text));
        Package {
            contents,
            entry,
            outside: own.outside.clone(),
            zip: None,
        }
    }

    /// Writes a bundle to hand to somebody else, which holds only what the scene uses.
    pub fn save_as_bundle(&self, path: &Path) -> Result<(), SceneError> {
        if !is_bundle(path) {
            return Err(SceneError::new(
                path.display(),
                "a bundle is a zip; end its name in .zip",
            ));
        }
        self.origin
            .check_outputs(&[(path, OutputRole::Other)], &self.sources)?;
        self.write_bundle(self.bundled()?, path).map(drop)
    }

    /// A scene that came in a bundle takes the rest of it along, unless a copy would then not open
    /// on this scene.
    pub fn save_bundle(&self, path: &Path) -> Result<Self, SceneError> {
        let is_own = self
            .origin
            .home()
            .is_some_and(|home| self.origin.outside().files.is_same(home, path));
        let opens_on_it =
            |package: &Package| entry_of(&package.contents, path).as_ref() == Ok(&package.entry);
        let came_in = self
            .origin
            .package
            .as_deref()
            .filter(|own| own.zip.is_some());
        match came_in
            .map(|own| self.rebundled(own))
            .filter(|package| is_own || opens_on_it(package))
        {
            Some(package) => self.write_bundle(package, path),
            None => self.write_bundle(self.bundled()?, path),
        }
    }

    /// Returns the scene as it is in the bundle.
    fn write_bundle(&self, package: Package, path: &Path) -> Result<Self, SceneError> {
        let outside = self.origin.outside();
        let bytes =
            zip::pack(&package.contents).map_err(|error| SceneError::new(path.display(), error))?;
        let (text, encoding) = Files::from(package.contents.clone()).read_text(&package.entry)?;
        outside.files.write(path, &bytes)?;
        let name = path.join(&package.entry);
        let folder = files::folder_of(&package.entry);
        let package = Package {
            zip: Some((path.to_owned(), outside.files.info(path))),
            ..package
        };
        let origin = Origin {
            folder,
            encoding,
            ..outside.inside(package).named(name.display())
        };
        Ok(Self {
            text,
            origin,
            ..self.clone()
        })
    }
}
