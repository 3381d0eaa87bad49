//! The command that draws an asset.

use std::path::PathBuf;

use authoring::picture::{self, Picture};
use engine_core::Diagnostic;
use engine_core::assets::{Load, Sources};
use glam::UVec2;
use viewport::{AssetPreview, NamedCamera, Renderer};

use crate::{Failure, kind_of, unknown_kind, warn};

const LONGEST_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// The .png to write, or an .hdr for linear radiance before exposure, effects and tone mapping
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Look through this camera of the level or model. Where names are doubled, give PARENT/NAME or its id
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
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

pub fn run(Arguments { file, output, camera, size }: &Arguments) -> Result<(), Failure> {
    let outputs = picture::claim(output, file)?;
    let sources = match kind_of(file).ok_or_else(|| unknown_kind(file))?.format() {
        Some(_) => Sources::for_project(file),
        None => Sources::for_file(file),
    };
    let preview = AssetPreview::load(file, &sources)?;
    warn(&preview.warnings);
    let camera = camera.as_ref().map(|name| preview.camera_named(name)).transpose();
    let camera = camera.map_err(|cause| Diagnostic::error(file, cause))?;
    let (view, settings) = preview.shot(camera.map(NamedCamera::view), *size);
    let mut renderer = Renderer::headless().map_err(|error| Diagnostic::error(file, error))?;
    let drawn = if picture::holds_radiance(output) {
        renderer.radiance(&preview.scene, &view, &settings).map(Picture::Radiance)
    } else {
        renderer.image(&preview.scene, &view, &settings).map(Picture::Screen)
    };
    let drawn = drawn.map_err(|error| Diagnostic::error(file, error))?;
    if let left_out @ 1.. = renderer.stats().lights_left_out {
        warn(&[Diagnostic::warning(file, format!("too many lights overlap, so the faintest {left_out} are left out"))]);
    }
    Ok(outputs.write(&[(output.clone(), picture::encode(&drawn, output, file)?)])?)
}
