//! Short messages that show for a moment, and the list that the warnings among them stay in.

use std::time::Duration;

use bevy::platform::time::Instant;

const SHOWN_AT_ONCE: usize = 2;
const MOST_LISTED: usize = 200;

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// Counted from when it is first shown, since a window may take seconds to open.
    until: Option<Instant>,
}

#[derive(Default)]
pub struct Notices {
    pub shown: Vec<Notice>,
    /// Every warning and error since the scene was opened, oldest first.
    pub listed: Vec<String>,
}

impl Notices {
    pub fn info(&mut self, text: impl ToString) {
        self.show(text.to_string(), false);
    }

    /// Why something that the user has just asked for was not done. It shows each time.
    pub fn error(&mut self, text: impl ToString) {
        let text = text.to_string();
        if !self.listed.contains(&text) {
            self.listed.push(text.clone());
            self.listed
                .drain(..self.listed.len().saturating_sub(MOST_LISTED));
        }
        self.show(text, true);
    }

    /// Each shows only the first time.
    pub fn warn(&mut self, warnings: &[String]) {
        for warning in warnings.iter().take(MOST_LISTED) {
            if !self.listed.contains(warning) {
                self.error(warning);
            }
        }
    }

    fn show(&mut self, text: String, is_error: bool) {
        self.shown.retain(|notice| notice.text != text);
        self.shown.push(Notice {
            text,
            is_error,
            until: None,
        });
        self.shown
            .drain(..self.shown.len().saturating_sub(SHOWN_AT_ONCE));
    }

    pub fn expire(&mut self) {
        let now = Instant::now();
        self.shown.retain_mut(|notice| {
            *notice
                .until
                .get_or_insert(now + Duration::from_secs(if notice.is_error { 7 } else { 4 }))
                > now
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_shows_once_and_an_error_each_time_and_both_are_listed_once() {
        let mut notices = Notices::default();
        for shown in [vec!["odd", "refused"], vec!["refused"]] {
            notices.warn(&["odd".to_owned()]);
            notices.error("refused");
            assert_eq!(
                notices
                    .shown
                    .drain(..)
                    .map(|notice| notice.text)
                    .collect::<Vec<_>>(),
                shown
            );
        }
        assert_eq!(notices.listed, ["odd", "refused"]);
    }
}
