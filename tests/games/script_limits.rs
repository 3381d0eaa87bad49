//! What scripts may hold and do, and what ends them.

use engine_core::work;

use crate::scripts::{scripted, started};
use crate::{LEVEL, Project, assert_near};

#[test]
fn arrays_and_maps_grow_far_beyond_what_games_need() {
    // Copying or counting the whole at each step would run into the limit on time.
    started("this.all = []; for number in 0..40000 { this.all.push(number); } same(this.all.len(), 40000);");
    started("let all = []; for x in 0..20000 { all.push(#{ x: x, y: 0, z: 0, w: 0 }); } same(all[19999].x, 19999);");
}

#[test]
fn the_language_means_what_it_does_without_the_guard() {
    started(
        r#"same({ let a = 1; a + 1 }, 2);
        same({ 3; }, 3);
        same({}, ());
        same(switch 2 { 1 => { "one" } 2 if true => { let m = #{ a: {4} }; m.a } _ => 0 }, 4);
        switch 1 {}
        same(`é;{${ let b = "{;"; b + `${1}` }}`, "é;{{;1}"); /* ; { */ // {;
        same(['{', ';'].len(), 2);
        let total = 0;
        let add = |n| { total += n; total };
        do { add.call(2); } while total < 5;
        same(loop { break total; }, 6);
        try { throw 7; } catch (thrown) { same(thrown, 7); }
        same([1, 2].map(|item, index| item * 10 + index), [10, 21]);
        same([1, 2].map(|| this + 1), [2, 3]);
        let list = [1]; list.pad(3, 0); list.pad(-1, 9); same(list, [1, 0, 0]);
        let text = "é"; text.pad(4, "ab"); text.pad(5, '.'); text.pad(9, ""); same(text, "éaba.");
        text.replace("a", "xy"); text.replace('.', "!"); same(text, "éxybxy!");
        let bytes = blob(1, 7); bytes.pad(2, 8); same(bytes.to_array(), [7, 8]);"#,
    );
}

#[test]
fn a_script_that_eats_memory_is_stopped_at_its_line() {
    for (statement, words) in [
        ("this.a = [megabyte()]; loop { this.a += this.a; }", "too large"),
        ("let a = [megabyte()]; let grow = || { a += a + []; }; loop { grow.call(); }", "too large"),
        ("let rows = []; loop { rows.push(megabyte()); }", "too large"),
        ("let a = []; a.pad(1000, 0); a.map(|item| megabyte())", "too large"),
        ("let a = []; a.pad(1 << 40, 0)", "too large"),
        ("let a = []; a.pad(1000, megabyte())", "too large"),
        (r#"let a = ""; a.pad(1 << 40, "x")"#, "too large"),
        (r#"let a = ""; a.pad(1 << 20, 'x'); let b = a; a.replace("x", b)"#, "too large"),
        ("blob(1 << 40)", "too large"),
        ("let a = []; loop { a = [take(a)]; }", "nested"),
        ("loop { try { let a = [megabyte()]; loop { a += a; } } catch { } }", "too large"),
    ] {
        let script =
            format!("fn update(seconds) {{\n let ready = 1;\n {statement} }} fn megabyte() {{ blob(1 << 20, 1) }}");
        let (_project, mut play) = scripted(&script);
        let errors = play.step();
        assert!(errors.len() == 1 && errors[0].path.ends_with("me.rhai"), "{statement}: {errors:?}");
        assert!(errors[0].line == Some(3) && errors[0].message.contains(words), "{statement}: {errors:?}");
        play.run(1);
        assert_near(play.position("Clock"), [2.0, 0.0, 0.0]);
    }
}

#[test]
fn memory_is_limited_over_all_steps_and_entities() {
    let project = Project::new();
    project.asset(
        "hoard.rhai",
        60,
        "fn start() { this.a = []; }\nfn update(seconds) { this.a.push(blob(1 << 20, 1)); }",
    );
    project.level(&(1..=10).map(|number| (number, r#"Script: (script: "@60")"#)).collect::<Vec<_>>());
    let mut play = project.play(LEVEL);
    play.run(20);
    let error = (0..40).find_map(|_| play.step().pop()).unwrap();
    assert!(error.line == Some(2) && error.message.contains("256 MiB"), "{error}");
}

#[test]
fn a_loop_of_costly_calls_ends_in_an_error_at_its_line() {
    for statement in [
        r#"loop { spawn_prefab("coin.level.ron", vec3(0, 0, 0)); }"#,
        "let a = []; a.pad(50000, 0); loop { a.index_of(1); }",
    ] {
        let (_project, mut play) = scripted(&format!("fn update(seconds) {{\n let ready = 1;\n {statement}\n}}"));
        let errors = play.step();
        assert!(errors.len() == 1 && errors[0].path.ends_with("me.rhai"), "{statement}: {errors:?}");
        assert!(errors[0].line == Some(3) && errors[0].message.contains("in one frame"), "{statement}: {errors:?}");
        assert!(play.game.document().len() < 100_010);
        play.run(1);
    }
}

#[test]
fn spawning_animated_prefabs_costs_in_proportion() {
    let cost = |count: usize| {
        let script =
            format!(r#"fn start() {{ for x in 0..{count} {{ spawn_prefab("actor.level.ron", vec3(x, 0, 0)); }} }}"#);
        let project = Project::new().with_walker();
        project.asset("spawn.rhai", 60, script);
        project.asset(
            "actor.level.ron",
            71,
            fixtures::level(&[(1, r#"Mesh: (model: "@90"), Animator: (graph: "@93")"#)]),
        );
        project.level(&[(1, r#"Script: (script: "@60")"#)]);
        let mut play = project.play(LEVEL);
        let before = work::done();
        play.run(1);
        let cost = work::done() - before;
        let actors: Vec<_> = play.game.having("Animator").collect();
        assert_eq!(actors.into_iter().filter(|actor| play.game.animator(*actor).is_some()).count(), count);
        cost
    };
    assert!(cost(1000) <= cost(100) * 11);
}

#[test]
fn the_top_level_runs_once_for_each_file_and_level() {
    let project = Project::new();
    let script = r#"const COUNTER = find("Counter");
        let counter = COUNTER;
        counter.position.x += 1;
        fn step() { let counter = global::COUNTER; [1].for_each(|| counter.position.y += global::COUNTER.scale.y); }
        fn update(seconds) { step(); }"#;
    project.asset("count.rhai", 60, script);
    project.level(&[(1, r#"name: "Counter", Script: (script: "@60")"#), (2, r#"Script: (script: "@60")"#)]);
    let mut play = project.play(LEVEL);
    for _ in 0..2 {
        play.run(5);
        assert_near(play.position("Counter"), [1.0, 10.0, 0.0]);
        play.game.load_level(LEVEL).unwrap();
    }
}

#[test]
fn a_top_level_that_fails_is_told_once_and_stops_its_file() {
    let (_project, mut play) = scripted("const A = 1;\nloop {}\nfn update(seconds) { this.entity.position.x += 1; }");
    let errors = play.step();
    assert!(errors.len() == 1 && errors[0].line == Some(2), "{errors:?}");
    play.run(2);
    assert_eq!(play.scripts.problems().collect::<Vec<_>>(), [&errors[0]]);
    assert_near(play.position("Me"), [0.0; 3]);
}
