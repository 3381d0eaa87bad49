//! Plans the drawing of glass, together with the blended surfaces and the particles that are before and behind it.
//!
//! Glass that refracts reads a copy of the picture. So all is split into layers, each with a copy of those behind it.

mod cells;
mod order;

use engine_core::document::RecordId;
use glam::{Affine3A, UVec2};
pub use order::{Area, union};
use rustc_hash::FxHashSet;

use self::cells::Cells;
use self::order::{Hull, Place};
use super::batches::{Batch, Batches};
use super::material;
use super::resources::Resources;
use crate::camera::CameraView;
use crate::gl::Instance;
use crate::scene::{Emphasis, Scene, index_of_pick_id};

/// The most copies of a picture. Refracting glass further back shares the last one, and so does not show its like.
const MAX_COPIES: u8 = 6;

/// It has no layers unless glass is in view.
#[derive(Default)]
pub struct GlassPlan<'a> {
    /// From far to near.
    pub layers: Vec<GlassLayer<'a>>,
    /// The emitters that some glass is drawn over.
    pub emitters_behind: FxHashSet<RecordId>,
}

#[derive(Default)]
pub struct GlassLayer<'a> {
    /// Drawn first.
    pub refracting: Batches<'a>,
    pub refracting_area: Option<Area>,
    /// Then these, in order.
    pub steps: Vec<Step<'a>>,
    /// Of both together.
    pub area: Option<Area>,
}

pub enum Step<'a> {
    Surfaces(Batches<'a>),
    Emitter(RecordId),
}

/// What is planned for.
pub struct Picture<'a> {
    pub scene: &'a Scene,
    pub view: &'a CameraView,
    pub pixels: UVec2,
    /// Glass refracts only then.
    pub is_lit: bool,
    pub has_clear_backdrop: bool,
}

#[derive(Clone, Copy)]
enum Thing<'list, 'a> {
    Part(&'list Batch<'a>, Instance),
    Emitter(RecordId),
}

impl<'a> GlassPlan<'a> {
    pub fn new(picture: &Picture, batches: &Batches<'a>, resources: &mut Resources) -> Self {
        let mut plan = Self::default();
        if batches.glass().is_empty() {
            return plan;
        }
        let (things, places): (Vec<Thing>, Vec<Place>) = things(picture, batches, resources).into_iter().unzip();
        let order = order::far_to_near(&places, picture.view);
        // Counted from the nearest layer. Each cell holds the least that anything further back may have.
        let mut depths = vec![0; things.len()];
        let mut least_depths = Cells::new(picture.pixels);
        let mut under_glass = Cells::new(picture.pixels);
        for &index in order.iter().rev() {
            let Place { area, glass, .. } = places[index];
            let refracts = things[index].refracts(picture);
            depths[index] = least_depths.highest(area).min(MAX_COPIES - u8::from(refracts));
            least_depths.raise(area, depths[index] + u8::from(refracts));
            match things[index] {
                Thing::Emitter(id) if under_glass.highest(area) > 0 => plan.emitters_behind.extend([id]),
                Thing::Part(..) if glass.is_some() => under_glass.raise(area, 1),
                _ => {}
            }
        }
        let deepest = depths.iter().copied().max().unwrap_or(0);
        plan.layers.resize_with(usize::from(deepest) + 1, GlassLayer::default);
        for index in order {
            let layer = &mut plan.layers[usize::from(deepest - depths[index])];
            layer.add(things[index], places[index].area, picture);
        }
        plan
    }
}

impl Thing<'_, '_> {
    fn refracts(&self, picture: &Picture) -> bool {
        let Self::Part(batch, _) = self else { return false };
        picture.is_lit && material::refracts(batch.surface, picture.has_clear_backdrop)
    }
}

impl<'a> GlassLayer<'a> {
    fn add(&mut self, thing: Thing<'_, 'a>, area: Area, picture: &Picture) {
        let grown = |so_far: Option<Area>| Some(so_far.map_or(area, |so_far| union(so_far, area)));
        self.area = grown(self.area);
        match (thing, self.steps.last_mut()) {
            (Thing::Emitter(id), _) => self.steps.push(Step::Emitter(id)),
            (Thing::Part(batch, instance), _) if thing.refracts(picture) => {
                self.refracting.push(batch, instance);
                self.refracting_area = grown(self.refracting_area);
            }
            (Thing::Part(batch, instance), Some(Step::Surfaces(batches))) => batches.push(batch, instance),
            (Thing::Part(batch, instance), _) => {
                let mut batches = Batches::default();
                batches.push(batch, instance);
                self.steps.push(Step::Surfaces(batches));
            }
        }
    }
}

/// Each instance of the glass and the blended surfaces, and each emitter in view.
fn things<'list, 'a>(
    picture: &Picture,
    batches: &'list Batches<'a>,
    resources: &mut Resources,
) -> Vec<(Thing<'list, 'a>, Place)> {
    let mut things = Vec::new();
    for (batch, instance) in batches.glass_and_blended() {
        things.push((Thing::Part(batch, instance), place_of(picture, batch, &instance, resources)));
    }
    let frustum = picture.view.frustum();
    for (id, emitter) in &picture.scene.emitters {
        if frustum.touches(&emitter.bounds) && picture.scene.emphasis(*id) == Emphasis::Normal {
            let area = picture.view.pixels_around(&emitter.bounds, picture.pixels, 0.0);
            things.push((Thing::Emitter(*id), Place { center: emitter.bounds.center(), area, glass: None }));
        }
    }
    things
}

fn place_of(picture: &Picture, batch: &Batch, instance: &Instance, resources: &mut Resources) -> Place {
    let object = index_of_pick_id(instance.pick[0]).and_then(|index| picture.scene.objects.get(index));
    let (bounds, world_from_local) = match object {
        // Only the object knows where a posed part is.
        Some(object) if batch.deform.is_some() => (object.bounds, Affine3A::IDENTITY),
        _ => (resources.bounds_of(&batch.geometry), Affine3A::from_cols_array(&instance.matrix)),
    };
    let in_world = bounds.transformed(&world_from_local);
    Place {
        center: in_world.center(),
        area: picture.view.pixels_around(&in_world, picture.pixels, 0.0),
        glass: material::is_glass(batch.surface).then(|| Hull { bounds, local_from_world: world_from_local.inverse() }),
    }
}
