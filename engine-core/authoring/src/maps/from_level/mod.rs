//! Makes a map from a level.

mod entities;
mod geometry;

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::assets::Catalog;
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{
    Brush, BrushRole, Camera, Collider, Hierarchy, Layer, Light, LightKind, Mesh, Movable, NavigationLink,
    NavigationVolume, ParticleEmitter, PlayerStart, Script, Text, Transform,
};
use engine_core::text::{UniqueNames, counted, listed};
use glam::DAffine3;
use quake_formats::Encoding;
use quake_formats::map::Map;
use rustc_hash::FxHashMap;

use self::entities::{Entities, Holder, MARKER, PASSABLE, Pending, TRIGGER};
use self::geometry::Geometry;
use super::keys::angles::Angles;
use super::keys::declared::Classes;
use super::keys::lights::{self, Photometry};
use super::keys::{self, Keys, WORLD, links};
use super::space::Units;
use super::tools::{self, Family};

/// The components that a map has no form for, and what messages call them.
const LEFT_OUT: [(&str, &str); 7] = [
    (Mesh::NAME, "mesh"),
    (Text::NAME, "text"),
    (Camera::NAME, "camera"),
    (ParticleEmitter::NAME, "particle emitter"),
    (Script::NAME, "script"),
    (NavigationVolume::NAME, "navigation volume"),
    (NavigationLink::NAME, "navigation link"),
];

/// The keys that a record holds. `name_of` gives what another entity is called in them.
fn keys_of(level: &Document, record: &Record, name_of: &mut dyn FnMut(RecordId) -> String) -> Keys {
    let mut keys = Keys::custom(record).unwrap_or_default();
    Classes::add_keys(level.format(), record, &mut keys, name_of);
    keys
}

/// Whether a collider says no more than the entity's class does.
fn is_implied(collider: &Collider, keys: &Keys) -> bool {
    let stays = !tools::is_movable(keys.class()) || tools::is_stationary(keys.class(), keys.get("spawnflags"));
    stays && *collider == tools::stationary_collider()
}

/// What a level tells of the map that it came from.
pub struct Source {
    world: Option<RecordId>,
    pub game: String,
    pub units: Units,
    encoding: Encoding,
}

impl Source {
    pub fn of(level: &Document) -> Self {
        let is_noted = |record: &Record| keys::mentions(record, keys::UNITS) && record.instance().is_none();
        let world =
            level.records().filter(|(_, record)| is_noted(record)).min_by_key(|(id, record)| (record.order(), *id));
        let keys = world.and_then(|(_, record)| Keys::custom(record).ok()).unwrap_or_default();
        Self {
            world: world.map(|(id, _)| id),
            game: keys.get(keys::GAME).unwrap_or_default().to_owned(),
            units: keys.get(keys::UNITS).and_then(|units| units.parse().ok()).unwrap_or_default(),
            encoding: if keys.get(keys::ONE_BYTE_TEXT) == Some("1") { Encoding::OneByte } else { Encoding::Utf8 },
        }
    }
}

/// `tops` and all below them as a map, and what could not be put in it. The level's prefabs must be filled in.
pub fn convert(
    level: &Document,
    hierarchy: &Hierarchy,
    catalog: &Arc<Catalog>,
    tops: &[RecordId],
) -> (Map, Vec<String>) {
    let source = Source::of(level);
    let photometry = Photometry { family: Family::named(&source.game).unwrap_or_default(), units: source.units };
    let mut walk = Walk {
        level,
        hierarchy,
        geometry: Geometry::new(level, hierarchy, catalog, photometry.family, source.units),
        world: source.world,
        entities: Entities::new(),
        sun: None,
        names: FxHashMap::default(),
        unique_names: UniqueNames::default(),
        left_out: BTreeMap::new(),
        detached: 0,
        warnings: Vec::new(),
    };
    let mut waiting: Vec<_> = tops.iter().rev().map(|top| (*top, Context::above(level, hierarchy, *top))).collect();
    while let Some((id, above)) = waiting.pop() {
        let Some(record) = level.record(id) else { continue };
        let own = walk.visit(id, record, above);
        waiting.extend(hierarchy.children(Some(id)).rev().map(|child| (child, own)));
    }
    walk.finish();
    let entities = walk.entities.finish(photometry, &mut walk.warnings);
    (Map { game: source.game, encoding: source.encoding, entities, warnings: Vec::new() }, walk.warnings)
}

