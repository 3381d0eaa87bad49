//! Lines and words over the picture.

use egui::{Align2, Color32, Pos2, Rect, Ui, vec2};
use glam::Vec3;
use shell::theme;
use viewport::widget::Placement;

use crate::player::Player;

/// The picture is dark in both themes, so these do not follow the palette.
pub const LIT: Color32 = Color32::from_rgb(255, 206, 84);
pub const GUIDE: Color32 = Color32::from_rgb(112, 214, 255);

const TRAIL_TICKS: usize = 240;
const ARC_PIECES: usize = 32;

/// Paints what is given in the world.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub at: &'a Placement,
}

impl Overlay<'_> {
    /// Where a point is seen in the window.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.at.eye.project(point).map(|place| self.at.to_window(place))
    }

    pub fn line(&self, from: Vec3, to: Vec3, stroke: (f32, Color32)) {
        if let Some(ends) = self.at.eye.project_line(from, to) {
            self.ui.painter().line_segment(ends.map(|end| self.at.to_window(end)), stroke);
        }
    }

    /// `point` is asked for shares from 0 to 1.
    pub fn curve(&self, point: impl Fn(f32) -> Vec3, stroke: (f32, Color32)) {
        let points = (0..=ARC_PIECES).map(|piece| self.project(point(piece as f32 / ARC_PIECES as f32)));
        if let Some(points) = points.collect::<Option<Vec<_>>>() {
            self.ui.painter().line(points, stroke);
        }
    }

    /// `radii` are at right angles.
    pub fn circle(&self, centre: Vec3, radii: [Vec3; 2], stroke: (f32, Color32)) {
        let point = |share: f32| {
            let (sine, cosine) = (share * std::f32::consts::TAU).sin_cos();
            centre + radii[0] * cosine + radii[1] * sine
        };
        self.curve(point, stroke);
    }

    /// Words on a dark plate, which read against the sky and the ground alike. Returns where they went.
    pub fn tag(&self, place: Pos2, align: Align2, text: &str, color: Color32) -> Rect {
        let painter = self.ui.painter();
        let galley = painter.layout(text.to_owned(), theme::text_font(), color, self.at.rect.width() - 28.0);
        let rect = align.anchor_size(place, galley.size());
        painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(150));
        painter.galley(rect.min, galley, color);
        rect
    }

    /// The path of the character, fading with age, and a caption with its speed and the latest event.
    pub fn trail(&self, player: &Player) {
        let played = player.cursor().map_or(0, |tick| tick + 1);
        let recent: Vec<_> = player.past.iter().take(played).rev().take(TRAIL_TICKS).collect();
        let ground = player.ground();
        let on_ground = |age: usize| ground.surface_at(recent[age].place.translation.into());
        for age in 1..recent.len() {
            let color = LIT.gamma_multiply(0.6 * (1.0 - age as f32 / TRAIL_TICKS as f32));
            self.line(on_ground(age - 1), on_ground(age), (2.0, color));
        }
        let [last, before, ..] = recent[..] else { return };
        let distance = last.travel.translation.distance(before.travel.translation);
        let speed = distance / (last.time - before.time).max(1e-6) as f32;
        let event = recent.iter().take(10).find_map(|tick| tick.events.first());
        let event = event.map_or(String::new(), |name| format!("  ·  {name}"));
        let place = self.at.rect.left_bottom() + vec2(8.0, -6.0);
        let caption = format!("{speed:.2} m/s{event}");
        self.ui.painter().text(place, Align2::LEFT_BOTTOM, caption, theme::text_font(), Color32::WHITE);
    }
}
