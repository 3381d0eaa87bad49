//! What the actions do.

use std::path::PathBuf;

use authoring::font::export::{self, Variant};
use authoring::font::slice::{self, Ink};
use authoring::font::{self, assign, bake, kern};
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use engine_core::font::{Bake, FontData, Glyph, Kerning, Letter, Page};
use engine_core::text::counted;
use shell::{Prompt, Workspace};

use crate::FontEditor;
use crate::model::{Model, each_selected, file_of};

pub fn edit<R>(workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut FontData) -> R) -> Option<R> {
    workspace.edit(label, |tx| font::edit(tx, change))
}

pub fn use_typeface(workspace: &mut Workspace, font: RecordId, typeface: &AssetRef) {
    workspace.edit("Choose the typeface", |tx| tx.update(font, |bake: &mut Bake| bake.typeface = typeface.clone()));
    workspace.window.show_panel("panel.bake");
    bake(workspace);
}

pub fn bake(workspace: &mut Workspace) {
    workspace.bake_font(|_, _| ());
}

pub fn export(workspace: &mut Workspace, variant: Variant, ending: &'static str) {
    workspace.pick_export(ending, move |workspace, out| {
        workspace.catch_up_with_bake(move |workspace, is_current| {
            if is_current {
                export_to(workspace, variant, out);
            }
        });
    });
}

fn export_to(workspace: &mut Workspace, variant: Variant, out: PathBuf) {
    let data = FontData::of(&workspace.tab.document);
    let index = workspace.project.index();
    let file = file_of(workspace);
    let unsaved = workspace.tab.document.generated.of_all(&data, &index);
    if let Some(warning) = authoring::export::unsettled(&workspace.tab.document, &file) {
        workspace.report(&warning);
    }
    let done = format!("Exported {}", workspace.project.short_path(&out));
    workspace.queue_job(
        shell::Job::uninterrupted("Exporting", shell::Claim::File(out.clone())),
        move |_| export::export(&data, &file, &index.catalog, &unsaved, &out, variant),
        |workspace, result| match result {
            Ok(warnings) => {
                workspace.window.tell(done);
                for warning in &warnings {
                    workspace.report(warning);
                }
            }
            Err(problem) => workspace.report(&problem),
        },
    );
}

pub fn pick_text_to_cover(workspace: &mut Workspace) {
    workspace.pick_file("Choose a text that the font must cover", &[], |workspace, file| {
        match workspace.catalog().relative(&file) {
            Some(path) => {
                edit(workspace, "Check against a text", |data| data.font.covers.push(path));
                workspace.window.show_panel("panel.problems");
            }
            None => workspace.window.warn("The text file has to be in the project"),
        }
    });
}

impl Model {
    pub fn with_ink<R>(&self, work: impl FnOnce(&Ink) -> R) -> R {
        work(self.shown().map_or(&Ink::default(), |sheet| &sheet.ink))
    }

    /// In reading order: the selected boxes if there are several, or else all from the selected one on.
    pub fn run_of_boxes(&self, workspace: &Workspace) -> Vec<RecordId> {
        let (selection, all) = (&workspace.tab.selection, assign::in_order(&self.data, self.page).into_iter());
        match selection.len() {
            0 => all.collect(),
            1 => all.skip_while(|id| !selection.contains(*id)).collect(),
            _ => all.filter(|id| selection.contains(*id)).collect(),
        }
    }

    pub fn assign(&self, workspace: &mut Workspace, ids: &[RecordId], text: &str) {
        let letters: Vec<_> = slice::letters(text).map(Letter::from).collect();
        if letters.len() > ids.len() {
            workspace.window.warn(format!("{} had no box", counted(letters.len() - ids.len(), "character")));
        }
        edit(workspace, "Assign characters", |data| self.with_ink(|ink| assign::assign(data, ids, letters, ink)));
    }
}

impl FontEditor {
    pub fn add_page(&mut self, workspace: &mut Workspace, image: &AssetRef) {
        let pages = &self.model.data.font.pages;
        let page = pages.iter().position(|page| page.image == *image).unwrap_or(pages.len());
        if page == pages.len() {
            edit(workspace, "Add a page", |data| {
                data.font.pages.push(Page { image: image.clone(), ..Page::default() })
            });
        }
        self.model.page = page as u16;
        workspace.window.show_panel("panel.slice");
    }

    pub fn remove_page(&mut self, workspace: &mut Workspace) {
        let page = self.model.page;
        let is_on_page = move |glyph: &Glyph| glyph.page == page && !glyph.area().is_empty();
        let remove = move |workspace: &mut Workspace| {
            edit(workspace, "Remove the page", |data| {
                if usize::from(page) < data.font.pages.len() {
                    data.font.pages.remove(page.into());
                    data.glyphs.retain(|(_, it)| !is_on_page(it));
                    data.glyphs.iter_mut().for_each(|(_, it)| it.page -= u16::from(it.page > page));
                }
            });
        };
        let glyphs = self.model.data.glyphs.iter().filter(|(_, it)| is_on_page(it));
        let names: Vec<_> = glyphs.map(|(_, it)| it.character.label().to_string()).collect();
        if names.is_empty() {
            return remove(workspace);
        }
        let title = format!("Remove the page, and the {} on it?", counted(names.len(), "glyph"));
        workspace.window.ask(Prompt::listing(title, &names).risky_choice("Remove", remove));
    }

