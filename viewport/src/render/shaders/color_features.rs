//! The features of a shader that say how it writes colours, or reads those of the scene.

use engine_core::level::ToneMapping;

/// What a target's colours mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub enum Encoding {
    /// sRGB, with premultiplied alpha.
    #[default]
    Screen,
    /// Linear light times the exposure. Alpha says what the tone curve applies to: see `color/output.glsl`.
    Exposed,
    /// Linear light as it is, with premultiplied alpha.
    Radiance,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub struct ColorFeatures {
    pub encoding: Encoding,
    /// Left at its default by a variant that maps no tones.
    #[cfg_attr(test, arbitrary(default))]
    pub tone_mapping: ToneMapping,
    /// It finishes its colour itself, and marks it so that effects leave it alone.
    pub is_aid: bool,
    /// The scene has a second texture, for how much of the backdrop is hidden.
    pub has_coverage: bool,
    /// The scene that it reads has four samples a pixel.
    pub is_multisampled: bool,
    pub has_fog: bool,
    pub has_occlusion: bool,
    pub has_bloom: bool,
    pub has_grading: bool,
}

impl ColorFeatures {
    /// Each define, and whether it is on.
    pub(super) fn switches(&self) -> [(&'static str, bool); 13] {
        [
            ("LINEAR", self.encoding != Encoding::Screen),
            ("RADIANCE", self.encoding == Encoding::Radiance),
            ("TONE_ACES", self.tone_mapping == ToneMapping::Aces),
            ("TONE_AGX", self.tone_mapping == ToneMapping::AgX),
            ("TONE_REINHARD", self.tone_mapping == ToneMapping::Reinhard),
            ("TONE_OFF", self.tone_mapping == ToneMapping::Off),
            ("AID", self.is_aid),
            ("COVERAGE", self.has_coverage),
            ("MULTISAMPLED", self.is_multisampled),
            ("FOG", self.has_fog),
            ("OCCLUSION_BUFFER", self.has_occlusion),
            ("BLOOM", self.has_bloom),
            ("GRADING", self.has_grading),
        ]
    }
}
