//! The tests and the steps that features are made of. Each is given twice, side by side: as it runs on the examples,
//! and as it is written in the language. A formula is tested as it is written, so a difference between the
//! two can lose a formula, and never let a false one through.

use itertools::Itertools;

use super::arithmetic::Unary;
use super::rows::Numbers;
use super::writer::Writer;
use crate::pattern::tree::quote;
use crate::syntax::ast::{Expr, Relation};
use crate::syntax::quoted;

/// What items are compared with or divided by: a constant, an argument, or a plain fold of one.
pub struct Operand {
    pub expr: Expr,
    pub numbers: Numbers,
}

/// A condition on an item.
#[derive(Clone, Copy)]
pub enum Check<'a> {
    Is(Relation, &'a Operand),
    Remainder {
        modulus: i32,
        remainder: i32,
    },
    /// Whether a symbol is among some, or is not.
    Among(&'a str, bool),
}

impl Check<'_> {
    #[inline(always)]
    pub fn holds(self, x: i32, row: usize) -> bool {
        match self {
            Self::Is(relation, operand) => relation.holds(x.cmp(&operand.numbers[row])),
            Self::Remainder { modulus: 2, remainder } => x & 1 == remainder,
            Self::Remainder { modulus, remainder } => x.rem_euclid(modulus) == remainder,
            Self::Among(symbols, is_in) => symbols.chars().any(|own| own as i32 == x) == is_in,
        }
    }

    /// The condition on `x`, or if not `holds` its opposite. The operand is `y`.
    pub fn text(self, x: &str, holds: bool) -> String {
        match self {
            Self::Is(relation, _) => format!("{x} {} y", opposite_unless(relation, holds).sign()),
            Self::Remainder { modulus: 2, remainder } if (remainder == 1) == holds => {
                format!("odd({x})")
            }
            Self::Remainder { modulus: 2, .. } => format!("even({x})"),
            Self::Remainder { modulus, remainder } => {
                format!(
                    "{x} % {modulus} {} {remainder}",
                    opposite_unless(Relation::Eq, holds).sign()
                )
            }
            Self::Among(symbols, is_in) => {
                format!(
                    "{x} {} {}",
                    opposite_unless(Relation::In, is_in == holds).sign(),
                    quoted(symbols)
                )
            }
        }
    }

    pub fn operand(self) -> Option<Expr> {
        if let Self::Is(_, operand) = self { Some(operand.expr.clone()) } else { None }
    }
}

pub fn opposite_unless(relation: Relation, is_kept: bool) -> Relation {
    use Relation::*;
    match relation {
        _ if is_kept => relation,
        Eq => Ne,
        Ne => Eq,
        Lt => Ge,
        Ge => Lt,
        Gt => Le,
        Le => Gt,
        In => NotIn,
        NotIn => In,
    }
}

