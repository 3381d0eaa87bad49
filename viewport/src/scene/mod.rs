//! What is drawn: objects, lights, particles and the environment.

mod caps;
mod contents;
mod diagram;
mod effects;
mod enclosure;
mod framing;
mod ground;
mod level_scene;
mod merging;
mod octree;
mod posed;
mod probes;
mod shape_log;
mod sky;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use contents::{Emphasis, SceneEnvironment};
pub(crate) use contents::{Object, ParticleBatch, PlacedLight, index_of_pick_id, is_on_screen, pick_id};
pub use diagram::DiagramPart;
use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::level::{Blending, Light};
use engine_core::particles::Particles;
use glam::{Affine3A, Vec3};
pub use level_scene::LevelScene;
pub(crate) use merging::{Cluster, is_merged};
pub use probes::{BakedProbes, Probes};
pub(crate) use probes::{MappedProbe, PlacedProbe, ProbeMap};
use rustc_hash::FxHashMap;
pub use sky::Sky;

use self::caps::Caps;
use self::merging::Clusters;
use self::octree::Octree;
use self::shape_log::ShapeLog;
use crate::Look;
use crate::camera::Frustum;

/// What is drawn. It is kept between frames, and changed one object at a time.
#[derive(Debug, Default)]
pub struct Scene {
    /// Its reflection probes.
    pub probes: Probes,
    pub(crate) objects: Vec<Object>,
    /// Where each id's object is in `objects`.
    indices: FxHashMap<RecordId, usize>,
    /// All but the normal ones, whether or not their objects are there.
    emphases: FxHashMap<RecordId, Emphasis>,
    lights: BTreeMap<RecordId, Vec<PlacedLight>>,
    pub(crate) emitters: BTreeMap<RecordId, ParticleBatch>,
    pub(crate) diagrams: BTreeMap<&'static str, Vec<DiagramPart>>,
    pub(crate) environment: SceneEnvironment,
    pub(crate) outlined: Vec<RecordId>,
    pub(crate) active: Option<RecordId>,
    pub(crate) is_outline_dimmed: bool,
    /// Changes with everything but the outlines.
    pub(crate) revision: u64,
    /// Changes with the objects that cast shadows, and nothing else.
    pub(crate) shape_revision: u64,
    pub(crate) shape_log: ShapeLog,
    pub(crate) outline_revision: u64,
    pub(crate) caps: Caps,
    pub(crate) clusters: Clusters,
    octree: Octree,
    triangles: usize,
}

