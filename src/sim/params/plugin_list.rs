//! A folder's list of behaviours, in which one line both declares a module and adds its plugin.

/// Declares each module, and a function `plugin` that adds their plugins in the same order.
///
/// rustfmt looks for modules inside a macro only if its path begins with `cfg_if` and its body
/// with an `if`. So a folder imports this file under that name, and the `if` does nothing else.
macro_rules! plugins {
    (if #[cfg(true)] { $(pub mod $name:ident;)* }) => {
        $(pub mod $name;)*

        pub fn plugin(app: &mut bevy::app::App) {
            $(app.add_plugins($name::plugin);)*
        }
    };
}

pub(crate) use plugins;
