//! Everything derived from the level, kept up to date from its change sets, and the user's own marks on it.

mod marks;
mod parts;
mod prefabs;

use std::collections::BTreeSet;
use std::rc::Rc;

use authoring::Selection;
use engine_core::Bounds;
use engine_core::assets::{Asset, AssetId, AssetKind, Assets};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Blockout, Camera, Environment, Hierarchy, Light, LightKind, Mesh};
use engine_core::model::Model;
use engine_core::scene::Changes;
use glam::Vec3;
use rustc_hash::FxHashSet;
use shell::Workspace;
use viewport::LevelScene;

pub use self::marks::Marks;
use self::marks::is_marked;
pub use self::parts::{Part, PartSelection, RecordPart};
use self::prefabs::PrefabLoader;
use crate::components;

#[derive(Default)]
pub struct World {
    pub hierarchy: Hierarchy,
    pub level: LevelScene,
    pub marks: Marks,
    /// The entities that may need an icon: lights, cameras, emitters, and those that neither show nor hold anything.
    pub iconic: BTreeSet<RecordId>,
    /// Those with a game's component that has an icon or draws something.
    pub annotated: BTreeSet<RecordId>,
    pub cameras: BTreeSet<RecordId>,
    /// Lights and environments that show nothing themselves.
    lights: BTreeSet<RecordId>,
    prefabs: PrefabLoader,
    /// The entities with an asset that could not be loaded, also inside a prefab.
    pub broken: FxHashSet<RecordId>,
    /// Goes up when anything here changes.
    pub revision: u64,
    /// The selected entities that are not below another selected one, in tree order.
    pub tops: Rc<[RecordId]>,
    tops_revisions: (u64, u64),
    /// Shown or hidden since the last sync.
    toggled: Vec<RecordId>,
    /// Whether an animator has played since the last sync.
    has_new_poses: bool,
}

impl World {
    pub fn new(marks: Marks) -> Self {
        Self { marks, ..Self::default() }
    }

    /// Keeps only the marks. The next sync must be given every record.
    pub fn drop_caches(&mut self) {
        *self = Self { marks: std::mem::take(&mut self.marks), revision: self.revision + 1, ..Self::default() };
    }

    pub fn sync(&mut self, workspace: &mut Workspace) {
        let arrived = workspace.project.take_arrivals();
        self.prefabs.sync(workspace, &arrived);
        let changed = workspace.take_changes();
        let is_behind = std::mem::take(&mut self.has_new_poses) || self.level.is_busy() || !self.toggled.is_empty();
        if is_behind || !changed.is_empty() || !arrived.is_empty() {
            self.catch_up(workspace, changed, &arrived);
        }
        let revisions = (workspace.tab.selection.revision(), self.hierarchy.shape_revision());
        if self.tops_revisions != revisions {
            self.tops_revisions = revisions;
            self.tops = self.hierarchy.tops(workspace.tab.selection.ids()).into();
            self.level
                .scene
                .set_outlined(self.hierarchy.with_descendants(&self.tops), workspace.tab.selection.active());
            self.revision += 1;
            workspace.window.ctx.request_repaint();
        }
    }

    /// Plays the selected characters and emitters, or all. They stay in their places, and the level is not changed.
    pub fn animate(&mut self, workspace: &Workspace, plays_all: bool) {
        let is_selected = |id| self.hierarchy.lineage(id).any(|id| workspace.tab.selection.contains(id));
        let plays = |id| (plays_all || is_selected(id)) && !self.marks.hides(&self.hierarchy, &self.lights, id);
        let seconds = workspace.window.ctx.input(|input| input.stable_dt.min(0.25));
        self.has_new_poses |= self.level.tick_animators(seconds, plays);
        if self.level.tick_particles(seconds, plays) {
            workspace.window.ctx.request_repaint();
        }
    }

    fn catch_up(&mut self, workspace: &mut Workspace, changed: Vec<RecordId>, arrived: &[AssetId]) {
        let document = &mut workspace.tab.document;
        let assets = &mut workspace.project.assets;
        let renderer = &mut workspace.services.renderer;
        let ctx = &workspace.window.ctx;
        // A level that has just been opened has its models load while its tree is built.
        let _loading = if self.revision == 0 { load_models(document, assets) } else { Vec::new() };
        let mut parents: FxHashSet<_> = changed.iter().filter_map(|id| self.hierarchy.parent(*id)).collect();
        let mut touched = self.hierarchy.update(document, &changed);
        parents.extend(changed.iter().filter_map(|id| self.hierarchy.parent(*id)));
        self.classify(document, changed.iter().chain(&parents).copied());
        touched.extend(self.hierarchy.with_descendants(&std::mem::take(&mut self.toggled)));
        let changes = Changes { edited: changed, touched, arrived: arrived.to_vec(), ..Changes::default() };
        let is_hidden = |hierarchy: &Hierarchy, id| self.marks.hides(hierarchy, &self.lights, id);
        self.level.apply(document, &mut self.hierarchy, assets, changes, is_hidden);
        renderer.sweep();

        self.broken = self.level.broken_entities().collect();
        self.broken.extend(self.prefabs.problems(document, assets).iter().filter_map(|problem| problem.record));
        self.revision += 1;
        // A panel drawn earlier in this frame has not seen the change.
        ctx.request_repaint();
    }

