use glam::{Vec3, Vec3Swizzles};
use navmesh::{DetourFile, DrawnLink, Effect, Jumps, NavGraph};

use crate::{Level, scattered};

/// Crates on 36 tiles, with a road, mud, jumps, and a drawn link that is too long for Detour.
fn yard() -> NavGraph {
    let mut random = fastrand::Rng::with_seed(2);
    let mut level = Level::with_floor(30.0);
    for owner in 100..160 {
        level.set(owner, scattered(&mut random, 25.0, Vec3::new(5.0, 2.0, 5.0)));
    }
    level.volume([-9.0, -1.0, -9.0], [3.0, 1.0, 3.0], Effect::Cost(5.0));
    level.volume([10.0, -1.0, -30.0], [12.0, 1.0, 30.0], Effect::Cost(0.5));
    let long = DrawnLink { owner: 1, from: Vec3::X * -29.0, to: Vec3::X * 29.0, two_way: true, cost: 1.0 };
    level.linked(Jumps { distance: 2.0, height: 1.0, drop: 3.0 }, &[long])
}

#[test]
fn each_edge_of_a_plain_polygon_is_the_same_edge_of_its_neighbour() {
    let graph = yard();
    let mesh = graph.to_polygons();
    let edge = |polygon: usize, edge: usize| {
        let corners = &mesh.polygons[polygon].vertices;
        [edge, (edge + 1) % corners.len()].map(|corner| mesh.vertices[corners[corner] as usize].xz())
    };
    for (index, id) in graph.mesh().polygon_ids().enumerate() {
        let polygon = &mesh.polygons[index];
        assert_eq!(polygon.neighbours.iter().flatten().count(), graph.mesh().portals(id).count());
        assert!(!polygon.triangles.is_empty());
        for (side, neighbour) in polygon.neighbours.iter().enumerate() {
            let Some(neighbour) = neighbour.map(|it| it as usize) else { continue };
            let back = mesh.polygons[neighbour].neighbours.iter().position(|it| *it == Some(index as u32)).unwrap();
            let [start, end] = edge(index, side);
            assert_eq!(edge(neighbour, back), [end, start]);
            assert_eq!(mesh.polygons[neighbour].island, polygon.island);
        }
    }
}

fn word(bytes: &[u8], index: usize) -> usize {
    u32::from_le_bytes(bytes[index * 4..][..4].try_into().unwrap()) as usize
}

fn number(bytes: &[u8], index: usize) -> f32 {
    f32::from_bits(word(bytes, index) as u32)
}

#[test]
fn a_detour_file_has_the_layout_that_detour_reads() {
    let graph = yard();
    let file = graph.to_detour().unwrap();
    assert_eq!(file.overlong_links, [0]);
    assert!(DetourFile::is_own(&file.bytes));
    let (header, mut rest) = file.bytes.split_at(40);
    assert_eq!((&header[..4], word(header, 1), word(header, 2)), (&b"TESM"[..], 1, 36));
    let max_tiles = word(header, 8);
    let max_polygons = word(header, 9);
    let costs = &file.bytes[file.bytes.len() - 264..];
    assert_eq!([0, 1, 2, 3].map(|area| number(costs, area)), [2.0, 1.0, 4.0, 10.0]);

    let mut links = 0;
    for (index, tile) in graph.mesh().tiles().enumerate() {
        assert_eq!(word(rest, 0), (max_tiles + index) * max_polygons);
        let data;
        (data, rest) = rest[8..].split_at(word(rest, 1));
        assert_eq!((&data[..4], word(data, 1), word(data, 2) as i32), (&b"VAND"[..], 7, tile.coord.x));
        // The header's counts, each with the size of what it counts, in the order of the data.
        let parts = [(7, 12), (6, 32), (8, 12), (9, 12), (10, 12), (11, 4), (12, 16), (13, 36)];
        let start = |part: usize| 100 + parts[..part].iter().map(|(at, size)| word(data, *at) * size).sum::<usize>();
        assert_eq!(start(8), data.len());
        for (polygon, bytes) in tile.polygons.iter().zip(data[start(1)..].chunks(32)) {
            assert_eq!(bytes[30] as usize, polygon.vertices().len());
            assert_eq!(number(costs, bytes[31] as usize), polygon.cost * 2.0);
        }
        let tree = data[start(6)..start(7)].chunks(16).map(|node| word(node, 3) as i32);
        let mut leaves: Vec<_> = tree.filter(|index| *index >= 0).collect();
        leaves.sort_unstable();
        assert_eq!(leaves, Vec::from_iter(0..tile.polygons.len() as i32));
        for connection in data[start(7)..].chunks(36) {
            let link = graph.links()[word(connection, 8)];
            assert_eq!(Vec3::from([3, 4, 5].map(|axis| number(connection, axis))), link.to.position);
            assert_eq!(connection[30] == 1, link.two_way);
            assert_eq!(connection[31] == 0xff, link.to.polygon.tile as usize == index);
            links += 1;
        }
    }
    assert_eq!((rest, links), (costs, graph.links().len() - 1));
}

#[test]
fn an_empty_mesh_is_a_set_of_no_tiles() {
    let bytes = Level::new().walking().to_detour().unwrap().bytes;
    assert_eq!([2, 8, 9].map(|index| word(&bytes, index)), [0, 1, 1]);
}
