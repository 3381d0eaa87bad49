//! `quintet font layout`: where a font puts each glyph of a text.

use std::path::PathBuf;

use engine_core::Diagnostic;
use engine_core::font::{self, Direction, FontData, Justify, Layout, LoadedFont, Quad, Text};
use glam::{Vec2, vec2};
use serde_json::{Value, json};

use crate::{Failure, report, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .font.ron or a BMFont file
    font: PathBuf,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    text: String,
    /// Obey the tags in the text
    #[arg(long)]
    markup: bool,
    /// Break lines that are longer than this
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..))]
    wrap: Option<u32>,
    /// Which way paragraphs read; as their first letters do, unless it is given
    #[arg(long, value_parser = ["ltr", "rtl"])]
    direction: Option<String>,
    /// A tag such as ur or sr, in place of the font's
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let (data, problems) = FontData::read(&self.font)?;
        report(&problems);
        let font = LoadedFont::without_pages(&data);
        if let Some(damage) = font.warnings.first() {
            return Err(Diagnostic::error(&self.font, &damage.message).into());
        }
        let text = self.text_in(&font);
        if text.shown().len() < text.text.len() {
            let cause = format!("the text is over the limit of {} characters", Text::MAX_SHOWN);
            return Err(Diagnostic::error(&self.font, cause).into());
        }
        let layout = font.layout(&text);
        report(&self.warnings(&layout));
        if self.json {
            let glyphs: Vec<_> = layout.quads.iter().map(|quad| glyph_json(quad, &font)).collect();
            say(format_args!(
                "{:#}",
                json!({ "width": rounded(layout.size.x), "height": rounded(layout.size.y), "glyphs": glyphs })
            ));
        } else {
            print_table(&layout, &font);
        }
        Ok(())
    }

    /// One unit of it is one of the font's pixels.
    fn text_in(&self, font: &LoadedFont) -> Text {
        let direction = match self.direction.as_deref() {
            Some("ltr") => Direction::LeftToRight,
            Some(_) => Direction::RightToLeft,
            None => Direction::Auto,
        };
        Text {
            text: self.text.clone(),
            markup: self.markup,
            size: font.font.size.max(1.0),
            justify: Justify::Left,
            direction,
            language: self.language.clone().unwrap_or_default(),
            wrap: self.wrap.map(|pixels| pixels as f32),
            ..Text::default()
        }
    }

    fn warnings(&self, layout: &Layout) -> Vec<Diagnostic> {
        let mut causes: Vec<_> = layout.problems.iter().map(|problem| format!("in the text, {problem}")).collect();
        let lacking = layout.lacking();
        if !lacking.is_empty() {
            causes.push(format!("it lacks {}", font::listed(lacking.into_iter())));
        }
        causes.into_iter().map(|cause| Diagnostic::warning(&self.font, cause)).collect()
    }
}

/// To a thousandth of a pixel, and never −0.
fn rounded(pixels: f32) -> f64 {
    (f64::from(pixels) * 1000.0).round() / 1000.0 + 0.0
}

/// From the left end of the first baseline, with Y up, as HarfBuzz has it.
fn origin_of(quad: &Quad, font: &LoadedFont) -> Vec2 {
    vec2(quad.origin.x, font.font.base - quad.origin.y)
}

fn glyph_json(quad: &Quad, font: &LoadedFont) -> Value {
    let [x, y] = origin_of(quad, font).to_array().map(rounded);
    json!({
        "index": quad.index,
        "x": x,
        "y": y,
        "advance": rounded(quad.advance),
        "cluster": quad.cluster,
        "line": quad.line,
        "face": quad.face,
    })
}

fn print_table(layout: &Layout, font: &LoadedFont) {
    say(format_args!("width: {}", rounded(layout.size.x)));
    say(format_args!("{:>6} {:>10} {:>10} {:>8}  character", "index", "x", "y", "cluster"));
    for quad in &layout.quads {
        let [x, y] = origin_of(quad, font).to_array().map(rounded);
        let index = quad.index.map_or("-".to_owned(), |index| index.to_string());
        say(format_args!("{index:>6} {x:>10.3} {y:>10.3} {:>8}  U+{:04X}", quad.cluster, quad.character as u32));
    }
}
