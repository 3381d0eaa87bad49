//! Places on a mesh, and the ways between them that are not walked.

use glam::Vec3;

use crate::mesh::PolygonId;

/// A place on a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    /// Where it is, on the ground.
    pub position: Vec3,
    /// The polygon that holds it.
    pub polygon: PolygonId,
}

/// How an agent gets from one point to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Travel {
    /// In a straight line over the ground.
    Walk,
    /// Across a gap, or up onto a ledge.
    Jump,
    /// Down from a ledge.
    Drop,
    /// By a link that was drawn, such as a ladder or a teleporter.
    Link,
}

impl Travel {
    /// Its name in files and scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Jump => "jump",
            Self::Drop => "drop",
            Self::Link => "link",
        }
    }
}

/// An off-mesh link: a way between two spots that is not walked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Link {
    /// Where it starts.
    pub from: Spot,
    /// Where it ends.
    pub to: Spot,
    /// Whether it can also be taken backwards. A drop is then a jump.
    pub two_way: bool,
    /// What a metre between its ends counts as.
    pub cost: f32,
    /// How it is taken forwards.
    pub travel: Travel,
    /// The owner of a link that was drawn.
    pub owner: Option<u128>,
}

/// A link as it is taken in one direction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Departure {
    pub link: usize,
    pub from: Spot,
    pub to: Spot,
    pub travel: Travel,
    /// Of the whole link.
    pub cost: f32,
}

impl Link {
    /// The one or two directions of the link that has this index.
    pub(crate) fn departures(&self, link: usize) -> impl Iterator<Item = Departure> {
        let cost = self.cost * self.from.position.distance(self.to.position);
        let forwards = Departure { link, from: self.from, to: self.to, travel: self.travel, cost };
        let travel = if self.travel == Travel::Drop { Travel::Jump } else { self.travel };
        let backwards = Departure { from: self.to, to: self.from, travel, ..forwards };
        std::iter::once(forwards).chain(self.two_way.then_some(backwards))
    }
}
