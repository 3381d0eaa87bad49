//! The caches that follow the level.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use authoring::{OpenDocument, Selection};
use engine_core::Bounds;
use engine_core::assets::{Asset, AssetId, AssetKind, Assets};
use engine_core::collision::{Colliders, LayerNames};
use engine_core::document::{Document, Format, Record, RecordId};
use engine_core::level::{Brush, Camera, Environment, Hierarchy, Layer, Light, LightKind, ReflectionProbe};
use engine_core::model::Model;
use engine_core::scene::Changes;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;
use shell::Workspace;
use viewport::{Emphasis, LevelScene, Scene};

use super::colliders::{self, ColliderView, SelectedColliders};
use super::layers::Layers;
use super::loaders::{BakeLoader, PrefabLoader};
use super::marks::Marks;
use super::navigation::{self, Navigation};
use super::phantoms::{Phantom, Phantoms};
use super::pieces::{PieceSizes, PlacedPiece};
use super::surroundings::Surroundings;
use super::turns::Turns;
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
    /// Lights, probes and environments that show nothing themselves.
    pub(super) lights: BTreeSet<RecordId>,
    pub layers: Layers,
    /// The entities that are only a tool's preview, with what their prefabs supply.
    pub ghosts: FxHashSet<RecordId>,
    phantoms: Phantoms,
    pub surroundings: Surroundings,
    pub sizes: RefCell<PieceSizes>,
    pub turns: Turns,
    /// Current only after [`Self::update_colliders`].
    pub colliders: Colliders,
    pub selected_colliders: SelectedColliders,
    /// There while the view mode is on.
    pub collider_view: Option<ColliderView>,
    pub navigation: Navigation,
    prefabs: PrefabLoader,
    bake: BakeLoader,
    /// The entities with an asset that could not be loaded, also inside a prefab.
    pub broken: FxHashSet<RecordId>,
    /// Goes up when anything here changes.
    pub revision: u64,
    /// The selected entities that are not below another selected one, in tree order.
    pub tops: Rc<[RecordId]>,
    /// Whether one of `tops` is a brush or a group. Many actions ask this in each frame.
    pub tops_may_have_brushes: bool,
    tops_revisions: (u64, u64),
    /// Shown or hidden since the last sync.
    pub(super) toggled: Vec<RecordId>,
    /// Whether an animator has played since the last sync.
    has_new_poses: bool,
}

impl World {
    pub fn new(marks: Marks) -> Self {
        Self { marks, ..Self::default() }
    }

    /// Keeps only the marks and the surroundings. The next sync must be given every record.
    pub fn drop_caches(&mut self) {
        let marks = std::mem::take(&mut self.marks);
        let surroundings = std::mem::take(&mut self.surroundings);
        *self = Self { marks, surroundings, revision: self.revision + 1, ..Self::default() };
    }

    /// Takes the place of any earlier ones.
    pub fn set_surroundings(&mut self, surroundings: Surroundings) {
        self.surroundings.remove_from(&mut self.level.scene);
        self.surroundings = surroundings;
        self.collider_view = None;
        self.show_surroundings();
    }

    /// Call again after the caches have been dropped.
    pub fn show_surroundings(&mut self) {
        self.surroundings.add_to(&mut self.level.scene);
        self.level.set_outer_environment(self.surroundings.level.as_ref().map(|level| level.environment.clone()));
        self.toggled.extend(self.hierarchy.children(None));
    }

    pub fn show_phantoms(&mut self, phantoms: &[Phantom]) {
        self.phantoms.show(&mut self.level.scene, phantoms);
        if let Some(view) = &mut self.collider_view {
            view.phantoms.show(&mut view.scene, phantoms);
        }
    }

    /// Turns the view of colliders on or off. The next sync fills it.
    pub fn show_colliders(&mut self, is_shown: bool, selection: &Selection) {
        if !is_shown {
            self.collider_view = None;
        } else if self.collider_view.is_none() {
            let view = self.collider_view.insert(ColliderView::default());
            view.select(&self.hierarchy.with_descendants(&self.tops), selection.active());
            self.surroundings.add_to(&mut view.scene);
        }
    }

    /// What the viewport draws, and what a click selects in.
    pub fn shown_scene(&self) -> &Scene {
        self.collider_view.as_ref().map_or(&self.level.scene, |view| &view.scene)
    }

    pub fn shown_scene_mut(&mut self) -> &mut Scene {
        self.collider_view.as_mut().map_or(&mut self.level.scene, |view| &mut view.scene)
    }

