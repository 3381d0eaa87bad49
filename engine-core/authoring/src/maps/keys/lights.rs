//! Between the keys of a map's lights and `Light`s.
//!
//! A compiler's light fades by its own law, and ours by the square of the distance. The two are made to agree at the
//! distance of a typical wall.

use std::f64::consts::PI;

use engine_core::image::srgb;
use engine_core::level::{Environment, Light, LightKind, ToneMapping};
use glam::{DVec3, Vec3};

use super::angles::Angles;
use super::{Keys, spaced};
use crate::maps::space::Units;
use crate::maps::tools::Family;

/// The value at which a texture shows as it is.
const FULL: f64 = 256.0;
const DEFAULT_VALUE: f64 = 300.0;
/// The distance, in units, at which the laws that `delay` chooses give the light's own value.
const REFERENCE: f64 = 128.0;
/// Quake 3's value at one unit from a light of value one, on the scale of [`FULL`].
const QUAKE_3_SCALE: f64 = 15_000.0;
/// In units, for the laws by which light never ends.
const MAX_REACH: f64 = 1024.0;
/// Less than this does not show.
const FAINT: f64 = 8.0;
const DEFAULT_CONE: f64 = 40.0;
/// Among a light's `spawnflags`.
const STARTS_OFF: u32 = 1;
/// The `Light` that an import gave the entity, or the sun that it gave the world.
const NOTE: &str = "_quintet_light";

/// How a map's lights are measured.
#[derive(Clone, Copy)]
pub struct Photometry {
    pub family: Family,
    pub units: Units,
}

/// Whether an entity gives light. A junior one in Quake 3 lights only models.
pub fn is_light(class: &str) -> bool {
    class == "light" || (class.starts_with("light_") && class != "light_surface")
}

impl Photometry {
    pub fn environment(self, has_lights: bool) -> Environment {
        // No wall keeps the sky's light out, so at full strength it would drown the map's own.
        let sky = Environment { intensity: if has_lights { 0.7 } else { 1.0 }, ..Environment::with_effects() };
        if !matches!(self.family, Family::Quake | Family::Quake2) {
            return sky;
        }
        // These games double their light, so their textures are painted dark. The usual tone mapping would turn them black.
        Environment { exposure: 1.0, tone_mapping: ToneMapping::Reinhard, ..sky }
    }

    /// `aim` is the way from the light to its target, in the map.
    pub fn light(self, keys: &Keys, aim: Option<DVec3>) -> Light {
        let value = value_of(keys);
        let color = color_of(keys, &["_color", "color", "light_color", "_light"]);
        let starts_off = self.can_be_switched(keys) && spawnflags(keys) & STARTS_OFF != 0;
        // A light with `_surface` is only a pattern for the faces that have that texture.
        let hidden = starts_off || value <= 0.0 || keys.get("_surface").is_some();
        if keys.class() == "light_environment" || keys.number("_sun").is_some_and(|sun| sun != 0.0) {
            return Light { hidden, ..sun(value, color) };
        }
        let (reach, distance, there) = self.falloff(keys, value.abs());
        let metres = |length: f64| length / self.units.per_metre();
        let intensity = rounded(PI * there / FULL * metres(distance).powi(2));
        let range = rounded(metres(reach));
        let kind = match self.cone(keys, aim) {
            Some(degrees) => {
                let outer_angle = rounded(degrees.clamp(1.0, 90.0));
                LightKind::Spot { range, inner_angle: rounded(f64::from(outer_angle) * 0.75), outer_angle }
            }
            None => LightKind::Point { range },
        };
        Light { kind, color, intensity, hidden, ..Light::default() }
    }

    /// How far it reaches, a distance within that, and its value at that distance.
    fn falloff(self, keys: &Keys, value: f64) -> (f64, f64, f64) {
        if let Some(radius) = keys.vector("light_radius") {
            let reach = radius.abs().max_element();
            return (reach, reach / 2.0, FULL / 2.0);
        }
        let by_square = |strength: f64| ((strength / FAINT).sqrt().min(MAX_REACH), 1.0, strength);
        if self.family == Family::Quake3 || keys.numbers("_light").len() > 2 {
            return by_square(value * QUAKE_3_SCALE);
        }
        let unit = 1.0 / keys.number("wait").filter(|wait| *wait > 0.0).unwrap_or(1.0);
        let reference = REFERENCE * unit;
        match keys.number("delay").unwrap_or_default() as u8 {
            1 => ((value * reference / FAINT).min(MAX_REACH), reference, value / 2.0),
            2 => by_square(value * reference * reference / 2.0),
            3 | 4 => (MAX_REACH, REFERENCE, value),
            5 => ((value / FAINT).sqrt() * reference, reference, value / 4.0),
            _ => (value * unit, value * unit / 2.0, value / 2.0),
        }
    }

