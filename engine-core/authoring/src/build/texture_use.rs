//! What a texture is used for, which decides its GPU format and how its mipmaps are made.

use engine_core::assets::AssetId;
use engine_core::image::ImageUse;
use engine_core::material::{Alpha, Channel, MapKind, Material, Mipmaps, Sampler, Surface};
use serde::{Deserialize, Serialize};

const RED: u8 = 1 << Channel::Red as u8;
const ALL_CHANNELS: u8 = 0b1111;

/// The sum of all that is asked of one image. The default is that of an image that no material uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextureUse {
    is_color: bool,
    is_normal: bool,
    /// A bit for each channel that is read as a number.
    data_channels: u8,
    /// Its opacity is blended, so no mipmap may change that.
    is_blended: bool,
    cut_out: Option<CutOut>,
    /// Its pixels are shown as squares.
    is_pixel_art: bool,
    is_nearest_from_afar: bool,
    needs_mipmaps: bool,
}

/// There are holes where a channel is below a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CutOut {
    pub channel: usize,
    pub threshold: u8,
}

impl TextureUse {
    /// That of one of a surface's maps. `channel` counts only for a map of numbers.
    pub fn of_map(surface: &Surface, kind: MapKind, channel: Channel, sampler: Sampler) -> Self {
        let is_data = !kind.is_color() && !kind.is_normal();
        let opacity_channel = match kind {
            MapKind::Color => Some(Channel::Alpha as usize),
            MapKind::Opacity => Some(channel as usize),
            _ => None,
        };
        let threshold = match surface.alpha {
            Alpha::CutOut(cut_off) => Some((cut_off / surface.base_color.w * 255.0).ceil() as u8),
            _ => None,
        };
        Self {
            is_color: kind.is_color(),
            is_normal: kind.is_normal(),
            data_channels: if is_data { 1 << channel as u8 } else { 0 },
            is_blended: opacity_channel.is_some() && surface.alpha.blends(),
            cut_out: opacity_channel.zip(threshold).map(|(channel, threshold)| CutOut { channel, threshold }),
            ..Self::sampled_by(sampler)
        }
    }

    /// That of an image with numbers in any of its channels.
    pub fn of_data(sampler: Sampler) -> Self {
        Self { data_channels: ALL_CHANNELS, ..Self::sampled_by(sampler) }
    }

    fn sampled_by(sampler: Sampler) -> Self {
        Self {
            is_pixel_art: sampler.nearest_when_magnified,
            is_nearest_from_afar: sampler.nearest_when_minified,
            needs_mipmaps: sampler.mipmaps != Mipmaps::Unused,
            ..Self::default()
        }
    }

    /// That of each texture that a material names.
    pub fn of_material(material: &Material) -> Vec<(AssetId, Self)> {
        let surface = material.surface("", |_, _| None);
        let mut uses = Vec::new();
        for kind in MapKind::ALL.into_iter().filter(|kind| material.texture(*kind).is_set()) {
            let channel = material.channel(kind).unwrap_or_default();
            let usage = Self::of_map(&surface, kind, channel, material.placing(kind).sampler());
            uses.push((material.texture(kind).id, usage));
        }
        uses
    }

    /// What serves both. Their order does not count.
    #[must_use]
    pub fn merged(self, other: Self) -> Self {
        Self {
            is_color: self.is_color || other.is_color,
            is_normal: self.is_normal || other.is_normal,
            data_channels: self.data_channels | other.data_channels,
            is_blended: self.is_blended || other.is_blended,
            cut_out: self.cut_out.max(other.cut_out),
            is_pixel_art: self.is_pixel_art || other.is_pixel_art,
            is_nearest_from_afar: self.is_nearest_from_afar || other.is_nearest_from_afar,
            needs_mipmaps: self.needs_mipmaps || other.needs_mipmaps,
        }
    }

    fn is_unknown(self) -> bool {
        self == Self::default()
    }

    /// How it is read and shrunk. An unknown one is taken for a picture, as `Game` takes it.
    pub fn image_use(self) -> ImageUse {
        if self.is_unknown() {
            return ImageUse::PICTURE;
        }
        ImageUse {
            is_color: self.is_color,
            has_coverage: self.is_color && (self.is_blended || self.cut_out.is_some()),
            is_nearest: self.is_nearest_from_afar,
            ..ImageUse::DATA
        }
    }

    pub fn is_only_normals(self) -> bool {
        self.is_normal && !self.is_color && self.data_channels == 0
    }

    pub fn is_only_red(self) -> bool {
        self.data_channels == RED && !self.is_color && !self.is_normal
    }

    pub fn is_pixel_art(self) -> bool {
        self.is_pixel_art
    }

    pub fn needs_mipmaps(self) -> bool {
        self.needs_mipmaps || self.is_unknown()
    }

    /// The holes whose share each mipmap should keep.
    pub fn cut_out(self) -> Option<CutOut> {
        self.cut_out.filter(|_| !self.is_blended)
    }
}
