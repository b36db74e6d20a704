//! Several small boards side by side, so that the compiler can work on them with vector instructions.

pub const LANES: usize = 8;

#[derive(Clone, Copy)]
pub struct Lanes<const N: usize = LANES>(pub [u64; N]);

impl<const N: usize> Default for Lanes<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> PartialEq for Lanes<N> {
    /// Without a branch for each lane.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.with(*other, |a, b| a ^ b).0.iter().fold(0, |all, lane| all | lane) == 0
    }
}

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    pub fn map(mut self, change: impl Fn(u64) -> u64) -> Self {
        for lane in 0..N {
            self.0[lane] = change(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn with(mut self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..N {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// Boards, each with the option that it belongs to, with room for a whole vector after the last.
#[derive(Default)]
pub struct Batch {
    boards: Vec<u64>,
    options: Vec<u32>,
    pub length: usize,
}

impl Batch {
    pub fn reset(&mut self, most: usize) {
        self.boards.resize(self.boards.len().max(most + 2 * LANES), 0);
        self.options.resize(self.boards.len(), 0);
        self.length = 0;
    }

    /// Appends the first `count`, as the boards of new options.
    #[inline(always)]
    pub fn push_options(&mut self, boards: Lanes, count: usize) {
        let room = self.length..self.length + LANES;
        let options: [_; LANES] = std::array::from_fn(|lane| (self.length + lane) as u32);
        self.boards[room.clone()].copy_from_slice(&boards.0);
        self.options[room].copy_from_slice(&options);
        self.length += count;
    }

    /// Appends those that are not empty. To save a branch, the others are written and then written over.
    #[inline(always)]
    pub fn push(&mut self, boards: Lanes, options: &[u32; LANES]) {
        let room = self.length..self.length + LANES;
        let own_boards = &mut self.boards[room.clone()];
        let own_options = &mut self.options[room];
        let mut count = 0;
        for (board, &option) in boards.0.into_iter().zip(options) {
            own_boards[count % LANES] = board;
            own_options[count % LANES] = option;
            count += usize::from(board != 0);
        }
        self.length += count;
    }

    /// The lanes past the end are empty.
    #[inline(always)]
    pub fn lanes(&self, first: usize) -> Lanes {
        let mut lanes = Lanes::default();
        lanes.0.copy_from_slice(&self.boards[first..first + LANES]);
        let numbers = Lanes(std::array::from_fn(|lane| (first + lane) as u64));
        lanes.with(numbers, |board, number| if number < self.length as u64 { board } else { 0 })
    }

    #[inline(always)]
    pub fn options_from(&self, first: usize) -> [u32; LANES] {
        std::array::from_fn(|lane| self.options[first..][..LANES][lane])
    }

    #[inline(always)]
    pub fn options(&self) -> &[u32] {
        &self.options[..self.length]
    }
}