    /// For a spot light, the degrees from its axis to its edge.
    fn cone(self, keys: &Keys, aim: Option<DVec3>) -> Option<f64> {
        let given = |key| keys.number(key).filter(|number| *number > 0.0);
        if keys.class() == "light_spot" {
            return Some(given("_cone2").or(given("_cone")).or(given("spot_angle")).unwrap_or(45.0));
        }
        match (self.family, aim) {
            (Family::Quake3, Some(aim)) => {
                Some((given("radius").unwrap_or(64.0) + 16.0).atan2(aim.length()).to_degrees())
            }
            (Family::Quake2, Some(_)) => Some(given("_cone").unwrap_or(10.0)),
            _ if aim.is_some() || keys.vector("mangle").is_some() => Some(given("angle").unwrap_or(DEFAULT_CONE) / 2.0),
            _ => None,
        }
    }

    fn can_be_switched(self, keys: &Keys) -> bool {
        self.family != Family::Quake3 && keys.get("targetname").is_some()
    }

    /// Writes the keys for what has been changed about a light that faces as `angles` say.
    ///
    /// Returns false if it has been hidden, and the keys cannot say that.
    pub fn write(self, light: &Light, angles: Angles, aim: Option<DVec3>, keys: &mut Keys) -> bool {
        let light = &without_temperature(light);
        let old = noted(keys).unwrap_or_else(|| self.light(keys, aim));
        if old.color != light.color {
            keys.set("_color", color_text(light.color));
        }
        let is_shown_again = old.hidden && !light.hidden;
        if old.kind != light.kind || old.intensity != light.intensity || (is_shown_again && value_of(keys) < 0.0) {
            self.write_strength(light, keys);
        }
        let has_lost_target = keys.get("target").is_some() && self.cone(keys, aim).is_none();
        match light.kind {
            LightKind::Point { .. } if matches!(old.kind, LightKind::Point { .. }) => {}
            LightKind::Point { .. } => keys.remove("mangle"),
            _ if aim.is_some() => {}
            LightKind::Spot { .. } if has_lost_target => keys.set("mangle", angles.mangle()),
            _ if old.kind != light.kind || angles.overrules(keys) => keys.set("mangle", angles.mangle()),
            _ => {}
        }
        if old.hidden == light.hidden {
            return true;
        }
        if !self.can_be_switched(keys) {
            return !light.hidden;
        }
        let flags = if light.hidden { spawnflags(keys) | STARTS_OFF } else { spawnflags(keys) & !STARTS_OFF };
        keys.set("spawnflags", flags.to_string());
        true
    }

    fn write_strength(self, light: &Light, keys: &mut Keys) {
        let at_one_metre = f64::from(light.intensity) / PI * FULL;
        let per_metre = self.units.per_metre();
        for stale in ["_light", "light_radius", "delay", "wait", "_sun"] {
            keys.remove(stale);
        }
        let value = match light.kind {
            LightKind::Sun => {
                keys.set("_sun", "1");
                at_one_metre
            }
            _ if self.family == Family::Quake3 => at_one_metre * per_metre * per_metre / QUAKE_3_SCALE,
            LightKind::Point { range } | LightKind::Spot { range, .. } => {
                let range = f64::from(range).max(0.01);
                let value = (2.0 * at_one_metre / (range / 2.0).powi(2)).max(0.01);
                keys.set("wait", spaced([value / (range * per_metre)], 5));
                value
            }
        };
        keys.set("light", spaced([value], 2));
        if let LightKind::Spot { outer_angle, .. } = light.kind {
            keys.set("angle", spaced([f64::from(outer_angle) * 2.0], 2));
        }
    }
}

/// The sun that a `worldspawn` asks for.
pub fn sun_of(world: &Keys) -> Option<(Light, Angles)> {
    let value = world.number("_sunlight").filter(|value| *value > 0.0)?;
    let mangle = world.vector("_sun_mangle").or(world.vector("_sunlight_mangle"));
    Some((sun(value, color_of(world, &["_sunlight_color"])), mangle.map_or(Angles::DOWN, Angles::of_light)))
}

