//! Groups what is to be drawn, so that draw calls follow the number of distinct meshes and surfaces.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use engine_core::level::Facing;
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Deform, Geometry};
use glam::{Affine3A, Vec3, vec4};
use rustc_hash::FxHashMap;

use super::material;
use super::resources::lod;
use crate::camera::{CameraView, Section};
use crate::gl::Instance;
use crate::scene::{Cluster, Emphasis, Object, Scene, is_merged, is_on_screen, pick_id};

/// Set in the slot that an id buffer holds, where it shows a cap. `edges.glsl` has the same constant.
pub const CAP_FLAG: u32 = 1 << 31;

/// The largest prime that a float holds exactly, with every number below it.
const PRIME_IN_A_FLOAT: u128 = 16_777_213;

static CAP_SURFACE: LazyLock<Surface> =
    LazyLock::new(|| Surface { base_color: vec4(0.085, 0.04, 0.035, 1.0), double_sided: true, ..Surface::default() });

/// One draw call: a geometry with a surface, in one place or many.
#[derive(Clone)]
pub struct Batch<'a> {
    pub geometry: Cow<'a, Arc<Geometry>>,
    pub surface: &'a Surface,
    pub deform: Option<&'a Arc<Deform>>,
    pub is_mirrored: bool,
    pub kind: BatchKind,
    pub emphasis: Emphasis,
    /// The cells a side of the coarse mesh that is drawn in its place, if one is.
    pub lod: Option<u8>,
    /// Among the instances of all the [`Batches`].
    pub instances: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BatchKind {
    /// The only kind that a section cuts.
    InWorld,
    OnScreen,
    /// The face that closes an object where a section cuts it.
    Cap,
}

/// Some of a scene's objects, in the order to draw them: by [`Phase`], and within a phase by depth.
#[derive(Default)]
pub struct Batches<'a> {
    batches: Vec<Batch<'a>>,
    instances: Vec<Instance>,
}

/// A run of batches, with just their own instances.
#[derive(Clone, Copy)]
pub struct BatchList<'a> {
    pub batches: &'a [Batch<'a>],
    pub instances: &'a [Instance],
}

/// Which pass draws a batch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Opaque,
    CutOut,
    Glass,
    Decal,
    Blended,
    /// Blended after tone mapping.
    Aid,
    Ghost,
}

/// Batches that are equal in this can be one.
#[derive(PartialEq, Eq, Hash)]
struct BatchKey {
    geometry: *const Geometry,
    surface: *const Surface,
    deform: Option<*const Deform>,
    is_mirrored: bool,
    kind: BatchKind,
    emphasis: Emphasis,
    lod: Option<u8>,
}

/// How closely batches keep to the objects that are asked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    #[default]
    Exact,
    /// They may have more. Those are out of view, and spare the splitting of a cluster.
    AtLeast,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub extent: Extent,
    /// The picture's height, if what is small in it is to be made coarse.
    pub lod_rows: Option<u32>,
    pub omits_editing_aids: bool,
}

impl Phase {
    fn is_far_to_near(self) -> bool {
        matches!(self, Self::Blended | Self::Aid)
    }
}

impl Batch<'_> {
    /// Whether it is no part of the lit world, so that effects leave it alone.
    pub fn is_aid(&self) -> bool {
        self.emphasis != Emphasis::Normal || self.kind != BatchKind::InWorld || self.surface.is_editing_aid
    }

    pub fn is_drawn_after_tone_mapping(&self) -> bool {
        self.phase() >= Phase::Aid
    }

    fn phase(&self) -> Phase {
        if self.emphasis == Emphasis::Ghost {
            return Phase::Ghost;
        }
        if self.is_aid() && self.surface.is_see_through() {
            return Phase::Aid;
        }
        match self.surface.alpha {
            _ if self.surface.decal_order.is_some() => Phase::Decal,
            _ if material::is_glass(self.surface) => Phase::Glass,
            Alpha::Opaque => Phase::Opaque,
            Alpha::CutOut(_) => Phase::CutOut,
            Alpha::Blend | Alpha::Additive => Phase::Blended,
        }
    }

    fn key(&self) -> BatchKey {
        BatchKey {
            geometry: Arc::as_ptr(&self.geometry),
            surface: self.surface,
            deform: self.deform.map(Arc::as_ptr),
            is_mirrored: self.is_mirrored,
            kind: self.kind,
            emphasis: self.emphasis,
            lod: self.lod,
        }
    }
}

