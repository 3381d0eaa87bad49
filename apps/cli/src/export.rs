use std::path::PathBuf;

use authoring::font::export::{self, Variant};
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Sources};
use engine_core::font::{FontData, bmfont};

use crate::{Failure, warn};

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Without it, the output's ending decides
    #[arg(long, value_name = "F", value_parser = Variant::ALL.map(|(_, name)| name))]
    format: Option<String>,
}

pub fn run(Arguments { file, output, format }: &Arguments) -> Result<(), Failure> {
    if AssetKind::of(file).map_or_else(|| !bmfont::claims(file), |kind| kind != AssetKind::Font) {
        return Err(engine_core::text::read_file(file)
            .err()
            .unwrap_or(Diagnostic::error(file, "this kind of file cannot be exported"))
            .into());
    }
    let named = Variant::ALL.into_iter().find(|(_, name)| Some(*name) == format.as_deref()).map(|(variant, _)| variant);
    let variant = named
        .or_else(|| Variant::for_file(output))
        .ok_or_else(|| Diagnostic::error(output, "its ending tells no format; give --format"))?;
    let (data, warnings) = FontData::read(file)?;
    warn(&warnings);
    warn(&export::export(&data, file, &Sources::for_project(file).catalog, &[], output, variant)?);
    Ok(())
}
