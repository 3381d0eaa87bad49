use quake_formats::texture::{Palette, Texture};
use quake_formats::wad::Wad;

fn padded(name: &str, length: usize) -> Vec<u8> {
    name.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

/// 8 by 8 pixels, which begin with `first` and go on with index 1.
fn mips(name_bytes: usize, first: &[u8]) -> Vec<u8> {
    let start = name_bytes as u32 + 24;
    let mut bytes = padded("", name_bytes);
    bytes.extend([8, 8, start, start + 64, start + 80, start + 84].into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(first.iter().copied().chain(std::iter::repeat(1)).take(85));
    bytes
}

fn archive(magic: &str, kind: u8, name: &str, lump: &[u8]) -> Vec<u8> {
    let size = lump.len() as u32;
    let header = [1, 12 + size].map(u32::to_le_bytes).concat();
    let entry = [12, size, size, kind.into()].map(u32::to_le_bytes).concat();
    [magic.as_bytes(), &header, lump, &entry, &padded(name, 16)].concat()
}

fn texture(bytes: Vec<u8>, name: &str) -> Result<Texture, String> {
    Wad::read(bytes)?.texture(name, &Palette::quake()).ok_or("missing")?
}

#[test]
fn a_quake_texture_takes_quakes_colours_and_its_last_ones_glow() {
    let lamp = texture(archive("WAD2", 0x44, "LAMP", &mips(16, &[15, 251])), "lamp").unwrap();
    assert_eq!(lamp.colors()[..8], [235, 235, 235, 255, 255, 0, 0, 255]);
    assert_eq!(lamp.glow().unwrap()[..8], [0, 0, 0, 255, 255, 0, 0, 255]);
}

#[test]
fn a_half_life_texture_has_its_own_colours_and_holes() {
    let lump = [mips(16, &[255]), vec![0, 1], [10, 20, 30].repeat(255), vec![0, 0, 255]].concat();
    let fence = texture(archive("WAD3", 0x43, "{fence", &lump), "{FENCE").unwrap();
    assert_eq!(fence.colors()[..8], [10, 20, 30, 0, 10, 20, 30, 255]);
    assert_eq!(fence.glow(), None);
}

#[test]
fn a_quake_2_texture_takes_the_palette_at_the_end_of_a_pcx_file() {
    let palette = Palette::read(&[vec![9; 200], [1, 2, 3].repeat(256)].concat()).unwrap();
    assert_eq!(Texture::from_wal(&mips(32, &[]), &palette).unwrap().colors(), [1, 2, 3, 255].repeat(64));
}

#[test]
fn a_damaged_archive_is_refused() {
    let whole = archive("WAD2", 0x44, "a", &mips(16, &[]));
    for length in 0..whole.len() {
        assert!(texture(whole[..length].to_vec(), "a").is_err());
    }
    let mut huge = whole;
    huge[30] = 1;
    assert!(texture(huge, "a").unwrap_err().contains("8192"));
    assert!(texture(b"PWAD00000000".to_vec(), "a").unwrap_err().contains("Doom"));
}
