//! Particles, as parallel arrays in a ring.
//!
//! When a particle is born and what it starts with follow from its number alone, and where it is from its age. So the
//! result does not depend on the frame rate.

use glam::{Affine3A, Vec3, Vec4};

use crate::level::ParticleEmitter;
pub use crate::level::particle_limits::{MAX_IN_LEVEL, MAX_PER_EMITTER, limit_for_each};

/// A living particle, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Of its centre.
    pub position: Vec3,
    /// Its width, in metres.
    pub size: f32,
    /// Linear, with straight alpha.
    pub color: Vec4,
}

/// One emitter as it plays.
#[derive(Clone, Debug)]
pub struct Particles {
    settings: ParticleEmitter,
    /// The most that it holds, whatever its settings ask for.
    limit: u32,
    /// `None` until it is fired.
    time: Option<f64>,
    /// How many have been born so far.
    born: u64,
    /// When the last one to go will have gone.
    end: f64,
    slots: Slots,
}

/// The ring of particles, as one array for each number.
#[derive(Clone, Debug, Default)]
struct Slots {
    births: Vec<f64>,
    starts: [Vec<f32>; 3],
    velocities: [Vec<f32>; 3],
    lifetimes: Vec<f32>,
    sizes: Vec<f32>,
    opacities: Vec<f32>,
    ages: Vec<f32>,
    positions: [Vec<f32>; 3],
}

impl Slots {
    /// Every array but `births`.
    fn floats(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let vectors = self.starts.iter_mut().chain(&mut self.velocities).chain(&mut self.positions);
        vectors.chain([&mut self.lifetimes, &mut self.sizes, &mut self.opacities, &mut self.ages])
    }

    fn resize(&mut self, length: usize) {
        self.births.resize(length, 0.0);
        for array in self.floats() {
            array.resize(length, 0.0);
        }
    }

    fn make_room_for(&mut self, total: usize) {
        if self.births.capacity() < total {
            self.births.reserve_exact(total - self.births.len());
            for array in self.floats() {
                array.reserve_exact(total - array.len());
            }
        }
    }

    /// Gives each particle its age and position at `time`.
    fn advance_to(&mut self, time: f64, acceleration: Vec3) {
        for (age, birth) in self.ages.iter_mut().zip(&self.births) {
            *age = (time - birth) as f32;
        }
        for (axis, positions) in self.positions.iter_mut().enumerate() {
            let half_acceleration = acceleration[axis] * 0.5;
            let launches = self.starts[axis].iter().zip(&self.velocities[axis]);
            for ((position, (start, velocity)), age) in positions.iter_mut().zip(launches).zip(&self.ages) {
                *position = start + (velocity + half_acceleration * age) * age;
            }
        }
    }
}

/// From −1 to 1. SplitMix64, whose sequence is fixed, so a seed gives the same particles in every version.
fn spread(state: &mut u64) -> f32 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (mixed >> 40) as f32 / (1 << 23) as f32 - 1.0
}

fn spread_vector(state: &mut u64) -> Vec3 {
    Vec3::new(spread(state), spread(state), spread(state))
}

impl Particles {
    /// It has no particles until its first step, and without `autoplay` waits for [`Self::fire`].
    pub fn new(settings: ParticleEmitter) -> Self {
        Self {
            time: settings.autoplay.then_some(0.0),
            settings,
            limit: MAX_PER_EMITTER,
            born: 0,
            end: 0.0,
            slots: Slots::default(),
        }
    }

    /// The component that it was made from.
    pub fn settings(&self) -> &ParticleEmitter {
        &self.settings
    }

    /// Starts it from the beginning.
    pub fn fire(&mut self) {
        self.time = Some(0.0);
        self.born = 0;
        self.end = 0.0;
        self.slots.resize(0);
    }

    /// Thins it out to what [`limit_for_each`] gives. Returns whether that changed it; if so it is empty until its next step.
    pub fn set_limit(&mut self, limit: u32) -> bool {
        let before = self.capacity();
        self.limit = limit.min(MAX_PER_EMITTER);
        let has_changed = self.capacity() != before;
        if has_changed {
            *self = Self { time: self.time, limit: self.limit, ..Self::new(self.settings.clone()) };
        }
        has_changed
    }

    /// The seconds since it started.
    pub fn time(&self) -> f64 {
        self.time.unwrap_or(0.0)
    }

