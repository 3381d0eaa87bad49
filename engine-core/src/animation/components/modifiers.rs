//! Nodes that change a pose: two-bone IK, feet on the ground, look-at and springs.
//!
//! In a state's tree, one changes the pose of its `base`. On a record with no parent, it changes the whole character,
//! after all layers.

use glam::Vec3;

use crate::Reflect;
use crate::document::{Component, Record, RecordId};
use crate::model::Joint;

/// Declares a modifier. Its own fields come before those that all modifiers have.
macro_rules! modifier {
    ($(#[$($attribute:tt)*])* $name:ident { $($own_fields:tt)* }) => {
        #[derive(Clone, Debug, PartialEq, Reflect)]
        $(#[$($attribute)*])*
        pub struct $name {
            /// The node whose pose it changes.
            #[reflect(hidden)]
            pub base: RecordId,
            $($own_fields)*
            /// How much of the change shows.
            #[reflect(range = 0.0..=1.0)]
            pub weight: f32,
            /// Multiplies the weight.
            #[reflect(record = "Parameter", label = "Weight by")]
            pub parameter: RecordId,
            /// How long the weight takes to go from 0 to 1, when its parameter jumps.
            #[reflect(range = 0.0.., step = 0.01, unit = "s")]
            pub fade: f32,
            /// A curve of the clips' timelines that multiplies the weight. A clip without it counts as 1.
            #[reflect(label = "Weight curve")]
            pub curve: String,
        }
    };
}

/// A point that a parameter gives, or that moves with a joint.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Target {
    /// A Vector parameter.
    #[reflect(record = "Parameter")]
    pub parameter: RecordId,
    /// A joint of the character, such as the one that holds a weapon. It counts if there is no parameter.
    pub joint: Joint,
    /// Along the axes of the parameter's space, of the joint, or else of the model.
    #[reflect(step = 0.01, unit = "m")]
    pub offset: Vec3,
}

modifier! {
    /// Bends an arm or a leg so that its end reaches a target.
    #[reflect(icon = "hand-grabbing", label = "Two-bone IK")]
    TwoBoneIk {
        /// The three joints that it moves.
        pub limb: Limb,
        /// Where the hand or the foot goes.
        pub target: Target,
        /// The elbow or the knee points at this. Without one, it points as in the clip.
        pub pole: Target,
        /// Over this last share of its length the limb falls behind the target, so that it does not snap straight.
        #[reflect(range = 0.0..=0.5)]
        pub softness: f32,
        /// How the hand or the foot is turned.
        pub end_rotation: EndRotation,
        /// With "As the target": from the target joint's axes, or else from the rest pose in the target's space.
        #[reflect(step = 1.0, unit = "°")]
        pub angles: Vec3,
        /// A Vector parameter that is added to the angles.
        #[reflect(record = "Parameter", label = "Angles by")]
        pub angles_parameter: RecordId,
    }
}

/// The joints of an arm or a leg.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum Limb {
    /// That of a humanoid.
    LeftArm,
    /// That of a humanoid.
    #[default]
    RightArm,
    /// That of a humanoid.
    LeftLeg,
    /// That of a humanoid.
    RightLeg,
    /// Any three joints, each below the one before. Others may lie between them.
    Joints {
        /// The shoulder or the hip. Without one, the parent of the lower joint.
        upper: Joint,
        /// The elbow or the knee. Without one, the parent of the end.
        lower: Joint,
        /// The hand or the foot.
        end: Joint,
    },
}

/// How the end of a limb is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum EndRotation {
    /// It turns with the bone before it.
    #[default]
    #[reflect(label = "With the limb")]
    Limb,
    /// It faces as it does in the clip.
    #[reflect(label = "As in the clip")]
    Clip,
    /// It faces as the target and the angles say.
    #[reflect(label = "As the target")]
    Target,
}

modifier! {
    /// Puts the feet on slopes and stairs, and lowers the pelvis so that they reach.
    #[reflect(icon = "footprints", label = "Feet on ground")]
    GroundFeet {
        /// With none, those of a humanoid.
        pub legs: Vec<Leg>,
        /// It follows the lowest foot. Without one, the nearest joint above all the legs.
        pub pelvis: Joint,
        /// How much of the way the pelvis follows.
        #[reflect(range = 0.0..=1.0)]
        pub pelvis_weight: f32,
        /// How much the body leans with the ground. Without one, fully on three legs or more, and not at all on two.
        #[reflect(range = 0.0..=1.0)]
        pub lean: Option<f32>,
        /// Ground that is further above or below the character is left alone. Without one, it follows from the legs.
        #[reflect(range = 0.0.., step = 0.01, unit = "m", label = "Step limit")]
        pub max_step: Option<f32>,
        /// A foot tilts, and the body leans, up to this angle.
        #[reflect(range = 0.0..=70.0, unit = "°", label = "Tilt limit")]
        pub max_tilt: f32,
        /// How long a foot takes to go most of the way to another step.
        #[reflect(range = 0.0.., step = 0.01, unit = "s")]
        pub smoothing: f32,
    }
}

