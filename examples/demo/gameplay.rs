//! The demo's own components, and the prefabs that use them. Its scripts are kept in `assets/scripts`.

use engine_core::assets::{AssetRef, Catalog};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{
    Blending, ColorStop, Curve, Facing, Gradient, Light, LightKind, ParticleEmitter, Script, Text, Transform,
};
use engine_core::{Diagnostic, Reflect, declared};
use glam::{Vec3, vec2, vec3, vec4};

use crate::builder::{Builder, turned};

pub const TORCH: &str = "prefabs/torch.level.ron";
pub const GATE: &str = "prefabs/gate.level.ron";
pub const HINT: &str = "prefabs/hint.level.ron";
pub const WALKER: &str = "scripts/walker.rhai";
const DOOR: &str = "scripts/door.rhai";
const GUARD: &str = "scripts/guard.rhai";

/// Swings open while someone is in its trigger.
#[derive(Reflect)]
#[reflect(icon = "door", tint = "#ffb454")]
struct Door {
    #[reflect(record = "Trigger", draw = Arrow)]
    trigger: RecordId,
    /// How far it turns about Y.
    #[reflect(range = -180.0..=180.0, unit = "°")]
    swing: f32,
    #[reflect(range = 0.0.., step = 1.0, unit = "°/s")]
    speed: f32,
}

/// A space that notices who is in it.
#[derive(Reflect)]
#[reflect(icon = "bounding-box", tint = "#6ee7b7")]
struct Trigger {
    #[reflect(range = 0.0.., draw = Box)]
    size: Vec3,
}

/// A character that the keys, the mouse or a gamepad move.
#[derive(Reflect)]
#[reflect(icon = "game-controller", tint = "#7cc4ff")]
pub struct Walker {
    /// It is kept behind the character.
    #[reflect(record = "Camera")]
    pub camera: RecordId,
    #[reflect(range = 0.0..=5.0, unit = "m")]
    pub jump_height: f32,
    /// A prefab that is shown for the first seconds of play.
    #[reflect(asset = Level)]
    pub hint: AssetRef,
}

/// The round that a guard walks, by the navigation mesh.
#[derive(Reflect)]
#[reflect(icon = "path", tint = "#f0a5ff")]
struct Patrol {
    /// After the last, he goes to the first again.
    #[reflect(draw = Path)]
    stops: Vec<Vec3>,
    #[reflect(range = 0.0..=4.0, unit = "m/s")]
    speed: f32,
    /// How long he waits at each stop.
    #[reflect(range = 0.0.., step = 0.02, unit = "s")]
    pause: f32,
}

impl Default for Patrol {
    fn default() -> Self {
        Self { stops: Vec::new(), speed: 1.5, pause: 1.5 }
    }
}

impl Default for Door {
    fn default() -> Self {
        Self { trigger: RecordId::default(), swing: 90.0, speed: 120.0 }
    }
}

impl Default for Trigger {
    fn default() -> Self {
        Self { size: Vec3::splat(2.0) }
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self { camera: RecordId::default(), jump_height: 0.66, hint: AssetRef::default() }
    }
}

impl Component for Door {
    const NAME: &'static str = "Door";
}

impl Component for Trigger {
    const NAME: &'static str = "Trigger";
}

impl Component for Walker {
    const NAME: &'static str = "Walker";
}

