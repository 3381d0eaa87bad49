//! Routes through both of the demo's levels, and the crypt's guard.

use authoring::project::DEMO_LEVEL;

use super::*;

const CRYPT: &str = "levels/crypt.level.ron";

/// Up the steps, through the gate, past the fountain, under an arch of the north wing to its door, and back down.
const ROUND_THE_COURTYARD: [[f32; 3]; 9] = [
    [4.0, 2.2, 8.0],
    [6.0, 2.2, 5.0],
    [6.0, 2.2, 0.5],
    [4.0, 2.2, -0.5],
    [4.5, 2.2, -3.5],
    [4.9, 2.2, -7.0],
    [4.0, 2.2, -9.0],
    [-4.0, 2.2, -8.0],
    [-4.0, 2.2, -5.2],
];

#[test]
fn the_hero_and_the_walker_both_get_round_the_courtyard() {
    let mut walk = Walk::open(Project::demo(), DEMO_LEVEL, Arguments::default());
    assert!(!walk.has_walker());
    walk.walk_through("Hero", 180.0, &ROUND_THE_COURTYARD);

    let project = Project::demo();
    let file = project.root().join(DEMO_LEVEL);
    let mut level = walk.session.game.document().stored();
    for id in engine_core::level::Hierarchy::new(&level).with_descendants(&[walk.entity("Hero").id()]) {
        level.replace(id, None);
    }
    std::fs::write(file, level.to_ron()).unwrap();
    let mut walk = Walk::open(project, DEMO_LEVEL, Arguments { from: viewpoint("4,5,14,0,0"), ..Arguments::default() });
    assert_at(walk.feet(), [4.0, 1.0, 14.0]);
    walk.walk_through("Walker", 0.0, &ROUND_THE_COURTYARD);
}

#[test]
fn the_walker_gets_from_the_crypts_entrance_to_its_chapel_and_back() {
    let mut walk = Walk::open(Project::demo(), CRYPT, Arguments::default());
    assert_at(walk.feet(), [-10.0, 1.25, 0.0]);
    walk.session.game.destroy(walk.entity("Guard"));
    let there = [[-6.6, 1.25, 0.0], [-2.0, 0.0, 0.0], [-1.5, 0.0, -3.6], [4.5, 0.0, -3.6], [5.2, 0.0, 0.0]];
    walk.walk_through("Walker", 0.0, &there);
    walk.walk_through("Walker", 0.0, &[[9.0, 0.0, 0.0], [5.2, 0.0, 0.0], [4.5, 0.0, 3.6], [-1.5, 0.0, 3.6]]);
    walk.walk_through("Walker", 0.0, &[[-2.0, 0.0, 0.0], [-9.0, 1.25, 0.0]]);
}

#[test]
fn the_guard_visits_each_of_his_stops_on_the_ground_and_begins_again() {
    let stops = [[4.5, 0.0, -3.6], [9.0, 0.0, 0.0], [-1.5, 0.0, 3.6], [-8.0, 1.25, 0.8], [-4.5, 0.0, -3.6]];
    let project = Project::demo();
    let play = &mut project.play(CRYPT);
    let guard = play.entity("Guard");
    let mut footsteps = 0;
    for stop in stops.iter().chain(&stops[..1]).copied().map(Vec3::from) {
        for _ in 0..1500 {
            if play.position("Guard").distance(stop) < 0.25 {
                break;
            }
            play.run(1);
            assert!(play.game.ground(guard).is_some(), "in the air at {}", play.position("Guard"));
            footsteps += play.game.animator(guard).unwrap().events().filter(|it| it.name == "footstep").count();
        }
        assert!(play.position("Guard").distance(stop) < 0.25, "at {}, and not at {stop}", play.position("Guard"));
    }
    assert!(footsteps > 50, "{footsteps}");
    assert_eq!(play.game.problems(), []);
}
