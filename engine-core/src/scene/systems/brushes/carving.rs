//! The second step of an update: finds the cuts that carve each brush, and then the facets that show of it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use solids::surface;

use super::placing::Disturbance;
use super::state::{BRUSHES_PER_THREAD, Brushes, Carved, Cutter, PlacedBrush};
use crate::document::{Document, RecordId};
use crate::level::{Hierarchy, cuts_that_carve};
use crate::scene::LevelContext;
use crate::text::content_hash;

/// A brush or one of its neighbours, with the indices of the cutters that carve it.
struct Member<'a> {
    id: RecordId,
    placed: &'a PlacedBrush,
    cutters: Vec<usize>,
}

impl Brushes {
    /// Returns the brushes that it has looked at, and those of them whose facets have changed.
    pub(super) fn carve(
        &mut self,
        level: &LevelContext,
        stale: &[RecordId],
        disturbance: &Disturbance,
    ) -> (FxHashSet<RecordId>, Vec<RecordId>) {
        let mut reviewed = self.within(&disturbance.of_cuts);
        reviewed.extend(stale.iter().filter(|id| self.brushes.contains_key(id)));
        for &id in &reviewed {
            let cuts = self.cuts_of(level.document, level.hierarchy, id);
            self.brushes.entry(id).and_modify(|placed| placed.cuts = cuts);
        }
        reviewed.extend(self.within(&disturbance.of_brushes));
        crate::work::count(reviewed.len());

        let hierarchy = level.hierarchy;
        let ids = Vec::from_iter(reviewed.iter().copied());
        let carve_one = |id: &RecordId| Some((*id, self.carved_anew(hierarchy, *id)?));
        let results: Vec<_> = ids.par_iter().with_min_len(BRUSHES_PER_THREAD).filter_map(carve_one).collect();
        let mut changed = Vec::new();
        for (id, carved) in results {
            let Some(placed) = self.brushes.get_mut(&id) else { continue };
            crate::work::count(carved.facets.len());
            placed.carved = carved;
            placed.dressed.inputs = None;
            changed.push(id);
        }
        (reviewed, changed)
    }

    fn cuts_near(&self, id: RecordId) -> Vec<RecordId> {
        self.regions.get(id).map_or_else(Vec::new, |region| self.cuts.touching(&region))
    }

    fn cuts_of(&self, document: &Document, hierarchy: &Hierarchy, id: RecordId) -> Vec<RecordId> {
        let near = self.cuts_near(id);
        if near.is_empty() || !self.brushes[&id].is_carved() {
            return Vec::new();
        }
        cuts_that_carve(document, hierarchy, id, near)
    }

    /// A cut in the space of `placed`. `None` if that has been flattened.
    fn cutter(&self, id: RecordId, placed: &PlacedBrush) -> Option<Cutter> {
        let cut = &self.brushes[&id];
        if cut.frame.body == placed.frame.body {
            return Some(Cutter { id, shape: cut.shape.clone(), body_from_local: cut.frame.body_from_local });
        }
        let across = placed.frame.world_from_body.inverse() * cut.frame.world_from_body;
        let shape = Arc::new(cut.shape.transformed(across).ok()?);
        Some(Cutter { id, shape, body_from_local: across * cut.frame.body_from_local })
    }

    /// A brush and the neighbours that may hide some of it, and the cuts that carve those near it. Both are in order.
    fn surroundings(&self, hierarchy: &Hierarchy, id: RecordId) -> (Vec<Member<'_>>, Vec<Cutter>) {
        let placed = &self.brushes[&id];
        let mut ids = match placed.medium {
            Some(medium) => self.neighbours(id, |other| other.medium == Some(medium)),
            None => Vec::new(),
        };
        ids.push(id);
        let member = |id| Member { id, placed: &self.brushes[&id], cutters: Vec::new() };
        let mut members: Vec<_> = hierarchy.in_tree_order(ids).into_iter().map(member).collect();

        let mut cuts = self.cuts_near(id);
        cuts.retain(|cut| members.iter().any(|member| member.placed.cuts.contains(cut)));
        let cutters: Vec<_> =
            hierarchy.in_tree_order(cuts).into_iter().filter_map(|cut| self.cutter(cut, placed)).collect();
        for member in &mut members {
            let carves = |index: &usize| member.placed.cuts.contains(&cutters[*index].id);
            member.cutters = (0..cutters.len()).filter(carves).collect();
        }
        (members, cutters)
    }

    fn hash_of(&self, own: &PlacedBrush, members: &[Member], cutters: &[Cutter]) -> u64 {
        let mut words = vec![own.stamp, members.len() as u64];
        for member in members {
            words.extend([member.placed.stamp, member.cutters.len() as u64]);
            words.extend(member.cutters.iter().map(|index| *index as u64));
        }
        for cutter in cutters {
            words.push(self.brushes[&cutter.id].stamp);
            words.extend(cutter.body_from_local.to_cols_array().map(f64::to_bits));
        }
        content_hash(bytemuck::cast_slice(&words))
    }

    /// `None` if nothing has changed for it, or if it is a cut or a trigger.
    fn carved_anew(&self, hierarchy: &Hierarchy, id: RecordId) -> Option<Carved> {
        let placed = self.brushes.get(&id).filter(|placed| placed.is_carved())?;
        let (members, cutters) = self.surroundings(hierarchy, id);
        let inputs = self.hash_of(placed, &members, &cutters);
        if inputs == placed.carved.inputs {
            return None;
        }
        // Of two faces in one place, that of the later brush shows.
        let mut ranked = Vec::with_capacity(members.len());
        for (rank, Member { placed, cutters, .. }) in (0..).zip(&members) {
            ranked.push(surface::Brush { solid: &*placed.shape, rank, hides: placed.medium.is_some(), cutters });
        }
        let own = ranked.remove(members.iter().position(|member| member.id == id)?);
        let shapes: Vec<_> = cutters.iter().map(|cutter| &*cutter.shape).collect();
        let facets = surface::visible(&own, &ranked, &shapes);
        Some(Carved { inputs, facets, cutters })
    }
}
