//! Building a navigation mesh, keeping it current, and finding paths on it.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};
use navmesh::{Agent, Builder, Jumps, Linker, NavGraph, Piece, Search, Settings, TriangleMesh};

use crate::{Outcome, compare, median, seconds, shown, typical};

type Failure = Box<dyn std::error::Error>;

/// The side of a floor tile and the length of a wall, in metres.
const MODULE: f32 = 4.0;

/// How many floor tiles are along a room.
const ROOM: usize = 8;

/// Each model of the kit, and the size of the box that stands in for it when there is no corpus.
const MODELS: [(&str, Vec3); 5] = [
    ("floor_tile_large", vec3(MODULE, 0.1, MODULE)),
    ("wall", vec3(MODULE, 4.0, 1.0)),
    ("barrel_large", vec3(1.8, 2.0, 1.8)),
    ("chest", vec3(1.7, 1.3, 1.4)),
    ("stairs", vec3(5.0, 5.0, 4.0)),
];

fn corpus(path: &str) -> Option<PathBuf> {
    std::env::var_os("QUINTET_CORPUS").map(|corpus| Path::new(&corpus).join(path))
}

/// The triangles of an OBJ file just as they are written, which is how Recast's demo reads them.
fn read_obj(file: &Path) -> Result<Piece, Failure> {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for line in std::fs::read_to_string(file)?.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["v", x, y, z, ..] => vertices.push(vec3(x.parse()?, y.parse()?, z.parse()?)),
            ["f", first, ref others @ ..] => {
                let index = |corner: &str| corner.split('/').next().unwrap_or(corner).parse::<u32>().map(|it| it - 1);
                for pair in others.windows(2) {
                    triangles.push([index(first)?, index(pair[0])?, index(pair[1])?]);
                }
            }
            _ => {}
        }
    }
    Ok(Piece {
        mesh: Arc::new(TriangleMesh::new(vertices, triangles)?),
        transform: Affine3A::IDENTITY,
        is_solid: false,
    })
}

fn model(name: &str, size: Vec3) -> Result<Piece, Failure> {
    if let Some(folder) = corpus("other-formats/kaykit-dungeon-remastered/obj") {
        return read_obj(&folder.join(name).with_extension("obj"));
    }
    let transform = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, Vec3::Y * size.y / 2.0);
    Ok(Piece { mesh: Arc::new(TriangleMesh::cube()), transform, is_solid: true })
}

/// A room's 100 pieces, each as its model, X, Z and turn. The first is a wall that stands free.
fn room(random: &mut fastrand::Rng) -> Vec<(usize, f32, f32, f32)> {
    let middle = |module: usize| (module as f32 + 0.5) * MODULE;
    let mut pieces: Vec<_> = (0..6).map(|at| (1, middle(2 + at % 3), (3 + at / 3 * 2) as f32 * MODULE, 0.0)).collect();
    pieces.extend((0..ROOM * ROOM).map(|at| (0, middle(at % ROOM), middle(at / ROOM), 0.0)));
    for module in (0..ROOM).filter(|&module| module != 3) {
        pieces.extend([(1, middle(module), 0.0, 0.0), (1, 0.0, middle(module), FRAC_PI_2)]);
    }
    for at in 0..15 {
        pieces.push((2 + at % 2, 2.0 + random.f32() * 28.0, 2.0 + random.f32() * 28.0, random.f32() * TAU));
    }
    pieces.push((4, middle(6), middle(1), 0.0));
    pieces
}

/// 200 rooms.
pub fn kit_level() -> Result<Vec<Piece>, Failure> {
    let models = MODELS.into_iter().map(|(name, size)| model(name, size)).collect::<Result<Vec<_>, _>>()?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut pieces = Vec::new();
    for at in 0..200 {
        let corner = vec3((at % 20) as f32, 0.0, (at / 20) as f32) * ROOM as f32 * MODULE;
        for (model, x, z, turn) in room(&mut random) {
            let placing = Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), corner + vec3(x, 0.0, z));
            pieces.push(Piece { transform: placing * models[model].transform, ..models[model].clone() });
        }
    }
    Ok(pieces)
}

fn build(pieces: &[Piece], settings: Settings) -> Result<Builder, navmesh::Error> {
    let mut builder = Builder::new(settings)?;
    for (piece, owner) in pieces.iter().zip(0u128..) {
        builder.set_piece(owner.into(), piece.clone())?;
    }
    builder.update()?;
    Ok(builder)
}

/// Prints the time of a whole build, and returns it with the result.
fn full_build(name: &str, pieces: &[Piece], settings: Settings, rounds: usize) -> Result<(f64, Builder), Failure> {
    let builder = build(pieces, settings)?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let alone = one_thread.install(|| typical(rounds, || build(pieces, settings)));
    let together = typical(rounds, || build(pieces, settings));
    compare(&format!("The mesh of {name}"), together, "on one thread", alone);
    Ok((together, builder))
}

/// The seconds from moving one wall to a graph that is ready for paths.
fn moved_wall(builder: &mut Builder, pieces: &[Piece]) -> Result<f64, Failure> {
    let mut linker = Linker::default();
    let mut samples = Vec::new();
    for index in (0..pieces.len()).step_by(900) {
        let mut wall = pieces[index].clone();
        wall.transform.translation.z += 1.0;
        let mut graph = None;
        samples.push(seconds(|| {
            let update = builder.set_piece((index as u128).into(), wall).and_then(|()| builder.update());
            graph = Some(update.and_then(|update| linker.update(builder, &update.rebuilt, Jumps::default(), &[])));
        }));
        graph.transpose()?;
    }
    Ok(median(samples))
}

/// Prints the mean time of a path between random vertices of the mesh, of those pairs that have one.
fn paths(name: &str, builder: &Builder) {
    let graph = NavGraph::walking(builder.mesh().clone());
    let vertices: Vec<Vec3> = graph.mesh().tiles().flat_map(|tile| tile.vertices.iter().copied()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = || vertices[random.usize(..vertices.len())];
    let mut search = Search::default();
    let mut length = |[from, to]: [Vec3; 2]| graph.path(from, to, &mut search).map(|path| path.length());
    let candidates = (0..10_000).map(|_| [point(), point()]);
    let pairs: Vec<[Vec3; 2]> = candidates.filter(|&pair| length(pair).is_some()).take(100).collect();
    let mut total = 0.0;
    let taken = typical(3, || total = pairs.iter().filter_map(|&pair| length(pair)).sum());
    let count = pairs.len() as f32;
    let work = format!("A path in {name}");
    println!("{work:<44} {:>10}   {:.0} m long on average", shown(taken / f64::from(count)), total / count);
}

pub fn run() -> Outcome {
    if let Some(file) = corpus("navigation/dungeon.obj") {
        let settings = Settings::for_agent(Agent { radius: 0.6, height: 2.0, climb: 0.9, slope: 45.0 });
        let (_, builder) = full_build("dungeon.obj", &[read_obj(&file)?], settings, 9)?;
        paths("dungeon.obj", &builder);
    }
    let pieces = kit_level()?;
    let (full, mut builder) = full_build("20,000 kit pieces", &pieces, Settings::default(), 1)?;
    paths("20,000 kit pieces", &builder);
    compare("Moving one wall there", moved_wall(&mut builder, &pieces)?, "building it all", full);
    Ok(())
}
