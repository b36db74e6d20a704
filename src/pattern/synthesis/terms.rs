//! Lists arithmetic on the features by rising cost, and the tests that can be made of that. Of those that
//! agree on all examples only the first is kept.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Clues;
use super::arithmetic::{Binary, Unary};
use super::features::Feature;
use super::grammar::opposite_unless;
use super::rows::{Column, FITTED, Numbers, Rows, fingerprint};
use super::writer::Writer;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::tree::{call, parity, quote, sum};
use crate::syntax::ast::{Arith, Expr, ExprKind, Operator, Relation};

const MOST_COST: usize = 9;
/// Of the terms that are worked out, one in so many is kept to build on.
const KEPT: usize = 6;
/// The work for one term with its tests, and for one comparison.
const TERM: u64 = 8 * FITTED as u64;
const COMPARISON: u64 = 2 * FITTED as u64;

/// Its operands are places among all terms.
enum Term<'a> {
    Constant(i32),
    Feature(Feature<'a>),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// A term that is built on.
pub struct Kept {
    pub term: usize,
    pub column: Box<Column>,
    pub cost: usize,
}

#[derive(Clone, Copy)]
enum Question {
    Odd,
    With(Relation, i32),
    Beside(Relation, usize),
}

#[derive(Clone, Copy)]
pub struct Test {
    pub defined: Rows,
    pub cost: usize,
    term: usize,
    question: Question,
}

/// A term, and the examples for which it is the number that is wanted.
pub struct Fit {
    pub right: Rows,
    pub cost: usize,
    pub term: usize,
}

/// The three lists are by rising cost.
pub struct Pool<'a> {
    terms: Vec<Term<'a>>,
    pub kept: Vec<Kept>,
    pub fits: Vec<Fit>,
    pub tests: Vec<Test>,
    /// Where each of those holds. They are apart, as they are gone through far more often.
    pub truths: Vec<Rows>,
}

struct Builder<'a, 'b> {
    terms: Vec<Term<'a>>,
    seen: HashSet<u64>,
    fits: Vec<Fit>,
    tests: Vec<(Rows, Test)>,
    /// The place of each of those, by where it holds or where it does not.
    places: HashMap<u64, usize>,
    wanted: Option<&'b Numbers>,
}

