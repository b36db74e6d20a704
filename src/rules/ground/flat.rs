//! The lister for any ground rules. A state has a field for each variable, and tests are decision diagrams.

use foldhash::HashMap;

use super::actions::{Action, GroundRules, Leaves};
use super::images::{Images, WORD_BITS, grouped};
use super::lister::{Cut, Lister, Workspace, contested};
use super::logic::{ALWAYS, Atom, Logic, Symbol, Test};
use super::symmetry::{Image, Symmetries};
use crate::forms::Player;
use crate::rules::{Key, Options, Stay};

/// Where each variable lies in a state. All fields have one width, which divides a nibble.
#[derive(Clone, Copy, Debug)]
pub struct Fields {
    pub count: usize,
    pub width: usize,
}

impl Fields {
    pub fn of(sizes: &[u8]) -> Self {
        let width = match sizes.iter().max() {
            None | Some(..=2) => 1,
            Some(..=4) => 2,
            Some(_) => 4,
        };
        Self { count: sizes.len(), width }
    }

    #[inline(always)]
    fn bytes(self) -> usize {
        (self.count * self.width).div_ceil(8)
    }

    pub fn words(self) -> usize {
        let bits = self.count * self.width;
        if bits <= WORD_BITS { 1 } else { bits.div_ceil(64).max(2) }
    }

    #[inline(always)]
    pub fn get(self, state: &[u64], variable: usize) -> Symbol {
        let bit = variable * self.width;
        (state.get(bit / 64).map_or(0, |word| word >> (bit % 64)) & ((1 << self.width) - 1))
            as Symbol
    }

    /// Adds bits to a field.
    #[inline(always)]
    pub fn add(self, state: &mut [u64], variable: usize, symbol: Symbol) {
        let bit = variable * self.width;
        state[bit / 64] |= u64::from(symbol) << (bit % 64);
    }
}

/// How the variables of a graph, or tokens, hang together. Each is one bit.
pub struct Joints {
    pub neighbours: Vec<Vec<usize>>,
    /// Whether states fall apart there, whatever the actions say.
    pub is_inferred: bool,
}

/// A decision is a variable and then a branch for each symbol, each the place of another decision or an end.
type Place = u32;

struct Step {
    test: Place,
    /// The test again, if it is one.
    atom: Option<Atom>,
    /// The step to go on with if the test fails.
    otherwise: u32,
    /// The moves that are made if it holds.
    moves: std::ops::Range<u32>,
}

struct Effect<const W: usize> {
    /// The fields that are not written, and the fixed symbols of the others.
    kept: [u64; W],
    added: [u64; W],
    /// The other symbols, each with its variable and its test.
    cases: Vec<(usize, Symbol, Place)>,
    leaves: Leaves,
}

/// A tree of tests, in which moves that begin with the same tests share them.
struct Tree<const W: usize> {
    steps: Vec<Step>,
    moves: Vec<Effect<W>>,
    fails: Place,
    /// About that of going through the steps once.
    work: u64,
}

pub struct Flat<const W: usize> {
    fields: Fields,
    decisions: Vec<u32>,
    sides: Vec<Tree<W>>,
    stay: Stay,
    images: Images<W>,
    has_all_images: bool,
    neighbours: Vec<[u64; W]>,
    falls_apart: bool,
}

#[derive(Default)]
pub struct Scratch {
    /// The words of the options, and what each leaves.
    words: Vec<u64>,
    leaves: Vec<Leaves>,
    /// For each variable and symbol, the options that have it, as bits.
    slices: Vec<u64>,
    /// The tests that are open, each with the step at which it closes and the options that passed before it.
    open: Vec<(u32, u64)>,
}

/// A state and up to 64 of its options. A set of those is a word.
struct Family<'f, const W: usize> {
    state: &'f [u64; W],
    options: &'f [[u64; W]],
    slices: &'f [u64],
}

/// Copies decisions out of a logic.
struct Copier<'l> {
    logic: &'l Logic,
    decisions: Vec<u32>,
    places: HashMap<Test, Place>,
}

