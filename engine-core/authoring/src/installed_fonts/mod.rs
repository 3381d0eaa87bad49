//! The fonts that are installed on this computer: for the windows' own text, and to bake from.

mod folders;
mod specimen;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use memmap2::Mmap;
use skrifa::attribute::Style;
use skrifa::raw::{FileRef, TableProvider};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use self::specimen::SCRIPTS;

/// A larger file stays mapped, so that only the glyphs in use take memory.
const LARGEST_COPIED: usize = 2 << 20;
/// The members of one collection that are listed.
const MAX_MEMBERS: usize = 256;
/// The bits of `fsType` that say how a font may be embedded, and their value when it may not be.
const EMBEDDING_BITS: u16 = 0xF;
const RESTRICTED_EMBEDDING: u16 = 2;

/// How the names of the families begin that systems set their own interfaces in, best first.
const INTERFACE_FAMILIES: [&str; 14] = [
    "Noto Sans CJK",
    "Noto Sans",
    "Segoe UI",
    "Yu Gothic",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Leelawadee UI",
    "Hiragino Sans",
    "PingFang",
    "Geeza Pro",
    "Kohinoor",
    "Thonburi",
    "DejaVu Sans",
];

static LAST_SCAN: Mutex<Option<Arc<[InstalledFont]>>> = Mutex::new(None);

/// One style of a family.
#[derive(Clone, Debug)]
pub struct InstalledFont {
    pub file: PathBuf,
    /// Its number in a collection, or `None` if the file holds only it.
    pub member: Option<u32>,
    pub family: String,
    pub style: String,
    /// What a bake knows it by among the members of a collection.
    pub full_name: String,
    /// The names of the scripts that it can write, of those that games are most often translated into.
    pub scripts: Vec<&'static str>,
    /// It has outlines in one colour, which is all that the windows' own text can be drawn with.
    pub is_plain: bool,
    /// How far its weight, width and slant are from regular.
    pub oddness: u32,
}

/// What a font says of its own terms.
#[derive(Clone, Debug, Default)]
pub struct Licence {
    pub text: String,
    pub forbids_embedding: bool,
}

/// The installed fonts, with the best for an interface first. Only the first call reads the disk.
pub fn all() -> Arc<[InstalledFont]> {
    let mut last = LAST_SCAN.lock().unwrap_or_else(PoisonError::into_inner);
    last.get_or_insert_with(|| in_folders(&folders::of_system()).into()).clone()
}

/// As [`all`], with those that have been installed since.
pub fn all_afresh() -> Arc<[InstalledFont]> {
    *LAST_SCAN.lock().unwrap_or_else(PoisonError::into_inner) = None;
    all()
}

/// The fonts in these folders, at any depth. A file that cannot be read is passed over.
pub fn in_folders(folders: &[PathBuf]) -> Vec<InstalledFont> {
    let mut fonts = Vec::new();
    for file in folders::font_files(folders) {
        let Some(bytes) = mapped(&file) else { continue };
        let Ok(parsed) = FileRef::new(&bytes) else { continue };
        let is_collection = matches!(parsed, FileRef::Collection(_));
        for (number, font) in parsed.fonts().take(MAX_MEMBERS).enumerate() {
            if let Ok(font) = font {
                fonts.extend(InstalledFont::of(&font, &file, is_collection.then_some(number as u32)));
            }
        }
    }
    fonts.sort_by_key(|font| {
        let known = INTERFACE_FAMILIES.iter().position(|start| font.family.starts_with(start));
        (known.unwrap_or(INTERFACE_FAMILIES.len()), font.oddness)
    });
    fonts
}

/// Those of `characters` that a font's file has no glyph for.
pub fn lacking(file: &[u8], member: u32, characters: &[char]) -> Vec<char> {
    let Ok(font) = FontRef::from_index(file, member) else { return characters.to_vec() };
    let charmap = font.charmap();
    characters.iter().copied().filter(|character| charmap.map(*character).is_none()).collect()
}

#[expect(unsafe_code, reason = "the system's fonts can come to gigabytes, of which a few pages are needed")]
fn mapped(file: &Path) -> Option<Mmap> {
    let file = File::open(file).ok()?;
    // SAFETY: installers replace a font's file and do not write into it, which every text system relies on.
    unsafe { Mmap::map(&file) }.ok()
}

fn name(font: &FontRef, ids: &[StringId]) -> Option<String> {
    let names = ids.iter().filter_map(|id| font.localized_strings(*id).english_or_first());
    names.map(|name| name.to_string()).find(|name| !name.trim().is_empty())
}

impl InstalledFont {
    fn of(font: &FontRef, file: &Path, member: Option<u32>) -> Option<Self> {
        let family = name(font, &[StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME])?;
        // macOS hides the fonts of its own interface behind a dot.
        if family.starts_with('.') {
            return None;
        }
        let style = name(font, &[StringId::TYPOGRAPHIC_SUBFAMILY_NAME, StringId::SUBFAMILY_NAME]);
        let charmap = font.charmap();
        let can_write = |sample: &str| sample.chars().all(|character| charmap.map(character).is_some());
        let attributes = font.attributes();
        let slant = if attributes.style == Style::Normal { 0.0 } else { 1000.0 };
        let width = (attributes.stretch.percentage() - 100.0).abs() * 40.0;
        let is_in_color = font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok();
        Some(Self {
            file: file.to_owned(),
            member,
            full_name: name(font, &[StringId::FULL_NAME, StringId::POSTSCRIPT_NAME]).unwrap_or_default(),
            family,
            style: style.unwrap_or_else(|| "Regular".to_owned()),
            scripts: SCRIPTS.iter().filter(|(_, sample)| can_write(sample)).map(|(name, _)| *name).collect(),
            is_plain: font.outline_glyphs().format().is_some() && !is_in_color,
            oddness: ((attributes.weight.value() - 400.0).abs() + width + slant) as u32,
        })
    }

    fn read<T>(&self, read: impl FnOnce(&FontRef) -> T) -> Option<T> {
        let bytes = mapped(&self.file)?;
        let font = FontRef::from_index(&bytes, self.member.unwrap_or(0)).ok()?;
        Some(read(&font))
    }

    /// Those of `characters` that it has a glyph for.
    pub fn having(&self, characters: &[char]) -> Vec<char> {
        let having = self.read(|font| {
            let charmap = font.charmap();
            characters.iter().copied().filter(|character| charmap.map(*character).is_some()).collect()
        });
        having.unwrap_or_default()
    }

    pub fn licence(&self) -> Licence {
        let licence = self.read(|font| Licence {
            text: name(font, &[StringId::LICENSE_DESCRIPTION, StringId::LICENSE_URL, StringId::COPYRIGHT_NOTICE])
                .unwrap_or_default(),
            forbids_embedding: font.os2().is_ok_and(|os2| os2.fs_type() & EMBEDDING_BITS == RESTRICTED_EMBEDDING),
        });
        licence.unwrap_or_default()
    }

    /// Its file's bytes, which are kept until the program ends. `None` if they are no longer a font.
    pub fn load_for_good(&self) -> Option<&'static [u8]> {
        let bytes = mapped(&self.file)?;
        FontRef::from_index(&bytes, self.member.unwrap_or(0)).ok()?;
        if bytes.len() <= LARGEST_COPIED {
            return Some(bytes.to_vec().leak());
        }
        let kept: &'static Mmap = Box::leak(Box::new(bytes));
        Some(&kept[..])
    }
}
