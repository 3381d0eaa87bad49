//! Draws a navigation link from one place to another, and moves the ends of the selected one over surfaces.

use engine_core::document::RecordId;
use engine_core::level::{NavigationLink, Transform};
use glam::{Affine3A, Vec3};
use shell::{icons, named};

use super::ends::{draw_handles, end_under, point_under};
use crate::ops::{Spot, add_label, create, step_label, to_millimetres};
use crate::overlay::{Color, Overlay, Shape, arc};
use crate::tools::tool::{Button, Context, Drag, DragEnd, Input, Reply, Tool, ToolEntry};

pub const LINK: ToolEntry = ToolEntry {
    id: "link",
    button: Some(Button {
        is_in_toolbar: false,
        ..Button::new(named("draw_navigation_link", "Draw a navigation link"), icons::BEZIER_CURVE, "")
    }),
    new: || Box::<LinkTool>::default(),
};

/// In metres. A shorter drag is a slip.
const MIN_LENGTH: f32 = 0.1;

/// A link as it was when it was taken hold of.
#[derive(Clone, Copy)]
struct PlacedLink {
    id: RecordId,
    ends: [Vec3; 2],
    world_from_local: Affine3A,
    parent_from_world: Affine3A,
}

impl PlacedLink {
    fn selected(cx: &Context) -> Option<Self> {
        let id = cx.host.selection().active().filter(|id| cx.world.is_touchable(*id))?;
        let link = cx.host.document().component::<NavigationLink>(id)?;
        let world_from_local = cx.world.hierarchy.world_from_local(id);
        let parent_from_world = cx.world.hierarchy.world_from_parent(id).inverse();
        let ends = [Vec3::ZERO, link.end].map(|end| world_from_local.transform_point3(end));
        world_from_local.inverse().is_finite().then_some(Self { id, ends, world_from_local, parent_from_world })
    }
}

/// Adding zero keeps -0 out of the file.
fn tidy(point: Vec3) -> Vec3 {
    point.map(to_millimetres) + 0.0
}

#[derive(Default)]
struct LinkTool {
    selected: Option<PlacedLink>,
}

impl Tool for LinkTool {
    fn update(&mut self, cx: &mut Context, _: &Input) {
        self.selected = PlacedLink::selected(cx);
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        if let Some(link) = self.selected
            && let Some(end) = end_under(link.ends, input)
        {
            return Reply::Drag(Box::new(EndDrag { link, end }));
        }
        match point_under(cx, input, true) {
            Some(point) => Reply::Drag(Box::new(NewLink { from: point, to: point })),
            None => Reply::Pass,
        }
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        draw_handles(self.selected.map(|link| link.ends), input, overlay);
        overlay
            .push(Shape::Hint("Drag from one place to another, or drag an end of the selected link. Esc ends".into()));
    }
}

struct NewLink {
    from: Vec3,
    to: Vec3,
}

impl Drag for NewLink {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.to = point_under(cx, input, true).unwrap_or(self.to);
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        if self.from.distance(self.to) < MIN_LENGTH {
            return DragEnd::Unused;
        }
        let link = NavigationLink { end: tidy(self.to - self.from), ..NavigationLink::default() };
        let record = create::navigation_link().with_component(&Transform::at(tidy(self.from))).with_component(&link);
        let id = RecordId::random();
        cx.host.edit(&add_label(std::slice::from_ref(&record)), &|tx| {
            create::insert_as(tx, &cx.world.hierarchy, Spot::Inside(None), vec![(id, record.clone())])
        });
        if cx.host.document().record(id).is_some() {
            cx.host.selection_mut().set([id]);
        }
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        overlay.push(Shape::Lines { segments: arc(self.from, self.to), width: 2.0, color: Color::Tool });
        overlay.extend([Shape::Marker(self.from), Shape::Marker(self.to)]);
    }
}

/// The other end stays where it is.
struct EndDrag {
    link: PlacedLink,
    end: usize,
}

impl Drag for EndDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(point) = point_under(cx, input, true).filter(|_| input.is_dragging) else { return };
        let PlacedLink { id, mut ends, world_from_local, parent_from_world } = self.link;
        ends[self.end] = point;
        let end = tidy(world_from_local.inverse().transform_vector3(ends[1] - ends[0]));
        let label = step_label("Move an end of", cx.host.document(), &[id]);
        cx.host.gesture(&label, &|tx| {
            if self.end == 0 {
                let position = tidy(parent_from_world.transform_point3(point));
                tx.update(id, |transform: &mut Transform| transform.position = position)?;
            }
            tx.update(id, |link: &mut NavigationLink| link.end = end)
        });
    }
}
