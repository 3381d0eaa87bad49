//! The joints of a character that can give its root motion.

use crate::model::rig::{Chain, Rig};

/// Each is an index into the model's nodes.
#[derive(Clone, Copy, Debug)]
pub struct Carriers {
    /// The joint on the ground that the body hangs from, if the rig has one.
    pub root: Option<usize>,
    /// The hips, or where another creature's spine begins.
    pub body: usize,
}

impl Carriers {
    /// `None` for what has no body, such as a door.
    pub fn of(rig: &Rig) -> Option<Self> {
        let spine = rig.chains().iter().find(|chain| chain.name == Chain::SPINE)?;
        let body = *spine.nodes.first()?;
        Some(Self { root: rig.root_above(body).filter(|root| *root != body), body })
    }

    /// The root comes first, because the motion of hips is partly sway.
    pub fn best(self) -> usize {
        self.root.unwrap_or(self.body)
    }
}
