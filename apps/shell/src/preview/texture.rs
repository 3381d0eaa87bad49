//! A texture to zoom into, whole or one channel at a time.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, TextureFilter, TextureHandle, TextureOptions, Ui, vec2};
use engine_core::image::{Image, Pixels};

use crate::icons;
use crate::widgets::{self, ImageCanvas};

const CHANNELS: [(&str, Option<usize>); 5] =
    [("RGBA", None), ("R", Some(0)), ("G", Some(1)), ("B", Some(2)), ("A", Some(3))];

#[derive(Default)]
pub struct TextureView {
    canvas: ImageCanvas,
    channel: Option<usize>,
    uploaded: Option<(Weak<Image>, Option<usize>, TextureHandle)>,
    /// The values under the pointer.
    reading: String,
}

impl TextureView {
    pub fn show(&mut self, ui: &mut Ui, image: &Arc<Image>) {
        let bar = egui::Panel::bottom(ui.id().with("channels")).frame(egui::Frame::new()).show_separator_line(false);
        bar.show(ui, |ui| {
            widgets::toolbar(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                CHANNELS
                    .into_iter()
                    .for_each(|(name, channel)| _ = ui.selectable_value(&mut self.channel, channel, name));
                if widgets::tool(ui, icons::CORNERS_OUT, "Fit", false).clicked() {
                    self.canvas.fit();
                }
                ui.add(egui::Label::new(egui::RichText::new(&self.reading).weak()).truncate());
            })
        });
        let kept = self
            .uploaded
            .take()
            .filter(|(source, channel, _)| source.as_ptr() == Arc::as_ptr(image) && *channel == self.channel);
        let (.., texture) = self
            .uploaded
            .insert(kept.unwrap_or_else(|| (Arc::downgrade(image), self.channel, upload(ui, image, self.channel))));
        let response = self.canvas.show(ui, Some(texture.id()), vec2(image.width as f32, image.height as f32), true);
        let under = response.hover_pos().and_then(|pointer| reading(image, self.canvas.to_image(pointer)));
        let reading = under.unwrap_or_else(|| format!("{:.0}%", self.canvas.zoom() * 100.0));
        if std::mem::replace(&mut self.reading, reading) != self.reading {
            ui.request_repaint();
        }
    }
}

fn reading(image: &Image, at: egui::Pos2) -> Option<String> {
    let is_inside = (0.0..image.width as f32).contains(&at.x) && (0.0..image.height as f32).contains(&at.y);
    let start = is_inside.then(|| (at.y as usize * image.width as usize + at.x as usize) * 4)?;
    let values: Vec<_> = match &image.pixels {
        Pixels::Bytes(bytes) => bytes.get(start..start + 4)?.iter().map(u8::to_string).collect(),
        Pixels::Floats(floats) => floats.get(start..start + 3)?.iter().map(|light| format!("{light:.2}")).collect(),
    };
    Some(values.join(" "))
}

fn upload(ui: &Ui, image: &Image, channel: Option<usize>) -> TextureHandle {
    let (mut shown, most) = (image.to_srgb(), ui.input(|input| input.max_texture_side) as u32);
    let shrink = image.width.max(image.height).div_ceil(most.max(1));
    if shrink > 1 {
        shown = image::imageops::thumbnail(&shown, (image.width / shrink).max(1), (image.height / shrink).max(1));
    }
    let color = |&image::Rgba(rgba @ [r, g, b, a]): &image::Rgba<u8>| {
        channel.map_or_else(|| Color32::from_rgba_unmultiplied(r, g, b, a), |index| Color32::from_gray(rgba[index]))
    };
    let pixels =
        ColorImage::new([shown.width() as usize, shown.height() as usize], shown.pixels().map(color).collect());
    let options = TextureOptions {
        magnification: TextureFilter::Nearest,
        mipmap_mode: Some(TextureFilter::Linear),
        ..TextureOptions::LINEAR
    };
    ui.ctx().load_texture("preview", pixels, options)
}
