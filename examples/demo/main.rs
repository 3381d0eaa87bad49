//! Generates the demo project: `cargo run --example demo -- assets`.
//!
//! Ids come from names and every random choice is seeded, so running it again changes nothing.

mod builder;
mod buildings;
mod courtyard;
mod finishes;
mod gameplay;
mod glb;
mod hero;
mod lettering;
mod locomotion;
mod props;
mod sculpt;
mod stuff;

use std::path::{Path, PathBuf};

use authoring::project;
use engine_core::assets::{AssetId, Catalog};
use engine_core::document::Document;
use engine_core::text::content_hash;
use engine_core::{Diagnostic, safe_write};

fn id_of(name: &str) -> uuid::Uuid {
    let halves = [name.to_owned(), format!("{name}.")].map(|text| content_hash(text.as_bytes()).to_le_bytes());
    uuid::Builder::from_random_bytes(bytemuck::cast(halves)).into_uuid()
}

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
            write(
                &mut catalog,
                &format!("models/{folder}/{name}.glb"),
                &glb::Glb::new(name, &sculpt, false).into_bytes(),
            )?;
        }
    }
    let hero = write(&mut catalog, locomotion::MODEL, &hero::model())?;
    write(&mut catalog, locomotion::GRAPH, locomotion::graph(hero).to_ron().as_bytes())?;
    finishes::write_all(&mut catalog)?;
    lettering::write_all(&mut catalog)?;
    gameplay::write_all(&mut catalog)?;
    let level = courtyard::level(&catalog);
    save(&mut catalog, project::DEMO_LEVEL, level)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(generate(&std::env::args_os().nth(1).map_or_else(|| "assets".into(), PathBuf::from))?)
}

fn save(catalog: &mut Catalog, path: &str, mut document: Document) -> Result<(), Diagnostic> {
    document.asset_paths.extend(catalog.entries().map(|entry| (entry.id, entry.path.clone())));
    write(catalog, path, document.to_ron().as_bytes()).map(drop)
}