impl Copier<'_> {
    fn copy(&mut self, test: Test) -> Place {
        if test <= ALWAYS {
            return test;
        } else if let Some(&known) = self.places.get(&test) {
            return known;
        }
        let decision = self.logic.decision(test);
        let branches: Vec<_> = decision.branches.iter().map(|&branch| self.copy(branch)).collect();
        let place = self.decisions.len() as Place;
        self.decisions.push(decision.variable as u32);
        self.decisions.extend(branches);
        self.places.insert(test, place);
        place
    }

    /// Adds the steps for actions that share their first `depth` tests, the last of which is `test`.
    fn steps<const W: usize>(
        &mut self,
        actions: &[&Action],
        depth: usize,
        test: Test,
        fields: Fields,
        side: &mut Tree<W>,
    ) {
        let step = side.steps.len();
        let first = side.moves.len() as u32;
        let (ready, others): (Vec<&Action>, Vec<_>) =
            actions.iter().partition(|action| action.tests.len() == depth);
        side.moves.extend(ready.into_iter().map(|action| self.one_move(action, fields)));
        side.steps.push(Step {
            test: self.copy(test),
            atom: self.logic.as_atom(test),
            otherwise: 0,
            moves: first..side.moves.len() as u32,
        });
        for alike in others.chunk_by(|a, b| a.tests[depth] == b.tests[depth]) {
            stacker::maybe_grow(1 << 16, 1 << 20, || {
                self.steps(alike, depth + 1, alike[0].tests[depth], fields, side)
            });
        }
        side.steps[step].otherwise = side.steps.len() as u32;
    }

    fn one_move<const W: usize>(&mut self, action: &Action, fields: Fields) -> Effect<W> {
        let mut one =
            Effect { kept: [0; W], added: [0; W], cases: Vec::new(), leaves: action.leaves };
        for write in &action.writes {
            fields.add(&mut one.kept, write.variable, (1 << fields.width) - 1);
            for &(symbol, test) in write.cases.iter().filter(|(symbol, _)| *symbol != 0) {
                match test {
                    ALWAYS => fields.add(&mut one.added, write.variable, symbol),
                    _ => one.cases.push((write.variable, symbol, self.copy(test))),
                }
            }
        }
        Effect { kept: one.kept.map(|written| !written), ..one }
    }
}

fn padded<const W: usize>(state: &[u64]) -> [u64; W] {
    std::array::from_fn(|word| state.get(word).copied().unwrap_or(0))
}

#[inline(always)]
fn with<const W: usize>(a: [u64; W], b: [u64; W], join: impl Fn(u64, u64) -> u64) -> [u64; W] {
    std::array::from_fn(|word| join(a[word], b[word]))
}

#[inline(always)]
fn lowest<const W: usize>(bits: &[u64; W]) -> Option<usize> {
    let word = bits.iter().position(|&word| word != 0)?;
    Some(64 * word + bits[word].trailing_zeros() as usize)
}

fn ones<const W: usize>(bits: &[u64; W]) -> u32 {
    bits.iter().map(|word| word.count_ones()).sum()
}

/// A number for each of 64 options. Word i has bit i of each.
#[derive(Default)]
struct Counters([u64; 12]);

impl Counters {
    #[inline(always)]
    fn add(&mut self, mut options: u64) {
        for digit in &mut self.0 {
            let carry = *digit & options;
            *digit ^= options;
            options = carry;
            if carry == 0 {
                return;
            }
        }
        // It stays at its greatest, so that only an option without a move counts 0.
        self.0.iter_mut().for_each(|digit| *digit |= options);
    }

    #[inline(always)]
    fn get(&self, option: usize) -> u64 {
        self.0.iter().rfold(0, |count, digit| 2 * count + (digit >> option & 1))
    }
}

