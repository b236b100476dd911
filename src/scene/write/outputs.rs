//! The one check that nothing is written over a file that a scene is made from.

use std::path::{Path, PathBuf};

use crate::scene::SceneFile;
use crate::scene::error::SceneError;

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
        for (place, &(output, role)) in outputs.iter().enumerate() {
            let is_it = |other: &Path| self.origin.files.is_same(output, other);
            let own = self.origin.path.iter().filter(|_| role == OutputRole::Other);
            if self.sources.iter().chain(also_read).chain(own).any(|read| is_it(read)) {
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
