//! Map text on the clipboard, as TrenchBroom and Radiant copy and paste it.

use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef, Catalog};
use engine_core::document::{Document, RecordId};
use engine_core::level::{BrushFace, Hierarchy};
use quake_formats::map::{self, Fragment};

use super::from_level::{self, Source};
use super::keys::{Keys, WORLD};
use super::texture_names::NamedAssets;
use super::to_level::{self, Settings};
use super::tools::Family;
use super::{error_in, warnings_in};

/// What was on the clipboard, in the level's world space.
#[derive(Debug)]
pub enum Pasted {
    /// Brushes and entities, for [`tree::paste`](crate::tree::paste).
    Entities { document: Document, warnings: Vec<Diagnostic> },
    /// Faces without their brushes, whose looks are for other faces to take.
    Faces(Vec<BrushFace>),
}

/// Map text, and what could not be put in it.
#[derive(Debug)]
pub struct Written {
    pub text: String,
    pub warnings: Vec<String>,
}

/// Reads map text at the scale of `level`. `None` if it is other text.
///
/// A face gets the project's material or texture of its name, if there is one.
pub fn paste(text: &str, level: &Document, catalog: &Catalog) -> Option<Result<Pasted, Diagnostic>> {
    if !map::looks_like_map(text) {
        return None;
    }
    let clipboard = Path::new("The clipboard");
    let Source { game, units, .. } = Source::of(level);
    let named = NamedAssets::of(catalog);
    let mut materials = |texture: &str, _| {
        let entry = named.get(AssetKind::Material, texture).or(named.get(AssetKind::Texture, texture));
        entry.map_or_else(AssetRef::default, |entry| entry.id.into())
    };
    Some(match map::read_fragment(text) {
        Err(problem) => Err(error_in(clipboard, problem)),
        Ok(Fragment::Faces(faces)) => {
            let family = Family::named(&game).unwrap_or_default();
            Ok(Pasted::Faces(to_level::loose_faces(&faces, family, units, &mut materials)))
        }
        Ok(Fragment::Objects(mut map)) => {
            if map.game.is_empty() {
                map.game = game;
            }
            let settings = Settings { format: level.format(), units, seed: "", is_fragment: true };
            let (document, warnings) = to_level::convert(&map, &settings, &mut materials);
            Ok(Pasted::Entities { document, warnings: warnings_in(clipboard, warnings) })
        }
    })
}

/// `tops` and all below them as Valve 220 text, standing where they stand in the world.
pub fn copy(level: &Document, hierarchy: &Hierarchy, catalog: &Arc<Catalog>, tops: &[RecordId]) -> Written {
    let (mut map, warnings) = from_level::convert(level, hierarchy, catalog, tops);
    map.entities[0].keys = Keys::of_class(WORLD).0;
    Written { text: map::write(&map), warnings }
}
