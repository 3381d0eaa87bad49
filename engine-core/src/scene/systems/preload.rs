//! Starts to load all that a level's geometry needs, before any entity is built.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::animation::Graph;
use crate::assets::{AssetId, AssetKind, Assets};
use crate::document::{Component, Record};
use crate::font::LoadedFont;
use crate::image::Image;
use crate::level::{Animator, Blockout, Brush, Decal, Mesh, Patch, Text};
use crate::material::LoadedMaterial;
use crate::model::Model;
use crate::reflect::Value;

/// The components whose assets the scene loads. One that is not listed only loads later.
const COMPONENTS: [&str; 7] =
    [Mesh::NAME, Brush::NAME, Patch::NAME, Blockout::NAME, Decal::NAME, Text::NAME, Animator::NAME];

/// Keeps the assets loaded until the systems have taken handles of their own.
#[derive(Default)]
pub struct Preloaded {
    handles: FxHashMap<AssetId, Option<Box<dyn Any>>>,
}

impl Preloaded {
    /// Starts to load what one entity needs, and returns at once.
    pub fn add(&mut self, record: &Record, assets: &mut Assets) {
        for (name, value) in record.iter() {
            let Value::Struct(fields) = value else { continue };
            if !COMPONENTS.contains(&name.as_str()) {
                continue;
            }
            fields.visit_references(&mut |asset, is_certain| {
                if is_certain {
                    self.handles.entry(asset.id).or_insert_with(|| load(asset.id, assets));
                }
            });
        }
    }
}

fn load(id: AssetId, assets: &mut Assets) -> Option<Box<dyn Any>> {
    match assets.catalog().entry(id)?.kind {
        AssetKind::Model => Some(Box::new(assets.load::<Model>(id))),
        AssetKind::Material => Some(Box::new(assets.load::<LoadedMaterial>(id))),
        AssetKind::Texture => Some(Box::new(assets.load::<Arc<Image>>(id))),
        AssetKind::Font => Some(Box::new(assets.load::<LoadedFont>(id))),
        AssetKind::Graph => Some(Box::new(assets.load::<Graph>(id))),
        _ => None,
    }
}
