//! Lists the options of a position. This is the definition of what the rules mean; every faster
//! way to list them is tested against it.

use std::cell::Cell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::choice::too_many;
use super::stay::{is_spent, undecided};
use super::{Choice, Heaps, MAX_OPTIONS, Move, Reward, Ruleset, Skim, Stay, Target};
use crate::diagnostic::{Error, Result, Span, brief, unless_faulty};
use crate::eval::{Cx, Frame, Node, Op, Position, Value};
use crate::flow::{EachUntil, Flow, GO_ON, LEAVE, proceed};
use crate::number::{Int, IntSet, sort};
use crate::syntax::OctalCode;

type Visitor<'v> = &'v mut dyn FnMut(Choice) -> Flow;

impl Ruleset {
    /// Visits the options of `from`. Fails at once on a loop that is too long to finish.
    pub fn choices(&self, from: &Position, cx: &Cx, visit: Visitor) -> Flow {
        self.walk(from, None, &Cell::default(), cx, visit)
    }

    /// Like [`Self::choices`], but only some turns of a long loop are taken.
    pub fn skim(&self, from: &Position, skim: &Skim, cx: &Cx, visit: Visitor) -> Flow {
        self.walk(from, Some(skim), &Cell::default(), cx, visit)
    }

    /// The same for single options, each with what its move gives.
    pub fn skim_rewarded(
        &self,
        from: &Position,
        skim: &Skim,
        cx: &Cx,
        visit: &mut dyn FnMut(&[Position], Reward) -> Flow,
    ) -> Result<()> {
        let reward = Cell::default();
        let mut each = |choice: Choice| skim.each(choice, cx, &mut |to| visit(to, reward.get()));
        self.walk(from, Some(skim), &reward, cx, &mut each).map(drop)
    }

    /// Visits the options one by one, each with what its move gives.
    pub fn each_option(
        &self,
        from: &Position,
        cx: &Cx,
        visit: &mut dyn FnMut(&[Position], Reward) -> Result<()>,
    ) -> Result<()> {
        self.each_option_with(from, false, cx, visit)
    }

    /// The same. Where `pairs_cancel`, as they do in normal-play values, very many equal heaps are given as
    /// two or three. So many have a draw or an infinite value whenever more do.
    pub fn each_option_with(
        &self,
        from: &Position,
        pairs_cancel: bool,
        cx: &Cx,
        visit: &mut dyn FnMut(&[Position], Reward) -> Result<()>,
    ) -> Result<()> {
        let mut count: usize = 0;
        let reward = Cell::default();
        self.walk(from, None, &reward, cx, &mut |choice| {
            if choice.at_least() > MAX_OPTIONS {
                return Err(too_many());
            }
            let few;
            let choice = match choice {
                Choice::Copies(heap, many) if pairs_cancel => {
                    few = Int::from(2 + i64::from(many.is_odd()));
                    Choice::Copies(heap, &few)
                }
                other => other,
            };
            choice.each(cx, &mut |option| {
                count += 1;
                if count > MAX_OPTIONS {
                    return Err(too_many());
                }
                visit(option, reward.get()).and(GO_ON)
            })
        })
        .map(drop)
    }

    /// As [`Self::options`]. Two moves to one position are two here if their rewards differ.
    pub fn rewarded_options(&self, from: &Position, cx: &Cx) -> Result<Vec<(Heaps, Reward)>> {
        let mut all = Vec::new();
        self.each_option(from, cx, &mut |to, reward| cx.push(&mut all, (sorted(to), reward)))?;
        distinct(all, cx)
    }

    /// The options in increasing order, each with its heaps sorted, and none twice.
    pub fn options(&self, from: &Position, cx: &Cx) -> Result<Vec<Heaps>> {
        let mut options = Vec::new();
        self.each_option(from, cx, &mut |option, _| cx.push(&mut options, sorted(option)))?;
        distinct(options, cx)
    }

    /// The same, but of very many options only some.
    pub fn some_options(&self, from: &Position, skim: &Skim, cx: &Cx) -> Result<Vec<Heaps>> {
        let mut options = Vec::new();
        let mut keep = |option: &[Position]| cx.push(&mut options, sorted(option)).and(GO_ON);
        _ = self.skim(from, skim, cx, &mut |choice| skim.each(choice, cx, &mut keep))?;
        // What was skipped may hold the only moves there are.
        if options.is_empty() { self.options(from, cx) } else { distinct(options, cx) }
    }

