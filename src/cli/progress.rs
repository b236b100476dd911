//! A line on the terminal that appears once a job has taken a second, and is wiped at its end.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use bevy::platform::time::Instant;

pub struct ProgressLine {
    next: Instant,
    is_wanted: bool,
    is_shown: bool,
}

const WIDTH: usize = 60;

impl ProgressLine {
    pub fn new(is_wanted: bool) -> Self {
        Self {
            next: Instant::now() + Duration::from_secs(1),
            is_wanted: is_wanted && io::stderr().is_terminal(),
            is_shown: false,
        }
    }

    pub fn show(&mut self, text: impl FnOnce() -> String) {
        if self.is_wanted && Instant::now() >= self.next {
            self.next = Instant::now() + Duration::from_millis(200);
            self.is_shown = true;
            _ = write!(io::stderr(), "\r{:WIDTH$}", text());
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.is_shown {
            _ = write!(io::stderr(), "\r{:WIDTH$}\r", "");
        }
    }
}
