//! Assets

use std::ffi::c_char;
use std::sync::Arc;

use engine_core::assets::AssetKind;
use engine_core::image::Image;
use engine_core::material::LoadedMaterial;

use crate::api::basics::{quintet_game, quintet_image, quintet_material};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::failure::Failure;
use crate::boundary::names::interned;
use crate::boundary::pointers::{Out, Text};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// One asset of a project.
#[repr(C)]
pub struct quintet_asset {
    pub path: *const c_char,
    /// "level", "model", "material", "texture", "graph", "font", "typeface", "components" or "script".
    pub kind: *const c_char,
    pub reserved: [u64; 2],
}

/// Lists the assets, in the order of their paths.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_assets(
    game: quintet_game,
    out: Out<quintet_asset>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        for entry in GAMES.take(game)?.game().catalog().entries() {
            out.push(quintet_asset {
                path: interned(&entry.path),
                kind: interned(entry.kind.noun()),
                reserved: [0; _],
            });
        }
        Ok(())
    })
}

/// Loads a texture that no entity need use. The game keeps it until quintet_unload. After a reload the image is freed,
/// and this gives the new one.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_image(game: quintet_game, path: Text, out: Out<quintet_image>) -> quintet_status {
    answer(out, || {
        let mut session = GAMES.take(game)?;
        let image = session.load_and_hold::<Arc<Image>>(path.read("path")?, AssetKind::Texture)?;
        session.resources.image(&image)
    })
}

/// As quintet_load_image, for a material file.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_material(game: quintet_game, path: Text, out: Out<quintet_material>) -> quintet_status {
    answer(out, || {
        let mut session = GAMES.take(game)?;
        let material = session.load_and_hold::<LoadedMaterial>(path.read("path")?, AssetKind::Material)?;
        session.resources.material(&material.surface)
    })
}

/// Lets go of an image or a material that you loaded. It is freed unless the level uses it.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_unload(game: quintet_game, path: Text) -> quintet_status {
    act(|| {
        let path = path.read("path")?;
        let was_held = GAMES.take(game)?.unload(path);
        if was_held { Ok(()) } else { Err(Failure::not_found(format!("you have not loaded \"{path}\""))) }
    })
}
