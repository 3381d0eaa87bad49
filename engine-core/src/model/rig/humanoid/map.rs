//! Which joint moves each bone.

use crate::model::rig::{Bone, FoundBy, Side};

/// No joint is there twice.
#[derive(Clone, Debug)]
pub struct BoneMap([Option<(usize, FoundBy)>; Bone::ALL.len()]);

impl Default for BoneMap {
    fn default() -> Self {
        Self([None; Bone::ALL.len()])
    }
}

impl BoneMap {
    pub fn node(&self, bone: Bone) -> Option<usize> {
        self.0[bone as usize].map(|(node, _)| node)
    }

    pub fn found_by(&self, bone: Bone) -> Option<FoundBy> {
        self.0[bone as usize].map(|(_, found_by)| found_by)
    }

    pub fn bone_of(&self, node: usize) -> Option<Bone> {
        Bone::ALL.into_iter().find(|bone| self.node(*bone) == Some(node))
    }

    pub fn limb(&self, [upper, lower, end]: [Bone; 3]) -> Option<[usize; 3]> {
        Some([self.node(upper)?, self.node(lower)?, self.node(end)?])
    }

    /// The joints of a bone on the left and on the right.
    pub fn pair(&self, bone: Bone) -> Option<[usize; 2]> {
        Some([self.node(bone.on(Side::Left))?, self.node(bone.on(Side::Right))?])
    }

    pub fn entries(&self) -> impl Iterator<Item = (Bone, usize, FoundBy)> {
        Bone::ALL.into_iter().zip(self.0).filter_map(|(bone, entry)| entry.map(|(node, by)| (bone, node, by)))
    }

    pub fn missing(&self) -> Vec<Bone> {
        Bone::ALL.into_iter().filter(|bone| bone.is_required() && self.node(*bone).is_none()).collect()
    }

    /// Does nothing if the bone has a joint already, or the joint a bone.
    pub fn offer(&mut self, bone: Bone, node: Option<usize>, found_by: FoundBy) {
        if let Some(node) = node
            && self.node(bone).is_none()
            && self.bone_of(node).is_none()
        {
            self.0[bone as usize] = Some((node, found_by));
        }
    }

    /// Takes the joint from any other bone that has it.
    pub fn set(&mut self, bone: Bone, node: usize, found_by: FoundBy) {
        if let Some(other) = self.bone_of(node) {
            self.clear(other);
        }
        self.0[bone as usize] = Some((node, found_by));
    }

    pub fn swap_sides(&mut self) {
        self.0 = Bone::ALL.map(|bone| self.0[bone.mirrored() as usize]);
    }

    pub fn clear(&mut self, bone: Bone) {
        self.0[bone as usize] = None;
    }
}
