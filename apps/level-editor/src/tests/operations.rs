//! Properties of the operations, over seeded random edits.

use std::sync::Arc;

use authoring::{OpenDocument, prefab};
use engine_core::Bounds;
use engine_core::assets::AssetId;
use engine_core::document::{Document, RecordId};
use engine_core::level::{self, Blockout, Hierarchy, Light, Prefab, ResolvedLevel, Transform};
use glam::{Quat, Vec3, vec3};
use viewport::gizmo::{Frame, Motion};

use super::id;
use crate::components;
use crate::ops::{Spot, arrange, copy, create, place};
use crate::scene::World;
use crate::tools::{Pivot, ToolSettings, TransformDrag};

fn open(records: &[(u32, &str)]) -> (OpenDocument, World) {
    let document =
        Document::parse(fixtures::level(records).as_bytes(), "a".as_ref(), &level::format()).unwrap().document;
    let mut world = World::default();
    world.hierarchy = Hierarchy::new(&document);
    (OpenDocument::untitled(document), world)
}

/// The prefabs that a run has made, as a project would hold them.
type Made = Vec<(AssetId, Arc<ResolvedLevel>)>;

fn make_prefab(document: &mut OpenDocument, world: &World, tops: &[RecordId], made: &mut Made) {
    let seat = tops.last().copied().unwrap_or_default();
    let Ok(extracted) = prefab::extract(document, &world.hierarchy, tops, seat, Vec3::ONE) else { return };
    let level = ResolvedLevel::of(extracted.prefab.stored(), "a".as_ref(), &Default::default()).unwrap();
    let (asset, level) = made.push_mut((AssetId::random(), level.into()));
    document.set_prefab(*asset, Some(level.clone()));
    _ = document.transact("Make a prefab", |tx| extracted.replace(tx, *asset));
}

fn random_drag(
    document: &Document,
    world: &World,
    tops: &[RecordId],
    amount: Vec3,
    random: &mut fastrand::Rng,
) -> (TransformDrag, Motion) {
    let motion =
        [Motion::Move(amount), Motion::Scale(amount), Motion::Turn { axis: amount.normalize(), radians: amount.x }]
            [random.usize(..3)];
    let tools = ToolSettings {
        is_local: random.bool(),
        pivot: [Pivot::Median, Pivot::Individual][random.usize(..2)],
        ..ToolSettings::default()
    };
    let drag = TransformDrag::new(
        document,
        world,
        tops,
        id(1),
        Frame { origin: amount, axes: Quat::from_rotation_y(amount.y) },
        &tools,
    );
    (drag, motion)
}

fn random_edit(document: &mut OpenDocument, world: &World, made: &mut Made, random: &mut fastrand::Rng) {
    let hierarchy = &world.hierarchy;
    let all = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
    let tops = hierarchy.tops((0..3).filter_map(|_| random.choice(&all).copied()));
    let spot = random.choice(&all).map_or(Spot::Inside(None), |id| {
        [Spot::Before(*id), Spot::After(*id), Spot::Inside(Some(*id))][random.usize(..3)]
    });
    let amount = vec3(random.f32(), random.f32(), random.f32()) * 2.0;
    let (drag, motion) = random_drag(document, world, &tops, amount, random);
    let copied = copy::to_text(document, document.instances(), hierarchy, &Default::default(), &tops);
    let copied = Document::parse(copied.as_bytes(), "a".as_ref(), &level::format()).unwrap().document;
    let choice = if all.len() > 80 { 0 } else { random.u8(..20) };
    if choice == 19 {
        return make_prefab(document, world, &tops, made);
    }
    let boxes: Vec<_> = tops.iter().map(|id| (*id, Bounds::around(world.origin(*id), amount))).collect();
    let any = random.choice(&all).copied().unwrap_or_default();
    let instance = all.iter().copied().find(|id| document.component::<Prefab>(*id).is_some()).unwrap_or_default();
    let (unpack, overrides) =
        (prefab::unpack(document, &[instance]), document.component::<Prefab>(instance).unwrap_or_default().overrides.0);
    let handle = random.choice(
        all.iter()
            .flat_map(|id| components::handles(document, *id, hierarchy.world_from_local(*id)))
            .collect::<Vec<_>>(),
    );
    _ = document.transact("Edit", |tx| match choice {
        0 => {
            arrange::delete(tx, hierarchy, &tops);
            Ok(())
        }
        1 => create::insert(tx, hierarchy, spot, &[create::spot_light(), create::empty()]).map(drop),
        2 => copy::duplicate(tx, hierarchy, &tops).map(drop),
        3 => copy::paste(tx, hierarchy, &Default::default(), &copied, None).map(drop),
        4 => arrange::group(tx, hierarchy, &tops, None).map(drop),
        5 => arrange::ungroup(tx, hierarchy, &tops).map(drop),
        6 => arrange::move_to(tx, hierarchy, &tops, spot).map(drop),
        7 => place::align(tx, hierarchy, &boxes, 1, 0.5),
        8 => place::distribute(tx, hierarchy, &boxes, 0),
        9 => place::repeat(tx, hierarchy, &tops.iter().map(|id| (any, *id)).collect::<Vec<_>>()).map(drop),
        10 => place::replace(tx, &tops, &create::empty().with_component(&Blockout::default()), |it| {
            Some(it.name().into())
        }),
        11 => handle.map_or(Ok(()), |handle| handle.apply(tx, amount)),
        12 => drag.land(tx, amount, amount.normalize(), true),
        13 => tx.update(any, |light: &mut Light| light.intensity = amount.x),
        14 => unpack(tx),
        15 => prefab::revert(tx, instance, &overrides),
        16 => create::insert(tx, hierarchy, spot, &[create::particles()]).map(drop),
        _ => drag.apply(tx, motion),
    });
}

