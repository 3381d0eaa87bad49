use glam::{DVec2, DVec3};
use solids::Error;
use solids::patch::{ControlPoint, tessellate};

/// Three rows of `columns` points, each placed by its column and row.
fn grid(columns: usize, place: impl Fn(f64, f64) -> DVec3) -> Vec<ControlPoint> {
    let uvs = (0..3 * columns).map(|at| DVec2::new((at % columns) as f64, (at / columns) as f64));
    uvs.map(|uv| ControlPoint { position: place(uv.x, uv.y), uv }).collect()
}

#[test]
fn a_flat_section_is_two_triangles_that_face_the_front() {
    let mesh = tessellate(&grid(5, |x, y| DVec3::new(x, y, 0.0)), 5, 0.01).unwrap();
    assert_eq!(mesh.triangles.len(), 4);
    assert!(mesh.normals.iter().all(|normal| *normal == DVec3::Z));
    assert!(mesh.positions.iter().zip(&mesh.uvs).all(|(position, uv)| position.truncate() == *uv));
    let [a, b, c] = mesh.triangles[0].map(|corner| mesh.positions[corner as usize]);
    assert!((b - a).cross(c - a).z > 0.0);
}

#[test]
fn the_mesh_stays_within_the_error_of_the_curve() {
    let arch = grid(3, |x, y| DVec3::new(x, y, if x == 1.0 { 2.0 } else { 0.0 }));
    let saddle = grid(3, |x, y| DVec3::new(x, y, 0.2 * x * y));
    let heights: [fn(DVec3) -> f64; 2] = [|at| at.x * (2.0 - at.x), |at| 0.2 * at.x * at.y];
    for (points, height) in [arch, saddle].iter().zip(heights) {
        for error in [0.1, 0.03, 0.01] {
            let mesh = tessellate(points, 3, error).unwrap();
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize]);
                let middles = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
                assert!(middles.iter().all(|at| (height(*at) - at.z).abs() <= error));
            }
        }
    }
}

#[test]
fn the_tip_of_a_cone_has_normals_and_no_empty_triangles() {
    let fan = grid(3, |x, y| DVec3::new(x - 1.0, 1.0, 0.0) * y);
    let mesh = tessellate(&fan, 3, 0.01).unwrap();
    assert_eq!(mesh.triangles.len(), 1);
    assert!(mesh.normals.iter().all(|normal| normal.abs_diff_eq(DVec3::Z, 1e-9)));
}

#[test]
fn bad_grids_are_refused() {
    let points = grid(4, |x, y| DVec3::new(x, y, 0.0));
    for columns in [0, 1, 3, 4, 5] {
        assert_eq!(tessellate(&points, columns, 0.01), Err(Error::BadShape));
    }
    assert_eq!(tessellate(&grid(3, |_, _| DVec3::NAN), 3, 0.01), Err(Error::NotFinite));
}
