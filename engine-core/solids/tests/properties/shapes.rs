use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use solids::shapes::{Shape, raise};
use solids::{Bounds, Error};

use crate::support::*;

pub fn every_shape(count: usize) -> [Shape; 10] {
    [
        Shape::Box,
        Shape::Wedge,
        Shape::Cylinder { sides: count },
        Shape::Cone { sides: count },
        Shape::Sphere { sides: count, rings: count - 1 },
        Shape::Arch { segments: count, thickness: 0.25 },
        Shape::Pipe { sides: count, thickness: 0.25 },
        Shape::Stairs { steps: count },
        Shape::SpiralStairs { steps: count, turn: 360.0, well: 0.0 },
        Shape::SpiralStairs { steps: count, turn: -500.0, well: 0.3 },
    ]
}

#[test]
fn every_shape_is_valid_and_fills_its_box() {
    let mut rng = Rng::with_seed(1);
    for shape in [3, 4, 5, 6, 8, 12, 17, 32].into_iter().flat_map(every_shape) {
        let min = grid_point(&mut rng, 100) - 50.0;
        let bounds = Bounds { min, max: min + 1.0 + grid_point(&mut rng, 8) };
        let solids = shape.solids(bounds).unwrap();
        assert_valid_and_apart(&solids);
        assert_eq!(Bounds::of(solids.iter().flat_map(|solid| solid.vertices().to_vec())), bounds, "{shape:?}");
        let faces = match shape {
            Shape::Cylinder { sides } => sides + 2,
            Shape::Cone { sides } => sides + 1,
            Shape::Sphere { sides, rings } => sides * rings,
            Shape::Wedge | Shape::SpiralStairs { well: 0.0, .. } => 5,
            Shape::Pipe { sides: parts, .. } | Shape::Arch { segments: parts, .. } if solids.len() > parts => continue,
            _ => 6,
        };
        assert!(solids.iter().all(|solid| solid.faces().len() == faces), "{shape:?}");
    }
}

#[test]
fn wedges_and_stairs_rise_towards_minus_z() {
    for shape in [Shape::Wedge, Shape::Stairs { steps: 4 }] {
        let solids = shape.solids(Bounds { min: DVec3::ZERO, max: DVec3::ONE }).unwrap();
        let holds = |z| solids.iter().any(|solid| solid.contains(DVec3::new(0.5, 0.8, z)));
        assert!(holds(0.1) && !holds(0.9));
    }
}

#[test]
fn shapes_out_of_range_are_refused() {
    let bounds = Bounds { min: DVec3::ZERO, max: DVec3::ONE };
    for (shape, error) in [
        (Shape::Cylinder { sides: 2 }, Error::BadShape),
        (Shape::Stairs { steps: usize::MAX }, Error::BadShape),
        (Shape::Sphere { sides: 100, rings: 100 }, Error::TooManyFaces),
        (Shape::Pipe { sides: 8, thickness: 0.5 }, Error::TooThick),
        (Shape::Arch { segments: 8, thickness: f64::NAN }, Error::NotFinite),
        (Shape::SpiralStairs { steps: 2, turn: 360.0, well: 0.0 }, Error::BadShape),
    ] {
        assert_eq!(shape.solids(bounds), Err(error));
    }
    assert_eq!(Shape::Wedge.solids(Bounds { max: DVec3::X, ..bounds }), Err(Error::Flat));
}

fn on_floor(points: &[[i32; 2]]) -> Vec<DVec3> {
    points.iter().map(|[x, z]| DVec3::new((*x).into(), 0.0, (*z).into())).collect()
}

#[test]
fn a_square_cornered_outline_becomes_boxes() {
    let outline = on_floor(&[[0, 0], [2, 0], [5, 0], [5, 4], [4, 4], [4, 1], [1, 1], [1, 3], [0, 3], [0, 0]]);
    let solids = raise(&outline, DVec3::Y).unwrap();
    assert_eq!((solids.len(), volume_of(&solids)), (3, 10.0));
    assert!(solids.iter().all(|solid| solid.volume() == solid.bounds().size().element_product()));
    assert_eq!(raise(&on_floor(&[[0, 0], [1, 1], [1, 0], [0, 1]]), DVec3::Y), Err(Error::SelfCrossing));
    assert_eq!(raise(&on_floor(&[[0, 0], [1, 1], [2, 2]]), DVec3::Y), Err(Error::Flat));
    assert_eq!(raise(&outline, DVec3::X), Err(Error::Flat));
}

#[test]
fn a_raised_outline_has_its_area_times_its_height() {
    let mut raised = 0;
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(4..16);
        let spoke = |at: usize| (DVec2::from_angle(TAU * at as f64 / count as f64) * (2.0 + 5.0 * rng.f64())).round();
        let plan: Vec<_> = (0..count).map(spoke).collect();
        let area = (0..count).map(|at| plan[at].perp_dot(plan[(at + 1) % count])).sum::<f64>() / 2.0;
        let matrix = turn(&mut rng);
        let mut outline: Vec<_> = plan.iter().map(|point| matrix.transform_point3(point.extend(0.0))).collect();
        if rng.bool() {
            outline.reverse();
        }
        match raise(&outline, matrix.transform_vector3(DVec3::Z * 2.0)) {
            Ok(solids) => {
                assert_valid_and_apart(&solids);
                assert_near(volume_of(&solids), 2.0 * area);
                raised += 1;
            }
            // Rounding to the grid can fold a spike onto itself.
            Err(error) => assert_eq!(error, Error::SelfCrossing),
        }
    }
    assert!(raised > 950, "{raised}");
}