fn torch(catalog: &Catalog) -> Document {
    let mut level = Builder::new(catalog);
    let stops = [(0.0, vec4(1.0, 0.6, 0.15, 1.0)), (0.4, vec4(1.0, 0.22, 0.02, 0.8)), (1.0, vec4(0.4, 0.02, 0.0, 0.0))];
    let fire = ParticleEmitter {
        max_count: 40,
        interval: 0.02,
        lifetime: 0.55,
        lifetime_spread: 0.2,
        position_spread: vec3(0.05, 0.0, 0.05),
        velocity: Vec3::Y * 0.4,
        velocity_spread: Vec3::splat(0.1),
        acceleration: Vec3::Y * 1.2,
        size: 0.28,
        size_spread: 0.06,
        size_over_life: Curve(vec![vec2(0.0, 0.7), vec2(0.25, 1.0), vec2(1.0, 0.2)]),
        color_over_life: Gradient(stops.map(|(at, color)| ColorStop { at, color }).into()),
        blending: Blending::Additive,
        ..ParticleEmitter::default()
    };
    let light = Light {
        kind: LightKind::Point { range: 3.5 },
        color: vec3(1.0, 0.5, 0.15),
        intensity: 3.0,
        shadows: false,
        ..Light::default()
    };
    level.place("torch", 0.0, 0.0, 0.0);
    level.add("Flame", Transform::at(Vec3::Y * 0.68), Record::default().with_component(&light).with_component(&fire));
    level.document
}

fn gate(catalog: &Catalog) -> Document {
    let mut level = Builder::new(catalog);
    let trigger = level.add(
        "Trigger",
        Transform::at(Vec3::Y),
        Record::default().with_component(&Trigger { size: vec3(3.4, 4.0, 5.0) }),
    );
    for (name, side, shut) in [("Left leaf", -1.0, 0.0), ("Right leaf", 1.0, 180.0)] {
        let leaf = level.named_model(name, "gate_leaf", turned(Vec3::X * side * 1.68, shut));
        level.set_component(leaf, &Door { trigger, swing: side * -90.0, ..Door::default() });
        level.set_component(leaf, &Script { script: level.asset(DOOR) });
        level.instance(TORCH, Transform::at(vec3(side * 2.0, 1.2, 0.0)), &[["Flame", "Light.intensity", "5.0"]]);
    }
    level.document
}

fn hint(catalog: &Catalog) -> Document {
    let mut level = Builder::new(catalog);
    let text = Text {
        text: "Click to look around. WASD walks, Shift runs, Space jumps, E waves.".into(),
        font: level.asset(crate::fonts::BAKED),
        size: 0.42,
        facing: Facing::Screen { anchor: vec2(0.5, 0.95) },
        ..Text::default()
    };
    level.add("Keys", Transform::default(), Record::default().with_component(&text));
    level.document
}

/// One puff, for the walker's script to fire.
pub fn dust() -> ParticleEmitter {
    let stops = [(0.0, 0.5), (1.0, 0.0)].map(|(at, alpha)| ColorStop { at, color: vec4(0.8, 0.7, 0.55, alpha) });
    ParticleEmitter {
        looping: false,
        autoplay: false,
        max_count: 10,
        interval: 0.0,
        lifetime: 0.35,
        position: Vec3::Y * 0.08,
        position_spread: vec3(0.15, 0.0, 0.15),
        velocity: Vec3::Y * 0.4,
        velocity_spread: vec3(0.7, 0.2, 0.7),
        size_over_life: Curve(vec![vec2(0.0, 0.8), vec2(1.0, 2.0)]),
        color_over_life: Gradient(stops.into()),
        ..ParticleEmitter::default()
    }
}

pub fn write_all(catalog: &mut Catalog) -> Result<(), Diagnostic> {
    let components = declared::document(&[Door::schema(), Trigger::schema(), Walker::schema(), Patrol::schema()]);
    crate::save(catalog, "game.components.ron", components)?;
    crate::write(catalog, DOOR, include_bytes!("../../assets/scripts/door.rhai"))?;
    crate::write(catalog, WALKER, include_bytes!("../../assets/scripts/walker.rhai"))?;
    crate::write(catalog, GUARD, include_bytes!("../../assets/scripts/guard.rhai"))?;
    let torch = torch(catalog);
    crate::save(catalog, TORCH, torch)?;
    let gate = gate(catalog);
    crate::save(catalog, GATE, gate)?;
    let hint = hint(catalog);
    crate::save(catalog, HINT, hint)
}
