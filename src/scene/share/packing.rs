//! What travels with a scene that is shared, and under which names.
//!
//! Only the files that the scene uses are packed. They all go side by side, and the paths in their
//! text are changed to match, so that no folder of the user's is named. A Godot project keeps its
//! own folders, and leaves its scripts behind.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder_names::FolderNumbers;
use super::rewriting::{self, TextPlace};
use crate::files::error::SceneError;
use crate::files::{self, Files, Memory, PathFinder};
use crate::import::game::Survey;
use crate::import::godot::text::settings::Settings;
use crate::import::godot::text::without_scripts;
use crate::import::loader::{FileRole, UsedFile};
use crate::import::{image, tiled};
use crate::scene::origin::Package;
use crate::scene::text::SceneText;

/// One line of the list that the user sees before anything leaves.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedFile {
    /// Its name in the link or the bundle.
    pub name: String,
    /// Its path among the user's files.
    pub source: PathBuf,
    pub bytes: u64,
    /// Whether it lies outside the scene's folder, once symbolic links are followed.
    pub is_outside: bool,
}

impl PackedFile {
    /// The size in words, such as `12 kB`.
    pub fn size(&self) -> String {
        match self.bytes {
            0..1_000 => format!("{} bytes", self.bytes),
            1_000..1_000_000 => format!("{} kB", (self.bytes + 500) / 1_000),
            _ => format!("{:.1} MB", self.bytes as f64 / 1e6),
        }
    }
}

pub struct Packer<'a> {
    files: &'a Files,
    /// The files to pack, each listed once.
    used: Vec<&'a UsedFile>,
    /// The names in the maps decide how the levels play, so they are kept even if they look like
    /// paths.
    survey: Option<Arc<Survey>>,
    /// Each file's new name, by its identity. A file that is named but not packed gets a name too,
    /// so that no other file is mistaken for it.
    names: HashMap<PathBuf, String>,
    /// The names given so far, folded to ignore case.
    taken: HashSet<String>,
    /// For a folded stem, the folder whose sheets and pictures have it. A sheet finds its picture
    /// by its own stem.
    stem_owners: HashMap<String, PathBuf>,
    finder: PathFinder,
    folder_numbers: FolderNumbers,
    /// The folders of Godot projects. Their files keep the paths that they have inside those.
    godot_roots: Vec<PathBuf>,
}

impl<'a> Packer<'a> {
    pub fn new(files: &'a Files, used: &'a [UsedFile], survey: Option<Arc<Survey>>) -> Self {
        let mut seen = HashSet::new();
        let used: Vec<_> = used
            .iter()
            .filter(|file| files.is_file(&file.path) && seen.insert(files.identity(&file.path)))
            .collect();
        let mut godot_roots: Vec<PathBuf> = Vec::new();
        for file in used
            .iter()
            .filter(|own| matches!(own.role, FileRole::GodotProject | FileRole::GodotText))
        {
            let folder = files.identity(&files::folder_of(&file.path));
            if !godot_roots.iter().any(|root| folder.starts_with(root)) {
                godot_roots.push(folder);
            }
        }
        let mut packer = Self {
            godot_roots,
            files,
            used: used.clone(),
            survey,
            names: HashMap::new(),
            taken: HashSet::new(),
            stem_owners: HashMap::new(),
            finder: PathFinder::default(),
            folder_numbers: FolderNumbers::default(),
        };
        // The files that are packed have the first choice of names.
        for file in used {
            packer.name_of(&file.path);
        }
        packer
    }

    /// The file's own name if that is free, and otherwise a name such as `tiles-2.png`.
    pub fn name_of(&mut self, path: &Path) -> String {
        let identity = self.files.identity(path);
        if let Some(name) = self.names.get(&identity) {
            return name.clone();
        }
        if let Some(name) = self.name_in_project(&identity) {
            self.taken.insert(files::folded(&name));
            return name;
        }
        let folder = self.files.identity(&files::folder_of(path));
        let own_stem = portable(&path.file_stem().unwrap_or_default().to_string_lossy());
        let ending = path
            .extension()
            .map(|own| format!(".{}", portable(&own.to_string_lossy())))
            .unwrap_or_default();
        let goes_by_stem =
            files::has_extension(path, &image::EXTENSIONS) || files::has_extension(path, &["json"]);
        let mut stem = own_stem.clone();
        // After a few tries the number jumps ahead, so that many files of one name take no long
        // search.
        let mut numbers = (2..100).chain(self.names.len().max(100)..);
        loop {
            let has_stem = !goes_by_stem
                || *self
                    .stem_owners
                    .entry(files::folded(&stem))
                    .or_insert_with(|| folder.clone())
                    == folder;
            let name = format!("{stem}{ending}");
            if has_stem && self.taken.insert(files::folded(&name)) {
                self.names.insert(identity, name.clone());
                return name;
            }
            stem = format!("{own_stem}-{}", numbers.next().unwrap_or_default());
        }
    }

