//! Bloom, ambient occlusion, fog and colour grading.

use engine_core::image::srgb;
use engine_core::level::{
    AmbientOcclusion, Bloom, Camera, ColorGrading, Environment, Fog, Light, LightKind, Projection,
};
use engine_core::material::{Alpha, Surface};
use engine_core::model::Shape;
use glam::{Affine3A, Vec2, Vec3, Vec4, vec3, vec4};
use image::RgbaImage;
use viewport::{Backdrop, CameraView, Emphasis, Grid, ViewMode};

use crate::darkroom::made_of;
use crate::pipeline::{glowing, unlit};
use crate::stage::{Stage, grey, slanted_view};

/// `#FF5500` in linear light.
const ORANGE: Vec3 = vec3(1.0, 0.0908, 0.0);

fn total_red(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| srgb::to_linear(pixel[0])).sum()
}

fn linear_at(stage: &mut Stage, point: [f32; 3]) -> f32 {
    srgb::to_linear(stage.color_at(point)[1])
}

#[track_caller]
fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 0.012, "{found} is not {wanted}");
}

/// Straight down from ten metres up.
fn from_above(projection: Projection) -> CameraView {
    let pose = Affine3A::from_translation(Vec3::Y * 10.0) * Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    CameraView::through(Camera { projection, ..Camera::default() }, &pose, Vec2::splat(100.0))
}

fn in_fog(fog: Fog) -> Stage {
    let mut stage = Stage::dark();
    stage.view = from_above(Projection::Perspective { field_of_view: 60.0 });
    stage.change_environment(|it| it.fog = Some(fog));
    stage
}

#[test]
fn a_bright_orange_glows_orange_at_any_resolution() {
    let mut stage = Stage::dark();
    stage.change_environment(|it| *it = Environment { intensity: 0.0, ..Environment::with_effects() });
    stage.put_square(&glowing(ORANGE * 20.0), 0.5, 0.0);
    let halos = [200.0, 540.0, 900.0].map(|side| {
        stage.view.size = Vec2::splat(side);
        [0.7, 1.2].map(|x| stage.color_at([x, 0.0, 0.0]))
    });
    let [[red, green, blue], [far, ..]] = halos[0];
    assert!(red > 100 && (red / 5..red / 2).contains(&green) && blue == 0 && (20..red).contains(&far), "{halos:?}");
    for halo in halos {
        assert!(halo[0][0].abs_diff(red) <= 10 && halo[1][0].abs_diff(far) <= 10, "{halos:?}");
    }
    let core @ [red, green, blue] = stage.color_at([0.0; 3]);
    assert!(red > 250 && (160..210).contains(&green) && blue < 150, "the source is orange too: {core:?}");
}

#[test]
fn bloom_moves_light_and_makes_none() {
    let mut stage = Stage::dark();
    stage.put_square(&glowing(Vec3::splat(0.9)), 1.5, 0.0);
    let sharp = stage.picture();
    stage.change_environment(|it| it.bloom = Some(Bloom::default()));
    assert_eq!(stage.picture(), sharp, "nothing is over the threshold");
    stage.change_environment(|it| it.bloom = Some(Bloom { strength: 0.8, threshold: 0.0, spread: 0.3 }));
    let soft = stage.picture();
    assert!(soft.get_pixel(68, 50)[0] > 50);
    assert!((total_red(&soft) / total_red(&sharp) - 1.0).abs() < 0.02);
}

#[test]
fn one_sparkling_pixel_does_not_flash() {
    let mut stage = Stage::dark();
    stage.view.size = Vec2::splat(500.0);
    stage.change_environment(|it| it.bloom = Some(Bloom::default()));
    stage.put(&glowing(Vec3::splat(1e5)), [0.0, -0.5, 0.0], [0.02, 0.5, 0.02]);
    assert_eq!(stage.color_at([0.01, 0.0, 0.01]), [255; 3]);
    assert!(stage.color_at([0.5, 0.0, 0.0])[0] < 20);
}

/// A wall along Z stands on a floor, at `scale` times the usual size.
fn corner(scale: f32) -> Stage {
    let mut stage = Stage::dark();
    stage.view = slanted_view();
    stage.view.position *= scale;
    stage.view.size = Vec2::splat(200.0);
    stage.change_environment(|it| it.intensity = 1.0);
    stage.put_square(&grey(Shape::Plane), 20.0 * scale, 0.0);
    stage.put(&grey(Shape::Cube), [-scale, 0.0, -4.0 * scale], [0.0, 3.0 * scale, 4.0 * scale]);
    stage
}

/// The share of its light that occlusion leaves a point.
fn left_by_occlusion(stage: &mut Stage, radius: f32, point: [f32; 3]) -> f32 {
    stage.change_environment(|it| it.ambient_occlusion = None);
    let open = linear_at(stage, point);
    stage.change_environment(|it| it.ambient_occlusion = Some(AmbientOcclusion { radius, strength: 1.0 }));
    linear_at(stage, point) / open
}

