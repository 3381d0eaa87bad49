//! The entities of a map that is being made, with TrenchBroom's groups and layers among them.

use std::collections::BTreeSet;

use engine_core::document::RecordId;
use engine_core::level::Light;
use engine_core::text::{counted, listed};
use glam::{DAffine3, DVec3};
use quake_formats::map::{self, Brush, Entity, Patch, Surface};
use rustc_hash::FxHashMap;

use crate::maps::keys::angles::{self, Angles};
use crate::maps::keys::lights::Photometry;
use crate::maps::keys::{self, Keys, Targets, WORLD, links};
use crate::maps::tools::{self, Family};

const ID: &str = "_tb_id";
const TYPE: &str = "_tb_type";
const LAYER: &str = "_tb_layer";
const GROUP: &str = "_tb_group";
/// The class of an entity that only marks a place.
pub const MARKER: &str = "info_notnull";
pub const TRIGGER: &str = "trigger_multiple";
pub const PASSABLE: &str = "func_illusionary";

/// What a brush needs around it that is in no entity with a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Plain,
    Trigger,
    Passable,
    /// Up to this many degrees.
    Smooth(u8),
}

#[derive(Default)]
pub struct Pending {
    /// The record that it stands for.
    pub source: Option<RecordId>,
    pub keys: Keys,
    pub world_from_local: DAffine3,
    /// The index of its group or layer, or of the world.
    pub holder: usize,
    pub light: Option<Light>,
    /// It is a group or a layer.
    pub is_container: bool,
    /// It is left out if it ends up empty.
    pub is_optional: bool,
    /// Its record is `Movable`.
    pub is_movable: bool,
    /// Its class says only that it is movable.
    pub is_classless: bool,
    pub brushes: Vec<Brush>,
    pub patches: Vec<Patch>,
}

impl Pending {
    pub fn new(source: Option<RecordId>, keys: Keys, world_from_local: DAffine3, holder: usize) -> Self {
        Self { source, keys, world_from_local, holder, ..Self::default() }
    }

    pub fn add_shapes(&mut self, brushes: Vec<Brush>, patch: Option<Patch>) {
        self.brushes.extend(brushes);
        self.patches.extend(patch);
    }

    pub fn has_shapes(&self) -> bool {
        !self.brushes.is_empty() || !self.patches.is_empty()
    }

    /// Whether a brush entity's `origin` is a point among its brushes. Otherwise the game shifts them by it.
    fn has_pivot(&self, family: Family) -> bool {
        let mut faces = self.brushes.iter().flat_map(|brush| &brush.faces);
        let is_given = self.keys.vector("origin").is_some_and(|origin| origin != DVec3::ZERO);
        (is_given && matches!(family, Family::Quake2 | Family::Quake3))
            || faces.any(|face| tools::marks_origin(&face.texture, face.surface.contents))
    }

    /// A brush entity has an origin only if it came with one.
    fn write_origin(&mut self, Photometry { family, units }: Photometry) {
        const SAME_PLACE: f64 = 2e-3;
        let position = self.world_from_local.translation;
        let is_due = match self.keys.vector("origin") {
            Some(origin) if self.has_shapes() => {
                self.has_pivot(family) && !units.to_level(origin).abs_diff_eq(position, SAME_PLACE)
            }
            Some(origin) => !units.to_level(origin).abs_diff_eq(position, SAME_PLACE / 10.0),
            None => !self.has_shapes() && position != DVec3::ZERO,
        };
        if is_due {
            self.keys.set("origin", keys::spaced(units.to_map(position).to_array(), keys::ORIGIN_DECIMALS));
        }
    }
}

pub struct Entities {
    /// Each comes after its holder.
    pub all: Vec<Pending>,
    layers: FxHashMap<String, usize>,
    wrappers: FxHashMap<(usize, Holder), usize>,
}

impl Entities {
    pub const WORLD: usize = 0;

    pub fn new() -> Self {
        let world = Pending { keys: Keys::of_class(WORLD), ..Pending::default() };
        Self { all: vec![world], layers: FxHashMap::default(), wrappers: FxHashMap::default() }
    }

    pub fn add(&mut self, entity: Pending) -> usize {
        self.all.push(entity);
        self.all.len() - 1
    }

    fn container(&mut self, kind: &str, name: &str, mut keys: Keys, holder: usize) -> usize {
        keys.set_class("func_group");
        keys.set(TYPE, kind);
        keys.set("_tb_name", name);
        self.add(Pending { keys, holder, is_container: true, ..Pending::default() })
    }

    pub fn layer(&mut self, name: &str, keys: Keys) -> usize {
        if let Some(index) = self.layers.get(name) {
            return *index;
        }
        let index = self.container(LAYER, name, keys, Self::WORLD);
        self.layers.insert(name.to_owned(), index);
        index
    }

    pub fn group(&mut self, name: &str, keys: Keys, holder: usize, is_kept_empty: bool) -> usize {
        let index = self.container(GROUP, name, keys, holder);
        self.all[index].is_optional = !is_kept_empty;
        index
    }

