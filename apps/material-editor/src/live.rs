//! The material as it is being edited: its fields over the inherited ones, and its textures.

use std::sync::Arc;

use engine_core::Reflect;
use engine_core::assets::{Asset, AssetId, AssetRef};
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::material::{LoadedMaterial, Material, Surface};
use engine_core::reflect::{Fields, Kind, Schema};
use engine_core::text::counted;
use shell::Workspace;

pub struct Live {
    pub record: RecordId,
    /// What the file sets itself.
    pub own: Fields,
    /// The schema with the inherited values as defaults, so that setting a field to that ends its override.
    pub schema: Schema,
    pub material: Material,
    pub surface: Arc<Surface>,
    parent: Option<Asset<LoadedMaterial>>,
    textures: Vec<Asset<Arc<Image>>>,
}

impl Default for Live {
    fn default() -> Self {
        Self {
            record: RecordId::default(),
            own: Fields::default(),
            schema: Material::schema(),
            material: Material::default(),
            surface: Arc::default(),
            parent: None,
            textures: Vec::new(),
        }
    }
}

impl Live {
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let changed = workspace.take_changes();
        let arrived = workspace.project.take_arrivals();
        let held =
            self.parent.iter().map(Asset::id).chain(self.textures.iter().map(Asset::id)).collect::<Vec<AssetId>>();
        if !changed.is_empty() || self.record == RecordId::default() || arrived.iter().any(|id| held.contains(id)) {
            self.update(&workspace.tab.document, &mut workspace.project.assets);
            workspace.window.ctx.request_repaint();
        }
    }

    fn update(&mut self, document: &authoring::OpenDocument, assets: &mut engine_core::assets::Assets) {
        (self.record, self.own) = Material::own_fields(document);
        let inherits = self.own.read::<AssetRef>("inherits").filter(AssetRef::is_set);
        self.parent = inherits.as_ref().map(|parent| assets.load(parent.id));
        let inherited = self
            .parent
            .as_ref()
            .and_then(Asset::get)
            .map(|parent| parent.fields.with("inherits", None))
            .unwrap_or_default();
        self.schema = Material::schema();
        if let Kind::Struct(fields) = &mut self.schema.kind {
            for field in fields {
                field.default = field.value_in(&inherited).clone();
            }
        }
        self.material = Material::from_fields(&Material::overridden(&inherited, &self.own));
        let mut textures: Vec<Asset<Arc<Image>>> = Vec::new();
        self.surface = Arc::new(self.material.surface("", |reference, usage| {
            let texture = textures.push_mut(assets.load_image(reference.id, usage));
            texture.get().map(|image| Arc::clone(&*image))
        }));
        textures.sort_by_key(Asset::id);
        self.textures = textures;
    }

    /// How many textures the material uses, and what they take on a graphics card, mipmaps included.
    pub fn texture_summary(&self) -> String {
        // A texture is held once for each map that uses it.
        let mut textures = self.textures.clone();
        textures.dedup_by_key(|texture| texture.id());
        let pixels: f64 =
            textures.iter().filter_map(Asset::get).map(|image| f64::from(image.width) * f64::from(image.height)).sum();
        let size =
            if pixels > 0.0 { format!(", {:.1} MB in memory", pixels * 4.0 * 4.0 / 3.0 / 1e6) } else { String::new() };
        format!("{}{size}", counted(textures.len(), "texture"))
    }
}