/// Whether a compiler will find a brush in the world itself.
pub fn has_world_brush(map: &Map) -> bool {
    map.entities.iter().any(|entity| !entity.brushes.is_empty() && !tools::is_movable(entity.class()))
}

/// Where what lies below an entity goes.
#[derive(Clone, Copy)]
struct Context {
    world_from_local: DAffine3,
    /// The index of the group or layer, or of the world.
    holder: usize,
    /// The index of the entity with a class of its own that takes the brushes.
    owner: Option<usize>,
}

impl Context {
    fn above(level: &Document, hierarchy: &Hierarchy, id: RecordId) -> Self {
        let world_from_parent = hierarchy.parent(id).map(|parent| hierarchy.exact_world_from_local(level, parent));
        Self { world_from_local: world_from_parent.unwrap_or_default(), holder: Entities::WORLD, owner: None }
    }
}

struct Walk<'a> {
    level: &'a Document,
    hierarchy: &'a Hierarchy,
    geometry: Geometry<'a>,
    /// The entity whose keys are the world's.
    world: Option<RecordId>,
    entities: Entities,
    sun: Option<(Light, Angles)>,
    /// What the entities are called that others refer to.
    names: FxHashMap<RecordId, String>,
    unique_names: UniqueNames,
    left_out: BTreeMap<&'static str, usize>,
    /// How many brushes had to leave a movable entity to keep their roles.
    detached: usize,
    warnings: Vec<String>,
}

