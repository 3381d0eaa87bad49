//! Takes in a new version of a build, by the hashes in its manifest.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;
use crate::assets::{AssetId, AssetKind, Catalog};
use crate::built::{BuiltAsset, MANIFEST_FILE, Manifest};
use crate::runtime::{Game, ProjectSettings};

/// Whether an asset of `new` has other files than it had in `old`.
fn has_changed(asset: &BuiltAsset, old: &Manifest, new: &Manifest) -> bool {
    let differs = |file: &String| old.files.get(file) != new.files.get(file);
    old.asset(&asset.source) != Some(asset) || asset.named_files().any(differs)
}

/// The assets that have changed, and those that hold a copy of what one of them loads as.
fn stale_assets(old: &Manifest, new: &Manifest) -> FxHashSet<AssetId> {
    let mut holders = FxHashMap::<&str, Vec<&BuiltAsset>>::default();
    for asset in &new.assets {
        if asset.kind == AssetKind::Level {
            continue;
        }
        for used in &asset.uses {
            holders.entry(used).or_default().push(asset);
        }
    }
    let mut next: Vec<_> = new.assets.iter().filter(|asset| has_changed(asset, old, new)).collect();
    let gone = old.assets.iter().filter(|asset| new.asset(&asset.source).is_none());
    // A level holds no other asset, but its format has the declared components.
    if next.iter().copied().chain(gone).any(|asset| asset.kind == AssetKind::Components) {
        next.extend(new.assets.iter().filter(|asset| asset.kind == AssetKind::Level));
    }
    let mut stale = FxHashSet::default();
    while let Some(asset) = next.pop() {
        stale.insert(asset.id);
        next.extend(holders.remove(asset.source.as_str()).unwrap_or_default());
    }
    stale
}

impl Game {
    /// Starts to load what has changed, and returns whether the manifest has. One that cannot be read is a problem,
    /// and the last stays in use.
    pub(super) fn reload_build(&mut self) -> bool {
        let result = self.take_new_manifest();
        self.project_problems = Vec::from_iter(result.clone().err());
        result.unwrap_or(false)
    }

    fn take_new_manifest(&mut self) -> Result<bool, Diagnostic> {
        let catalog = self.catalog().clone();
        let Some(old) = catalog.built_folder() else { return Ok(false) };
        let root = catalog.root();
        let manifest = Manifest::read(&*old.files, root)?;
        if manifest == old.manifest {
            return Ok(false);
        }
        self.settings = ProjectSettings::from_json(&manifest.settings, &root.join(MANIFEST_FILE))?;
        let stale = stale_assets(&old.manifest, &manifest);
        let new = Catalog::of_build(manifest, old.files.clone(), root);
        self.assets.update(Arc::new(new), |id| stale.contains(&id));
        Ok(true)
    }
}
