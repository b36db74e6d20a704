//! The types that contain one another: a value can name a game, a game keeps its scope, a scope
//! holds functions, and their bodies hold values.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use once_cell::unsync::OnceCell;
use smallvec::SmallVec;

use super::{Builtin, Endless, Graph, Question};
use crate::basis::Basis;
use crate::diagnostic::{Error, Span};
use crate::forms::Form;
use crate::number::{Int, IntSet};
use crate::syntax::ast::{self, Arith, Binding, Bracket, Relation};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Int(Int),
    Truth(bool),
    Text(Rc<str>),
    Tuple(Rc<[Int]>),
    /// A tuple with more than numbers in it.
    Record(Rc<[Value]>),
    Graph(Rc<Graph>),
    List(Rc<Vec<Value>>),

    Set(Rc<IntSet>),
    /// A set with tuples or lists in it, sorted and without repeats.
    MixedSet(Rc<Vec<Value>>),
    Endless(Rc<Endless>),
    Sum(Rc<Vec<Part>>),
    /// The value of a partizan game.
    Form(Rc<Form>),
    /// The value or remoteness of a position where play can go on for ever.
    Infinite,
}

/// The state of one component of a game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    Heap(Int),
    Tuple(Rc<[Int]>),
    /// A list, a string, a board, a graph, or a tuple with one of these in it.
    Shaped(Rc<Value>),
    /// A position of another game, to which a move has led.
    Foreign(Rc<Part>),
}

/// One component of a sum. Without a game it belongs to whichever game is asked about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub game: Option<GameRef>,
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Op {
    Const(Value),
    /// A local name, by its place in the frame. In a rule the position comes first.
    Slot(usize),
    Not(Box<Node>),
    Arith(Arith, Box<[Node; 2]>),
    Compare(Box<Node>, Vec<(Relation, Node)>),
    And(Box<[Node; 2]>),
    Or(Box<[Node; 2]>),
    If(Box<[Node; 3]>),
    Range(Box<[Node; 2]>),
    PlusMinus(Box<[Node; 2]>),
    Except(Box<[Node; 2]>),
    Index(Box<[Node; 2]>),
    Group(Bracket, Vec<Node>),
    Each(Bracket, Box<Node>, Box<Loops>),
    Builtin(Builtin, Vec<Node>),
    Call(Rc<Function>, Vec<Node>),
    /// A call of the function that is being defined.
    Recur(Vec<Node>),
    Ask(Question, Option<GameRef>, Box<Node>),
    /// Whether the position of this game with these coordinates is a value, is in it, or the value is `true`.
    Matches(Rc<GameDef>, Vec<Node>, Box<Node>),
    /// A part of a rule that asks about a game. What the answers rest on is added to this record, which
    /// the rules keep, since whatever is worked out from them afterwards may rest on it too.
    Recorded(Rc<RefCell<Basis>>, Box<Node>),
    /// An error that counts only where it is reached.
    Fail(Error),
    /// Heaps of a named game: its arguments, then the heaps.
    Heaps(Rc<GameDef>, Vec<Node>, Vec<Node>),
}

/// Each set binds the next slot of the frame.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    pub sets: Vec<Node>,
    pub filter: Option<Node>,
}

#[derive(Debug)]
pub struct Function {
    /// Its place among all definitions.
    pub serial: usize,
    pub syntax: Arc<Binding>,
    pub scope: Scope,
    pub body: Node,
    pub arity: usize,
    pub recursive: bool,
    /// Whether it keeps its results.
    pub remembers: bool,
    pub asks: bool,
    pub gives_parts: bool,

    /// Of its body, where the arguments are numbers.
    pub typing: Typing,
    pub largest_constant: Int,
    /// What the constants in its body rest on.
    pub basis: Basis,
    /// The same function as rules call it, if a comparison in it hangs on the rounding of `/`.
    pub(super) in_rules: Option<OnceCell<Rc<Function>>>,
    pub(super) remembered: RefCell<HashMap<Arguments, Remembered>>,
}

/// The arguments of a call. A long one is hashed only once, and is mostly compared by its address.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Arguments {
    pub hash: u64,
    pub slots: Slots,
}

/// A result, with what it rests on if the function asks about a game.
pub(super) type Remembered = (Value, Option<Box<Basis>>);

pub type Slots = SmallVec<[Value; 2]>;

#[derive(Debug)]
pub struct Constant {
    /// Its place among all definitions.
    pub serial: usize,
    pub value: Value,
    pub basis: Basis,
    /// The `let` that made it and the names that it used, kept where the value alone would not
    /// say what it rests on.
    pub origin: Option<(Arc<ast::Binding>, Scope)>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Constant(Rc<Constant>),
    Function(Rc<Function>),
    /// A definition that a limit stopped, or that can be read in two ways. Using it is that error.
    Refused(Rc<Constant>, Error),
}

/// A game as it was written, with the names that it was defined with.
#[derive(Debug)]
pub struct GameDef {
    /// The catalogue's games are numbered first, in its order.
    pub id: usize,
    pub syntax: Arc<ast::Game>,
    pub scope: Scope,
    /// What the conditions under which it was defined rest on.
    pub basis: Basis,
}

/// A game with its parameters filled in.
#[derive(Clone, Debug)]
pub struct GameRef {
    pub def: Rc<GameDef>,
    pub arguments: Rc<[Value]>,
    /// What the arguments rest on.
    pub basis: Rc<Basis>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub items: BTreeMap<Arc<str>, Item>,
    pub games: BTreeMap<Arc<str>, Rc<GameDef>>,
    pub current: Option<GameRef>,
}

/// What an expression gives, if it gives anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Truth,
    /// A set of numbers.
    Set,
    /// A set of numbers that may have no end.
    Endless,
    /// A list of numbers.
    List,
    /// Anything else, or not known.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Typing {
    pub kind: Kind,
    /// Whether it has a value whatever numbers its names stand for, limits on size apart.
    pub total: bool,
}
