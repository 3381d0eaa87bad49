//! Transmission and volumes.

use engine_core::document::RecordId;
use engine_core::level::{Light, LightKind, ParticleEmitter};
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Figure, Shape};
use engine_core::particles::Particles;
use glam::{Affine3A, Vec3, Vec4, vec3, vec4};
use viewport::{Backdrop, Look, Sky, ViewMode};

use super::{assert_near, clear_glass, map, unlit, white};
use crate::darkroom::made_of;
use crate::stage::{Stage, slanted_view};

/// With a white floor that shines, and no other light.
fn light_table() -> Stage {
    let mut stage = Stage::dark();
    stage.sheet(unlit(Vec3::ONE), -5.0, 40.0);
    stage
}

/// One of each way that glass is drawn. They reflect nothing.
fn kinds(color: Vec3) -> [Surface; 3] {
    let pane = Surface { base_color: color.extend(1.0), specular: 0.0, ..clear_glass() };
    [Surface { roughness: 0.2, ..pane.clone() }, Surface { thickness: 0.01, ..pane.clone() }, pane]
}

fn veil(color: Vec3) -> Surface {
    Surface { base_color: color.extend(0.5), alpha: Alpha::Blend, ..unlit(color) }
}

/// Where the middle row first gets brighter than a half, in metres.
fn edge(stage: &mut Stage) -> f32 {
    stage.middle_row().iter().position(|light| light.x > 0.5).unwrap() as f32 / 10.0 - 5.0
}

#[test]
fn a_volume_absorbs_by_beers_law_and_is_as_thick_as_its_object_is_scaled() {
    let mut stage = light_table();
    let color = vec3(0.8, 0.5, 0.0);
    for (thickness, scale, ior) in [(1.0, 1.0, 1.5), (0.5, 1.0, 1.5), (1.0, 3.0, 1.5), (1.0, 3.0, 1.0)] {
        let volume = Surface {
            thickness,
            ior,
            attenuation_color: color,
            attenuation_distance: 2.0,
            double_sided: true,
            ..clear_glass()
        };
        let block = stage.put(&made_of(Shape::Cube, volume), [-4.0, 0.0, -4.0], [4.0, scale, 4.0]);
        let entering = 1.0 - ((ior - 1.0) / (ior + 1.0_f32)).powi(2);
        assert_near(stage.radiance_at(Vec3::ZERO), color.powf(thickness * scale / 2.0) * entering, 0.002);
        stage.clear(block);
    }
}

#[test]
fn glass_reflects_as_strongly_as_what_is_opaque() {
    let mut stage = Stage::under(Sky::from_fn(|_| Vec3::ONE));
    stage.sheet(unlit(Vec3::ZERO), -5.0, 40.0);
    for thickness in [0.0, 1.0] {
        let pane = stage.sheet(Surface { thickness, ..clear_glass() }, 0.0, 8.0);
        assert_near(stage.radiance_at(Vec3::ZERO), Vec3::splat(0.04), 0.0005);
        stage.clear(pane);
    }
}

#[test]
fn a_slab_shifts_the_view_by_snells_law_but_does_not_show_what_stands_before_it() {
    let mut stage = Stage::dark();
    stage.put(&made_of(Shape::Cube, unlit(Vec3::ONE)), [0.0, -20.0, -9.0], [9.0, -19.0, 9.0]);
    let slab = Surface { thickness: 4.0, specular: 0.0, ..clear_glass() };
    let tilt = Affine3A::from_rotation_z(45_f32.to_radians());
    let sheet = Shape::Plane.geometry().transformed(&Affine3A::from_scale(Vec3::splat(20.0)));
    stage.place(&Look::of(Figure::single(sheet, slab)), tilt);
    let inside = (45_f32.to_radians().sin() / 1.5).asin();
    let shift = 4.0 * (45_f32.to_radians() - inside).sin();
    assert!((edge(&mut stage) + shift).abs() < 0.11, "{}", edge(&mut stage));

    stage.put(&made_of(Shape::Cube, unlit(Vec3::X)), [3.0, 20.0, -9.0], [4.0, 21.0, 9.0]);
    assert_near(stage.radiance_at(Vec3::X * (3.5 - shift)), Vec3::ONE, 0.001);
}

