use glam::Vec3;
use navmesh::{DrawnLink, Effect, Jumps, Linker, Reach, Travel};

use crate::{Level, between, leaps, path, scattered};

const JUMPS: Jumps = Jumps { distance: 2.0, height: 1.0, drop: 3.0 };
const WEST: [f32; 3] = [-3.0, 0.0, 0.0];

/// Two platforms 12 m wide. The western one ends at x = 0.
fn gap(width: f32, rise: f32) -> Level {
    let mut level = Level::new();
    level.block([-6.0, -8.0, -6.0], [0.0, 0.0, 6.0]);
    level.block([width, -8.0, -6.0], [width + 6.0, rise, 6.0]);
    level
}

/// Whether there is a way east over a gap, and whether there is one back.
fn ways_over(width: f32, rise: f32, jumps: Jumps) -> [bool; 2] {
    let graph = gap(width, rise).linked(jumps, &[]);
    let east = [width + 3.0, rise, 0.0];
    [path(&graph, WEST, east).is_some(), path(&graph, east, WEST).is_some()]
}

#[test]
fn the_agents_figures_decide_which_gaps_and_ledges_it_takes() {
    for (width, rise, ways) in [
        (0.5, 0.0, [true, true]),
        (2.0, 0.0, [true, true]),
        (2.3, 0.0, [false, false]),
        (0.0, 1.0, [true, true]),
        (0.0, 1.1, [false, true]),
        (0.0, -3.0, [true, false]),
        (0.0, -3.2, [false, false]),
        (1.9, -2.0, [true, false]),
        (1.0, 0.9, [true, true]),
        (1.9, 0.9, [false, true]),
    ] {
        assert_eq!(ways_over(width, rise, JUMPS), ways, "{width} wide and {rise} up");
    }
    let none = Jumps::default();
    assert_eq!(ways_over(0.0, -0.8, none), [false, false]);
    assert_eq!(ways_over(0.0, -0.8, Jumps { drop: 1.0, ..none }), [true, false]);
    assert_eq!(ways_over(0.0, -0.8, Jumps { height: 1.0, ..none }), [false, true]);
    assert_eq!(ways_over(0.5, 0.0, Jumps { distance: 0.0, ..JUMPS }), [false, false]);
}

#[test]
fn a_path_says_which_steps_are_jumps_and_drops() {
    let graph = gap(0.0, -0.9).linked(JUMPS, &[]);
    let down = path(&graph, WEST, [3.0, -0.9, 0.0]).unwrap();
    assert_eq!(leaps(&down), [Travel::Drop]);
    let step = down.points.windows(2).find(|step| step[1].link.is_some()).unwrap();
    let link = graph.links()[step[1].link.unwrap()];
    assert_eq!([step[0].position, step[1].position], [link.from.position, link.to.position]);
    assert_eq!(leaps(&path(&graph, [3.0, -0.9, 0.0], WEST).unwrap()), [Travel::Jump]);
}

#[test]
fn links_are_spaced_along_a_ledge() {
    let graph = gap(1.5, 0.0).linked(JUMPS, &[]);
    let mut places: Vec<_> = graph.links().iter().map(|link| link.from.position.z).collect();
    places.sort_by(f32::total_cmp);
    assert!(places.len() >= 4 && places.windows(2).all(|pair| (1.5..4.1).contains(&(pair[1] - pair[0]))), "{places:?}");
}

#[test]
fn no_link_passes_a_wall_a_railing_a_low_roof_or_a_blocked_volume() {
    let barriers = [
        ([0.7, -5.0, -7.0], [0.71, 9.0, 7.0]),
        ([-0.05, 0.95, -7.0], [0.0, 1.0, 7.0]),
        ([0.5, 1.5, -7.0], [0.9, 9.0, 7.0]),
    ];
    for rise in [0.0, -2.0] {
        assert!(!gap(1.5, rise).linked(JUMPS, &[]).links().is_empty());
        for (min, max) in barriers {
            let mut level = gap(1.5, rise);
            level.block(min, max);
            assert_eq!(level.linked(JUMPS, &[]).links(), [], "{min:?}");
        }
        let mut level = gap(1.5, rise);
        level.volume([0.6, -5.0, -7.0], [0.8, 9.0, 7.0], Effect::Block);
        assert_eq!(level.linked(JUMPS, &[]).links(), []);

        let mut level = gap(1.5, rise);
        for bar in -16..=16 {
            level.block([0.7, -5.0, bar as f32 * 0.4], [0.73, 9.0, bar as f32 * 0.4 + 0.03]);
        }
        assert_eq!(level.linked(JUMPS, &[]).links(), []);
    }
}

#[test]
fn a_wider_gap_needs_more_headroom_unless_the_far_side_is_lower() {
    for (width, rise, ceiling, is_linked) in [
        (1.9, 0.0, 1.85, false),
        (1.9, 0.0, 2.2, false),
        (1.9, 0.0, 2.8, true),
        (0.8, 0.0, 2.2, true),
        (1.2, -2.0, 1.85, true),
    ] {
        let mut level = gap(width, rise);
        level.block([-7.0, ceiling, -7.0], [9.0, 9.0, 7.0]);
        let way = path(&level.linked(JUMPS, &[]), WEST, [width + 3.0, rise, 0.0]);
        assert_eq!(way.is_some(), is_linked, "{width} wide and {rise} up, under {ceiling}");
    }
}

