//! Resizing in linear light.

use glam::Vec4;

use super::{Image, ImageUse, Pixels, to_bytes};

/// The source pixels along one axis that make one new pixel, each with its share.
type Taps = Vec<(u32, f32)>;

/// The taps of each new pixel along one axis.
fn taps(old_length: u32, new_length: u32, is_nearest: bool) -> Vec<Taps> {
    let step = f64::from(old_length) / f64::from(new_length);
    let last = old_length - 1;
    let of_pixel = |pixel: u32| {
        let start = f64::from(pixel) * step;
        let centre = start + step / 2.0;
        if is_nearest {
            return vec![((centre as u32).min(last), 1.0)];
        }
        // Shrinking averages all that a pixel covers. Enlarging blends the two nearest.
        let half_width = step.max(1.0) / 2.0;
        let from = (centre - half_width).max(0.0);
        let to = (centre + half_width).min(old_length.into());
        let share = |old: u32| (to.min(f64::from(old + 1)) - from.max(old.into())) / (to - from);
        (from as u32..to.ceil() as u32).map(|old| (old, share(old) as f32)).collect()
    };
    (0..new_length).map(of_pixel).collect()
}

impl Image {
    /// A copy of this size, and at least one pixel a side. `usage` decides how pixels are averaged.
    #[must_use]
    pub fn resized(&self, width: u32, height: u32, usage: ImageUse) -> Self {
        let width = width.max(1);
        let height = height.max(1);
        let columns = taps(self.width, width, usage.is_nearest);
        let rows = taps(self.height, height, usage.is_nearest);
        let lights = rows.iter().flat_map(|row| columns.iter().map(|column| self.mean(column, row, usage)));
        let pixels = match self.pixels {
            Pixels::Bytes(_) => Pixels::Bytes(lights.flat_map(|light| to_bytes(light, usage.is_color)).collect()),
            Pixels::Floats(_) => Pixels::Floats(lights.flat_map(|light| light.to_array()).collect()),
        };
        Self::new(width, height, pixels)
    }

    /// A copy in the same proportions, with no side longer than `limit`. `None` if it fits, or `limit` is zero.
    pub fn shrunk_to(&self, limit: u32, usage: ImageUse) -> Option<Self> {
        let longest = self.width.max(self.height);
        if limit == 0 || longest <= limit {
            return None;
        }
        let scaled = |side: u32| (f64::from(side) * f64::from(limit) / f64::from(longest)).round() as u32;
        Some(self.resized(scaled(self.width), scaled(self.height), usage))
    }

    /// The weighted mean of the source pixels that make one new pixel, as linear values.
    fn mean(&self, column: &Taps, row: &Taps, usage: ImageUse) -> Vec4 {
        let mut plain = Vec4::ZERO;
        let mut by_alpha = Vec4::ZERO;
        for &(y, row_share) in row {
            for &(x, column_share) in column {
                let light = self.texel(x, y, usage.is_color);
                plain += light * row_share * column_share;
                by_alpha += light * light.w * row_share * column_share;
            }
        }
        if usage.has_coverage && plain.w > 0.0 { (by_alpha / plain.w).with_w(plain.w) } else { plain }
    }
}
