//! Where a project's scenes have their own values for the properties of an instance.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::project::{Projects, project_folder};
use super::tree::Tree;
use crate::files::{self, Files};
use crate::import::level::LinkedFiles;
use crate::import::loader::Loader;

/// Each other scene that sets one of these properties on an instance of `scene`, with that one.
pub fn overrides_of(files: &Files, scene: &Path, names: &[&str]) -> BTreeSet<(PathBuf, String)> {
    let scene = files.identity(scene);
    let root = project_folder(files, &scene);
    let paths = root.and_then(|root| files.all_under(root).ok());
    let (mut loader, mut projects) = (Loader::new(files), Projects::default());
    let mut found = BTreeSet::new();
    for path in paths
        .iter()
        .flatten()
        .filter(|path| files::has_extension(path, &["tscn"]))
    {
        loader.budget.free_parsed(0);
        let mut links = LinkedFiles::new(path, &mut loader);
        let tree = projects
            .reader(&mut links)
            .and_then(|mut reader| Tree::read(&mut reader));
        for node in tree
            .iter()
            .flat_map(|tree| &tree.nodes)
            .filter(|node| node.scene.is_some())
        {
            let is_it = |path: &Path| files.identity(path) == scene;
            if node
                .record
                .sections()
                .next()
                .is_some_and(|(_, file)| is_it(&file.path))
            {
                let set = names
                    .iter()
                    .filter_map(|name| Some((node.record.find(name)?.1, name)));
                let elsewhere = set.filter(|(file, _)| !is_it(&file.path));
                found.extend(elsewhere.map(|(file, name)| (file.path.clone(), (*name).to_owned())));
            }
        }
    }
    found
}
