//! How well the game is drawn.

use clap::ValueEnum;
use glam::{UVec2, Vec2};
use viewport::Settings;

/// Of a picture that is drawn small.
const MAX_PIXELS: f32 = 250_000.0;
/// In seconds.
const SLOW_FRAME: f32 = 1.0 / 8.0;
/// Shadows go after this many slow frames in a row. The few that compile shaders or capture probes do not add up to it.
const MAX_SLOW_FRAMES: u32 = 20;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Quality {
    /// High, but on a software renderer low with shadows, for as long as that is playable
    #[default]
    Auto,
    /// A small picture, with no shadows, antialiasing or ambient occlusion
    Low,
    /// The window's full size, with all three
    High,
}

pub struct Governor {
    quality: Quality,
    slow_frames: u32,
}

impl Governor {
    pub fn new(quality: Quality) -> Self {
        Self { quality, slow_frames: 0 }
    }

    pub fn has_dropped_shadows(&self) -> bool {
        self.slow_frames >= MAX_SLOW_FRAMES
    }

    /// The size and the settings of the next picture, given how many seconds the last frame took.
    pub fn choose(&mut self, window: Vec2, is_software: bool, seconds: f32) -> (UVec2, Settings) {
        let is_sparing = self.quality == Quality::Auto && is_software;
        if is_sparing && !self.has_dropped_shadows() {
            self.slow_frames = if seconds > SLOW_FRAME { self.slow_frames + 1 } else { 0 };
        }
        let is_high = !is_sparing && self.quality != Quality::Low;
        let shadows = self.quality != Quality::Low && !self.has_dropped_shadows();
        let shrink = if is_high { 1.0 } else { (MAX_PIXELS / window.element_product()).sqrt().min(1.0) };
        let settings = Settings { shadows, antialiasing: is_high, ambient_occlusion: is_high, ..Settings::default() };
        ((window * shrink).as_uvec2(), settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_shadows_after(quality: Quality, is_software: bool, frames: &[f32]) -> bool {
        let mut governor = Governor::new(quality);
        let mut shadows = false;
        for seconds in frames {
            shadows = governor.choose(Vec2::new(1280.0, 720.0), is_software, *seconds).1.shadows;
        }
        shadows
    }

    #[test]
    fn only_a_long_run_of_slow_frames_in_software_drops_the_shadows_and_they_stay_off() {
        let hitches = [2.0, 2.0, 0.1].repeat(30);
        let slow_then_quick = [[0.2; 30], [0.05; 30]].concat();
        assert!(has_shadows_after(Quality::Auto, true, &hitches));
        assert!(!has_shadows_after(Quality::Auto, true, &slow_then_quick));
        assert!(has_shadows_after(Quality::Auto, false, &slow_then_quick));
        assert!(has_shadows_after(Quality::High, true, &slow_then_quick));
        assert!(!has_shadows_after(Quality::Low, false, &[0.01]));
    }
}
