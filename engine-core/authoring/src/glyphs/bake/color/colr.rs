//! Glyphs that a typeface draws as coloured layers: COLR, versions 0 and 1.

use glam::{IVec2, ivec2};
use image::RgbaImage;
use skrifa::color::{Brush, Color, ColorGlyph, ColorPainter, CompositeMode, Transform};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider, OutlineGlyphCollection};
use vello_cpu::kurbo::{Affine, BezPath, Rect, Shape};
use vello_cpu::peniko::BlendMode;
use vello_cpu::{PaintType, Pixmap, RenderContext, Resources};

use super::super::looks::too_large;
use super::brush;

/// Of clips, fills and layers in one glyph.
const MAX_STEPS: usize = 100_000;
/// How far from the pen a path may reach, in pixels.
const MAX_COORDINATE: f64 = 1e6;

/// One step of a drawing, in pixels from the pen with Y down.
enum Step {
    PushClip(BezPath),
    PopClip,
    PushLayer(BlendMode),
    PopLayer,
    Fill(PaintType, Affine),
}

/// Notes a glyph's steps. Nothing is drawn until its size is known.
struct Recorder<'a> {
    outlines: OutlineGlyphCollection<'a>,
    location: LocationRef<'a>,
    palette: &'a [Color],
    /// From font units to pixels. The last is in force.
    transforms: Vec<Affine>,
    /// The bounds of each clip that is in force, within those before it.
    clips: Vec<Rect>,
    inked: Option<Rect>,
    steps: Vec<Step>,
    fault: Option<String>,
}

/// Its corner from the pen, and its pixels. `unit` is the pixels in a font unit.
pub fn paint(
    font: &FontRef,
    glyph: &ColorGlyph,
    location: LocationRef,
    unit: f32,
    max_side: i32,
) -> Result<(IVec2, RgbaImage), String> {
    let palettes = font.color_palettes();
    let palette = palettes.get(0);
    let mut recorder = Recorder {
        outlines: font.outline_glyphs(),
        location,
        palette: palette.as_ref().map_or(&[], |palette| palette.colors()),
        transforms: vec![Affine::scale(unit.into()) * Affine::FLIP_Y],
        clips: Vec::new(),
        inked: None,
        steps: Vec::new(),
        fault: None,
    };
    glyph.paint(location, &mut recorder).map_err(|cause| format!("its colour layers are damaged: {cause}"))?;
    if let Some(fault) = recorder.fault {
        return Err(fault);
    }
    let Some(inked) = recorder.inked.map(|inked| inked.expand()) else { return Ok(Default::default()) };
    if inked.width().max(inked.height()) > f64::from(max_side) {
        return Err(too_large(max_side));
    }
    Ok((ivec2(inked.x0 as i32, inked.y0 as i32), rasterised(recorder.steps, inked)))
}

fn rasterised(steps: Vec<Step>, area: Rect) -> RgbaImage {
    let width = area.width() as u16;
    let height = area.height() as u16;
    let mut context = RenderContext::new(width, height);
    context.set_transform(Affine::translate((-area.x0, -area.y0)));
    for step in steps {
        match step {
            Step::PushClip(path) => context.push_clip_path(&path),
            Step::PopClip => context.pop_clip_path(),
            Step::PushLayer(blend) => context.push_blend_layer(blend),
            Step::PopLayer => context.pop_layer(),
            Step::Fill(paint, transform) => {
                context.set_paint(paint);
                context.set_paint_transform(transform);
                context.fill_rect(&area);
            }
        }
    }
    context.flush();
    let mut pixmap = Pixmap::new(width, height);
    context.render(&mut pixmap, &mut Resources::new());
    let bytes = pixmap.take_unpremultiplied().into_iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b, pixel.a]);
    RgbaImage::from_raw(width.into(), height.into(), bytes.collect()).unwrap_or_default()
}

impl Recorder<'_> {
    fn transform(&self) -> Affine {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn note(&mut self, step: Step) {
        if self.steps.len() < MAX_STEPS {
            self.steps.push(step);
        } else if self.fault.is_none() {
            self.fault = Some(format!("its colour layers take over {MAX_STEPS} steps"));
        }
    }

    fn push_clip(&mut self, mut path: BezPath) {
        path.apply_affine(self.transform());
        let bounds = path.control_box();
        let is_near = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|edge| edge.abs() < MAX_COORDINATE);
        if !is_near || !path.is_finite() {
            self.fault = Some("one of its colour layers lies far outside it".into());
        }
        self.clips.push(self.clips.last().map_or(bounds, |outer| outer.intersect(bounds)));
        self.note(Step::PushClip(path));
    }
}

impl ColorPainter for Recorder<'_> {
    fn push_transform(&mut self, transform: Transform) {
        let Transform { xx, yx, xy, yy, dx, dy } = transform;
        self.transforms.push(self.transform() * Affine::new([xx, yx, xy, yy, dx, dy].map(f64::from)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        let mut pen = Pen::default();
        if self.fault.is_none()
            && let Some(outline) = self.outlines.get(id)
            && let Err(cause) = outline.draw(DrawSettings::unhinted(Size::unscaled(), self.location), &mut pen)
        {
            self.fault = Some(format!("the outline of one of its colour layers is damaged: {cause}"));
        }
        self.push_clip(pen.0);
    }

    fn push_clip_box(&mut self, clip: BoundingBox<f32>) {
        let rect = Rect::new(clip.x_min.into(), clip.y_min.into(), clip.x_max.into(), clip.y_max.into());
        self.push_clip(rect.to_path(0.1));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.note(Step::PopClip);
    }

    fn fill(&mut self, brush: Brush<'_>) {
        // A fill outside every clip is endless. It can only tint what other fills have painted.
        if let Some(clip) = self.clips.last().copied().filter(|clip| clip.area() > 0.0) {
            self.inked = Some(self.inked.map_or(clip, |inked| inked.union(clip)));
        }
        let (paint, placement) = brush::paint_of(&brush, self.palette);
        let transform = self.transform() * placement;
        if transform.inverse().is_finite() {
            self.note(Step::Fill(paint, transform));
        }
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        self.note(Step::PushLayer(brush::blend_of(mode)));
    }

    fn pop_layer(&mut self) {
        self.note(Step::PopLayer);
    }
}

#[derive(Default)]
struct Pen(BezPath);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, bx: f32, by: f32, x: f32, y: f32) {
        self.0.quad_to((bx, by), (x, y));
    }

    fn curve_to(&mut self, bx: f32, by: f32, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.curve_to((bx, by), (cx, cy), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
