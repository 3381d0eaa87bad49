//! The bones of a humanoid, by Unity's and VRM's names.

use crate::Reflect;

/// A side of the body, as its owner sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Along +X, for a character that faces +Z.
    Left,
    /// Along −X, for a character that faces +Z.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opposite side.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// "left" or "right".
    pub fn label(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// Declares the bones, and lists them in the same order.
macro_rules! bones {
    ($first:ident $($name:ident)*) => {
        /// A part of a humanoid that one joint moves. A finger's joints count from the palm.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
        #[allow(missing_docs, reason = "each name says it all")]
        pub enum Bone {
            #[default]
            $first,
            $($name,)*
        }

        impl Bone {
            /// The trunk, the left side and the right side. Each comes after its parent.
            pub const ALL: [Self; 53] = [Self::$first, $(Self::$name,)*];
        }
    };
}

bones! {
    Root Hips Spine Chest UpperChest Neck Head
    LeftShoulder LeftUpperArm LeftLowerArm LeftHand
    LeftUpperLeg LeftLowerLeg LeftFoot LeftToes
    LeftThumb1 LeftThumb2 LeftThumb3 LeftIndex1 LeftIndex2 LeftIndex3 LeftMiddle1 LeftMiddle2 LeftMiddle3
    LeftRing1 LeftRing2 LeftRing3 LeftLittle1 LeftLittle2 LeftLittle3
    RightShoulder RightUpperArm RightLowerArm RightHand
    RightUpperLeg RightLowerLeg RightFoot RightToes
    RightThumb1 RightThumb2 RightThumb3 RightIndex1 RightIndex2 RightIndex3 RightMiddle1 RightMiddle2 RightMiddle3
    RightRing1 RightRing2 RightRing3 RightLittle1 RightLittle2 RightLittle3
}

/// How many bones each side has.
const PER_SIDE: usize = Bone::RightShoulder as usize - Bone::LeftShoulder as usize;

impl Bone {
    /// The upper arm, the lower arm and the hand.
    pub fn arm(side: Side) -> [Self; 3] {
        [Self::LeftUpperArm, Self::LeftLowerArm, Self::LeftHand].map(|bone| bone.on(side))
    }

    /// The upper leg, the lower leg and the foot.
    pub fn leg(side: Side) -> [Self; 3] {
        [Self::LeftUpperLeg, Self::LeftLowerLeg, Self::LeftFoot].map(|bone| bone.on(side))
    }

    /// The three joints of each finger, from the thumb to the little finger.
    pub fn fingers(side: Side) -> [[Self; 3]; 5] {
        let first = Self::LeftThumb1.on(side) as usize;
        std::array::from_fn(|finger| std::array::from_fn(|joint| Self::ALL[first + finger * 3 + joint]))
    }

    /// `None` for a bone of the trunk.
    pub fn side(self) -> Option<Side> {
        if self >= Self::RightShoulder {
            Some(Side::Right)
        } else if self >= Self::LeftShoulder {
            Some(Side::Left)
        } else {
            None
        }
    }

    /// The same bone on the other side. One of the trunk is its own.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self.side() {
            Some(Side::Left) => Self::ALL[self as usize + PER_SIDE],
            Some(Side::Right) => Self::ALL[self as usize - PER_SIDE],
            None => self,
        }
    }

    /// The same bone on `side`.
    #[must_use]
    pub fn on(self, side: Side) -> Self {
        if self.side() == Some(side) { self } else { self.mirrored() }
    }

    /// Whether a skeleton without it is no humanoid.
    pub fn is_required(self) -> bool {
        let left = self.on(Side::Left);
        let is_limb = Self::arm(Side::Left).contains(&left) || Self::leg(Side::Left).contains(&left);
        is_limb || self == Self::Hips || self == Self::Head
    }

    /// Whether it is a joint of a finger or a thumb.
    pub fn is_finger(self) -> bool {
        self.on(Side::Left) >= Self::LeftThumb1
    }

    /// The bone that it hangs from, in a skeleton that has them all.
    pub fn parent(self) -> Option<Self> {
        let side = self.side().unwrap_or(Side::Left);
        match self.on(Side::Left) {
            Self::Root => None,
            Self::LeftShoulder => Some(Self::UpperChest),
            Self::LeftUpperLeg => Some(Self::Hips),
            Self::LeftThumb1 | Self::LeftIndex1 | Self::LeftMiddle1 | Self::LeftRing1 | Self::LeftLittle1 => {
                Some(Self::LeftHand.on(side))
            }
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }

    /// Its name in a sentence, such as "left upper arm".
    pub fn label(self) -> String {
        let mut label = String::new();
        for letter in format!("{self:?}").chars() {
            if !label.is_empty() && !letter.is_lowercase() {
                label.push(' ');
            }
            label.push(letter.to_ascii_lowercase());
        }
        label
    }

    /// The bone that a VRM file's table means by `name`. Version 1 names the thumb's joints differently.
    pub(crate) fn from_vrm(name: &str, is_version_1: bool) -> Option<Self> {
        let is_new_thumb = is_version_1 && name.contains("Thumb");
        let joints =
            if is_new_thumb { ["Metacarpal", "Proximal", "Distal"] } else { ["Proximal", "Intermediate", "Distal"] };
        let own = name.replace(joints[0], "1").replace(joints[1], "2").replace(joints[2], "3");
        Self::ALL.into_iter().find(|bone| format!("{bone:?}").eq_ignore_ascii_case(&own))
    }
}

/// How a bone or a chain was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoundBy {
    /// The model's import settings name it.
    Settings,
    /// The file says so itself, as a VRM does.
    File,
    /// By the joint's name.
    Name,
    /// By the joint's place in the skeleton.
    Shape,
}
