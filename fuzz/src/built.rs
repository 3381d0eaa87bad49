//! What must hold for any bytes in the files of a build.

use std::path::{Component, Path};

use engine_core::built::{Manifest, pack, unpack};
use engine_core::level::{self, Hierarchy};
use engine_core::model::packed as clips;

/// A packed file that is read gives records that can be walked, and packed and read again.
pub fn packed(bytes: &[u8]) {
    let path = Path::new("fuzzed.level.bin");
    let Ok(first) = unpack(bytes, path, &level::format()) else { return };
    let second = unpack(&pack(&first), path, &level::format()).expect("what was packed is read");
    assert_eq!(second.sorted(), first.sorted());
    let hierarchy = Hierarchy::new(&first);
    let roots: Vec<_> = hierarchy.children(None).collect();
    assert_eq!(hierarchy.with_descendants(&roots).len(), first.len());
}

/// A packed clip that is read has finite values for all its keys, and is read again once it is written.
pub fn packed_clip(bytes: &[u8]) {
    let budget = |count: usize, _| if count < 100_000 { Ok(()) } else { Err(String::new()) };
    let Ok(first) = clips::read(bytes, &budget) else { return };
    let second = clips::read(&clips::write(&first), &budget).expect("what was written is read");
    assert_eq!(second.len(), first.len());
    for (first, second) in first.iter().zip(&second) {
        assert_eq!((&second.times, second.values.len()), (&first.times, first.values.len()));
        assert!(first.values.iter().all(|value| value.is_finite()));
    }
}

/// A manifest that is read names only files inside its folder, and is read again once it is written.
pub fn manifest(bytes: &[u8]) {
    let path = Path::new("manifest.json");
    let Ok(manifest) = Manifest::parse(bytes, path) else { return };
    for asset in &manifest.assets {
        assert_eq!(manifest.asset(&asset.source), Some(asset));
        for file in asset.named_files() {
            assert!(Path::new(file).components().all(|part| matches!(part, Component::Normal(_))));
        }
    }
    Manifest::parse(&manifest.to_bytes(), path).expect("what was written is read");
}
