//! What a BVH file does not say of itself.

use std::fmt;

use crate::Reflect;

/// How a BVH file is read. The format states neither its units nor which way is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct BvhSettings {
    /// What its numbers count.
    pub units: BvhUnits,
    /// Which of its axes points up.
    pub up: BvhUp,
    /// Many captures start with one frame of a T-pose, which is no part of the motion.
    pub first_frame: BvhFirstFrame,
}

impl fmt::Display for BvhSettings {
    /// Such as "centimetres, Y up".
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let units = match self.units {
            BvhUnits::Cmu => "CMU units".to_owned(),
            other => format!("{other:?}").to_lowercase(),
        };
        write!(formatter, "{units}, {:?} up", self.up)?;
        if self.first_frame == BvhFirstFrame::RestPose {
            write!(formatter, ", first frame at rest")?;
        }
        Ok(())
    }
}

/// The unit of length of a BVH file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum BvhUnits {
    /// Those that bring the skeleton nearest to the size of a person.
    #[default]
    Auto,
    /// As Blender writes.
    Metres,
    /// As MakeHuman writes.
    Decimetres,
    /// As most capture systems write.
    Centimetres,
    /// Thousandths of a metre.
    Millimetres,
    /// 2.54 cm.
    Inches,
    /// 30.48 cm.
    Feet,
    /// 5.64 cm, as in Carnegie Mellon's library of captures.
    #[reflect(label = "CMU")]
    Cmu,
}

impl BvhUnits {
    /// The length of one unit. `None` for [`Self::Auto`].
    pub fn metres(self) -> Option<f32> {
        match self {
            Self::Auto => None,
            Self::Metres => Some(1.0),
            Self::Decimetres => Some(0.1),
            Self::Centimetres => Some(0.01),
            Self::Millimetres => Some(0.001),
            Self::Inches => Some(0.0254),
            Self::Feet => Some(0.3048),
            Self::Cmu => Some(0.0254 / 0.45),
        }
    }
}

/// The axis of a BVH file that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum BvhUp {
    /// Y, unless the skeleton stands along Z.
    #[default]
    Auto,
    /// As in most files.
    Y,
    /// As Blender writes.
    Z,
}

/// What the first frame of a BVH file is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum BvhFirstFrame {
    /// A rest pose if most of its joints are straight, and the body jumps from it to the second frame.
    #[default]
    Auto,
    /// The start of the clip.
    Motion,
    /// The skeleton's rest pose. The clip shows the second frame in its place, so all other frames keep their times.
    RestPose,
}
