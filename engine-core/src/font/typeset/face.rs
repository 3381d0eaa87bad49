//! One face of a shaped font, with all that harfrust can keep between texts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use harfrust::{
    Direction, Feature, FontRef, GlyphBuffer, Language, ShapeOptions, ShapePlan, Shaper, ShaperData, ShaperInstance,
    Tag, UnicodeBuffer, Variation,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use unicode_script::Script;

use crate::font::components::Face;

/// The tables without which nothing can be shaped.
const NEEDED_TABLES: [&[u8; 4]; 5] = [b"head", b"maxp", b"cmap", b"hhea", b"hmtx"];
/// The ligatures that would close up the letters of a spaced word.
const OPTIONAL_LIGATURES: [&[u8; 4]; 2] = [b"liga", b"clig"];
const MAX_PLANS: usize = 1024;

/// What a run is shaped as.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Setting {
    pub script: Option<Script>,
    pub is_rtl: bool,
    /// Its letters are set apart.
    pub is_spaced: bool,
    /// If it is empty, the face's own is used.
    pub language: SmolStr,
}

struct Tables {
    sfnt: Vec<u8>,
    data: ShaperData,
    instance: ShaperInstance,
}

self_cell::self_cell!(
    struct OwnedShaper {
        owner: Tables,
        #[not_covariant]
        dependent: Shaper,
    }
);

pub struct ShapingFace {
    pub number: u16,
    /// Pixels to a font unit.
    pub scale: f32,
    /// By the typeface's glyph id: where the font's table has that glyph.
    pub glyphs: Vec<Option<u32>>,
    /// The id of the space, which shaping also gives for what is invisible. It need not be baked.
    pub space: u32,
    shaper: OwnedShaper,
    features: Vec<Feature>,
    language: Option<Language>,
    plans: Mutex<FxHashMap<Setting, Arc<ShapePlan>>>,
}

impl std::fmt::Debug for ShapingFace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "face {}", self.number)
    }
}

fn shaper_for(face: &Face, sfnt: Vec<u8>) -> Option<OwnedShaper> {
    let font = FontRef::new(&sfnt).ok()?;
    for tag in NEEDED_TABLES.map(Tag::new) {
        font.table_data(tag)?;
    }
    let data = ShaperData::new(&font);
    let places = face.axes.iter().filter_map(|axis| Some((Tag::new_checked(axis.tag.as_bytes()).ok()?, axis.value)));
    let instance = ShaperInstance::from_variations(&font, places.map(|(tag, value)| Variation { tag, value }));
    let shaper = OwnedShaper::try_new(Tables { sfnt, data, instance }, |tables| {
        FontRef::new(&tables.sfnt).map(|font| tables.data.shaper(&font).instance(Some(&tables.instance)).build())
    });
    shaper.ok()
}

impl ShapingFace {
    /// It has no glyphs yet.
    pub fn new(face: &Face) -> Result<Self, String> {
        let sfnt = face.sfnt()?;
        let opened = catch_unwind(AssertUnwindSafe(|| Self::open(face, sfnt))).ok().flatten();
        opened.ok_or_else(|| format!("the shaping tables of {} are damaged; bake the font again", face.name))
    }

    fn open(face: &Face, sfnt: Vec<u8>) -> Option<Self> {
        if !face.scale.is_finite() || face.scale <= 0.0 {
            return None;
        }
        let mut new = Self {
            number: face.number,
            scale: face.scale,
            glyphs: Vec::new(),
            space: 0,
            shaper: shaper_for(face, sfnt)?,
            features: face.features.split(',').filter_map(|feature| feature.trim().parse().ok()).collect(),
            language: Language::new(&face.language),
            plans: Mutex::default(),
        };
        new.space = new.shape_alone(' ')?.0;
        Some(new)
    }

    /// The glyph id of a character by itself, and its advance in pixels.
    pub fn shape_alone(&self, character: char) -> Option<(u32, f32)> {
        let mut buffer = UnicodeBuffer::new();
        buffer.add(character, 0);
        let setting = Setting { script: None, is_rtl: false, is_spaced: false, language: SmolStr::default() };
        let shaped = self.shape(buffer, &setting)?;
        let id = shaped.glyph_infos().first().map_or(0, |info| info.glyph_id);
        let advance = shaped.glyph_positions().first().map_or(0, |position| position.x_advance);
        Some((id, advance as f32 * self.scale))
    }

    /// Where the font's table has one of the typeface's glyphs. Glyph 0 means that the typeface lacks a character.
    pub fn glyph(&self, id: u32) -> Option<u32> {
        if id == 0 { None } else { *self.glyphs.get(id as usize)? }
    }

    /// Whether a glyph is baked, or has no need to be.
    pub fn can_draw(&self, id: u32) -> bool {
        self.glyph(id).is_some() || (id != 0 && id == self.space)
    }

    /// `None` if harfrust trips over damage that only this text reaches.
    pub fn shape(&self, mut buffer: UnicodeBuffer, setting: &Setting) -> Option<GlyphBuffer> {
        let shape = || {
            let plan = self.plan(setting);
            buffer.set_direction(plan.direction());
            if let Some(script) = plan.script() {
                buffer.set_script(script);
            }
            let options = ShapeOptions::new().plan(Some(&plan)).features(&self.features);
            self.shaper.with_dependent(|_, shaper| shaper.shape(buffer, options))
        };
        catch_unwind(AssertUnwindSafe(shape)).ok()
    }

    fn plan(&self, setting: &Setting) -> Arc<ShapePlan> {
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plan) = plans.get(setting) {
            return plan.clone();
        }
        if plans.len() >= MAX_PLANS {
            plans.clear();
        }
        let plan = Arc::new(self.new_plan(setting));
        plans.insert(setting.clone(), plan.clone());
        plan
    }

    fn new_plan(&self, setting: &Setting) -> ShapePlan {
        let direction = if setting.is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
        let tag = setting.script.map(|script| Tag::from_u32(script.as_iso15924_tag()));
        let script = tag.and_then(harfrust::Script::from_iso15924_tag);
        let language = Language::new(setting.language.as_str()).or(self.language.clone());
        let mut features = Vec::new();
        if setting.is_spaced {
            features.extend(OPTIONAL_LIGATURES.map(|tag| Feature::new(Tag::new(tag), 0, ..)));
        }
        features.extend(&self.features);
        self.shaper.with_dependent(|_, shaper| ShapePlan::new(shaper, direction, script, language.as_ref(), &features))
    }
}
