//! The command that draws an asset.

use std::path::PathBuf;

use authoring::outputs::Outputs;
use authoring::picture;
use engine_core::Diagnostic;
use engine_core::assets::{Load, Sources};
use glam::UVec2;
use viewport::{AssetPreview, Renderer};

use crate::{Failure, kind_of, unknown_kind, warn};

const LONGEST_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: UVec2,
}

pub fn size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    sides.ok_or_else(|| format!("expected a width and a height from 1 to {LONGEST_SIDE}, such as 1280x720"))
}

pub fn run(Arguments { file, output, size }: &Arguments) -> Result<(), Failure> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Diagnostic::error(output, "the picture is a PNG, so its name should end in .png").into());
    }
    let mut outputs = Outputs::made_from([file.clone()]);
    outputs.claim(output, || picture::maker(output, file))?;
    let sources = match kind_of(file).ok_or_else(|| unknown_kind(file))?.format() {
        Some(_) => Sources::for_project(file),
        None => Sources::for_file(file),
    };
    let preview = AssetPreview::load(file, &sources)?;
    warn(&preview.warnings);
    let mut renderer = Renderer::headless().map_err(|error| Diagnostic::error(file, error))?;
    let pixels = preview.draw(&mut renderer, *size).map_err(|error| Diagnostic::error(file, error))?;
    if let left_out @ 1.. = renderer.stats().lights_left_out {
        warn(&[Diagnostic::warning(file, format!("too many lights overlap, so the faintest {left_out} are left out"))]);
    }
    let png = picture::encode(&pixels, file).map_err(|error| Diagnostic::error(output, error))?;
    Ok(outputs.write(&[(output.clone(), png)])?)
}