#[test]
fn roughness_blurs_an_edge_more_and_more_and_keeps_its_light() {
    let mut stage = Stage::dark();
    stage.put(&made_of(Shape::Cube, unlit(Vec3::ONE)), [0.0, -2.0, -9.0], [9.0, -1.0, 9.0]);
    let widths = [(0.0, 1.5), (0.6, 1.5), (1.0, 1.5), (1.0, 1.0)].map(|(roughness, ior)| {
        let pane = stage.sheet(Surface { roughness, ior, specular: 0.0, ..clear_glass() }, 0.0, 20.0);
        let row = stage.middle_row();
        stage.clear(pane);
        assert_near(row.iter().sum::<Vec3>() / 100.0, Vec3::splat(0.5), 0.01);
        row.iter().filter(|light| (0.05..0.95).contains(&light.x)).count()
    });
    assert!(widths[0] == 0 && widths[1] >= 4 && widths[2] > widths[1] * 2 && widths[3] == 0, "{widths:?}");
}

#[test]
fn glass_shows_the_glass_behind_it() {
    for antialiasing in [false, true] {
        let mut stage = light_table();
        stage.settings.antialiasing = antialiasing;
        let tint = vec3(0.9, 0.7, 1.0);
        for (height, pane) in [kinds(tint), kinds(tint), kinds(tint)].concat().into_iter().enumerate() {
            stage.sheet(pane, height as f32, 30.0);
        }
        assert_near(stage.radiance_at(Vec3::ZERO), tint.powf(9.0), 0.002);
    }
}

#[test]
fn copies_of_the_picture_are_few_and_clear_panes_need_none() {
    let [frosted, _, clear] = kinds(Vec3::ONE);
    let copies = |surface: &Surface, place: fn(f32) -> Vec3| {
        let mut stage = light_table();
        let look = made_of(Shape::Plane, surface.clone());
        for index in 0..25 {
            stage.place(&look, Affine3A::from_translation(place(index as f32)));
        }
        stage.picture();
        let stats = stage.renderer.stats();
        (stats.glass_copies, stats.draw_calls)
    };
    assert_eq!(copies(&clear, |index| Vec3::Y * index), (0, 2));
    assert_eq!(copies(&frosted, |index| Vec3::Y * index), (6, 7));
    assert_eq!(copies(&frosted, |index| vec3(index % 5.0 - 2.0, 0.0, (index / 5.0).floor() - 2.0) * 2.0), (1, 2));
}

#[test]
fn blended_things_keep_their_side_of_a_lake_wherever_their_middles_are() {
    for water in kinds(vec3(1.0, 0.5, 0.0)) {
        let mut stage = light_table();
        stage.view = slanted_view();
        stage.sheet(water, 0.0, 30.0);
        let look = made_of(Shape::Cube, veil(Vec3::Z));
        // The far one is above the water, and the near one below.
        stage.put(&look, [-1.0, 0.1, -5.0], [1.0, 0.2, -3.0]);
        stage.put(&look, [-1.0, -0.2, 2.0], [1.0, -0.1, 4.0]);
        assert_near(stage.radiance_at(vec3(0.0, 0.2, -4.0)), vec3(0.5, 0.25, 0.5), 0.005);
        assert_near(stage.radiance_at(vec3(0.0, -0.1, 3.0)), vec3(0.5, 0.25, 0.0), 0.005);
    }
}

#[test]
fn particles_inside_glass_show_through_it_and_take_its_colour() {
    for glass in kinds(Vec3::X) {
        let mut stage = Stage::dark();
        stage.put(&made_of(Shape::Cube, glass), [-3.0; 3], [3.0; 3]);
        let mut particles =
            Particles::new(ParticleEmitter { size: 3.0, velocity: Vec3::ZERO, ..ParticleEmitter::default() });
        for _ in 0..20 {
            particles.step(0.05, &Affine3A::from_translation(Vec3::Y));
        }
        stage.scene.set_particles(RecordId::random(), Some(&particles), None);
        let [red, green, blue] = stage.color_at([0.0; 3]);
        assert!(red > 100 && green == 0 && blue == 0, "{red} {green} {blue}");
    }
}