impl<const W: usize> Flat<W> {
    pub fn new(
        rules: &GroundRules,
        symmetries: &Symmetries,
        joints: Option<Joints>,
        stay: Stay,
    ) -> Self {
        let fields = Fields::of(&rules.logic.sizes);
        let mut copier =
            Copier { logic: &rules.logic, decisions: vec![0; 2], places: HashMap::default() };
        let mut sides = Vec::new();
        for own in &rules.sides {
            let mut side = Tree {
                steps: Vec::new(),
                moves: Vec::new(),
                fails: copier.copy(own.fails),
                work: 0,
            };
            copier.steps(&Vec::from_iter(&own.actions), 0, ALWAYS, fields, &mut side);
            // Of a large tree, only a small part is reached.
            side.work = side
                .steps
                .iter()
                .take(300)
                .map(|step| if step.atom.is_some() { 3 } else { 20 })
                .sum();
            sides.push(side);
        }
        let share = |image: &Image, nibble: usize, value: u64| {
            let mut share = [0; W];
            let first = 4 * nibble / fields.width;
            for variable in first..fields.count.min(first + 4 / fields.width) {
                let symbol = image.symbol(variable, fields.get(&[value], variable - first));
                fields.add(&mut share, image.variables[variable], symbol);
            }
            share
        };
        let images = grouped(&Vec::from_iter(&symmetries.images), |image| image.swaps_players);
        let as_bits = |variables: &Vec<usize>| {
            let mut bits = [0; W];
            variables.iter().for_each(|&variable| fields.add(&mut bits, variable, 1));
            bits
        };
        Self {
            images: Images::new(fields.bytes(), &images, share),
            has_all_images: symmetries.is_group,
            neighbours: joints.iter().flat_map(|joints| &joints.neighbours).map(as_bits).collect(),
            falls_apart: joints.is_some_and(|joints| joints.is_inferred),
            decisions: copier.decisions,
            fields,
            sides,
            stay,
        }
    }

    fn side(&self, mover: Player) -> &Tree<W> {
        &self.sides[mover as usize % self.sides.len()]
    }

    #[inline(always)]
    fn holds(&self, mut test: Place, state: &[u64; W]) -> bool {
        while test > ALWAYS {
            let symbol = self.fields.get(state, self.decisions[test as usize] as usize);
            test = self.decisions[test as usize + 1 + usize::from(symbol)];
        }
        test == ALWAYS
    }

    /// Visits the moves that can be made.
    #[inline(always)]
    fn each_move(&self, state: &[u64; W], mover: Player, mut visit: impl FnMut(&Effect<W>)) {
        let side = self.side(mover);
        let mut next = 0;
        while let Some(step) = side.steps.get(next) {
            next += 1;
            match self.holds(step.test, state) {
                true => step.moves.clone().for_each(|one| visit(&side.moves[one as usize])),
                false => next = step.otherwise as usize,
            }
        }
    }

    /// The variables that are there and are joined to `first`.
    #[inline(always)]
    fn component(&self, state: &[u64; W], first: usize) -> [u64; W] {
        let mut waiting = [0; W];
        waiting[first / 64 % W] = 1 << (first % 64);
        let mut rest = with(*state, waiting, |all, first| all & !first);
        while let Some(next) = lowest(&waiting).filter(|_| rest != [0; W]) {
            waiting[next / 64 % W] ^= 1 << (next % 64);
            waiting = with(waiting, with(self.neighbours[next], rest, |a, b| a & b), |a, b| a | b);
            rest = with(rest, waiting, |a, b| a & !b);
        }
        with(*state, rest, |a, b| a ^ b)
    }

    #[inline(always)]
    fn each_component(&self, mut state: [u64; W], mut visit: impl FnMut([u64; W])) {
        while let Some(first) = lowest(&state) {
            let part = self.component(&state, first);
            state = with(state, part, |a, b| a ^ b);
            visit(part);
        }
    }

    #[inline(always)]
    fn key_of(&self, state: [u64; W], workspace: &Workspace) -> Key {
        let mut least = self.images.least_of_all(state, self.fields.bytes());
        // In a group that is too large to list, going down while some image is less leaves only a few
        // keys for positions that are alike.
        let mut before = state;
        while !self.has_all_images && least.state != before {
            before = least.state;
            let next = self.images.least_of_all(before, self.fields.bytes());
            least.state = next.state;
            least.is_negated ^= next.is_negated;
        }
        workspace.keys.key(workspace.lister, &least.state, least.is_negated)
    }

