//! A project of the corpus's two kits, with levels made of their pieces.

use std::path::Path;

use authoring::order;
use authoring::project::Scanner;
use engine_core::assets::{AssetKind, Catalog, Entry, files_under};
use engine_core::document::{Document, Record, RecordId};
use engine_core::glam::Vec3;
use engine_core::level::{self, Mesh, Transform};

/// Has each of the kits' models once.
pub const SHOWROOM: &str = "levels/showroom.level.ron";
/// Has [`PIECES`] of them, chosen at random.
pub const LARGE_LEVEL: &str = "levels/large.level.ron";
pub const PIECES: usize = 20_000;

const PIECES_PER_ROOM: usize = 100;
/// In metres.
const TILE: f32 = 4.0;

/// A level of these models on a square grid, in groups, as the editor would save it.
fn level_of(models: &[&Entry]) -> String {
    let mut document = Document::new(level::format());
    let id = |kind: &str, number: usize| RecordId::derived(format!("{kind} {number}").as_bytes());
    let room_orders = order::sequence("V", models.len().div_ceil(PIECES_PER_ROOM));
    for (number, order) in room_orders.iter().enumerate() {
        let room = Record::default().with_name(&format!("Room {number}")).with_place(None, order);
        document.replace(id("room", number), Some(room.with_component(&Transform::default())));
    }
    let orders = order::sequence("V", PIECES_PER_ROOM);
    let side = models.len().isqrt().max(1);
    for (number, model) in models.iter().enumerate() {
        let position = Vec3::new((number % side) as f32, 0.0, (number / side) as f32) * TILE;
        let rotation = Vec3::Y * 90.0 * (number % 4) as f32;
        let piece = Record::default()
            .with_name(AssetKind::title(&model.path))
            .with_place(Some(id("room", number / PIECES_PER_ROOM)), &orders[number % PIECES_PER_ROOM])
            .with_component(&Transform { position, rotation, ..Transform::default() })
            .with_component(&Mesh { model: model.id.into(), ..Mesh::default() });
        document.replace(id("piece", number), Some(piece));
        document.asset_paths.insert(model.id, model.path.clone());
    }
    document.to_ron()
}

/// Makes the project in `root`, from the folder that holds the kits.
pub fn create(kits: &Path, root: &Path) -> Result<(), Box<dyn std::error::Error>> {
    authoring::project::create(root)?;
    for file in files_under(kits) {
        fixtures::write(root, &file.strip_prefix(kits)?.to_string_lossy(), std::fs::read(&file)?);
    }
    Scanner::new(root).repair();
    let (catalog, _) = Catalog::read(root);
    let models: Vec<_> = catalog.entries().filter(|entry| entry.kind == AssetKind::Model).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let pieces: Vec<_> = (0..PIECES).map(|_| models[random.usize(..models.len())]).collect();
    fixtures::write_asset(root, SHOWROOM, 1, "Level", level_of(&models));
    fixtures::write_asset(root, LARGE_LEVEL, 2, "Level", level_of(&pieces));
    Ok(())
}