#[test]
fn occlusion_darkens_a_corner_as_far_as_its_radius_in_any_view() {
    for (scale, is_flat) in [(1.0, false), (1.0, true), (20.0, false)] {
        let mut stage = corner(scale);
        if is_flat {
            stage.view.lens.projection = Projection::Orthographic { height: 10.0 };
        }
        let mut left = |radius: f32, x: f32| left_by_occlusion(&mut stage, radius * scale, [x * scale, 0.0, 0.0]);
        // A wall hides half of the sky from its foot.
        let shares = [left(1.0, 0.15), left(1.0, 1.3), left(3.0, 1.3)];
        assert!((0.45..0.85).contains(&shares[0]) && shares[1] == 1.0 && shares[2] < 0.97, "{shares:?}");
    }
}

#[test]
fn occlusion_leaves_flat_and_round_things_alone_and_has_no_halo() {
    let mut stage = Stage::dark();
    stage.settings.antialiasing = true;
    stage.view = slanted_view();
    stage.change_environment(|it| it.intensity = 1.0);
    stage.put_square(&grey(Shape::Plane), 200.0, 0.0);
    stage.put(&grey(Shape::Sphere), [-1.5, 2.0, -1.5], [1.5, 5.0, 1.5]);
    let open = stage.picture();
    stage.change_environment(|it| it.ambient_occlusion = Some(AmbientOcclusion::default()));
    let worst = stage.picture().iter().zip(open.iter()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(1), "{worst:?}");
}

#[test]
fn occlusion_takes_nothing_from_direct_light() {
    let mut stage = corner(1.0);
    stage.change_environment(|it| it.intensity = 0.0);
    stage.light(Light { kind: LightKind::Sun, intensity: 3.0, ..Light::default() }, [0.0; 3], vec3(-1.0, -1.0, 0.0));
    assert_eq!(left_by_occlusion(&mut stage, 1.0, [0.15, 0.0, 0.0]), 1.0);
}

#[test]
fn fog_follows_its_formula_on_lit_unlit_and_see_through_surfaces() {
    let haze = Fog { color: Vec3::ONE, density: 0.1, start: 2.0, ..Fog::default() };
    let hidden = 1.0 - (-0.8_f32).exp();
    for look in [glowing(Vec3::ZERO), unlit(Vec4::W)] {
        let mut stage = in_fog(haze);
        stage.change_environment(|it| it.exposure = -9.0);
        stage.put_square(&look, 1.0, 0.0);
        assert_near(linear_at(&mut stage, [0.0; 3]), hidden);
    }

    let mut stage = in_fog(haze);
    stage.put_square(&unlit(Vec4::W * 0.5), 1.0, 0.0);
    assert_near(linear_at(&mut stage, [0.0; 3]), hidden * 0.5);

    let mut stage = in_fog(haze);
    let additive = Surface { base_color: Vec4::ONE, alpha: Alpha::Additive, unlit: true, ..Surface::default() };
    stage.put_square(&made_of(Shape::Plane, additive), 1.0, 0.0);
    assert_near(linear_at(&mut stage, [0.0; 3]), 1.0 - hidden);

    let mut stage = in_fog(haze);
    stage.view = from_above(Projection::Orthographic { height: 40.0 });
    stage.put_square(&unlit(Vec4::W), 20.0, 0.0);
    assert_near(linear_at(&mut stage, [18.0, 0.0, 0.0]), hidden);
}

#[test]
fn mist_is_even_below_its_height_and_halves_above_it() {
    let mist = Fog { color: Vec3::ONE, density: 0.0, height_density: 0.3, height: 2.0, falloff: 0.5, ..Fog::default() };
    let mut stage = in_fog(mist);
    stage.put_square(&unlit(Vec4::W), 1.0, 0.0);
    let metres = 2.0 + 0.5 / std::f32::consts::LN_2;
    assert_near(linear_at(&mut stage, [0.0; 3]), 1.0 - (-0.3 * metres).exp());
    stage.put_square(&unlit(Vec4::W), 1.0, 8.0);
    assert_near(linear_at(&mut stage, [0.0; 3]), 0.0);
}

#[test]
fn fog_covers_particles_and_the_horizon_more_than_the_zenith() {
    let mut stage = in_fog(Fog { color: Vec3::Y, density: 5.0, ..Fog::default() });
    stage.put_particles(Default::default());
    let [red, green, _] = stage.color_at([0.0; 3]);
    assert!(red == 0 && green > 200);

    let mut stage = in_fog(Fog { color: Vec3::ONE, ..Fog::default() });
    stage.settings.backdrop = Backdrop::Sky;
    let lens = Camera { projection: Projection::Perspective { field_of_view: 120.0 }, ..Camera::default() };
    stage.view = CameraView::through(lens, &Affine3A::IDENTITY, Vec2::splat(100.0));
    assert_near(linear_at(&mut stage, [0.0, 0.0, -1.0]), 1.0);
    assert!(linear_at(&mut stage, [0.0, 1.5, -1.0]) < 0.25);
}

