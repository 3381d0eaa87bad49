//! A graph that follows another plays its logic on another character, in a project and in a build.

use std::path::Path;
use std::sync::Arc;

use engine_core::Severity;
use engine_core::animation::{Animator, Graph};
use engine_core::assets::{Load, Sources};
use engine_core::runtime::Game;

use super::Project;

const ORIGINAL: &str = "puppet.anim.ron";
const FOLLOWER: &str = "hero.anim.ron";
const FOLLOWS: &str = r#"Character: (model: "@93"), Follows: (graph: "@71")"#;

/// The puppet stands, and lifts its knee on `go`. It has a mask, and springs that the hero has no joints for.
fn original(second_state: &str) -> String {
    let second = format!(r#"name: "{second_state}", parent: "@91", State: (motion: "@42")"#);
    let records = [
        (92, r#"Character: (model: "@90", root_joint: "root")"#),
        (91, r#"name: "Base", order: "A", Layer: (mask: [(joint: "Hips", weight: 1)]), Machine: (entry: "@1")"#),
        (2, &second),
        (42, r#"parent: "@2", Clip: (clip: "@90#clip/lift")"#),
        (10, r#"parent: "@91", Transition: (from: "@1", to: "@2", fade: 0, conditions: [(parameter: "@85")])"#),
        (20, r#"name: "Tail", Springs: (roots: ["Tail1"])"#),
    ];
    fixtures::puppet_graph("stand", &records)
}

fn with_follower(records: &[(u32, &str)]) -> Project {
    let project = Project::new();
    let hero = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/characters/hero.glb");
    project.asset("hero.glb", 93, std::fs::read(hero).unwrap());
    project.asset("puppet.gltf", 90, fixtures::puppet(1, [1.0; 3]).to_string());
    project.asset(ORIGINAL, 71, original("Lift"));
    project.asset(FOLLOWER, 72, fixtures::level(records).replace("kind: Level", "kind: Graph"));
    project.level(&[(1, r#"name: "Hero", Transform: (), Mesh: (model: "@93"), Animator: (graph: "@72")"#)]);
    project
}

fn follower(project: &Project) -> Graph {
    let file = project.root.join(FOLLOWER);
    Graph::load(&file, &Sources::for_project(&file)).unwrap()
}

fn hero(game: &mut Game) -> &mut Animator {
    let entity = game.find("Hero").unwrap();
    game.animator(entity).unwrap()
}

/// How far the left knee is ahead of the right one.
fn knee_lead(animator: &Animator) -> f32 {
    let ahead = |name: &str| {
        let node = animator.graph().model.nodes.iter().position(|node| node.name == name).unwrap();
        animator.joints()[node].translation.z
    };
    ahead("left_shin") - ahead("right_shin")
}

#[test]
fn it_plays_in_a_level_and_takes_in_changes_to_its_original() {
    let project = with_follower(&[(60, FOLLOWS)]);
    let mut games = project.games();
    for game in &mut games {
        let animator = hero(game);
        assert_eq!(animator.graph().character.root_joint.0, "root");
        assert!(knee_lead(animator).abs() < 0.01);
        assert!(animator.set("go", 1));
        animator.tick(0.1);
        assert_eq!(animator.states().collect::<Vec<_>>(), ["Lift"]);
        assert!(knee_lead(animator) > 0.2, "{}", knee_lead(animator));
        game.reload();
    }
    project.asset(ORIGINAL, 71, original("Raise a knee"));
    project.build();
    for game in &mut games {
        assert!(game.reload());
        assert_eq!(hero(game).states().collect::<Vec<_>>(), ["Raise a knee"]);
    }
}

#[test]
fn it_replaces_clips_and_adds_layers_after_the_originals() {
    let swap = r#"(original: "@90#clip/stand", replacement: "@93#clip/Walk")"#;
    let character = format!(r#"Character: (model: "@93"), Follows: (graph: "@71", clips: [{swap}])"#);
    let graph = follower(&with_follower(&[
        (60, &character),
        (61, r#"name: "Own", order: "0", Layer: (), Machine: ()"#),
        (62, r#"name: "Free", parent: "@61", State: ()"#),
    ]));
    let mut clips: Vec<_> = graph.clips().map(|(clip, _)| clip.split_part().unwrap().1.to_owned()).collect();
    clips.sort();
    assert_eq!(clips, ["Walk", "lift"]);
    assert!(graph.problems.iter().all(|problem| problem.severity == Severity::Warning), "{:?}", graph.problems);
    assert_eq!(Animator::new(Arc::new(graph)).states().collect::<Vec<_>>(), ["First", "Free"]);
}

#[test]
fn an_original_that_is_gone_or_is_no_graph_or_follows_itself_is_an_error() {
    for (original, cause) in
        [("@75", "no asset has the id"), ("@93", "only an animation graph"), ("@72", "follows a graph itself")]
    {
        let project = with_follower(&[(60, &FOLLOWS.replace("@71", original))]);
        let problem = follower(&project).problems.remove(0);
        assert!(problem.severity == Severity::Error && problem.message.contains(cause), "{problem}");
        assert!(authoring::build::build(&project.root, &project.out).is_err());
    }
}

#[test]
fn its_export_has_the_originals_states_with_its_own_joints() {
    let project = with_follower(&[(60, FOLLOWS)]);
    let file = project.root.join(FOLLOWER);
    let out = project.root.with_file_name("hero.json");
    authoring::export::export(&file, &out, None, Sources::for_project(&file).catalog).unwrap();
    let json = std::fs::read_to_string(out).unwrap();
    assert!(json.contains(r#""Lift""#) && json.contains(r#""hips""#) && !json.contains(r#""Hips""#), "{json}");
}