    pub fn sync(&mut self, workspace: &mut Workspace) {
        let arrived = workspace.project.take_arrivals();
        self.prefabs.sync(workspace, &arrived);
        if !arrived.is_empty() {
            self.sizes.get_mut().mark_stale();
        }
        let changed = workspace.take_changes();
        let document = &workspace.tab.document;
        let has_new_brush = changed.iter().any(|id| is_brush(document, *id) && workspace.tab.selection.contains(*id));
        self.tops_may_have_brushes |= has_new_brush;
        let is_behind = std::mem::take(&mut self.has_new_poses) || self.level.is_busy() || !self.toggled.is_empty();
        if is_behind || !changed.is_empty() || !arrived.is_empty() {
            self.catch_up(workspace, changed, &arrived);
        }
        self.bake.sync(workspace, &mut self.level);
        let revisions = (workspace.tab.selection.revision(), self.hierarchy.shape_revision());
        if self.tops_revisions != revisions {
            self.tops_revisions = revisions;
            self.tops = self.hierarchy.tops(workspace.tab.selection.ids()).into();
            self.tops_may_have_brushes =
                self.tops.iter().any(|id| self.hierarchy.has_children(*id) || is_brush(&workspace.tab.document, *id));
            self.outline(workspace.tab.selection.active());
            self.revision += 1;
            workspace.window.ctx.request_repaint();
        }
        self.follow_colliders(workspace);
    }

    fn outline(&mut self, active: Option<RecordId>) {
        let all = self.hierarchy.with_descendants(&self.tops);
        self.selected_colliders.select(&all, &self.tops, active);
        if let Some(view) = &mut self.collider_view {
            view.select(&all, active);
        }
        self.level.scene.set_outlined(all, active);
    }

    fn follow_colliders(&mut self, workspace: &Workspace) {
        let document = &workspace.tab.document;
        let ctx = &workspace.window.ctx;
        let layers = LayerNames::new(&workspace.project.settings().collision_layers);
        if layers != *self.colliders.layers() {
            self.colliders.set_layers(layers);
            self.revision += 1;
        }
        if self.selected_colliders.is_due(self.revision) {
            self.selected_colliders.update(&mut self.colliders, document, &self.hierarchy, &self.level, ctx);
        }
        let Some(view) = &mut self.collider_view else { return };
        self.colliders.update(document, &self.hierarchy, self.level.looks());
        let level = colliders::Level {
            hierarchy: &self.hierarchy,
            colliders: &self.colliders,
            drawn: &self.level.scene,
            ghosts: &self.ghosts,
            is_hidden: &|id| self.marks.hides(&self.hierarchy, &self.layers, &self.lights, id),
        };
        view.update(&level, ctx);
    }

    /// Colliders cost nothing until this is first called. Call it after a sync.
    pub fn update_colliders(&mut self, document: &Document) {
        self.colliders.update(document, &self.hierarchy, self.level.looks());
    }

    /// Keeps the navigation mesh current while it `is_needed`, and in the picture while it `is_shown`.
    pub fn follow_navigation(&mut self, workspace: &Workspace, is_needed: bool, is_shown: bool) {
        self.navigation.is_needed = is_needed;
        if is_needed {
            self.update_navigation(workspace);
        } else {
            self.navigation.cancel();
        }
        self.navigation.show_in(&mut self.level.scene, is_shown);
    }

    fn update_navigation(&mut self, workspace: &Workspace) {
        let ctx = &workspace.window.ctx;
        self.navigation.follow_settings(workspace.project.settings());
        let agent = self.navigation.agent(&self.marks.navigation_agent);
        self.navigation.poll(&agent, ctx);
        if !self.navigation.is_due(self.revision, &agent) || workspace.project.assets.pending() > 0 {
            return;
        }
        let document = &workspace.tab.document;
        self.update_colliders(document);
        let Self { hierarchy, colliders, ghosts, .. } = self;
        self.navigation.start(&navigation::Level { document, hierarchy, colliders, ghosts }, self.revision, agent, ctx);
    }

    /// Plays the selected characters and emitters, or all. They stay in their places, and the level is not changed.
    pub fn animate(&mut self, workspace: &Workspace, plays_all: bool) {
        let is_selected = |id| self.hierarchy.lineage(id).any(|id| workspace.tab.selection.contains(id));
        let is_hidden = |id| self.marks.hides(&self.hierarchy, &self.layers, &self.lights, id);
        let plays = |id| (plays_all || is_selected(id)) && !is_hidden(id);
        let seconds = workspace.window.ctx.input(|input| input.stable_dt.min(0.25));
        self.has_new_poses |= self.level.tick_animators(seconds, &workspace.tab.document, &self.hierarchy, plays);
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
        self.isolate_new(document, &changed);
        let mut touched = self.hierarchy.update(document, &changed);
        parents.extend(changed.iter().filter_map(|id| self.hierarchy.parent(*id)));
        self.classify(document, changed.iter().chain(&parents).copied());
        self.follow_preview(document, &changed);
        self.navigation.note(&changed);
        self.navigation.note(&touched);
        touched.extend(self.hierarchy.with_descendants(&std::mem::take(&mut self.toggled)));
        if let Some(view) = &mut self.collider_view {
            view.note(&changed);
            view.note(&touched);
        }
        let changes = Changes { edited: changed, touched, arrived: arrived.to_vec(), ..Changes::default() };
        let is_hidden = |hierarchy: &Hierarchy, id| self.marks.hides(hierarchy, &self.layers, &self.lights, id);
        self.level.apply(document, &mut self.hierarchy, assets, changes, is_hidden);
        renderer.sweep();

        self.broken = self.level.broken_entities().collect();
        self.broken.extend(self.prefabs.problems(document, assets).iter().filter_map(|problem| problem.record));
        self.revision += 1;
        // A panel drawn earlier in this frame has not seen the change.
        ctx.request_repaint();
    }

