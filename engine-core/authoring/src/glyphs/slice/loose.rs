//! Glyphs that nothing frames: patches of ink are put in rows, and joined or cut until they are characters.

use engine_core::font::Area;
use glam::ivec2;

use super::Ink;
use super::metrics::middle;

/// More patches than this are a photograph, not a font. The largest are kept.
const MAX_PATCHES: usize = 20_000;

/// How far two areas overlap along an axis; negative if they are apart.
fn shared(a: Area, b: Area, axis: usize) -> i32 {
    a.max[axis].min(b.max[axis]) - a.min[axis].max(b.min[axis])
}

/// Areas in reading order.
pub fn rows(mut areas: Vec<Area>) -> Vec<Vec<Area>> {
    // The tall ones found the rows, so that a dot or an accent never does.
    areas.sort_by_key(|area| std::cmp::Reverse(area.size().y));
    let mut rows: Vec<(Area, Vec<Area>)> = Vec::new();
    for area in areas {
        let away = |(band, members): &(Area, Vec<Area>)| {
            let overlap = shared(*band, area, 1);
            let height = band.size().y;
            let own = area.size().y;
            let under = members
                .iter()
                .filter(|member| shared(**member, area, 0) > 0)
                .map(|member| -shared(*member, area, 1))
                .min();
            match under {
                _ if overlap * 2 >= own => Some(-overlap),
                // An accent lies above its letter, and a comma or a cedilla hangs just below the line.
                Some(gap) if own * 2 < height && area.min.y < band.min.y && gap * 3 < height => Some(gap.max(0)),
                _ => (own * 2 < height && -overlap * 5 < height).then_some(height - overlap),
            }
        };
        match rows.iter_mut().filter_map(|row| Some((away(row)?, row))).min_by_key(|(away, _)| *away) {
            Some((_, (band, members))) => {
                members.push(area);
                // Not their very extremes, so that one giant does not swallow the rows beside it.
                let tall: Vec<_> = members.iter().filter(|it| it.size().y * 5 > band.size().y * 3).take(64).collect();
                let outer = |end: fn(&Area) -> i32| {
                    let mut ends: Vec<_> = tall.iter().map(|it| end(it)).collect();
                    ends.sort_unstable();
                    ends.get(ends.len() / 4).copied()
                };
                if let Some((top, negated_bottom)) = outer(|member| member.min.y).zip(outer(|member| -member.max.y)) {
                    band.min.y = top;
                    band.max.y = -negated_bottom;
                }
            }
            None => rows.push((area, vec![area])),
        }
    }
    rows.sort_by_key(|(band, _)| band.min.y + band.max.y);
    for (_, members) in &mut rows {
        members.sort_by_key(|area| area.min.x + area.max.x);
    }
    rows.into_iter().map(|(_, members)| members).collect()
}

/// Joins what lies mostly above or below something else, as the dot of an i does.
fn stacked(mut row: Vec<Area>) -> Vec<Area> {
    row.sort_by_key(|area| std::cmp::Reverse(area.size().x));
    let mut joined: Vec<Area> = Vec::new();
    for area in row {
        match joined
            .iter_mut()
            .max_by_key(|it| shared(**it, area, 0))
            .filter(|it| shared(**it, area, 0) * 2 >= area.size().x)
        {
            Some(wider) => *wider = wider.union(area),
            None => joined.push(area),
        }
    }
    joined.sort_by_key(|area| area.min.x + area.max.x);
    joined
}

/// How unlikely it is that each two neighbours are one character. Below zero, they probably are.
fn seams(row: &[Area]) -> impl Iterator<Item = f32> {
    let height = row.iter().map(|it| it.size().y).max().unwrap_or(1) as f32;
    let usual = middle(row.windows(2).map(|pair| -shared(pair[0], pair[1], 0))).unwrap_or(1).max(1) as f32;
    let bottom = middle(row.iter().map(|it| it.max.y)).unwrap_or(0) as f32;
    row.windows(2).map(move |pair| {
        let gap = -shared(pair[0], pair[1], 0) as f32;
        let both = pair[0].union(pair[1]);
        let is_raised = |area: &Area| (area.max.y as f32) < bottom - height * 0.3 && area.size().x < area.size().y + 2;
        let are_quotes =
            pair.iter().all(is_raised) && (pair[0].size() - pair[1].size()).abs().max_element() <= 1 && gap <= usual;
        gap / usual.max(height * 0.1) + 1.5 * both.size().x as f32 / height + if are_quotes { -3.0 } else { 1.0 }
    })
}

/// Where to cut an area in two, and how unlikely it is that it holds two characters.
fn cut(ink: &Ink, area: Area, usual: i32) -> Option<(f32, i32)> {
    let size = area.size();
    let margin = (size.x / 4).min(usual / 2).max(1);
    let column =
        |x: i32| (area.min.y..area.max.y).map(|y| f32::from(ink.at(ivec2(x, y)))).sum::<f32>() / 255.0 / size.y as f32;
    let thinnest = (area.min.x + margin..area.max.x - margin).min_by(|a, b| column(*a).total_cmp(&column(*b)))?;
    Some((column(thinnest) * 2.0 - size.x as f32 / usual as f32, thinnest))
}

/// Rows of glyphs. With `expected` above zero, the likeliest joins or cuts are made to come to that many.
pub fn glyphs(ink: &Ink, expected: usize) -> Vec<Vec<Area>> {
    let mut patches = ink.blobs((f32::from(ink.values.iter().copied().max().unwrap_or(0)) * 0.75).max(1.0) as u8);
    patches.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let patches: Vec<_> = patches.into_iter().take(MAX_PATCHES).map(|(area, _)| area).collect();
    let mut rows: Vec<_> = rows(patches).into_iter().map(stacked).collect();
    let count = |rows: &[Vec<Area>]| rows.iter().map(Vec::len).sum::<usize>();
    // Far from the count, the characters are what is wrong, and forcing it would only hide that.
    let expected =
        Some(expected).filter(|wanted| *wanted > 0 && (count(&rows) * 2 / 5..=count(&rows) * 3).contains(wanted));
    while expected.is_none_or(|expected| count(&rows) > expected) {
        let all = rows
            .iter()
            .enumerate()
            .flat_map(|(row, areas)| seams(areas).enumerate().map(move |(at, cost)| (cost, row, at)));
        let max_cost = if expected.is_some() { 3.2 } else { 0.0 };
        let cheapest = all.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, row, at)) = cheapest.filter(|(cost, ..)| *cost < max_cost) else { break };
        rows[row][at] = rows[row].remove(at + 1).union(rows[row][at]);
    }
    while expected.is_some_and(|expected| count(&rows) < expected) {
        let usual = middle(rows.iter().flatten().map(|area| area.size().x.min(area.size().y))).unwrap_or(1).max(1);
        let all = rows.iter().enumerate().flat_map(|(row, areas)| {
            areas.iter().enumerate().filter_map(move |(at, area)| Some((cut(ink, *area, usual)?, row, at)))
        });
        let Some(((_, x), row, at)) = all.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|it| it.0.0 < -1.0) else {
            break;
        };
        let area = rows[row][at];
        let halves = [Area { max: area.max.with_x(x), ..area }, Area { min: area.min.with_x(x), ..area }];
        rows[row].splice(at..=at, halves.map(|half| ink.full_extent(half).unwrap_or(half)));
    }
    rows
}
