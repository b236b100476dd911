//! The simulation: components, systems and actions. It knows no window, file or wall clock.
//!
//! Start at [`tick`], which lists the systems in order, and [`catalog`], which lists the
//! behaviours that a kind can have.

pub mod arena;
pub mod behaviour;
pub mod body;
pub mod catalog;
pub mod control;
pub mod door;
pub mod drag;
pub mod flee;
pub mod flight;
pub mod flock;
pub mod footing;
pub mod goal;
pub mod gravity;
pub mod grid;
pub mod heading;
pub mod input;
pub mod kind;
pub mod limits;
pub mod motion;
pub mod parallel;
pub mod param;
pub mod platformer;
pub mod random;
pub mod seek;
pub mod shape;
pub mod sheet;
pub mod simulation;
pub mod solids;
pub mod sprite;
pub mod stage;
pub mod state;
pub mod steering;
pub mod suggest;
pub mod surface;
pub mod target;
pub mod tick;
pub mod tint;
pub mod urges;
pub mod value;
pub mod walls;
pub mod wander;
