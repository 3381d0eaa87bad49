//! Between a map's space, in its units with Z up, and a level's, in metres with Y up.

use std::fmt;
use std::str::FromStr;

use glam::{DAffine3, DMat3, DVec3};

/// How many of a map's units make a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units(f64);

impl Default for Units {
    fn default() -> Self {
        Self(32.0)
    }
}

impl FromStr for Units {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.trim().parse().ok().filter(|number| (0.01..=10_000.0).contains(number));
        number.map(Self).ok_or("expected the units in a metre, from 0.01 to 10000, such as 32")
    }
}

impl fmt::Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Units {
    pub(super) fn per_metre(self) -> f64 {
        self.0
    }

    pub(super) fn to_level(self, point: DVec3) -> DVec3 {
        y_up(point) / self.0
    }

    pub(super) fn to_map(self, point: DVec3) -> DVec3 {
        z_up(point) * self.0
    }

    pub(super) fn level_from_map(self) -> DAffine3 {
        let [x, y, z] = DVec3::AXES.map(|axis| self.to_level(axis));
        DAffine3::from_mat3(DMat3::from_cols(x, y, z))
    }
}

/// A map's direction, as a level has it.
pub(super) fn y_up(direction: DVec3) -> DVec3 {
    DVec3::new(direction.x, direction.z, -direction.y)
}

/// A level's direction, as a map has it.
pub(super) fn z_up(direction: DVec3) -> DVec3 {
    DVec3::new(direction.x, -direction.z, direction.y)
}
