//! Textures, with their import settings applied, in the formats that the project asks for.

mod blocks;
mod encoding;
mod ktx;
mod mipmaps;

use engine_core::assets::Catalog;
use engine_core::image::Image;
use engine_core::material::Material;
use engine_core::runtime::{BuildSettings, BuiltTextures};
use engine_core::{Diagnostic, text};

pub use self::encoding::{FileFormat, encode};
use super::job::Job;
use super::names::split_extension;
use super::texture_use::TextureUse;

fn extension_of(source: &str) -> String {
    split_extension(source).1.to_ascii_lowercase()
}

/// The format that the texture at `source` gets.
fn format_of(source: &str, settings: &BuildSettings, catalog: &Catalog) -> FileFormat {
    if settings.textures != BuiltTextures::Png {
        return FileFormat::Ktx2;
    }
    let holds_floats = || {
        let bytes = text::read_file_from(catalog.files(), &catalog.root().join(source));
        bytes.is_ok_and(|bytes| Image::holds_floats(&bytes))
    };
    match extension_of(source).as_str() {
        ".jpg" | ".jpeg" => FileFormat::Jpeg,
        ".hdr" => FileFormat::Radiance,
        ".exr" => FileFormat::Ktx2,
        ".dds" | ".ktx2" if holds_floats() => FileFormat::Ktx2,
        _ => FileFormat::Png,
    }
}

/// The source's own path, with one more extension if its format changes.
pub fn built_path(source: &str, settings: &BuildSettings, catalog: &Catalog) -> String {
    let format = format_of(source, settings, catalog);
    let is_named_so = format == FileFormat::Jpeg || extension_of(source) == format.extension();
    if is_named_so { source.to_owned() } else { format!("{source}{}", format.extension()) }
}

pub fn build(job: &Job) -> Result<(), Diagnostic> {
    let settings = &job.settings.build;
    let format = format_of(&job.entry.path, settings, &job.sources.catalog);
    // Even a file that is only copied is decoded, so that a damaged one fails the build.
    let image = job.sources.read_image(&job.file, job.texture_use.image_use())?;
    let bytes =
        encode(&image, format, job.texture_use, settings).map_err(|cause| Diagnostic::error(&job.file, cause))?;
    job.write(&bytes)?;
    if image.size_in_file != [image.width, image.height].into() {
        job.set_original_size(job.path, image.size_in_file.into());
    }
    Ok(())
}

/// Notes what `material` uses each of its textures for.
pub fn note_maps(job: &Job, material: &Material) {
    for (texture, usage) in TextureUse::of_material(material) {
        job.note_texture_use(texture, usage);
    }
}
