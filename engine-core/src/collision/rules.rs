//! Decides what an entity collides as, from its own components and from those above it.

use std::sync::Arc;

use glam::Affine3A;
use physics::Motion;

use super::entity::{EntityCollider, SharedParts, Source};
use super::inputs::{Level, is_group};
use super::layers::LayerNames;
use super::shapes::{Input, Recipe, ShapeCache};
use crate::document::RecordId;
use crate::level::{
    Animator, Attachment, BrushRole, Character, Collider, ColliderMotion, ColliderShape, Movable, Script,
};

/// What an entity means to those below it, apart from its place.
#[derive(Clone, Default, PartialEq)]
pub struct Traits {
    own: Option<Arc<Collider>>,
    /// That of its model's import settings.
    of_model: Option<Collider>,
    /// It has a collider and no geometry.
    is_group: bool,
    is_moved: bool,
    is_attached: bool,
    is_character: bool,
}

impl Traits {
    pub fn of(level: &Level, id: RecordId) -> Self {
        let Some(record) = level.document.record(id) else { return Self::default() };
        let own = record.component().map(Arc::new);
        Self {
            is_group: own.is_some() && is_group(record),
            own,
            of_model: level.model(id).and_then(|model| model.collider.clone()),
            is_moved: record.has::<Movable>() || record.has::<Script>() || record.has::<Animator>(),
            is_attached: record.has::<Attachment>(),
            is_character: record.has::<Character>(),
        }
    }

    /// Whether its shape depends on all that lies below it.
    pub fn is_fitted_group(&self) -> bool {
        self.is_group && self.own.as_ref().is_some_and(|collider| collider.shape.is_fitted())
    }
}

#[derive(Clone, Copy, Default)]
enum Mover {
    #[default]
    Nothing,
    /// By moving this entity.
    Game(RecordId),
    Body {
        id: RecordId,
        body_from_local: Affine3A,
    },
}

/// What holds at an entity, and is handed down to its children.
#[derive(Clone, Default)]
pub struct Context {
    mover: Mover,
    /// Only a `Collider` of its own gives an entity a shape here. Otherwise a character would meet its own body.
    needs_own_collider: bool,
    /// The collider of the nearest group that stands for those below it.
    group: Option<Arc<Collider>>,
}

impl Context {
    /// That of the entity `id`, whose parent has this one.
    pub fn below(&self, level: &Level, id: RecordId, traits: &Traits) -> Self {
        // A zone says nothing about the things in it.
        let stands_for_others = |collider: &Arc<Collider>| !(collider.trigger && collider.shape.is_primitive());
        let own_group = traits.own.clone().filter(|collider| traits.is_group && stands_for_others(collider));
        let hangs_in_body = traits.is_attached && matches!(self.mover, Mover::Body { .. });
        Self {
            mover: self.mover_below(level, id, traits),
            needs_own_collider: self.needs_own_collider || traits.is_character || hangs_in_body,
            group: own_group.or_else(|| self.group.clone()),
        }
    }

    fn mover_below(&self, level: &Level, id: RecordId, traits: &Traits) -> Mover {
        if traits.is_character {
            return Mover::Game(id);
        }
        let is_free = self.group.is_none() && !self.needs_own_collider && !matches!(self.mover, Mover::Body { .. });
        let collider = traits.own.as_deref().or(traits.of_model.as_ref().filter(|_| is_free));
        let is_trigger = collider.is_some_and(|collider| collider.trigger);
        match (collider.map(|collider| collider.motion).unwrap_or_default(), self.mover) {
            (ColliderMotion::Static, _) => Mover::Nothing,
            (ColliderMotion::Dynamic, _) if !is_trigger => Mover::Body { id, body_from_local: Affine3A::IDENTITY },
            (ColliderMotion::Dynamic | ColliderMotion::Moved, _) => Mover::Game(id),
            (ColliderMotion::Auto, _) if traits.is_attached => Mover::Game(id),
            (ColliderMotion::Auto, Mover::Body { id: body, body_from_local }) => {
                Mover::Body { id: body, body_from_local: body_from_local * level.parent_from_local(id) }
            }
            (ColliderMotion::Auto, _) if traits.is_moved => Mover::Game(id),
            (ColliderMotion::Auto, above) => above,
        }
    }
}

/// One entity that is being decided on.
pub struct Subject<'a> {
    pub level: Level<'a>,
    pub id: RecordId,
    pub traits: &'a Traits,
    /// Its own, not its parent's.
    pub context: &'a Context,
}

