//! How rigging tools and capture systems name and arrange a humanoid's joints.
//!
//! Each entry is `NAME@PLACE`. `>` leads on to a child, and `|` starts again from a joint that came earlier. `~` stands for
//! the side, and `+` for a space. A `!` marks the joint that should be found for the bone at that place.

pub struct Convention {
    pub title: &'static str,
    pub sides: [&'static str; 2],
    pub joints: &'static str,
}

pub const MIXAMO: Convention = Convention {
    title: "Mixamo",
    sides: ["Left", "Right"],
    joints: "mixamorig7:Hips@!hips > mixamorig7:Spine@waist > mixamorig7:Spine1@ribs > mixamorig7:Spine2@chest
        > mixamorig7:Neck@!neck > mixamorig7:Head@!head > mixamorig7:HeadTop_End@crown
        | mixamorig7:Spine2 > mixamorig7:~Shoulder@!collar > mixamorig7:~Arm@!shoulder > mixamorig7:~ForeArm@!elbow
        > mixamorig7:~Hand@!wrist > mixamorig7:~HandIndex1@!index1 > mixamorig7:~HandIndex2@!index2
        > mixamorig7:~HandIndex3@!index3 > mixamorig7:~HandIndex4@index4
        | mixamorig7:~Hand > mixamorig7:~HandThumb1@!thumb1 > mixamorig7:~HandThumb2@!thumb2
        | mixamorig7:Hips > mixamorig7:~UpLeg@!thigh > mixamorig7:~Leg@!knee > mixamorig7:~Foot@!ankle
        > mixamorig7:~ToeBase@!ball > mixamorig7:~Toe_End@toe",
};

pub const UNREAL: Convention = Convention {
    title: "Unreal",
    sides: ["l", "r"],
    joints:
        "root@!floor > pelvis@!hips > spine_01@waist > spine_02@belly > spine_03@ribs > spine_04@chest > spine_05@breast
        > neck_01@!neck > neck_02@nape > head@!head
        | spine_05 > clavicle_~@!collar > upperarm_~@!shoulder > lowerarm_~@!elbow > hand_~@!wrist
        > index_metacarpal_~@palm > index_01_~@!index1 > index_02_~@!index2 > index_03_~@!index3
        | hand_~ > thumb_01_~@!thumb1 > thumb_02_~@!thumb2
        | upperarm_~ > upperarm_twist_01_~@biceps | lowerarm_~ > lowerarm_twist_01_~@forearm
        | pelvis > thigh_~@!thigh > calf_~@!knee > foot_~@!ankle > ball_~@!ball
        | thigh_~ > thigh_twist_01_~@lap | calf_~ > calf_twist_01_~@shin
        | root > ik_foot_root@floor > ik_foot_~@ankle | root > ik_hand_root@floor > ik_hand_~@wrist",
};

pub const RIGIFY: Convention = Convention {
    title: "Rigify",
    sides: ["L", "R"],
    joints: "root@!floor > torso@waist > hips@waist | torso > MCH-spine@hips > ORG-spine@hips > ORG-spine.003@chest
        > ORG-shoulder.~@collar > DEF-upper_arm.~@!shoulder > DEF-upper_arm.~.001@biceps > DEF-forearm.~@!elbow
        > DEF-forearm.~.001@forearm > DEF-hand.~@!wrist > DEF-f_index.01.~@!index1 > DEF-f_index.02.~@!index2
        | ORG-spine.003 > DEF-shoulder.~@!collar | ORG-spine.003 > head@head | root > hand_ik.~@wrist
        | root > DEF-spine@!hips > DEF-spine.001@waist > DEF-spine.002@ribs > DEF-spine.003@chest
        > DEF-spine.004@!neck > DEF-spine.005@nape > DEF-spine.006@!head
        | ORG-spine > DEF-thigh.~@!thigh > DEF-thigh.~.001@lap > DEF-shin.~@!knee > DEF-shin.~.001@shin
        > DEF-foot.~@!ankle > DEF-toe.~@!ball",
};

pub const KAYKIT: Convention = Convention {
    title: "KayKit",
    sides: ["l", "r"],
    joints: "root@!floor > hips@!hips > spine@waist > chest@chest > head@!head
        | chest > upperarm.~@!shoulder > lowerarm.~@!elbow > wrist.~@cuff > hand.~@!wrist > handslot.~@index1
        | hips > upperleg.~@!thigh > lowerleg.~@!knee > foot.~@!ankle > toes.~@!ball
        | root > control-toe-roll.~@toe > IK-foot.~@ankle | root > handIK.~@cuff",
};

pub const QUATERNIUS: Convention = Convention {
    title: "Quaternius",
    sides: ["L", "R"],
    joints: "Root@!floor > Body@!hips > Hips@hips > Abdomen@waist > Torso@chest > Neck@!neck > Head@!head
        | Torso > Shoulder.~@!collar > UpperArm.~@!shoulder > LowerArm.~@!elbow > Fist.~@!wrist
        | Body > UpperLeg.~@!thigh > LowerLeg.~@!knee | Root > Foot.~@!ankle > Foot.~_end@toe",
};

pub const CMU: Convention = Convention {
    title: "CMU",
    sides: ["Left", "Right"],
    joints: "Hips@!hips > LowerBack@hips > Spine@ribs > Spine1@chest > Neck@!neck > Neck1@nape > Head@!head > Top@crown
        | Spine1 > ~Shoulder@chest > ~Arm@!shoulder > ~ForeArm@!elbow > ~Hand@!wrist > ~FingerBase@wrist > ~HandIndex1@index1
        | Hips > ~HipJoint@hips > ~UpLeg@!thigh > ~Leg@!knee > ~Foot@!ankle > ~ToeBase@!ball",
};

pub const DAZ: Convention = Convention {
    title: "Daz Genesis 8",
    sides: ["l", "r"],
    joints: "hip@!hips > abdomenLower@waist > abdomenUpper@belly > chestLower@ribs > chestUpper@chest > neckLower@!neck
        > neckUpper@nape > head@!head
        | chestUpper > ~Collar@!collar > ~ShldrBend@!shoulder > ~ShldrTwist@biceps > ~ForearmBend@!elbow
        > ~ForearmTwist@forearm > ~Hand@!wrist > ~Carpal1@palm > ~Index1@!index1 > ~Index2@!index2 > ~Index3@!index3
        | ~Hand > ~Thumb1@!thumb1 > ~Thumb2@!thumb2
        | hip > pelvis@hips > ~ThighBend@!thigh > ~ThighTwist@lap > ~Shin@!knee > ~Foot@!ankle > ~Toe@!ball > ~BigToe@toe",
};

pub const BIPED: Convention = Convention {
    title: "Biped",
    sides: ["L", "R"],
    joints: "Bip01@hips > Bip01+Pelvis@!hips > Bip01+Spine@waist > Bip01+Spine1@chest > Bip01+Neck@!neck > Bip01+Head@!head
        > Bip01+HeadNub@crown
        | Bip01+Neck > Bip01+~+Clavicle@!collar > Bip01+~+UpperArm@!shoulder > Bip01+~+Forearm@!elbow > Bip01+~+Hand@!wrist
        > Bip01+~+Finger1@!index1 > Bip01+~+Finger11@!index2 | Bip01+~+Hand > Bip01+~+Finger0@!thumb1 > Bip01+~+Finger01@!thumb2
        | Bip01+~+UpperArm > Bip01+~+ForeTwist@elbow > Bip01+~+ForeTwist1@forearm
        | Bip01+Spine > Bip01+~+Thigh@!thigh > Bip01+~+Calf@!knee > Bip01+~+Foot@!ankle > Bip01+~+Toe0@!ball",
};

pub const UNITY: Convention = Convention {
    title: "Unity",
    sides: ["Left", "Right"],
    joints: "Hips@!hips > Spine@waist > Chest@ribs > UpperChest@chest > Neck@!neck > Head@!head
        | UpperChest > ~Shoulder@!collar > ~UpperArm@!shoulder > ~LowerArm@!elbow > ~Hand@!wrist
        > ~IndexProximal@!index1 > ~IndexIntermediate@!index2 > ~IndexDistal@!index3
        | Hips > ~UpperLeg@!thigh > ~LowerLeg@!knee > ~Foot@!ankle > ~Toes@!ball",
};

const OTHERS: [Convention; 8] = [
    Convention {
        title: "VRoid",
        sides: ["L", "R"],
        joints: "Root@!floor > J_Bip_C_Hips@!hips > J_Bip_C_Spine@waist > J_Bip_C_Chest@ribs > J_Bip_C_UpperChest@chest
            > J_Bip_C_Neck@!neck > J_Bip_C_Head@!head
            | J_Bip_C_UpperChest > J_Bip_~_Shoulder@!collar > J_Bip_~_UpperArm@!shoulder > J_Bip_~_LowerArm@!elbow
            > J_Bip_~_Hand@!wrist > J_Bip_~_Index1@!index1 > J_Bip_~_Index2@!index2
            | J_Bip_C_Hips > J_Bip_~_UpperLeg@!thigh > J_Bip_~_LowerLeg@!knee > J_Bip_~_Foot@!ankle > J_Bip_~_ToeBase@!ball",
    },
    Convention {
        title: "Acclaim",
        sides: ["l", "r"],
        joints: "root@!hips > lowerback@hips > upperback@ribs > thorax@chest > lowerneck@!neck > upperneck@nape > head@!head
            | thorax > ~clavicle@!collar > ~humerus@!shoulder > ~radius@!elbow > ~wrist@forearm > ~hand@!wrist > ~fingers@index1
            | root > ~hipjoint@hips > ~femur@!thigh > ~tibia@!knee > ~foot@!ankle > ~toes@!ball",
    },
    Convention {
        title: "Poser",
        sides: ["l", "r"],
        joints: "hip@!hips > abdomen@waist > chest@chest > neck@!neck > head@!head
            | chest > ~Collar@!collar > ~Shldr@!shoulder > ~ForeArm@!elbow > ~Hand@!wrist > ~Index1@!index1 > ~Index2@!index2
            | hip > ~Buttock@buttock > ~Thigh@!thigh > ~Shin@!knee > ~Foot@!ankle",
    },
    Convention {
        title: "Daz Genesis 9",
        sides: ["l", "r"],
        joints: "hip@!hips > spine1@waist > spine2@belly > spine3@ribs > spine4@chest > neck1@!neck > neck2@nape > head@!head
            | spine4 > ~_shoulder@!collar > ~_upperarm@!shoulder > ~_forearm@!elbow > ~_hand@!wrist
            > ~_indexmetacarpal@palm > ~_index1@!index1 > ~_index2@!index2 | ~_forearm > ~_forearmtwist1@forearm
            | hip > pelvis@hips > ~_thigh@!thigh > ~_shin@!knee > ~_foot@!ankle > ~_toes@!ball",
    },
    Convention {
        title: "Character Creator",
        sides: ["L", "R"],
        joints: "CC_Base_BoneRoot@!floor > CC_Base_Hip@!hips > CC_Base_Waist@waist > CC_Base_Spine01@ribs > CC_Base_Spine02@chest
            > CC_Base_NeckTwist01@!neck > CC_Base_NeckTwist02@nape > CC_Base_Head@!head
            | CC_Base_Spine02 > CC_Base_~_Clavicle@!collar > CC_Base_~_Upperarm@!shoulder > CC_Base_~_Forearm@!elbow
            > CC_Base_~_Hand@!wrist > CC_Base_~_Index1@!index1 > CC_Base_~_Index2@!index2
            | CC_Base_~_Forearm > CC_Base_~_ForearmTwist01@elbow > CC_Base_~_ForearmTwist02@forearm
            | CC_Base_~_Forearm > CC_Base_~_ElbowShareBone@elbow
            | CC_Base_Hip > CC_Base_Pelvis@hips > CC_Base_~_Thigh@!thigh > CC_Base_~_Calf@!knee > CC_Base_~_Foot@!ankle
            > CC_Base_~_ToeBase@!ball | CC_Base_~_Calf > CC_Base_~_KneeShareBone@knee",
    },
    Convention {
        title: "Synty",
        sides: ["L", "R"],
        joints: "Root@!floor > Hips@!hips > Spine_01@waist > Spine_02@ribs > Spine_03@chest > Neck@!neck > Head@!head
            | Spine_03 > Clavicle_~@!collar > Shoulder_~@!shoulder > Elbow_~@!elbow > Hand_~@!wrist
            > IndexFinger_01_~@!index1 > IndexFinger_02_~@!index2
            | Hips > UpperLeg_~@!thigh > LowerLeg_~@!knee > Ankle_~@!ankle > Ball_~@!ball > Toes_~@toe",
    },
    Convention {
        title: "SMPL",
        sides: ["left", "right"],
        joints: "pelvis@!hips > spine1@waist > spine2@ribs > spine3@chest > neck@!neck > head@!head
            | spine3 > ~_collar@!collar > ~_shoulder@!shoulder > ~_elbow@!elbow > ~_wrist@!wrist > ~_hand@index1
            | pelvis > ~_hip@!thigh > ~_knee@!knee > ~_ankle@!ankle > ~_foot@!ball",
    },
    Convention {
        title: "A prefix of its own",
        sides: ["Left", "Right"],
        joints: "Orc2_Hips@!hips > Orc2_Spine@waist > Orc2_Spine1@chest > Orc2_Neck@!neck > Orc2_Head@!head
            | Orc2_Spine1 > Orc2_~Shoulder@!collar > Orc2_~Arm@!shoulder > Orc2_~ArmRoll@biceps > Orc2_~ForeArm@!elbow
            > Orc2_~ForeArmRoll@forearm > Orc2_~Hand@!wrist
            | Orc2_Hips > Orc2_~UpLeg@!thigh > Orc2_~Leg@!knee > Orc2_~Foot@!ankle > Orc2_~ToeBase@!ball",
    },
];

pub fn all() -> Vec<Convention> {
    [MIXAMO, UNREAL, RIGIFY, KAYKIT, QUATERNIUS, CMU, DAZ, BIPED, UNITY].into_iter().chain(OTHERS).collect()
}

/// One joint of a convention.
pub struct Entry {
    pub name: String,
    pub parent: Option<String>,
    pub place: &'static str,
    /// 0 on the left and in the middle, and 1 on the right.
    pub side: usize,
    pub is_bone: bool,
}

impl Convention {
    /// Parents first.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        for (side, word) in self.sides.into_iter().enumerate() {
            for run in self.joints.split('|') {
                let mut parent = None;
                for item in run.split('>').map(str::trim) {
                    let (name, place) = item.split_once('@').unwrap_or((item, ""));
                    let name = name.replace('~', word).replace('+', " ");
                    if entries.iter().all(|entry| entry.name != name) {
                        let is_bone = place.starts_with('!');
                        entries.push(Entry {
                            name: name.clone(),
                            parent,
                            place: place.trim_start_matches('!'),
                            side,
                            is_bone,
                        });
                    }
                    parent = Some(name);
                }
            }
        }
        entries
    }
}
