//! Spring joints. The puppet's tail points back in bones of 0.2 m, and forks at its end.

use glam::Quat;

use super::*;

fn tail(settings: &str) -> Animator {
    modified(&puppet(), "stand", &format!(r#"Springs: (roots: ["Tail1"], {settings})"#))
}

fn first_bone(animator: &Animator) -> Vec3 {
    at(animator, "Tail2") - at(animator, "Tail1")
}

fn move_to(animator: &mut Animator, position: Vec3, seconds: f32) {
    animator.set_place(Affine3A::from_translation(position));
    animator.tick(seconds);
}

#[test]
fn a_bone_settles_where_its_spring_holds_its_weight() {
    let springs = r#"Springs: (stiffness: 2, gravity: 9.8, tip_stiffness: 1)"#;
    for model in puppets() {
        let mut animator = modified(&model, "stand", springs);
        tick_for(&mut animator, 400);
        let sag = 9.8 / (2.0 * std::f32::consts::TAU).powi(2);
        assert!(degrees_between(first_bone(&animator), vec3(0.0, -sag, -0.2)) < 0.05);
        let settled = at(&animator, "TailA");
        tick_for(&mut animator, 10);
        assert_near(at(&animator, "TailA"), settled, 1e-5);
        assert_near(at(&animator, "TailB"), settled * vec3(-1.0, 1.0, 1.0), 1e-4);
        assert_whole(&animator);
    }
}

#[test]
fn it_swings_at_the_rate_that_is_set() {
    let mut animator = tail("stiffness: 2, damping: 0, drag: 0");
    animator.tick(STEP);
    move_to(&mut animator, Vec3::X * 0.02, STEP);
    let mut crossings = 0;
    for _ in 0..300 {
        let before = first_bone(&animator).x;
        animator.tick(STEP);
        crossings += i32::from(before * first_bone(&animator).x < 0.0);
    }
    assert_eq!(crossings, 20);
}

#[test]
fn gravity_is_the_worlds_and_no_stiffness_lets_it_hang() {
    let mut animator = tail("stiffness: 0, drag: 4, gravity: 9.8, max_angle: 180");
    animator.set_place(Affine3A::from_rotation_z(std::f32::consts::FRAC_PI_2));
    tick_for(&mut animator, 600);
    assert!(degrees_between(first_bone(&animator), Vec3::NEG_X) < 0.1);
}

#[test]
fn it_trails_a_character_that_sets_off_anywhere_in_the_world_unless_it_has_no_inertia() {
    let lag = |settings: &str, start: Vec3| {
        let mut animator = tail(settings);
        for tick in 0..6 {
            move_to(&mut animator, start + Vec3::X * tick as f32 / 32.0, STEP);
        }
        first_bone(&animator).x
    };
    assert!(lag("", Vec3::ZERO) < -0.02);
    assert_eq!(lag("", Vec3::splat(8192.0)), lag("", Vec3::ZERO));
    assert!(lag("inertia: 0", Vec3::ZERO).abs() < 1e-6);
}

#[test]
fn its_tip_is_within_a_centimetre_at_30_and_at_240_ticks_a_second() {
    let paths = [30, 240].map(|rate| {
        let mut animator = modified(&puppet(), "sway", "Springs: (gravity: 5)");
        let mut path = Vec::new();
        for tick in 0..=3 * rate {
            let time = tick as f32 / rate as f32;
            let position = vec3(0.5 * (1.0 - (time * 4.0).cos()), 0.0, time * time);
            move_to(&mut animator, position, if tick == 0 { 0.0 } else { 1.0 / rate as f32 });
            if tick % (rate / 30) == 0 {
                path.push(at(&animator, "TailA"));
            }
        }
        path
    });
    let error = paths[0].iter().zip(&paths[1]).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    assert!(error < 0.01, "{error}");
    assert!(paths[0].iter().any(|tip| tip.x > 0.35));
}

#[test]
fn the_limit_holds_and_nothing_breaks_however_it_is_shaken_and_ticked() {
    let mut random = fastrand::Rng::with_seed(4);
    for stiffness in [0, 3, 20] {
        let mut animator = tail(&format!("stiffness: {stiffness}, gravity: 9.8, damping: 0, max_angle: 25"));
        for _ in 0..400 {
            let seconds = [0.0, 1e-9, 2e-5, 1e-3, STEP, STEP, 0.3, 5.0, 1e30][random.usize(..9)];
            let turn = Quat::from_scaled_axis(any_direction(&mut random) * 0.6);
            animator.set_place(Affine3A::from_rotation_translation(turn, any_direction(&mut random) * 0.4));
            animator.tick(seconds);
            let second_bone = at(&animator, "Tail3") - at(&animator, "Tail2");
            assert!(degrees_between(first_bone(&animator), Vec3::NEG_Z) < 25.05);
            assert!(degrees_between(second_bone, first_bone(&animator)) < 25.05);
            assert_whole(&animator);
        }
    }
}

#[test]
fn a_teleport_shakes_nothing() {
    let mut animator = tail("gravity: 9.8");
    tick_for(&mut animator, 300);
    let settled = at(&animator, "TailA");
    for place in [Affine3A::from_translation(Vec3::X * 500.0), Affine3A::from_rotation_y(3.0), Affine3A::IDENTITY] {
        animator.set_place(place);
        for _ in 0..10 {
            animator.tick(STEP);
            assert_near(at(&animator, "TailA"), settled, 1e-4);
        }
    }
}

#[test]
fn a_giants_stride_is_no_teleport() {
    let mut animator = tail("");
    for step in [0.0, 5.0] {
        animator.set_place(Affine3A::from_translation(Vec3::X * step) * Affine3A::from_scale(Vec3::splat(100.0)));
        animator.tick(STEP);
    }
    assert!(first_bone(&animator).x < -0.01);
}

/// How near the hair comes to the line from the chest to the head, as the character is thrown about.
fn clearance(model: &Arc<Model>, colliders: &str) -> f32 {
    let hair = format!(r#"Springs: (roots: ["Hair1"], stiffness: 1, gravity: 9.8, max_angle: 120, {colliders})"#);
    let mut animator = modified(model, "stand", &hair);
    let mut nearest = f32::MAX;
    for tick in 0..200 {
        move_to(&mut animator, Vec3::Z * (tick as f32 * 0.1).sin() * 0.5, STEP);
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let point = at(&animator, "Hair2").lerp(at(&animator, "Hair3"), share);
            nearest = nearest.min(point.distance(Vec3::Y * point.y.clamp(1.4, 1.7)));
        }
    }
    nearest
}

#[test]
fn colliders_keep_hair_out_of_the_head() {
    let capsule = r#"colliders: [(joint: "Chest", to: "Head", offset: (0, 0.1, 0), radius: 0.1)]"#;
    for model in puppets() {
        assert!(clearance(&model, "") < 0.05);
        let nearest = clearance(&model, capsule);
        assert!((0.118..0.125).contains(&nearest), "{nearest}");
    }
}

#[test]
fn a_mesh_with_no_joints_swings_as_one_bone() {
    let mut gltf = fixtures::puppet(0, [1.0; 3]);
    // Its square then lies beside its origin.
    gltf["accessors"][0]["count"] = 3.into();
    gltf["accessors"][1]["count"] = 3.into();
    gltf["accessors"][0]["byteOffset"] = 8.into();
    let mut animator = modified(&model(&gltf), "stand", r#"Springs: (roots: ["Square"], gravity: 9.8, stiffness: 1)"#);
    tick_for(&mut animator, 60);
    assert!(degrees_between(carried(&animator, "Square", Vec3::Y), Vec3::Y) > 5.0);
}
