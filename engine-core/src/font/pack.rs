//! Packs rectangles onto pages, each as low as it will go on a skyline.

use glam::{UVec2, uvec2};

pub struct Packing {
    /// The page and the corner of each rectangle.
    pub places: Vec<(usize, UVec2)>,
    pub pages: usize,
    /// Of every page. Each side is a power of two, unless it is the limit.
    pub size: UVec2,
}

/// Where each level stretch starts, and how high it is.
struct Skyline(Vec<UVec2>);

impl Skyline {
    fn place(&mut self, size: UVec2, page: UVec2) -> Option<UVec2> {
        let resting = |(first, step): (usize, &UVec2)| {
            let under = self.0[first..].iter().take_while(|other| other.x < step.x + size.x);
            Some(uvec2(step.x, under.map(|other| other.y).max()?)).filter(|corner| (*corner + size).cmple(page).all())
        };
        let corner = self.0.iter().enumerate().filter_map(resting).min_by_key(|corner| corner.y)?;
        let right = corner.x + size.x;
        let (first, end) =
            (self.0.partition_point(|step| step.x < corner.x), self.0.partition_point(|step| step.x <= right));
        let after = uvec2(right, self.0[end - 1].y);
        self.0.splice(first..end, [corner + uvec2(0, size.y), after]);
        self.0.dedup_by_key(|step| step.y);
        Some(corner)
    }
}

/// Uses one page as small as will do, or else as many as it takes of `limit` a side. `None` if one rectangle is larger.
pub fn pack(sizes: &[UVec2], limit: u32) -> Option<Packing> {
    let mut order: Vec<usize> = (0..sizes.len()).filter(|index| sizes[*index].min_element() > 0).collect();
    order.sort_by_key(|index| std::cmp::Reverse((sizes[*index].y, sizes[*index].x)));
    let attempt = |size: UVec2, most: usize| {
        let (mut pages, mut places) = (vec![Skyline(vec![UVec2::ZERO])], vec![(0, UVec2::ZERO); sizes.len()]);
        for &index in &order {
            let found = pages.iter_mut().enumerate().find_map(|(page, it)| Some((page, it.place(sizes[index], size)?)));
            places[index] = found.or_else(|| {
                let page = Some(pages.len()).filter(|count| *count < most)?;
                Some((page, pages.push_mut(Skyline(vec![UVec2::ZERO])).place(sizes[index], size)?))
            })?;
        }
        Some(Packing { places, pages: pages.len(), size })
    };
    let needed: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
    let smaller = (4..15).flat_map(|power| [uvec2(1 << power, 1 << (power - 1)), UVec2::splat(1 << power)]);
    let mut smaller = smaller.filter(|size| size.x <= limit && size.as_u64vec2().element_product() >= needed);
    smaller.find_map(|size| attempt(size, 1)).or_else(|| attempt(UVec2::splat(limit), usize::MAX))
}
