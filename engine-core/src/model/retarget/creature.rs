//! Retargets by chains: each of the target's bends as the source's of the same name does, and legs reach as far.

use glam::{Quat, Vec3};

use super::actor::{Actor, Frame};
use super::error::RetargetError;
use super::geometry::{arc, bend_towards, fade_out};
use super::link::{self, Link, Run};
use super::namesakes::Namesakes;
use super::puppet::Puppet;
use super::travel::Travel;
use crate::model::rig::{Chain, FoundBy};

const REACH_STEPS: usize = 12;

/// The joints of one chain in the source, and in the target.
type Match<'a> = [&'a [usize]; 2];

pub struct CreatureTransfer {
    pub puppet: Puppet,
    pub links: Vec<Link>,
    pub travel: Travel,
    source_body: usize,
    /// The source's joint at the tip of each leg, and the target's whole leg.
    legs: Vec<(usize, Vec<usize>)>,
}

fn chain_named<'a>(actor: &'a Actor, name: &str) -> Option<&'a Chain> {
    actor.rig.chains().iter().find(|chain| chain.name == name)
}

pub fn has_named_chains(actor: &Actor) -> bool {
    actor.rig.chains().iter().any(|chain| chain.found_by == FoundBy::Settings)
}

/// The links for the chains that both have and that `is_wanted`. Joints that are driven already are left out.
pub fn link_chains(actors: [&Actor; 2], puppet: &mut Puppet, is_wanted: impl Fn(&Chain) -> bool) -> Vec<Link> {
    let [source, target] = actors;
    let mut links = Vec::new();
    for chain in target.rig.chains().iter().filter(|chain| is_wanted(chain)) {
        if let Some(given) = chain_named(source, &chain.name) {
            links.extend(link::along(run_of(source, &given.nodes), run_of(target, &chain.nodes)));
        }
    }
    drive_all(target, puppet, links)
}

fn run_of<'a>(actor: &'a Actor, joints: &'a [usize]) -> Run<'a> {
    Run { rest: &actor.rest, joints, end: joints[joints.len() - 1] }
}

/// Returns the links that count, which are those of the body and of joints that were not driven.
pub fn drive_all(target: &Actor, puppet: &mut Puppet, mut links: Vec<Link>) -> Vec<Link> {
    links.sort_by_cached_key(|link| target.rig.skeleton.ancestors(link.target).count());
    links.retain(|link| {
        let leader = puppet.driven_above(target, link.target).unwrap_or(puppet.body);
        puppet.drive(link.target, leader)
    });
    links
}

/// The chains of `owner` that `other` needs and lacks. Where a user has named some, only those are needed.
fn missing_chains(owner: &Actor, other: &Actor) -> Vec<String> {
    let is_chosen = has_named_chains(owner) || has_named_chains(other);
    let is_needed = |chain: &&Chain| {
        if is_chosen { chain.found_by == FoundBy::Settings || chain.name == Chain::SPINE } else { !chain.is_optional() }
    };
    let missing = owner.rig.chains().iter().filter(is_needed).filter(|chain| chain_named(other, &chain.name).is_none());
    let joint = |index: usize| &owner.model.nodes[index].name;
    let describe = |Chain { name, nodes, .. }: &Chain| {
        format!("a chain \"{name}\" for {} to {}", joint(nodes[0]), joint(nodes[nodes.len() - 1]))
    };
    missing.map(describe).collect()
}

impl CreatureTransfer {
    /// Both must have some chain.
    pub fn by_chains(actors: [&Actor; 2]) -> Result<Self, RetargetError> {
        let [source, target] = actors;
        let matched = |chain: &'_ Chain| chain_named(source, &chain.name).map(|given| given.nodes.clone());
        let pairs: Vec<_> = target.rig.chains().iter().filter_map(|chain| Some((matched(chain)?, chain))).collect();
        let error = RetargetError {
            missing_in_source: missing_chains(target, source),
            missing_in_target: missing_chains(source, target),
            faults: Vec::new(),
        };
        let depth = |chain: &Chain| target.rig.skeleton.ancestors(chain.nodes[0]).count();
        let trunk = pairs.iter().min_by_key(|(_, chain)| (chain.name != Chain::SPINE, depth(chain)));
        let (Some((given, trunk)), true) = (trunk, error == RetargetError::default()) else { return Err(error) };
        let mut puppet = Puppet::new(target, trunk.nodes[0]);
        let links = link_chains(actors, &mut puppet, |_| true);
        let legs = pairs.iter().filter(|(_, chain)| is_leg(chain)).map(|(given, chain)| [&given[..], &chain.nodes[..]]);
        Ok(Self::new(actors, puppet, links, [given, &trunk.nodes], &legs.collect::<Vec<_>>()))
    }

