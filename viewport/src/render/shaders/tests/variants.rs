//! Chooses a few hundred shader variants that stand for all.
//!
//! Keys are made from bytes by `Arbitrary`, so a new field or variant of a key is covered as soon as it is declared.

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use engine_core::level::ToneMapping;
use engine_core::material::{MapKind, Mapping};

use crate::render::shaders::{Glass, MapSource, Output, Shader, ShaderKey, source};

/// More than a key is made from.
const KEY_BYTES: usize = 128;
/// Maps share this many images, which fit beside the textures of lighting on any driver.
const IMAGES: u8 = 6;
/// How many random keys the variants of each shader are chosen from.
const CANDIDATES: usize = 300;

/// The names that a text tests with `#ifdef`, `#ifndef` or `defined`.
pub fn tested_names(glsl: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for line in glsl.lines().map(str::trim_start).filter(|line| line.starts_with('#')) {
        let words: Vec<&str> = words(line).collect();
        for [before, name] in words.array_windows() {
            if ["ifdef", "ifndef", "defined"].contains(before) {
                names.insert(*name);
            }
        }
    }
    names
}

/// The names that a text defines, whatever the conditions.
pub fn defined_names(glsl: &str) -> BTreeSet<&str> {
    let definitions = glsl.lines().filter_map(|line| line.trim_start().strip_prefix("#define "));
    definitions.filter_map(|definition| words(definition).next()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Takes out the combinations that no draw asks for, and that the shaders need not compile.
fn made_valid(mut key: ShaderKey) -> ShaderKey {
    let is_surface = key.shader == Shader::Surface;
    if !is_surface && key.output != Output::Unlit {
        key.output = Output::Lit;
    }
    if !(is_surface && key.output == Output::Lit) && key.material.glass != Glass::None {
        key.material.glass = Glass::Veil;
    }
    // A shader with two sources for its blend can draw into only one texture.
    key.color.has_coverage &= key.material.glass != Glass::Tinting;
    key
}

fn key_from(bytes: &[u8]) -> ShaderKey {
    use ToneMapping::{Aces, AgX, Neutral, Off, Reinhard};

    let mut bytes = Unstructured::new(bytes);
    let mut key: ShaderKey = bytes.arbitrary().unwrap();
    // These are engine-core's types, which know nothing of `Arbitrary`.
    key.color.tone_mapping = *bytes.choose(&[Neutral, Aces, AgX, Reinhard, Off]).unwrap();
    key.material.mapping = *bytes.choose(&[Mapping::Uv, Mapping::WorldTriplanar, Mapping::ObjectTriplanar]).unwrap();
    for (index, kind) in (0..).zip(MapKind::ALL) {
        if bytes.arbitrary().unwrap() {
            key.maps.insert(kind, MapSource { image: index % IMAGES, placing: index, channel: index % 4 });
        }
    }
    assert!(!bytes.is_empty(), "a key has outgrown KEY_BYTES");
    key
}

/// A switch is on if the lowest bit of its byte is. `set_bits` are set in every byte.
fn random_keys(set_bits: u8) -> Vec<ShaderKey> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut key = || key_from(&std::array::from_fn::<_, KEY_BYTES, _>(|_| random.u8(..) | set_bits));
    (0..CANDIDATES).map(|_| key()).collect()
}

/// The default key, with each of its fields in turn at each other value.
fn single_changes() -> Vec<ShaderKey> {
    let mut keys = vec![ShaderKey::default()];
    for at in 0..KEY_BYTES {
        for value in 1..=u8::MAX {
            let mut bytes = [0; KEY_BYTES];
            bytes[at] = value;
            let key = key_from(&bytes);
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
    }
    keys
}

/// One shader, or the surface shader with one output.
struct Family {
    shader: Shader,
    output: Output,
}

/// A key, and whether it defines each of the names that its family tests.
struct Candidate {
    key: ShaderKey,
    switches: Vec<bool>,
}

impl Family {
    fn all() -> Vec<Self> {
        let mut families = Vec::new();
        for ShaderKey { shader, output, .. } in single_changes() {
            if !families.iter().any(|family: &Self| family.shader == shader && family.output == output) {
                families.push(Self { shader, output });
            }
        }
        families
    }

    /// `keys` as members of this family, without those that compile to the same as an earlier one.
    fn candidates(&self, keys: &[ShaderKey]) -> Vec<Candidate> {
        let glsl = source(&ShaderKey::new(self.shader));
        let tested = tested_names(&glsl);
        let mut candidates: Vec<Candidate> = Vec::new();
        for key in keys {
            let output = if self.shader == Shader::Surface { self.output } else { key.output };
            let key = made_valid(ShaderKey { shader: self.shader, output, ..*key });
            let of_maps = key.maps.declarations();
            let mut defined = defined_names(&of_maps);
            defined.extend(key.defines());
            let switches: Vec<bool> = tested.iter().map(|name| defined.contains(name)).collect();
            if candidates.iter().all(|earlier| earlier.switches != switches) {
                candidates.push(Candidate { key, switches });
            }
        }
        candidates
    }
}

impl Candidate {
    /// A number for each two of its switches, in the states that they have here.
    fn pairs(&self) -> Vec<usize> {
        let states: Vec<usize> =
            self.switches.iter().enumerate().map(|(at, is_on)| at * 2 + usize::from(*is_on)).collect();
        let mut pairs = Vec::new();
        for (at, first) in states.iter().enumerate() {
            pairs.extend(states[at..].iter().map(|second| first * states.len() * 2 + second));
        }
        pairs
    }

    fn switches_on(&self) -> usize {
        self.switches.iter().filter(|is_on| **is_on).count()
    }
}

/// A few keys, among which any two switches meet in every way that they do among all the candidates.
fn covering_pairs(candidates: &[Candidate]) -> Vec<ShaderKey> {
    let pairs: Vec<Vec<usize>> = candidates.iter().map(Candidate::pairs).collect();
    let mut is_covered = vec![false; (candidates[0].switches.len() * 2).pow(2)];
    let mut chosen = Vec::new();
    loop {
        let gains = pairs.iter().map(|pairs| pairs.iter().filter(|pair| !is_covered[**pair]).count());
        let (gain, best) = gains.zip(0..).max().unwrap();
        if gain == 0 {
            return chosen;
        }
        for pair in &pairs[best] {
            is_covered[*pair] = true;
        }
        chosen.push(candidates[best].key);
    }
}

/// For each shader and output: all that can be on at once, and every pair of features.
pub fn combined() -> Vec<ShaderKey> {
    let keys = [random_keys(0), random_keys(1)].concat();
    let mut chosen = Vec::new();
    for family in Family::all() {
        let candidates = family.candidates(&keys);
        let mut own = covering_pairs(&candidates);
        let fullest = candidates.iter().max_by_key(|candidate| candidate.switches_on()).unwrap().key;
        if !own.contains(&fullest) {
            own.push(fullest);
        }
        chosen.extend(own);
    }
    chosen
}

/// Each feature alone, in each shader. Of the surface shader's outputs it takes the lit one, which has the most.
pub fn alone() -> Vec<ShaderKey> {
    let keys = single_changes();
    let mut families = Family::all();
    families.retain(|family| family.shader != Shader::Surface || family.output == Output::Lit);
    families.iter().flat_map(|family| family.candidates(&keys)).map(|candidate| candidate.key).collect()
}
