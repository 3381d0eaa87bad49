//! The player's own session, without its window.

mod demo;
mod gamepads;
mod moving;
mod starting;

use std::time::{Duration, Instant};

use engine_core::level::Transform;
use engine_core::runtime::Entity;
use glam::{Vec2, Vec3};
use player::{Arguments, Session, Viewpoint};

use crate::{LEVEL, Project, STEP};

/// 20 m square, with its top at the origin.
const FLOOR: (u32, &str) = (1, r#"name: "Floor", Transform: (position: (0, -1, 0)), Blockout: (size: (20, 1, 20))"#);
const START: (u32, &str) = (2, r#"name: "Start", order: "a", PlayerStart: ()"#);

struct Walk {
    session: Session,
    project: Project,
}

fn viewpoint(text: &str) -> Option<Viewpoint> {
    Some(Viewpoint::parse(text).unwrap())
}

/// A project that binds no keys.
fn project_with(records: &[(u32, &str)]) -> Project {
    let project = Project::new();
    fixtures::write(project.root(), "project.ron", r#"(player: "Hero")"#);
    project.level(records);
    project
}

#[track_caller]
fn assert_at(found: Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 0.05), "{found} is not {wanted:?}");
}

impl Walk {
    fn open(project: Project, level: &str, arguments: Arguments) -> Self {
        let session = Session::start(Arguments { level: project.root().join(level), ..arguments }).unwrap();
        let mut walk = Self { session, project };
        walk.run(3);
        walk
    }

    fn with(records: &[(u32, &str)], arguments: Arguments) -> Self {
        Self::open(project_with(records), LEVEL, arguments)
    }

    fn of(records: &[(u32, &str)]) -> Self {
        Self::with(records, Arguments::default())
    }

    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.session.advance(STEP);
        }
    }

    fn hold(&mut self, keys: &[&str], steps: usize) -> Vec3 {
        for key in keys {
            self.session.input.set_key(key, true);
        }
        self.run(steps);
        self.session.input.release_all();
        self.feet()
    }

    fn tap(&mut self, key: &str) {
        self.hold(&[key], 1);
    }

    #[track_caller]
    fn entity(&self, name: &str) -> Entity {
        self.session.game.find(name).expect(name)
    }

    #[track_caller]
    fn position(&self, name: &str) -> Vec3 {
        self.session.game.position(self.entity(name)).unwrap()
    }

    #[track_caller]
    fn feet(&self) -> Vec3 {
        self.position("Walker")
    }

    fn has_walker(&self) -> bool {
        self.session.game.find("Walker").is_some()
    }

    fn yaw(&self, name: &str) -> f32 {
        self.session.game.get::<Transform>(self.entity(name)).unwrap().rotation.y
    }

    fn camera(&self) -> Vec3 {
        self.session.camera_view(Vec2::new(16.0, 9.0)).position
    }

    /// Plays on until a saved file has been taken in.
    #[track_caller]
    fn run_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_so(self) {
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.run(1);
        }
    }

    /// Steers with the mouse and holds W, as a person would. Each point must be reached at its height, on the ground.
    #[track_caller]
    fn walk_through(&mut self, name: &str, yaw_of_forward: f32, route: &[[f32; 3]]) {
        self.session.input.set_key("W", true);
        for point in route.iter().copied().map(Vec3::from) {
            for _ in 0..1200 {
                let way = (point - self.position(name)).with_y(0.0);
                if way.length() < 0.15 {
                    break;
                }
                let wanted = (-way.x).atan2(-way.z).to_degrees() + yaw_of_forward;
                self.session.input.add_motion("MouseX", (self.yaw(name) - wanted) / 0.15);
                self.run(1);
            }
            let reached = self.position(name);
            assert!(reached.distance(point) < 0.2, "{name} got to {reached}, and not to {point}");
            assert!(self.session.game.ground(self.entity(name)).is_some(), "{name} is in the air at {reached}");
        }
        self.session.input.release_all();
    }
}
