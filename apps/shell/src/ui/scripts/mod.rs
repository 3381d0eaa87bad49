//! The windows' own text in every script: fonts for what Inter lacks, and right-to-left order.

mod direction;
mod editing;
mod fallback;

use egui::{Context, FontDefinitions, FullOutput, Plugin, Shape};

pub use self::editing::text_field;
use self::fallback::Fallback;

/// Looks over each frame's text just before it is drawn, so that no widget has to.
struct Scripts(Fallback);

pub(crate) fn install(ctx: &Context, fonts: &FontDefinitions) {
    ctx.add_plugin(Scripts(Fallback::new(fonts)));
}

/// Whether an installed font is being looked for.
#[cfg(feature = "testing")]
pub(crate) fn is_searching(ctx: &Context) -> bool {
    ctx.with_plugin(|scripts: &mut Scripts| scripts.0.is_searching()).unwrap_or(false)
}

impl Scripts {
    fn visit(&mut self, shape: &mut Shape) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.visit(shape);
                }
            }
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                self.0.note(text.galley.text());
                direction::put_in_order(&mut text.galley);
            }
            _ => {}
        }
    }
}

impl Plugin for Scripts {
    fn debug_name(&self) -> &'static str {
        "scripts"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        for clipped in &mut output.shapes {
            self.visit(&mut clipped.shape);
        }
        self.0.advance(ctx);
    }
}
