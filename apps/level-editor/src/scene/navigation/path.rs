//! The path between two points that the designer has chosen. It follows the mesh as that changes.

use engine_core::navigation::navmesh::Search;
use engine_core::navigation::{Path, Travel};
use engine_core::text::counted;
use glam::Vec3;

use super::worker::Outcome;
use crate::overlay::{Color, Overlay, Shape, arc};

const EDGE_COLOR: Color = Color::Rgba([0, 0, 0, 170]);

#[derive(Default)]
pub struct MeasuredPath {
    /// From and to, as they were placed.
    pub ends: Option<[Vec3; 2]>,
    /// The ends and the revision of the mesh that `path` and `summary` are for.
    found_for: Option<([Vec3; 2], u64)>,
    path: Option<Path>,
    summary: String,
    search: Search,
}

impl MeasuredPath {
    /// Searches again, if the ends or the mesh's `revision` have changed.
    pub fn update(&mut self, outcome: Option<&Outcome>, revision: u64) {
        let Some(ends) = self.ends else { return };
        if self.found_for.replace((ends, revision)) == Some((ends, revision)) {
            return;
        }
        (self.path, self.summary) = match self.find(outcome, ends) {
            Ok((path, speed)) => {
                let summary = summary(&path, speed);
                (Some(path), summary)
            }
            Err(cause) => (None, cause.to_owned()),
        };
    }

    /// For when the mesh is dropped, whose revisions then begin again.
    pub fn forget_result(&mut self) {
        self.found_for = None;
    }

    /// The path with the agent's speed, or why there is none.
    fn find(&mut self, outcome: Option<&Outcome>, [from, to]: [Vec3; 2]) -> Result<(Path, f32), &'static str> {
        let outcome = outcome.ok_or("Waiting for the navigation mesh")?;
        let graph = outcome.graph.as_ref().map_err(|_| "There is no navigation mesh")?;
        let from = graph.nearest(from).ok_or("No way: the start is off the mesh")?;
        let to = graph.nearest(to).ok_or("No way: the end is off the mesh")?;
        Ok((graph.path_between(from, to, &mut self.search).ok_or("No way")?, outcome.agent.speed))
    }

    /// It shows through walls, so that all of it can be followed.
    pub fn overlay(&self) -> Overlay {
        let Some([from, to]) = self.ends else { return Overlay::new() };
        let mut overlay = Overlay::new();
        match &self.path {
            Some(path) => {
                // From where each end was put to where it is on the mesh.
                overlay.extend(path.points.first().map(|first| Shape::Trail([from, first.position])));
                overlay.extend(path.points.last().map(|last| Shape::Trail([last.position, to])));
                let segments = segments(path);
                overlay.push(Shape::Lines { segments: segments.clone(), width: 5.0, color: EDGE_COLOR });
                overlay.push(Shape::Lines { segments, width: 2.5, color: Color::Tool });
            }
            None => overlay.push(Shape::Trail([from, to])),
        }
        overlay.extend([Shape::Marker(from), Shape::Marker(to)]);
        overlay.push(Shape::Label { position: to, text: self.summary.clone() });
        overlay
    }
}

fn segments(path: &Path) -> Vec<[Vec3; 2]> {
    let mut segments = Vec::new();
    for [from, to] in path.points.array_windows() {
        match to.travel {
            Travel::Walk => segments.push([from.position, to.position]),
            _ => segments.extend(arc(from.position, to.position)),
        }
    }
    segments
}

/// Such as "12.4 m  ·  3.1 s  ·  2 jumps".
fn summary(path: &Path, speed: f32) -> String {
    let mut figures = vec![format!("{:.1} m", path.length())];
    if speed > 0.0 {
        figures.push(duration(path.length() / speed));
    }
    for travel in [Travel::Jump, Travel::Drop, Travel::Link] {
        let count = path.points.iter().filter(|point| point.travel == travel).count();
        if count > 0 {
            figures.push(counted(count, travel.name()));
        }
    }
    figures.join("  ·  ")
}

fn duration(seconds: f32) -> String {
    let whole = seconds.round() as u64;
    if whole < 60 { format!("{seconds:.1} s") } else { format!("{} min {} s", whole / 60, whole % 60) }
}
