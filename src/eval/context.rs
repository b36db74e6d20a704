//! What an evaluation can reach, and the record of what its result rests on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::recent::Recent;
use super::too_many_items;
use super::{Board, GameRef, MAX_ITEMS, Question, Trace, Value};
use crate::basis::{Basis, Status};
use crate::budget::Budget;
use crate::diagnostic::{Error, Result, Span};
use crate::number::{Int, Tally};

/// A string or a list that is longer than this is worth remembering things about.
pub(super) const LONG: usize = 64;

/// The world outside expressions.
pub trait Oracle {
    /// Answers `sg(p)` and its kin. `game` is the one that was current where they were written.
    fn ask(&self, question: Question, game: Option<&GameRef>, at: &Value, cx: &Cx)
    -> Result<Value>;

    /// Lists some moves of a position that has been asked about, so that its rules' decisions are watched too.
    fn show_rules(&self, _game: Option<&GameRef>, _at: &Value, _: &Cx) -> Result<()> {
        Ok(())
    }

    /// The xor of the values of the heaps `low..=high`, if it can be had without listing them.
    fn xor_of_run(&self, _game: &GameRef, _low: &Int, _high: &Int, _: &Cx) -> Result<Option<Int>> {
        Ok(None)
    }

    /// The numbers of a run, in the slot after `outer`, for which a condition holds, if that can be
    /// had without trying each.
    fn count_cases(
        &self,
        _test: &super::Node,
        _outer: &[Int],
        _run: &(Int, Int),
        _: &Cx,
    ) -> Result<Option<Tally>> {
        Ok(None)
    }

    /// The text of a file that is named at `from`; `-` is standard input.
    fn read(&self, path: &str, from: &Span) -> Result<String>;
}

/// For compiled moves, which ask nothing and read nothing.
pub struct NoOracle;

impl Oracle for NoOracle {
    fn ask(&self, _: Question, _: Option<&GameRef>, _: &Value, _: &Cx) -> Result<Value> {
        Err(Error::new("compiled moves cannot ask about a game"))
    }

    fn read(&self, _: &str, _: &Span) -> Result<String> {
        Err(Error::new("compiled moves cannot read a file"))
    }
}

pub struct Cx<'a> {
    pub budget: &'a Budget,
    pub oracle: &'a dyn Oracle,
    basis: RefCell<Basis>,
    /// Whether patterns that are only checked are barred from answering.
    strict: Cell<bool>,
    pub(super) calls: Cell<usize>,
    /// The bytes of stack that recursion has added.
    pub(super) stack: Cell<usize>,
    /// The decisions so far, while they are being watched. The flag is quicker to test.
    pub(super) trace: RefCell<Option<Trace>>,
    pub(super) watching: Cell<bool>,
    symbols: Recent<str, Rc<[char]>>,
    boards: Recent<str, Option<Rc<Board>>>,
    /// The hashes of long arguments.
    pub(super) text_hashes: Recent<str, u64>,
    pub(super) list_hashes: Recent<Vec<Value>, u64>,
}

impl<'a> Cx<'a> {
    pub fn new(budget: &'a Budget, oracle: &'a dyn Oracle) -> Self {
        Self {
            budget,
            oracle,
            basis: RefCell::default(),
            strict: false.into(),
            calls: 0.into(),
            stack: 0.into(),
            trace: RefCell::default(),
            watching: false.into(),
            symbols: Recent::default(),
            boards: Recent::default(),
            text_hashes: Recent::default(),
            list_hashes: Recent::default(),
        }
    }

    #[inline]
    pub fn rest_on(&self, basis: &Basis) {
        if basis.status != Status::Computed || !basis.notes.is_empty() || !basis.via.is_empty() {
            self.basis.borrow_mut().include(basis);
        }
    }

    pub fn went_via(&self, strategy: &'static str) {
        self.basis.borrow_mut().went_via(strategy);
    }

    pub fn note(&self, note: &str) {
        self.basis.borrow_mut().note(note);
    }

    /// Everything that the work so far rests on.
    pub fn basis(&self) -> Basis {
        self.basis.borrow().clone()
    }

    /// Runs `job`, and returns what it alone rests on, without adding that to the record.
    pub fn apart<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<(T, Basis)> {
        let outer: Basis = self.basis.take();
        let result: Result<T> = job();
        let own: Basis = self.basis.replace(outer);
        Ok((result?, own))
    }

    /// Runs `job`, and adds what it rests on to the record only if it gives an answer.
    pub fn tentatively<T>(&self, job: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
        let (found, basis): (Option<T>, Basis) = self.apart(job)?;
        Ok(found.inspect(|_| self.rest_on(&basis)))
    }

    /// Runs `job` with no help from checked patterns.
    pub fn strictly<T>(&self, job: impl FnOnce() -> T) -> T {
        let outer: bool = self.strict.replace(true);
        let result: T = job();
        self.strict.set(outer);
        result
    }

    /// Whether an answer with this basis may be used.
    pub fn accepts(&self, basis: &Basis) -> bool {
        !self.strict.get() || basis.status <= Status::Proved
    }

    /// The symbols of a string, if it is too long to go through for each one that is wanted.
    pub(super) fn symbols(&self, text: &Rc<str>) -> Result<Option<Rc<[char]>>> {
        let mut work = text.len().min(LONG) as u64;
        let symbols = (text.len() > LONG).then(|| {
            self.symbols.about(text, || {
                work = text.len() as u64;
                text.chars().collect()
            })
        });
        self.budget.spend(work).map(|()| symbols)
    }

    /// The board that a string spells. One that is looked at cell by cell is read only once.
    pub(super) fn board(&self, text: &Rc<str>) -> Result<Rc<Board>> {
        let mut work = 20;
        let board = self.boards.about(text, || {
            work += 5 * text.len() as u64;
            Board::parse(text).ok().map(Rc::new)
        });
        self.budget.spend(work)?;
        board.map_or_else(|| Board::parse(text).map(Rc::new), Ok)
    }

    /// Adds to a list, within the limits on its length and on memory.
    pub fn push<T>(&self, list: &mut Vec<T>, item: T) -> Result<()> {
        if list.len() >= MAX_ITEMS {
            return Err(too_many_items());
        } else if list.len() == list.capacity() {
            self.budget.reserve(2 * list.len() * size_of::<T>())?;
        }
        list.push(item);
        Ok(())
    }
}
