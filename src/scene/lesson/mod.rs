//! The `[lesson]` table: a few sliders, a live formula, and steps that ask for a prediction and
//! then measure the answer. Nothing in it changes what a run does.

pub mod formula;
pub mod reading;

use self::formula::{Formula, LiveText};
use self::reading::Reading;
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
pub struct LessonSlider {
    /// What formulas call it.
    pub name: String,
    pub label: String,
    /// It sets them all, and shows the first. There is at least one.
    pub sets: Vec<Reading>,
    /// The slider's ends, in the scene's units.
    pub range: Option<(f32, f32)>,
}

#[derive(Debug)]
pub struct LessonStep {
    pub ask: LiveText,
    /// Sliders to move when the step comes up, by their place in the list.
    pub set: Vec<(usize, f32)>,
    /// How long a try runs for.
    pub seconds: f32,
    pub measure: Formula,
    pub unit: String,
    /// These two are kept back until it has been tried.
    pub explain: Option<LiveText>,
    pub show: Vec<Overlay>,
}

#[derive(Debug)]
pub struct LessonPlot {
    pub title: String,
    /// Each with its name.
    pub lines: Vec<(String, Formula)>,
}
