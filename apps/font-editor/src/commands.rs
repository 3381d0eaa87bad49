//! What the actions do.

use std::path::PathBuf;

use authoring::font::export::{self, Variant};
use authoring::font::slice::{self, Ink};
use authoring::font::{self, assign, bake, kern};
use authoring::installed_fonts::InstalledFont;
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use engine_core::font::{Bake, Face, Font, FontData, Glyph, Kerning, Letter, Page};
use engine_core::text::counted;
use shell::{Prompt, Workspace};

use crate::FontEditor;
use crate::model::{Model, each_selected, file_of};

pub fn edit<R>(workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut FontData) -> R) -> Option<R> {
    workspace.edit(label, |tx| font::edit(tx, change))
}

/// `member` is the font of a collection, or is empty.
pub fn use_typeface(workspace: &mut Workspace, font: RecordId, typeface: &AssetRef, member: &str) {
    let mut settings = workspace.tab.document.component(font).unwrap_or_else(|| Bake::new(typeface.clone()));
    if settings.typeface != *typeface || !member.is_empty() {
        settings.typeface = typeface.clone();
        member.clone_into(&mut settings.member);
        settings.instance.clear();
        settings.axes.clear();
    }
    workspace.edit("Choose the typeface", |tx| tx.update(font, |bake: &mut Bake| *bake = settings));
    workspace.window.show_panel("panel.bake");
}

fn member_of(font: &InstalledFont) -> String {
    if font.member.is_some() { font.full_name.clone() } else { String::new() }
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
    workspace.queue_export(out, done, move |out, progress| {
        export::export(&data, &file, &index.catalog, &unsaved, out, variant, progress)
    });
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
        let selection = &workspace.tab.selection;
        let all = assign::in_order(&self.data, self.page).into_iter();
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
    pub fn use_installed_font(&mut self, workspace: &mut Workspace) {
        let id = self.model.data.id;
        workspace.pick_installed_font("Bake from an installed font", Vec::new(), move |workspace, typeface, font| {
            use_typeface(workspace, id, &typeface, &member_of(&font));
        });
    }

    /// Offers the installed fonts that have what no typeface has, or all of them if nothing is lacking.
    pub fn add_fallback(&mut self, workspace: &mut Workspace) {
        let id = self.model.data.id;
        let mut lacking: Vec<char> = self.model.data.font.lacking.chars().chain(self.strings.missing()).collect();
        lacking.sort_unstable();
        lacking.dedup();
        let title = match lacking.len() {
            0 => "Add a fallback".to_owned(),
            count => format!("Add a fallback for the {} that no typeface has", counted(count, "character")),
        };
        workspace.pick_installed_font(&title, lacking, move |workspace, typeface, font| {
            let add = |bake: &mut Bake| {
                if !bake.fallbacks.contains(&typeface) {
                    bake.fallbacks.push(typeface);
                }
                if bake.member.is_empty() && font.member.is_some_and(|number| number > 0) {
                    bake.member = font.full_name;
                }
            };
            workspace.edit("Add a fallback", |tx| tx.update(id, add));
            workspace.window.show_panel("panel.bake");
        });
    }

    pub fn switch_capitals(&mut self, workspace: &mut Workspace) {
        let id = self.model.data.id;
        workspace.edit("Change capitals", |tx| tx.update(id, |font: &mut Font| font.capitals ^= true));
    }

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
                    data.glyphs.retain(|(_, glyph)| !is_on_page(glyph));
                    for (_, glyph) in data.glyphs.iter_mut() {
                        glyph.page -= u16::from(glyph.page > page);
                    }
                }
            });
        };
        let glyphs = self.model.data.glyphs.iter().filter(|(_, glyph)| is_on_page(glyph));
        let names: Vec<_> = glyphs.map(|(id, glyph)| self.model.label(*id, glyph)).collect();
        if names.is_empty() {
            return remove(workspace);
        }
        let title = format!("Remove the page, and the {} on it?", counted(names.len(), "glyph"));
        workspace.window.ask(Prompt::listing(title, &names).risky_choice("Remove", remove));
    }

    /// Deletes the selected glyphs and pairs. Those that a bake made stay out of the next bake too.
    pub fn delete(&mut self, workspace: &mut Workspace) {
        let is_face = |id: RecordId| workspace.tab.document.record(id).is_some_and(|record| record.has::<Face>());
        let ids: Vec<_> =
            workspace.tab.selection.ids().filter(|id| *id != self.model.data.id && !is_face(*id)).collect();
        let font = self.model.data.id;
        workspace.edit("Delete", |tx| {
            for id in ids {
                let baked = tx
                    .document()
                    .component::<Glyph>(id)
                    .filter(|glyph| glyph.baked.is_some())
                    .and_then(|glyph| char::from_u32(glyph.character.code()? as u32));
                if let Some(letter) = baked {
                    bake::leave_out(tx, font, letter)?;
                }
                if tx.document().component::<Kerning>(id).is_some_and(|pair| pair.baked.is_some()) {
                    tx.update(id, |pair: &mut Kerning| pair.amount = 0.0)?;
                } else {
                    tx.remove(id);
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
        let copy = |glyph: Glyph| {
            let Glyph { page, x, y, width, height, offset, advance, channel, colored, .. } = glyph;
            Glyph { page, x, y, width, height, offset, advance, channel, colored, ..Glyph::default() }
        };
        let copies = chosen.map(copy).collect();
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
            .copy_text(chosen.filter_map(|(_, glyph)| char::from_u32(glyph.character.code()? as u32)).collect());
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        if let Some(text) = workspace.window.take_pasted() {
            self.model.assign(workspace, &self.model.run_of_boxes(workspace), &text);
        }
    }

    pub fn shift(&mut self, workspace: &mut Workspace, later: bool) {
        let ids = self.model.run_of_boxes(workspace);
        let model = &self.model;
        edit(workspace, if later { "Skip a box" } else { "Skip a character" }, |data| {
            model.with_ink(|ink| assign::shift(data, &ids, later, ink))
        });
    }

    /// `grows` also takes in the ink of the same glyph that lies outside the box, as after a repaint.
    pub fn fit_to_ink(&mut self, workspace: &mut Workspace, grows: bool) {
        let fit = |glyph: &mut Glyph| {
            let Some(Some(sheet)) = self.model.sheets.get(usize::from(glyph.page)) else { return };
            let mut whole = glyph.area();
            if grows
                && let Some(inked) = whole.intersection(sheet.ink.whole).pixels().find(|at| sheet.ink.at(*at) >= 128)
                && let Some(found) = sheet.box_at(inked)
            {
                whole = found.union(whole);
            }
            if let Some(area) = sheet.ink.full_extent(whole) {
                glyph.crop_to(area);
            }
        };
        workspace.edit(if grows { "Fit to ink" } else { "Shrink to ink" }, each_selected(workspace, fit));
    }

    pub fn estimate_metrics(&mut self, workspace: &mut Workspace) {
        let inks = self.model.inks();
        let estimate = |glyph: &mut Glyph| {
            if !glyph.area().is_empty()
                && let Some(Some(ink)) = inks.get(usize::from(glyph.page))
            {
                slice::stand(glyph, ink, &self.model.data);
            }
        };
        workspace.edit("Estimate offset and advance", each_selected(workspace, estimate));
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
        if let Err(refusal) = workspace.tab.document.repack(&self.model.cleaned(), &index) {
            workspace.window.warn(refusal);
        }
    }
}
