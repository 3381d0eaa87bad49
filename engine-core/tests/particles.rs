use engine_core::level::ParticleEmitter;
use engine_core::particles::{Particle, Particles};
use glam::{Affine3A, Vec3, vec3};

fn after(settings: &ParticleEmitter, steps: impl IntoIterator<Item = f64>) -> Particles {
    let mut particles = Particles::new(settings.clone());
    for seconds in steps {
        particles.step(seconds, &Affine3A::IDENTITY);
    }
    particles
}

fn living(particles: &Particles) -> Vec<Particle> {
    particles.living().collect()
}

#[test]
fn the_result_follows_the_seed_and_not_the_frame_rate() {
    let settings =
        ParticleEmitter { max_count: 20, lifetime_spread: 1.0, acceleration: Vec3::NEG_Y, ..Default::default() };
    let whole = living(&after(&settings, [4.0]));
    assert!(whole.len() > 10);
    for rate in [2, 32, 256] {
        assert_eq!(living(&after(&settings, vec![1.0 / rate as f64; 4 * rate])), whole, "{rate} Hz");
    }
    assert_ne!(living(&after(&ParticleEmitter { seed: 1, ..settings }, [4.0])), whole);
}

#[test]
fn a_full_ring_overwrites_the_oldest_and_motion_is_exact() {
    let settings = ParticleEmitter {
        max_count: 3,
        interval: 1.0,
        lifetime: 100.0,
        velocity_spread: Vec3::ZERO,
        acceleration: vec3(2.0, 0.0, 0.0),
        ..Default::default()
    };
    let mut places: Vec<_> = after(&settings, [9.5]).living().map(|it| it.position).collect();
    places.sort_by(|a, b| a.y.total_cmp(&b.y));
    assert_eq!(places, [0.5, 1.5, 2.5].map(|age| vec3(age * age, age, 0.0)));
}

#[test]
fn a_one_shot_waits_to_be_fired_and_ends_with_its_last_particle() {
    let settings = ParticleEmitter {
        looping: false,
        autoplay: false,
        max_count: 3,
        interval: 1.0,
        lifetime: 2.0,
        ..Default::default()
    };
    let mut particles = after(&settings, [1.0]);
    assert!(!particles.is_playing() && living(&particles).is_empty());
    particles.fire();
    particles.step(3.9, &Affine3A::IDENTITY);
    assert!(particles.is_playing() && living(&particles).len() == 1);
    particles.step(0.2, &Affine3A::IDENTITY);
    assert!(!particles.is_playing() && living(&particles).is_empty());
}

#[test]
fn colour_and_size_follow_the_share_of_life() {
    let shrinking = engine_core::level::Curve(vec![glam::vec2(0.0, 1.0), glam::vec2(1.0, 0.0)]);
    let settings =
        ParticleEmitter { interval: 10.0, lifetime: 2.0, size: 4.0, size_over_life: shrinking, ..Default::default() };
    let [only] = living(&after(&settings, [0.5]))[..] else { panic!("one is alive") };
    assert_eq!((only.size, only.color.w), (3.0, 0.75));
}

#[test]
fn senseless_settings_and_times_do_no_harm() {
    for (max_count, interval, lifetime) in [(0, 0.0, 0.0), (5, -1.0, -1.0), (5, 1e-30, 1e30)] {
        let settings = ParticleEmitter { max_count, interval, lifetime, ..Default::default() };
        assert!(living(&after(&settings, [f64::NAN, -1.0, 1e12, 0.1])).len() <= max_count as usize);
    }
}