impl Walk<'_> {
    /// Returns the context of its children.
    fn visit(&mut self, id: RecordId, record: &Record, above: Context) -> Context {
        let own = record.component::<Transform>().unwrap_or_default();
        let mut context = Context { world_from_local: above.world_from_local * own.exact_parent_from_local(), ..above };
        let level = self.level;
        let mut keys = keys_of(level, record, &mut |target| self.name_of(target));
        self.note_left_out(record, &keys);
        if let Some(layer) = record.component::<Layer>().filter(|_| context.owner.is_none()) {
            let is_only_layer = keys.get("_tb_type") == Some("_tb_layer");
            let own_keys = if is_only_layer { std::mem::take(&mut keys) } else { Keys::default() };
            context.holder = self.entities.layer(&layer.name, own_keys);
            if keys.0.is_empty() && record.name() == layer.name {
                self.add_parts(id, record, context);
                return context;
            }
        }
        if keys.class() == WORLD {
            self.add_world_keys(id, keys);
        } else if record.has::<Light>() && self.is_only_light(id, record, &keys) {
            self.add_light(Some(id), record, keys, context);
            self.add_shapes(id, record, context);
            return context;
        } else if let Some(keys) = self.keys_for_role(record, &keys) {
            // The class is for this brush alone, and not for those below it.
            let mut own = context;
            self.add_entity(id, record, keys, &mut own);
            self.add_parts(id, record, own);
            return context;
        } else {
            self.add_entity(id, record, keys, &mut context);
        }
        self.add_parts(id, record, context);
        context
    }

    /// The keys of a trigger or a passable brush that has some, if only a class of ours gives it that role.
    fn keys_for_role(&mut self, record: &Record, keys: &Keys) -> Option<Keys> {
        if keys.0.is_empty() {
            return None;
        }
        let brush = record.component::<Brush>()?;
        let class = match brush.role {
            BrushRole::Trigger if keys.class().is_empty() => TRIGGER,
            BrushRole::Passable if self.geometry.role_in(keys.class(), &brush) != brush.role => PASSABLE,
            _ => return None,
        };
        let mut keys = Keys::custom(record).unwrap_or_default();
        if !keys.class().is_empty() {
            let cause = format!("its class is {}, so the game decides whether it is passable", keys.class());
            self.warnings.push(format!("\"{}\": {cause}", record.name()));
            return None;
        }
        keys.set_class(class);
        let level = self.level;
        Classes::add_keys(level.format(), record, &mut keys, &mut |target| self.name_of(target));
        Some(keys)
    }

    /// A map has one world. Any further one adds the keys that the first lacks.
    fn add_world_keys(&mut self, id: RecordId, mut keys: Keys) {
        let world = &mut self.entities.all[Entities::WORLD].keys;
        if *self.world.get_or_insert(id) == id {
            std::mem::swap(world, &mut keys);
        }
        keys.0.retain(|(key, _)| world.get(key).is_none());
        world.0.extend(keys.0);
    }

    fn is_only_light(&self, id: RecordId, record: &Record, keys: &Keys) -> bool {
        let is_plain = keys.class().is_empty() && !self.hierarchy.has_children(id) && !record.has::<Movable>();
        is_plain || lights::is_light(keys.class())
    }

    fn name_of(&mut self, id: RecordId) -> String {
        let Some(record) = self.level.record(id) else { return String::new() };
        let name = || match keys_of(self.level, record, &mut |_| String::new()).get("targetname") {
            Some(name) if !name.is_empty() => name.to_owned(),
            _ => self.unique_names.next(record.name(), "entity"),
        };
        self.names.entry(id).or_insert_with(name).clone()
    }

    fn note_left_out(&mut self, record: &Record, keys: &Keys) {
        for (component, noun) in LEFT_OUT {
            if record.get(component).is_some() {
                *self.left_out.entry(noun).or_default() += 1;
            }
        }
        if record.component().is_some_and(|collider| !is_implied(&collider, keys)) {
            *self.left_out.entry("collider").or_default() += 1;
        }
        if let Err(error) = Keys::custom(record) {
            let cause = format!("its custom properties are left out, since they are not a JSON object: {error}");
            self.warnings.push(format!("\"{}\": {cause}", record.name()));
        }
    }

    /// Adds the group, the brush entity or the point entity that a record stands for, if any.
    fn add_entity(&mut self, id: RecordId, record: &Record, mut keys: Keys, context: &mut Context) {
        let has_contents = self.hierarchy.has_children(id);
        let has_shape = geometry::has_shape(record);
        if record.has::<PlayerStart>() && self.add_player_start(id, record, &keys, context) {
            return;
        }
        let is_movable = record.has::<Movable>();
        let is_classless =
            keys.class().is_empty() && is_movable && context.owner.is_none() && (has_contents || has_shape);
        if is_classless {
            keys.set_class("func_wall");
        }
        let is_group = keys.class() == "func_group" && keys.get("_tb_type").is_some();
        let is_plain_group = keys.class().is_empty() && (has_contents || (has_shape && !keys.0.is_empty()));
        if is_group || (is_plain_group && context.owner.is_none()) {
            links::follow(&mut keys, context.world_from_local, self.geometry.units);
            context.holder = self.entities.group(record.name(), keys, context.holder, is_group);
            context.owner = None;
            self.entities.all[context.holder].source = Some(id);
            return;
        }
        if keys.class().is_empty() {
            let is_bare =
                record.iter().all(|(name, _)| name == Transform::NAME || !self.level.format().is_component(name));
            if has_contents || has_shape || (keys.0.is_empty() && !is_bare) {
                return;
            }
            keys.set_class(MARKER);
        }
        keys.note_name(record.name());
        let entity = Pending::new(Some(id), keys, context.world_from_local, context.holder);
        context.owner = Some(self.entities.add(Pending { is_movable, is_classless, ..entity }));
    }

    /// It is a point, which takes none of the brushes below it. Returns false if its class is not a player's.
    fn add_player_start(&mut self, id: RecordId, record: &Record, keys: &Keys, context: &Context) -> bool {
        let mut keys = keys.clone();
        if keys.class().is_empty() {
            keys.set_class(keys::PLAYER_START);
        } else if keys.class() != keys::PLAYER_START {
            return false;
        }
        keys.note_name(record.name());
        let lift = DAffine3::from_translation(self.geometry.units.to_level(keys::PLAYER_ORIGIN));
        self.entities.add(Pending::new(Some(id), keys, lift * context.world_from_local, context.holder));
        true
    }

    fn add_parts(&mut self, id: RecordId, record: &Record, context: Context) {
        if record.has::<Light>() {
            self.add_light(None, record, Keys::default(), context);
        }
        self.add_shapes(id, record, context);
    }

    fn add_light(&mut self, id: Option<RecordId>, record: &Record, mut keys: Keys, context: Context) {
        let light: Light = record.component().unwrap_or_default();
        let is_plain_sun = keys.0.is_empty() && light.kind == LightKind::Sun;
        if is_plain_sun && light.hidden {
            return;
        }
        if is_plain_sun && self.sun.is_none() {
            self.sun = Some((light, Angles::of_axes(context.world_from_local.matrix3)));
            return;
        }
        if keys.class().is_empty() {
            keys.set_class("light");
        }
        keys.note_name(record.name());
        self.entities
            .add(Pending { light: Some(light), ..Pending::new(id, keys, context.world_from_local, context.holder) });
    }

    fn add_shapes(&mut self, id: RecordId, record: &Record, context: Context) {
        if !geometry::has_shape(record) {
            return;
        }
        let Brush { role, smoothing, .. } = record.component().unwrap_or_default();
        let class = context.owner.map_or("", |owner| self.entities.all[owner].keys.class());
        let shapes = match self.geometry.shapes(id, record, context.world_from_local, class) {
            Ok(shapes) => shapes,
            Err(error) => return self.warnings.push(format!("\"{}\" is left out, because {error}", record.name())),
        };
        // What its textures alone do not say, an entity around it must.
        let wrapper = match role {
            BrushRole::Trigger if !shapes.is_compiler_tool => Holder::Trigger,
            BrushRole::Passable if !shapes.is_liquid => Holder::Passable,
            BrushRole::Solid if smoothing > 0.0 => Holder::Smooth(smoothing.round() as u8),
            _ => Holder::Plain,
        };
        if let Some(owner) = context.owner.map(|owner| &mut self.entities.all[owner]) {
            let is_own_class = owner.source == Some(id) && !owner.is_classless;
            let stays = match wrapper {
                _ if shapes.is_told => true,
                Holder::Trigger => tools::is_movable(owner.keys.class()) && (is_own_class || !owner.is_movable),
                Holder::Passable => is_own_class,
                Holder::Plain | Holder::Smooth(_) => true,
            };
            if stays {
                return owner.add_shapes(shapes.brushes, shapes.patch);
            }
            self.detached += usize::from(owner.is_movable);
        }
        let index = self.entities.wrapper(context.holder, wrapper);
        if wrapper == Holder::Trigger {
            self.entities.all[index].source = Some(id);
        }
        self.entities.all[index].add_shapes(shapes.brushes, shapes.patch);
    }

    /// Deals with the movable entities that have ended up with no brush.
    fn settle_empty_entities(&mut self) {
        let mut empty = Vec::new();
        for entity in self.entities.all.iter_mut().filter(|entity| entity.is_movable && !entity.has_shapes()) {
            let Some(record) = entity.source.and_then(|id| self.level.record(id)) else { continue };
            if entity.is_classless {
                entity.keys.set_class(MARKER);
                entity.is_optional = !entity.keys.says_more();
            } else if entity.keys.class() != MARKER && !record.has::<Mesh>() {
                empty.push(format!("\"{}\"", record.name()));
            }
        }
        if !empty.is_empty() {
            self.warnings.push(format!("there is no brush in {}, which a game may refuse", listed(empty)));
        }
    }

    fn finish(&mut self) {
        let world = &mut self.entities.all[Entities::WORLD].keys;
        match &self.sun {
            Some((light, angles)) => lights::write_sun(light, *angles, world),
            None => lights::remove_sun(world),
        }
        for entity in &mut self.entities.all {
            if let Some(name) = entity.source.and_then(|id| self.names.remove(&id)) {
                entity.keys.set("targetname", name);
            }
        }
        self.settle_empty_entities();
        if self.detached > 0 {
            let count = counted(self.detached, "trigger or passable brush");
            self.warnings.push(format!("a movable entity is solid throughout, so {count} will not move with one"));
        }
        // What is referred to, and has no entity of its own, gets one.
        for (id, name) in BTreeMap::from_iter(self.names.drain()) {
            let mut keys = Keys::of_class(MARKER);
            keys.set("targetname", name);
            let world_from_local = self.hierarchy.exact_world_from_local(self.level, id);
            self.entities.add(Pending::new(None, keys, world_from_local, Entities::WORLD));
        }
        if !self.left_out.is_empty() {
            let counts = self.left_out.iter().map(|(noun, count)| counted(*count, noun));
            self.warnings.push(format!("a map cannot hold {}, so it goes without", listed(counts)));
        }
    }
}
