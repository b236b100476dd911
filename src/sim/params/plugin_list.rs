//! A folder's list of behaviours, in which one line both declares a module and adds its plugin.

/// Declares each module, and a function `plugin` that adds their plugins in the same order.
///
/// The only macros in which rustfmt looks for modules are those written `cfg_if::…! { if #[…] {`.
/// So a folder imports this file under that name, and the `if` is there for rustfmt alone.
macro_rules! plugins {
    (if #[cfg(true)] { $(pub mod $name:ident;)* }) => {
        $(pub mod $name;)*

        pub fn plugin(app: &mut bevy::app::App) {
            $(app.add_plugins($name::plugin);)*
        }
    };
}

pub(crate) use plugins;
