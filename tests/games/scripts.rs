use engine_core::level::{Light, LightKind, Mesh};
use glam::vec3;

use crate::common::quintet;
use crate::{LEVEL, Play, Project, assert_near};

/// "Me" runs `script`, and "Clock" runs one that moves it a metre along X at each step.
pub fn scripted(script: &str) -> (Project, Play) {
    let project = Project::new().with_walker();
    project.asset("me.rhai", 60, script);
    project.asset("clock.rhai", 61, "fn update(seconds) { this.entity.position.x += 1; }");
    project.asset("coin.level.ron", 71, fixtures::level(&[(1, r#"name: "Face", Mesh: ()"#)]));
    project.level(&[
        (1, r#"name: "Me", Script: (script: "@60"), Mesh: (model: "@90"), Animator: (graph: "@93")"#),
        (2, r#"name: "Clock", Script: (script: "@61")"#),
        (3, r#"name: "Box", Transform: (position: (0, 0, -5)), Mesh: (), Light: (), ParticleEmitter: (autoplay: false)"#),
    ]);
    let play = project.play(LEVEL);
    (project, play)
}

/// Runs statements in `start`, where `same(a, b)` fails unless they are equal.
#[track_caller]
pub fn started(statements: &str) -> (Project, Play) {
    let same = "fn same(a, b) { if a != b { throw `${a} is not ${b}`; } }";
    let (project, mut play) = scripted(&format!("fn start() {{ let me = this.entity; {statements} }}\n{same}"));
    play.run(1);
    (project, play)
}

#[test]
fn start_runs_once_and_update_at_every_step_with_input_and_time() {
    let (_project, mut play) = scripted(
        r#"const SPEED = 60;
        fn start() { this.jumps = 0; this.entity.position.y += 1; }
        fn update(seconds) {
            if pressed("jump") && held("Space") && !released("jump") { this.jumps += 1; }
            this.entity.position.z += axis("forward") * seconds * global::SPEED;
            this.entity.scale = vec3(this.jumps, time(), 1);
        }"#,
    );
    for key in ["W", "Space"] {
        play.input.set_key(key, true);
    }
    play.run(31);
    assert_near(play.position("Me"), [0.0, 1.0, 31.0]);
    assert_near(play.game.get::<engine_core::level::Transform>(play.entity("Me")).unwrap().scale, [1.0, 0.5, 1.0]);
}

#[test]
fn components_are_read_and_written_by_their_schemas() {
    let (_project, play) = started(
        r#"let box = find("Box");
        same(box.get("Light").intensity, 10.0);
        same(box.get("Light.kind"), #{ Point: #{ range: 10.0 } });
        same(me.get("Mesh.model"), "walker.gltf");
        same([me.has("Light"), me.get("Light"), me.get("Light.color"), find("Nobody")], [false, (), (), ()]);
        box.set("Light", box.get("Light"));
        box.set("ParticleEmitter", box.get("ParticleEmitter"));
        box.set("Light.kind.range", 3);
        box.set("Light", #{ color: vec3(1, 0, 0) });
        box.set("Mesh.model", "walker.gltf#mesh/Square");
        me.set("Light.kind", "Sun");
        box.remove("ParticleEmitter");
        same(find_all("Light").len(), 2);"#,
    );
    let game = &play.game;
    let [me, other] = ["Me", "Box"].map(|name| play.entity(name));
    let red = Light { kind: LightKind::Point { range: 3.0 }, color: vec3(1.0, 0.0, 0.0), ..Light::default() };
    assert_eq!((game.get(other), game.get::<Light>(me).unwrap().kind), (Some(red), LightKind::Sun));
    assert_eq!(game.get::<Mesh>(other).unwrap().model.split_part(), Some(("mesh", "Square")));
    assert_eq!((game.look(other).unwrap().triangles(), game.particles().count()), (2, 0));
}

#[test]
fn scripts_query_spawn_reparent_destroy_and_fire() {
    let (_project, play) = started(
        r#"let hit = cast_ray(vec3(0, 0, 1), vec3(0, 0, -1), 100, me);
        same([hit.entity.name, hit.distance, hit.normal.z], ["Box", 5.5, 1.0]);
        same(cast_ray(vec3(0, 0, 1), vec3(0, 0, -1), 100, ()).entity, me);
        same(cast_ray(vec3(0, 0, 1), vec3(0, 1, 0), 100, ()), ());
        same(overlap_sphere(vec3(0, 0, -4), 1, ())[0].depth, 0.5);
        same(overlap_box(vec3(0, 0, -4), vec3(2, 2, 2), ()), [hit.entity]);
        hit.entity.fire();
        let coins = [1, 2].map(|x| spawn_prefab("coin.level.ron", vec3(x, 0, 0)));
        coins[0].destroy();
        coins[1].parent = hit.entity;
        same([coins[0].alive, coins[1].children[0].name, coins[1].parent.name], [false, "Face", "Box"]);
        for child in hit.entity.children { same(child.position.x, 2.0); }"#,
    );
    assert_near(play.position("Face"), [2.0, 0.0, 0.0]);
    assert!(play.game.particles().all(|(_, particles, _)| particles.living().count() > 0));
}

#[test]
fn a_script_drives_an_animator_and_hears_its_events() {
    let (_project, mut play) = scripted(
        r#"fn update(seconds) {
            let me = this.entity;
            me.position += me.root_motion;
            me.set_parameter("speed", 2);
            if "step" in me.events { me.set_parameter("go", true); }
            if me.state == "Up" { me.position.y = 7; }
        }"#,
    );
    play.run(90);
    let at = play.position("Me");
    assert!(at.y == 7.0 && (at.z - 0.5).abs() < 0.04, "{at}");
}

#[test]
fn a_script_switches_levels_after_the_step() {
    let (_project, mut play) = started(r#"load_level("coin.level.ron"); me.position.y = 1;"#);
    play.run(2);
    assert!(play.game.find("Face").is_some() && play.game.find("Me").is_none());
}

#[test]
fn an_error_names_its_file_and_line_and_stops_only_its_script() {
    for (statement, words) in [
        ("loop {}", "steps"),
        ("try { loop {} } catch { }", "steps"),
        ("faulty()", "recursion"),
        (r#"let text = "ab"; loop { text += text; }"#, "too large"),
        ("let list = [0]; loop { list += list; }", "too large"),
        ("1 / (this.len() - 1)", "zero"),
        (r#"throw "out of coins""#, "out of coins"),
        (r#"held("jmup")"#, "`jmup`"),
        (r#"this.entity.get("Lihgt")"#, "`Lihgt`"),
        (r#"find_all("Lihgt")"#, "`Lihgt`"),
        (r#"this.entity.set("Light.glow", 1)"#, "`Light.glow`"),
        (r#"this.entity.set("Light.intensity", "high")"#, "number"),
        (r#"this.entity.set_parameter("fly", 1)"#, "`fly`"),
        ("this.entity.position.x = 0.0 / 0.0", "finite"),
        (r#"let box = find("Box"); box.destroy(); box.position"#, "gone"),
        ("this.entity.parent = this.entity", "cycle"),
        (r#"spawn_prefab("me.rhai", vec3(0, 0, 0))"#, "not a level"),
        (r#"load_level("me.rhai")"#, "no level"),
        (r#"load_level("../other.level.ron")"#, "no level"),
        (r#"open_file("project.ron")"#, "open_file"),
        ("sleep(100)", "cannot sleep"),
    ] {
        let (_project, mut play) =
            scripted(&format!("fn update(seconds) {{\n this.faulty()\n}}\nfn faulty() {{\n {statement}\n}}"));
        let errors = play.step();
        assert!(errors.len() == 1 && errors[0].path.ends_with("me.rhai"), "{statement}: {errors:?}");
        assert!(errors[0].line == Some(5) && errors[0].message.contains(words), "{statement}: {errors:?}");
        play.run(2);
        assert_eq!(play.scripts.problems().collect::<Vec<_>>(), [&errors[0]]);
        assert_near(play.position("Clock"), [3.0, 0.0, 0.0]);
    }
}

#[test]
fn check_compiles_scripts_and_runs_none() {
    for (script, words) in [
        ("fn start() {\n let = 3;\n}", "variable"),
        ("fn start() {\n sped + 1\n}", "sped"),
        ("\nfn update() {}", "update(seconds)"),
        ("\nimport \"clock\" as other;", "import"),
        ("\neval(\"1\");", "eval"),
    ] {
        let (project, mut play) = scripted(script);
        let ran = quintet(project.root(), &["check", "--json"]);
        let found: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        let found = found.as_array().unwrap().iter().find(|it| it["path"] == "me.rhai").expect(script);
        assert!(ran.status == 1 && found["line"] == 2 && found["message"].as_str().unwrap().contains(words), "{found}");
        assert_eq!(play.step().iter().map(|it| it.line).collect::<Vec<_>>(), [Some(2)]);
        play.run(1);
    }
    let project = Project::new();
    project.asset("endless.rhai", 60, "loop {}");
    assert_eq!(quintet(project.root(), &["check", "--json"]).json(), serde_json::json!([]));
}