impl Subject<'_> {
    /// `None` if nothing meets it.
    pub fn collider(&self, layers: &LayerNames, cache: &mut ShapeCache) -> Option<EntityCollider> {
        let world_from_local = self.level.hierarchy.world_from_local(self.id);
        if !world_from_local.is_finite() || world_from_local.matrix3.determinant() == 0.0 {
            return None;
        }
        let plain = Collider::default();
        let Traits { own, of_model, .. } = self.traits;
        let settings = own.as_deref().or(self.context.group.as_deref()).or(of_model.as_ref()).unwrap_or(&plain);
        let brush_role = self.level.looks.brushes().role_of(self.id);
        let trigger = settings.trigger || brush_role == Some(BrushRole::Trigger);
        let (motion, body, body_from_local) = match self.context.mover {
            Mover::Nothing => (Motion::Static, self.id, Affine3A::IDENTITY),
            Mover::Body { id, body_from_local } if !trigger => (Motion::Dynamic, id, body_from_local),
            Mover::Game(_) | Mover::Body { .. } => (Motion::Moved, self.id, Affine3A::IDENTITY),
        };
        let mover = match self.context.mover {
            Mover::Nothing => None,
            Mover::Game(id) | Mover::Body { id, .. } => Some(id),
        };
        let (source, inputs) = self.shapes();
        let is_dynamic_body = motion == Motion::Dynamic && body == self.id;
        if inputs.is_empty() && !is_dynamic_body {
            return None;
        }
        let is_filled = trigger || motion == Motion::Dynamic;
        let share = |(input, shape)| SharedParts(cache.share(Recipe { input, shape, is_filled }));
        let number_or = |number: f32, default: f32| if number.is_finite() { number.max(0.0) } else { default };
        Some(EntityCollider {
            world_from_local,
            motion,
            trigger,
            layers: layers.of(settings),
            mass: settings.mass.filter(|mass| *mass > 0.0 && mass.is_finite()),
            friction: number_or(settings.friction, plain.friction),
            bounce: number_or(settings.bounce, plain.bounce).min(1.0),
            body,
            body_from_local,
            mover,
            source,
            shapes: inputs.into_iter().map(share).collect(),
        })
    }

    /// The shape that a collider in the level asks for, and whose collider that is.
    fn wanted(&self) -> (ColliderShape, Source) {
        match (&self.traits.own, &self.context.group) {
            (Some(own), _) => (own.shape, Source::Own),
            (None, _) if self.context.needs_own_collider => (ColliderShape::None, Source::Above),
            (None, Some(group)) if group.shape.is_primitive() => (ColliderShape::None, Source::Above),
            (None, Some(group)) => (group.shape, Source::Above),
            (None, None) => (ColliderShape::Auto, Source::Mesh),
        }
    }

    /// Each piece of its geometry with the shape to make of it, and what decided on the first.
    fn shapes(&self) -> (Source, Vec<(Input, ColliderShape)>) {
        let Self { level, id, .. } = *self;
        let (shape, source) = self.wanted();
        let inputs = match shape {
            ColliderShape::Auto => return self.shapes_by_default(),
            ColliderShape::None => Vec::new(),
            _ if shape.is_fitted() && self.is_loading() => Vec::new(),
            _ if shape.is_fitted() => vec![level.to_fit(id)],
            _ if shape.is_primitive() => vec![Input::Group(Vec::new())],
            _ => [level.mesh(id), level.blockout(id), self.brush(), level.patch(id)].into_iter().flatten().collect(),
        };
        (source, inputs.into_iter().map(|input| (input, shape)).collect())
    }

    /// Whether its only geometry is a model that is not there.
    fn is_loading(&self) -> bool {
        !self.traits.is_group && matches!(self.level.to_fit(self.id), Input::Group(members) if members.is_empty())
    }

    fn shapes_by_default(&self) -> (Source, Vec<(Input, ColliderShape)>) {
        let as_it_is = |source: Source, input: Option<Input>| Some((source, input?, ColliderShape::Auto));
        let found = [
            self.of_mesh(),
            as_it_is(Source::Blockout, self.level.blockout(self.id)),
            as_it_is(Source::Brush, self.brush()),
            as_it_is(Source::Brush, self.level.patch(self.id)),
        ];
        let source = found.iter().flatten().next().map_or(Source::Own, |(source, ..)| *source);
        (source, found.into_iter().flatten().map(|(_, input, shape)| (input, shape)).collect())
    }

    /// A passable brush counts only if its own collider makes something else of it, such as a trigger.
    fn brush(&self) -> Option<Input> {
        let is_changed = self.traits.own.as_ref().is_some_and(|own| own.trigger || own.shape != ColliderShape::Auto);
        let is_passable = self.level.looks.brushes().role_of(self.id) == Some(BrushRole::Passable);
        self.level.brush(self.id).filter(|_| is_changed || !is_passable)
    }

    fn of_mesh(&self) -> Option<(Source, Input, ColliderShape)> {
        let drawn = self.level.mesh(self.id)?;
        let model = self.level.model(self.id);
        let shape = self.traits.of_model.as_ref().map_or(ColliderShape::Auto, |collider| collider.shape);
        if shape != ColliderShape::Auto {
            return (shape != ColliderShape::None).then_some((Source::Model, drawn, shape));
        }
        if let Some(model) = model.filter(|model| model.meshes.is_some()) {
            return Some((Source::Model, Input::Named(model.clone()), shape));
        }
        let is_animated =
            model.is_some_and(|model| model.is_skinned) || self.level.document.record(self.id)?.has::<Animator>();
        let is_asked_for = self.traits.own.is_some() || self.traits.of_model.is_some();
        (is_asked_for || !is_animated).then_some((Source::Mesh, drawn, shape))
    }
}
