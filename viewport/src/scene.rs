use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::level::{Blending, Environment, Facing, Light};
use engine_core::particles::{Particle, Particles};
use glam::{Affine3A, Mat3, Vec3};
use rustc_hash::FxHashMap;

use crate::camera_view::Frustum;
use crate::octree::Octree;
use crate::{Look, Sky};

#[derive(Debug)]
pub(crate) struct Object {
    pub id: RecordId,
    pub look: Arc<Look>,
    pub world_from_figure: Affine3A,
    pub bounds: Bounds,
}

impl Object {
    /// `None` if it is seen wherever the eye looks.
    fn reach(&self) -> Option<Bounds> {
        (!self.look.is_on_screen()).then_some(self.bounds)
    }

    pub fn is_in(&self, frustum: &Frustum) -> bool {
        frustum.touches(&self.bounds) || self.look.is_on_screen()
    }
}

/// One emitter's particles.
#[derive(Debug)]
pub(crate) struct ParticleBatch {
    pub particles: Vec<Particle>,
    pub picture: Option<Arc<Image>>,
    pub is_additive: bool,
    pub bounds: Bounds,
}

/// The sky and the settings of a scene's environment.
#[derive(Clone, Debug, Default)]
pub struct SceneEnvironment {
    pub settings: Environment,
    /// `None` for the built-in one.
    pub sky: Option<Arc<Sky>>,
    /// Otherwise a scene that has no sun is given one.
    pub is_complete: bool,
}

impl SceneEnvironment {
    pub(crate) fn sky_from_world(&self) -> Mat3 {
        Mat3::from_rotation_y(-self.settings.rotation.to_radians())
    }
}

/// What is drawn. It is kept between frames, and changed one object at a time.
#[derive(Debug, Default)]
pub struct Scene {
    pub(crate) objects: Vec<Object>,
    pub(crate) places: FxHashMap<RecordId, usize>,
    pub(crate) lights: BTreeMap<RecordId, Vec<(Affine3A, Light)>>,
    pub(crate) sprites: BTreeMap<RecordId, ParticleBatch>,
    pub(crate) environment: SceneEnvironment,
    pub(crate) outlined: Vec<RecordId>,
    pub(crate) active: Option<RecordId>,
    pub(crate) is_outline_dimmed: bool,
    pub(crate) revision: u64,
    /// As `revision`, for the objects alone. Particles and lights cast no shadows.
    pub(crate) shape_revision: u64,
    pub(crate) outline_revision: u64,
    octree: Octree,
    triangles: usize,
}

