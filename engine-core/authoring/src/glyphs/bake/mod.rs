//! Bakes outline fonts into pages of glyphs.

mod apply;
mod color;
mod describe;
mod field;
mod files;
mod fixes;
mod kerning;
pub mod looks;
mod paint;
mod painter;
mod shape;
mod shaping;
mod specimen;
mod staleness;
mod typeface;
mod wanted;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::font::{Bake, Face, Glyph, Kerning, Letter, Style, StyleMetrics};
use glam::Vec4;
use rayon::prelude::*;

pub use self::apply::{is_due, leave_out};
pub use self::describe::{AxisRange, Description, Feature, Instance, Language, describe};
use self::files::Files;
pub use self::files::inputs;
use self::painter::{Drawn, Painter};
use self::shaping::Chosen;
pub use self::shaping::{is_complex, parse_features};
pub use self::specimen::Specimen;
pub use self::staleness::{has_other_typefaces, stale_input};
use self::typeface::Typeface;
pub use self::typeface::{fault_of, unpacked};
use self::wanted::Wanted;
use crate::monitor::{Monitor, Phase};

const LARGEST_SIZE: f32 = 1024.0;
const MAX_STYLES: usize = 64;
/// Marked-up text has other uses for these.
const RESERVED_TAGS: [&str; 2] = ["color", "icon"];
const PAINTING: Phase = Phase { from: 0.02, to: 0.9 };

/// The result of a bake, not yet put in a font.
pub struct Baked {
    name: String,
    settings: Bake,
    /// The plain style's metrics, and then those of the named ones.
    styles: Vec<StyleMetrics>,
    glyphs: Vec<Glyph>,
    pairs: Vec<Kerning>,
    faces: Vec<Face>,
    /// PNG files.
    pub(crate) pages: Vec<Vec<u8>>,
    /// Asked for one by one, and in no typeface.
    pub lacking: BTreeSet<char>,
    /// Those that their typeface colours only with SVG.
    uncolored: String,
    /// As [`engine_core::font::Font::typeface_metrics`].
    typeface_metrics: Vec4,
    /// The hash of what its string tables need.
    strings: String,
    /// The hash of the textures that fill its letters.
    textures: String,
    /// The hashes of its typefaces.
    typefaces: String,
}

/// `font` only names the font in diagnostics.
pub fn bake(settings: &Bake, catalog: &Catalog, font: &Path) -> Result<Baked, Diagnostic> {
    bake_monitored(settings, catalog, font, &|_| ())
}

/// As [`bake`], telling `monitor` how far it is. That can cancel it.
pub fn bake_monitored(
    settings: &Bake,
    catalog: &Catalog,
    font: &Path,
    monitor: &dyn Monitor,
) -> Result<Baked, Diagnostic> {
    let styles = named_styles(settings).map_err(|cause| Diagnostic::error(font, cause))?;
    let files = Files { catalog, font };
    let mut baker = Baker {
        files: &files,
        monitor,
        style_count: styles.len() + 1,
        is_shaped: false,
        drawn: Vec::new(),
        baked: Baked {
            name: String::new(),
            settings: settings.clone(),
            styles: Vec::new(),
            glyphs: Vec::new(),
            pairs: Vec::new(),
            faces: Vec::new(),
            pages: Vec::new(),
            lacking: BTreeSet::new(),
            uncolored: String::new(),
            typeface_metrics: Vec4::ZERO,
            strings: crate::strings::fingerprint(catalog.root(), &settings.strings),
            textures: looks::texture_fingerprint(settings, catalog),
            typefaces: staleness::typeface_fingerprint(settings, catalog),
        },
    };
    let wanted = Wanted::of(settings, catalog.root(), font)?;
    let settings = &Bake { mode: field::widened_mode(settings), ..settings.clone() };
    baker.add_style("", settings, &wanted)?;
    for style in styles {
        baker.add_style(&style.name, &settings.in_style(style), &wanted.in_style(style))?;
    }
    baker.packed()
}

/// A style that has no name yet is passed over.
fn named_styles(settings: &Bake) -> Result<Vec<&Style>, String> {
    let styles: Vec<_> = settings.styles.iter().filter(|style| !style.name.is_empty()).collect();
    if styles.len() > MAX_STYLES {
        return Err(format!("it has {} styles, and the limit is {MAX_STYLES}", styles.len()));
    }
    let mut seen = BTreeSet::new();
    for Style { name, .. } in &styles {
        let is_word = name.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-'));
        if !is_word || RESERVED_TAGS.contains(&name.as_str()) {
            return Err(format!("\"{name}\" cannot name a style; use letters, digits, _ and -, and not color or icon"));
        }
        if !seen.insert(name) {
            return Err(format!("two styles are named \"{name}\""));
        }
    }
    Ok(styles)
}

/// A bake under way.
struct Baker<'a> {
    files: &'a Files<'a>,
    monitor: &'a dyn Monitor,
    style_count: usize,
    /// The plain style decides it for all.
    is_shaped: bool,
    drawn: Vec<Drawn>,
    baked: Baked,
}

