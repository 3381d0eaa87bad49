//! What decals make of the brushes, blockout and meshes in their boxes.

use std::sync::Arc;

use engine_core::document::Record;
use engine_core::glam::{Vec2, Vec3, vec3};
use engine_core::level::{Blockout, BlockoutShape, BrushRole, Decal, Mesh, NoDecals, Transform};
use engine_core::model::{Geometry, Shape};
use engine_core::scene::Use;
use engine_core::work;
use fastrand::Rng;

use crate::stage::{Stage, cuboid, id, in_role, record};

/// Its front is the plane Z = 0.
fn wall() -> Record {
    record(&cuboid([-2.0, -2.0, -1.0], [2.0, 2.0, 0.0]))
}

fn sharp(size: [f32; 3]) -> Decal {
    Decal { size: size.into(), angle_fade: 0.0, depth_fade: 0.0, ..Decal::default() }
}

fn placed(decal: &Decal, transform: Transform) -> Record {
    Record::default().with_component(decal).with_component(&transform)
}

fn at(position: [f32; 3]) -> Transform {
    Transform::at(position.into())
}

fn sphere(transform: Transform) -> Record {
    Record::default().with_component(&Mesh { shape: Shape::Sphere, ..Mesh::default() }).with_component(&transform)
}

fn geometry(stage: &Stage, number: u32) -> &Geometry {
    &stage.look(number, Use::DRAWING).unwrap().figure().parts[0].geometry
}

#[test]
fn it_is_the_part_of_a_wall_in_its_box_with_the_picture_upright_and_is_not_solid() {
    let tinted = Decal { tint: vec3(1.0, 0.5, 0.0), opacity: 0.75, ..sharp([2.0, 1.0, 0.5]) };
    let mut stage = Stage::new([wall(), placed(&tinted, at([0.0; 3]))]);
    assert_eq!((stage.area(2), stage.area_for(2, Use::COLLISION)), (2.0, 0.0));
    let made = geometry(&stage, 2);
    for (vertex, position) in made.positions.iter().enumerate() {
        assert!((position.z - 0.002).abs() < 1e-6);
        assert!(made.uvs[0][vertex].abs_diff_eq(Vec2::new(0.5 + position.x / 2.0, 0.5 - position.y), 1e-6));
        assert_eq!((made.normals[vertex], made.colors[vertex].to_array()), (Vec3::Z, [1.0, 0.5, 0.0, 0.75]));
        assert_eq!(made.tangents[vertex].to_array(), [1.0, 0.0, 0.0, 1.0]);
    }
    stage.set(2, Some(placed(&tinted, at([2.0, 0.0, 0.0]))));
    assert_eq!(stage.area(2), 1.0);
    stage.set(2, Some(placed(&tinted, at([0.0, 0.0, 0.3]))));
    assert!(stage.look(2, Use::DRAWING).is_none());
}

#[test]
fn it_faces_the_projector_however_either_is_mirrored_and_leaves_backs_bare() {
    let mirrored = Transform { scale: vec3(-1.0, 1.0, 1.0), ..Transform::default() };
    for [of_wall, of_decal] in [[mirrored, at([0.0; 3])], [at([0.0; 3]), mirrored], [mirrored; 2]] {
        let block = Record::default().with_component(&Blockout::default()).with_component(&of_wall);
        let stage = Stage::new([block, placed(&sharp([4.0; 3]), of_decal)]);
        assert_eq!(stage.area(2), 1.0);
        let corners: Vec<_> = geometry(&stage, 2).used_positions().collect();
        assert!(corners.as_chunks().0.iter().all(|[a, b, c]| a.z > 0.5 && (b - a).cross(c - a).z > 0.0));
    }
}

