//! What to tell of an asset that cannot be shown.

use crate::Diagnostic;
use crate::assets::{Asset, AssetRef, Assets, Load};
use crate::document::Document;

/// Why an asset is missing, or why its latest version did not load.
pub fn fault_of<T: Load>(
    asset: &Asset<T>,
    reference: &AssetRef,
    document: &Document,
    assets: &Assets,
) -> Option<Diagnostic> {
    match assets.catalog().entry(reference.id) {
        Some(_) => asset.problem(),
        None => Some(document.missing(reference, assets.catalog())),
    }
}