impl<'a> Batches<'a> {
    /// Batches the objects with these indices. The view's section removes some, and gives others caps. Without a view
    /// nothing is sorted by depth, and parts that turn to the camera are left out.
    pub fn new(
        scene: &'a Scene,
        objects: impl Iterator<Item = usize>,
        view: Option<&CameraView>,
        extent: Extent,
    ) -> Self {
        Self::with_options(scene, objects, view, Options { extent, ..Options::default() })
    }

    pub fn with_options(
        scene: &'a Scene,
        objects: impl Iterator<Item = usize>,
        view: Option<&CameraView>,
        options: Options,
    ) -> Self {
        let forward = view.map_or(Vec3::ZERO, CameraView::forward);
        let mut builder = Builder { view, forward, options, ..Builder::default() };
        let section = view.and_then(CameraView::section_plane);
        let mut clustered: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for index in objects {
            let object = &scene.objects[index];
            if object.is_removed_by(section) {
                continue;
            }
            match object.cluster {
                Some(cluster) => clustered.entry(cluster).or_default().push(index),
                None => builder.add_object(index, object, |_| true),
            }
            if let Some(section) = section
                && section.reaches(&object.bounds)
            {
                builder.add_cap(scene, index, section);
            }
        }
        for (cluster, wanted) in clustered {
            builder.add_members(scene, scene.clusters.get(cluster), &wanted);
        }
        builder.finish()
    }

    /// Adds one instance of a batch, to be drawn last. Only [`Self::all`] is of use after that.
    pub fn push(&mut self, batch: &Batch<'a>, instance: Instance) {
        let start = self.instances.len();
        self.instances.push(instance);
        match self.batches.last_mut() {
            Some(last) if last.key() == batch.key() => last.instances.end = start + 1,
            _ => self.batches.push(Batch { instances: start..start + 1, ..batch.clone() }),
        }
    }

    pub fn all(&self) -> BatchList<'_> {
        self.phases(Phase::Opaque, Phase::Ghost)
    }

    pub fn without_ghosts(&self) -> BatchList<'_> {
        self.phases(Phase::Opaque, Phase::Aid)
    }

    pub fn opaque(&self) -> BatchList<'_> {
        self.phases(Phase::Opaque, Phase::Opaque)
    }

    pub fn cut_out(&self) -> BatchList<'_> {
        self.phases(Phase::CutOut, Phase::CutOut)
    }

    /// The opaque and the cut-out ones.
    pub fn solid(&self) -> BatchList<'_> {
        self.phases(Phase::Opaque, Phase::CutOut)
    }

    /// The solid ones, and glass, which may have solid parts.
    pub fn casters(&self) -> BatchList<'_> {
        self.phases(Phase::Opaque, Phase::Glass)
    }

    /// In no useful order.
    pub fn glass(&self) -> BatchList<'_> {
        self.phases(Phase::Glass, Phase::Glass)
    }

    /// Each of their instances, with its batch.
    pub fn glass_and_blended(&self) -> impl Iterator<Item = (&Batch<'a>, Instance)> {
        let batches = self.batches.iter().filter(|batch| matches!(batch.phase(), Phase::Glass | Phase::Blended));
        batches.flat_map(|batch| self.instances[batch.instances.clone()].iter().map(move |instance| (batch, *instance)))
    }

    pub fn decals(&self) -> BatchList<'_> {
        self.phases(Phase::Decal, Phase::Decal)
    }

    pub fn blended(&self) -> BatchList<'_> {
        self.phases(Phase::Blended, Phase::Blended)
    }

    pub fn aids(&self) -> BatchList<'_> {
        self.phases(Phase::Aid, Phase::Aid)
    }

    pub fn ghosts(&self) -> BatchList<'_> {
        self.phases(Phase::Ghost, Phase::Ghost)
    }

    fn phases(&self, first: Phase, last: Phase) -> BatchList<'_> {
        let start = self.batches.partition_point(|batch| batch.phase() < first);
        let end = self.batches.partition_point(|batch| batch.phase() <= last);
        let first_instance =
            |index: usize| self.batches.get(index).map_or(self.instances.len(), |it| it.instances.start);
        let instances = &self.instances[first_instance(start)..first_instance(end)];
        BatchList { batches: &self.batches[start..end], instances }
    }
}

