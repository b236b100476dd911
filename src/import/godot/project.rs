//! Follows the links between a project's files, and never out of its folder.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use tscn::{SectionKind, Value};

use super::error::GodotError;
use super::text::settings::Settings;
use super::text::{Record, Section, TextFile};
use crate::files::error::SceneError;
use crate::files::{self, Files};
use crate::import::budget::ReadCost;
use crate::import::level::LinkedFiles;
use crate::import::loader::FileRole;
use crate::sim::params::suggest::shortened;

pub const PROJECT_FILE: &str = "project.godot";
/// Parsed files are kept for the next level while they take less than this many bytes.
const MOST_KEPT: u64 = 100 << 20;

pub fn is_project_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == PROJECT_FILE)
}

/// The nearest folder, from `path` up, that has a project file.
pub fn project_folder<'a>(files: &Files, path: &'a Path) -> Option<&'a Path> {
    path.ancestors()
        .find(|folder| files.is_file(&folder.join(PROJECT_FILE)))
}

/// The projects that have been read from so far, by their folders.
#[derive(Default)]
pub struct Projects(HashMap<PathBuf, Project>);

pub struct Project {
    /// What `res://` stands for.
    pub root: PathBuf,
    pub settings: Settings,
    parsed: HashMap<PathBuf, Result<Rc<TextFile>, SceneError>>,
    /// For each `uid://`, the file that declares it. It is filled once a path has led nowhere.
    uids: Option<HashMap<String, PathBuf>>,
}

/// Reads one level's files.
pub struct Reader<'a, 'b> {
    pub project: &'a mut Project,
    pub links: &'a mut LinkedFiles<'b>,
    /// Where each link has led, by its file and its section.
    located: HashMap<(PathBuf, usize), Option<PathBuf>>,
    /// The files that have been listed as used, or warned of.
    met: HashSet<PathBuf>,
}

impl Projects {
    /// For the scene at `links.path`. One that is in no project has its own folder for one.
    pub fn reader<'a, 'b>(
        &'a mut self,
        links: &'a mut LinkedFiles<'b>,
    ) -> Result<Reader<'a, 'b>, SceneError> {
        let files = links.loader.files.clone();
        let own_folder = files.identity(&links.folder);
        let found = project_folder(&files, &own_folder);
        let root = found.unwrap_or(&own_folder).to_owned();
        let mut settings = Settings::default();
        if found.is_some() && !self.0.contains_key(&root) {
            let path = root.join(PROJECT_FILE);
            settings = Settings::parse(&links.loader.read_text(&path)?);
            links.loader.mark_used(&path, FileRole::GodotProject);
        }
        let project = self.0.entry(root.clone()).or_insert_with(|| Project {
            root,
            settings,
            parsed: HashMap::new(),
            uids: None,
        });
        let kept = project.parsed.values().flatten().map(|file| file.bytes);
        if kept.sum::<u64>() > MOST_KEPT {
            project.parsed.clear();
        }
        Ok(Reader {
            project,
            links,
            located: HashMap::new(),
            met: HashSet::new(),
        })
    }
}

impl Reader<'_, '_> {
    pub fn spend(&self, cost: ReadCost, amount: usize) -> Result<(), SceneError> {
        self.links
            .loader
            .spend(cost, amount as u64, self.links.path)
    }

    pub fn file(&mut self, path: &Path) -> Result<Rc<TextFile>, SceneError> {
        let identity = self.links.loader.files.identity(path);
        if let Some(known) = self.project.parsed.get(&identity) {
            return known.clone();
        }
        let file = self.parse(path).map(Rc::new);
        self.project.parsed.insert(identity, file.clone());
        file
    }

    fn parse(&mut self, path: &Path) -> Result<TextFile, SceneError> {
        let loader = &mut *self.links.loader;
        if files::has_extension(path, &["scn", "res"]) {
            return Err(GodotError::Binary.in_file(path));
        }
        let bytes = loader.read_bytes(path)?;
        if bytes.starts_with(b"RSRC") || bytes.starts_with(b"RSCC") {
            return Err(GodotError::Binary.in_file(path));
        }
        let (text, _) = files::decode_text(&bytes, path)?;
        let file = TextFile::parse(&text, path, &loader.budget)?;
        loader.mark_used(path, FileRole::GodotText);
        Ok(file)
    }

    /// The scene or resource that a link leads to. One that cannot be read is warned of once.
    pub fn linked_file(
        &mut self,
        link: &Value,
        from: &TextFile,
    ) -> Result<Option<Rc<TextFile>>, SceneError> {
        let Some(path) = self.linked_path(link, from) else {
            return Ok(None);
        };
        match self.file(&path) {
            Err(_) if !self.met.insert(path) => Ok(None),
            file => self.links.or_warn(file, "What is in it is left out"),
        }
    }

