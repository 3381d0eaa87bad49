//! Paths through `Game` and scripts, and what `check` says the player cannot reach.

use authoring::project::{Scanner, check};
use engine_core::level::{NavigationEffect, NavigationVolume};
use engine_core::navigation::{LevelNavigation, Path, Travel};
use glam::{Vec3, vec3};

use crate::{LEVEL, Play, Project};

const WEST: Vec3 = vec3(-5.0, 0.0, 0.0);
const EAST: Vec3 = vec3(5.0, 0.0, 0.0);
const AGENTS: &str = r#"agents: [(name: "guard"), (name: "troll", radius: 0.9, height: 3)]"#;
const START: &str = r#"name: "Start", Transform: (position: (-5, 0, 0)), PlayerStart: ()"#;

/// A blockout box between two corners.
fn block(name: &str, min: [f32; 3], max: [f32; 3]) -> String {
    let [min, max] = [min, max].map(Vec3::from);
    let Vec3 { x, y, z } = min.midpoint(max).with_y(min.y);
    let [width, height, depth] = (max - min).to_array();
    format!(r#"name: "{name}", Transform: (position: ({x}, {y}, {z})), Blockout: (size: ({width}, {height}, {depth}))"#)
}

/// A floor from -20 to 20 along X and from -6 to 6 along Z, with a wall across it at X = 0. `more` are numbered from 10.
fn hall(settings: &str, has_doorway: bool, more: &[&str]) -> Project {
    let mut records = vec![
        (1, block("Floor", [-20.0, -1.0, -6.0], [20.0, 0.0, 6.0])),
        (2, block("Wall", [-0.1, 0.0, -9.0], [0.1, 4.0, if has_doorway { 3.0 } else { 4.2 }])),
        (3, block("Post", [-0.1, 0.0, 4.2], [0.1, 4.0, 9.0])),
    ];
    records.extend((10..).zip(more.iter().map(|record| (*record).to_owned())));
    let project = Project::new();
    project.level(&records.iter().map(|(number, record)| (*number, record.as_str())).collect::<Vec<_>>());
    set_settings(&project, settings);
    project
}

fn set_settings(project: &Project, settings: &str) {
    std::fs::write(project.root().join("project.ron"), format!("(kind: Project, version: 1, {settings})")).unwrap();
}

fn across(play: &Play, agent: &str) -> Option<Path> {
    play.game.find_path(agent, WEST, EAST).unwrap()
}

fn problems(project: &Project) -> Vec<String> {
    let mut messages: Vec<_> =
        check::check(&mut Scanner::new(project.root())).1.into_iter().map(|it| it.message).collect();
    messages.sort();
    messages
}

/// The names of the entities that `check` says are out of reach. It must find nothing else wrong.
fn out_of_reach(project: &Project) -> Vec<String> {
    let name = |message: String| match message.strip_suffix("\": the player cannot reach it from the start") {
        Some(name) => name[1..].to_owned(),
        None => message,
    };
    problems(project).into_iter().map(name).collect()
}

fn marked(record: String) -> String {
    record + ", MustBeReachable: ()"
}

#[test]
fn each_agent_finds_its_own_way_and_the_first_is_the_default() {
    let project = hall(AGENTS, true, &[]);
    let play = project.play(LEVEL);
    let path = across(&play, "guard").unwrap();
    // Twice the way to the doorway's edge, kept a radius from it.
    assert!((11.9..12.4).contains(&path.length()), "{}", path.length());
    assert_eq!(across(&play, ""), Some(path));
    assert_eq!(across(&play, "troll"), None);
    assert!(across(&play, "walker").is_some());
    let refusal = play.game.find_path("ghost", WEST, EAST).unwrap_err();
    assert_eq!(refusal, r#"no agent is named "ghost"; the project has "guard", "troll", "walker""#);

    let beside_wall = play.game.nearest_walkable("troll", vec3(-0.3, 0.5, 0.0)).unwrap().unwrap();
    assert!((-1.35..=-0.99).contains(&beside_wall.x) && beside_wall.y.abs() < 0.01, "{beside_wall}");
    assert_eq!(play.game.nearest_walkable("guard", vec3(0.0, 0.0, 50.0)), Ok(None));
    assert_eq!(play.game.find_path("guard", Vec3::NAN, EAST), Ok(None));
}

#[test]
fn a_mesh_is_built_when_asked_for_and_follows_only_what_is_static() {
    let door = block("Door", [-0.1, 0.0, 3.0], [0.1, 3.0, 4.2]) + ", Movable: ()";
    let hero = r#"name: "Hero", Transform: (position: (-3, 0, 0)), Character: (), Mesh: ()"#;
    let project = hall(AGENTS, true, &[&door, hero, &block("Rock", [-9.0, 0.0, -1.0], [-7.0, 3.0, 1.0])]);
    let mut play = project.play(LEVEL);
    play.run(2);
    assert_eq!(play.game.navigation_tiles_built(), 0);
    assert!(across(&play, "guard").is_some());
    let first = play.game.navigation("guard").unwrap();
    let all_tiles = play.game.navigation_tiles_built();

    play.game.walk(play.entity("Hero"), Vec3::Z);
    play.game.set_position(play.entity("Door"), vec3(0.0, 0.5, 3.6));
    play.run(10);
    assert!(std::sync::Arc::ptr_eq(&first, &play.game.navigation("guard").unwrap()));

    play.game.set_position(play.entity("Rock"), vec3(0.0, 0.0, 3.6));
    assert_eq!(across(&play, "guard"), None);
    let rebuilt = play.game.navigation_tiles_built() - all_tiles;
    assert!(rebuilt > 0 && rebuilt < all_tiles, "{rebuilt} of {all_tiles}");
    let fresh = LevelNavigation::load(play.game.document(), play.game.catalog().clone(), LEVEL.as_ref());
    let guard = play.game.settings().agent("guard").unwrap();
    assert!(fresh.build(&guard).unwrap().graph == play.game.navigation("guard").unwrap());

    play.game.destroy(play.entity("Wall"));
    assert!((across(&play, "guard").unwrap().length() - 10.0).abs() < 0.01);
}

#[test]
fn volumes_block_or_cost_for_the_agents_that_they_name() {
    let gate = r#"name: "Gate", Transform: (position: (0, 1, 3.6)), NavigationVolume: (agents: ["guard"])"#;
    let mud = r#"name: "Mud", Transform: (position: (-10, 1, 0)), NavigationVolume: (effect: Cost(cost: 50))"#;
    let project = hall(AGENTS, true, &[gate, mud]);
    let mut play = project.play(LEVEL);
    assert_eq!(across(&play, "guard"), None);
    assert!(across(&play, "walker").is_some());
    play.game.set_position(play.entity("Gate"), vec3(15.0, 1.0, 0.0));
    assert!(across(&play, "guard").is_some());

    let past_mud = |play: &Play| play.game.find_path("guard", WEST, WEST * 3.0).unwrap().unwrap().length();
    assert!(past_mud(&play) > 10.2);
    let cheap = NavigationVolume { effect: NavigationEffect::Cost { cost: 1.0 }, ..NavigationVolume::default() };
    play.game.set(play.entity("Mud"), &cheap);
    assert!(past_mud(&play) < 10.01);
}

#[test]
fn a_drawn_link_leads_one_way_and_a_loose_one_is_a_problem() {
    let hatch = r#"name: "Hatch", Transform: (position: (-1, 0, 0), rotation: (0, -90, 0)),
        NavigationLink: (two_way: false, agents: ["guard"])"#;
    let loose = r#"name: "Rope", NavigationLink: (end: (0, 30, 0), agents: ["guard"])"#;
    let project = hall(AGENTS, false, &[hatch, loose]);
    let play = project.play(LEVEL);
    let travels: Vec<_> = across(&play, "guard").unwrap().points.iter().map(|point| point.travel).collect();
    assert_eq!(travels, [Travel::Walk, Travel::Walk, Travel::Link, Travel::Walk]);
    assert_eq!(play.game.find_path("guard", EAST, WEST), Ok(None));
    assert_eq!(across(&play, "troll"), None);
    let messages: Vec<_> = play.game.problems().into_iter().map(|problem| problem.message).collect();
    assert_eq!(messages, [r#""Rope": an end of its link is not where the agent "guard" can stand"#]);
}

#[test]
fn scripts_get_paths_routes_and_nearest_points() {
    let project = hall(AGENTS, true, &[r#"name: "Scout", Script: (script: "@95")"#]);
    let script = r#"fn start() {
        let west = vec3(-5, 0, 0);
        let east = vec3(5, 0, 0);
        let path = find_path(west, east);
        let route = find_route(west, east, "guard");
        if find_path(west, east, "troll") != () || nearest_walkable(vec3(0, 90, 0), "troll") != () { throw "a way"; }
        if route.len() != path.len() || route[1].position != path[1] || route[1].travel != "walk" { throw route; }
        this.entity.position = path[-1] + nearest_walkable(vec3(1, 1, 1));
    }
    fn update(seconds) { find_path(vec3(0, 0, 0), vec3(1, 0, 0), "ghost"); }"#;
    project.asset("scout.rhai", 95, script);
    let mut play = project.play(LEVEL);
    let errors = play.step();
    assert!(errors.len() == 1 && errors[0].message.contains(r#"no agent is named "ghost""#), "{errors:?}");
    assert!(play.position("Scout").abs_diff_eq(vec3(6.0, 0.0, 1.0), 0.01));
}

#[test]
fn a_mark_is_reached_from_beside_it_but_not_through_a_wall_or_a_floor() {
    let records = [
        START.to_owned(),
        marked(block("Chest", [-9.0, 0.0, 1.0], [-8.0, 0.8, 3.0])),
        block("Table", [-6.0, 0.7, -4.0], [-4.8, 0.8, -2.8]),
        marked(block("Key", [-5.45, 0.8, -3.45], [-5.35, 0.82, -3.35])),
        marked(block("Near lever", [-0.2, 1.0, 0.0], [-0.1, 1.3, 0.1])),
        marked(block("Far lever", [0.1, 1.0, 1.0], [0.2, 1.3, 1.1])),
        marked(r#"name: "Near spot", Transform: (position: (-12, -0.05, 0))"#.to_owned()),
        marked(r#"name: "Far spot", Transform: (position: (0.3, 0, -2))"#.to_owned()),
        block("Loft", [-18.0, 2.2, -4.0], [-14.0, 2.3, 4.0]),
        marked(block("Loft key", [-16.0, 2.3, 0.0], [-15.9, 2.35, 0.1])),
        marked(block("High lever", [-0.2, 3.5, -3.0], [-0.1, 3.8, -2.9])),
    ];
    let records: Vec<_> = records.iter().map(String::as_str).collect();
    assert_eq!(out_of_reach(&hall("", false, &records)), ["Far lever", "Far spot", "High lever", "Loft key"]);
    assert_eq!(out_of_reach(&hall("", true, &records)), ["High lever", "Loft key"]);
}

#[test]
fn reach_goes_by_the_walkers_size_and_jump_and_is_checked_again_when_those_change() {
    let ledge = block("Ledge", [-19.0, 0.0, -5.0], [-13.0, 0.9, 5.0]);
    let gem = marked(block("Gem", [-16.1, 0.9, 0.0], [-16.0, 1.0, 0.1]));
    let chest = marked(block("Chest", [8.0, 0.0, 0.0], [9.0, 1.0, 1.0]));
    let project = hall("", true, &[START, &ledge, &gem, &chest]);
    let checker = check::Checker::default();
    let names = |settings: &str| -> Vec<_> {
        set_settings(&project, settings);
        let problems = checker.one_asset(&Scanner::new(project.root()).survey(), LEVEL);
        problems.iter().map(|problem| problem.message.split('"').nth(1).unwrap().to_owned()).collect()
    };
    assert_eq!(names(""), [""; 0]);
    assert_eq!(names("walker: (jump_height: 0.5)"), ["Gem"]);
    assert_eq!(names("walker: (radius: 0.7)"), ["Chest"]);
}

#[test]
fn checking_a_level_again_builds_only_the_tiles_that_differ() {
    let chest = marked(block("Chest", [8.0, 0.0, 0.0], [9.0, 1.0, 1.0]));
    let project = hall("", true, &[START, &chest, &block("Rock", [-9.0, 0.0, -1.0], [-7.0, 4.0, 1.0])]);
    let mut play = project.play(LEVEL);
    let mut kept = None;
    let mut check = |play: &Play| {
        let level = LevelNavigation::load(play.game.document(), play.game.catalog().clone(), LEVEL.as_ref());
        let found = level.check_marks(&play.game.settings().walker_agent(), play.entity("Start").id(), &mut kept);
        (found.unwrap().len(), kept.as_ref().unwrap().tiles_built())
    };
    let (_, all_tiles) = check(&play);
    assert_eq!(check(&play), (0, all_tiles));
    play.game.set_position(play.entity("Rock"), vec3(0.0, 0.0, 3.6));
    let (problems, tiles) = check(&play);
    assert!(problems == 1 && tiles < 2 * all_tiles, "{problems} problems, {tiles} tiles");
    play.game.destroy(play.entity("Rock"));
    assert_eq!(check(&play).0, 0);
}

#[test]
fn marks_need_a_start_on_the_ground_except_in_a_prefab() {
    let chest = marked(block("Chest", [8.0, 0.0, 0.0], [9.0, 1.0, 1.0]));
    let hero = r#"name: "Hero", Transform: (position: (-5, 12, 0))"#;
    let project = hall("", false, &[&chest, hero]);
    assert_eq!(
        problems(&project),
        [r#""Chest": it must be reachable, but the level has no Player start to reach it from"#]
    );
    set_settings(&project, r#"player: "Hero""#);
    assert_eq!(out_of_reach(&project), ["Chest"]);

    let adrift = hall("", false, &[&chest, r#"name: "Start", Transform: (position: (0, 0, 40)), PlayerStart: ()"#]);
    assert_eq!(problems(&adrift), [r#""Start": the player has no ground to start on, so nothing can be reached"#]);

    let placed = hall("", false, &[START, r#"name: "Loot", Prefab: (level: "@71")"#]);
    placed.asset("loot.level.ron", 71, fixtures::level(&[(1, &chest)]));
    assert_eq!(out_of_reach(&placed), ["Chest"]);
}

#[test]
fn a_start_in_a_wall_or_over_a_reversed_floor_is_the_warning() {
    let chest = marked(block("Chest", [8.0, 0.0, 0.0], [9.0, 1.0, 1.0]));
    let beside = |other: &str| problems(&hall("", true, &[START, &chest, other]));
    for half_width in [0.05, 0.5, 3.0] {
        let rock = block("Rock", [-5.0 - half_width, 0.0, -2.0], [-5.0 + half_width, 4.0, 2.0]);
        assert_eq!(
            beside(&rock),
            [r#""Start": the player has no room to start here, as something solid is in the way"#]
        );
    }
    assert_eq!(beside(&block("Rock", [-7.0, 0.0, -2.0], [-5.3, 4.0, 2.0])), [""; 0]);
    assert_eq!(beside(&block("Roof", [-7.0, 2.0, -2.0], [-3.0, 3.0, 2.0])), [""; 0]);

    let start = r#"name: "Start", Transform: (position: (0, 0, 40)), PlayerStart: ()"#;
    let floor = "Transform: (position: (0, 0, 40), rotation: (180, 0, 0), scale: (9, 1, 9)), Mesh: (shape: Plane)";
    let found = problems(&hall("", true, &[start, &chest, floor]));
    assert!(found.len() == 1 && found[0].ends_with("the triangles below it face down"), "{found:?}");
}

#[test]
fn a_collider_of_any_excessive_size_is_named() {
    let chest = marked(block("Chest", [8.0, 0.0, 0.0], [9.0, 1.0, 1.0]));
    for size in ["1e7", "1e30"] {
        let vast = format!(r#"name: "Vast", Collider: (shape: Box(custom: Some((size: (1, 9, {size})))))"#);
        let found = problems(&hall("", true, &[START, &chest, &vast]));
        assert!(found.iter().any(|it| it.starts_with(r#""Vast": navigation leaves it out"#)), "{found:?}");
    }
}

#[test]
fn check_lists_unsound_agents_and_unknown_names() {
    let agents = r#"agents: [(name: "a"), (name: "a"), (name: "walker"), (name: "b", cell_size: Some(0))]"#;
    let project = hall(agents, true, &[r#"name: "Gate", NavigationVolume: (agents: ["c"])"#]);
    let found = problems(&project);
    for cause in
        [r#""Gate": no agent is named "c""#, r#"two agents are named "a""#, "walker has that name", "cell size is 0"]
    {
        assert!(found.iter().any(|message| message.contains(cause)), "{cause} is not in {found:#?}");
    }
    assert!(project.play(LEVEL).game.navigation("b").err().unwrap().contains("cell size is 0"));
}
