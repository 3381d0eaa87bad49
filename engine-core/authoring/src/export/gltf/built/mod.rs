//! The `.glb` files of a build, whose images lie in files that many share.

mod model;
mod nodes;

use std::collections::BTreeSet;

use engine_core::material::Surface;
use engine_core::runtime::Look;
use glam::Affine3A;
use serde_json::{Value, json};

use super::Exporter;
use super::lights::Brightness;
use super::nodes::node_at;
use super::pictures::Picture;
use super::writer::Writer;

/// The ways in which a file may differ from plain glTF.
#[derive(Clone, Copy)]
pub struct Form {
    pub meshopt: bool,
    /// Its images are KTX2 files.
    pub ktx2: bool,
}

/// A file that is complete but for the URIs of its images.
pub struct BuiltGlb {
    exporter: Exporter,
    /// The nodes at the top of its scene.
    tops: Vec<usize>,
    scene_extras: Value,
}

impl BuiltGlb {
    pub fn new(form: Form) -> Self {
        let exporter = Exporter {
            out: Writer::for_build(form.meshopt),
            brightness: Brightness::UNCHANGED,
            has_ktx2_images: form.ktx2,
            ..Exporter::default()
        };
        Self { exporter, tops: Vec::new(), scene_extras: Value::Null }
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
