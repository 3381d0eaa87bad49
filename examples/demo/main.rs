//! Generates the demo project: `cargo run --example demo -- assets`.
//!
//! Ids come from names and every random choice is seeded, so running it again changes nothing.

mod builder;
mod buildings;
mod courtyard;
mod fonts;
mod gameplay;
mod glb;
mod hero;
mod locomotion;
mod materials;
mod props;
mod sculpt;
mod substance;

use std::path::Path;

use authoring::project;
use engine_core::assets::{AssetId, Catalog};
use engine_core::document::Document;
use engine_core::text::content_hash;
use engine_core::{Diagnostic, safe_write};

/// A UUID that is the same on every run.
fn id_of(name: &str) -> uuid::Uuid {
    let halves = [name.to_owned(), format!("{name}.")].map(|text| content_hash(text.as_bytes()).to_le_bytes());
    uuid::Builder::from_random_bytes(bytemuck::cast(halves)).into_uuid()
}

/// Writes an asset and its handle.
fn write(catalog: &mut Catalog, path: &str, bytes: &[u8]) -> Result<AssetId, Diagnostic> {
    let file = catalog.root().join(path);
    safe_write::replace(&file, bytes)?;
    project::adopt(catalog, &file, AssetId(id_of(path)))
}

fn generate(root: &Path) -> Result<(), Diagnostic> {
    let mut catalog = Catalog::empty(project::root_of(root)?);
    for (folder, models) in [("buildings", buildings::ALL), ("props", props::ALL)] {
        for (name, build) in models {
            let mut sculpt = sculpt::Sculpt::new(name);
            build(&mut sculpt);
            let bytes = glb::Glb::new(name, &sculpt, false).into_bytes();
            write(&mut catalog, &format!("models/{folder}/{name}.glb"), &bytes)?;
        }
    }
    let hero = write(&mut catalog, locomotion::MODEL, &hero::model())?;
    write(&mut catalog, locomotion::GRAPH, locomotion::graph(hero).to_ron().as_bytes())?;
    materials::write_all(&mut catalog)?;
    fonts::write_all(&mut catalog)?;
    gameplay::write_all(&mut catalog)?;
    let level = courtyard::level(&catalog);
    save(&mut catalog, project::DEMO_LEVEL, level)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = std::env::args_os().nth(1).unwrap_or_else(|| "assets".into());
    generate(Path::new(&root))?;
    Ok(())
}

/// Writes a document, with the paths of the assets that it may refer to.
fn save(catalog: &mut Catalog, path: &str, mut document: Document) -> Result<(), Diagnostic> {
    document.asset_paths.extend(catalog.entries().map(|entry| (entry.id, entry.path.clone())));
    write(catalog, path, document.to_ron().as_bytes())?;
    Ok(())
}