#[test]
fn it_fades_by_angle_and_by_depth() {
    let opacities = |decal: &Decal, transform: Transform| {
        let stage = Stage::new([wall(), placed(decal, transform)]);
        let colors = stage.look(2, Use::DRAWING).map(|_| geometry(&stage, 2).colors.clone()).unwrap_or_default();
        let mut all: Vec<_> = colors.iter().map(|color| (color.w * 100.0).round() as u8).collect();
        all.sort_unstable();
        all.dedup();
        all
    };
    let turned = |degrees: f32| Transform { rotation: Vec3::Y * degrees, ..Transform::default() };
    let by_angle = Decal { angle_limit: 60.0, angle_fade: 20.0, ..sharp([0.2, 0.2, 2.0]) };
    assert_eq!([30.0, 55.0, 61.0].map(|degrees| opacities(&by_angle, turned(degrees))), [vec![100], vec![25], vec![]]);

    let by_depth = Decal { depth_fade: 0.5, ..sharp([1.0, 1.0, 0.4]) };
    assert_eq!([0.05, 0.15].map(|away| opacities(&by_depth, at([0.0, 0.0, away]))), [[100], [50]]);
    // A wall that passes through the front and the back keeps its full cover in between.
    assert_eq!(opacities(&by_depth, turned(45.0)).first_chunk(), Some(&[0]));
    assert_eq!(opacities(&by_depth, turned(45.0)).last(), Some(&100));
    // One that lies just where the fading starts is covered once.
    let all_fading = Decal { depth_fade: 1.0, ..by_depth };
    assert_eq!(Stage::new([wall(), placed(&all_fading, at([0.0; 3]))]).area(2), 1.0);
}

#[test]
fn it_stays_off_what_is_undrawn_hidden_or_below_no_decals() {
    let mut stage = Stage::new([wall().with_place(Some(id(3)), "a"), placed(&sharp([1.0; 3]), at([0.0; 3]))]);
    stage.set(3, Some(Record::default()));
    assert_eq!(stage.area(2), 1.0);
    stage.set(3, Some(Record::default().with_component(&NoDecals {})));
    assert_eq!(stage.area(2), 0.0);
    stage.set(3, Some(Record::default()));
    assert_eq!(stage.area(2), 1.0);
    stage.toggle_hidden(1);
    assert_eq!(stage.area(2), 0.0);
    stage.toggle_hidden(1);
    stage.set(1, Some(in_role(BrushRole::Trigger, cuboid([-2.0, -2.0, -1.0], [2.0, 2.0, 0.0]))));
    assert_eq!(stage.area(2), 0.0);
}

#[test]
fn a_change_rebuilds_only_the_decals_that_it_touches_whatever_the_size_of_the_level() {
    let cost = |count: u32| {
        let pair = |index: u32| {
            let place = at([index as f32 * 4.0, 0.0, 0.0]);
            [sphere(place), placed(&sharp([0.5, 0.5, 2.0]), place)]
        };
        let mut stage = Stage::new((0..count).flat_map(pair));
        let looks = |stage: &Stage| [2, 4].map(|number| stage.look(number, Use::DRAWING).unwrap().clone());
        let before = looks(&stage);
        let start = work::done();
        stage.set(1, Some(sphere(at([0.1, 0.0, 0.0]))));
        let after = looks(&stage);
        assert!(!Arc::ptr_eq(&before[0], &after[0]) && Arc::ptr_eq(&before[1], &after[1]));
        work::done() - start
    };
    assert!(cost(300) <= cost(10) + 10);
}

#[test]
fn one_over_the_limit_is_cut_off_with_a_warning() {
    let count = Decal::MAX_TRIANGLES * 3 / Shape::Sphere.figure().triangles();
    let spheres = (0..count).map(|index| sphere(at([index as f32, 0.0, 0.0])));
    let decal = placed(&sharp([count as f32 * 2.0, 2.0, 2.0]), at([0.0; 3])).with_name("Soot");
    let mut stage = Stage::new([decal].into_iter().chain(spheres));
    assert!((Decal::MAX_TRIANGLES - 8..=Decal::MAX_TRIANGLES).contains(&geometry(&stage, 1).triangles()));
    let messages: Vec<_> = stage.scene.problems().map(|problem| problem.message).collect();
    assert_eq!(messages, ["\"Soot\": its decal is cut off at the limit of 100000 triangles"]);
    stage.set(1, Some(placed(&sharp([2.0; 3]), at([0.0; 3]))));
    assert_eq!(stage.scene.problems().count(), 0);
}

