//! The demo level.

use engine_core::assets::Catalog;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Camera, Light, LightKind, Transform};
use glam::{Vec3, vec3};

use crate::builder::{Builder, turned};
use crate::gameplay::{self, Walker};

/// The terrace's height above the meadow, which lies just over the editor's grid.
const TERRACE: f32 = 2.2;
const BAYS: [f32; 5] = [-8.0, -4.0, 0.0, 4.0, 8.0];

impl Builder<'_> {
    /// A wall with an arcade before it, running along X.
    fn wing(&mut self, bays: &[f32], door: f32) {
        for &x in bays {
            self.place(if x == door { "wall_door" } else { "wall" }, x, -10.0, 0.0);
            for title in ["arch", "roof"] {
                self.place(title, x, -6.0, 0.0);
            }
            self.place("column", x + 2.0_f32.copysign(door), -6.0, 0.0);
        }
    }

    fn lamp(&mut self, x: f32, z: f32) {
        let light = Light {
            kind: LightKind::Point { range: 4.5 },
            color: vec3(1.0, 0.55, 0.2),
            intensity: 7.0,
            shadows: false,
            ..Light::default()
        };
        let post = self.place("lamp_post", x, z, 0.0);
        self.under(post, |level| {
            level.add("Flame", Transform::at(Vec3::Y * 2.4), Record::default().with_component(&light));
        });
    }

    fn hero(&mut self, camera: RecordId) {
        let hero = self.place("hero", 4.0, 13.7, 180.0);
        self.set_component(hero, &level::Animator { graph: self.asset(crate::locomotion::GRAPH) });
        self.set_component(hero, &level::Character::default());
        self.set_component(hero, &Walker { camera, hint: self.asset(gameplay::HINT), ..Walker::default() });
        self.set_component(hero, &level::Script { script: self.asset(gameplay::WALKER) });
        self.set_component(hero, &gameplay::dust());
        self.under(hero, |level| {
            let pot = level
                .model("flower_pot", Transform { scale: Vec3::splat(0.3), ..Transform::at(vec3(0.04, -0.24, 0.08)) });
            let held = level::Attachment { joint: engine_core::animation::components::Joint("left_hand".into()) };
            level.set_component(pot, &held);
        });
    }

    fn sign(&mut self) {
        let board = self.place("signboard", -0.5, 8.6, 25.0);
        for (name, words, font, size, height) in [
            ("Title", "Quintet", crate::fonts::PAINTED, 0.5, 1.5),
            ("Greeting", "Welcome to the courtyard", crate::fonts::BAKED, 0.16, 1.1),
        ] {
            let text = level::Text {
                text: words.into(),
                font: self.catalog.at(font).expect("a generated font").id.into(),
                size,
                ..Default::default()
            };
            self.under(board, |level| {
                level.add(name, Transform::at(vec3(0.0, height, 0.04)), Record::default().with_component(&text));
            });
        }
    }

    fn terrace(&mut self) {
        for x in BAYS {
            for z in BAYS {
                self.place("floor", x, z, if (x + z) % 8.0 == 0.0 { 0.0 } else { 180.0 });
            }
        }
        for along in BAYS {
            for (x, z, degrees) in
                [(along, 10.0, 0.0), (10.0, along, 90.0), (along, -10.0, 180.0), (-10.0, along, -90.0)]
            {
                self.place("terrace_wall", x, z, degrees);
            }
        }
        for (x, z) in [(10.0, 10.0), (-10.0, 10.0), (10.0, -10.0)] {
            self.model("pier", Transform { scale: vec3(1.7, 1.05, 1.7), ..Transform::at(vec3(x, -1.2, z)) });
        }
        self.place("steps", 4.0, 10.0, 0.0);
    }

    fn balustrades(&mut self) {
        for along in BAYS {
            self.place("balustrade", 10.0, along, 90.0);
            if along != 4.0 {
                self.place("balustrade", along, 10.0, 0.0);
            }
        }
        for (x, z) in [(10.0, 10.0), (6.0, 10.0), (2.0, 10.0), (-2.0, 10.0), (10.0, 6.0), (10.0, 2.0), (10.0, -2.0)] {
            self.place("pier", x, z, 0.0);
        }
        for (x, z) in [(-2.0, 10.0), (10.0, 2.0), (10.0, 10.0)] {
            self.model("flower_pot", Transform::at(vec3(x, 1.24, z)));
        }
    }

    fn garden(&mut self) {
        self.place("fountain", 2.0, 2.0, 0.0);
        for (x, z, degrees) in [(-2.75, -2.75, 0.0), (7.0, -2.75, 90.0), (-2.75, 7.0, 180.0)] {
            let bed = self.place("garden_bed", x, z, degrees);
            self.under(bed, |level| {
                level.model("orange_tree", Transform::at(Vec3::Y * 0.2));
            });
        }
        for (x, z, degrees) in [(2.0, -2.75, 0.0), (-2.75, 2.0, 90.0), (8.75, 4.0, -90.0)] {
            self.place("bench", x, z, degrees);
        }
        for (x, z) in [(0.0, -5.0), (4.0, -5.0), (-5.0, 0.0), (-5.0, 4.0), (9.0, 2.0)] {
            self.place("flower_pot", x, z, x * 20.0);
        }
    }

    fn torches(&mut self) {
        for (x, z) in [(2.7, -9.5), (5.3, -9.5), (-9.5, 2.7), (-9.5, 5.3)] {
            self.instance(gameplay::TORCH, Transform::at(vec3(x, 1.5, z)), &[]);
        }
        let gradient = "[(color: (0.3, 0.6, 1.0, 1.0)), (at: 1.0, color: (0.0, 0.1, 1.0, 0.0))]";
        let blue_flame =
            [["Flame", "Light.color", "(0.3, 0.6, 1.0)"], ["Flame", "ParticleEmitter.color_over_life", gradient]];
        self.instance(gameplay::TORCH, Transform::at(vec3(10.0, 1.2, 6.0)), &blue_flame);
    }

    fn lamps(&mut self) {
        for (x, z) in [(-0.75, -0.75), (5.0, -0.75), (-0.75, 5.0)] {
            self.lamp(x, z);
        }
    }

    fn stores(&mut self) {
        self.place("crate", 8.5, 8.5, 10.0);
        self.place("crate", 7.5, 8.75, -15.0);
        self.place("barrel", 8.75, 7.4, 0.0);
        self.place("barrel", 8.5, -7.0, 0.0);
        self.model("crate", turned(vec3(8.1, 0.81, 8.6), 35.0));
    }

    fn tower(&mut self) {
        self.place("tower", 0.0, 0.0, 0.0);
        self.model("banner", turned(vec3(1.4, 9.6, 2.35), 0.0));
        self.model("banner", turned(vec3(2.35, 9.6, 1.4), 90.0));
    }

    fn grounds(&mut self) {
        self.place("meadow", 0.0, 0.0, 0.0);
        for (x, z, size) in [
            (12.5, -9.0, 1.2),
            (12.75, -6.25, 0.95),
            (-9.0, 12.5, 1.15),
            (-6.5, 12.75, 0.85),
            (-2.0, -12.5, 1.8),
            (1.0, -12.75, 1.65),
        ] {
            self.model("cypress", Transform { scale: Vec3::splat(size), ..turned(vec3(x, 0.0, z), x * 30.0) });
        }
        for (x, z) in [(11.5, 7.5), (11.75, 0.5), (11.5, -1.25), (7.75, 11.5), (0.25, 11.5), (-3.5, 11.75)] {
            self.place("bush", x, z, z * 40.0);
        }
    }
}