    /// What is made during an isolation joins it, or it could not be seen. Call before the hierarchy is updated.
    fn isolate_new(&mut self, document: &Document, changed: &[RecordId]) {
        if self.marks.isolated.is_empty() {
            return;
        }
        let is_own = |id: RecordId| document.record(id).is_some_and(|record| record.instance().is_none());
        let new = changed.iter().copied().filter(|id| is_own(*id) && self.hierarchy.place_of(*id).is_none());
        self.marks.isolated.extend(new);
    }

    /// Brings the sets of cameras, lights, layers, and entities with icons or annotations up to date for `ids`.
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
            set_member(&mut self.lights, id, record.is_some_and(|record| only_gives_light(format, record)));
            if self.layers.set(id, record.and_then(layer_of)) {
                self.toggled.push(id);
            }
        }
    }

    fn follow_preview(&mut self, document: &OpenDocument, changed: &[RecordId]) {
        if self.ghosts.is_empty() && !document.has_preview() {
            return;
        }
        for &id in changed {
            if self.hierarchy.lineage(id).any(|id| document.is_only_previewed(id)) {
                self.ghosts.insert(id);
                self.level.scene.set_emphasis(id, Emphasis::Ghost);
            } else if self.ghosts.remove(&id) {
                self.level.scene.set_emphasis(id, Emphasis::Normal);
            }
        }
    }

    /// Whether `id` is `ancestor` or below it.
    pub fn is_within(&self, id: RecordId, ancestor: RecordId) -> bool {
        self.hierarchy.lineage(id).any(|above| above == ancestor)
    }

    /// The names of the model's own materials, slot by slot.
    pub fn own_materials(&self, id: RecordId) -> Vec<String> {
        self.level.look(id).iter().flat_map(|look| &look.figure().slots).map(|slot| slot.name.clone()).collect()
    }

    /// What a click on `id` selects: the outermost prefab instance around it, and with each further click the next inside.
    pub fn clicked(&self, document: &Document, selection: &Selection, id: RecordId) -> RecordId {
        let instances: Vec<_> = std::iter::successors(Some(id), |id| document.record(*id)?.instance()).collect();
        let is_entered = |instance: RecordId| {
            selection.len() == 1 && selection.active().is_some_and(|active| self.is_within(active, instance))
        };
        instances.into_iter().rev().find(|instance| !is_entered(*instance)).unwrap_or(id)
    }

    pub fn has_sun(&self, document: &Document) -> bool {
        self.iconic.iter().any(|id| document.component::<Light>(*id).is_some_and(|light| light.kind == LightKind::Sun))
    }

    /// Whether it holds more than suns and environments, as a new level does not.
    pub fn has_something_to_see(&self, document: &Document) -> bool {
        let is_lamp = |id| document.component::<Light>(id).is_some_and(|light| light.kind != LightKind::Sun);
        document.ids().any(|id| !self.lights.contains(&id) || is_lamp(id))
    }

    /// The place of an object of the scene, which is an entity's or one of the surroundings.
    pub fn world_from_object(&self, id: RecordId) -> Affine3A {
        match self.surroundings.bystanders.get(&id) {
            Some(bystander) => bystander.prefab_from_local,
            None => self.hierarchy.world_from_local(id),
        }
    }

    /// Whether all that it shows is a decal, which nothing is placed on or against.
    pub fn is_decal(&self, id: RecordId) -> bool {
        self.level.scene.look(id).is_some_and(|look| look.is_decal())
    }

    /// `None` if it shows nothing, or is tilted.
    pub fn piece(&self, id: RecordId) -> Option<PlacedPiece> {
        PlacedPiece::new(id, self.level.scene.look(id)?.bounds(), self.world_from_object(id))
    }

    /// The objects whose boxes touch `region`, apart from previews and decals.
    pub fn objects_touching(&self, region: &Bounds) -> impl Iterator<Item = (RecordId, Bounds)> + use<'_> {
        let is_real = |id: RecordId| self.hierarchy.place_of(id).is_some() || self.surroundings.contains(id);
        let counts = move |id: RecordId| is_real(id) && !self.ghosts.contains(&id) && !self.is_decal(id);
        self.level.scene.touching(region).into_iter().filter(move |(id, _)| counts(*id))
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

pub(super) fn set_member(set: &mut BTreeSet<RecordId>, id: RecordId, is_member: bool) {
    if is_member {
        set.insert(id);
    } else {
        set.remove(&id);
    }
}

fn is_brush(document: &Document, id: RecordId) -> bool {
    document.record(id).is_some_and(Record::has::<Brush>)
}

fn layer_of(record: &Record) -> Option<String> {
    record.component::<Layer>().map(|layer| layer.name).filter(|name| !name.is_empty())
}

fn only_gives_light(format: &Format, record: &Record) -> bool {
    let gives_light = record.has::<Light>() || record.has::<Environment>() || record.has::<ReflectionProbe>();
    gives_light && !components::has_body(format, record)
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