    /// Puts the state after each move into the scratch; `None` where the evaluator has to decide.
    #[inline(always)]
    fn make_moves(&self, state: &[u64; W], mover: Player, scratch: &mut Scratch) -> Option<()> {
        scratch.words.clear();
        scratch.leaves.clear();
        let mut is_decided = !self.holds(self.side(mover).fails, state);
        self.each_move(
            state,
            mover,
            #[inline(always)]
            |one| {
                let mut next = with(with(*state, one.kept, |a, b| a & b), one.added, |a, b| a | b);
                for &(variable, symbol, test) in &one.cases {
                    self.fields.add(
                        &mut next,
                        variable,
                        if self.holds(test, state) { symbol } else { 0 },
                    );
                }
                let stays = match one.leaves {
                    Leaves::Nothing => false,
                    Leaves::Whole => next == *state,
                    Leaves::Component(root) => {
                        next = self.component(&next, root);
                        next == *state
                    }
                    Leaves::Components => {
                        let is_inside = with(next, *state, |a, b| a & b) == *state;
                        is_inside
                            && lowest(state)
                                .is_some_and(|first| self.component(&next, first) == *state)
                    }
                };
                is_decided &= !stays || self.stay != Stay::Unsaid;
                if !stays || self.stay == Stay::Move {
                    scratch.words.extend(next);
                    scratch.leaves.push(one.leaves);
                }
            },
        );
        is_decided.then_some(())
    }

    /// Those among some options of a state for which a test holds. An option takes the path of the state
    /// as far as the first variable in which it differs, and most differ in none on it.
    #[inline(always)]
    fn passing(&self, mut test: Place, mut among: u64, family: &Family<W>) -> u64 {
        let mut passing = 0;
        while test > ALWAYS {
            let variable = self.decisions[test as usize] as usize;
            let symbol = usize::from(self.fields.get(family.state, variable));
            let mut differing = among & !family.slices[variable << self.fields.width | symbol];
            among ^= differing;
            while differing != 0 {
                let option = differing.trailing_zeros();
                passing |= u64::from(self.holds(test, &family.options[option as usize])) << option;
                differing &= differing - 1;
            }
            test = self.decisions[test as usize + 1 + symbol];
        }
        passing | (among * u64::from(test))
    }

    #[inline(always)]
    fn passing_step(&self, step: &Step, among: u64, family: &Family<W>) -> u64 {
        let Some(Atom { variable, mut symbols }) = step.atom else {
            return self.passing(step.test, among, family);
        };
        let mut passing = 0;
        while symbols != 0 {
            passing |=
                family.slices[variable << self.fields.width | symbols.trailing_zeros() as usize];
            symbols &= symbols - 1;
        }
        passing & among
    }

    /// Counts the moves of each side in up to 64 options of a state. An error counts as a move.
    #[inline(always)]
    fn count_moves(
        &self,
        state: &[u64; W],
        options: &[[u64; W]],
        slices: &mut Vec<u64>,
        open: &mut Vec<(u32, u64)>,
    ) -> [Counters; 2] {
        let Fields { count, width } = self.fields;
        let all = u64::MAX >> (64 - options.len());
        let slice = |state: &[u64; W], variable: usize| {
            variable << width | usize::from(self.fields.get(state, variable))
        };
        slices.clear();
        slices.resize(count << width, 0);
        (0..count).for_each(|variable| slices[slice(state, variable)] = all);
        for (index, option) in options.iter().enumerate() {
            let mut changed = with(*state, *option, |a, b| a ^ b);
            while let Some(bit) = lowest(&changed) {
                changed[bit / 64 % W] ^= 1 << (bit % 64);
                let variable = bit >> width.trailing_zeros();
                slices[slice(state, variable)] &= !(1 << index);
                slices[slice(option, variable)] |= 1 << index;
            }
        }
        let family = Family { state, options, slices };
        let mut counters = <[Counters; 2]>::default();
        for (side, counters) in self.sides.iter().zip(&mut counters) {
            counters.add(self.passing(side.fails, all, &family));
            open.clear();
            let mut passed = all;
            let mut next = 0;
            while let Some(step) = side.steps.get(next as usize) {
                while let Some((_, before)) = open.pop_if(|(end, _)| *end <= next) {
                    passed = before;
                }
                let passing = self.passing_step(step, passed, &family);
                step.moves.clone().for_each(|_| counters.add(passing));
                next += 1;
                if passing == 0 {
                    next = step.otherwise;
                } else if passing != passed && next < step.otherwise {
                    open.push((step.otherwise, std::mem::replace(&mut passed, passing)));
                }
            }
        }
        counters
    }

