use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3};
use solids::{Bounds, Edge, Solid, TOLERANCE, shapes};

pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Solid<()> {
    shapes::cuboid(Bounds { min: min.into(), max: max.into() }).unwrap()
}

/// Within one of the origin along each axis.
pub fn point(rng: &mut Rng) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|_| rng.f64() * 2.0 - 1.0))
}

pub fn grid_point(rng: &mut Rng, size: u32) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|_| f64::from(rng.u32(..=size))))
}

pub fn turn(rng: &mut Rng) -> DAffine3 {
    let rotation = DQuat::from_axis_angle(point(rng).normalize(), rng.f64() * 6.0);
    DAffine3::from_rotation_translation(rotation, point(rng))
}

/// Has whole corners from 0 to `size`.
pub fn grid_box(rng: &mut Rng, size: u32) -> Solid<()> {
    let min = grid_point(rng, size - 1);
    let max = (min + 1.0 + grid_point(rng, size / 2)).min(DVec3::splat(size.into()));
    cuboid(min.into(), max.into())
}

/// The hull of a few whole points, which is full of ties with others of its kind.
pub fn grid_hull(rng: &mut Rng, size: u32) -> Solid<()> {
    loop {
        let points: Vec<_> = (0..rng.usize(4..10)).map(|_| grid_point(rng, size)).collect();
        if let Ok(solid) = Solid::hull(&points, |_| ()) {
            return solid;
        }
    }
}

pub fn any_solid(rng: &mut Rng) -> Solid<()> {
    match rng.u8(..4) {
        0 => grid_box(rng, 4),
        1 => grid_hull(rng, 4),
        2 => grid_box(rng, 4).transformed(turn(rng)).unwrap(),
        _ => Solid::hull(&(0..20).map(|_| point(rng) * 2.0 + 2.0).collect::<Vec<_>>(), |_| ()).unwrap(),
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-5 * expected.abs().max(1.0), "{found} is not {expected}");
}

/// Closed, convex, flat-faced, and the same when it is made again from its planes, as it is when a file is opened.
#[track_caller]
pub fn assert_valid<T>(solid: &Solid<T>) {
    let edges = solid.edges().len();
    assert_eq!(2 * edges, solid.faces().iter().map(|face| face.corners.len()).sum());
    assert_eq!(solid.vertices().len() + solid.faces().len(), edges + 2);
    for (index, plane) in solid.planes().enumerate() {
        assert!(solid.corners(index).all(|corner| plane.height(corner).abs() <= 10.0 * TOLERANCE));
        assert!(solid.vertices().iter().all(|vertex| plane.height(*vertex) <= 10.0 * TOLERANCE));
    }
    let length = |edge: &Edge| solid.vertices()[edge.vertices[0]].distance(solid.vertices()[edge.vertices[1]]);
    assert!(solid.edges().iter().all(|edge| length(edge) > TOLERANCE / 10.0));
    assert!(solid.volume() > 0.0);
    assert_near(Solid::from_planes(solid.planes().map(|plane| (plane, ()))).unwrap().volume(), solid.volume());
}

pub fn volume_of<T>(solids: &[Solid<T>]) -> f64 {
    solids.iter().map(Solid::volume).sum()
}

#[track_caller]
pub fn assert_valid_and_apart<T>(solids: &[Solid<T>]) {
    for (index, solid) in solids.iter().enumerate() {
        assert_valid(solid);
        assert!(solids[..index].iter().all(|other| !other.overlaps(solid)));
    }
}