impl Baker<'_> {
    /// The plain style, whose name is empty, comes first.
    fn add_style(&mut self, name: &str, settings: &Bake, wanted: &Wanted) -> Result<(), Diagnostic> {
        let fault = |cause: String| Diagnostic::error(self.files.font, cause);
        if !(1.0..=LARGEST_SIZE).contains(&settings.size) {
            let whose = if name.is_empty() { String::new() } else { format!(" of the style \"{name}\"") };
            return Err(fault(format!("the size{whose} should be from 1 to {LARGEST_SIZE} pixels")));
        }
        let sources = self.files.typefaces(settings)?;
        let faces = Typeface::open_all(&sources, settings)?;
        let nominal = shaping::nominal_glyphs(&faces, &wanted.characters());
        self.baked.styles.push(faces[0].metrics(name));
        if name.is_empty() {
            self.baked.name = faces[0].family_name();
            self.baked.typeface_metrics = faces[0].metrics_in_ems();
            self.is_shaped = shaping::is_called_for(settings, wanted, &nominal);
            if settings.kerning {
                self.baked.pairs = kerning_pairs(&faces, &nominal);
            }
        }
        self.baked.lacking.extend(shaping::lacking(&faces, &wanted.named, self.is_shaped));
        let mut chosen = nominal;
        if self.is_shaped {
            let plan = shaping::Plan::new(name, settings, &faces, wanted).map_err(fault)?;
            self.baked.faces.extend(plan.faces);
            chosen = plan.glyphs;
        }
        let painter = Painter::new(settings, &faces[0], self.is_shaped, self.files)?;
        self.paint(name, &painter, &faces, &chosen)?;
        if name.is_empty() {
            self.baked.uncolored = painter.uncolored(&faces, &chosen);
            for icon in wanted::icons(settings) {
                let mut drawn = painter.icon(&icon)?;
                drawn.glyph.character = icon.character;
                drawn.glyph.name = icon.name;
                self.drawn.push(drawn);
            }
            let has_only_a_space = self.is_shaped && self.drawn.len() == 1 && !wanted.characters().contains(&' ');
            if self.drawn.is_empty() || has_only_a_space {
                return Err(Diagnostic::error(&sources[0].0, "it has none of the characters that were asked for"));
            }
        }
        Ok(())
    }

    fn paint(&mut self, style: &str, painter: &Painter, faces: &[Typeface], all: &[Chosen]) -> Result<(), Diagnostic> {
        let styles_done = self.baked.styles.len() - 1;
        let done = AtomicUsize::new(styles_done * all.len());
        let paint = |chosen: &Chosen| -> Result<Drawn, Diagnostic> {
            let done = done.fetch_add(1, Ordering::Relaxed);
            self.monitor.advance(PAINTING.share(done, self.style_count * all.len()))?;
            let mut drawn = painter.glyph(&faces[chosen.face], chosen)?;
            drawn.glyph.character = chosen.character.map(Letter::from).unwrap_or_default();
            if self.is_shaped {
                drawn.glyph.style = style.to_owned();
                drawn.glyph.face = chosen.face as u16;
                drawn.glyph.index = Some(chosen.id.to_u32() as u16);
            }
            Ok(drawn)
        };
        let drawn = all.par_iter().map(paint).collect::<Result<Vec<_>, _>>()?;
        self.drawn.extend(drawn);
        Ok(())
    }

    fn packed(self) -> Result<Baked, Diagnostic> {
        self.monitor.advance(PAINTING.to)?;
        let mut baked = self.baked;
        let mut pictures = Vec::new();
        for Drawn { mut glyph, picture } in self.drawn {
            // Every style stands on the plain one's baseline.
            glyph.offset.y += baked.styles[0].base;
            baked.glyphs.push(glyph);
            pictures.push(picture);
        }
        let page_size = u32::from(baked.settings.page_size).min(8192);
        let ground = paint::ground(&baked.settings);
        let pages = super::packing::onto_pages(baked.glyphs.iter_mut(), &pictures, page_size, ground);
        baked.pages = pages.ok_or_else(|| painter::too_large(&baked.settings, self.files.font))?;
        self.monitor.advance(1.0)?;
        Ok(baked)
    }
}

/// Those of a whole pixel or more. Two letters are kerned only if they come from one typeface.
fn kerning_pairs(faces: &[Typeface], nominal: &[Chosen]) -> Vec<Kerning> {
    let mut pairs = Vec::new();
    for (number, face) in faces.iter().enumerate() {
        let own = nominal.iter().filter(|chosen| chosen.face == number);
        let letters: Vec<_> = own.filter_map(|chosen| Some((chosen.character?, chosen.id))).collect();
        let scale = face.scale();
        for ([first, second], units) in kerning::pairs(&face.font, face.location(), &letters) {
            let amount = (units as f32 * scale).round();
            if amount != 0.0 {
                pairs.push(Kerning { first: first.into(), second: second.into(), amount, baked: None });
            }
        }
    }
    pairs
}
