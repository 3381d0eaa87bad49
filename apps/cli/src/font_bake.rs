//! The options of `font bake`, and the settings that they stand for.

use std::path::{Path, PathBuf};

use authoring::font::bake;
use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::font::{Axis, Bake, BakeMode, Presets, Shaping};

const DEFAULT_RANGE: f32 = 4.0;

#[derive(clap::Args)]
pub struct Arguments {
    pub font: PathBuf,
    /// The em size
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u16).range(1..=1024))]
    size: u16,
    /// ASCII and Latin-1 in a new font that has no string tables
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    chars: Option<String>,
    /// A string table in the project, or a folder of them, whose glyphs are baked. It may be repeated
    #[arg(long, value_name = "PATH")]
    strings: Vec<PathBuf>,
    /// A typeface for what those before it lack. It may be repeated
    #[arg(long, value_name = "FONT")]
    pub fallback: Vec<PathBuf>,
    /// Also bake every glyph that shaping the characters can reach. A new font does if they need it
    #[arg(long)]
    shape: bool,
    /// Bake one glyph for each character, whatever they need
    #[arg(long, conflicts_with_all = ["shape", "features", "language"])]
    no_shape: bool,
    /// OpenType features to switch on or off, such as smcp,-liga,salt=2
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    features: Option<String>,
    /// The language whose forms are used, such as sr or zh-Hant. The forms of any after a comma are baked too
    #[arg(long, value_name = "TAGS")]
    language: Option<String>,
    /// A named instance of a variable typeface, such as Bold
    #[arg(long, value_name = "NAME")]
    instance: Option<String>,
    /// A place on an axis of a variable typeface, such as wght=650. It may be repeated
    #[arg(long, value_name = "TAG=VALUE", value_parser = axis)]
    axis: Vec<Axis>,
    /// Which font of a collection, by its name or its number from 0
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    #[arg(long, value_parser = ["bitmap", "mono", "sdf", "msdf", "mtsdf"])]
    mode: Option<String>,
    /// Of a distance field; 4 in a new font
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u8).range(1..=64))]
    range: Option<u8>,
    /// Empty pixels inside each rectangle
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u8).range(0..=64))]
    padding: Option<u8>,
    /// The most that a page measures; 1024 in a new font
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u16).range(16..=8192))]
    page_size: Option<u16>,
    #[arg(short, long, value_name = "NAME.font.ron")]
    pub output: PathBuf,
}

fn axis(text: &str) -> Result<Axis, &'static str> {
    let read = |(tag, value): (&str, &str)| {
        let value = value.parse().ok().filter(|value: &f32| value.is_finite())?;
        Some(Axis { tag: tag.to_owned(), value })
    };
    text.split_once('=').and_then(read).ok_or("give an axis and a number, such as wght=650")
}

impl Arguments {
    /// What is not given stays as it is in `settings`, which have their typefaces already.
    pub fn adjust(self, settings: &mut Bake, is_new: bool, catalog: &Catalog) -> Result<(), Diagnostic> {
        settings.size = self.size.into();
        settings.padding = self.padding.unwrap_or(settings.padding);
        settings.page_size = self.page_size.unwrap_or(settings.page_size);
        settings.mode = mode_after(settings.mode, self.mode.as_deref(), self.range);
        if self.chars.is_some() || (is_new && !self.strings.is_empty()) {
            settings.presets = Presets::empty();
        }
        if !self.strings.is_empty() {
            settings.strings = self.strings.iter().map(|path| table_path(path, catalog)).collect::<Result<_, _>>()?;
        }
        if self.shape {
            settings.shaping = Shaping::On;
        }
        if self.no_shape {
            settings.shaping = Shaping::Off;
            settings.features.clear();
            settings.language.clear();
        }
        if self.instance.is_some() {
            settings.axes.clear();
        }
        let texts = [
            (self.chars, &mut settings.characters),
            (self.features, &mut settings.features),
            (self.language, &mut settings.language),
            (self.instance, &mut settings.instance),
            (self.member, &mut settings.member),
        ];
        for (given, setting) in texts {
            if let Some(given) = given {
                *setting = given;
            }
        }
        for axis in self.axis {
            check_axis(&axis, &self.font, settings, catalog)?;
            settings.axes.retain(|known| known.tag != axis.tag);
            settings.axes.push(axis);
        }
        Ok(())
    }
}

fn table_path(path: &Path, catalog: &Catalog) -> Result<String, Diagnostic> {
    path.metadata().map_err(Diagnostic::io(path, "read"))?;
    let relative = catalog.relative(&authoring::project::resolved(path));
    relative.ok_or_else(|| Diagnostic::error(path, "a string table has to be in the project"))
}

/// A bake passes over an axis that no typeface has. One that was typed here is more likely a slip.
fn check_axis(axis: &Axis, typeface: &Path, settings: &Bake, catalog: &Catalog) -> Result<(), Diagnostic> {
    let mut known = Vec::new();
    for asset in std::iter::once(&settings.typeface).chain(&settings.fallbacks) {
        let Some(file) = catalog.file(asset.id) else { continue };
        let described = bake::describe(&engine_core::text::read_file(&file)?, &settings.member);
        known.extend(described.map_err(|cause| Diagnostic::error(&file, cause))?.axes);
    }
    if known.iter().any(|range| range.tag == axis.tag && (range.min..=range.max).contains(&axis.value)) {
        return Ok(());
    }
    let ranges: Vec<_> = known.iter().map(|it| format!("{} from {} to {}", it.tag, it.min, it.max)).collect();
    let offer = if ranges.is_empty() { "is not variable".to_owned() } else { format!("has {}", ranges.join(", ")) };
    Err(Diagnostic::error(typeface, format!("it cannot be set to {}={}; it {offer}", axis.tag, axis.value)))
}

/// What is not given stays as it is in `old`.
fn mode_after(old: BakeMode, name: Option<&str>, range: Option<u8>) -> BakeMode {
    let range = range.map(f32::from).or(old.range()).unwrap_or(DEFAULT_RANGE);
    match (name, old) {
        (Some("sdf"), _) | (None, BakeMode::Sdf { .. }) => BakeMode::Sdf { range },
        (Some("msdf"), _) | (None, BakeMode::Msdf { .. }) => BakeMode::Msdf { range },
        (Some("mtsdf"), _) | (None, BakeMode::Mtsdf { .. }) => BakeMode::Mtsdf { range },
        (Some("mono"), _) => BakeMode::Mono,
        (Some(_), _) => BakeMode::Bitmap,
        (None, _) => old,
    }
}
