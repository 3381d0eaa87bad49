//! The bake of a level's reflection probes: one Radiance HDR panorama for each.

use std::collections::BTreeMap;
use std::path::Path;

use image::Rgb;
use image::codecs::hdr::HdrEncoder;

use super::stored::{Bake, Files, Kind, Stored};
use crate::assets::{Load, Sources};
use crate::built::BuiltAsset;
use crate::document::RecordId;
use crate::image::Image;
use crate::level::ResolvedLevel;
use crate::{Diagnostic, text};

/// Reflection probes.
pub const PROBES: Kind = Kind {
    name: "probes",
    noun: "reflection probes",
    version: 1,
    inputs: &[
        "Animator.graph",
        "Blockout",
        "Brush",
        "CutsOutside",
        "Decal",
        "Environment.glow",
        "Environment.intensity",
        "Environment.rotation",
        "Environment.sky",
        "Light",
        "Mesh",
        "Movable",
        "NoDecals",
        "Patch",
        "ReflectionProbe.blend_distance",
        "ReflectionProbe.box_projection",
        "ReflectionProbe.capture_point",
        "ReflectionProbe.size",
        "Text",
    ],
};

/// What a level's probes see. Load it by the level's id; it is empty if the bake is missing or stale.
#[derive(Debug, Default)]
pub struct ProbeBake {
    /// Linear radiance, by the probe's entity. Each is laid out as a sky is: Y is up, and the middle lies along −Z.
    pub panoramas: BTreeMap<RecordId, Image>,
}

impl ProbeBake {
    /// The files that hold it.
    pub fn to_files(&self) -> Result<Files, String> {
        let mut files = Files::new();
        for (id, panorama) in &self.panoramas {
            files.insert(format!("{id}.hdr"), encoded(panorama)?);
        }
        Ok(files)
    }

    /// What cannot be decoded is left out.
    pub fn from_files(files: &Files) -> Self {
        let decoded = |(name, bytes): (&String, &Vec<u8>)| {
            let id = name.strip_suffix(".hdr")?.parse().ok()?;
            Some((id, Image::decode(bytes).ok()?))
        };
        Self { panoramas: files.iter().filter_map(decoded).collect() }
    }

    /// A build holds only a bake that was fresh.
    fn built(level: &BuiltAsset, sources: &Sources) -> Result<Self, Diagnostic> {
        let mut bake = Self::default();
        for (id, path) in &level.probes {
            let file = sources.catalog.root().join(path);
            let bytes = text::read_file_from(sources.files(), &file)?;
            bake.panoramas.insert(*id, Image::decode(&bytes).map_err(|cause| Diagnostic::error(&file, cause))?);
        }
        Ok(bake)
    }
}

fn encoded(panorama: &Image) -> Result<Vec<u8>, String> {
    let texels = (0..panorama.height).flat_map(|y| (0..panorama.width).map(move |x| panorama.texel(x, y, true)));
    let pixels: Vec<_> = texels.map(|texel| Rgb(texel.truncate().to_array())).collect();
    let mut bytes = Vec::new();
    let encoder = HdrEncoder::new(&mut bytes);
    encoder.encode(&pixels, panorama.width as usize, panorama.height as usize).map_err(|error| error.to_string())?;
    Ok(bytes)
}

impl Load for ProbeBake {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        if let Some(level) = sources.catalog.built_asset(path) {
            return Self::built(level, sources);
        }
        let Some(bake) = Bake::of(&PROBES, path, &sources.catalog).filter(Bake::exists) else {
            return Ok(Self::default());
        };
        match bake.read(&ResolvedLevel::load(path, sources)?.document) {
            Stored::Fresh(files) => Ok(Self::from_files(&files)),
            Stored::Nothing | Stored::Stale => Ok(Self::default()),
        }
    }
}
