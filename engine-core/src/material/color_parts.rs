//! The halves of the base colour, which a variant overrides one at a time.

use glam::{Vec3, Vec4};

use crate::Reflect;
use crate::reflect::{Field, Fields};

/// Fields that a material's file has beside those of a [`Material`](super::Material), into whose base colour they go.
#[derive(Clone, Debug, PartialEq, Reflect)]
struct PartFields {
    /// The base colour without its opacity.
    #[reflect(color, label = "Colour")]
    color: Vec3,
    /// The alpha of the base colour.
    #[reflect(range = 0.0..=1.0)]
    opacity: f32,
}

impl Default for PartFields {
    fn default() -> Self {
        Self { color: Vec3::ONE, opacity: 1.0 }
    }
}

/// What some fields set of the base colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColorParts {
    /// Red, green and blue.
    pub color: Option<Vec3>,
    /// Alpha.
    pub opacity: Option<f32>,
}

impl ColorParts {
    /// The field that sets both halves.
    pub const BOTH: &str = "base_color";
    /// The field that sets the colour alone.
    pub const COLOR: &str = "color";
    /// The field that sets the opacity alone.
    pub const OPACITY: &str = "opacity";

    pub(super) fn fields() -> Vec<Field> {
        PartFields::schema().fields().to_vec()
    }

    /// A half's own field comes before that for both.
    pub fn of(fields: &Fields) -> Self {
        let both: Option<Vec4> = fields.read(Self::BOTH);
        Self {
            color: fields.read(Self::COLOR).or(both.map(Vec4::truncate)),
            opacity: fields.read(Self::OPACITY).or(both.map(|both| both.w)),
        }
    }

    /// `inherited`, with the halves that are set.
    pub fn over(self, inherited: Vec4) -> Vec4 {
        self.color.unwrap_or(inherited.truncate()).extend(self.opacity.unwrap_or(inherited.w))
    }

    /// `fields`, setting these halves and no other.
    #[must_use]
    pub fn written_in(self, fields: &Fields) -> Fields {
        let color = self.color.map(|color| color.to_value());
        let opacity = self.opacity.map(|opacity| opacity.to_value());
        fields.with(Self::BOTH, None).with(Self::COLOR, color).with(Self::OPACITY, opacity)
    }

    /// `fields`, with any half that they set made into a whole base colour.
    pub fn joined(fields: &Fields, inherited: Vec4) -> Fields {
        if fields.get(Self::COLOR).is_none() && fields.get(Self::OPACITY).is_none() {
            return fields.clone();
        }
        let both = Self::of(fields).over(inherited);
        Self::default().written_in(fields).with(Self::BOTH, Some(both.to_value()))
    }
}
