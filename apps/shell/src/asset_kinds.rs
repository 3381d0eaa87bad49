//! How the windows show and open each kind of asset. A new kind is one row here.

use engine_core::assets::AssetKind;

use crate::icons;

pub struct KindRow {
    pub icon: &'static str,
    pub preview: FieldPreview,
    /// The program that edits it.
    pub editor: Option<&'static str>,
}

/// Whether a field that refers to the asset shows its thumbnail, and what a click on that does.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldPreview {
    Hidden,
    /// Shows the file in the asset panel.
    Reveals,
    /// Opens it in its editor.
    Edits,
}

pub fn of(kind: AssetKind) -> KindRow {
    use FieldPreview::{Edits, Hidden, Reveals};
    let row = |icon, preview, editor| KindRow { icon, preview, editor };
    match kind {
        AssetKind::Level => row(icons::MAP_TRIFOLD, Hidden, Some("quintet-level")),
        AssetKind::Model => row(icons::CUBE, Hidden, None),
        AssetKind::Material => row(icons::SPHERE, Edits, Some("quintet-material")),
        AssetKind::Texture => row(icons::IMAGE, Reveals, None),
        AssetKind::Graph => row(icons::PERSON_SIMPLE_RUN, Edits, Some("quintet-anim")),
        AssetKind::Font => row(icons::TEXT_AA, Edits, Some("quintet-font")),
        AssetKind::Typeface => row(icons::BEZIER_CURVE, Hidden, None),
        AssetKind::Components => row(icons::PUZZLE_PIECE, Hidden, Some("quintet-level")),
        AssetKind::Script => row(icons::CODE, Hidden, None),
        AssetKind::Clip => row(icons::FILM_STRIP, Hidden, None),
        _ => row(icons::FILE, Hidden, None),
    }
}
