//! What must hold for any bytes at all, in the readers of maps, WADs and FGD files.

use quake_formats::texture::{Palette, Texture};
use quake_formats::wad::Wad;
use quake_formats::{fgd, map};

/// A map that is read can be written, and what is written holds as many entities, keys, brushes and patches.
pub fn map(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if map::looks_like_map(&text) {
        _ = map::read_fragment(&text);
    }
    let Ok(first) = map::read(bytes) else { return };
    let second = map::read(map::write(&first).as_bytes()).expect("what was written is read");
    assert_eq!(second.warnings, []);
    let counts = |map: &map::Map| {
        let count = |entity: &map::Entity| [entity.keys.len(), entity.brushes.len(), entity.patches.len()];
        map.entities.iter().map(count).collect::<Vec<_>>()
    };
    assert_eq!(counts(&second), counts(&first));
}

/// A texture that is read has as many pixels as it says.
pub fn wad(bytes: &[u8]) {
    let palette = Palette::quake();
    let mut textures = Vec::from_iter(Texture::from_wal(bytes, &palette));
    if let Ok(wad) = Wad::read(bytes.to_vec()) {
        textures.extend(wad.names().take(8).filter_map(|name| wad.texture(name, &palette)?.ok()));
    }
    for texture in textures {
        let size = (texture.width * texture.height * 4) as usize;
        assert_eq!(texture.colors().len(), size);
        assert!(texture.glow().is_none_or(|glow| glow.len() == size));
    }
}

/// Classes that are read can be given their bases' keys, and none then has a key twice.
pub fn fgd(bytes: &[u8]) {
    let Ok(read) = fgd::read(bytes) else { return };
    let Ok((classes, _)) = fgd::with_inherited(&read.classes) else { return };
    for class in classes {
        let keys: std::collections::BTreeSet<_> = class.properties.iter().map(|property| &property.key).collect();
        assert_eq!(keys.len(), class.properties.len());
    }
}