    /// For one kind of skeleton in another build, or with other axes. `None` if they share no joint that has children.
    pub fn by_names(actors: [&Actor; 2], namesakes: &Namesakes) -> Option<Self> {
        let [source, target] = actors;
        let skeleton = &source.rig.skeleton;
        let is_top = |joint: &usize| namesakes.target_of(*joint).is_some() && !skeleton.children(*joint).is_empty();
        let spine_start = chain_named(source, Chain::SPINE).map(|spine| spine.nodes[0]);
        let body = spine_start.into_iter().chain(namesakes.moved.iter().copied()).find(is_top)?;
        let mut puppet = Puppet::new(target, namesakes.target_of(body)?);
        let below = namesakes.pairs().filter(|(from, _)| skeleton.is_below(*from, body));
        let links = drive_all(target, &mut puppet, below.map(|(from, to)| Link::direct(from, to)).collect());
        let both = |joints: &[usize]| -> (Vec<_>, Vec<_>) {
            joints.iter().filter_map(|joint| Some((*joint, namesakes.target_of(*joint)?))).unzip()
        };
        let legs: Vec<_> =
            source.rig.chains().iter().filter(|chain| is_leg(chain)).map(|leg| both(&leg.nodes)).collect();
        let legs: Vec<_> = legs.iter().map(|(given, own)| [&given[..], &own[..]]).collect();
        let (given, own) = both(&skeleton.longest_path(body));
        Some(Self::new(actors, puppet, links, [&given, &own], &legs))
    }

    fn new(
        [source, target]: [&Actor; 2],
        mut puppet: Puppet,
        mut links: Vec<Link>,
        trunk: Match,
        legs: &[Match],
    ) -> Self {
        puppet.finish(target);
        let source_body = trunk[0][0];
        links.push(Link::direct(source_body, puppet.body));
        let is_whole = |[_, own]: &&Match| own.len() > 1 && own.array_windows().all(|[a, b]| puppet.leader(*b) == *a);
        let legs: Vec<_> = legs.iter().filter(is_whole).copied().collect();
        let measured = if legs.is_empty() { &[trunk][..] } else { &legs[..] };
        let [source_size, size] = [(source, 0), (target, 1)].map(|(actor, side)| {
            measured.iter().map(|joints| actor.rest.length_of(joints[side])).sum::<f32>() / measured.len() as f32
        });
        let scale = if (size / source_size).is_normal() { size / source_size } else { 1.0 };
        let travel = Travel { root: source.rig.root_above(source_body), scale, size };
        let legs = legs.iter().map(|[given, own]| (given[given.len() - 1], own.to_vec())).collect();
        Self { puppet, links, travel, source_body, legs }
    }

    pub fn frames(&self, actors: [&Actor; 2], given: &[Frame]) -> Vec<Frame> {
        let [source, target] = actors;
        let body = self.puppet.body;
        let shift = self
            .travel
            .to_origin(source, given[0].positions[self.source_body] - source.rest.positions[self.source_body]);
        let mut frames = Vec::new();
        for given in given {
            let moved =
                |joint: usize| (given.positions[joint] - source.rest.positions[joint] + shift) * self.travel.scale;
            let mut frame = target.rest.clone();
            frame.positions[body] += moved(self.source_body);
            for link in &self.links {
                frame.turns[link.target] = link.turn(|joint| given.turns[joint]);
            }
            self.puppet.settle(target, &mut frame);
            for (tip, leg) in &self.legs {
                // Where a leg rests under the body is the target's own, and turns with it.
                let own = leg[leg.len() - 1];
                let stance =
                    target.rest.offset(body, own) - source.rest.offset(self.source_body, *tip) * self.travel.scale;
                let goal = target.rest.positions[own] + moved(*tip) + stance_shift(&frame, body, stance);
                reach(&mut frame, leg, goal);
            }
            frames.push(frame);
        }
        self.travel.move_root(actors, &self.puppet, given, &mut frames);
        frames
    }
}

fn is_leg(chain: &Chain) -> bool {
    chain.name.split([' ', '_']).any(|word| word == "leg")
}

/// How far a foot's own place under the body has gone round with it. A sway must not drag feet, so that counts for nothing.
fn stance_shift(frame: &Frame, body: usize, stance: Vec3) -> Vec3 {
    let turn = frame.turns[body];
    let share = 1.0 - fade_out(turn.angle_between(Quat::IDENTITY), 0.5, 1.5);
    (turn * stance - stance) * share
}

/// Turns a leg's joints so that its tip comes to `goal`.
fn reach(frame: &mut Frame, leg: &[usize], goal: Vec3) {
    let before: Vec<_> = leg.array_windows().map(|[from, to]| frame.offset(*from, *to)).collect();
    let mut bones = before.clone();
    for _ in 0..REACH_STEPS {
        let tip = frame.positions[leg[0]] + bones.iter().sum::<Vec3>();
        bend_towards(&mut bones, goal - tip);
    }
    for (joint, (before, after)) in leg.iter().zip(before.into_iter().zip(bones)) {
        frame.turns[*joint] = arc(before, after) * frame.turns[*joint];
    }
}