#[test]
fn undoing_any_run_of_edits_gives_the_original_bytes_and_redoing_gives_the_last() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut document, mut world) = open(&[
            (1, "Transform: (scale: (-1, 2, 0), wobble: 1), Door: (key: \"@2\")"),
            (2, "parent: \"@1\", Transform: (rotation: (90, 370, 0))"),
            (3, "name: \"No order\""),
        ]);
        let (original, mut made) = (document.to_ron(), Made::new());
        for _ in 0..90 {
            if random.u8(..8) == 0 {
                _ = document.undo()
            } else {
                random_edit(&mut document, &world, &mut made, &mut random)
            }
            let changed = document.take_changes();
            world.hierarchy.update(&document, &changed);
            assert!(
                world.hierarchy.strays().next().is_none() && world.hierarchy == Hierarchy::new(&document),
                "seed {seed}"
            );
        }
        let (last, steps) = (document.to_ron(), document.history().position());
        assert!(steps > 10 && !last.contains("NaN") && !last.contains("inf"), "seed {seed}");
        let mut reopened =
            OpenDocument::untitled(Document::parse(last.as_bytes(), "a".as_ref(), &level::format()).unwrap().document);
        for (asset, level) in &made {
            reopened.set_prefab(*asset, Some(level.clone()));
        }
        assert!(Hierarchy::new(&reopened) == world.hierarchy, "seed {seed}");
        document.go_to(0);
        assert_eq!(document.to_ron(), original, "seed {seed}");
        document.go_to(steps);
        assert_eq!(document.to_ron(), last, "seed {seed}");
    }
}

#[test]
fn parenting_keeps_the_world_transform_or_says_why_not() {
    for (parent, turn, word) in [
        ("rotation: (20, 50, 10), scale: (-2, 2, 2)", 30, None),
        ("rotation: (0, 90, 0), scale: (1, 2, 3)", 180, None),
        ("rotation: (0, 45, 0), scale: (1, 2, 3)", 0, Some("Shear")),
        ("scale: (0, 1, 1)", 0, Some("scale of zero")),
    ] {
        let child = format!("Transform: (position: (1, 2, 3), rotation: (0, {turn}, 0))");
        let (mut document, world) = open(&[(1, &format!("Transform: (position: (5, 0, 0), {parent})")), (2, &child)]);
        let moved =
            document.transact("Move", |tx| arrange::move_to(tx, &world.hierarchy, &[id(2)], Spot::Inside(Some(id(1)))));
        let (before, after) =
            (world.hierarchy.world_from_local(id(2)), Hierarchy::new(&document).world_from_local(id(2)));
        assert!(after.is_finite());
        match word {
            None => assert!(moved.unwrap().warning().is_none() && after.abs_diff_eq(before, 1e-3), "{parent}"),
            Some(word) => assert!(moved.unwrap().warning().unwrap().contains(word)),
        }
    }
}

#[test]
fn a_turn_under_a_mirrored_parent_goes_the_way_of_the_drag() {
    let (mut document, world) = open(&[
        (1, "Transform: (rotation: (0, 30, 0), scale: (-1, 1, 1))"),
        (2, "parent: \"@1\", Transform: (position: (2, 0, 0))"),
    ]);
    let drag = TransformDrag::new(
        &document,
        &world,
        &[id(2)],
        id(2),
        Frame { origin: Vec3::ZERO, axes: Quat::IDENTITY },
        &ToolSettings::default(),
    );
    document.transact("Turn", |tx| drag.apply(tx, Motion::Turn { axis: Vec3::Z, radians: 0.5 })).unwrap();
    let wanted = glam::Affine3A::from_rotation_z(0.5) * world.hierarchy.world_from_local(id(2));
    assert!(Hierarchy::new(&document).world_from_local(id(2)).abs_diff_eq(wanted, 1e-3));
    assert_eq!(document.component::<Transform>(id(2)).unwrap().scale, Vec3::ONE);
}

#[test]
fn references_inside_a_duplicate_follow_it_even_in_unknown_components() {
    let (mut document, world) = open(&[(1, "Door: (key: \"@2\", alarm: \"@3\")"), (2, "parent: \"@1\""), (3, "")]);
    let copy = document.transact("Copy", |tx| copy::duplicate(tx, &world.hierarchy, &[id(1)])).unwrap()[0].1;
    let key = Hierarchy::new(&document).children(Some(copy)).next().unwrap();
    assert!(document.to_ron().contains(&format!("(key: \"{key}\", alarm: \"{}\")", id(3))));
}