#[test]
fn each_grading_control_does_what_it_says() {
    let mut stage = Stage::dark();
    stage.put_square(&glowing(Vec3::splat(0.36)), 1.0, 1.0);
    stage.put_square(&glowing(Vec3::X), 2.0, 0.0);
    let mut graded = |grading: ColorGrading, x: f32| {
        stage.change_environment(|it| it.color_grading = Some(grading));
        stage.color_at([x, 0.0, 0.0])
    };
    let plain = ColorGrading::default();
    assert_eq!(graded(plain, 0.0), [srgb::from_linear(0.36); 3]);
    assert_eq!(graded(ColorGrading { contrast: 2.0, ..plain }, 0.0), [srgb::from_linear(0.72); 3]);
    assert_eq!(graded(ColorGrading { saturation: 0.0, ..plain }, 1.5), [srgb::from_linear(0.2126); 3]);
    assert_eq!(graded(ColorGrading { lift: Vec3::Z * 0.1, gain: Vec3::splat(0.5), ..plain }, 1.5), [188, 0, 89]);
    assert!(graded(ColorGrading { gamma: vec3(2.0, 1.0, 1.0), ..plain }, 0.0)[0].abs_diff(203) <= 1);
    let [red, green, blue] = graded(ColorGrading { temperature: 0.5, ..plain }, 0.0);
    assert!(red > green + 10 && green > blue + 10);
    let [red, green, blue] = graded(ColorGrading { tint: 0.5, ..plain }, 0.0);
    assert!(red == blue && red > green + 10);
}

fn turn_on_everything(environment: &mut Environment) {
    environment.bloom = Some(Bloom { strength: 1.0, threshold: 0.0, spread: 1.0 });
    environment.ambient_occlusion = Some(AmbientOcclusion { radius: 3.0, strength: 3.0 });
    environment.fog = Some(Fog { density: 0.2, ..Fog::default() });
    environment.color_grading = Some(ColorGrading { saturation: 0.0, gain: Vec3::splat(0.3), ..Default::default() });
}

#[test]
fn the_work_light_other_view_modes_and_the_switch_show_no_effects() {
    let changes: [fn(&mut Stage); 4] = [
        |stage| stage.settings.work_light = true,
        |stage| stage.settings.mode = ViewMode::Unlit,
        |stage| stage.settings.mode = ViewMode::Wireframe,
        |stage| stage.settings.effects = false,
    ];
    for change in changes {
        let mut stage = corner(1.0);
        stage.settings.backdrop = Backdrop::Sky;
        change(&mut stage);
        let plain = stage.picture();
        stage.change_environment(turn_on_everything);
        assert_eq!(stage.picture(), plain);
    }
}

#[test]
fn effects_leave_caps_dimmed_things_ghosts_the_grid_outlines_and_picks_alone() {
    let mut stage = in_fog(Fog { density: 0.0, ..Fog::default() });
    stage.settings.antialiasing = true;
    stage.settings.outlines = true;
    stage.settings.grid = Some(Grid { spacing: 1.0, axis: 1 });
    stage.view.section = Some(2.0);
    let floor = stage.put_square(&glowing(ORANGE * 20.0), 20.0, -1.0);
    stage.scene.set_emphasis(floor, Emphasis::Dimmed);
    let pillar = stage.put(&grey(Shape::Cube), [-1.0, -1.0, -1.0], [1.0, 5.0, 1.0]);
    stage.scene.set_outlined(vec![pillar], None);
    let ghost = stage.put(&grey(Shape::Cube), [2.0, 0.0, 2.0], [3.0, 1.0, 3.0]);
    stage.scene.set_emphasis(ghost, Emphasis::Ghost);
    let trigger = Surface { base_color: vec4(1.0, 0.5, 0.0, 0.3), alpha: Alpha::Blend, ..Surface::default() };
    stage.put_square(&made_of(Shape::Plane, Surface { unlit: true, is_editing_aid: true, ..trigger }), 3.0, 0.5);

    let plain = stage.picture();
    stage.change_environment(turn_on_everything);
    let worst = stage.picture().iter().zip(plain.iter()).map(|(a, b)| a.abs_diff(*b)).max();
    assert_eq!(worst, Some(0));
    assert_eq!(stage.id_at([0.0, 2.0, 0.0]), Some(pillar));
}

#[test]
fn a_picture_with_effects_is_not_drawn_again_while_nothing_changes() {
    let mut stage = corner(1.0);
    stage.change_environment(turn_on_everything);
    stage.picture();
    let before = stage.renderer.stats();
    stage.picture();
    assert_eq!(stage.renderer.stats(), before);
}

#[test]
fn effects_work_in_the_smallest_pictures() {
    let mut stage = corner(1.0);
    stage.change_environment(turn_on_everything);
    stage.settings.backdrop = Backdrop::Sky;
    for size in [[1.0, 1.0], [1.0, 37.0], [301.0, 1.0]] {
        stage.view.size = size.into();
        assert!(stage.picture().pixels().all(|pixel| pixel[1] > 30 && pixel[3] == 255));
    }
}