impl BatchList<'_> {
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Where the instances of one of its batches lie in `self.instances`.
    pub fn instances_of(&self, batch: &Batch) -> Range<usize> {
        let offset = self.batches[0].instances.start;
        batch.instances.start - offset..batch.instances.end - offset
    }
}

/// A batch that is still collecting its instances.
struct Group<'a> {
    batch: Batch<'a>,
    instances: Vec<Instance>,
    /// Within a phase, the lowest is drawn first.
    order: f32,
}

#[derive(Default)]
struct Builder<'a, 'view> {
    view: Option<&'view CameraView>,
    /// The view's, worked out once.
    forward: Vec3,
    options: Options,
    groups: Vec<Group<'a>>,
    /// The index of each group that takes more instances.
    shared_groups: FxHashMap<BatchKey, usize>,
    centers: FxHashMap<*const Geometry, Vec3>,
}

impl<'a> Builder<'a, '_> {
    fn depth_of(&self, point: Vec3) -> f32 {
        self.view.map_or(0.0, |view| (point - view.position).dot(self.forward))
    }

    /// The most pixels that an object can be across. `None` where all is drawn in full detail.
    fn pixels_across(&self, object: &Object) -> Option<f32> {
        let rows = self.options.lod_rows? as f32;
        let nearest = self.depth_of(object.bounds.center()) - object.bounds.radius();
        Some(object.bounds.size().max_element() * rows / (2.0 * self.view?.half_extent(nearest).y))
    }

    fn omits(&self, surface: &Surface) -> bool {
        surface.is_editing_aid && self.options.omits_editing_aids
    }

    /// Adds the objects with the indices in `wanted`, as their whole cluster if that will do.
    fn add_members(&mut self, scene: &'a Scene, cluster: &'a Cluster, wanted: &[usize]) {
        let is_whole = self.options.extent == Extent::AtLeast || wanted.len() == cluster.members.len();
        let merged = is_whole.then(|| cluster.merged(&scene.objects));
        if merged.is_none_or(|merged| merged.lacks_parts) {
            for &index in wanted {
                self.add_object(index, &scene.objects[index], |surface| !is_whole || !is_merged(surface));
            }
        }
        let Some(merged) = merged else { return };
        let depth = self.depth_of(merged.bounds.center());
        for (surface, geometry) in &merged.parts {
            if self.omits(surface) {
                continue;
            }
            let batch = Batch {
                geometry: Cow::Borrowed(geometry),
                surface,
                deform: None,
                is_mirrored: false,
                kind: BatchKind::InWorld,
                emphasis: cluster.emphasis(),
                lod: None,
                instances: 0..0,
            };
            let order = if batch.phase().is_far_to_near() { -depth } else { depth };
            let group = self.add_group(batch, order);
            self.groups[group].instances.push(Instance { matrix: Affine3A::IDENTITY.to_cols_array(), pick: [0, 0] });
        }
    }

    /// Adds those of its parts whose surface `takes` picks.
    fn add_object(&mut self, index: usize, object: &'a Object, takes: impl Fn(&Surface) -> bool) {
        let pixels_across = self.pixels_across(object);
        for part in &object.look.figure().parts {
            let Some(surface) = object.look.surfaces().get(part.slot) else { continue };
            if !takes(surface) || self.omits(surface) {
                continue;
            }
            let world_from_part = match (part.facing, self.view) {
                (Facing::Fixed, _) => object.world_from_figure * part.figure_from_part,
                (_, Some(view)) => object.world_from_part(part, view),
                (_, None) => continue,
            };
            let can_be_coarse = part.deform.is_none() && surface.alpha == Alpha::Opaque && !object.look.is_brushwork();
            let lod = match pixels_across {
                Some(pixels) if can_be_coarse => lod::cells_for(&part.geometry, pixels),
                _ => None,
            };
            let batch = Batch {
                geometry: Cow::Borrowed(&part.geometry),
                surface,
                deform: part.deform.as_ref(),
                is_mirrored: world_from_part.matrix3.determinant() < 0.0,
                kind: if is_on_screen(part) { BatchKind::OnScreen } else { BatchKind::InWorld },
                emphasis: object.emphasis,
                lod,
                instances: 0..0,
            };
            let group = match batch.phase() {
                phase if phase.is_far_to_near() && self.view.is_some() => {
                    // The parts of a text all count as lying where its first does, so that its outline stays behind it.
                    let placed = if batch.surface.is_text { &object.look.figure().parts[0] } else { part };
                    self.own_group(batch, &placed.geometry, &world_from_part)
                }
                // Decals of one order go by their ids, which no view and no edit changes.
                Phase::Decal => self.add_group(batch, (object.id.0.as_u128() % PRIME_IN_A_FLOAT) as f32),
                _ => self.shared_group(batch, object),
            };
            let pick = [pick_id(index), part.slot as u32];
            self.groups[group].instances.push(Instance { matrix: world_from_part.to_cols_array(), pick });
        }
    }

    fn add_cap(&mut self, scene: &Scene, index: usize, section: Section) {
        let object = &scene.objects[index];
        let Some(cap) = scene.caps.of(object, section) else { return };
        let batch = Batch {
            geometry: Cow::Owned(cap.geometry),
            surface: &CAP_SURFACE,
            deform: None,
            is_mirrored: false,
            kind: BatchKind::Cap,
            emphasis: object.emphasis,
            lod: None,
            instances: 0..0,
        };
        let group = self.shared_group(batch, object);
        let pick = [pick_id(index), cap.slot as u32 | CAP_FLAG];
        self.groups[group].instances.push(Instance { matrix: object.world_from_figure.to_cols_array(), pick });
    }

    /// A blended part has a group to itself, to be sorted from far to near.
    fn own_group(&mut self, batch: Batch<'a>, geometry: &Arc<Geometry>, world_from_part: &Affine3A) -> usize {
        let center = *self.centers.entry(Arc::as_ptr(geometry)).or_insert_with(|| geometry.bounds().center());
        let order = -self.depth_of(world_from_part.transform_point3(center));
        self.add_group(batch, order)
    }

    /// Other parts that draw alike share one. Those are sorted from near to far, by their first object.
    fn shared_group(&mut self, batch: Batch<'a>, object: &Object) -> usize {
        let next = self.groups.len();
        let group = *self.shared_groups.entry(batch.key()).or_insert(next);
        if group == next {
            self.add_group(batch, self.depth_of(object.bounds.center()));
        }
        group
    }

    fn add_group(&mut self, batch: Batch<'a>, order: f32) -> usize {
        self.groups.push(Group { batch, instances: Vec::new(), order });
        self.groups.len() - 1
    }

    /// Sorts the groups, and joins neighbours that draw alike.
    fn finish(mut self) -> Batches<'a> {
        let rank = |group: &Group| (group.batch.phase(), group.batch.surface.decal_order);
        self.groups.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.order.total_cmp(&b.order)));
        let mut batches: Vec<Batch> = Vec::with_capacity(self.groups.len());
        let mut instances = Vec::new();
        for group in self.groups {
            let start = instances.len();
            instances.extend(group.instances);
            match batches.last_mut() {
                Some(last) if last.key() == group.batch.key() => last.instances.end = instances.len(),
                _ => batches.push(Batch { instances: start..instances.len(), ..group.batch }),
            }
        }
        Batches { batches, instances }
    }
}
