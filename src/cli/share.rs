//! `wanderlab share`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::arguments::SceneArgs;
use super::messages::{CliError, tell};
use crate::scene::SceneText;
use crate::scene::share::link;

#[derive(Args)]
pub struct ShareOptions {
    #[command(flatten)]
    scene: SceneArgs,

    /// The address of the wanderlab page that the link is to open in
    #[arg(long, value_name = "URL", default_value = link::DEFAULT_PAGE, hide_default_value = true)]
    page: String,
    /// Make the link show the game alone, with no tools
    #[arg(long)]
    play: bool,
    /// Write a zip of the scene with its maps and art, and print no link
    #[arg(long, value_name = "FILE", conflicts_with_all = ["page", "play"])]
    bundle: Option<PathBuf>,
}

pub fn share(options: &ShareOptions) -> Result<(), CliError> {
    let scene = options.scene.open()?.checked_text()?;
    list_files(&scene);
    match &options.bundle {
        Some(path) => scene.save_as_bundle(path)?,
        None => writeln!(
            io::stdout(),
            "{}",
            link::make(&scene, &options.page, options.play)?
        )?,
    }
    Ok(())
}

/// On standard error, which leaves the link alone on standard output.
fn list_files(scene: &SceneText) {
    for file in scene.packing_list() {
        let outside = if file.is_outside {
            format!(
                ", from OUTSIDE the scene's folder: {}",
                file.source.display()
            )
        } else {
            String::new()
        };
        tell(
            "packing",
            format!("{} ({}){outside}", file.name, file.size()),
        );
    }
}