    /// False before it is fired, and once the last particle of a one-shot has expired.
    pub fn is_playing(&self) -> bool {
        self.time.is_some_and(|time| self.settings.looping || self.born < self.capacity() || time < self.end)
    }

    fn capacity(&self) -> u64 {
        self.settings.max_count.min(self.limit).into()
    }

    /// An emitter that is thinned out sends its particles less often, so that the effect keeps its shape and length.
    fn interval(&self) -> f64 {
        let settings = &self.settings;
        let interval = f64::from(settings.interval).max(1e-9);
        if settings.max_count <= self.limit {
            return interval;
        }
        let mut span = interval * f64::from(settings.max_count);
        if settings.looping {
            span = span.min(f64::from(settings.lifetime + settings.lifetime_spread));
        }
        interval.max(span / f64::from(self.limit.max(1)))
    }

    /// How many are born together, and the time between. A loop of bursts repeats when the last could have gone.
    fn rhythm(&self) -> (u64, f64) {
        if self.settings.interval > 0.0 {
            return (1, self.interval());
        }
        let longest_life = f64::from(self.settings.lifetime + self.settings.lifetime_spread);
        (self.capacity().max(1), longest_life.max(1e-3))
    }

    /// Allocates all that it will need. The first step does so otherwise.
    pub fn reserve(&mut self) {
        self.slots.make_room_for(self.capacity() as usize);
    }

    /// Advances it. Those born in this step start from `world_from_local`, and stay behind if the emitter then moves.
    pub fn step(&mut self, seconds: f64, world_from_local: &Affine3A) {
        self.reserve();
        let Some(before) = self.time else { return };
        let time = before + if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        let (together, period) = self.rhythm();
        let capacity = self.capacity();
        let due = ((time / period + 1e-6) as u64).saturating_add(1).saturating_mul(together);
        let due = if self.settings.looping { due } else { due.min(capacity) };
        let length = due.min(capacity) as usize;
        crate::work::count(length);
        self.slots.resize(length);
        for number in self.born.max(due.saturating_sub(capacity))..due {
            self.spawn(number, (number / together) as f64 * period, world_from_local);
        }
        self.time = Some(time);
        self.born = due;
        self.slots.advance_to(time, self.settings.acceleration);
    }

    fn spawn(&mut self, number: u64, birth: f64, world_from_local: &Affine3A) {
        let slot = (number % self.capacity()) as usize;
        let Self { settings, slots, .. } = self;
        // The order in which numbers are drawn is part of what a seed means.
        let state = &mut (number.wrapping_mul(0xD1B5_4A32_D192_ED03) ^ u64::from(settings.seed) << 32);
        let start = settings.position + settings.position_spread * spread_vector(state);
        let velocity = settings.velocity + settings.velocity_spread * spread_vector(state);
        let lifetime = (settings.lifetime + settings.lifetime_spread * spread(state)).max(0.0);
        let size = (settings.size + settings.size_spread * spread(state)).max(0.0);
        let opacity = (settings.opacity + settings.opacity_spread * spread(state)).clamp(0.0, 1.0);

        let start = world_from_local.transform_point3(start);
        let velocity = world_from_local.transform_vector3(velocity);
        for axis in 0..3 {
            slots.starts[axis][slot] = start[axis];
            slots.velocities[axis][slot] = velocity[axis];
        }
        slots.births[slot] = birth;
        slots.lifetimes[slot] = lifetime;
        slots.sizes[slot] = size * world_from_local.matrix3.determinant().abs().cbrt();
        slots.opacities[slot] = opacity;
        self.end = self.end.max(birth + f64::from(lifetime));
    }

    /// The particles to draw, in no particular order.
    pub fn living(&self) -> impl Iterator<Item = Particle> {
        let slots = &self.slots;
        (0..slots.ages.len()).filter(|slot| slots.ages[*slot] < slots.lifetimes[*slot]).map(|slot| {
            let share = slots.ages[slot] / slots.lifetimes[slot];
            Particle {
                position: slots.positions.each_ref().map(|axis| axis[slot]).into(),
                size: slots.sizes[slot] * self.settings.size_over_life.at(share),
                color: self.settings.color_over_life.at(share) * Vec4::ONE.with_w(slots.opacities[slot]),
            }
        })
    }
}
