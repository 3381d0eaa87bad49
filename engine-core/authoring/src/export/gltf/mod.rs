//! A level as glTF: a node for each entity.

mod characters;
mod materials;
mod meshes;
mod pictures;
mod text;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::level::{Attachment, Camera, Light, LightKind, Mesh, Projection, Transform};
use engine_core::material::Surface;
use engine_core::model::{Clip, Geometry, Model};
use engine_core::runtime::{Entity, Game, Look};
use glam::{Affine3A, Quat, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::writer::{Writer, pruned};
use super::json::{components, number, numbers};

/// Shared things are known by address, so each is held until the end.
#[derive(Default)]
struct Exporter {
    out: Writer,
    meshes: FxHashMap<Vec<(usize, usize, Option<usize>)>, usize>,
    geometries: FxHashMap<(usize, Option<usize>), (Arc<Geometry>, Value)>,
    materials: FxHashMap<usize, (Arc<Surface>, (usize, usize))>,
    pictures: pictures::Pictures,
    binds: FxHashMap<usize, usize>,
    keys: FxHashMap<(u128, usize), usize>,
    models: FxHashMap<AssetId, Option<Arc<Model>>>,
    /// The entity that was added last and those above it, from the top down, each with its node.
    lineage: Vec<(Entity, usize)>,
    characters: FxHashMap<Entity, (Arc<Model>, characters::Placed)>,
}

fn unit(rotation: Quat) -> Quat {
    Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

fn node(name: &str, translation: Vec3, rotation: Quat, scale: Vec3) -> Value {
    json!({
        "name": name,
        "translation": (translation != Vec3::ZERO).then(|| numbers(translation.to_array())),
        "rotation": (rotation != Quat::IDENTITY).then(|| numbers(unit(rotation).to_array())),
        "scale": (scale != Vec3::ONE).then(|| numbers(scale.to_array())),
    })
}

fn light(Light { kind, color, intensity, .. }: Light) -> Value {
    let (kind, range, spot) = match kind {
        LightKind::Sun => ("directional", 0.0, None),
        LightKind::Point { range } => ("point", range, None),
        LightKind::Spot { range, inner_angle, outer_angle } => {
            let outer = outer_angle.to_radians().clamp(0.002, std::f32::consts::FRAC_PI_2 - 1e-4);
            (
                "spot",
                range,
                Some(
                    json!({ "innerConeAngle": number(inner_angle.to_radians().clamp(0.0, outer - 0.001)), "outerConeAngle": number(outer) }),
                ),
            )
        }
    };
    let excess = color.max_element().max(1.0);
    json!({ "type": kind, "color": numbers((color.max(Vec3::ZERO) / excess).to_array()), "intensity": number(intensity.max(0.0) * excess), "range": (range > 0.0).then(|| number(range)), "spot": spot })
}

fn camera(Camera { projection, near, far }: Camera) -> Value {
    let (near, far) = (number(near.max(1e-4)), number(far.max(near.max(1e-4) * 1.01)));
    match projection {
        Projection::Perspective { field_of_view } => {
            json!({ "type": "perspective", "perspective": { "yfov": number(field_of_view.clamp(1.0, 179.0).to_radians()), "znear": near, "zfar": far } })
        }
        Projection::Orthographic { height } => {
            let half = height.max(1e-4) * 0.5;
            json!({ "type": "orthographic", "orthographic": { "xmag": number(half * 16.0 / 9.0), "ymag": number(half), "znear": near, "zfar": far } })
        }
    }
}

impl Exporter {
    fn extend(&mut self, node: usize, more: Value) {
        if let (Value::Object(own), Value::Object(more)) = (self.out.node(node), pruned(more)) {
            own.extend(more);
        }
    }

    fn child(&mut self, parent: usize, name: &str, place: &Affine3A) -> usize {
        let (scale, rotation, translation) = engine_core::level::decompose(place, Vec3::ONE);
        let child = self.out.add_node(node(name, translation, rotation, scale));
        self.out.adopt(parent, child);
        child
    }

    fn fit_out(&mut self, node: usize, own_light: Option<Light>, own_camera: Option<Camera>) {
        self.out.extensions.extend(own_light.map(|_| "KHR_lights_punctual"));
        let (light, camera) = (
            own_light.map(|it| self.out.add("lights", light(it))),
            own_camera.map(|it| self.out.add("cameras", camera(it))),
        );
        self.extend(node, json!({ "camera": camera, "extensions": { "KHR_lights_punctual": { "light": light } } }));
    }

    /// The parts from `first_slot` on. Those that lie together make one mesh.
    fn still_parts(&mut self, node: usize, name: &str, look: &Look, first_slot: usize) {
        let parts: Vec<_> = look.figure().parts.iter().filter(|part| part.slot >= first_slot).collect();
        for group in parts.chunk_by(|a, b| a.figure_from_part == b.figure_from_part) {
            let (place, is_whole) = (group[0].figure_from_part, group.len() == parts.len());
            // A node cannot hold shear, so that goes into the vertices.
            let is_sheared = !Transform::default().fitted_to(&place).matches(&place);
            let geometries: Vec<_> = group
                .iter()
                .map(
                    |part| if is_sheared { Arc::new(part.geometry.transformed(&place)) } else { part.geometry.clone() },
                )
                .collect();
            let pieces: Vec<_> = group
                .iter()
                .zip(&geometries)
                .map(|(part, geometry)| (geometry, &look.surfaces()[part.slot], None))
                .collect();
            let (mesh, place) = (self.mesh(name, &pieces, 0), if is_sheared { Affine3A::IDENTITY } else { place });
            let holder = if is_whole && first_slot == 0 && place == Affine3A::IDENTITY {
                node
            } else {
                self.child(node, &format!("{name} part"), &place)
            };
            self.extend(holder, json!({ "mesh": mesh }));
        }
        for (place, light) in look.figure().lights.iter().filter(|_| first_slot == 0) {
            let holder = self.child(node, &format!("{name} light"), place);
            self.fit_out(holder, Some(*light), None);
        }
    }

    /// Closes the nodes of all but `parent` and the entities above it, which alone can gain children. Returns its node.
    fn return_to(&mut self, parent: Option<Entity>) -> Option<usize> {
        while let Some((_, node)) = self.lineage.pop_if(|(entity, _)| Some(*entity) != parent) {
            self.out.close_nodes_from(node);
        }
        self.lineage.last().map(|(_, node)| *node)
    }

    /// Returns its node if it is at the top. Entities must come in the outliner's order.
    fn entity(&mut self, game: &mut Game, entity: Entity) -> Option<usize> {
        let parent = game.parent(entity);
        let parent_node = self.return_to(parent);
        let (record, format) = (game.document().record(entity.id())?.clone(), game.document().format());
        let mut extras = components(&record, format, game.catalog(), &["Transform", "Mesh", "Light", "Camera"]);
        extras.insert("id".into(), json!(entity.id()));
        let own: Transform = record.component().unwrap_or_default();
        let index = self.out.add_node(node(record.name(), own.position, own.orientation(), own.scale));
        self.out.node(index)["extras"] = extras.into();
        self.fit_out(index, record.component(), record.component());

        let reference = record.component::<Mesh>().unwrap_or_default().model;
        let model =
            reference.id.some().map(|id| self.models.entry(id).or_insert_with(|| game.load::<Model>(id).get()).clone());
        let title = game.catalog().entry(reference.id).map(|it| AssetKind::title(&it.path));
        let name = reference.split_part().map(|(_, part)| part).or(title).unwrap_or(record.name());
        if let Some(look) = game.look(entity) {
            let first_slot = match model.map(|model| model.filter(|it| it.figure(&reference).is_some())) {
                Some(Some(model))
                    if reference.part.is_none()
                        && (model.joints > 0
                            || !model.clips.is_empty()
                            || game.children(entity).any(|it| game.get::<Attachment>(it).is_some())) =>
                {
                    let placed = self.character(index, &model, look.surfaces());
                    self.characters.insert(entity, (model.clone(), placed));
                    model.scene.slots.len()
                }
                // The placeholder of a missing model is left out.
                Some(None) => 1,
                _ => 0,
            };
            self.still_parts(index, name, look, first_slot);
        }

        self.lineage.push((entity, index));
        let Some((parent, parent_node)) = parent.zip(parent_node) else { return Some(index) };
        let joint = record.component::<Attachment>().zip(self.characters.get(&parent));
        let joint = joint
            .and_then(|(held, (model, placed))| placed[model.nodes.iter().position(|it| it.name == held.joint.0)?]);
        self.out.adopt(joint.map_or(parent_node, |it| it.0), index);
        None
    }

    /// Each character's own clips, and those of other files that its graph plays.
    fn animations(&mut self, game: &mut Game, entities: &[Entity]) {
        let characters = std::mem::take(&mut self.characters);
        for (entity, (model, placed)) in entities.iter().filter_map(|it| Some((*it, characters.get(it)?))) {
            let graph = game.animator(entity).map(|it| it.graph().clone());
            let borrowed =
                graph.iter().flat_map(|graph| graph.clips().filter(|(clip, _)| clip.id != graph.character.model.id));
            let mut borrowed: Vec<_> = borrowed
                .filter_map(|(clip, source)| {
                    let (own, title) = (
                        source.clip(clip)?.retargeted(source, model),
                        AssetKind::title(&game.catalog().entry(clip.id)?.path),
                    );
                    Some((format!("{title} {}", own.name), own))
                })
                .collect();
            borrowed.sort_by(|a, b| a.0.cmp(&b.0));
            for (name, clip) in model.clips.iter().map(|it: &Clip| (it.name.clone(), it.clone())).chain(borrowed) {
                let name = if characters.len() > 1 {
                    format!("{} {name}", game.name(entity).unwrap_or_default())
                } else {
                    name
                };
                self.animation(&name, &clip, placed);
            }
        }
    }
}

/// A `.gltf` and its `buffer`, or without one a `.glb`.
pub fn files(
    game: &mut Game,
    name: &str,
    out: &Path,
    buffer: Option<&Path>,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
    let is_binary = buffer.is_none();
    let refusal = |cause| Diagnostic::error(out, cause);
    let mut exporter = Exporter { out: Writer::new(is_binary), ..Exporter::default() };
    let entities: Vec<_> = game.entities().collect();
    let mut tops = Vec::new();
    for entity in &entities {
        tops.extend(exporter.entity(game, *entity));
        exporter.out.check_size().map_err(refusal)?;
    }
    exporter.animations(game, &entities);
    let Exporter { out: mut writer, pictures, .. } = exporter;
    for png in pictures.all.par_iter().map(pictures::Picture::to_png).collect::<Vec<_>>() {
        let view = writer.view(&png.map_err(|error| Diagnostic::error(out, error))?, None);
        writer.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    }
    let bin = buffer.unwrap_or(out).to_owned();
    let uri = (!is_binary).then(|| crate::import::uri_of(&bin.file_name().unwrap_or_default().to_string_lossy()));
    writer.add("scenes", json!({ "name": name, "nodes": tops }));
    if !writer.bytes.is_empty() {
        writer.add("buffers", json!({ "byteLength": writer.bytes.len(), "uri": uri }));
    }
    if is_binary {
        return Ok(vec![(out.to_owned(), writer.into_glb().map_err(refusal)?)]);
    }
    let (json, buffer) = writer.into_gltf();
    Ok([(bin, buffer), (out.to_owned(), json)].into_iter().filter(|(_, bytes)| !bytes.is_empty()).collect())
}
