//! The material as it is being edited: its fields over the inherited ones, and its textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::Reflect;
use engine_core::assets::{Asset, AssetId, Assets};
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::material::{ColorParts, Material, Surface};
use engine_core::reflect::{Fields, Kind, Schema};
use engine_core::text::counted;
use glam::Vec4;
use shell::Workspace;

use crate::lineage::{Lineage, merged, parent_of};

/// A surface, and the handles that keep its textures loaded.
struct Textured {
    surface: Arc<Surface>,
    textures: Vec<Asset<Arc<Image>>>,
}

impl Textured {
    fn of(material: &Material, assets: &mut Assets) -> Self {
        let mut textures: Vec<Asset<Arc<Image>>> = Vec::new();
        let surface = material.surface("", |reference, usage| {
            let texture = textures.push_mut(assets.load_image(reference.id, usage));
            texture.get().map(|image| Arc::clone(&*image))
        });
        textures.sort_by_key(Asset::id);
        Self { surface: Arc::new(surface), textures }
    }
}

pub struct Live {
    pub record: RecordId,
    /// What the file sets itself.
    pub own: Fields,
    /// The schema with the inherited values as defaults, so that setting a field to that ends its override.
    pub schema: Schema,
    /// The base colour, were the file to set no part of it.
    pub inherited_color: Vec4,
    pub material: Material,
    pub surface: Arc<Surface>,
    /// This material, if it is in a project, and then what it inherits from.
    pub line: Vec<AssetId>,
    textures: Vec<Asset<Arc<Image>>>,
    lineage: Lineage,
    /// The other materials that the preview has asked for. `None` for one that no open tab affects.
    others: BTreeMap<AssetId, Option<Textured>>,
    document_id: Option<AssetId>,
}

impl Default for Live {
    fn default() -> Self {
        Self {
            record: RecordId::default(),
            own: Fields::default(),
            schema: Material::schema(),
            inherited_color: Vec4::ONE,
            material: Material::default(),
            surface: Arc::default(),
            line: Vec::new(),
            textures: Vec::new(),
            lineage: Lineage::default(),
            others: BTreeMap::new(),
            document_id: None,
        }
    }
}

impl Live {
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let is_edited = !workspace.take_changes().is_empty();
        let arrived = workspace.project.take_arrivals();
        let of_others = self.others.values().flatten().flat_map(|other| &other.textures);
        let has_arrivals = self.textures.iter().chain(of_others).any(|texture| arrived.contains(&texture.id()));
        let has_new_parents = self.lineage.follow(workspace);
        let is_new = self.record == RecordId::default() || self.document_id != workspace.document_id();
        if is_edited || has_arrivals || has_new_parents || is_new {
            self.update(workspace);
            workspace.window.ctx.request_repaint();
        }
    }

    fn update(&mut self, workspace: &mut Workspace) {
        (self.record, self.own) = Material::own_fields(&workspace.tab.document);
        self.document_id = workspace.document_id();
        let mut ancestors = self.lineage.line_from(workspace, &parent_of(&self.own));
        // In a circle, the line comes back to this material.
        ancestors.retain(|ancestor| Some(ancestor.id) != self.document_id);
        self.line = self.document_id.into_iter().chain(ancestors.iter().map(|ancestor| ancestor.id)).collect();
        let inherited = ColorParts::joined(&merged(&ancestors).with("inherits", None), Vec4::ONE);
        self.inherited_color = ColorParts::of(&inherited).over(Vec4::ONE);
        self.schema = Material::schema();
        if let Kind::Struct(fields) = &mut self.schema.kind {
            for field in fields {
                field.default = field.value_in(&inherited).clone();
            }
        }
        self.material = Material::from_fields(&Material::overridden(&inherited, &self.own));
        let textured = Textured::of(&self.material, &mut workspace.project.assets);
        self.surface = textured.surface;
        self.textures = textured.textures;
        // Each old one keeps its textures loaded until the new one has taken them.
        for (id, _old) in std::mem::take(&mut self.others) {
            self.unsaved_surface(workspace, id);
        }
    }

    /// How another material looks with the edits in this window. `None` if those leave it as it is saved.
    pub fn unsaved_surface(&mut self, workspace: &mut Workspace, id: AssetId) -> Option<Arc<Surface>> {
        let other = self.others.entry(id).or_insert_with(|| {
            let line = self.lineage.line_from(workspace, &id.into());
            let is_affected = line.iter().any(|ancestor| ancestor.is_open);
            is_affected.then(|| Textured::of(&Material::from_fields(&merged(&line)), &mut workspace.project.assets))
        });
        other.as_ref().map(|other| other.surface.clone())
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
