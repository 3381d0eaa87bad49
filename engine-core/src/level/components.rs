//! The built-in components, apart from `Transform`. Their doc comments are the inspector's tooltips.

use glam::{Vec2, Vec3, Vec4};

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::model::Shape;

/// Shows a model, one mesh of a model, or a built-in shape.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "cube")]
pub struct Mesh {
    /// A whole model or one of its meshes. Without one, the shape is shown.
    #[reflect(asset = Model)]
    pub model: AssetRef,
    /// A built-in shape, one metre across.
    #[reflect(unless = "model")]
    pub shape: Shape,
    /// A material for each slot. An empty slot shows the model's own.
    #[reflect(asset = Material)]
    pub materials: MaterialSlots,
    /// It is not drawn, as a collider is not, but is still exported.
    pub hidden: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct MaterialSlots(pub Vec<AssetRef>);

impl MaterialSlots {
    /// Sets one slot, and drops empty slots from the end.
    pub fn set(&mut self, slot: usize, material: AssetRef) {
        self.0.resize(self.0.len().max(slot + 1), AssetRef::default());
        self.0[slot] = material;
        self.0.truncate(self.0.iter().rposition(AssetRef::is_set).map_or(0, |last| last + 1));
    }
}

/// Lights the level. A sun or spot shines along the entity's −Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "lightbulb")]
pub struct Light {
    pub kind: LightKind,
    #[reflect(color, label = "Colour")]
    pub color: Vec3,
    /// Lux for a sun, candela for the others, as in glTF. About 3 lux looks like daylight.
    #[reflect(range = 0.0.., step = 0.1)]
    pub intensity: f32,
    /// Whether things block this light. The first sun and spot lights cast shadows; point lights do not.
    pub shadows: bool,
    /// It gives no light, but is still exported.
    pub hidden: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self { kind: LightKind::default(), color: Vec3::ONE, intensity: 10.0, shadows: true, hidden: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum LightKind {
    /// Parallel light from far away.
    Sun,
    /// Shines in all directions.
    Point {
        /// The light fades to nothing at this distance.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        range: f32,
    },
    /// Shines in a cone.
    Spot {
        /// The light fades to nothing at this distance.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        range: f32,
        /// From the axis to where the light starts to fade.
        #[reflect(default = 25.0, range = 0.0..=90.0, unit = "°")]
        inner_angle: f32,
        /// From the axis to the edge of the cone.
        #[reflect(default = 35.0, range = 0.0..=90.0, unit = "°")]
        outer_angle: f32,
    },
}

impl Default for LightKind {
    fn default() -> Self {
        Self::Point { range: 10.0 }
    }
}

/// A point of view. It looks along the entity's −Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "video-camera")]
pub struct Camera {
    pub projection: Projection,
    /// Nothing nearer than this is drawn.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub near: f32,
    /// Nothing further than this is drawn.
    #[reflect(range = 0.0.., step = 1.0, unit = "m")]
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { projection: Projection::default(), near: 0.1, far: 1000.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// From the bottom of the picture to the top.
        #[reflect(default = 50.0, range = 1.0..=179.0, unit = "°")]
        field_of_view: f32,
    },
    /// Things look the same size at any distance.
    Orthographic {
        /// From the bottom of the picture to the top.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        height: f32,
    },
}

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { field_of_view: 50.0 }
    }
}

/// Plays an animation graph on this entity's model.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "person-simple-run")]
pub struct Animator {
    #[reflect(asset = Graph)]
    pub graph: AssetRef,
}

/// Follows a joint of the parent's model, as a sword does a hand. The transform is then relative to that joint.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "hand-grabbing")]
pub struct Attachment {
    pub joint: crate::animation::components::Joint,
}

/// Runs a `.rhai` file while the level is played.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "code")]
pub struct Script {
    #[reflect(asset = Script)]
    pub script: AssetRef,
}

/// Words in the level, written in the entity's XY plane and read from +Z.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "text-t")]
pub struct Text {
    #[reflect(multiline)]
    pub text: String,
    #[reflect(asset = Font)]
    pub font: AssetRef,
    /// The em size. The screen counts as 10 m high.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub size: f32,
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
    pub justify: Justify,
    /// Added between characters.
    #[reflect(label = "Spacing", step = 0.002, unit = "em")]
    pub character_spacing: f32,
    /// Multiplies the font's line height.
    #[reflect(step = 0.01, unit = "×")]
    pub line_spacing: f32,
    /// Breaks lines that are longer than this.
    #[reflect(range = 0.0.., unit = "m")]
    pub wrap: Option<f32>,
    pub facing: Facing,
    /// Lights and shadows fall on it, as on paint.
    pub lit: bool,
}

/// Which end of each line lies at the entity's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Justify {
    Left,
    #[default]
    #[reflect(label = "Centre")]
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Facing {
    /// It turns with its entity.
    #[default]
    Fixed,
    Camera,
    /// It stays at one place on the screen, over everything.
    Screen {
        /// From (0, 0) at the top left to (1, 1) at the bottom right.
        #[reflect(default = Vec2::new(0.5, 0.05), range = 0.0..=1.0)]
        anchor: Vec2,
    },
}

crate::reflect::defaults! {
    Text { size: 0.5, color: Vec4::ONE, line_spacing: 1.0; text, font, justify, character_spacing, wrap, facing, lit }
}

crate::document::components!(Mesh Light Camera Animator Attachment Script Text);
