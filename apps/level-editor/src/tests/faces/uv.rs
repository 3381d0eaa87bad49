//! The sums, against results worked out by hand.

use engine_core::level::{BrushFace, UvMapping};
use engine_core::solids::Plane;
use glam::{DVec2, DVec3, UVec2, dvec2, dvec3, uvec2};

use super::{MOSS, assert_near, asset};
use crate::ops::faces::FaceMaterial;
use crate::ops::faces::uv::{self, Side, UvField, ViewAxes, snap};

const NORMAL: DVec3 = DVec3::Z;
/// Four metres wide and three high, from its bottom left corner.
const WALL: [DVec3; 4] = [dvec3(0.5, 0.25, 2.0), dvec3(4.5, 0.25, 2.0), dvec3(4.5, 3.25, 2.0), dvec3(0.5, 3.25, 2.0)];
const TOP_LEFT: DVec3 = WALL[3];
const BOTTOM_RIGHT: DVec3 = WALL[1];

fn upright() -> UvMapping {
    UvMapping::aligned(NORMAL)
}

fn numbers(mapping: &UvMapping, normal: DVec3) -> [f64; 5] {
    UvField::ALL.map(|field| field.get(mapping, normal))
}

fn direction(random: &mut fastrand::Rng) -> DVec3 {
    (dvec3(random.f64(), random.f64(), random.f64()) - 0.5).normalize()
}

#[test]
fn a_quarter_turn_left_makes_u_grow_upwards() {
    let turned = uv::turned(&upright(), NORMAL, 90.0, TOP_LEFT);
    assert_near(turned.at(TOP_LEFT), [0.5, -3.25]);
    assert_near(turned.at(TOP_LEFT + DVec3::Y), [1.5, -3.25]);
    assert_near(turned.at(TOP_LEFT + DVec3::X), [0.5, -2.25]);
    assert_eq!(UvField::Angle.get(&turned, NORMAL), 90.0);
}

#[test]
fn each_number_reads_back_and_leaves_the_others_alone() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let normal = direction(&mut random);
        let mut mapping = UvMapping::aligned(normal);
        let mut expected = [0.0, 0.0, 1.0, 1.0, 0.0];
        for _ in 0..8 {
            let field = random.usize(..5);
            expected[field] = f64::from(random.i32(1..170)) * [0.125, -0.125, 0.125, 0.25, -1.0][field];
            mapping = UvField::ALL[field].set(&mapping, normal, expected[field]);
            assert_eq!(numbers(&mapping, normal), expected);
        }
    }
}

#[test]
fn a_flip_shows_as_a_negative_scale_and_keeps_a_fit() {
    let fitted = uv::fitted(&upright(), NORMAL, &WALL, [Some(1.0); 2]);
    let [across, down] = [0, 1].map(|direction| uv::flipped(&fitted, NORMAL, direction));
    assert_eq!(numbers(&across, NORMAL)[2..], [-4.0, 3.0, 0.0]);
    assert_eq!(numbers(&down, NORMAL)[2..], [4.0, -3.0, 0.0]);
    assert_near(across.at(TOP_LEFT), [0.0, 0.0]);
    assert_near(across.at(BOTTOM_RIGHT), [-1.0, 1.0]);
}

#[test]
fn fitting_goes_by_the_view_even_if_the_texture_is_turned() {
    let both = uv::fitted(&upright(), NORMAL, &WALL, [Some(2.0), Some(3.0)]);
    assert_near(both.at(TOP_LEFT), [0.0, 0.0]);
    assert_near(both.at(BOTTOM_RIGHT), [2.0, 3.0]);
    let across = uv::fitted(&upright(), NORMAL, &WALL, [Some(1.0), None]);
    assert_near(across.at(BOTTOM_RIGHT), [1.0, -0.25]);
    let on_its_side = uv::turned(&upright(), NORMAL, 90.0, DVec3::ZERO);
    assert_eq!(numbers(&uv::fitted(&on_its_side, NORMAL, &WALL, [Some(1.0), None]), NORMAL)[2..], [1.0, 4.0, 90.0]);
}

#[test]
fn aligning_puts_a_border_on_the_side_that_is_seen() {
    let large = uv::scaled(&upright(), DVec2::splat(8.0), DVec2::ZERO);
    let aligned = |mapping, side| uv::aligned_to(mapping, NORMAL, &WALL, side);
    assert_eq!(aligned(&large, Side::Left).at(TOP_LEFT).x, 0.0);
    assert_eq!(aligned(&large, Side::Top).at(TOP_LEFT).y, 0.0);
    assert_eq!(aligned(&large, Side::Right).at(BOTTOM_RIGHT).x, 1.0);
    assert_eq!(aligned(&large, Side::Bottom).at(BOTTOM_RIGHT).y, 1.0);
    assert_near(aligned(&large, Side::Center).at(dvec3(2.5, 1.75, 2.0)), [0.5, 0.5]);
    let mirrored = uv::flipped(&large, NORMAL, 0);
    assert_eq!(aligned(&mirrored, Side::Left).at(TOP_LEFT).x, 1.0);
}