    #[inline(always)]
    fn list(
        &self,
        state: [u64; W],
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> Option<u64> {
        let mut scratch = std::mem::take(&mut workspace.scratch.flat);
        self.make_moves(&state, mover, &mut scratch)?;
        let splits = self.falls_apart && cut == Cut::Apart;
        let is_weighed = into.wants_weights && !splits;
        let count = scratch.leaves.len();
        // Moves are counted for all options at once, so with weights nothing is gained by stages.
        let stage = if is_weighed {
            0..count
        } else {
            into.stage.start.min(count)..into.stage.end.min(count)
        };
        into.has_more = stage.end < count;
        let options = &scratch.words.as_chunks::<W>().0[stage.clone()];
        let first = into.parts.len();
        for (options, leaves) in options.chunks(64).zip(scratch.leaves[stage].chunks(64)) {
            let counters = match is_weighed {
                true => {
                    Some(self.count_moves(&state, options, &mut scratch.slices, &mut scratch.open))
                }
                false => None,
            };
            for (index, (&option, &leaves)) in options.iter().zip(leaves).enumerate() {
                if splits || leaves == Leaves::Components {
                    self.each_component(
                        option,
                        #[inline(always)]
                        |part| into.add_part(self.key_of(part, workspace), ones(&part)),
                    );
                } else if leaves != Leaves::Nothing {
                    let moves = counters
                        .as_ref()
                        .map_or([1, 0], |both| both.each_ref().map(|own| own.get(index)));
                    let weight = match self.sides.len() {
                        1 => moves[0] as u32,
                        _ => contested(moves, mover),
                    };
                    if moves != [0, 0] {
                        into.add_part(self.key_of(option, workspace), weight);
                    }
                }
                into.close();
            }
        }
        workspace.scratch.flat = scratch;
        let steps = self.side(mover).work;
        Some(
            100 + steps * if is_weighed { 5 } else { 1 }
                + 30 * W as u64 * (into.parts.len() - first) as u64,
        )
    }

    fn moves(&self, state: &[u64], mover: Player) -> i64 {
        let mut count = 0;
        self.each_move(&padded(state), mover, |_| count += 1);
        count
    }
}

impl<const W: usize> Lister for Flat<W> {
    fn key(&self, state: &[u64], workspace: &mut Workspace) -> Key {
        self.key_of(padded(state), workspace)
    }

    fn parts(&self, state: &[u64], cut: Cut, workspace: &mut Workspace) -> Vec<Key> {
        if !self.falls_apart || cut == Cut::Whole {
            return vec![self.key(state, workspace)];
        }
        let mut parts = Vec::new();
        self.each_component(padded(state), |part| parts.push(self.key_of(part, workspace)));
        parts
    }

    fn options(
        &self,
        state: &[u64],
        mover: Player,
        cut: Cut,
        into: &mut Options<Key>,
        workspace: &mut Workspace,
    ) -> Option<u64> {
        workspace.simd.run(
            #[inline(always)]
            || self.list(padded(state), mover, cut, into, workspace),
        )
    }

    fn size(&self, state: &[u64]) -> u32 {
        match self.neighbours.is_empty() {
            true => Player::BOTH[..self.sides.len()]
                .iter()
                .map(|&mover| self.moves(state, mover) as u32)
                .sum(),
            false => ones(&padded::<W>(state)),
        }
    }

    fn lead(&self, state: &[u64]) -> i64 {
        self.moves(state, Player::Left) - self.moves(state, Player::Right)
    }
}
