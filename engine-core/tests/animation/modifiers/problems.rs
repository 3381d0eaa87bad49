//! What Problems says of modifiers, and what a build writes of them.

use fixtures::json;

use super::*;

#[test]
fn a_faulty_modifier_is_named_with_its_joints_and_does_nothing() {
    let model = puppet();
    let plain = Animator::new(graph_of(&model, "lift", &[]));
    let faults = [
        (r#"TwoBoneIk: (limb: Joints(upper: "", lower: "", end: "Paw"))"#, r#"the model has no joint named "Paw""#),
        (r#"TwoBoneIk: (limb: Joints(upper: "Neck", lower: "Hips", end: "Head"))"#, r#""Hips" is not below "Neck""#),
        (r#"TwoBoneIk: (limb: Joints(upper: "", lower: "Tail2", end: "Head"))"#, r#""Head" is not below "Tail2""#),
        (r#"TwoBoneIk: (limb: Joints(upper: "", lower: "", end: "root"))"#, r#"no joint is above "Armature""#),
        (r#"TwoBoneIk: (target: (joint: "RightWeapon"))"#, r#"its target "RightWeapon" moves with "RightArm""#),
        (r#"TwoBoneIk: (target: (parameter: "@84"))"#, r#"it needs a vector, and the parameter "weight" is not one"#),
        (r#"TwoBoneIk: (target: (parameter: "@70"))"#, "it uses a parameter that has been deleted"),
        ("TwoBoneIk: ()", "it has no target, so it does nothing"),
        (r#"GroundFeet: (parameter: "@81")"#, r#"it needs a number, and the parameter "target" is a vector"#),
        (r#"GroundFeet: (pelvis: "Spine")"#, r#""LeftUpLeg" is not below "Spine""#),
        (r#"GroundFeet: (legs: [(foot: "TailA"), (foot: "TailB")])"#, r#""TailA" and "TailB" share a joint"#),
        (r#"LookAt: (target: (joint: "Tail1"), chain: [(joint: "Head"), (joint: "Neck")])"#, r#""Neck" is not below"#),
        (r#"LookAt: (target: (joint: "Tail1"), chain: [(joint: "Head", share: 0)])"#, "has a share of the turn"),
        (r#"Springs: (colliders: [(joint: "Tail2")])"#, r#"a collider is on "Tail2", which swings"#),
        (r#"Springs: (roots: [""])"#, "no joint is chosen as one of its roots"),
    ];
    for (modifier, cause) in faults {
        let text = fixtures::puppet_graph("lift", &[(10, &format!(r#"name: "Mine", {modifier}"#))]);
        let mut animator = Animator::new(compiled_for(&model, &text));
        let problems = &animator.graph().problems;
        let is_named = |message: &str| message.starts_with("Mine: ") && message.contains(cause);
        assert!(problems.iter().any(|problem| is_named(&problem.message)), "{modifier}: {problems:?}");
        animator.tick(STEP);
        assert_eq!(animator.joints(), plain.joints());
    }
}

#[test]
fn a_creature_that_is_not_recognised_is_asked_for_its_joints() {
    let walker = model(&fixtures::walker());
    for (modifier, cause) in [
        ("GroundFeet: ()", "no legs were recognised"),
        ("TwoBoneIk: ()", "no right arm was recognised"),
        (r#"LookAt: (target: (parameter: "@81"))"#, "no head was recognised"),
        ("Springs: ()", "so choose its roots"),
    ] {
        let graph = compiled_for(&walker, &fixtures::puppet_graph("walk", &[(10, modifier)]));
        assert!(graph.problems.iter().any(|problem| problem.message.contains(cause)), "{:?}", graph.problems);
    }
}

#[test]
fn a_list_past_its_limit_is_refused() {
    let colliders = r#"(joint: "Head"),"#.repeat(65);
    let text = fixtures::puppet_graph("stand", &[(10, &format!("Springs: (colliders: [{colliders}])"))]);
    let graph = compiled_for(&puppet(), &text);
    assert!(graph.problems.iter().any(|problem| problem.message.ends_with("65 colliders, over the limit of 64")));
}

#[test]
fn a_build_has_each_modifier_with_the_joints_that_were_recognised() {
    let records = [
        (1, r#"name: "First", parent: "@91", State: (motion: "@12")"#),
        (12, r#"parent: "@1", TwoBoneIk: (base: "@41", target: (parameter: "@83"), pole: (joint: "Hips"))"#),
        (13, r#"order: "M", GroundFeet: ()"#),
        (14, r#"order: "N", LookAt: (target: (offset: (0, 1, 2)), parameter: "@84")"#),
        (15, r#"order: "O", Springs: (roots: ["Hair2"], colliders: [(joint: "Head")])"#),
    ];
    let graph = graph_of(&puppet(), "stand", &records);
    let flat = serde_json::to_value(graph.flat(&engine_core::assets::Catalog::default())).unwrap();
    assert_eq!(flat["parameters"][2]["space"], "World");
    assert_eq!(flat["nodes"][1], json!({ "type": "Modify", "input": 0, "modifier": 0 }));
    assert_eq!(flat["final_modifiers"], json!([1, 2, 3]));
    let [ik, feet, look, springs] = [0, 1, 2, 3].map(|index| &flat["modifiers"][index]);
    assert_eq!((&ik["type"], &ik["limb"]["lower"]), (&json!("TwoBoneIk"), &json!("RightForeArm")));
    assert_eq!(ik["target"], json!({ "from": "Parameter", "parameter": 2, "offset": [0.0, 0.0, 0.0] }));
    assert_eq!(ik["pole"]["joint"], "Hips");
    assert_eq!((&feet["pelvis"], &feet["legs"][0]["toes"]), (&json!("Hips"), &json!("LeftToeBase")));
    assert_eq!((&look["weight"]["parameter"], &look["chain"][2]["joint"]), (&json!(3), &json!("Head")));
    assert_eq!((&springs["bones"][1]["parent"], &springs["colliders"][0]["joints"][0]), (&json!(0), &json!("Head")));
}