    /// Each project has a folder of its own, so that no other file takes one of its names.
    fn name_in_project(&self, path: &Path) -> Option<String> {
        let mut roots = self.godot_roots.iter().zip(1..);
        let (inside, number) =
            roots.find_map(|(root, number)| Some((path.strip_prefix(root).ok()?, number)))?;
        let folder = if number == 1 {
            "godot".to_owned()
        } else {
            format!("godot-{number}")
        };
        Some(
            inside
                .iter()
                .fold(folder, |name, part| name + "/" + &part.to_string_lossy()),
        )
    }

    pub fn copy_files(&mut self) -> Result<Memory, SceneError> {
        let memory = Memory::default();
        for UsedFile { path, role } in self.used.clone() {
            let bytes = match role {
                FileRole::Plain => self.files.read_bytes(path)?,
                FileRole::Linking | FileRole::TiledProject => self.rewritten(path, *role)?,
                FileRole::GodotProject => Settings::parse(&self.files.read_text(path)?.0)
                    .to_share()
                    .into(),
                FileRole::GodotText => {
                    let (text, _) = self.files.read_text(path)?;
                    let mut rewrite =
                        |old: &str| self.rewrite(Path::new(""), TextPlace::Value, old);
                    without_scripts(&text, path, &mut rewrite)?.into()
                }
            };
            memory.put(Path::new(&self.name_of(path)), bytes);
        }
        Ok(memory)
    }

    fn rewritten(&mut self, path: &Path, role: FileRole) -> Result<Vec<u8>, SceneError> {
        let (mut text, encoding) = self.files.read_text(path)?;
        if role == FileRole::TiledProject {
            text = tiled::project::with_only_types(&text, path)?;
        }
        let folder = files::folder_of(path);
        let to_top = "../".repeat(self.name_of(path).matches('/').count());
        let mut rewrite = |place: TextPlace, old: &str| match self.rewrite(&folder, place, old) {
            name if place == TextPlace::Link && name.contains('.') => format!("{to_top}{name}"),
            text => text,
        };
        let text = if tiled::is_xml(&text, path) {
            rewriting::xml(&text, path, &mut rewrite)?
        } else {
            rewriting::json(&text, &mut rewrite)
        };
        Ok(encoding.encode(&text))
    }

    /// `folder` holds the file that the text is from.
    fn rewrite(&mut self, folder: &Path, place: TextPlace, text: &str) -> String {
        if place == TextPlace::Link {
            if let Some(path) = self.finder.locate_nearby(self.files, folder, text) {
                return self.name_of(&path);
            }
            if text.contains(['/', '\\', '.']) {
                return self.name_of(&folder.join(files::base_name(text.trim())));
            }
        }
        let is_name = |survey: &Survey| survey.names.contains(&text.to_lowercase());
        if !text.contains(['/', '\\']) || self.survey.as_deref().is_some_and(is_name) {
            text.to_owned()
        } else if place == TextPlace::Comment {
            self.folder_numbers.hide_in_prose(text)
        } else {
            self.folder_numbers.hide_in_value(text)
        }
    }

    fn scene_text(&mut self, scene: &SceneText) -> Result<String, SceneError> {
        let folder = &scene.origin.folder;
        let text = scene.text_with_paths(|written| {
            let path = self.finder.locate(self.files, folder, written);
            self.name_of(&path)
        })?;
        Ok(rewriting::toml_comments(&text, &mut |place, comment| {
            self.rewrite(folder, place, comment)
        }))
    }
}

/// The name without anything that another system would take for a folder, a drive or a hidden file.
pub fn portable(name: &str) -> String {
    let name = name
        .trim_start_matches(['.', ' '])
        .replace(['\\', ':'], "_");
    if name.is_empty() {
        "file".to_owned()
    } else {
        name
    }
}

impl SceneText {
    fn packer(&self) -> Packer<'_> {
        Packer::new(&self.origin.files, &self.used, Some(self.document.survey()))
    }

    fn name_to_share(&self) -> String {
        portable(&self.origin.stem()) + ".toml"
    }

    /// All that a link or a bundle of this scene holds, the scene first.
    pub fn packing_list(&self) -> Vec<PackedFile> {
        let files = &self.origin.files;
        let folder = files.identity(&self.origin.folder);
        let mut list = vec![PackedFile {
            name: self.name_to_share(),
            source: PathBuf::from(&self.origin.name),
            bytes: self.text.len() as u64,
            is_outside: false,
        }];
        let mut packer = self.packer();
        for file in packer.used.clone() {
            let source = files.identity(&file.path);
            list.push(PackedFile {
                name: packer.name_of(&file.path),
                bytes: files.info(&file.path).map_or(0, |info| info.bytes),
                is_outside: self.origin.package.is_none() && !source.starts_with(&folder),
                source,
            });
        }
        list
    }

    pub(super) fn text_to_share(&self) -> Result<String, SceneError> {
        self.packer().scene_text(self)
    }

    /// The scene with the files that it uses.
    pub(super) fn bundled(&self) -> Result<Package, SceneError> {
        let mut packer = self.packer();
        let contents = packer.copy_files()?;
        let entry = PathBuf::from(self.name_to_share());
        contents.put(&entry, packer.scene_text(self)?.into_bytes());
        Ok(Package {
            contents,
            entry,
            outside: self.origin.outside().files,
            zip: None,
        })
    }
}
