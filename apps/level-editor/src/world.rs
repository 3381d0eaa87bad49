//! Everything derived from the level, kept up to date from its change sets, and the user's own marks on it.

use std::collections::BTreeSet;
use std::rc::Rc;

use engine_core::Bounds;
use engine_core::assets::AssetId;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{
    Blockout, Camera, Environment, Hierarchy, Light, LightKind, Mesh, ParticleEmitter, Prefab, Text,
};
use glam::Vec3;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use shell::Workspace;
use viewport::{AnimationSystem, LevelScene};

/// Per user, and never in the level. Hiding or locking an entity does the same to all below it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub hidden: BTreeSet<RecordId>,
    pub locked: BTreeSet<RecordId>,
    pub expanded: BTreeSet<RecordId>,
    /// If there are any, all else but lights is hidden.
    #[serde(skip)]
    pub isolated: BTreeSet<RecordId>,
    pub bookmarks: [Option<viewport::OrbitCamera>; 4],
}

impl Marks {
    pub fn existing_in(&self, document: &Document) -> Self {
        let kept = |ids: &BTreeSet<RecordId>| ids.iter().copied().filter(|id| document.record(*id).is_some()).collect();
        Self {
            hidden: kept(&self.hidden),
            locked: kept(&self.locked),
            expanded: kept(&self.expanded),
            isolated: BTreeSet::new(),
            bookmarks: self.bookmarks,
        }
    }

    fn hides(&self, hierarchy: &Hierarchy, lights: &BTreeSet<RecordId>, id: RecordId) -> bool {
        let is_left_out =
            !self.isolated.is_empty() && !is_marked(&self.isolated, hierarchy, id) && !lights.contains(&id);
        is_left_out || is_marked(&self.hidden, hierarchy, id)
    }
}

#[derive(Default)]
pub struct World {
    pub hierarchy: Hierarchy,
    pub level: LevelScene,
    pub actors: AnimationSystem,
    pub marks: Marks,
    /// The entities that may need an icon: lights, cameras, emitters, and those that neither show nor hold anything.
    pub iconic: BTreeSet<RecordId>,
    /// Those with a game's component that has an icon or draws something.
    pub annotated: BTreeSet<RecordId>,
    pub cameras: BTreeSet<RecordId>,
    /// Lights and environments that show nothing themselves.
    lights: BTreeSet<RecordId>,
    prefabs: crate::prefabs::Loading,
    /// The entities with an asset that could not be loaded, also inside a prefab.
    pub broken: FxHashSet<RecordId>,
    /// Goes up when anything here changes.
    pub revision: u64,
    /// The selected entities that are not below another selected one, in tree order.
    pub tops: Rc<[RecordId]>,
    tops_revisions: (u64, u64),
    /// Shown, hidden or posed since the last sync.
    toggled: Vec<RecordId>,
}

