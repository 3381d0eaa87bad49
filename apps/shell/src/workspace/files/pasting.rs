//! Offers to bring along the assets of what is pasted from another project.

use std::path::PathBuf;
use std::rc::Rc;

use authoring::project::{Needs, Operation, Transfer, read_other_project};
use authoring::tree::copy;
use engine_core::document::Document;
use engine_core::text::{counted, listed, size_text};

use crate::document::TabId;
use crate::{Prompt, Workspace};

type Insert = Rc<dyn Fn(&mut Workspace, Document)>;

/// A paste that waits for a job or for the user.
#[derive(Clone)]
struct Paste {
    text: Rc<str>,
    tab: TabId,
    insert: Insert,
}

impl Paste {
    /// The text is read anew, as components may have been declared meanwhile.
    fn finish(&self, workspace: &mut Workspace, transfer: Option<&Transfer>) {
        if workspace.tab.id != self.tab {
            return workspace.window.warn("Another document has come to the front, so nothing was pasted");
        }
        let format = workspace.tab.document.format();
        let copied = match transfer {
            Some(transfer) => transfer.read(&self.text, format),
            None => Document::parse(self.text.as_bytes(), "clipboard".as_ref(), format).map(|it| it.document),
        };
        match copied {
            Ok(copied) => (self.insert)(workspace, copied),
            Err(problem) => workspace.report(&problem),
        }
    }
}

impl Workspace {
    /// Takes over a paste whose `text` comes from another project. Returns whether it did.
    ///
    /// `copied` is the text as read. `insert` gets the records to add, unless the user cancels.
    pub fn paste_from_other_project(
        &mut self,
        text: &str,
        copied: &Document,
        insert: impl Fn(&mut Self, Document) + 'static,
    ) -> bool {
        let Some(root) = copy::project_of(text) else { return false };
        if self.project.watched.is_none() || root == self.catalog().root() {
            return false;
        }
        let lacks_something = !Needs::of(copied, self.catalog()).is_empty();
        let paste = Paste { text: text.into(), tab: self.tab.id, insert: Rc::new(insert) };
        self.look_in_other_project(root, lacks_something, paste);
        true
    }

    fn look_in_other_project(&mut self, root: PathBuf, lacks_something: bool, paste: Paste) {
        let index = self.project.index();
        let text = paste.text.to_string();
        let format = self.tab.document.format().clone();
        let look = move |_: &_| Transfer::for_paste(read_other_project(&root)?.into(), &index, &text, &format);
        self.spawn("Looking for what the pasted items use", look, move |this, transfer| match transfer {
            Ok(transfer) if transfer.is_empty() => {
                paste.finish(this, Some(&transfer));
                this.tell_what_is_left_out(&transfer);
            }
            Ok(transfer) => this.ask_to_bring(transfer, paste),
            Err(_) if !lacks_something => paste.finish(this, None),
            Err(problem) => {
                paste.finish(this, None);
                let cause = format!("{}: {}", problem.path.display(), problem.message);
                this.window.warn(format!("No assets were brought along. {cause}"));
            }
        });
    }

    fn tell_what_is_left_out(&mut self, transfer: &Transfer) {
        if !transfer.left_out.is_empty() {
            self.window.warn(format!("Not brought along: {}", listed(&transfer.left_out)));
        }
    }

    fn ask_to_bring(&mut self, transfer: Transfer, paste: Paste) {
        let files = transfer.files();
        let components = transfer.components();
        let mut amounts = Vec::new();
        if !files.is_empty() {
            amounts.push(format!("{} ({})", counted(files.len(), "file"), size_text(transfer.size())));
        }
        if !components.is_empty() {
            amounts.push(counted(components.len(), "component"));
        }
        let lines = components.iter().map(|name| format!("The component {name}"));
        let lines: Vec<_> = lines.chain(files).collect();
        let mut prompt = Prompt::listing(format!("Bring along {}?", listed(amounts)), &lines)
            .with_note(&format!("They are copied from {}. No file here is replaced.", transfer.source().display()));
        if !transfer.left_out.is_empty() {
            prompt = prompt.with_note(&format!("These cannot be brought: {}.", listed(&transfer.left_out)));
        }
        let bare = paste.clone();
        let names_only = transfer.without_assets();
        let prompt = prompt
            .choice("Bring them along", |this| this.bring_and_paste(transfer, paste))
            .choice("Paste without them", move |this| bare.finish(this, Some(&names_only)));
        self.window.ask(prompt);
    }

    fn bring_and_paste(&mut self, transfer: Transfer, paste: Paste) {
        self.operate_for(
            move |index| {
                // The project may have changed while the question was open.
                let transfer = transfer.plan_again(index)?;
                Ok((Operation::bring(index, &transfer)?, transfer))
            },
            move |this, _, transfer| paste.finish(this, Some(&transfer)),
        );
    }
}
