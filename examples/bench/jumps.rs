//! The navigation of the kit level for the default walker, whose jumps and drops have to be found too.

use engine_core::runtime::ProjectSettings;
use navmesh::{Builder, Jumps, Linker, NavGraph, Piece};

use crate::navigation::kit_level;
use crate::{Outcome, compare, median, seconds};

/// Every so many pieces there is a wall that stands free.
const WALL_SPACING: usize = 900;

struct Navigation {
    builder: Builder,
    linker: Linker,
    jumps: Jumps,
}

impl Navigation {
    fn of_walker() -> Result<Self, navmesh::Error> {
        let walker = ProjectSettings::default().walker_agent();
        Ok(Self { builder: Builder::new(walker.mesh_settings())?, linker: Linker::default(), jumps: walker.jumps() })
    }

    /// The seconds from placing the pieces, which are numbered from `first`, to a graph that is ready for paths.
    fn place(&mut self, first: usize, pieces: &[Piece]) -> Result<f64, navmesh::Error> {
        let mut graph = None;
        let taken = seconds(|| graph = Some(self.graph_with(first, pieces)));
        graph.transpose()?;
        Ok(taken)
    }

    fn graph_with(&mut self, first: usize, pieces: &[Piece]) -> Result<NavGraph, navmesh::Error> {
        for (piece, owner) in pieces.iter().zip(first as u128..) {
            self.builder.set_piece(owner.into(), piece.clone())?;
        }
        let update = self.builder.update()?;
        self.linker.update(&self.builder, &update.rebuilt, self.jumps, &[])
    }
}

pub fn run() -> Outcome {
    let pieces = kit_level()?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let alone = one_thread.install(|| Navigation::of_walker()?.place(0, &pieces))?;
    let mut navigation = Navigation::of_walker()?;
    let full = navigation.place(0, &pieces)?;
    compare("20,000 kit pieces, with the walker's jumps", full, "on one thread", alone);

    let mut moves = Vec::new();
    for index in (0..pieces.len()).step_by(WALL_SPACING) {
        let mut wall = pieces[index].clone();
        wall.transform.translation.z += 1.0;
        moves.push(navigation.place(index, &[wall])?);
    }
    let slowest = moves.iter().copied().fold(0.0, f64::max);
    compare("Moving one wall there", median(moves), "building it all", full);
    compare("The slowest such move", slowest, "building it all", full);
    Ok(())
}
