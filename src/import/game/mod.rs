//! All of a scene's maps, and what can be told only from looking at whole levels.
//!
//! [`Maps`] reads the files once, and builds any level from memory. A [`Survey`] builds them all, to
//! list what they hold and to weigh how they are seen.

mod borders;
mod doubts;
mod evidence;
pub mod map;
mod maps;
mod names;
mod reading;
mod rooms;
mod survey;
mod view;

pub use self::borders::{WayOut, add_borders};
pub use self::maps::Maps;
pub use self::names::{in_natural_order, level_names};
pub use self::survey::{Survey, SurveyRow};