/// Writes what has been changed about a `worldspawn`'s sun.
pub fn write_sun(light: &Light, angles: Angles, world: &mut Keys) {
    let light = &without_temperature(light);
    let imported = noted(world).map(|old| (old, Angles::noted(world).unwrap_or_default()));
    let old = imported.or_else(|| sun_of(world));
    if old.as_ref().is_none_or(|(old, _)| old.intensity != light.intensity) {
        world.set("_sunlight", spaced([f64::from(light.intensity) / PI * FULL], 2));
    }
    if old.as_ref().is_none_or(|(old, _)| old.color != light.color) {
        world.set("_sunlight_color", color_text(light.color));
    }
    if old.is_none_or(|(_, old)| !old.matches(angles)) {
        world.remove("_sunlight_mangle");
        world.set("_sun_mangle", angles.mangle());
    }
}

/// The same light with its temperature worked into its colour and intensity, which are all that a map has.
fn without_temperature(light: &Light) -> Light {
    let color = light.emitted_color();
    if color == light.color {
        return *light;
    }
    let excess = color.max_element().max(1.0);
    let temperature = Light::default().temperature;
    Light { color: color / excess, intensity: light.intensity * excess, temperature, ..*light }
}

/// For a level in which no sun shines. A key that was typed in, and never had a sun, stays.
pub fn remove_sun(world: &mut Keys) {
    if noted(world).is_some() {
        world.remove("_sunlight");
    }
}

/// Notes what an import has made of the keys.
pub fn note(light: &Light, keys: &mut Keys) {
    let mut numbers = vec![f32::from(u8::from(light.hidden)), light.intensity];
    numbers.extend(light.color.to_array());
    match light.kind {
        LightKind::Sun => {}
        LightKind::Point { range } => numbers.push(range),
        LightKind::Spot { range, inner_angle, outer_angle } => numbers.extend([range, inner_angle, outer_angle]),
    }
    keys.set(NOTE, numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" "));
}

fn noted(keys: &Keys) -> Option<Light> {
    let numbers: Vec<f32> = keys.get(NOTE)?.split(' ').map_while(|word| word.parse().ok()).collect();
    let (&[hidden, intensity, red, green, blue], shape) = numbers.split_first_chunk::<5>()?;
    let kind = match *shape {
        [range] => LightKind::Point { range },
        [range, inner_angle, outer_angle] => LightKind::Spot { range, inner_angle, outer_angle },
        _ => LightKind::Sun,
    };
    Some(Light { kind, color: Vec3::new(red, green, blue), intensity, hidden: hidden != 0.0, ..Light::default() })
}

fn spawnflags(keys: &Keys) -> u32 {
    keys.number("spawnflags").unwrap_or_default() as u32
}

fn sun(value: f64, color: Vec3) -> Light {
    Light { kind: LightKind::Sun, color, intensity: rounded(PI * value.abs() / FULL), ..Light::default() }
}

/// Half-Life gives a colour first.
fn value_of(keys: &Keys) -> f64 {
    let value = match keys.numbers("_light")[..] {
        [_, _, _, value, ..] | [value] => Some(value),
        [red, green, blue] => Some(red.max(green).max(blue)),
        _ => None,
    };
    let energy = keys.number("light_energy").map(|energy| energy * DEFAULT_VALUE);
    value.or(keys.number("light")).or(energy).filter(|value| *value != 0.0).unwrap_or(DEFAULT_VALUE)
}

/// From the first of `names` that holds one, from 0 to 1 or to 255.
fn color_of(keys: &Keys, names: &[&str]) -> Vec3 {
    let given = names.iter().find_map(|name| keys.vector(name)).filter(|color| color.max_element() > 0.0);
    let color = given.unwrap_or(DVec3::ONE);
    let scale = if color.max_element() > 1.0 { 1.0 } else { 255.0 };
    Vec3::from_array(color.to_array().map(|part| srgb::to_linear((part * scale).round() as u8)))
}

fn color_text(color: Vec3) -> String {
    spaced(color.to_array().map(|part| f64::from(srgb::from_linear(part)) / 255.0), 3)
}

/// To three digits, which is how a person would type it.
fn rounded(number: f64) -> f32 {
    format!("{:.2e}", number.min(1e12)).parse().unwrap_or_default()
}
