//! Makes a level from a map.

mod geometry;
mod outline;

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_core::document::{Document, Format, Record, RecordId};
use engine_core::level::{Layer, Movable, PlayerStart, Transform};
use glam::DVec3;
use quake_formats::map::Map;
use quake_formats::{Encoding, Problem};
use rustc_hash::FxHashMap;

pub use self::geometry::{Finish, Materials, loose_faces};
use self::geometry::{Painter, Shape};
use self::outline::{Node, NodeKind, Outline};
use super::keys::angles::Angles;
use super::keys::declared::{self, Classes};
use super::keys::lights::{self, Photometry};
use super::keys::{self, Keys, Targets, links};
use super::space::Units;
use super::tools::{self, Family};
use crate::order;

/// The grid that the origins of brushes and groups lie on, in metres.
const GRID: f64 = 0.25;
/// The same for a point that the map gives.
const FINE_GRID: f64 = 1.0 / 256.0;

pub struct Settings<'a> {
    pub format: &'a Arc<Format>,
    pub units: Units,
    /// The ids of the records come from this and from their places, so one map always gives one level.
    pub seed: &'a str,
    /// It will be added to a level, so the world's brushes need no entity above them, and no sky.
    pub is_fragment: bool,
}

/// The level, and warnings.
pub fn convert(map: &Map, settings: &Settings, materials: Materials) -> (Document, Vec<Problem>) {
    let family = Family::of(map);
    let mut painter = Painter { family, units: settings.units, materials, warnings: map.warnings.clone() };
    let outline = Outline::of(map, &mut painter);
    let entities = outline.nodes.iter().filter(|node| node.kind != NodeKind::World);
    let targetnames = entities.filter_map(|node| node.keys.get("targetname")).map(str::to_owned).collect();
    let mut builder = Builder {
        settings,
        photometry: Photometry { family, units: settings.units },
        classes: Classes::of(settings.format, targetnames),
        targets: Targets::among(outline.nodes.iter().map(|node| &node.keys)),
        document: Document::new(settings.format.clone()),
        warnings: painter.warnings,
        repeats: FxHashMap::default(),
        misfits: BTreeSet::new(),
        entities: Vec::new(),
        named: FxHashMap::default(),
    };
    builder.add_all(map, &outline);
    builder.resolve_references();
    (builder.document, builder.warnings)
}

/// An entity that others are being put below. It is never turned or scaled.
#[derive(Clone, Copy, Default)]
struct Parent {
    id: Option<RecordId>,
    /// In the world.
    origin: DVec3,
}

impl Parent {
    /// The transform of a child that stands near `point` of the world, on a grid of `step` metres.
    fn grid_point(&self, point: DVec3, step: f64) -> Transform {
        self.point((point / step).round() * step)
    }

    fn point(&self, point: DVec3) -> Transform {
        // Adding zero turns −0 into 0.
        Transform { position: (point - self.origin + 0.0).as_vec3(), ..Transform::default() }
    }

    /// Where a child with this transform stands in the world.
    fn origin_of(&self, child: &Transform) -> DVec3 {
        self.origin + child.exact_parent_from_local().translation
    }
}

/// A wall that never moves is `Movable` too, since that keeps its faces apart from the world's.
fn as_movable(record: Record, keys: &Keys) -> Record {
    let record = record.with_component(&Movable {});
    if tools::is_stationary(keys.class(), keys.get("spawnflags")) {
        return record.with_component(&tools::stationary_collider());
    }
    record
}

struct Builder<'a> {
    settings: &'a Settings<'a>,
    photometry: Photometry,
    classes: Classes<'a>,
    targets: Targets,
    document: Document,
    warnings: Vec<Problem>,
    /// How often each id has been asked for.
    repeats: FxHashMap<RecordId, usize>,
    /// The classes and keys that have been warned of.
    misfits: BTreeSet<(String, String)>,
    /// The records that hold keys.
    entities: Vec<RecordId>,
    /// The first entity with each `targetname`, by what stands in for it.
    named: FxHashMap<RecordId, RecordId>,
}

