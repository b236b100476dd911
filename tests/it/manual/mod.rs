//! The manual's programs and examples work as it says.

mod examples;
#[allow(clippy::style, clippy::suspicious, reason = "the file is frozen")]
mod released_api;
mod released_api_2;
