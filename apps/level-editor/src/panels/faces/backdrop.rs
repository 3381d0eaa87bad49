//! The texture behind the face in the UV view.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Rgba, TextureFilter, TextureHandle, TextureId, TextureOptions};
use engine_core::assets::{Asset, AssetKind, AssetRef, Assets};
use engine_core::image::{Image, ImageUse};
use engine_core::material::{LoadedMaterial, Map, Surface};
use engine_core::model::Model;
use glam::Affine2;

/// The most pixels along a side of the copy that is shown.
const MAX_SIDE: u32 = 512;

/// What is loaded for a face's material.
enum Source {
    Texture(Asset<Arc<Image>>),
    Material(Asset<LoadedMaterial>),
    Model(Asset<Model>),
}

pub struct Picture {
    pub texture: TextureId,
    pub tint: Color32,
    /// The material's own tiling.
    pub image_from_uv: Affine2,
}

#[derive(Default)]
pub struct Backdrop {
    held: Option<(AssetRef, Source)>,
    uploaded: Option<(Weak<Image>, TextureHandle)>,
    checker: Option<TextureHandle>,
}

impl Source {
    fn load(material: &AssetRef, assets: &mut Assets) -> Option<Self> {
        Some(match assets.catalog().entry(material.id)?.kind {
            AssetKind::Texture => Self::Texture(assets.load_image(material.id, ImageUse::COLOR)),
            AssetKind::Model => Self::Model(assets.load(material.id)),
            _ => Self::Material(assets.load(material.id)),
        })
    }

    /// Its base colour and the map of that. `None` while it loads.
    fn base_color(&self, material: &AssetRef) -> Option<(Color32, Option<Map>)> {
        let of_surface = |surface: &Surface| {
            let color = surface.base_color;
            (Rgba::from_rgb(color.x, color.y, color.z).into(), surface.base_color_map.clone())
        };
        match self {
            Self::Texture(image) => Some((Color32::WHITE, Some(Map::new(Arc::clone(&*image.get()?))))),
            Self::Material(loaded) => Some(of_surface(&loaded.get()?.surface)),
            Self::Model(model) => Some(of_surface(model.get()?.surface(material)?)),
        }
    }
}

fn upload(ctx: &egui::Context, image: &Image) -> TextureHandle {
    let is_large = image.width.max(image.height) > MAX_SIDE;
    let small = if is_large { image.shrunk_to(MAX_SIDE, ImageUse::COLOR) } else { None };
    let shown = small.as_ref().unwrap_or(image).to_srgb();
    let pixels = ColorImage::from_rgba_unmultiplied([shown.width() as usize, shown.height() as usize], &shown);
    let options = TextureOptions {
        magnification: TextureFilter::Nearest,
        mipmap_mode: Some(TextureFilter::Linear),
        ..TextureOptions::LINEAR_REPEAT
    };
    ctx.load_texture("face", pixels, options)
}

impl Backdrop {
    /// A checker stands for a texture that there is not.
    pub fn picture(&mut self, ctx: &egui::Context, material: &AssetRef, assets: &mut Assets) -> Picture {
        if self.held.as_ref().is_none_or(|(held, _)| held != material) {
            self.held = Source::load(material, assets).map(|source| (material.clone(), source));
        }
        let base_color = self.held.as_ref().and_then(|(_, source)| source.base_color(material));
        let (tint, map) = base_color.unwrap_or((Color32::GRAY, None));
        let Some(map) = map else {
            let checker = self.checker.get_or_insert_with(|| {
                let image = ColorImage::new([2, 2], [255, 205, 205, 255].map(Color32::from_gray).into());
                ctx.load_texture("face checker", image, TextureOptions::NEAREST_REPEAT)
            });
            return Picture { texture: checker.id(), tint, image_from_uv: Affine2::IDENTITY };
        };
        self.uploaded.take_if(|(source, _)| source.as_ptr() != Arc::as_ptr(&map.image));
        let (_, texture) = self.uploaded.get_or_insert_with(|| (Arc::downgrade(&map.image), upload(ctx, &map.image)));
        Picture { texture: texture.id(), tint, image_from_uv: map.transform }
    }
}
