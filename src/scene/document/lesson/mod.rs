//! The `[lesson]` table: a few sliders, a live formula, and steps that ask for a prediction and
//! then measure the answer. Nothing in it changes what a run does.

pub mod formula;
pub mod reading;

use self::formula::{Formula, LiveText};
pub use self::reading::LessonSlider;
use super::settings::Overlay;

#[derive(Debug, Default)]
pub struct Lesson {
    pub sliders: Vec<LessonSlider>,
    pub steps: Vec<LessonStep>,
    pub plots: Vec<LessonPlot>,
    pub formula: Option<LiveText>,
    /// The few lines of the system that does the work, and the file that they are from.
    pub code: String,
    pub source: String,
}

#[derive(Debug)]
pub struct LessonStep {
    pub ask: LiveText,
    /// Sliders to move when the step comes up, by their place in the list.
    pub set: Vec<(usize, f32)>,
    /// How long a try runs for.
    pub seconds: f32,
    pub measure: Formula,
    /// What theory says that `measure` will be. A prediction of this is always right.
    pub expect: Option<Formula>,
    pub unit: String,
    /// Takes the place of the lesson's own formula, for this step.
    pub formula: Option<LiveText>,
    /// `explain` and `show` are kept back until the step has been tried.
    pub explain: Option<LiveText>,
    pub show: Vec<Overlay>,
}

#[derive(Debug)]
pub struct LessonPlot {
    pub title: String,
    /// Each line has a name and a formula.
    pub lines: Vec<(String, Formula)>,
}
