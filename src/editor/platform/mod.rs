//! Starting the editor in a real window, and all that differs between the desktop and a page.

#[cfg(feature = "app")]
pub mod desktop;
mod redraw;
#[cfg(not(feature = "app"))]
mod web;
mod window;
