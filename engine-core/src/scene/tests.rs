//! The seam, proved by systems that depend on their neighbours and that finish in the background.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use glam::Vec3;

use super::*;
use crate::assets::Assets;
use crate::document::{Component, Document, Record, RecordId};
use crate::level::{self, Blockout, Hierarchy, Mesh, Transform};
use crate::model::Figure;
use crate::{Bounds, work};

const CUBE_TRIANGLES: usize = 12;

fn cubes(count: usize) -> Arc<Look> {
    let cube = Blockout::default().figure();
    Look::of(Figure { parts: vec![cube.parts[0].clone(); count], ..cube })
}

/// Gives a blockout one cube for itself and one for each that it touches.
struct Crowding;

impl GeometrySystem for Crowding {
    fn reads(&self) -> &'static [&'static str] {
        &[Blockout::NAME]
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        meshes.add(Use::NAVIGATION, cubes(1 + entity.neighbours().len()));
    }

    fn region(&self) -> Option<RegionOf> {
        Some(|record, world_from_local| {
            let size = record.component::<Blockout>().unwrap_or_default().size;
            Bounds::around(Vec3::ZERO, size * 0.5).transformed(world_from_local)
        })
    }
}

/// Gives a blockout one cube for each metre of its width, once `gate` is unlocked.
#[derive(Default)]
struct Slow {
    gate: Arc<Mutex<()>>,
    jobs: Background<usize, Arc<Look>>,
}

impl GeometrySystem for Slow {
    fn reads(&self) -> &'static [&'static str] {
        &[Blockout::NAME]
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        let width = entity.component::<Blockout>().unwrap().size.x as usize;
        let gate = self.gate.clone();
        let work = move |width: &usize| {
            drop(gate.lock());
            assert!(*width > 0, "a job that fails");
            cubes(*width)
        };
        if let Some(look) = self.jobs.request(entity.id, width, work) {
            meshes.add(Use::NAVIGATION, look.clone());
        }
    }

    fn forget(&mut self, id: RecordId) {
        self.jobs.forget(id);
    }

    fn background(&mut self) -> Option<&mut dyn BackgroundWork> {
        Some(&mut self.jobs)
    }
}

/// How many cubes each entity has for one use.
struct CubeCounts {
    wanted: Use,
    counts: BTreeMap<RecordId, usize>,
}

impl SceneConsumer for CubeCounts {
    fn set(&mut self, entity: &mut EntityContext, meshes: &Meshes) {
        match meshes.get(self.wanted) {
            Some(look) => self.counts.insert(entity.id, look.triangles() / CUBE_TRIANGLES),
            None => self.counts.remove(&entity.id),
        };
    }
}

struct Bench {
    document: Document,
    hierarchy: Hierarchy,
    assets: Assets,
    scene: SceneCache,
    seen: CubeCounts,
}

impl Bench {
    fn new(looks: Looks, wanted: Use) -> Self {
        let mut scene = SceneCache::default();
        scene.looks = looks;
        Self {
            document: Document::new(level::format()),
            hierarchy: Hierarchy::default(),
            assets: Assets::new(Arc::default()),
            scene,
            seen: CubeCounts { wanted, counts: BTreeMap::new() },
        }
    }

    fn of(system: impl GeometrySystem) -> Self {
        Self::new(Looks::new(vec![Box::new(system)]), Use::NAVIGATION)
    }

    fn set(&mut self, number: u32, record: Option<Record>) {
        self.document.replace(id(number), record);
        let edited = vec![id(number)];
        let touched = self.hierarchy.update(&self.document, &edited);
        let changes = Changes { edited, touched, ..Changes::default() };
        self.scene.update(&self.document, &mut self.hierarchy, &mut self.assets, changes, &mut self.seen);
    }

    fn wait(&mut self) {
        let changes = Changes::default();
        self.scene.update_and_wait(&self.document, &mut self.hierarchy, &mut self.assets, changes, &mut self.seen);
    }

