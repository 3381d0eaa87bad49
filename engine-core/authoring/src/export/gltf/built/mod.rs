//! The `.glb` files of a build, whose images lie in files that many share.

mod clips;
mod model;
mod nodes;

use std::collections::BTreeSet;
use std::path::Path;

use engine_core::Diagnostic;
use engine_core::material::Surface;
use engine_core::runtime::Look;
use glam::Affine3A;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::clips::Storage;
use super::Exporter;
use super::lights::Brightness;
use super::nodes::node_at;
use super::pictures::Picture;
use super::writer::Writer;
use crate::outputs::Monitor;

/// The ways in which a file may differ from plain glTF.
#[derive(Clone, Copy)]
pub struct Form {
    pub meshopt: bool,
    /// Its images are KTX2 files.
    pub ktx2: bool,
    /// In metres, how far compressing its clips may move its skin.
    pub clip_error: f32,
    pub packed_clips: bool,
}

impl Form {
    fn clip_storage(self) -> Storage {
        match self {
            Self { packed_clips: true, .. } => Storage::Packed,
            Self { meshopt: true, .. } => Storage::Meshopt,
            _ => Storage::Floats,
        }
    }
}

/// How many clips some built files hold, and the room that those take there, with their JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClipSizes {
    pub count: usize,
    pub bytes: u64,
}

impl std::ops::AddAssign for ClipSizes {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.bytes += other.bytes;
    }
}

/// A file that is complete but for the URIs of its images.
pub struct BuiltGlb {
    exporter: Exporter,
    /// The nodes at the top of its scene.
    tops: Vec<usize>,
    scene_extras: Value,
    pub clip_sizes: ClipSizes,
}

impl BuiltGlb {
    pub fn new(form: Form) -> Self {
        let exporter = Exporter {
            out: Writer::for_build(form.meshopt),
            brightness: Brightness::UNCHANGED,
            has_ktx2_images: form.ktx2,
            ..Exporter::default()
        };
        Self { exporter, tops: Vec::new(), scene_extras: Value::Null, clip_sizes: ClipSizes::default() }
    }

    /// Adds a node at the top of the scene, which draws `look`.
    pub fn add_look(&mut self, name: &str, extras: &Value, world_from_local: &Affine3A, look: &Look) {
        let exporter = &mut self.exporter;
        let node = exporter.out.add_node(node_at(name, world_from_local));
        exporter.extend(node, json!({ "extras": extras }));
        exporter.world_from_entity = *world_from_local;
        exporter.still_parts(node, name, look, ..);
        exporter.out.close_nodes_from(node);
        self.tops.push(node);
    }

    /// Its images, in order.
    pub fn pictures(&self) -> &[Picture] {
        &self.exporter.pictures.all
    }

    /// What its materials were made from, in no order.
    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.exporter.materials.values().map(|(surface, _)| &**surface)
    }

    /// What glTF cannot hold as it is.
    pub fn warnings(&self) -> &BTreeSet<String> {
        &self.exporter.warnings
    }

    /// As [`Self::finish`], with its images inside it. `out` is the file that it is for.
    pub fn finish_with_images(
        mut self,
        scene_name: &str,
        out: &Path,
        monitor: &dyn Monitor,
    ) -> Result<Vec<u8>, Diagnostic> {
        for (bytes, media_type) in self.exporter.pictures.encode_all(out, monitor)? {
            let view = self.exporter.out.view(&bytes, None);
            self.exporter.out.add("images", json!({ "bufferView": view, "mimeType": media_type }));
        }
        self.finish(scene_name, Vec::new()).map_err(|cause| Diagnostic::error(out, cause))
    }

    /// `uris` has one for each of [`Self::pictures`].
    pub fn finish(self, scene_name: &str, uris: Vec<String>) -> Result<Vec<u8>, &'static str> {
        let mut writer = self.exporter.out;
        for uri in uris {
            writer.add("images", json!({ "uri": uri }));
        }
        writer.add("scenes", json!({ "name": scene_name, "nodes": self.tops, "extras": self.scene_extras }));
        writer.add_buffers(None);
        writer.into_glb().or(Err("its built file would pass the limit of 4 GiB that a .glb has"))
    }
}