    /// The resource that a link means, in this file or another.
    pub fn resource(
        &mut self,
        link: &Value,
        from: &Rc<TextFile>,
    ) -> Result<Option<Record>, SceneError> {
        let own = from.section_of(link);
        if let Some(index) = own.filter(|own| from.sections[*own].kind == SectionKind::SubResource)
        {
            return Ok(Some(Record::new(from, index)));
        }
        Ok(self.linked_file(link, from)?.and_then(|file| {
            let is_main = |section: &Section| section.kind == SectionKind::Resource;
            let index = file.sections.iter().rposition(is_main)?;
            Some(Record::new(&file, index))
        }))
    }

    /// The resource in one of a record's properties.
    pub fn resource_at(&mut self, owner: &Record, key: &str) -> Result<Option<Record>, SceneError> {
        match owner.find(key) {
            Some((link, file)) => self.resource(link, file),
            None => Ok(None),
        }
    }

    /// Where an `ExtResource(..)` leads, or should. `None` for anything else.
    pub fn linked_path(&mut self, link: &Value, from: &TextFile) -> Option<PathBuf> {
        let index = from.section_of(link)?;
        let key = (from.path.clone(), index);
        if let Some(known) = self.located.get(&key) {
            return known.clone();
        }
        let section = &from.sections[index];
        let is_external = section.kind == SectionKind::ExtResource;
        let written = section.field("path").filter(|_| is_external);
        let path =
            written.and_then(|written| self.locate(written, section.field("uid"), &from.path));
        self.located.insert(key, path.clone());
        path
    }

    /// By its path, or else by its uid, or else by its name alone at the project's top.
    pub fn locate(&mut self, written: &str, uid: Option<&str>, from: &Path) -> Option<PathBuf> {
        let files = self.links.loader.files.clone();
        let root = self.project.root.clone();
        let written = written.replace('\\', "/");
        let folder = files.identity(&files::folder_of(from));
        let in_project = match written.strip_prefix("res://") {
            Some(rest) => normalised(Path::new(rest.trim_start_matches('/'))),
            None => normalised(&folder.strip_prefix(&root).ok()?.join(&written)),
        };
        let found = in_project.map(|path| {
            let by_path = self.links.loader.locate(&root, &path.to_string_lossy());
            if files.is_file(&by_path) {
                return by_path;
            }
            let by_uid = self.by_uid(uid.unwrap_or(&written));
            let by_name = || {
                self.links
                    .loader
                    .locate_nearby(&root, &written.replace(':', ""))
            };
            by_uid.or_else(by_name).unwrap_or(by_path)
        });
        // A symbolic link may lead out too.
        let inside = found.filter(|path| files.identity(path).starts_with(&root));
        if inside.is_none() {
            let remark = GodotError::Outside(shortened(&written));
            self.links.warn(&format!("{remark}. It is not read"));
        }
        inside
    }

    fn by_uid(&mut self, uid: &str) -> Option<PathBuf> {
        if !uid.starts_with("uid://") {
            return None;
        }
        let (files, root) = (&self.links.loader.files, &self.project.root);
        let uids = self
            .project
            .uids
            .get_or_insert_with(|| find_uids(files, root));
        let declaring = uids.get(uid)?.clone();
        if !files::has_extension(&declaring, &["import", "uid"]) {
            return Some(declaring);
        }
        self.links.loader.mark_used(&declaring, FileRole::Plain);
        Some(declaring.with_extension(""))
    }
}

/// A relative path with no `..` in it. `None` if it leads above where it starts.
fn normalised(path: &Path) -> Option<PathBuf> {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::CurDir => {}
            Component::ParentDir if inside.pop() => {}
            _ => return None,
        }
    }
    Some(inside)
}

/// A scene or a resource has its uid in its first line. Any other file has it in one beside it.
fn find_uids(files: &Files, root: &Path) -> HashMap<String, PathBuf> {
    let uid_of = |path: PathBuf| {
        let start = files.read_start(&path, 400)?;
        let is_resource = files::has_extension(&path, &["tscn", "tres"]);
        let start = if is_resource {
            start.lines().next()?
        } else {
            &start
        };
        let uid = start[start.find("uid://")?..]
            .split(['"', '\r', '\n'])
            .next()?;
        Some((uid.to_owned(), path))
    };
    let mut paths = files.all_under(root).unwrap_or_default();
    paths.retain(|path| {
        files::has_extension(path, &["tscn", "tres", "import", "uid"])
            && files.identity(path).starts_with(root)
    });
    paths.sort_by_cached_key(PathBuf::clone);
    paths.into_iter().filter_map(uid_of).collect()
}
