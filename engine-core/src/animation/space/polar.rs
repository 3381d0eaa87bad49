//! Weights for a polar blendspace, by Johansen's gradient bands.
//!
//! Directions are compared by the chord between them. An angle would jump behind the character, and at rest.

use glam::Vec2;

/// How much a change of direction counts against one of speed.
const DIRECTION_WEIGHT: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
struct Velocity {
    heading: Vec2,
    speed: f32,
}

impl Velocity {
    /// Below the speed `fading`, its direction fades out.
    fn new(point: Vec2, fading: f32) -> Self {
        let speed = point.length();
        Self { heading: point / speed.max(fading) * DIRECTION_WEIGHT, speed }
    }
}

/// The distinct places of a polar blendspace, which are called its sites.
#[derive(Clone, Debug)]
pub struct Polar {
    /// The site at the origin.
    rest: Option<usize>,
    /// The others, each with its number. They are shuffled, so that [`Self::band`] can stop early.
    moving: Vec<(usize, Velocity)>,
    /// The speed below which direction counts for less and less.
    fading: f32,
    fastest: f32,
}

impl Polar {
    pub fn new(sites: impl Iterator<Item = Vec2> + Clone) -> Self {
        let rest = sites.clone().position(|site| site == Vec2::ZERO);
        let moving = sites.enumerate().filter(|(_, site)| *site != Vec2::ZERO);
        let speeds = moving.clone().map(|(_, site)| site.length());
        // With nothing at rest to take over, direction has to fade out towards the origin.
        let fading = if rest.is_some() { 1e-12 } else { speeds.clone().fold(f32::MAX, f32::min) * 0.25 };
        let mut moving: Vec<_> = moving.map(|(number, site)| (number, Velocity::new(site, fading))).collect();
        moving.sort_by_key(|(number, _)| number.reverse_bits());
        Self { rest, moving, fading, fastest: speeds.fold(0.0, f32::max) }
    }

    /// Calls `give` with sites and their weights. Returns false, having given none, if no band reaches the point.
    pub fn weigh(&self, point: Vec2, mut give: impl FnMut(usize, f32)) -> bool {
        let point = Velocity::new(point.clamp_length_max(self.fastest), self.fading);
        if let Some(rest) = self.rest
            && point.speed == 0.0
        {
            give(rest, 1.0);
            return true;
        }
        // The bands are worked out twice, because a tick allocates nothing.
        let bands = self.moving.iter().map(|(site, own)| (*site, own.speed, self.band(*site, *own, point)));
        let mut total = 0.0;
        let mut weighted_speed = 0.0;
        for (_, speed, band) in bands.clone() {
            total += band;
            weighted_speed += band * speed;
        }
        if total == 0.0 {
            return false;
        }
        // A sample at rest has no direction. It makes up for the others being too fast.
        let mut moving_share = 1.0;
        if let Some(rest) = self.rest {
            moving_share = (point.speed / (weighted_speed / total)).min(1.0);
            give(rest, 1.0 - moving_share);
        }
        for (site, _, band) in bands {
            give(site, band / total * moving_share);
        }
        true
    }

    /// A site's weight before normalising. Any site between it and the point makes that zero, and for most sites one is
    /// found in a few tries.
    fn band(&self, site: usize, own: Velocity, point: Velocity) -> f32 {
        let mut band = 1.0_f32;
        for (_, other) in self.moving.iter().filter(|(other, _)| *other != site) {
            crate::work::count(1);
            let towards = |to: &Velocity| {
                (to.heading - own.heading).extend((to.speed - own.speed) * 2.0 / (own.speed + other.speed))
            };
            let to_other = towards(other);
            band = band.min(1.0 - towards(&point).dot(to_other) / to_other.length_squared());
            if band <= 0.0 {
                return 0.0;
            }
        }
        band
    }
}
