//! What `quintet build` makes of a project.

use serde::Deserialize;

use crate::Reflect;

/// What a build holds, and in which formats.
#[derive(Clone, Debug, PartialEq, Deserialize, Reflect)]
#[serde(default)]
#[non_exhaustive]
pub struct BuildSettings {
    /// The paths of levels, other assets or folders. Only what they reach is built. With none, everything is.
    #[reflect(placeholder = "Asset path")]
    pub only: Vec<String>,
    /// Gives meshes simpler versions, to be drawn from afar.
    #[reflect(label = "Mesh LODs")]
    pub mesh_lods: bool,
    /// Compresses vertices, indices and keys. A loader then needs meshoptimizer's decoder.
    pub meshopt: bool,
    /// How far compressing a clip may move any point of its model's skin. Zero keeps every key as it is.
    #[reflect(label = "Clip error", range = 0.0.., step = 0.01, unit = "mm")]
    pub clip_error_mm: f32,
    /// Stores clips in Quintet's own compact form. A loader then needs Quintet's library, or a decoder for that.
    pub packed_clips: bool,
    /// The format of images.
    pub textures: BuiltTextures,
    /// Gives each KTX2 image all its smaller sizes.
    pub mipmaps: bool,
    /// Merges the meshes of a level that never move, by material and cell, so that they take few draw calls.
    pub merge_static: bool,
    /// The side of the cubes that geometry is merged within.
    #[reflect(range = 1.0.., unit = "m")]
    pub merge_cell: f32,
    /// Which levels get navigation meshes.
    pub navigation: BuiltNavigation,
}

impl BuildSettings {
    /// Each row of `only`, as a catalog writes paths. One that has just been added in the form is empty.
    pub fn chosen_paths(&self) -> impl Iterator<Item = &str> {
        self.only.iter().map(|path| path.trim_start_matches("./").trim_end_matches('/'))
    }
}

crate::reflect::defaults! {
    BuildSettings {
        clip_error_mm: 0.1, mipmaps: true, merge_cell: 32.0;
        only, mesh_lods, meshopt, packed_clips, textures, merge_static, navigation
    }
}

/// The format of a build's images.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Reflect)]
pub enum BuiltTextures {
    /// PNG. A JPEG stays as it is.
    #[default]
    #[reflect(label = "PNG and JPEG")]
    Png,
    /// KTX2 with plain pixels.
    #[reflect(label = "KTX2")]
    Ktx2,
    /// KTX2 with BCn blocks, which stay compressed on the GPU.
    #[reflect(label = "KTX2 with BCn")]
    Bcn,
}

/// Which of a build's levels get navigation meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Reflect)]
pub enum BuiltNavigation {
    /// Those with a navigation component and, if the project lists agents, those with a place for the player.
    #[default]
    Auto,
    /// Every level that has ground to stand on.
    Always,
    /// None.
    Never,
}