#[test]
fn a_break_in_a_railing_gets_its_link() {
    let mut level = gap(0.0, -2.0);
    level.block([-0.05, 0.0, -6.0], [0.0, 1.0, 2.0]);
    level.block([-0.05, 0.0, 3.0], [0.0, 1.0, 6.0]);
    let graph = level.linked(JUMPS, &[]);
    assert!(!graph.links().is_empty());
    assert!(graph.links().iter().all(|link| (2.2..2.8).contains(&link.from.position.z)), "{:?}", graph.links());
}

#[test]
fn a_drop_ends_on_the_first_floor_that_it_meets() {
    let mut level = Level::with_floor(6.0);
    level.block([-6.0, 2.4, -6.0], [6.0, 2.5, 6.0]);
    level.block([-2.0, 4.9, -2.0], [2.0, 5.0, 2.0]);
    let graph = level.linked(Jumps { drop: 10.0, ..JUMPS }, &[]);
    assert!(path(&graph, [0.0, 5.0, 0.0], [0.0, 2.5, 0.0]).is_some());
    assert_eq!(path(&graph, [0.0, 5.0, 0.0], [0.0, 0.0, 0.0]), None);
}

#[test]
fn there_is_no_jump_where_walking_is_as_good() {
    let mut level = Level::with_floor(6.0);
    level.block([-0.2, 0.0, -0.2], [0.2, 5.0, 0.2]);
    level.block([2.0, 0.0, 2.0], [6.0, 0.3, 6.0]);
    assert_eq!(level.linked(JUMPS, &[]).links(), []);
}

#[test]
fn a_drawn_link_goes_one_way_or_both_and_reach_follows_it() {
    let mut level = gap(30.0, 5.0);
    let east = [33.0, 5.0, 0.0];
    let ladder = DrawnLink {
        owner: 7,
        from: Vec3::new(-0.1, 0.4, 2.0),
        to: Vec3::new(31.0, 5.0, 2.0),
        two_way: false,
        cost: 1.0,
    };
    let loose = DrawnLink { owner: 3, to: Vec3::X * 15.0, ..ladder };
    let graph = level.linked(Jumps::default(), &[ladder, loose]);
    assert_eq!(graph.loose_links(), [3]);
    assert_eq!(graph.links()[0].owner, Some(7));
    assert_eq!(leaps(&path(&graph, WEST, east).unwrap()), [Travel::Link]);
    assert_eq!(path(&graph, east, WEST), None);
    let [start, end] = [WEST, east].map(|point| graph.nearest(point.into()).unwrap());
    assert!(graph.reachable_from(start).contains(end.polygon));
    let from_end = graph.reachable_from(end);
    assert!(!from_end.contains(start.polygon));
    assert_eq!(from_end.nearest(WEST.into(), graph.reach()), None);
    assert!(from_end.nearest(WEST.into(), Reach { sideways: 40.0, vertical: 9.0 }).unwrap().position.x > 30.0);

    let graph = level.linked(Jumps::default(), &[DrawnLink { two_way: true, ..ladder }]);
    assert_eq!(leaps(&path(&graph, east, WEST).unwrap()), [Travel::Link]);
}

#[test]
fn a_links_cost_decides_whether_it_is_taken() {
    let mut level = Level::with_floor(30.0);
    let mut leaps_at = |cost| {
        // It starts behind the walker, where a search that only heads for the goal would not look.
        let teleporter = DrawnLink { owner: 1, from: Vec3::X * -25.0, to: Vec3::X * 25.0, two_way: true, cost };
        leaps(&path(&level.linked(Jumps::default(), &[teleporter]), [-15.0, 0.0, 1.0], [15.0, 0.0, 1.0]).unwrap())
    };
    assert_eq!(leaps_at(0.0), [Travel::Link]);
    assert_eq!(leaps_at(0.15), [Travel::Link]);
    assert_eq!(leaps_at(0.25), []);
    assert_eq!(leaps_at(f32::NAN), []);
}

#[test]
fn links_that_are_kept_current_equal_those_found_afresh() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut level = Level::with_floor(45.0);
    let mut any_box = |half_side| scattered(&mut random, half_side, Vec3::new(6.0, 3.0, 6.0));
    for owner in 100..300 {
        level.set(owner, any_box(45.0));
    }
    let tiles = level.linked(JUMPS, &[]).mesh().tiles().len();
    assert_eq!(level.linker.tiles_searched(), tiles);
    for owner in 100..115 {
        // Some land beyond the floor, so that tiles come and go.
        level.set(100 + owner % 5, any_box(65.0));
        let graph = level.linked(JUMPS, &[]);
        assert!(graph.links().len() > 300);
        assert!(graph == Linker::default().update(&level.builder, &[], JUMPS, &[]).unwrap());
    }
    level.set(999, between([5.0, 0.0, 5.0], [7.0, 1.0, 7.0]));
    level.linked(JUMPS, &[]);
    assert_eq!(level.linker.tiles_searched(), 9);
    assert_eq!(level.walking().links(), []);
}

#[test]
fn figures_that_make_no_sense_are_refused() {
    let mut level = Level::new();
    for jumps in [Jumps { distance: -1.0, ..JUMPS }, Jumps { height: f32::NAN, ..JUMPS }, Jumps { drop: 1e9, ..JUMPS }]
    {
        let error = level.linker.update(&level.builder, &[], jumps, &[]).unwrap_err();
        assert!(error.to_string().starts_with("the agent's "), "{error}");
    }
}
