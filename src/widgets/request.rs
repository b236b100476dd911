//! Edits that take a file or a measurement to work out. Widgets ask for them, and do neither.

use thiserror::Error;

use crate::analysis::feel::{FeelError, FeelRig, Figure};
use crate::files::error::SceneError;
use crate::import::loader::Loader;
use crate::import::sheet;
use crate::scene::Origin;
use crate::sim::body::KindId;
use crate::sim::params::Value;
use crate::sim::replay::{Action, Address, Stage};

#[derive(Clone, Debug)]
pub enum Request {
    /// Sets a parameter to the sheet that a scene would call `source`.
    LoadSheet { address: Address, source: String },
    /// Changes a parameter of the kind until the figure comes out as wanted.
    SolveFeel {
        kind: KindId,
        figure: Figure,
        wanted: f32,
        /// The figures that were typed before, the latest last. They are kept if they can be.
        typed_before: Vec<Figure>,
    },
}

#[derive(Debug, Error)]
pub enum RequestError {
    #[error(transparent)]
    Sheet(#[from] SceneError),
    #[error(transparent)]
    Feel(#[from] FeelError),
}

impl Request {
    pub fn resolve(
        &self,
        stage: &Stage,
        origin: &Origin,
        tick_rate: f32,
    ) -> Result<Vec<Action>, RequestError> {
        match *self {
            Self::LoadSheet {
                address,
                ref source,
            } => {
                let sheet = sheet::load(source, &origin.folder, &mut Loader::new(&origin.files))?;
                Ok(vec![Action::Set(address, Value::Sheet(sheet).into())])
            }
            Self::SolveFeel {
                kind,
                figure,
                wanted,
                ref typed_before,
            } => {
                let mut rig = FeelRig::new(stage, kind, tick_rate)
                    .ok_or(FeelError::Unmeasurable(figure.about().name))?;
                Ok(rig.solve_keeping(figure, wanted, typed_before)?)
            }
        }
    }
}