impl<'a> Builder<'a, '_> {
    fn offer(&mut self, holds: Rows, test: Test) {
        let holds = holds & test.defined;
        let fails = test.defined - holds;
        if !holds.is_empty() && !fails.is_empty() {
            let place = *self
                .places
                .entry(fingerprint(holds) ^ fingerprint(fails))
                .or_insert(self.tests.len());
            match self.tests.get_mut(place) {
                Some(known) if known.1.cost > test.cost => *known = (holds, test),
                Some(_) => {}
                None => self.tests.push((holds, test)),
            }
        }
    }

    /// Adds a term with its tests, and returns it if it is new and may be built on.
    fn add(&mut self, term: Term<'a>, column: &Column, cost: usize) -> Option<usize> {
        let is_constant = matches!(term, Term::Constant(_));
        (is_constant || !column.is_constant()).then_some(())?;
        self.seen.insert(column.fingerprint()).then_some(())?;
        let Column { numbers, defined } = column;
        let test = |question, more: usize| Test {
            defined: *defined,
            cost: cost + more,
            term: self.terms.len(),
            question,
        };
        let mut tests =
            vec![(Rows::of(|row| numbers[row] == 0), test(Question::With(Relation::Eq, 0), 0))];
        let is_condition = matches!(&term, Term::Feature(own) if own.is_condition());
        if !is_condition {
            tests.push((Rows::of(|row| numbers[row] & 1 == 1), test(Question::Odd, 0)));
            // A count, a remainder or a distance is often compared with a small number.
            let is_small =
                matches!(term, Term::Feature(_) | Term::Binary(Binary::Mod | Binary::Distance, ..));
            for small in (1..=3).filter(|_| is_small) {
                let more = 1 + usize::from(small > 1);
                tests.push((
                    Rows::of(|row| numbers[row] == small),
                    test(Question::With(Relation::Eq, small), more),
                ));
                tests.push((
                    Rows::of(|row| numbers[row] > small),
                    test(Question::With(Relation::Gt, small), more),
                ));
            }
            if numbers.iter().fold(0, |any, own| any | own) < 0 {
                tests.push((
                    Rows::of(|row| numbers[row] < 0),
                    test(Question::With(Relation::Lt, 0), 0),
                ));
                tests.push((
                    Rows::of(|row| numbers[row] > 0),
                    test(Question::With(Relation::Gt, 0), 0),
                ));
            }
            let right =
                self.wanted.map(|wanted| Rows::of(|row| numbers[row] == wanted[row]) & *defined);
            let fit = |right| Fit { right, cost, term: self.terms.len() };
            self.fits.extend(right.filter(|right| !right.is_empty()).map(fit));
        }
        tests.into_iter().for_each(|(holds, test)| self.offer(holds, test));
        self.terms.push(term);
        (!is_condition).then_some(self.terms.len() - 1)
    }

    /// The kept terms whose costs add up to this, each pair once.
    fn pairs(levels: &[Vec<Kept>], cost: usize) -> impl Iterator<Item = (&Kept, &Kept)> {
        let of_costs =
            move |less: usize| levels[cost - less].iter().cartesian_product(&levels[less]);
        (1..=cost / 2).rev().flat_map(of_costs).filter(|(a, b)| a.cost > b.cost || a.term < b.term)
    }

    /// Adds the terms of one cost, up to `most` of them. Returns those that are to be kept.
    fn operate(
        &mut self,
        levels: &[Vec<Kept>],
        cost: usize,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Kept>> {
        use Unary::*;
        let mut kept = Vec::new();
        let mut add = |this: &mut Self, term, column: Column| {
            if let Some(term) = this.add(term, &column, cost).filter(|_| kept.len() < most / KEPT) {
                kept.push(Kept { term, column: column.into(), cost });
            }
            budget.spend(TERM)
        };
        let mut count = 0;
        let cheap = [Double, Plus(1), Plus(-1), Half, Abs].map(|function| (function, 1));
        // Squares of dearer terms would crowd out more than they add.
        let cheap = cheap.into_iter().chain((cost == 2).then_some((Square, 1)));
        for (function, own) in
            cheap.chain([Popcount, Bitlen, Isqrt, Twos, Primes].map(|own| (own, 2)))
        {
            let is_plain =
                |a: &&Kept| matches!(self.terms[a.term], Term::Feature(_) | Term::Binary(..));
            for a in levels[cost.saturating_sub(own)]
                .iter()
                .filter(is_plain)
                .take(most / 32)
                .collect_vec()
            {
                let mut column = Column::of(|row| function.apply(a.column.numbers[row]));
                column.defined = column.defined & a.column.defined;
                add(self, Term::Unary(function, a.term), column)?;
                count += 1;
            }
        }
        // The dear operations get only a small share, so they come first and are all kept.
        let operations = Binary::ALL.into_iter().filter(|(_, own)| *own < cost);
        for (operation, own) in operations.sorted_by_key(|&(_, own)| std::cmp::Reverse(own)) {
            let share = if own == 1 { most.saturating_sub(count) / 12 } else { most / 512 };
            for (a, b) in Self::pairs(levels, cost - own).take(share) {
                for (a, b) in
                    [(a, b), (b, a)].into_iter().take(if operation.commutes() { 1 } else { 2 })
                {
                    add(
                        self,
                        Term::Binary(operation, a.term, b.term),
                        operation.apply(&a.column, &b.column),
                    )?;
                }
            }
        }
        Ok(kept)
    }

    fn compare(&mut self, a: &Kept, b: &Kept) {
        let [x, y] = [&a.column.numbers, &b.column.numbers];
        let defined = a.column.defined & b.column.defined;
        let less = Rows::of(|row| x[row] < y[row]);
        let equal = Rows::of(|row| x[row] == y[row]);
        for (relation, holds) in
            [(Relation::Eq, equal), (Relation::Lt, less), (Relation::Le, less | equal)]
        {
            let question = Question::Beside(relation, b.term);
            self.offer(holds, Test { defined, cost: a.cost + b.cost, term: a.term, question });
        }
    }
}