#[test]
fn turning_to_an_edge_goes_round_a_triangle() {
    let gable = [DVec3::ZERO, dvec3(4.0, 0.0, 0.0), dvec3(2.0, 2.0, 0.0)];
    let mut mapping = upright();
    for (angle, on_edge) in [(135.0, dvec3(3.0, 1.0, 0.0)), (-135.0, dvec3(1.0, 1.0, 0.0)), (0.0, DVec3::X)] {
        mapping = uv::turned_to_next_edge(&mapping, NORMAL, &gable);
        assert_eq!(UvField::Angle.get(&mapping, NORMAL), angle);
        assert!((mapping.at(on_edge).y - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_wrapped_texture_runs_on_round_an_outer_and_an_inner_corner() {
    let wall = Plane { normal: NORMAL, distance: 2.0 };
    let outer = uv::wrapped(&upright(), &wall, &Plane { normal: DVec3::X, distance: 4.5 });
    assert_near(outer.at(dvec3(4.5, 1.0, 1.0)), [5.5, -1.0]);
    let inner = uv::wrapped(&upright(), &wall, &Plane { normal: DVec3::NEG_X, distance: -4.5 });
    assert_near(inner.at(dvec3(4.5, 1.0, 3.0)), [5.5, -1.0]);
    let back = uv::wrapped(&upright(), &wall, &Plane { normal: -NORMAL, distance: -1.5 });
    assert_eq!(numbers(&back, -NORMAL)[2..], [1.0, 1.0, 0.0]);
}

#[test]
fn wrapping_between_any_two_planes_leaves_no_seam_and_no_stretch() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..500 {
        let on_both = direction(&mut random) * 300.0;
        let [from, to] = [(); 2].map(|()| Plane::through(on_both, direction(&mut random)).unwrap());
        let stretched = uv::scaled(&UvMapping::aligned(from.normal), dvec2(2.0, 0.5), DVec2::ONE);
        let source = uv::turned(&stretched, from.normal, random.f64() * 360.0, DVec3::ONE);
        let wrapped = uv::wrapped(&source, &from, &to);
        for point in [on_both, on_both + from.normal.cross(to.normal) * 5.0] {
            assert_near(wrapped.at(point), source.at(point).into());
        }
        assert_eq!(numbers(&wrapped, to.normal)[2..4], [2.0, 0.5]);
    }
}

#[test]
fn a_slope_is_stretched_from_the_world_and_true_from_its_face() {
    let normal = dvec3(0.0, 0.8, 0.6);
    let double = uv::scaled(&UvMapping::aligned(normal), DVec2::splat(2.0), DVec2::ONE);
    let from_above = uv::projected(&double, DVec3::Y);
    assert_eq!(numbers(&from_above, normal), [0.0, 0.0, 2.0, 2.5, 0.0]);
    assert_eq!(numbers(&uv::projected(&from_above, normal), normal), [0.0, 0.0, 2.0, 2.0, 0.0]);
}

#[test]
fn a_nudge_goes_the_way_that_the_viewer_sees() {
    let from_the_north = ViewAxes { right: DVec3::NEG_X, down: DVec3::NEG_Z };
    let floor = uv::nudged(&UvMapping::aligned(DVec3::Y), DVec3::Y, &from_the_north, dvec2(0.25, 0.0));
    assert_near(floor.at(DVec3::NEG_X * 0.25), [0.0, 0.0]);
}

#[test]
fn drags_catch_on_corners_and_edges() {
    assert!((snap::slide(&upright(), &WALL, 0, 0.47, 0.05) - 0.5).abs() < 1e-12);
    assert_eq!(snap::slide(&upright(), &WALL, 0, 0.4, 0.05), 0.4);
    let from_corner = uv::aligned_to(&upright(), NORMAL, &WALL, Side::Left);
    assert!((snap::factor(&from_corner, &WALL, 0, 0.0, 1.3, 0.05) - 4.0 / 3.0).abs() < 1e-12);
    let ramp = [DVec3::ZERO, dvec3(4.0, 0.0, 0.0), dvec3(4.0, 3.0, 0.0)];
    assert!((snap::turn(&upright(), NORMAL, &ramp, 38.0, 3.0) - 0.75_f64.atan().to_degrees()).abs() < 1e-9);
    assert_eq!(snap::turn(&upright(), NORMAL, &ramp, 16.0, 3.0), 15.0);
}

#[test]
fn a_new_texture_keeps_texels_square_and_a_maps_density() {
    let scale_after = |mapping: UvMapping, size: UVec2| {
        let mut face = BrushFace { uv: mapping, ..BrushFace::on(Plane { normal: NORMAL, distance: 0.0 }) };
        FaceMaterial { asset: asset(MOSS), size: Some(size) }.put_on(&mut face, UVec2::splat(64));
        numbers(&face.uv.in_repeats(size), NORMAL)[2..4].to_vec()
    };
    assert_eq!(scale_after(upright(), uvec2(64, 128)), [1.0, 2.0]);
    assert_eq!(scale_after(uv::fitted(&upright(), NORMAL, &WALL, [Some(1.0); 2]), uvec2(64, 128)), [4.0, 3.0]);
    let from_map = uv::scaled(&upright(), DVec2::splat(2.0), DVec2::ZERO).in_texels(UVec2::splat(64));
    assert_eq!(scale_after(from_map, uvec2(128, 32)), [4.0, 1.0]);
    assert_eq!(scale_after(from_map, uvec2(2048, 1024)), [2.0, 1.0]);
}
