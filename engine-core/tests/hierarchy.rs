use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Hierarchy, Transform};
use glam::{Quat, Vec3, vec3};

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

fn random_transform(random: &mut fastrand::Rng) -> Transform {
    let mut vector = |size: f32| vec3(random.f32() - 0.5, random.f32() - 0.5, random.f32() - 0.5) * size;
    Transform { position: vector(10.0), rotation: vector(720.0), scale: vector(4.0) }
}

#[test]
fn the_updated_cache_equals_a_rebuilt_one_even_with_cycles_and_orphans() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut document = Document::new(level::format());
        let mut hierarchy = Hierarchy::default();
        for _ in 0..100 {
            let changed: Vec<_> = (0..random.usize(1..4)).map(|_| id(random.u32(1..12))).collect();
            for &changed in &changed {
                let parent = (random.u8(..4) > 0).then(|| id(random.u32(1..12)));
                let record = Record::default()
                    .with_place(parent, &random.alphabetic().to_string())
                    .with_component(&random_transform(&mut random));
                document.replace(changed, (random.u8(..5) > 0).then_some(record));
            }
            hierarchy.update(&document, &changed);
            assert_eq!(hierarchy, Hierarchy::new(&document), "seed {seed}");
            assert_eq!(hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>()).len(), document.len());
        }
    }
}

#[test]
fn points_convert_between_spaces_and_a_flat_space_has_no_inverse() {
    let text = fixtures::level(&[
        (1, "Transform: (position: (10, 0, 0), rotation: (0, 90, 0), scale: (2, 2, 2))"),
        (2, "parent: \"@1\", Transform: (position: (1, 0, 0))"),
        (3, "parent: \"@1\", Transform: (scale: (1, 0, 1))"),
    ]);
    let hierarchy = Hierarchy::new(&Document::parse(text.as_bytes(), "a".as_ref(), &level::format()).unwrap().document);
    assert!(hierarchy.point_to_world(id(2), Vec3::Y).abs_diff_eq(vec3(10.0, 2.0, -2.0), 1e-5));
    assert!(hierarchy.point_to_local(id(2), vec3(10.0, 2.0, -2.0)).unwrap().abs_diff_eq(Vec3::Y, 1e-5));
    assert_eq!(hierarchy.point_to_local(id(3), Vec3::ONE), None);
}

#[test]
fn any_transform_can_be_fitted_from_any_other_with_no_nan() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..3000 {
        let from = random_transform(&mut random);
        let mut to = random_transform(&mut random);
        to.scale = Vec3::select([round % 5 == 0, round % 7 == 0, round % 3 == 0].into(), Vec3::ZERO, to.scale);
        let fitted = from.fitted_to(&to.parent_from_local());
        assert!(fitted.parent_from_local().abs_diff_eq(to.parent_from_local(), 2e-3), "{from:?} {to:?} {fitted:?}");
    }
}

#[test]
fn turns_keep_counting_and_come_out_round() {
    let mut turned = Transform::default();
    for _ in 0..9 {
        turned = turned.turned_to(Quat::from_rotation_y(45_f32.to_radians()) * turned.orientation());
    }
    assert_eq!(turned.rotation, vec3(0.0, 405.0, 0.0));
}