/// The joints of a leg, each below the one before.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Leg {
    /// The hip. Without one, the parent of the knee.
    pub upper: Joint,
    /// The knee. Without one, the parent of the foot.
    pub lower: Joint,
    /// The ankle.
    pub foot: Joint,
    /// It is kept out of the next step. Without one, the foot's first child.
    pub toes: Joint,
}

modifier! {
    /// Turns the head, and the joints that lead to it, towards a target.
    #[reflect(icon = "eye", label = "Look at")]
    LookAt {
        /// What it looks at.
        pub target: Target,
        /// The target's parameter is a direction to look in, such as the camera's.
        pub is_direction: bool,
        /// From the spine to the joint that looks. With none, the chest, neck and head.
        pub chain: Vec<JointShare>,
        /// How far it turns to either side of the body. It lets go of a target that is well past this.
        #[reflect(range = 0.0..=180.0, unit = "°", label = "Yaw limit")]
        pub max_yaw: f32,
        /// How far it looks up.
        #[reflect(range = 0.0..=89.0, unit = "°", label = "Up limit")]
        pub max_up: f32,
        /// How far it looks down.
        #[reflect(range = 0.0..=89.0, unit = "°", label = "Down limit")]
        pub max_down: f32,
        /// How long it takes to go most of the way to a new target.
        #[reflect(range = 0.0.., step = 0.01, unit = "s")]
        pub smoothing: f32,
        /// Where the last joint looks at rest, in the model's space. Without one, where the character faces.
        pub forward: Option<Vec3>,
    }
}

/// One joint of a chain that turns.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct JointShare {
    /// It lies below the one before.
    pub joint: Joint,
    /// How much of the turn it makes, against the other joints' shares.
    #[reflect(range = 0.0..=1.0)]
    pub share: f32,
}

modifier! {
    /// Lets tails, hair and cloaks swing behind the animation and the character's movement.
    #[reflect(icon = "wind")]
    Springs {
        /// These swing, with all the joints below them. With none, those named as a tail, hair, a cape or a skirt.
        pub roots: Vec<Joint>,
        /// How many times a second a joint swings about its animated pose. At 0 it hangs freely.
        #[reflect(range = 0.0..=20.0, unit = "Hz")]
        pub stiffness: f32,
        /// The share of that which is left at the end of a chain.
        #[reflect(range = 0.0..=1.0)]
        pub tip_stiffness: f32,
        /// At 0 it goes on swinging, and at 1 it returns without overshooting.
        #[reflect(range = 0.0..=2.0)]
        pub damping: f32,
        /// The air's resistance, which makes it trail behind a character that runs.
        #[reflect(range = 0.0..=20.0, unit = "/s")]
        pub drag: f32,
        /// Pulls it down, in the world. The Earth's is 9.8.
        #[reflect(step = 0.1, unit = "m/s²")]
        pub gravity: f32,
        /// How much of the character's travel through the world it feels.
        #[reflect(range = 0.0..=1.0)]
        pub inertia: f32,
        /// How far each joint may bend away from its animated pose.
        #[reflect(range = 0.0..=180.0, unit = "°", label = "Angle limit")]
        pub max_angle: f32,
        /// The bones stay this far from the colliders.
        #[reflect(range = 0.0.., step = 0.005, unit = "m")]
        pub radius: f32,
        /// What the bones are kept out of, such as the head.
        pub colliders: Vec<JointCollider>,
    }
}

/// A sphere or a capsule that moves with the character's joints.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct JointCollider {
    /// The sphere's centre, or one end of the capsule.
    pub joint: Joint,
    /// The other end of the capsule. Without one, it is a sphere.
    pub to: Joint,
    /// From the joints, along the model's axes at rest.
    #[reflect(step = 0.01, unit = "m")]
    pub offset: Vec3,
    /// Its size.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub radius: f32,
}

/// Whether a record is one of the four modifiers.
#[doc(hidden)]
pub fn is_modifier(record: &Record) -> bool {
    record.has::<TwoBoneIk>() || record.has::<GroundFeet>() || record.has::<LookAt>() || record.has::<Springs>()
}

crate::reflect::defaults! {
    TwoBoneIk {
        weight: 1.0, fade: 0.2, softness: 0.02;
        base, parameter, curve, limb, target, pole, end_rotation, angles, angles_parameter
    }
    GroundFeet {
        weight: 1.0, fade: 0.2, pelvis_weight: 1.0, max_tilt: 40.0, smoothing: 0.08;
        base, parameter, curve, legs, pelvis, lean, max_step
    }
    LookAt {
        weight: 1.0, fade: 0.2, max_yaw: 80.0, max_up: 45.0, max_down: 45.0, smoothing: 0.15;
        base, parameter, curve, target, is_direction, chain, forward
    }
    Springs {
        weight: 1.0, fade: 0.2, stiffness: 3.0, tip_stiffness: 0.6, damping: 0.5, drag: 0.5, inertia: 1.0,
        max_angle: 60.0, radius: 0.02;
        base, parameter, curve, roots, gravity, colliders
    }
    JointShare { share: 1.0; joint }
    JointCollider { radius: 0.1; joint, to, offset }
}

crate::document::components!(TwoBoneIk GroundFeet LookAt Springs);
