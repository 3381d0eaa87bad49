//! Texture archives: Quake's WAD2 and Half-Life's WAD3.

use std::collections::BTreeMap;

use crate::texture::{Palette, Texture, u32_at};

/// The most entries in one archive.
pub const MAX_ENTRIES: usize = 65_536;

const ENTRY_BYTES: usize = 32;
const NAME_BYTES: usize = 16;
const PALETTE: u8 = 0x40;
const HALF_LIFE_TEXTURE: u8 = 0x43;
const QUAKE_TEXTURE: u8 = 0x44;

/// An archive's bytes and its directory. A texture is decoded when it is asked for.
pub struct Wad {
    bytes: Vec<u8>,
    is_half_life: bool,
    palette: Option<Palette>,
    /// By name in lower case.
    textures: BTreeMap<String, Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    offset: usize,
    is_compressed: bool,
}

impl Wad {
    pub fn read(bytes: Vec<u8>) -> Result<Self, String> {
        let is_half_life = match bytes.first_chunk() {
            Some(b"WAD2") => false,
            Some(b"WAD3") => true,
            Some(b"IWAD" | b"PWAD") => return Err("this is a Doom WAD, which holds no Quake textures".to_owned()),
            _ => return Err("this is not a WAD2 or WAD3 file".to_owned()),
        };
        let mut palette = None;
        let mut textures = BTreeMap::new();
        for fields in directory(&bytes)? {
            let [.., kind, compression, _, _] = fields[..NAME_BYTES] else { continue };
            let offset = u32_at(fields, 0).unwrap_or_default() as usize;
            let name = fields[NAME_BYTES..].iter().take_while(|byte| **byte != 0);
            let name: String = name.map(|byte| char::from(*byte)).collect();
            let is_decal = is_half_life && kind == PALETTE;
            if kind == QUAKE_TEXTURE || kind == HALF_LIFE_TEXTURE || is_decal {
                textures.entry(name.to_lowercase()).or_insert(Entry { offset, is_compressed: compression != 0 });
            } else if kind == PALETTE && name.eq_ignore_ascii_case("palette") {
                palette = bytes.get(offset..).and_then(|rest| rest.get(..768)).and_then(Palette::read);
            }
        }
        Ok(Self { bytes, is_half_life, palette, textures })
    }

    /// The names of its textures, in lower case.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.textures.keys().map(String::as_str)
    }

    /// `None` if it has no texture of this name, in any letter case. `palette` is for an archive that holds none.
    pub fn texture(&self, name: &str, palette: &Palette) -> Option<Result<Texture, String>> {
        let entry = self.textures.get(&name.to_lowercase())?;
        Some(self.decode(*entry, palette).map(|texture| Texture { has_holes: name.starts_with('{'), ..texture }))
    }

    fn decode(&self, entry: Entry, palette: &Palette) -> Result<Texture, String> {
        if entry.is_compressed {
            return Err("it is compressed".to_owned());
        }
        let bytes = self.bytes.get(entry.offset..).unwrap_or_default();
        let mut texture = Texture::from_mips(bytes, NAME_BYTES, self.palette.as_ref().unwrap_or(palette).clone())?;
        if self.is_half_life {
            texture.palette = own_palette(bytes, &texture).ok_or("it is cut off")?;
        } else {
            texture.has_fullbrights = true;
        }
        Ok(texture)
    }
}

fn directory(bytes: &[u8]) -> Result<&[[u8; ENTRY_BYTES]], String> {
    const CUT_OFF: &str = "the file is cut off";
    let count = u32_at(bytes, 4).ok_or(CUT_OFF)? as usize;
    let offset = u32_at(bytes, 8).ok_or(CUT_OFF)? as usize;
    if count > MAX_ENTRIES {
        return Err(format!("it has {count} entries, over the limit of {MAX_ENTRIES}"));
    }
    let (entries, _) = bytes.get(offset..).ok_or(CUT_OFF)?.as_chunks();
    Ok(entries.get(..count).ok_or(CUT_OFF)?)
}

/// A Half-Life texture's colours follow the smallest of its four sizes.
fn own_palette(bytes: &[u8], texture: &Texture) -> Option<Palette> {
    const SMALLEST_OFFSET: usize = NAME_BYTES + 5 * 4;
    let smallest = bytes.get(u32_at(bytes, SMALLEST_OFFSET)? as usize..)?;
    let after = smallest.get((texture.width / 8 * (texture.height / 8)) as usize..)?;
    let (count, colors) = after.split_first_chunk()?;
    Some(Palette::padded(colors.get(..usize::from(u16::from_le_bytes(*count)).min(256) * 3)?))
}