    /// The entity within `holder` that takes a brush. Each trigger gets its own.
    pub fn wrapper(&mut self, holder: usize, kind: Holder) -> usize {
        let keys = match kind {
            Holder::Plain => return holder,
            Holder::Trigger => Keys::of_class(TRIGGER),
            _ if let Some(index) = self.wrappers.get(&(holder, kind)) => return *index,
            Holder::Passable => Keys::of_class(PASSABLE),
            Holder::Smooth(degrees) => {
                let mut keys = Keys::of_class("func_group");
                keys.set("_phong", "1");
                keys.set("_phong_angle", degrees.to_string());
                keys
            }
        };
        let index = self.add(Pending { keys, holder, is_optional: true, ..Pending::default() });
        self.wrappers.insert((holder, kind), index);
        index
    }

    pub fn finish(mut self, photometry: Photometry, warnings: &mut Vec<String>) -> Vec<Entity> {
        self.all[Self::WORLD].keys.set("mapversion", "220");
        self.write_places(photometry, warnings);
        self.write_holders();
        let mut is_kept: Vec<_> = self.all.iter().map(|entity| !entity.is_optional || entity.has_shapes()).collect();
        for (index, entity) in self.all.iter().enumerate().rev() {
            is_kept[entity.holder] |= is_kept[index];
        }
        let mut entities = Vec::new();
        for (Pending { mut keys, brushes, patches, .. }, is_kept) in self.all.into_iter().zip(is_kept) {
            if is_kept {
                keys.0.retain(|(key, _)| !key.starts_with(keys::OWN));
                entities.push(Entity { line: 0, keys: keys.0, brushes, patches });
            }
        }
        warnings.extend(kept_as_comments(&entities));
        entities
    }

    fn write_places(&mut self, photometry: Photometry, warnings: &mut Vec<String>) {
        let is_placed = |entity: &&mut Pending| !entity.is_container && !entity.is_optional;
        for entity in self.all[1..].iter_mut().filter(is_placed) {
            entity.write_origin(photometry);
        }
        let targets = Targets::among(self.all.iter().map(|entity| &entity.keys));
        let mut hidden = 0;
        for entity in self.all[1..].iter_mut().filter(is_placed) {
            let angles = Angles::of_axes(entity.world_from_local.matrix3);
            match &entity.light {
                Some(light) => {
                    entity.is_optional = !photometry.write(light, angles, targets.aim(&entity.keys), &mut entity.keys);
                    hidden += usize::from(entity.is_optional);
                }
                None if entity.has_shapes() => {
                    angles::turn_direction(entity.world_from_local.matrix3, &mut entity.keys)
                }
                None => angles.write(&mut entity.keys),
            }
        }
        if hidden > 0 {
            warnings.push(format!("the map goes without {}", counted(hidden, "hidden light")));
        }
    }

    /// Gives each group and layer an id of its own, and has what it holds name that.
    fn write_holders(&mut self) {
        let number = |entity: &Pending| entity.keys.get(ID)?.parse::<u32>().ok().map(u64::from);
        let mut highest = self.all.iter().filter_map(number).max().unwrap_or_default();
        let mut taken = BTreeSet::new();
        for entity in self.all.iter_mut().filter(|entity| entity.is_container) {
            if !number(entity).is_some_and(|id| taken.insert(id)) {
                highest += 1;
                entity.keys.set(ID, highest.to_string());
                // A copy that was made here need not hold what the others do.
                links::unlink(&mut entity.keys);
            }
        }
        for index in 1..self.all.len() {
            let holder = &self.all[self.all[index].holder];
            if holder.is_container {
                let [kind, id] = [TYPE, ID].map(|key| holder.keys.get(key).unwrap_or_default().to_owned());
                self.all[index].keys.set(&kind, id);
            }
        }
    }
}

/// Warnings about what compilers and other editors will not see.
fn kept_as_comments(entities: &[Entity]) -> Vec<String> {
    const KEPT: &str = "in comments that only Quintet reads";
    let mut warnings = Vec::new();
    let patches: usize = entities.iter().map(|entity| entity.patches.len()).sum();
    if patches > 0 {
        warnings.push(format!("qbsp takes no curves, so the map holds {} {KEPT}", counted(patches, "patch")));
    }
    let faces = entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
    let flagged = faces.filter(|face| face.surface != Surface::default()).count();
    if flagged > 0 {
        warnings.push(format!(
            "qbsp takes no surface flags, so the map holds those of {} {KEPT}",
            counted(flagged, "face")
        ));
    }
    let keys = entities.iter().flat_map(|entity| &entity.keys).filter(|(key, value)| !map::is_compilable(key, value));
    let names: BTreeSet<_> = keys.map(|(key, _)| format!("{key:.60?}")).collect();
    if !names.is_empty() {
        let limits = format!("keys of {} bytes and values of {}", map::MAX_COMPILED_KEY, map::MAX_COMPILED_VALUE);
        warnings.push(format!("qbsp takes at most {limits}, so the map holds {} {KEPT}", listed(names)));
    }
    warnings
}