impl<'a> Pool<'a> {
    /// About `most` terms beside the features. With `wanted`, it notes where each gives that.
    pub fn new(
        features: Vec<(Feature<'a>, Box<Column>)>,
        clues: &Clues,
        wanted: Option<&Numbers>,
        most: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut builder = Builder {
            terms: Vec::new(),
            seen: HashSet::default(),
            fits: Vec::new(),
            tests: Vec::new(),
            places: HashMap::default(),
            wanted,
        };
        let mut levels = Vec::from_iter((0..=MOST_COST).map(|_| Vec::new()));
        let constants =
            [0, 1, 2].iter().chain(&clues.numbers).map(|&own| (own, 1)).chain([(3, 2), (4, 2)]);
        let constants = constants
            .map(|(own, cost)| (Term::Constant(own), Column::of(|_| Some(own)).into(), cost));
        let features = features.into_iter().map(|(own, column)| (own.cost, own, column));
        for (term, column, cost) in
            constants.chain(features.map(|(cost, own, column)| (Term::Feature(own), column, cost)))
        {
            budget.spend(2 * TERM)?;
            // Nothing is gained by working with 0.
            let is_zero = matches!(term, Term::Constant(0));
            levels[cost].extend(
                builder.add(term, &column, cost).filter(|_| !is_zero).map(|term| Kept {
                    term,
                    column,
                    cost,
                }),
            );
        }
        let last = builder.terms.len() + most;
        let mut comparisons = most;
        for cost in 2..=MOST_COST {
            if builder.terms.len() + most / 2 < last {
                let kept = builder.operate(&levels, cost, most, budget)?;
                levels[cost].extend(kept);
            }
            for (a, b) in Builder::pairs(&levels, cost).take(comparisons) {
                budget.spend(COMPARISON)?;
                builder.compare(a, b);
                comparisons -= 1;
            }
        }
        let Builder { terms, mut fits, mut tests, .. } = builder;
        fits.sort_by_key(|fit| fit.cost);
        tests.sort_by_cached_key(|(_, test)| test.cost);
        let (truths, tests) = tests.into_iter().unzip();
        Ok(Self { terms, kept: levels.into_iter().flatten().collect(), fits, tests, truths })
    }

    pub fn is_feature(&self, term: usize) -> bool {
        matches!(self.terms[term], Term::Feature(_))
    }

    pub fn term(&self, term: usize, writer: &mut Writer) -> Expr {
        match self.terms[term] {
            Term::Constant(number) => sum([], number.into()),
            Term::Feature(ref feature) => feature.write(writer),
            Term::Unary(function, a) => quote(&function.text()).with("x", &self.term(a, writer)),
            Term::Binary(operation, a, b) => {
                operation.write(self.term(a, writer), self.term(b, writer))
            }
        }
    }

    /// A test, or if not `holds` its opposite.
    pub fn test(&self, test: usize, holds: bool, writer: &mut Writer) -> Expr {
        let Test { term, question, .. } = self.tests[test];
        let own = self.term(term, writer);
        let is = |a: Expr, relation, b: Expr| a.is(opposite_unless(relation, holds), b);
        let unless = |test: Expr| if holds { negated(test) } else { test };
        match (question, &own.kind) {
            _ if matches!(&self.terms[term], Term::Feature(own) if own.is_condition()) => {
                unless(own)
            }
            (Question::Odd, _) => parity(own, holds),
            (Question::With(Relation::Eq, 0), ExprKind::Call(name, of))
                if &*name.text == "count" =>
            {
                unless(call("any", of.clone()))
            }
            (Question::With(relation, 0), ExprKind::Binary(Operator::Arith(Arith::Sub), a, b)) => {
                is((**a).clone(), relation, (**b).clone())
            }
            (Question::With(relation, number), _) => is(own, relation, number.into()),
            (Question::Beside(relation, other), ExprKind::Number(_)) => {
                let mirrored = match relation {
                    Relation::Lt => Relation::Gt,
                    Relation::Le => Relation::Ge,
                    same => same,
                };
                is(self.term(other, writer), mirrored, own)
            }
            (Question::Beside(relation, other), _) => is(own, relation, self.term(other, writer)),
        }
    }
}

/// The opposite of a condition, without `not` where it can be said so.
fn negated(mut test: Expr) -> Expr {
    match &mut test.kind {
        ExprKind::Compare(_, links) => links[0].0 = opposite_unless(links[0].0, false),
        ExprKind::Call(name, of) => match (&*name.text, &mut of[..]) {
            ("odd", _) => name.text = "even".into(),
            ("even", _) => name.text = "odd".into(),
            ("any", [Expr { kind: ExprKind::Each(_, item, _), .. }]) => {
                **item = negated((**item).clone());
                name.text = "all".into();
            }
            _ => return !test,
        },
        _ => return !test,
    }
    test
}
