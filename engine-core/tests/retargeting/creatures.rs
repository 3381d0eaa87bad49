//! Four-legged creatures, which go by chains.

use engine_core::glam::{Affine3A, Vec3, vec3};
use engine_core::model::retarget::Relation;
use engine_core::model::rig::{ChainChoice, Rig};
use engine_core::model::{Joint, Model};

use crate::conventions::UNITY;
use crate::mannequin::Mannequin;
use crate::scene::{Scene, random_rotation};
use crate::{Moment, retargeted};

/// Its joints are named `PREFIX` and then `spine0`, `tail2`, `hindL1` and so on.
struct Beast {
    prefix: &'static str,
    /// How many joints each chain has.
    joints: usize,
    size: f32,
    has_forelegs: bool,
}

const DOG: Beast = Beast { prefix: "dog_", joints: 3, size: 1.0, has_forelegs: true };
const HORSE: Beast = Beast { prefix: "horse_", joints: 5, size: 2.0, has_forelegs: true };

impl Beast {
    fn add_chain(&self, scene: &mut Scene, name: &str, mut parent: usize, point_at: impl Fn(f32) -> Vec3) -> usize {
        let mut random = fastrand::Rng::with_seed((scene.names.len() + self.prefix.len()) as u64);
        for number in 0..self.joints {
            let point = point_at(number as f32 / (self.joints - 1) as f32) * self.size;
            scene.names.push(format!("{}{name}{number}", self.prefix));
            scene.parents.push(Some(parent));
            scene.rest.push(Affine3A::from_rotation_translation(random_rotation(&mut random), point));
            parent = scene.names.len() - 1;
        }
        parent
    }

    /// `crouch` lowers its body over feet that stay, and `wag` turns its tail.
    fn scene(&self, crouch: f32, wag: f32) -> Scene {
        let mut scene = Scene { names: vec!["Armature".into()], parents: vec![None], ..Scene::default() };
        scene.rest.push(Affine3A::IDENTITY);
        let height = 0.5 - crouch;
        let chest = self.add_chain(&mut scene, "spine", 0, |share| vec3(0.0, height, share * 0.8 - 0.4));
        self.add_chain(&mut scene, "neck", chest, |share| vec3(0.0, height + 0.1 + share * 0.2, 0.5 + share * 0.1));
        let first = scene.names.len();
        self.add_chain(&mut scene, "rear", 1, |share| vec3(0.0, height, -0.5 - share * 0.4));
        let to_base = Affine3A::from_translation(scene.rest[first].translation.into());
        for joint in &mut scene.rest[first..] {
            *joint = to_base * Affine3A::from_rotation_y(wag) * to_base.inverse() * *joint;
        }
        let legs = [("hind", 1, -0.4), ("fore", chest, 0.4)];
        for (name, parent, z) in legs.into_iter().take(1 + usize::from(self.has_forelegs)) {
            for (side, x) in [("A", 0.1), ("B", -0.1)] {
                let bulge = (0.3_f32.powi(2) - (height / 2.0).powi(2)).sqrt();
                let point_at =
                    |share: f32| vec3(x, height * (1.0 - share), z + bulge * (1.0 - (2.0 * share - 1.0).abs()));
                self.add_chain(&mut scene, &format!("{name}{side}"), parent, point_at);
            }
        }
        scene
    }

    fn model(&self) -> Model {
        let scene = self.scene(0.0, 0.0);
        let keys = vec![scene.rest.clone(), self.scene(0.1, 0.6).rest];
        Scene { bind: Some(scene.rest.clone()), keys, ..scene }.model()
    }
}

fn chain(name: &str, first: &str, last: &str) -> ChainChoice {
    ChainChoice { name: name.into(), first: Joint(first.into()), last: Joint(last.into()) }
}

/// Its tail has turned as the source's has, its body has sunk in proportion, and its feet have stayed.
#[track_caller]
fn assert_crouches_and_wags(source: &Model, beast: &Beast) {
    let model = beast.model();
    assert_eq!(Relation::between(source, &model), Ok(Relation::Chains));
    let moment = Moment::of(&model, &retargeted(source, &model), 1.0);
    let wanted = Moment::of(&model, &model.clips[0], 1.0);
    for tip in ["spine", "neck", "rear", "hindA", "foreB"] {
        let name = format!("{}{tip}{}", beast.prefix, beast.joints - 1);
        assert!(moment.position(&name).distance(wanted.position(&name)) < 0.005, "{name}: {}", moment.position(&name));
    }
}

#[test]
fn a_beast_is_no_humanoid_and_has_chains_by_its_shape() {
    let rig = Rig::of(&DOG.model());
    assert!(!rig.is_humanoid());
    let mut names: Vec<_> = rig.chains().iter().map(|chain| chain.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["left front leg", "left hind leg", "right front leg", "right hind leg", "spine", "tail"]);
}

#[test]
fn a_beast_with_a_humanoid_s_names_is_still_no_humanoid() {
    let mut scene = DOG.scene(0.0, 0.0);
    let parts = [("hind", ["UpLeg", "Leg", "Foot"]), ("fore", ["Arm", "ForeArm", "Hand"])];
    for name in &mut scene.names {
        *name = name.replace("spine0", "Hips").replace("neck2", "Head");
        for (limb, words) in parts {
            for (number, word) in words.into_iter().enumerate() {
                *name = name.replace(&format!("{limb}A{number}"), &format!("Left{word}"));
                *name = name.replace(&format!("{limb}B{number}"), &format!("Right{word}"));
            }
        }
    }
    let error = Relation::between(&Mannequin::new(&UNITY, 1).leaping(), &scene.model()).unwrap_err();
    assert!(error.to_string().starts_with("the character lacks left upper arm, left lower arm, left hand"), "{error}");
}

#[test]
fn chains_of_other_lengths_and_joint_counts_follow() {
    assert_crouches_and_wags(&DOG.model(), &HORSE);
    assert_crouches_and_wags(&HORSE.model(), &DOG);
}

#[test]
fn one_kind_of_skeleton_in_another_size_keeps_its_own_bones() {
    assert_crouches_and_wags(&DOG.model(), &Beast { size: 1.5, ..DOG });
    assert_eq!(Relation::between(&DOG.model(), &DOG.model()), Ok(Relation::SameRig));
}

#[test]
fn a_missing_chain_is_an_error_until_the_wanted_ones_are_named() {
    let source = DOG.model();
    let mut biped = Beast { has_forelegs: false, ..HORSE }.model();
    let error = Relation::between(&source, &biped).unwrap_err().to_string();
    assert!(error.contains("the character lacks a chain \"left front leg\" for dog_foreA0 to dog_foreA2"), "{error}");

    biped.rig_settings.chains =
        vec![chain("Left hind leg", "horse_hindA0", ""), chain("tail", "horse_rear1", "horse_rear3")];
    let moment = Moment::of(&biped, &retargeted(&source, &biped), 1.0);
    assert!(moment.position("horse_hindA4").distance(Moment::at_rest(&biped).position("horse_hindA4")) < 0.005);
    assert!(moment.position("horse_rear4").x.abs() > 0.2 && moment.position("horse_rear1").x.abs() < 1e-4);

    for (choice, cause) in [
        (
            chain("trunk", "horse_neck0", ""),
            "the clip's skeleton lacks a chain \"trunk\" for horse_neck0 to horse_neck4",
        ),
        (chain("tail", "horse_rear3", "horse_rear1"), "\"horse_rear1\" is not below \"horse_rear3\""),
    ] {
        biped.rig_settings.chains = vec![choice];
        let error = Relation::between(&source, &biped).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