    /// Brings the sets of cameras, lights, and entities with icons or annotations up to date for `ids`.
    fn classify(&mut self, document: &Document, ids: impl Iterator<Item = RecordId>) {
        let format = document.format();
        let declared: Vec<_> = components::declared::all(format).map(|field| &field.about.name).collect();
        for id in ids {
            let record = document.record(id);
            let is_annotated = record.is_some_and(|record| declared.iter().any(|name| record.get(name).is_some()));
            let is_plain_group = self.hierarchy.has_children(id) && !is_annotated;
            let needs_icon = |record: &Record| {
                components::always_has_icon(format, record) || !(is_plain_group || components::has_body(format, record))
            };
            set_member(&mut self.cameras, id, record.is_some_and(Record::has::<Camera>));
            set_member(&mut self.iconic, id, record.is_some_and(needs_icon));
            set_member(&mut self.annotated, id, is_annotated);
            set_member(&mut self.lights, id, record.is_some_and(only_gives_light));
        }
    }

    /// Whether `id` is `ancestor` or below it.
    pub fn is_within(&self, id: RecordId, ancestor: RecordId) -> bool {
        self.hierarchy.lineage(id).any(|above| above == ancestor)
    }

    /// Those of `tops` that are neither hidden nor locked.
    pub fn movable(&self) -> impl Iterator<Item = RecordId> {
        self.tops.iter().copied().filter(|id| self.is_touchable(*id))
    }

    /// The names of the model's own materials, slot by slot.
    pub fn own_materials(&self, id: RecordId) -> Vec<String> {
        self.level.look(id).iter().flat_map(|look| &look.figure().slots).map(|slot| slot.name.clone()).collect()
    }

    pub fn is_hidden(&self, id: RecordId) -> bool {
        self.marks.hides(&self.hierarchy, &self.lights, id)
    }

    /// With none, everything is shown again.
    pub fn isolate(&mut self, ids: &[RecordId]) {
        self.marks.isolated = ids.iter().copied().collect();
        self.toggled.extend(self.hierarchy.children(None));
    }

    /// What a click on `id` selects: the outermost prefab instance around it, and with each further click the next inside.
    pub fn clicked(&self, document: &Document, selection: &Selection, id: RecordId) -> RecordId {
        let instances: Vec<_> = std::iter::successors(Some(id), |id| document.record(*id)?.instance()).collect();
        let is_entered = |instance: RecordId| {
            selection.len() == 1 && selection.active().is_some_and(|active| self.is_within(active, instance))
        };
        instances.into_iter().rev().find(|instance| !is_entered(*instance)).unwrap_or(id)
    }

    pub fn is_locked(&self, id: RecordId) -> bool {
        is_marked(&self.marks.locked, &self.hierarchy, id)
    }

    pub fn has_sun(&self, document: &Document) -> bool {
        self.iconic.iter().any(|id| document.component::<Light>(*id).is_some_and(|light| light.kind == LightKind::Sun))
    }

    /// A locked entity that is one of `tops`, or above or below one.
    pub fn locked_among(&self, tops: &[RecordId]) -> Option<RecordId> {
        if self.marks.locked.is_empty() {
            return None;
        }
        self.hierarchy.with_descendants(tops).into_iter().find(|id| self.is_locked(*id))
    }

    /// Whether the viewport may pick and move it.
    pub fn is_touchable(&self, id: RecordId) -> bool {
        !self.is_hidden(id) && !self.is_locked(id)
    }

    pub fn set_hidden(&mut self, id: RecordId, is_hidden: bool) {
        set_member(&mut self.marks.hidden, id, is_hidden);
        self.toggled.push(id);
    }

    pub fn set_locked(&mut self, id: RecordId, is_locked: bool) {
        set_member(&mut self.marks.locked, id, is_locked);
        self.revision += 1;
    }

    pub fn origin(&self, id: RecordId) -> Vec3 {
        self.hierarchy.point_to_world(id, Vec3::ZERO)
    }

    /// Around `tops` and all below them. An entity with no mesh counts as a point, unless it only holds others.
    pub fn bounds(&self, tops: &[RecordId]) -> Bounds {
        let point = |id| (!self.hierarchy.has_children(id)).then(|| Bounds::around(self.origin(id), Vec3::ZERO));
        let all = self.hierarchy.with_descendants(tops).into_iter();
        all.filter_map(|id| self.level.scene.bounds_of(id).or_else(|| point(id))).collect()
    }
}

fn set_member(set: &mut BTreeSet<RecordId>, id: RecordId, is_member: bool) {
    if is_member {
        set.insert(id);
    } else {
        set.remove(&id);
    }
}

fn only_gives_light(record: &Record) -> bool {
    let is_solid = || record.component::<Mesh>().is_some_and(|mesh| !mesh.hidden) || record.has::<Blockout>();
    (record.has::<Light>() || record.has::<Environment>()) && !is_solid()
}

fn load_models(document: &Document, assets: &mut Assets) -> Vec<Asset<Model>> {
    let mut models = Vec::new();
    for &id in document.asset_paths.keys() {
        if assets.catalog().kind_of(&id.into()) == Some(AssetKind::Model) {
            models.push(assets.load(id));
        }
    }
    models
}