    pub fn has_move(&self, from: &Position, cx: &Cx) -> Result<bool> {
        let skim = Skim::new(MAX_OPTIONS / 2, &[]);
        let has_move = self.skim(from, &skim, cx, &mut |_| LEAVE)?.is_break();
        if !has_move && skim.skipped.get() { Err(too_many()) } else { Ok(has_move) }
    }

    /// While `visit` runs, `reward` holds what the move in hand gives.
    pub(super) fn walk(
        &self,
        from: &Position,
        skim: Option<&Skim>,
        reward: &Cell<Reward>,
        cx: &Cx,
        visit: Visitor,
    ) -> Flow {
        cx.budget.spend(30)?;
        if let Position::Foreign(part) = from {
            return self.walk_elsewhere(part, skim, cx, visit);
        }
        cx.record(|trace| trace.add_constant(self.def.id, &self.largest_constant));
        let met = Met::default();
        let mut walk =
            Walk { rules: self, from, skim, turns: 0, met, reward, bad_reward: None, cx, visit };
        self.at(from, |frame| walk.whole(frame))
    }
}

fn sorted(option: &[Position]) -> Heaps {
    let mut heaps = Heaps::from(option);
    heaps.sort_unstable();
    heaps
}

fn distinct<T: Ord + Clone>(mut options: Vec<T>, cx: &Cx) -> Result<Vec<T>> {
    sort(&mut options, cx.budget)?;
    options.dedup();
    Ok(options)
}

/// The kinds of option that a walk has come across.
#[derive(Default)]
struct Met {
    any_move: bool,
    written_pass: bool,
    /// The position itself, which the rules neither allow nor forbid.
    stay: bool,
    /// Whether that came with other parts beside it.
    stay_in_sum: bool,
    /// The first move that gave either.
    stay_at: Option<Span>,
}

struct Walk<'w> {
    rules: &'w Ruleset,
    from: &'w Position,
    skim: Option<&'w Skim<'w>>,
    turns: usize,
    met: Met,
    reward: &'w Cell<Reward>,
    /// The error in the reward of the move in hand. It counts only if that is a move.
    bad_reward: Option<Error>,
    cx: &'w Cx<'w>,
    visit: Visitor<'w>,
}