fn is_marked(marked: &BTreeSet<RecordId>, hierarchy: &Hierarchy, id: RecordId) -> bool {
    !marked.is_empty() && hierarchy.lineage(id).any(|id| marked.contains(&id))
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
        let arrived = workspace.take_arrivals();
        self.prefabs.sync(workspace, &arrived);
        let changed = workspace.take_changes();
        if !changed.is_empty() || !arrived.is_empty() || !self.toggled.is_empty() {
            self.catch_up(workspace, changed, &arrived);
        }
        let revisions = (workspace.selection.revision(), self.hierarchy.shape_revision());
        if std::mem::replace(&mut self.tops_revisions, revisions) != revisions {
            self.tops = self.hierarchy.tops(workspace.selection.ids()).into();
            self.level.scene.set_outlined(self.hierarchy.with_descendants(&self.tops), workspace.selection.active());
            self.revision += 1;
            workspace.ctx.request_repaint();
        }
    }

    /// Plays the selected characters and emitters, or all. They stay in their places, and the level is not changed.
    pub fn animate(&mut self, workspace: &Workspace, plays_all: bool) {
        let is_selected = |id| self.hierarchy.lineage(id).any(|id| workspace.selection.contains(id));
        let plays = |id| (plays_all || is_selected(id)) && !self.marks.hides(&self.hierarchy, &self.lights, id);
        let seconds = workspace.ctx.input(|input| input.stable_dt.min(0.25));
        self.toggled.extend(self.actors.tick(seconds, plays, &mut self.level.looks));
        if self.level.tick_particles(seconds, plays) {
            workspace.ctx.request_repaint();
        }
    }

    fn catch_up(&mut self, workspace: &mut Workspace, changed: Vec<RecordId>, arrived: &[AssetId]) {
        let Workspace { document, assets, renderer, ctx, .. } = workspace;
        // A level that has just been opened has its models load while its tree is built.
        let is_model =
            |id: &&AssetId| assets.catalog().kind_of(&(**id).into()) == Some(engine_core::assets::AssetKind::Model);
        let models: Vec<_> =
            document.asset_paths.keys().take_while(|_| self.revision == 0).filter(is_model).copied().collect();
        let _loading: Vec<_> = models.into_iter().map(|id| assets.load::<engine_core::model::Model>(id)).collect();
        let mut parents: FxHashSet<_> = changed.iter().filter_map(|id| self.hierarchy.parent(*id)).collect();
        let mut stale = self.hierarchy.update(document, &changed);
        parents.extend(changed.iter().filter_map(|id| self.hierarchy.parent(*id)));
        let annotating: Vec<_> = crate::hints::declared(document.format()).map(|field| &field.about.name).collect();
        for &id in changed.iter().chain(&parents) {
            let record = document.record(id);
            let (light, is_solid) = (
                record.and_then(|it| it.component::<Light>()),
                record
                    .is_some_and(|it| it.component::<Mesh>().is_some_and(|mesh| !mesh.hidden) || it.has::<Blockout>()),
            );
            let is_annotated = record.is_some_and(|it| annotating.iter().any(|name| it.get(name).is_some()));
            let needs_icon = |it: &Record| {
                light.is_some()
                    || it.has::<Camera>()
                    || it.has::<ParticleEmitter>()
                    || !(is_solid
                        || it.has::<Prefab>()
                        || it.has::<Text>()
                        || (self.hierarchy.has_children(id) && !is_annotated))
            };
            let has_icon = record.is_some_and(needs_icon);
            for (set, is_in) in [
                (&mut self.cameras, record.is_some_and(Record::has::<Camera>)),
                (&mut self.iconic, has_icon),
                (&mut self.annotated, is_annotated),
                (&mut self.lights, !is_solid && (light.is_some() || record.is_some_and(Record::has::<Environment>))),
            ] {
                _ = if is_in { set.insert(id) } else { set.remove(&id) };
            }
        }
        stale.extend(self.actors.update(document, &mut self.hierarchy, assets, &mut self.level.looks, &changed));
        stale.extend(changed);
        stale.extend(self.hierarchy.with_descendants(&std::mem::take(&mut self.toggled)));
        stale.extend(self.level.users_of(arrived, document, assets));
        stale.sort_unstable_by_key(|id| id.0.as_u128());
        stale.dedup();
        let is_hidden = |id| self.marks.hides(&self.hierarchy, &self.lights, id);
        self.level.update(document, &self.hierarchy, assets, stale, is_hidden);
        renderer.sweep();

        let problems = [self.level.problems(), self.actors.problems.clone(), self.prefabs.problems(document, assets)];
        self.broken = problems.iter().flatten().filter_map(|problem| problem.record).collect();
        self.revision += 1;
        // A panel drawn earlier in this frame has not seen the change.
        ctx.request_repaint();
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
    pub fn clicked(&self, workspace: &Workspace, id: RecordId) -> RecordId {
        let instances: Vec<_> =
            std::iter::successors(Some(id), |id| workspace.document.record(*id)?.instance()).collect();
        let is_entered = |outer: &&RecordId| {
            workspace.selection.len() == 1
                && workspace
                    .selection
                    .active()
                    .is_some_and(|active| self.hierarchy.lineage(active).any(|it| it == **outer))
        };
        instances.iter().rev().find(|outer| !is_entered(outer)).copied().unwrap_or(id)
    }

    pub fn is_locked(&self, id: RecordId) -> bool {
        is_marked(&self.marks.locked, &self.hierarchy, id)
    }

    pub fn has_sun(&self, document: &Document) -> bool {
        self.iconic.iter().any(|id| document.component::<Light>(*id).is_some_and(|light| light.kind == LightKind::Sun))
    }

    /// A locked entity that is one of `tops`, or above or below one.
    pub fn locked_among(&self, tops: &[RecordId]) -> Option<RecordId> {
        let all = if self.marks.locked.is_empty() { Vec::new() } else { self.hierarchy.with_descendants(tops) };
        all.into_iter().find(|id| self.is_locked(*id))
    }

    /// Whether the viewport may pick and move it.
    pub fn is_touchable(&self, id: RecordId) -> bool {
        !self.is_hidden(id) && !self.is_locked(id)
    }

    pub fn set_hidden(&mut self, id: RecordId, is_hidden: bool) {
        _ = if is_hidden { self.marks.hidden.insert(id) } else { self.marks.hidden.remove(&id) };
        self.toggled.push(id);
    }

    pub fn set_locked(&mut self, id: RecordId, is_locked: bool) {
        _ = if is_locked { self.marks.locked.insert(id) } else { self.marks.locked.remove(&id) };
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