pub fn level(catalog: &Catalog) -> Document {
    let mut level = Builder::new(catalog);
    let sun = Light { kind: LightKind::Sun, color: vec3(1.0, 0.84, 0.62), intensity: 3.4, ..Light::default() };
    let aimed = |position, pitch, yaw| Transform { rotation: vec3(pitch, yaw, 0.0), ..Transform::at(position) };
    level.add("Sun", aimed(vec3(0.0, 14.0, 8.0), -36.0, -12.0), Record::default().with_component(&sun));
    let camera = level.add(
        "Camera",
        aimed(vec3(8.5, TERRACE + 2.2, 8.0), 0.0, 48.0),
        Record::default().with_component(&Camera::default()),
    );
    let raised = |degrees| turned(Vec3::Y * TERRACE, degrees);
    level.group("People", Transform::at(Vec3::Y), |level| level.hero(camera));
    level.instance(gameplay::GATE, Transform::at(vec3(4.0, TERRACE, 10.0)), &[["Left leaf", "Door.speed", "150.0"]]);
    level.group("Torches", raised(0.0), Builder::torches);
    level.group("Signs", raised(0.0), Builder::sign);
    level.group("Garden", raised(0.0), Builder::garden);
    level.group("Lamps", raised(0.0), Builder::lamps);
    level.group("Stores", raised(0.0), Builder::stores);
    level.group("Tower", turned(vec3(-8.0, TERRACE, -8.0), 0.0), Builder::tower);
    level.group("North wing", raised(0.0), |level| level.wing(&BAYS[1..], 4.0));
    level.group("West wing", raised(90.0), |level| level.wing(&BAYS[..4], -4.0));
    level.group("Balustrades", raised(0.0), Builder::balustrades);
    level.group("Terrace", raised(0.0), Builder::terrace);
    level.group("Grounds", Transform::at(Vec3::Y), Builder::grounds);
    level.document
}
