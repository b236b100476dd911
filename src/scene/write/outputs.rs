//! The one check that nothing is written over a file that a scene is made from.

use std::path::{Path, PathBuf};

use crate::files::error::SceneError;
use crate::scene::SceneFile;

#[derive(Clone, Copy, PartialEq)]
pub enum OutputRole {
    /// It alone may take the place of the scene's own file.
    Scene,
    Other,
}

impl SceneFile {
    /// Refuses an output that is, by any path or link, a file that the scene reads, one of `also_read`, or another output.
    pub(crate) fn check_outputs(
        &self,
        outputs: &[(&Path, OutputRole)],
        also_read: &[PathBuf],
    ) -> Result<(), SceneError> {
        let files = self.origin.outside().files;
        // What is in a package cannot be written over.
        let sources = || {
            self.sources
                .iter()
                .chain(also_read)
                .filter(|_| self.origin.package.is_none())
        };
        for (place, &(output, role)) in outputs.iter().enumerate() {
            let is_it = |other: &Path| files.is_same(output, other);
            let own = self.origin.home().filter(|_| role == OutputRole::Other);
            if sources()
                .map(PathBuf::as_path)
                .chain(own)
                .chain(self.origin.link_file.as_deref())
                .any(is_it)
            {
                return Err(SceneError::new(
                    output.display(),
                    "the scene uses this file; choose another name",
                ));
            }
            if outputs[..place].iter().any(|(earlier, _)| is_it(earlier)) {
                return Err(SceneError::new(
                    output.display(),
                    "two outputs would go to this file; give each its own name",
                ));
            }
        }
        Ok(())
    }
}