    fn cubes_of(&self, number: u32) -> usize {
        self.seen.counts.get(&id(number)).copied().unwrap_or(0)
    }
}

fn id(number: u32) -> RecordId {
    RecordId(uuid::Uuid::from_u128(u128::from(number) + 1))
}

fn block(position: Vec3, width: f32) -> Option<Record> {
    let blockout = Blockout { size: Vec3::splat(width), ..Blockout::default() };
    Some(Record::default().with_component(&Transform::at(position)).with_component(&blockout))
}

#[test]
fn a_hidden_mesh_is_solid_and_not_drawn_and_blockout_is_both() {
    for (wanted, expected) in [(Use::DRAWING, 0), (Use::COLLISION, 1), (Use::NAVIGATION, 1)] {
        let mut bench = Bench::new(Looks::default(), wanted);
        bench.set(0, Some(Record::default().with_component(&Mesh { hidden: true, ..Mesh::default() })));
        bench.set(1, block(Vec3::ZERO, 1.0));
        assert_eq!([bench.cubes_of(0), bench.cubes_of(1)], [expected, 1], "{wanted:?}");
    }
}

#[test]
fn after_any_edits_each_entity_has_seen_exactly_those_that_it_touches() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut bench = Bench::of(Crowding);
    let mut boxes = BTreeMap::new();
    for _ in 0..600 {
        let number = random.u32(0..60);
        if random.u8(0..5) == 0 {
            boxes.remove(&number);
            bench.set(number, None);
        } else {
            let position = Vec3::from_array(std::array::from_fn(|_| random.i32(-12..12) as f32 * 0.5));
            let width = [0.125, 1.0, 3.0, 4.0, 20.0][random.usize(0..5)];
            boxes.insert(number, (position, width));
            bench.set(number, block(position, width));
        }
        assert_eq!(bench.seen.counts.len(), boxes.len());
        for (number, (position, width)) in &boxes {
            let touches = |(at, size): &&(Vec3, f32)| (*at - *position).abs().max_element() <= (size + width) * 0.5;
            assert_eq!(bench.cubes_of(*number), boxes.values().filter(touches).count());
        }
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "work is counted in debug builds")]
fn moving_one_among_its_neighbours_costs_the_same_in_a_level_a_hundred_times_as_large() {
    let cost = |side: u32| {
        let mut bench = Bench::of(Crowding);
        for number in 0..side * side {
            bench.set(number, block(Vec3::new((number % side) as f32, 0.0, (number / side) as f32), 1.0));
        }
        let before = work::done();
        bench.set(0, block(Vec3::new(4.5, 0.0, 4.5), 1.0));
        assert_eq!(bench.cubes_of(0), 5);
        work::done() - before
    };
    assert_eq!(cost(10), cost(100));
}

#[test]
fn the_last_result_shows_until_the_job_for_the_latest_edit_ends() {
    let system = Slow::default();
    let gate = system.gate.clone();
    let mut bench = Bench::of(system);
    bench.set(0, block(Vec3::ZERO, 2.0));
    bench.wait();
    bench.set(0, block(Vec3::ONE, 2.0));
    assert!(!bench.scene.looks.is_busy(), "an equal input starts no job");

    let closed = gate.lock();
    bench.set(0, block(Vec3::ZERO, 3.0));
    bench.set(0, block(Vec3::ZERO, 4.0));
    bench.set(1, block(Vec3::ZERO, 5.0));
    bench.set(1, None);
    assert!(bench.scene.looks.is_busy());
    assert_eq!(bench.cubes_of(0), 2);
    drop(closed);
    bench.wait();
    assert_eq!([bench.cubes_of(0), bench.cubes_of(1)], [4, 0]);
    assert!(!bench.scene.looks.is_busy());
}

#[test]
fn a_job_that_panics_yields_nothing_and_is_not_waited_for_forever() {
    let mut bench = Bench::of(Slow::default());
    bench.set(0, block(Vec3::ZERO, 0.5));
    bench.wait();
    assert_eq!(bench.cubes_of(0), 0);
}
