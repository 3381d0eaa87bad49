//! Which way an entity faces. In a map it faces +X before it is turned, and in a level −Z.

use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::{Keys, spaced};
use crate::maps::space::{y_up, z_up};

const UP: f64 = -1.0;
const DOWN: f64 = -2.0;
const FACING_KEYS: [&str; 4] = ["angle", "angles", "mangle", "pitch"];
/// The yaw, pitch and roll that an import gave the entity.
const NOTE: &str = "_quintet_facing";

/// In degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angles {
    /// Upward.
    pub pitch: f64,
    /// Anticlockwise from the map's +X.
    pub yaw: f64,
    pub roll: f64,
}

impl Angles {
    pub const DOWN: Self = Self { pitch: -90.0, yaw: 0.0, roll: 0.0 };

    /// From `angles`, `mangle` or `angle`.
    pub fn of(keys: &Keys) -> Self {
        if keys.class().starts_with("light") {
            if let Some(mangle) = keys.vector("mangle") {
                return Self::of_light(mangle);
            }
            // Half-Life's lights count their pitch upward, in a key of its own.
            if let Some(pitch) = keys.number("pitch").filter(|pitch| *pitch != 0.0) {
                let yaw = keys.vector("angles").map(|angles| angles.y).or(keys.number("angle"));
                return Self { pitch, yaw: yaw.unwrap_or_default(), roll: 0.0 };
            }
        }
        let yaw = keys.number("angle").unwrap_or_default();
        match keys.vector("angles").or(keys.vector("mangle")) {
            Some(angles) => Self { pitch: -angles.x, yaw: angles.y, roll: angles.z },
            None if yaw == UP => Self { pitch: 90.0, ..Self::default() },
            None if yaw == DOWN => Self::DOWN,
            None => Self { yaw, ..Self::default() },
        }
    }

    /// A light's `mangle` gives its yaw first.
    pub fn of_light(mangle: DVec3) -> Self {
        Self { pitch: mangle.y, yaw: mangle.x, roll: mangle.z }
    }

    /// Facing a map's direction.
    pub fn towards(direction: DVec3) -> Self {
        let pitch = direction.z.atan2(direction.truncate().length()).to_degrees();
        Self { pitch, yaw: direction.y.atan2(direction.x).to_degrees(), roll: 0.0 }
    }

    /// Of an entity with these axes in the level. They may be scaled or mirrored.
    pub fn of_axes(axes: DMat3) -> Self {
        let back = axes.z_axis.normalize_or(DVec3::Z);
        let up = axes.y_axis.reject_from_normalized(back).normalize_or(back.any_orthonormal_vector());
        let (y, x, z) = DMat3::from_cols(up.cross(back), up, back).to_euler(EulerRot::YXZ);
        Self { pitch: x.to_degrees(), yaw: y.to_degrees() + 90.0, roll: -z.to_degrees() }
    }

    /// As a `Transform` has it.
    pub fn rotation(self) -> DVec3 {
        DVec3::new(self.pitch, self.yaw - 90.0, -self.roll).map(|degrees| degrees % 360.0 + 0.0)
    }

    pub fn orientation(self) -> DQuat {
        let radians = self.rotation().map(f64::to_radians);
        DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
    }

    /// Whether both face alike, but for rounding.
    pub fn matches(self, other: Self) -> bool {
        self.orientation().dot(other.orientation()).abs() > 1.0 - 1e-8
    }

    /// As a light's `mangle`.
    pub fn mangle(self) -> String {
        spaced([self.rounded_yaw(), self.pitch, self.roll], 2)
    }

    fn rounded_yaw(self) -> f64 {
        ((self.yaw * 100.0).round() / 100.0).rem_euclid(360.0)
    }

    /// Notes that an imported entity faces this way.
    pub fn note(self, keys: &mut Keys) {
        if self != Self::default() || has_facing(keys) {
            keys.set(NOTE, spaced([self.yaw, self.pitch, self.roll], 6));
        }
    }

    pub fn noted(keys: &Keys) -> Option<Self> {
        keys.vector(NOTE).map(Self::of_light)
    }

    /// Whether an entity that faces this way has been turned from what its keys say. If not, it is they that were edited.
    pub fn overrules(self, keys: &Keys) -> bool {
        let is_unturned = match Self::noted(keys) {
            Some(noted) => self.matches(noted),
            // It was imported with no angle, or made here.
            None => has_facing(keys) && (self.matches(Self::default()) || self.matches(Self::of_axes(DMat3::IDENTITY))),
        };
        !is_unturned && !self.matches(Self::of(keys))
    }

    /// Writes itself in the key that the entity uses, if it has been turned.
    pub fn write(self, keys: &mut Keys) {
        if !self.overrules(keys) {
            return;
        }
        let is_light = keys.class().starts_with("light");
        let yaw = self.rounded_yaw();
        if is_light && keys.get("mangle").is_some() {
            keys.set("mangle", self.mangle());
        } else if is_light && keys.get("pitch").is_some() {
            keys.set("pitch", spaced([self.pitch], 2));
            keys.set("angles", spaced([0.0, yaw, 0.0], 2));
        } else {
            let is_level = self.matches(Self { yaw, ..Self::default() });
            match ["angles", "mangle"].into_iter().find(|key| keys.vector(key).is_some()) {
                None if is_level => keys.set("angle", spaced([yaw], 2)),
                key => keys.set(key.unwrap_or("angles"), spaced([-self.pitch, yaw, self.roll], 2)),
            }
        }
    }
}

fn has_facing(keys: &Keys) -> bool {
    FACING_KEYS.iter().any(|key| keys.get(key).is_some())
}

/// A brush entity's angle is the way that it moves or pushes, which turns with its brushes. `axes` are its own in the level.
pub fn turn_direction(axes: DMat3, keys: &mut Keys) {
    let always_moves = matches!(keys.class(), "func_door" | "func_door_secret" | "func_button");
    // To a trigger, 0 is no direction at all.
    let is_trigger = keys.class().starts_with("trigger");
    let turned = |yaw: f64| {
        let old = DVec3::new(yaw.to_radians().cos(), yaw.to_radians().sin(), 0.0);
        let new = z_up(axes * y_up(old)).with_z(0.0).try_normalize()?;
        (!new.abs_diff_eq(old, 1e-4)).then(|| Angles::towards(new).rounded_yaw())
    };
    if always_moves && let Some(angles) = keys.vector("angles") {
        if let Some(yaw) = turned(angles.y) {
            keys.set("angles", spaced(angles.with_y(yaw).to_array(), 2));
        }
        return;
    }
    let Some(old) = keys.number("angle").or(always_moves.then_some(0.0)) else { return };
    if old == UP || old == DOWN || (is_trigger && old == 0.0) {
        return;
    }
    if let Some(yaw) = turned(old) {
        keys.set("angle", spaced([if is_trigger && yaw == 0.0 { 360.0 } else { yaw }], 2));
    }
}
