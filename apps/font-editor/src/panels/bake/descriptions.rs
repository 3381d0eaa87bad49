//! What each typeface offers, read on another thread.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use authoring::font::bake::{self, Description};
use engine_core::font::Bake;
use engine_core::text;
use shell::Workspace;

/// The hash of a typeface's file, and the member that was asked for.
type Key = (u64, String);

/// An entry is `None` while its file is being read, or if it cannot be.
#[derive(Clone, Default)]
pub struct Descriptions(Rc<RefCell<BTreeMap<Key, Option<Rc<Description>>>>>);

impl Descriptions {
    /// That of the settings' own typeface, once it is known.
    pub fn of(&self, settings: &Bake, workspace: &mut Workspace) -> Option<Rc<Description>> {
        let index = workspace.project.index();
        let path = &index.catalog.entry(settings.typeface.id)?.path;
        let key = (index.hash_of(path)?, settings.member.clone());
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        self.0.borrow_mut().insert(key.clone(), None);
        let file = index.file(path);
        let member = settings.member.clone();
        let read = move |_: &shell::Progress| bake::describe(&text::read_file(&file).ok()?, &member).ok();
        let all = self.clone();
        workspace.spawn("Reading the typeface", read, move |_, description| {
            all.0.borrow_mut().insert(key, description.map(Rc::new));
        });
        None
    }
}
