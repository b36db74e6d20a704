//! The least image of a position that is packed into words. Each image moves fields of at most four bits,
//! so it is the union of one table entry for each nibble, and several images are looked up at once.

/// The images that are looked up together.
pub const TOGETHER: usize = 4;

/// For each nibble and each value of it, what it adds to each of some images.
type Table<const W: usize> = Vec<[Entry<W>; 16]>;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry<const W: usize>([[u64; W]; TOGETHER]);

/// A position in its standard form.
#[derive(Clone, Copy)]
pub struct Least<const W: usize> {
    pub state: [u64; W],
    /// Whether it stands for the position with the players swapped.
    pub is_negated: bool,
}

/// The most bits of a state of one word.
pub const WORD_BITS: usize = 62;

/// Numbers of at most [`WORD_BITS`] are in the same order when read as floating point, for which every
/// processor has a quick vector minimum.
#[inline(always)]
fn lesser(a: u64, b: u64) -> u64 {
    let [a, b] = [a, b].map(f64::from_bits);
    if a < b { a } else { b }.to_bits()
}

pub struct Images<const W: usize> {
    /// Those that keep the players come first.
    tables: Vec<Table<W>>,
    plain: usize,
}

/// The images in the groups that are looked up together, each with whether it swaps the players.
pub fn grouped<I: Copy>(
    images: &[I],
    swaps_players: impl Fn(I) -> bool,
) -> Vec<([I; TOGETHER], bool)> {
    let mut groups = Vec::new();
    for swaps in [false, true].into_iter().filter(|_| images.len() > 1) {
        let own: Vec<_> =
            images.iter().copied().filter(|&image| swaps_players(image) == swaps).collect();
        let filled = |some: &[I]| (std::array::from_fn(|lane| some[lane % some.len()]), swaps);
        groups.extend(own.chunks(TOGETHER).map(filled));
    }
    groups
}

impl<const W: usize> Images<W> {
    /// `share` gives what the nibble with a number and a value adds to an image.
    pub fn new<I: Copy>(
        bytes: usize,
        groups: &[([I; TOGETHER], bool)],
        share: impl Fn(I, usize, u64) -> [u64; W],
    ) -> Self {
        let table = |(images, _): &([I; TOGETHER], bool)| {
            let entry =
                |nibble, value| Entry(images.map(|image| share(image, nibble, value as u64)));
            (0..2 * bytes).map(|nibble| std::array::from_fn(|value| entry(nibble, value))).collect()
        };
        Self {
            tables: groups.iter().map(table).collect(),
            plain: groups.iter().filter(|(_, swaps)| !swaps).count(),
        }
    }

    /// The least of the state and all its images.
    #[inline(always)]
    pub fn least_of_all(&self, state: [u64; W], bytes: usize) -> Least<W> {
        self.least(state, bytes, (0..self.tables.len()).map(|group| (group, |_: &mut _| {})))
    }

    /// The least of the state and its images in some groups, which come in order and each with a change to
    /// make to its images. The state must lie within so many bytes.
    #[inline(always)]
    pub fn least(
        &self,
        state: [u64; W],
        bytes: usize,
        groups: impl Iterator<Item = (usize, impl Fn(&mut [[u64; W]; TOGETHER]))>,
    ) -> Least<W> {
        let mut least = state;
        let mut plain = state;
        for (group, adjust) in groups {
            let table = &self.tables[group];
            let mut images = [[0; W]; TOGETHER];
            for (mut word, entries) in state.into_iter().zip(table[..2 * bytes].chunks(16)) {
                for pair in entries.as_chunks::<2>().0 {
                    let shares =
                        [&pair[0][(word % 16) as usize], &pair[1][(word / 16 % 16) as usize]];
                    for (place, image) in images.as_flattened_mut().iter_mut().enumerate() {
                        *image |=
                            shares[0].0.as_flattened()[place] | shares[1].0.as_flattened()[place];
                    }
                    word >>= 8;
                }
            }
            adjust(&mut images);
            least = match W {
                1 => {
                    let [a, b, c, d] = images.map(|image| image[0]);
                    [lesser(least[0], lesser(lesser(a, c), lesser(b, d))); W]
                }
                _ => images.into_iter().fold(least, Ord::min),
            };
            plain = if group < self.plain { least } else { plain };
        }
        Least { state: least, is_negated: least != plain }
    }
}