/// An operation from one sequence to another.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Sorted,
    Reversed,
    /// The differences of neighbours.
    Gaps,
    /// The same less `less`, with `start` before the first item. For counters on a strip, these are the
    /// spaces between them.
    Spaces {
        start: i32,
        less: i32,
    },
    /// The lengths of the runs of equal items. After sorting, these are the multiplicities.
    Runs,
    /// One item of each such run.
    Squeezed,
    /// For each bit, the number of items that have it.
    BitColumns,
    /// Every other item, from the first or the last, after skipping none or one.
    Stride {
        from_end: bool,
        skipped: usize,
    },
    /// All but the first item, or all but the last.
    Inner {
        from_end: bool,
    },
    Half {
        from_end: bool,
    },
    /// 1 for each item that differs from its mirror image, and otherwise 0.
    Unmirrored,
    LessPlace,
    TimesPlace,
    Map(Unary),
    Remainders(&'a Operand),
    Quotients(&'a Operand),
    Kept(Check<'a>),
    Places(Check<'a>),
    /// The lengths of the runs of items that pass. Those between two neighbours that fail are empty.
    Stretches {
        check: Check<'a>,
        with_empty: bool,
    },
}

impl Step<'_> {
    /// Adds the new items to `out`; `None` if it fails on these.
    pub fn apply(self, items: &[i32], row: usize, out: &mut Vec<i32>) -> Option<()> {
        let start = out.len();
        let length = items.len();
        let each = items.iter().copied();
        let divisor = |by: &Operand| Some(by.numbers[row]).filter(|&by| by > 0);
        match self {
            Self::Sorted => {
                out.extend(each);
                out[start..].sort_unstable();
            }
            Self::Reversed => out.extend(each.rev()),
            Self::Gaps => out.extend(items.windows(2).map(|pair| pair[1] - pair[0])),
            Self::Spaces { start, less } => out.extend(
                each.clone()
                    .zip([start].into_iter().chain(each))
                    .map(|(x, before)| x - before - less),
            ),
            Self::Runs => out.extend(items.chunk_by(PartialEq::eq).map(|run| run.len() as i32)),
            Self::Squeezed => out.extend(each.dedup()),
            Self::BitColumns => {
                Unary::Bitlen.apply(each.clone().min()?)?;
                let bits = 0..Unary::Bitlen.apply(each.clone().max()?)?;
                out.extend(bits.map(|bit| each.clone().map(|x| x >> bit & 1).sum::<i32>()))
            }
            Self::Stride { from_end, skipped } => out.extend(
                each.skip(if from_end { (length + 1 + skipped) % 2 } else { skipped }).step_by(2),
            ),
            Self::Inner { from_end: false } => out.extend(each.skip(1)),
            Self::Inner { from_end: true } => out.extend(each.take(length.saturating_sub(1))),
            Self::Half { from_end: false } => out.extend(each.take(length / 2)),
            Self::Half { from_end: true } => out.extend(each.skip(length - length / 2)),
            Self::Unmirrored => {
                out.extend(each.clone().zip(each.rev()).map(|(a, b)| i32::from(a != b)))
            }
            Self::LessPlace => out.extend(each.zip(0..).map(|(x, place)| x - place)),
            Self::TimesPlace => out.extend(each.zip(0..).map(|(x, place)| x * place)),
            Self::Map(function) => {
                for x in each {
                    out.push(function.apply(x)?);
                }
            }
            Self::Remainders(by) => out
                .extend(each.zip(std::iter::repeat(divisor(by)?)).map(|(x, by)| x.rem_euclid(by))),
            Self::Quotients(by) => out
                .extend(each.zip(std::iter::repeat(divisor(by)?)).map(|(x, by)| x.div_euclid(by))),
            Self::Kept(check) => out.extend(each.filter(|&x| check.holds(x, row))),
            Self::Places(check) => {
                out.extend(each.positions(|x| check.holds(x, row)).map(|place| place as i32))
            }
            Self::Stretches { check, with_empty } => {
                let lengths = items.split(|&x| !check.holds(x, row)).map(|run| run.len() as i32);
                out.extend(lengths.filter(|&length| with_empty || length > 0))
            }
        }
        Some(())
    }

    pub fn write(self, items: Expr, writer: &mut Writer) -> Expr {
        let places = |item: &str, places: &str| format!("[{item} for i in {places}]");
        let (name, text, operand) = match self {
            Self::Sorted => ("", "sort(items)".into(), None),
            Self::Reversed => ("", "reverse(items)".into(), None),
            Self::Gaps => {
                return writer.call(
                    "gaps",
                    &places("items[i] - items[i-1]", "1..len(items)-1"),
                    items,
                    None,
                );
            }
            Self::Spaces { start, less } => {
                let [first, other] =
                    [start + less, less].map(|less| if less == 0 { "" } else { " - 1" });
                let space =
                    format!("if i == 0 then items[0]{first} else items[i] - items[i-1]{other}");
                return writer.call("spaces", &places(&space, "indices(items)"), items, None);
            }
            Self::Runs => {
                let text = places(
                    "i",
                    "0..len(items) if i == 0 or i == len(items) or items[i] != items[i-1]",
                );
                let ends = writer.call("run_ends", &text, quote("items"), None);
                let lengths = Self::Gaps.write(ends, writer).to_string();
                return writer.call("runs", &lengths, items, None);
            }
            Self::Squeezed => (
                "unrepeated",
                places("items[i]", "indices(items) if i == 0 or items[i] != items[i-1]"),
                None,
            ),
            Self::BitColumns => {
                let text = places("count(odd(x >> i) for x in items)", "0..bitlen(max(items))-1");
                return writer.call("bit_columns", &text, items, None);
            }
            Self::Stride { from_end, skipped } => {
                let parity = ["even", "odd"][(skipped + usize::from(from_end)) % 2];
                let place = if from_end { "len(items) - i" } else { "i" };
                (
                    "every_other",
                    places("items[i]", &format!("indices(items) if {parity}({place})")),
                    None,
                )
            }
            Self::Inner { from_end: false } => {
                ("but_first", places("items[i]", "1..len(items)-1"), None)
            }
            Self::Inner { from_end: true } => {
                ("but_last", places("items[i]", "0..len(items)-2"), None)
            }
            Self::Half { from_end: false } => {
                ("first_half", places("items[i]", "0..len(items)/2-1"), None)
            }
            Self::Half { from_end: true } => {
                ("last_half", places("items[i]", "(len(items)+1)/2..len(items)-1"), None)
            }
            Self::Unmirrored => (
                "unmirrored",
                places("if items[i] == items[len(items)-1-i] then 0 else 1", "indices(items)"),
                None,
            ),
            Self::LessPlace => ("less_places", places("items[i] - i", "indices(items)"), None),
            Self::TimesPlace => ("weighted", places("i*items[i]", "indices(items)"), None),
            Self::Map(function) => ("", format!("[{} for x in items]", function.text()), None),
            Self::Remainders(by) => {
                ("remainders", "[x % y for x in items]".into(), Some(by.expr.clone()))
            }
            Self::Quotients(by) => {
                ("quotients", "[x/y for x in items]".into(), Some(by.expr.clone()))
            }
            Self::Kept(check) => (
                "kept",
                format!("[x for x in items if {}]", check.text("x", true)),
                check.operand(),
            ),
            Self::Places(check) => (
                "places",
                places("i", &format!("indices(items) if {}", check.text("items[i]", true))),
                check.operand(),
            ),
            Self::Stretches { check, with_empty } => {
                let breaks = format!(
                    "-1..len(items) if i < 0 or i == len(items) or {}",
                    check.text("items[i]", false)
                );
                let breaks = writer.call("breaks", &places("i", &breaks), items, check.operand());
                let gaps = Self::Gaps.write(breaks, writer);
                let text =
                    format!("[x - 1 for x in items{}]", if with_empty { "" } else { " if x > 1" });
                return writer.inline("", &text, gaps, None);
            }
        };
        writer.inline(name, &text, items, operand)
    }

    /// Whether it makes the same items, whatever the order of those that it is given.
    pub fn ignores_order(self) -> bool {
        use Step::*;
        matches!(self, Sorted | BitColumns | Map(_) | Remainders(_) | Quotients(_) | Kept(_))
    }

    /// Whether it only picks and moves items, so that symbols stay symbols.
    pub fn only_picks(self) -> bool {
        use Step::*;
        matches!(
            self,
            Sorted | Reversed | Squeezed | Stride { .. } | Inner { .. } | Half { .. } | Kept(_)
        )
    }

    pub fn takes_symbols(self) -> bool {
        self.only_picks()
            || matches!(
                self,
                Self::Runs | Self::Unmirrored | Self::Places(_) | Self::Stretches { .. }
            )
    }
}