impl Builder<'_> {
    fn add_all(&mut self, map: &Map, outline: &Outline) {
        let tops = outline.tops.iter().zip(order::sequence("V", outline.tops.len()));
        let mut waiting: Vec<_> = tops.rev().map(|(top, order)| (*top, Parent::default(), order)).collect();
        while let Some((index, parent, order)) = waiting.pop() {
            let node = &outline.nodes[index];
            let mut keys = node.keys.clone();
            if Some(index) == outline.world && !self.settings.is_fragment {
                self.note_source(map, &mut keys);
                self.add_sky(&mut keys, outline);
            }
            let is_dissolved = self.settings.is_fragment && node.kind == NodeKind::World;
            let own = if is_dissolved { parent } else { self.add_entity(node, keys, parent, &order) };
            let stem = if is_dissolved { &order } else { "V" };
            let mut orders = order::sequence(stem, node.shapes.len() + node.children.len());
            let for_children = orders.split_off(node.shapes.len());
            for (shape, order) in node.shapes.iter().zip(orders) {
                self.add_shape(shape, own, &order);
            }
            waiting.extend(node.children.iter().zip(for_children).rev().map(|(child, order)| (*child, own, order)));
        }
    }

    fn add(&mut self, identity: &str, record: Record) -> RecordId {
        let plain = RecordId::derived(format!("{} {identity}", self.settings.seed).as_bytes());
        let repeats = self.repeats.entry(plain).or_default();
        *repeats += 1;
        let id = if *repeats == 1 { plain } else { RecordId::derived(format!("{plain} {repeats}").as_bytes()) };
        self.document.replace(id, Some(record));
        id
    }

    /// Notes what an export needs to write the map as it was.
    fn note_source(&self, map: &Map, world: &mut Keys) {
        world.set(keys::UNITS, self.settings.units.to_string());
        world.set(keys::GAME, if map.game.is_empty() { self.photometry.family.game() } else { &map.game });
        if map.encoding == Encoding::OneByte {
            world.set(keys::ONE_BYTE_TEXT, "1");
        }
    }

    fn add_sky(&mut self, world: &mut Keys, outline: &Outline) {
        let has_lights = outline.nodes.iter().any(|node| lights::is_light(node.keys.class()));
        let record = Record::default().with_name("Environment").with_place(None, "T");
        let record = record.with_component(&Transform::default());
        self.add("environment", record.with_component(&self.photometry.environment(has_lights)));
        if let Some((light, angles)) = lights::sun_of(world) {
            lights::note(&light, world);
            angles.note(world);
            let transform = Transform { rotation: angles.rotation().as_vec3(), ..Transform::default() };
            let record = Record::default().with_name("Sun").with_place(None, "U");
            self.add("sun", record.with_component(&transform).with_component(&light));
        }
    }

    fn add_shape(&mut self, shape: &Shape, parent: Parent, order: &str) {
        let center = shape.center();
        let transform = parent.grid_point(center, GRID);
        match shape.record(parent.origin_of(&transform)) {
            Ok(record) => {
                let identity = format!("{} {}", record.name(), (center * 1e3).as_i64vec3());
                self.add(&identity, record.with_place(parent.id, order).with_component(&transform));
            }
            Err(error) => self.warnings.push(geometry::left_out(shape.line, "brush", error)),
        }
    }

    fn add_entity(&mut self, node: &Node, mut keys: Keys, parent: Parent, order: &str) -> Parent {
        let identity = match (node.kind, keys.get("_tb_id")) {
            (NodeKind::World, _) => keys::WORLD.to_owned(),
            (NodeKind::Layer | NodeKind::Group, Some(id)) => format!("group {id}"),
            _ => format!("{} {}", keys.class(), (node.center * 1e3).as_i64vec3()),
        };
        let aim = if lights::is_light(keys.class()) { self.targets.aim(&keys) } else { None };
        let is_start = node.kind == NodeKind::Point && keys.class() == keys::PLAYER_START;
        let above_feet = if is_start { self.settings.units.to_level(keys::PLAYER_ORIGIN) } else { DVec3::ZERO };
        let transform = match (node.kind, node.pivot) {
            (NodeKind::World | NodeKind::Layer, _) => Transform::default(),
            (NodeKind::Point, _) => {
                let angles = aim.map_or_else(|| Angles::of(&keys), Angles::towards);
                angles.note(&mut keys);
                Transform { rotation: angles.rotation().as_vec3(), ..parent.point(node.center - above_feet) }
            }
            (_, Some(pivot)) => parent.grid_point(pivot, FINE_GRID),
            (_, None) => parent.grid_point(node.center, GRID),
        };
        let origin = parent.origin_of(&transform);
        let mut record = Record::default().with_name(&node.name()).with_place(parent.id, order);
        record = record.with_component(&transform);
        match node.kind {
            NodeKind::Layer => record = record.with_component(&Layer { name: node.name() }),
            NodeKind::Group => links::note_origin(&mut keys, origin),
            NodeKind::Brushes if tools::is_movable(keys.class()) => record = as_movable(record, &keys),
            NodeKind::Point if is_start => record = record.with_component(&PlayerStart {}),
            NodeKind::Point if lights::is_light(keys.class()) => {
                let light = self.photometry.light(&keys, aim);
                lights::note(&light, &mut keys);
                record = record.with_component(&light);
            }
            _ => {}
        }
        // An origin that an export would spell the same is left to the transform.
        let spelt = keys::spaced(self.settings.units.to_map(origin + above_feet).to_array(), keys::ORIGIN_DECIMALS);
        if node.kind == NodeKind::Point && origin + above_feet != DVec3::ZERO && keys.get("origin") == Some(&spelt) {
            keys.remove("origin");
        }
        self.store(keys, &mut record, node.line);
        let id = self.add(&identity, record);
        self.entities.push(id);
        if let Some(name) = node.keys.get("targetname") {
            self.named.entry(declared::stand_in(name)).or_insert(id);
        }
        Parent { id: Some(id), origin }
    }

    fn resolve_references(&mut self) {
        let real = |stand_in| self.named.get(&RecordId(stand_in)).map(|id| id.0);
        for id in &self.entities {
            let Some(record) = self.document.record(*id) else { continue };
            let mut resolved = record.clone();
            for (name, value) in record.iter() {
                let new = value.with_ids(&real);
                if new != *value {
                    resolved = resolved.with(name, Some(new));
                }
            }
            self.document.replace(*id, Some(resolved));
        }
    }

    fn store(&mut self, keys: Keys, record: &mut Record, line: usize) {
        let class = keys.class().to_owned();
        for key in keys.store(record, &self.classes) {
            let cause = format!("the {key} of a {class} does not fit its declared field, so it is a custom property");
            if self.misfits.insert((class.clone(), key)) {
                self.warnings.push(Problem::new(line, cause));
            }
        }
    }
}
