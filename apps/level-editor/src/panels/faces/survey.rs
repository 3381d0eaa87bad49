//! How the faces in hand compare with the first of them.

use engine_core::assets::AssetRef;
use engine_core::document::Document;

use crate::ops::faces::uv::UvField;
use crate::ops::faces::{FaceId, PlacedFace};
use crate::scene::World;

#[derive(Default)]
pub struct Survey {
    /// Of the world and the face selection, when this was made.
    pub revisions: Option<(u64, u64)>,
    pub ids: Vec<FaceId>,
    pub first: Option<PlacedFace>,
    /// The numbers that they differ in.
    pub mixed: Vec<UvField>,
    pub undrawn: usize,
    has_mixed_materials: bool,
}

impl Survey {
    pub fn new(world: &World, document: &Document, ids: Vec<FaceId>, revisions: (u64, u64)) -> Self {
        let revisions = Some(revisions);
        let faces = world.face_space().place(document, &ids);
        let Some(first) = faces.first() else { return Self { revisions, ..Self::default() } };
        let is_mixed = |field: &UvField| {
            let value = field.get(&first.uv(), first.normal());
            faces.iter().any(|face| (field.get(&face.uv(), face.normal()) - value).abs() > 1e-5)
        };
        let is_unlike = |face: &PlacedFace| {
            face.look.material != first.look.material
                || (!first.look.material.is_set() && face.look.texture != first.look.texture)
        };
        Self {
            revisions,
            ids: faces.iter().map(|face| face.id).collect(),
            first: Some(first.clone()),
            mixed: UvField::ALL.into_iter().filter(is_mixed).collect(),
            undrawn: faces.iter().filter(|face| face.look.undrawn).count(),
            has_mixed_materials: faces.iter().any(is_unlike),
        }
    }

    /// The one that they share, and the words for it if that is not set.
    pub fn material(&self) -> (AssetRef, String) {
        match &self.first {
            Some(first) if !self.has_mixed_materials => {
                let name = &first.look.texture;
                let unset = if name.is_empty() { "None".to_owned() } else { format!("{name} (missing)") };
                (first.look.material.clone(), unset)
            }
            _ => (AssetRef::default(), "Several".to_owned()),
        }
    }
}
