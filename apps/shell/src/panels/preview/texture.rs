//! A texture to zoom into, whole or one channel at a time.

use std::sync::{Arc, Weak};

use egui::{TextureHandle, Ui, vec2};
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
        bar.show(ui, |ui| widgets::toolbar(ui, |ui| self.tools(ui)));
        let texture = self.texture(ui, image);
        let response = self.canvas.show(ui, Some(texture), vec2(image.width as f32, image.height as f32), true);
        let under = response.hover_pos().and_then(|pointer| reading(image, self.canvas.to_image(pointer)));
        let reading = under.unwrap_or_else(|| format!("{:.0}%", self.canvas.zoom() * 100.0));
        if self.reading != reading {
            self.reading = reading;
            ui.request_repaint();
        }
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, channel) in CHANNELS {
            ui.selectable_value(&mut self.channel, channel, name);
        }
        if widgets::tool(ui, icons::CORNERS_OUT, "Fit", false).clicked() {
            self.canvas.fit();
        }
        ui.add(egui::Label::new(egui::RichText::new(&self.reading).weak()).truncate());
    }

    /// Uploads the image again only if it or the channel has changed.
    fn texture(&mut self, ui: &Ui, image: &Arc<Image>) -> egui::TextureId {
        self.uploaded.take_if(|(source, channel, _)| source.as_ptr() != Arc::as_ptr(image) || *channel != self.channel);
        let (.., texture) =
            self.uploaded.get_or_insert_with(|| (Arc::downgrade(image), self.channel, upload(ui, image, self.channel)));
        texture.id()
    }
}

fn reading(image: &Image, at: egui::Pos2) -> Option<String> {
    let is_inside = (0.0..image.width as f32).contains(&at.x) && (0.0..image.height as f32).contains(&at.y);
    if !is_inside {
        return None;
    }
    let start = (at.y as usize * image.width as usize + at.x as usize) * 4;
    let values: Vec<_> = match &image.pixels {
        Pixels::Bytes(bytes) => bytes.get(start..start + 4)?.iter().map(u8::to_string).collect(),
        Pixels::Floats(floats) => floats.get(start..start + 3)?.iter().map(|light| format!("{light:.2}")).collect(),
    };
    Some(values.join(" "))
}

fn upload(ui: &Ui, image: &Image, channel: Option<usize>) -> TextureHandle {
    let mut shown = image.to_srgb();
    if let Some(channel) = channel {
        for pixel in shown.pixels_mut() {
            let grey = pixel[channel];
            pixel.0 = [grey, grey, grey, 255];
        }
    }
    ImageCanvas::texture(ui.ctx(), &shown)
}