/// Unique among all scenes, so that a canvas can tell them apart.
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
            return self.remove(id);
        }
        let inside = look.iter().flat_map(|look| &look.figure().lights);
        let inside = inside.map(|(figure_from_light, light)| (world_from_local * *figure_from_light, *light));
        let mut lights: Vec<_> = light.map(|light| (world_from_local, light)).into_iter().chain(inside).collect();
        lights.retain(|(_, light)| !light.hidden);
        if self.lights.get(&id).map_or(&[][..], Vec::as_slice) != lights {
            _ = if lights.is_empty() { self.lights.remove(&id) } else { self.lights.insert(id, lights) };
            self.revision = next_revision();
        }
        let look = look.filter(|look| !look.bounds().is_empty());
        self.set_object(id, look.map(|look| (look, world_from_local)));
    }

    fn set_object(&mut self, id: RecordId, shown: Option<(Arc<Look>, Affine3A)>) {
        let place = self.places.get(&id).copied();
        let object = shown.map(|(look, world_from_figure)| Object {
            id,
            bounds: look.bounds().transformed(&world_from_figure),
            look,
            world_from_figure,
        });
        self.triangles += object.as_ref().map_or(0, |object| object.look.triangles());
        self.triangles -= place.map_or(0, |place| self.objects[place].look.triangles());
        self.octree.shift(id, place.map(|place| self.objects[place].reach()), object.as_ref().map(Object::reach));
        match (place, object) {
            (None, None) => return,
            (Some(place), Some(new)) => {
                let old = &mut self.objects[place];
                if Arc::ptr_eq(&old.look, &new.look) && old.world_from_figure == new.world_from_figure {
                    return;
                }
                *old = new;
            }
            (None, Some(new)) => {
                self.places.insert(id, self.objects.len());
                self.objects.push(new);
            }
            (Some(place), None) => {
                self.objects.swap_remove(place);
                self.places.remove(&id);
                self.places.extend(self.objects.get(place).map(|moved| (moved.id, place)));
            }
        }
        self.revision = next_revision();
        self.shape_revision = self.revision;
    }

    /// The places of the objects that a narrow frustum touches, in order.
    pub(crate) fn within(&self, frustum: &Frustum) -> Vec<usize> {
        let near = self.octree.near(|bounds| frustum.touches(bounds)).into_iter().map(|id| self.places[&id]);
        let mut places: Vec<_> = near.filter(|place| self.objects[*place].is_in(frustum)).collect();
        places.sort_unstable();
        places
    }

    /// With `None`, or with none alive, nothing is shown.
    pub fn set_particles(&mut self, id: RecordId, particles: Option<&Particles>, picture: Option<Arc<Image>>) {
        let living: Vec<_> = particles.iter().flat_map(|it| it.living()).collect();
        if self.sprites.remove(&id).is_some() || !living.is_empty() {
            self.revision = next_revision();
        }
        if let Some(particles) = particles.filter(|_| !living.is_empty()) {
            let bounds = living.iter().map(|it| Bounds::around(it.position, Vec3::splat(it.size))).collect();
            self.sprites.insert(
                id,
                ParticleBatch {
                    particles: living,
                    picture,
                    is_additive: particles.settings().blending == Blending::Additive,
                    bounds,
                },
            );
        }
    }

    pub fn particles(&self) -> usize {
        self.sprites.values().map(|cloud| cloud.particles.len()).sum()
    }

    pub fn lights(&self) -> usize {
        self.lights.values().map(Vec::len).sum()
    }

    pub fn set_environment(&mut self, new: SceneEnvironment) {
        let key = |it: &SceneEnvironment| (it.settings.clone(), it.sky.as_ref().map(Arc::as_ptr), it.is_complete);
        if key(&self.environment) != key(&new) {
            (self.environment, self.revision) = (new, next_revision());
        }
    }

    pub fn remove(&mut self, id: RecordId) {
        self.set(id, Affine3A::IDENTITY, None, None);
    }

    /// The `active` one is outlined in a lighter colour.
    pub fn set_outlined(&mut self, ids: Vec<RecordId>, active: Option<RecordId>) {
        (self.outlined, self.active, self.outline_revision) = (ids, active, next_revision());
    }

    /// Makes the outlines grey, or gives them their colours back.
    pub fn dim_outlines(&mut self, is_dimmed: bool) {
        if std::mem::replace(&mut self.is_outline_dimmed, is_dimmed) != is_dimmed {
            self.outline_revision = next_revision();
        }
    }

    fn object(&self, id: RecordId) -> Option<&Object> {
        self.objects.get(*self.places.get(&id)?)
    }

    pub fn look(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.object(id).map(|object| &object.look)
    }

    /// In the world. The box of a turned object is a little larger than need be.
    pub fn bounds_of(&self, id: RecordId) -> Option<Bounds> {
        self.object(id).map(|object| object.bounds)
    }

    pub fn bounds(&self) -> Bounds {
        self.objects.iter().map(|object| object.bounds).collect()
    }

    /// Visits points whose hull holds everything: vertices in a light scene, corners of boxes in a heavy one.
    pub(crate) fn outline_points(&self, mut visit: impl FnMut(Vec3)) {
        if self.triangles > 200_000 {
            return self.bounds().corners().into_iter().for_each(visit);
        }
        for (object, part) in
            self.objects.iter().flat_map(|object| object.look.figure().parts.iter().map(move |part| (object, part)))
        {
            if part.deform.is_some() || part.facing != Facing::Fixed {
                object.bounds.corners().into_iter().for_each(&mut visit);
                continue;
            }
            let world_from_part = object.world_from_figure * part.figure_from_part;
            part.geometry.used_positions().for_each(|position| visit(world_from_part.transform_point3(position)));
        }
    }

    pub fn triangles(&self) -> usize {
        self.triangles
    }
}
