//! A material as a decal wears it.

use std::sync::{Arc, LazyLock};

use glam::{Affine2, Vec4};
use rustc_hash::FxHashMap;

use crate::material::{Alpha, MapKind, Surface, Wrap};

/// What a decal with no material wears, so that its tint shows as it is.
pub static PLAIN: LazyLock<Arc<Surface>> =
    LazyLock::new(|| Arc::new(Surface { name: "Decal".into(), base_color: Vec4::ONE, ..Surface::default() }));

fn for_decal(material: &Surface, order: i32) -> Surface {
    let mut surface = material.clone();
    surface.decal_order = Some(order);
    surface.double_sided = false;
    surface.transmission = 0.0;
    if !surface.alpha.blends() {
        surface.alpha = Alpha::Blend;
    }
    for kind in MapKind::ALL {
        // A picture that repeats would show its far edge along its near one.
        if let Some(map) = surface.map_mut(kind)
            && map.transform == Affine2::IDENTITY
        {
            map.sampler.wrap = [Wrap::Clamp; 2];
        }
    }
    surface
}

struct Made {
    /// Held so that its address is not used again.
    _material: Arc<Surface>,
    surface: Arc<Surface>,
}

/// Decals of one material and order share a surface, since their tints and opacities are in their vertices.
#[derive(Default)]
pub struct Surfaces(FxHashMap<(usize, i32), Made>);

impl Surfaces {
    pub fn get(&mut self, material: &Arc<Surface>, order: i32) -> Arc<Surface> {
        let make = || Made { _material: material.clone(), surface: Arc::new(for_decal(material, order)) };
        self.0.entry((Arc::as_ptr(material).addr(), order)).or_insert_with(make).surface.clone()
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|_, made| Arc::strong_count(&made.surface) > 1);
    }
}