    /// What a bake made is left out of the next one too.
    pub fn delete(&mut self, workspace: &mut Workspace) {
        let (ids, font) = (
            workspace.tab.selection.ids().filter(|id| *id != self.model.data.id).collect::<Vec<_>>(),
            self.model.data.id,
        );
        workspace.edit("Delete", |tx| {
            for id in ids {
                let baked = tx
                    .document()
                    .component::<Glyph>(id)
                    .filter(|it| it.baked.is_some())
                    .and_then(|it| char::from_u32(it.character.code()? as u32));
                if let Some(letter) = baked {
                    bake::leave_out(tx, font, letter)?;
                }
                match tx.document().component::<Kerning>(id).filter(|pair| pair.baked.is_some()) {
                    Some(_) => tx.update(id, |pair: &mut Kerning| pair.amount = 0.0)?,
                    None => tx.remove(id),
                }
            }
            Ok(())
        });
    }

    fn add_glyphs(workspace: &mut Workspace, label: &str, glyphs: Vec<Glyph>) {
        let added: Vec<_> = glyphs.into_iter().map(|glyph| (RecordId::random(), glyph)).collect();
        edit(workspace, label, |data| data.glyphs.extend(added.clone()));
        workspace.tab.selection.set(added.into_iter().map(|(id, _)| id));
    }

    /// The copies share their originals' pictures, and have no characters yet.
    pub fn duplicate(&mut self, workspace: &mut Workspace) {
        let chosen = workspace.tab.selection.ids().filter_map(|id| workspace.tab.document.component::<Glyph>(id));
        let copies = chosen.map(|it| Glyph { character: Letter::default(), baked: None, sliced: None, ..it }).collect();
        Self::add_glyphs(workspace, "Duplicate", copies);
    }

    pub fn add_space(&mut self, workspace: &mut Workspace) {
        let advance = (self.model.data.font.size * 0.3).round().max(1.0);
        Self::add_glyphs(workspace, "Add a space", vec![Glyph { character: ' '.into(), advance, ..Glyph::default() }]);
    }

    pub fn copy(&mut self, workspace: &mut Workspace) {
        let chosen = self.model.data.glyphs.iter().filter(|(id, _)| workspace.tab.selection.contains(*id));
        workspace
            .window
            .ctx
            .copy_text(chosen.filter_map(|(_, it)| char::from_u32(it.character.code()? as u32)).collect());
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        if let Some(text) = workspace.window.take_pasted() {
            self.model.assign(workspace, &self.model.run_of_boxes(workspace), &text);
        }
    }

    pub fn shift(&mut self, workspace: &mut Workspace, later: bool) {
        let (ids, model) = (self.model.run_of_boxes(workspace), &self.model);
        edit(workspace, if later { "Skip a box" } else { "Skip a character" }, |data| {
            model.with_ink(|ink| assign::shift(data, &ids, later, ink))
        });
    }

    /// `grows` also takes in the ink of the same glyph that lies outside the box, as after a repaint.
    pub fn fit_to_ink(&mut self, workspace: &mut Workspace, grows: bool) {
        let fit = |glyph: &mut Glyph| {
            let Some(Some(sheet)) = self.model.sheets.get(usize::from(glyph.page)) else { return };
            let inked =
                glyph.area().intersection(sheet.ink.whole).pixels().find(|at| grows && sheet.ink.at(*at) >= 128);
            let whole = inked.and_then(|at| sheet.box_at(at)).map_or(glyph.area(), |found| found.union(glyph.area()));
            sheet.ink.full_extent(whole).into_iter().for_each(|area| glyph.crop_to(area));
        };
        workspace.edit(if grows { "Fit to ink" } else { "Shrink to ink" }, each_selected(workspace, fit));
    }

    pub fn estimate_metrics(&mut self, workspace: &mut Workspace) {
        let (inks, data) = (self.model.inks(), &self.model.data);
        let stand = |glyph: &mut Glyph| {
            inks.get(usize::from(glyph.page)).into_iter().flatten().for_each(|ink| slice::stand(glyph, ink, data))
        };
        workspace.edit(
            "Estimate offset and advance",
            each_selected(workspace, |glyph| {
                if !glyph.area().is_empty() {
                    stand(glyph)
                }
            }),
        );
    }

    pub fn suggest_kerning(&mut self, workspace: &mut Workspace) {
        let pairs: Vec<_> =
            kern::suggest(&self.model.data, &self.model.inks()).into_iter().map(Kerning::with_id).collect();
        workspace.window.tell(format!("Added {}", counted(pairs.len(), "kerning pair")));
        edit(workspace, "Suggest kerning", |data| data.pairs.extend(pairs));
        workspace.window.show_panel("panel.kerning");
    }

    pub fn repack(&mut self, workspace: &mut Workspace) {
        let index = workspace.project.index();
        workspace
            .tab
            .document
            .repack(&self.model.cleaned(), &index)
            .unwrap_or_else(|refusal| workspace.window.warn(refusal));
    }
}
