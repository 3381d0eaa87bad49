//! How panels are arranged, as an editor asks for it and as it is saved.

use egui_dock::{Node, NodeIndex, Tree};
use serde::{Deserialize, Serialize};

/// The dock stores its tree in an array that doubles with each level, so a saved layout may only be so deep.
const MAX_NODES: usize = 1 << 12;

/// An arrangement of panels, named by their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// The ids, and which is in front.
    Tabs(Vec<String>, usize),
    /// The share of the left one, and the two.
    Beside(f32, Box<[Layout; 2]>),
    Above(f32, Box<[Layout; 2]>),
}

/// A panel, as the dock shows it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tab {
    pub id: &'static str,
    pub title: &'static str,
    pub icon: &'static str,
}

/// The id that a saved layout means by `saved`. Layouts from before panels had ids hold their titles.
fn panel_id(saved: &str) -> String {
    if saved.starts_with("panel.") {
        saved.to_owned()
    } else {
        format!("panel.{}", saved.to_lowercase().replace(' ', "_"))
    }
}

impl Layout {
    pub fn tabs(ids: &[&str]) -> Self {
        Self::Tabs(ids.iter().map(|id| id.to_string()).collect(), 0)
    }

    #[must_use]
    pub fn beside(self, share: f32, right: Self) -> Self {
        Self::Beside(share, Box::new([self, right]))
    }

    #[must_use]
    pub fn above(self, share: f32, below: Self) -> Self {
        Self::Above(share, Box::new([self, below]))
    }

    pub(crate) fn of(tree: &Tree<Tab>, index: NodeIndex) -> Option<Self> {
        let halves = || Some(Box::new([Self::of(tree, index.left())?, Self::of(tree, index.right())?]));
        match tree.iter().nth(index.0)? {
            Node::Leaf(leaf) => {
                Some(Self::Tabs(leaf.tabs.iter().map(|tab| tab.id.to_owned()).collect(), leaf.active.0))
            }
            Node::Horizontal(split) => Some(Self::Beside(split.fraction, halves()?)),
            Node::Vertical(split) => Some(Self::Above(split.fraction, halves()?)),
            Node::Empty => None,
        }
    }

    /// Fills the leaf at `index`, taking each panel out of `unplaced`. Fails on a layout that could not be shown.
    pub(crate) fn build(&self, tree: &mut Tree<Tab>, index: NodeIndex, unplaced: &mut Vec<Tab>) -> Option<()> {
        match self {
            Self::Tabs(ids, active) => {
                let take = |id: &String| {
                    let position = unplaced.iter().position(|tab| tab.id == panel_id(id))?;
                    Some(unplaced.remove(position))
                };
                let tabs = ids.iter().map(take).collect::<Option<_>>()?;
                tree[index] = Node::leaf_with(tabs);
                tree.set_active_tab(index, *active).ok()
            }
            Self::Beside(share, halves) | Self::Above(share, halves) => {
                let side =
                    if matches!(self, Self::Beside(..)) { egui_dock::Split::Right } else { egui_dock::Split::Below };
                if !(0.0..=1.0).contains(share) || index.0 >= MAX_NODES {
                    return None;
                }
                let [first, second] = tree.split(index, side, *share, Node::leaf(Tab::default()));
                halves[0].build(tree, first, unplaced)?;
                halves[1].build(tree, second, unplaced)
            }
        }
    }
}