impl Walk<'_> {
    fn whole(&mut self, frame: &mut Frame) -> Flow {
        proceed!(self.clauses(frame));
        self.settle_stay().and(GO_ON)
    }

    fn clauses(&mut self, frame: &mut Frame) -> Flow {
        let cx = self.cx;
        let holds = |test: &Node, frame: &mut Frame| test.truth(frame, cx);
        if self.rules.end.as_ref().map_or(Ok(false), |end| holds(end, frame))? {
            return GO_ON;
        }
        for clause in &self.rules.clauses {
            if clause.guard.as_ref().map_or(Ok(true), |guard| holds(guard, frame))? {
                proceed!(self.moves(&clause.moves, frame));
            }
        }
        GO_ON
    }

    fn moves(&mut self, moves: &[Move], frame: &mut Frame) -> Flow {
        moves.iter().each_until(|one| {
            let flow = match one.target {
                Target::Split(parts) if !one.loops.is_empty() => {
                    self.compose(one, parts, self.heap().clone(), frame)
                }
                _ => self.loops(one, 0, frame),
            };
            proceed!(flow.map_err(|error| error.at(&one.span)));
            if self.met.stay {
                self.met.stay_at.get_or_insert_with(|| one.span.clone());
            }
            GO_ON
        })
    }

    #[inline]
    fn offer(&mut self, choice: Choice) -> Flow {
        self.met.any_move = true;
        self.bad_reward.take().map_or_else(|| (self.visit)(choice), Err)
    }

    /// Offers an option that has the position itself in it, if the rules make that a move.
    fn offer_stay(&mut self, choice: Choice) -> Flow {
        self.met.stay |= self.rules.stay == Stay::Unsaid;
        self.met.stay_in_sum |= !matches!(choice, Choice::Parts([_]));
        if self.rules.stay == Stay::Move { self.offer(choice) } else { GO_ON }
    }

    /// Beside a written pass, one more way to stay makes no difference. A visitor that leaves early
    /// has found a move that decides, whichever way the rules are read.
    fn settle_stay(&self) -> Result<()> {
        match &self.met.stay_at {
            Some(_) if self.met.written_pass && !self.met.stay_in_sum => Ok(()),
            Some(at) if self.met.any_move || !is_spent(self.from) => Err(undecided(self.from, at)),
            _ => Ok(()),
        }
    }

    /// The position, in a game on one heap.
    fn heap(&self) -> &Int {
        &self.from.coordinates()[0]
    }

    /// The turns to take of a loop over `all`, if they are not all of them.
    #[inline]
    fn shorten(&self, all: &IntSet) -> Result<Option<IntSet>> {
        match self.skim {
            Some(skim) => Ok(skim.thin(all)),
            None if all.len().clamped() > MAX_OPTIONS => Err(too_many()),
            None => Ok(None),
        }
    }

    fn turn(&mut self) -> Result<()> {
        self.turns += 1;
        if self.turns > MAX_OPTIONS { Err(too_many()) } else { self.cx.budget.spend(10) }
    }

    /// Binds the parts of a `split` to every ordered way of making `rest`.
    fn compose(&mut self, one: &Move, parts: usize, rest: Int, frame: &mut Frame) -> Flow {
        let most: Int = &rest - (parts as i64 - 1);
        let least: Int = if parts == 1 { rest.clone().max(Int::ONE) } else { Int::ONE };
        let all = IntSet::range(least, most);
        self.shorten(&all)?.unwrap_or(all).iter().each_until(|part| {
            self.turn()?;
            let left: Int = &rest - &part;
            frame.slots.push(part.into());
            let result = if parts == 1 {
                self.loops(one, 0, frame)
            } else {
                self.compose(one, parts - 1, left, frame)
            };
            frame.slots.pop();
            result
        })
    }

    fn loops(&mut self, one: &Move, level: usize, frame: &mut Frame) -> Flow {
        let Some(set) = one.loops.sets.get(level) else {
            return match &one.loops.filter {
                Some(filter) if !filter.truth(frame, self.cx)? => GO_ON,
                _ => self.target(one, frame),
            };
        };
        let items: Value = match set.value(frame, self.cx)? {
            Value::Set(all) => self.shorten(&all)?.map_or(Value::Set(all), Value::from),
            other => other,
        };
        let each = items.each_until(self.cx, &mut |item| {
            self.turn()?;
            frame.slots.push(item);
            let result = self.loops(one, level + 1, frame);
            frame.slots.pop();
            result.map_err(|error| error.at(&one.span))
        });
        each.map_err(|error| error.at(&set.span))
    }

    fn target(&mut self, one: &Move, frame: &mut Frame) -> Flow {
        if self.rules.manner.has_rewards() {
            self.bad_reward = match one.reward(frame, self.cx) {
                Err(error) if error.is_fault() => Some(error),
                reward => reward.map(|reward| self.reward.set(reward)).and(Ok(None))?,
            };
        }
        match &one.target {
            _ if let Some((heap, count)) = self.many_copies(one, frame)? => match heap {
                heap if heap.is_negative() => GO_ON,
                heap if heap == *self.heap() => self.offer_stay(Choice::Copies(self.from, &count)),
                heap => self.offer(Choice::Copies(&Position::Heap(heap), &count)),
            },
            // The commonest lists are read off their items, without building the list.
            Target::Value(Node {
                op: Op::Group(crate::syntax::ast::Bracket::List, items), ..
            }) if !self.rules.def.is_on_lists() => {
                let items = items.iter().map(|item| item.value(frame, self.cx));
                self.several(&items.collect::<Result<SmallVec<[Value; 3]>>>()?)
            }
            Target::Value(node) => self.option(&node.value(frame, self.cx)?),
            Target::Take(amounts) => amounts.iter().each_until(|node| {
                let fixed: Option<&Move> =
                    (amounts.len() == 1 && node.constant().is_some()).then_some(one);
                self.take(&node.value(frame, self.cx)?, fixed, &node.span)
                    .map_err(|error| error.at(&node.span))
            }),
            Target::Split(parts) if one.loops.is_empty() => self.cuts(self.heap().clone(), *parts),
            Target::Split(parts) => self.several(&frame.slots[1..=*parts]),
            Target::Octal(code) => self.octal(code),
            Target::Edges(edges) => edges
                .from(self.heap())
                .iter()
                .each_until(|to| self.offer(Choice::Parts(&[Position::Heap(to.clone())]))),
            Target::Replace(replace) => {
                let (text, cx) = (self.from.text().unwrap_or_default(), self.cx);
                replace.each(text, frame, cx, &mut |next| self.several(&[Value::Text(next.text())]))
            }
            Target::Pass => {
                self.met.written_pass = true;
                self.offer(Choice::Parts(std::slice::from_ref(self.from)))
            }
        }
    }

    /// The heap and the count, if a move leaves very many equal heaps.
    fn many_copies(&self, one: &Move, frame: &mut Frame) -> Result<Option<(Int, Int)>> {
        let slot = frame.slots.len();
        let Some([heap, times]) = one.copies(slot).filter(|_| self.rules.is_on_heaps()) else {
            return Ok(None);
        };
        let times = times.value(frame, self.cx)?;
        // In a product the count is a number, and in a comprehension it is a set, whose loop takes a slot.
        let has_loop = matches!(one.target, Target::Value(Node { op: Op::Each(..), .. }));
        let Some(count) =
            super::many_times(&times).filter(|_| has_loop == matches!(times, Value::Set(_)))
        else {
            return Ok(None);
        };
        frame.slots.extend(has_loop.then(|| 0.into()));
        let heap = heap.value(frame, self.cx);
        frame.slots.truncate(slot);
        Ok(if let Value::Int(heap) = heap? { Some((heap, count)) } else { None })
    }

    fn option(&mut self, value: &Value) -> Flow {
        match value {
            Value::Set(set) if self.rules.arity() == 1 => {
                for (low, high) in set.runs() {
                    let below = IntSet::range(
                        low.clone().max(Int::from(-64).min(high.clone())),
                        high.clone().min((-1).into()),
                    );
                    below.iter().try_for_each(|heap| self.drop_negative(&Position::Heap(heap)))?;
                    proceed!(self.run(low, high));
                }
                GO_ON
            }
            Value::Set(_) | Value::MixedSet(_) => {
                value.each_until(self.cx, &mut |member| self.option(&member))
            }
            Value::List(items) if !self.rules.def.is_single(value) => self.several(items),
            Value::Endless(_) => Err(Error::new("this move has endless options")
                .help(format!("to remove one of these amounts, write `take {value}`"))),
            single => self.several(std::slice::from_ref(single)),
        }
    }

    fn several(&mut self, items: &[Value]) -> Flow {
        self.cx.budget.spend(30 + 20 * items.len() as u64)?;
        let mut heaps = Heaps::new();
        for item in items {
            if let Value::Sum(parts) = item {
                parts.iter().try_for_each(|part| {
                    self.rules.adopt(part, self.cx).map(|part| heaps.push(part))
                })?;
                continue;
            }
            let is_list = matches!(item, Value::List(_)) && !self.rules.def.is_shaped();
            let position: Position =
                Position::of(item).ok().filter(|_| !is_list).ok_or_else(|| {
                    item.instead_of("a position").help(match item {
                        Value::Truth(_) => {
                            "a condition goes before a `:` or after `if`, as in `n > 3: n-1`"
                        }
                        Value::List(_) | Value::Set(_) => {
                            "for a choice among them, write `p for p in …`"
                        }
                        _ => "a move gives a number, a set of numbers, a list of heaps or a tuple",
                    })
                })?;
            heaps.push(self.rules.fit(position)?);
        }
        if heaps.len() > 1 && self.rules.manner.names_winner {
            return Err(Error::new("this move leaves a sum, and the game names its winner").help(
                "a winner is named for one whole position; keep the parts in a list or a tuple",
            ));
        }
        match heaps.iter().find(|heap| heap.is_negative()) {
            Some(negative) if heaps.len() == 1 && !negative.coordinates().is_empty() => {
                self.drop_negative(negative).and(GO_ON)
            }
            Some(_) => GO_ON,
            None if heaps.contains(self.from) => self.offer_stay(Choice::Parts(&heaps)),
            None => self.offer(Choice::Parts(&heaps)),
        }
    }

    /// An option below 0 is no move, but one that `end:` matches may have been meant to end the game.
    fn drop_negative(&self, option: &Position) -> Result<()> {
        if unless_faulty(self.rules.ends_at(option.coordinates(), self.cx))? != Some(true) {
            return Ok(());
        }
        let axis = option.coordinates().iter().position(Int::is_negative).unwrap_or(0);
        let (name, amount) = (
            &self.rules.coordinates[axis],
            brief(&self.from.coordinates()[axis] - &option.coordinates()[axis]),
        );
        let legal = if self.rules.arity() == 1 {
            format!("`take {amount}`")
        } else {
            format!("`if {name} >= {amount}`")
        };
        Err(Error::ambiguous(format!("the option {} is below 0, and `end:` matches it", brief(option)))
            .help(format!("write max(0, {name}-{amount}) if that move ends the game, or {legal} if it is not allowed")))
    }

    fn run(&mut self, low: &Int, high: &Int) -> Flow {
        let low: &Int = if low.is_negative() { &Int::ZERO } else { low };
        self.cx.budget.spend(10 * high.cost())?;
        if low > high {
            GO_ON
        } else if low <= self.heap() && self.heap() <= high {
            proceed!(self.run(low, &(self.heap() - 1)));
            proceed!(self.offer_stay(Choice::Parts(std::slice::from_ref(self.from))));
            self.run(&(self.heap() + 1), high)
        } else if low == high {
            self.offer(Choice::Parts(&[Position::Heap(low.clone())]))
        } else {
            self.offer(Choice::Run(low, high))
        }
    }

    /// `fixed` is the move, if these are its only amounts and the same at every position.
    fn take(&mut self, amounts: &Value, fixed: Option<&Move>, at: &Span) -> Flow {
        let heap: Int = self.heap().clone();
        if self.cx.is_watching() {
            let ends = match amounts {
                Value::Int(amount) => Some([amount, amount]),
                Value::Set(set) => set.first().zip(set.last()).map(Into::into),
                _ => None,
            };
            // The parts from 2 on are those that the expression at this place does not use itself.
            for (part, amount) in (2..).zip(ends.into_iter().flatten()) {
                self.cx.record_order(at, part, amount, &heap);
            }
        }
        let least = Int::from(self.rules.least_amount());
        let set: Rc<IntSet> = match (amounts, fixed) {
            (Value::Int(amount), _) if *amount < least => return GO_ON,
            (Value::Int(amount), _) => return self.run(&(&heap - amount), &(&heap - amount)),
            (Value::Set(set), _) => set.clone(),
            (Value::Endless(set), Some(one)) if heap.bits() < 24 => {
                let mut known = one.amounts.borrow_mut();
                if known.0 < heap {
                    *known = (&heap * 2, set.upto(&(&heap * 2), self.cx.budget)?.into());
                }
                known.1.clone()
            }
            (Value::Endless(set), _) => set.upto(&heap, self.cx.budget)?.into(),
            (Value::List(items), _) => {
                return items.iter().each_until(|item| self.take(item, None, at));
            }
            _ => {
                return Err(amounts
                    .instead_of("amounts")
                    .help("write numbers or a set, as in `take 1, 3, 4`"));
            }
        };
        let runs = set.runs().iter().take_while(|(low, _)| *low <= heap);
        runs.each_until(|(low, high)| self.run(&(&heap - high), &(&heap - low.max(&least))))
    }

    fn cuts(&mut self, total: Int, parts: usize) -> Flow {
        if total < parts.into() { GO_ON } else { self.offer(Choice::Cuts(&total, parts)) }
    }

    fn octal(&mut self, code: &OctalCode) -> Flow {
        let heap: Int = self.heap().clone();
        let mut last: usize = code.most_taken().unwrap_or(usize::MAX).min(heap.clamped());
        // A tail that only ever leaves one heap, as in Nim, is one run however long the heap.
        if last >= code.digits.len() && code.tail.iter().all(|&digit| digit == 3) {
            proceed!(self.run(&Int::ONE, &(&heap - code.digits.len() as i64)));
            proceed!(self.offer(Choice::Parts(&[])));
            last = code.digits.len() - 1;
        }
        let all = IntSet::range(Int::ZERO, last.min(usize::MAX / 2).into());
        for taken in self.shorten(&all)?.unwrap_or(all).iter().map(|taken| taken.clamped()) {
            self.turn()?;
            let (digit, rest): (u8, Int) = (code.digit(taken), &heap - taken as i64);
            if digit & 1 != 0 && rest.is_zero() {
                proceed!(self.offer(Choice::Parts(&[])));
            }
            if digit & 2 != 0 && !rest.is_zero() {
                proceed!(self.run(&rest, &rest));
            }
            for (bit, parts) in [(4, 2), (8, 3)] {
                if digit & bit != 0 {
                    proceed!(self.cuts(rest.clone(), parts));
                }
            }
        }
        GO_ON
    }
}