#[test]
fn a_box_with_no_size_or_no_end_makes_nothing_bad() {
    for (size, scale) in [(0.0, 1.0), (1.0, 0.0), (1e30, 1e30), (f32::NAN, 1.0), (1e-30, 1.0), (-1.0, 1.0)] {
        let transform = Transform { scale: Vec3::splat(scale), ..Transform::default() };
        let stage = Stage::new([wall(), placed(&sharp([size; 3]), transform)]);
        assert!(stage.look(2, Use::DRAWING).is_none_or(|look| look.bounds().size().is_finite()), "{size} {scale}");
    }
}

const ENTITIES: u32 = 12;

fn random_transform(rng: &mut Rng) -> Transform {
    let position = Vec3::from([(); 3].map(|()| rng.i32(-2..=2) as f32 / 2.0));
    Transform {
        rotation: vec3(rng.i32(-1..=0) as f32 * 90.0, rng.i32(0..3) as f32 * 30.0, 0.0),
        ..Transform::at(position)
    }
}

fn random_entity(rng: &mut Rng) -> Record {
    let stairs = Blockout { shape: BlockoutShape::Stairs { rise: 0.25 }, ..Blockout::default() };
    let decal = Decal { size: Vec3::splat(1.5), order: rng.i32(0..2), ..Decal::default() };
    let kinds = [
        record(&cuboid([-1.0; 3], [0.5; 3])),
        in_role(BrushRole::Cut, cuboid([0.0; 3], [1.0; 3])),
        Record::default().with_component(&stairs),
        Record::default().with_component(&Mesh::default()),
        Record::default().with_component(&Mesh::default()).with_component(&decal),
        Record::default().with_component(&decal),
        Record::default().with_component(&NoDecals {}),
    ];
    rng.choice(kinds).unwrap().with_component(&random_transform(rng))
}

#[test]
fn an_incremental_result_equals_a_rebuilt_one() {
    let described = |stage: &Stage| {
        let mut all: Vec<_> = stage.scene.looks.decals().map(|(id, _)| id).collect();
        all.sort_unstable();
        let drawn = |id| &stage.seen.looks[&(id, Use::DRAWING.bits())];
        Vec::from_iter(all.into_iter().map(|id| format!("{id} {:?}", drawn(id).figure().parts)))
    };
    let mut decals_seen = 0;
    for seed in 0..15 {
        let rng = &mut Rng::with_seed(seed);
        // It starts with no decal, so the first finds a level that is already built.
        let mut stage = Stage::new([wall(), Record::default().with_component(&Blockout::default())]);
        for step in 0..60 {
            let any = rng.u32(1..=ENTITIES);
            let parent = id(rng.u32(1..=ENTITIES));
            match rng.u8(..8) {
                0 => stage.set(any, None),
                1 => stage.toggle_hidden(any),
                2 => stage.change(any, |record| record.with_component(&random_transform(rng))),
                3 => stage.change(any, |record| record.with_place(Some(parent).filter(|it| *it < id(any)), "a")),
                _ => stage.set(any, Some(random_entity(rng))),
            }
            let afresh = Stage::of(stage.document.clone(), Arc::default(), stage.seen.hidden.clone());
            assert!(described(&stage) == described(&afresh), "seed {seed}, step {step}");
            decals_seen += afresh.scene.looks.decals().count();
        }
    }
    assert!(decals_seen > 300, "{decals_seen}");
}