#[test]
fn a_clear_pane_lets_a_clear_backdrop_show_and_a_coloured_one_keeps_its_colour() {
    let mut stage = Stage::under(Sky::from_fn(|_| Vec3::splat(0.5)));
    stage.settings.backdrop = Backdrop::Color(Vec4::ZERO);
    stage.put(&made_of(Shape::Cube, unlit(Vec3::Y)), [2.0, -2.0, -9.0], [9.0, -1.0, 9.0]);
    let pane = stage.sheet(clear_glass(), 0.0, 8.0);
    let picture = stage.picture();
    assert!(picture.get_pixel(50, 50)[3].abs_diff(10) <= 1, "{:?}", picture.get_pixel(50, 50));
    assert!(picture.get_pixel(80, 50)[3] == 255 && picture.get_pixel(80, 50)[1] > 245);
    stage.clear(pane);
    stage.sheet(Surface { base_color: vec4(1.0, 0.0, 0.0, 1.0), specular: 0.0, ..clear_glass() }, 0.0, 8.0);
    assert_eq!(stage.picture().get_pixel(50, 50).0, [188, 0, 0, 255]);
}

#[test]
fn glass_casts_a_shadow_only_where_it_is_mostly_opaque() {
    for kind in [LightKind::Sun, LightKind::Point { range: 100.0 }] {
        let mut stage = Stage::dark();
        stage.sheet(white(), 0.0, 10.0);
        stage.light(Light { kind, shadows: true, ..Light::default() }, [0.0, 6.0, -12.0], vec3(0.0, -1.0, 2.0));
        let spots = [vec3(-1.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0)];
        let open = spots.map(|spot| stage.radiance_at(spot));
        assert!(open[0].x > 1e-4);
        let half = Surface { transmission_map: Some(map(&[[0; 4], [0; 4], [255; 4], [255; 4]])), ..clear_glass() };
        for (surface, left) in [(clear_glass(), open[0]), (half, Vec3::ZERO)] {
            let roof = stage.put(&made_of(Shape::Plane, surface), [-2.0, 1.5, -5.0], [2.0, 2.5, -3.0]);
            assert_near(stage.radiance_at(spots[0]), left, 1e-5);
            assert_near(stage.radiance_at(spots[1]), open[1], 1e-5);
            stage.clear(roof);
        }
    }
}

#[test]
fn glass_is_picked_and_is_a_veil_in_the_views_that_have_no_light() {
    let mut stage = Stage::dark();
    stage.sheet(unlit(Vec3::X), -5.0, 40.0);
    let pane = stage.sheet(Surface { thickness: 1.0, roughness: 0.2, ..clear_glass() }, 0.0, 8.0);
    assert_eq!(stage.id_at([0.0; 3]), Some(pane));
    stage.settings.mode = ViewMode::Roughness;
    assert_eq!(stage.color_at([0.0; 3]), [51; 3]);
    stage.settings.mode = ViewMode::Unlit;
    assert_eq!(stage.color_at([0.0; 3]), [255, 89, 89]);
    stage.settings.mode = ViewMode::Lit;
    stage.settings.work_light = true;
    assert_eq!(stage.color_at([0.0; 3]), [255, 89, 89]);
}

#[test]
fn radiance_past_the_range_of_half_floats_comes_through_glass() {
    let light = vec3(4e6, 1e6, 2e5);
    let mut stage = Stage::dark();
    stage.sheet(Surface { emission: light, ..white() }, -5.0, 40.0);
    for glass in kinds(Vec3::ONE) {
        let pane = stage.sheet(glass, 0.0, 8.0);
        assert_near(stage.radiance_at(Vec3::ZERO) / light, Vec3::ONE, 0.01);
        stage.clear(pane);
    }
}
