use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Facet;

/// A normal for each position of each facet, smoothed with the facets within `angle` (radians) that meet there:
/// its own and those of `others`, the neighbours' (which may be empty).
pub fn smooth_normals<'a>(
    facets: &'a [Facet],
    others: impl IntoIterator<Item = &'a Facet>,
    angle: f64,
) -> Vec<Vec<Vec3>> {
    if angle <= 0.0 {
        return facets.iter().map(|facet| vec![facet.normal.as_vec3(); facet.positions.len()]).collect();
    }
    let positions = facets.iter().flat_map(|facet| &facet.positions);
    let mut meetings: FxHashMap<_, Vec<(DVec3, f64)>> = positions.map(|at| (key(*at), Vec::new())).collect();
    for facet in facets.iter().chain(others) {
        for triangle in &facet.triangles {
            let [a, b, c] = triangle.map(|corner| facet.positions[corner as usize]);
            for [at, next, previous] in [[a, b, c], [b, c, a], [c, a, b]] {
                if let Some(meeting) = meetings.get_mut(&key(at)) {
                    // Weighted by angle, so that it does not matter how a facet is cut into triangles.
                    meeting.push((facet.normal, (next - at).angle_between(previous - at)));
                }
            }
        }
    }
    for meeting in meetings.values_mut() {
        // Both brushes at a vertex then add in the same order, and get the same bits.
        meeting.sort_by_key(|(normal, weight)| (normal.to_array().map(f64::to_bits), weight.to_bits()));
    }
    let least = angle.min(std::f64::consts::PI).cos() - 1e-6;
    let smooth = |facet: &Facet, at: DVec3| {
        let alike = meetings[&key(at)].iter().filter(|(normal, _)| normal.dot(facet.normal) >= least);
        alike.map(|(normal, weight)| normal * weight).sum::<DVec3>().normalize_or(facet.normal).as_vec3()
    };
    facets.iter().map(|facet| facet.positions.iter().map(|at| smooth(facet, *at)).collect()).collect()
}

fn key(position: DVec3) -> [u32; 3] {
    position.as_vec3().to_array().map(f32::to_bits)
}