/// Unique among all scenes, so that a render target can tell them apart.
fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(1);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Scene {
    /// One figure at the origin.
    pub fn of(look: Arc<Look>) -> Self {
        let mut scene = Self::default();
        scene.set(RecordId::default(), Affine3A::IDENTITY, Some(look), None);
        scene
    }

    /// Sets what `id` shows and how it shines. The lights inside a figure come with it.
    pub fn set(&mut self, id: RecordId, world_from_local: Affine3A, look: Option<Arc<Look>>, light: Option<Light>) {
        if !world_from_local.is_finite() {
            self.remove(id);
            return;
        }
        let mut lights = Vec::new();
        if let Some(light) = light {
            lights.push(PlacedLight::new(world_from_local, light));
        }
        for &(figure_from_light, light) in look.iter().flat_map(|look| &look.figure().lights) {
            lights.push(PlacedLight::new(world_from_local * figure_from_light, light));
        }
        lights.retain(|placed| !placed.light.hidden);
        self.set_lights(id, lights);
        let look = look.filter(|look| !look.bounds().is_empty());
        self.set_object(
            id,
            look.map(|look| Object::new(id, look, world_from_local, self.emphasis(id), next_revision())),
        );
    }

    /// Removes the object, the lights and the probe of `id`. Its particles and its emphasis stay.
    pub fn remove(&mut self, id: RecordId) {
        self.probes.set(id, Affine3A::IDENTITY, None);
        self.set(id, Affine3A::IDENTITY, None, None);
    }

    /// Sets how `id` stands out, now and whenever it is set later. [`Emphasis::Normal`] forgets it.
    pub fn set_emphasis(&mut self, id: RecordId, emphasis: Emphasis) {
        let old = match emphasis {
            Emphasis::Normal => self.emphases.remove(&id),
            _ => self.emphases.insert(id, emphasis),
        };
        let old = old.unwrap_or_default();
        if old == emphasis {
            return;
        }
        self.revision = next_revision();
        if self.indices.contains_key(&id) || self.lights.contains_key(&id) {
            self.probes.disturb(&self.bounds_of(id).unwrap_or_default());
        }
        if let Some(index) = self.index_of(id) {
            let object = &mut self.objects[index];
            self.clusters.remove(index, object);
            object.emphasis = emphasis;
            self.clusters.add(index, object);
            if old == Emphasis::Ghost || emphasis == Emphasis::Ghost {
                self.shape_revision = self.revision;
                self.shape_log.note(self.revision, object.bounds);
            }
        }
    }

    /// What [`Self::set_emphasis`] last gave `id`.
    pub fn emphasis(&self, id: RecordId) -> Emphasis {
        self.emphases.get(&id).copied().unwrap_or_default()
    }

    fn set_lights(&mut self, id: RecordId, mut lights: Vec<PlacedLight>) {
        let old_lights = self.lights.get(&id).map_or(&[][..], Vec::as_slice);
        if old_lights == lights {
            return;
        }
        if self.emphasis(id) != Emphasis::Ghost {
            for light in old_lights.iter().chain(&lights) {
                self.probes.disturb_by(light);
            }
        }
        for (new, old) in lights.iter_mut().zip(old_lights) {
            if new.casts_like(old) {
                new.shadow_token = old.shadow_token.clone();
            }
        }
        if lights.is_empty() {
            self.lights.remove(&id);
        } else {
            self.lights.insert(id, lights);
        }
        self.revision = next_revision();
    }

    fn set_object(&mut self, id: RecordId, object: Option<Object>) {
        let index = self.index_of(id);
        let old = index.map(|index| &self.objects[index]);
        let casts_shadow = old.or(object.as_ref()).is_some_and(Object::casts_shadow);
        let is_captured = old.into_iter().chain(&object).any(Object::is_in_captures);
        let touched = [old, object.as_ref()].map(|object| object.map(|object| object.bounds));
        self.triangles += object.as_ref().map_or(0, |object| object.look.triangles());
        self.triangles -= old.map_or(0, |old| old.look.triangles());
        self.octree.shift(id, old.map(Object::extent), object.as_ref().map(Object::extent));
        match (index, object) {
            (None, None) => return,
            (Some(index), Some(new)) => {
                let old = &mut self.objects[index];
                let has_same_look = Arc::ptr_eq(&old.look, &new.look);
                if has_same_look && old.world_from_figure == new.world_from_figure {
                    return;
                }
                self.clusters.remove(index, old);
                *old = Object { has_moved: has_same_look, ..new };
                self.clusters.add(index, old);
            }
            (None, Some(new)) => {
                let index = self.objects.len();
                self.indices.insert(id, index);
                self.clusters.add(index, self.objects.push_mut(new));
            }
            (Some(index), None) => {
                self.clusters.remove(index, &mut self.objects.swap_remove(index));
                self.indices.remove(&id);
                let last = self.objects.len();
                if let Some(moved) = self.objects.get_mut(index) {
                    self.indices.insert(moved.id, index);
                    self.clusters.remove(last, moved);
                    self.clusters.add(index, moved);
                }
            }
        }
        self.revision = next_revision();
        if is_captured {
            for bounds in touched.iter().flatten() {
                self.probes.disturb(bounds);
            }
        }
        if casts_shadow {
            self.shape_revision = self.revision;
            for bounds in touched.into_iter().flatten() {
                self.shape_log.note(self.revision, bounds);
            }
        }
    }

    /// Shows an emitter's living particles, each as `picture` or else as a soft dot. `None` removes them.
    pub fn set_particles(&mut self, id: RecordId, particles: Option<&Particles>, picture: Option<Arc<Image>>) {
        if self.emitters.remove(&id).is_some() {
            self.revision = next_revision();
        }
        let Some(particles) = particles else { return };
        let living: Vec<_> = particles.living().collect();
        if living.is_empty() {
            return;
        }
        let bounds = living.iter().map(|it| Bounds::around(it.position, Vec3::splat(it.size))).collect();
        let is_additive = particles.settings().blending == Blending::Additive;
        let glow = particles.settings().glow;
        self.emitters.insert(id, ParticleBatch { particles: living, picture, is_additive, glow, bounds });
        self.revision = next_revision();
    }

    /// Replaces the diagram of this name. Its parts are drawn in order, and with none it is gone.
    pub fn set_diagram(&mut self, name: &'static str, parts: Vec<DiagramPart>) {
        if self.diagram(name) == parts {
            return;
        }
        if parts.is_empty() {
            self.diagrams.remove(name);
        } else {
            self.diagrams.insert(name, parts);
        }
        self.revision = next_revision();
    }

    /// The parts of the diagram of this name.
    pub fn diagram(&self, name: &str) -> &[DiagramPart] {
        self.diagrams.get(name).map_or(&[], Vec::as_slice)
    }

    /// Replaces the sky and its settings. Setting the same again causes no new picture.
    pub fn set_environment(&mut self, new: SceneEnvironment) {
        if !self.environment.lights_like(&new) {
            self.probes.disturb_all();
        }
        if !self.environment.is_same(&new) {
            self.environment = new;
            self.revision = next_revision();
        }
    }

    /// The sky and its settings.
    pub fn environment(&self) -> &SceneEnvironment {
        &self.environment
    }

    /// Chooses the objects that get an outline. The `active` one's is lighter.
    pub fn set_outlined(&mut self, ids: Vec<RecordId>, active: Option<RecordId>) {
        self.outlined = ids;
        self.active = active;
        self.outline_revision = next_revision();
    }

    /// Makes the outlines grey, or gives them their colours back.
    pub fn dim_outlines(&mut self, is_dimmed: bool) {
        if self.is_outline_dimmed != is_dimmed {
            self.is_outline_dimmed = is_dimmed;
            self.outline_revision = next_revision();
        }
    }

    /// What `id` shows.
    pub fn look(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.object(id).map(|object| &object.look)
    }

    /// Whether `id` shows something that probes see.
    pub fn is_in_captures(&self, id: RecordId) -> bool {
        self.object(id).is_some_and(Object::is_in_captures)
    }

    /// The box of an object, in world space. That of a turned object is a little larger than need be.
    pub fn bounds_of(&self, id: RecordId) -> Option<Bounds> {
        self.object(id).map(|object| object.bounds)
    }

    /// The objects whose boxes touch `region`, each with its box, in no order.
    pub fn touching(&self, region: &Bounds) -> Vec<(RecordId, Bounds)> {
        let near = self.octree.near(|cell| cell.touches(region)).into_iter();
        near.filter_map(|id| Some((id, self.bounds_of(id)?))).filter(|(_, bounds)| bounds.touches(region)).collect()
    }

    /// The box around all objects. Lights and particles do not count.
    pub fn bounds(&self) -> Bounds {
        self.objects.iter().map(|object| object.bounds).collect()
    }

    /// How many triangles its objects have, in view or not.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// How many particles are alive.
    pub fn particles(&self) -> usize {
        self.emitters.values().map(|emitter| emitter.particles.len()).sum()
    }

    /// How many lights shine, with those inside figures.
    pub fn lights(&self) -> usize {
        self.all_lights().count()
    }

    /// In an order that stays the same while the scene does.
    pub(crate) fn all_lights(&self) -> impl Iterator<Item = &PlacedLight> {
        let shining = self.lights.iter().filter(|(id, _)| self.emphasis(**id) != Emphasis::Ghost);
        shining.flat_map(|(_, lights)| lights)
    }

    pub(crate) fn index_of(&self, id: RecordId) -> Option<usize> {
        self.indices.get(&id).copied()
    }

    /// The indices of the objects that a narrow frustum touches, in order.
    pub(crate) fn within(&self, frustum: &Frustum) -> Vec<usize> {
        let near = self.octree.near(|bounds| frustum.touches(bounds)).into_iter().map(|id| self.indices[&id]);
        let mut indices: Vec<_> = near.filter(|index| self.objects[*index].is_in(frustum)).collect();
        indices.sort_unstable();
        indices
    }

    pub(crate) fn object(&self, id: RecordId) -> Option<&Object> {
        self.objects.get(self.index_of(id)?)
    }
}
