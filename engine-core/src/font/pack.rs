//! Packs rectangles onto pages, each as low as it will go on a skyline.

use glam::{UVec2, uvec2};

/// Where [`pack`] put each rectangle.
pub struct Packing {
    /// The page and the corner of each rectangle.
    pub places: Vec<(usize, UVec2)>,
    /// How many pages it took.
    pub pages: usize,
    /// The size of every page. Each side is a power of two, unless it is the limit.
    pub size: UVec2,
}

/// The outline of what is on a page, as steps from left to right: where each starts, and how high it is.
struct Skyline(Vec<UVec2>);

impl Skyline {
    fn new() -> Self {
        Self(vec![UVec2::ZERO])
    }

    /// Where a rectangle comes to rest if its left edge is at the start of a step, unless it sticks out of the page.
    fn resting_place(&self, step: usize, size: UVec2, page: UVec2) -> Option<UVec2> {
        let left = self.0[step].x;
        let under = self.0[step..].iter().take_while(|other| other.x < left + size.x);
        let corner = uvec2(left, under.map(|other| other.y).max()?);
        if (corner + size).cmple(page).all() { Some(corner) } else { None }
    }

    /// Puts a rectangle as low as it will go, and returns its corner.
    fn place(&mut self, size: UVec2, page: UVec2) -> Option<UVec2> {
        let places = (0..self.0.len()).filter_map(|step| self.resting_place(step, size, page));
        let corner = places.min_by_key(|corner| corner.y)?;
        let right = corner.x + size.x;
        let first_covered = self.0.partition_point(|step| step.x < corner.x);
        let end = self.0.partition_point(|step| step.x <= right);
        let after = uvec2(right, self.0[end - 1].y);
        self.0.splice(first_covered..end, [corner + uvec2(0, size.y), after]);
        self.0.dedup_by_key(|step| step.y);
        Some(corner)
    }
}

/// Uses one page as small as will do, or else as many as it takes of `limit` a side. `None` if one rectangle is larger.
pub fn pack(sizes: &[UVec2], limit: u32) -> Option<Packing> {
    let mut tallest_first: Vec<usize> = (0..sizes.len()).filter(|index| sizes[*index].min_element() > 0).collect();
    tallest_first.sort_by_key(|index| std::cmp::Reverse((sizes[*index].y, sizes[*index].x)));
    let area = |size: UVec2| size.as_u64vec2().element_product();
    let needed: u64 = sizes.iter().copied().map(area).sum();
    for power in 4..15 {
        let side = 1 << power;
        for page_size in [uvec2(side, side / 2), uvec2(side, side)] {
            if side <= limit
                && area(page_size) >= needed
                && let Some(packing) = pack_onto(page_size, 1, sizes, &tallest_first)
            {
                return Some(packing);
            }
        }
    }
    pack_onto(UVec2::splat(limit), usize::MAX, sizes, &tallest_first)
}

/// Puts each rectangle of `order` on the first page that has room for it.
fn pack_onto(page_size: UVec2, max_pages: usize, sizes: &[UVec2], order: &[usize]) -> Option<Packing> {
    let mut pages = vec![Skyline::new()];
    let mut places = vec![(0, UVec2::ZERO); sizes.len()];
    for &index in order {
        let size = sizes[index];
        let found =
            pages.iter_mut().enumerate().find_map(|(number, page)| Some((number, page.place(size, page_size)?)));
        if let Some(place) = found {
            places[index] = place;
        } else if pages.len() < max_pages {
            let mut page = Skyline::new();
            places[index] = (pages.len(), page.place(size, page_size)?);
            pages.push(page);
        } else {
            return None;
        }
    }
    Some(Packing { places, pages: pages.len(), size: page_size })
}
