//! Finds the file for each image of a `.glb`: one of the project's textures, or else one named by its hash.

use std::path::PathBuf;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Entry, HandleFile};
use engine_core::image::{Image, Pixels, TextureSettings};
use engine_core::material::{Channel, MapKind, Sampler};
use engine_core::runtime::BuiltTextures;
use engine_core::text::{content_hash, long_hash};

use crate::build::job::Job;
use crate::build::texture_use::TextureUse;
use crate::build::textures::{FileFormat, encode};
use crate::export::{BuiltGlb, Encoding, Packing, Picture};

/// The URI of each of its pictures. `named_files` are those that its source refers to.
pub fn link_all(job: &Job, glb: &BuiltGlb, named_files: &[PathBuf]) -> Result<Vec<String>, Diagnostic> {
    let mut uris = Vec::new();
    for picture in glb.pictures() {
        let usage = use_of(picture, glb);
        let path = match as_texture_asset(job, picture, usage, named_files) {
            Some(path) => path,
            None => as_shared_file(job, picture, usage)?,
        };
        uris.push(job.uri_to(&path));
    }
    Ok(uris)
}

/// What the materials of `glb` use one of its pictures for.
fn use_of(picture: &Picture, glb: &BuiltGlb) -> TextureUse {
    let (image, is_made_a_color) = match picture {
        // Its edges are thin, and would not survive compression.
        Picture::Whole(_, Encoding::Field { .. }) => {
            return TextureUse::of_data(Sampler { nearest_when_magnified: true, ..Sampler::default() });
        }
        Picture::Whole(image, _) => (image, false),
        Picture::Packed { alignment, packing, .. } => match packing {
            Packing::ColorAndOpacity { .. } | Packing::BrightnessAsOpacity => (&alignment.carrier.image, true),
            _ => return TextureUse::of_data(alignment.carrier.sampler),
        },
    };
    let mut uses = Vec::new();
    for surface in glb.surfaces() {
        for (kind, map) in surface.maps().filter(|(_, map)| Arc::ptr_eq(&map.image, image)) {
            let (kind, channel) = if is_made_a_color { (MapKind::Color, Channel::Alpha) } else { (kind, map.channel) };
            uses.push(TextureUse::of_map(surface, kind, channel, map.sampler));
        }
    }
    let of_stand_in = TextureUse::of_data(Sampler::default());
    uses.into_iter().reduce(TextureUse::merged).unwrap_or(of_stand_in)
}

/// The built file of a texture that has just these pixels, even if the model holds its own copy of them.
fn as_texture_asset(job: &Job, picture: &Picture, usage: TextureUse, named_files: &[PathBuf]) -> Option<String> {
    let origin = picture.unchanged_image()?.origin.as_ref().filter(|origin| origin.is_upright)?;
    let has_same_settings = |entry: &Entry| {
        let handle = HandleFile::read_from(job.sources.files(), &job.sources.catalog.root().join(&entry.path));
        handle.map(|handle| handle.settings::<TextureSettings>()).unwrap_or_default() == origin.settings
    };
    let is_named = |entry: &Entry| named_files.iter().any(|file| file.ends_with(&entry.path));
    let alike = job.textures_with_hash(origin.file_hash).into_iter().filter(has_same_settings);
    let texture = alike.min_by_key(|entry| !is_named(entry))?;
    job.note_texture_use(texture.id, usage);
    job.built_path_of(texture.id)
}

fn as_shared_file(job: &Job, picture: &Picture, usage: TextureUse) -> Result<String, Diagnostic> {
    let settings = &job.settings.build;
    let mut key = picture.key(hash_of_pixels);
    let format = if settings.textures != BuiltTextures::Png {
        key += &format!(" {usage:?} {:?} {}", settings.textures, settings.mipmaps);
        FileFormat::Ktx2
    } else if picture.unchanged_image().is_some_and(|image| image.jpeg.is_some()) {
        FileFormat::Jpeg
    } else {
        FileFormat::Png
    };
    let path = format!("images/{:032x}{}", long_hash(key.as_bytes()), format.extension());
    job.share(&path, || {
        let image = picture.unchanged_image().cloned().unwrap_or_else(|| Arc::new(picture.pixels().into()));
        encode(&image, format, usage, settings).map_err(|cause| Diagnostic::error(&job.file, cause))
    })?;
    Ok(path)
}

/// The same in every run. Only an image that was worked out from others needs all its pixels read.
fn hash_of_pixels(image: &Arc<Image>) -> u64 {
    if let Some(origin) = &image.origin {
        return origin.pixels_hash;
    }
    let of_values = match &image.pixels {
        Pixels::Bytes(bytes) => content_hash(bytes),
        Pixels::Floats(floats) => content_hash(bytemuck::cast_slice(floats)),
    };
    content_hash(bytemuck::cast_slice(&[of_values, image.width.into()]))
}
