//! Resolves the clauses of a game, and puts equivalent spellings into one form.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::edges::Edges;
use super::meant::{ending_meant, uncovered};
use super::reading::{Lowered, Reading};
use super::rewrite::Replace;
use super::{Clause, Ending, Move, Ruleset, Stay, Stop, Target, negatives, spelling};
use crate::basis::Basis;

use crate::diagnostic::{Error, Result};
use crate::eval::{Cx, GameDef, GameRef, Item, Kind, Loops, Node, Op, Resolver, Scope, Value};
use crate::forms::{Naming, Player};
use crate::number::Int;
use crate::syntax::ast::{self, Arith, Bracket, Form, Relation};

impl Ruleset {
    pub fn compile(game: &GameRef, cx: &Cx) -> Result<Self> {
        Self::compile_on(&Rc::default(), game, cx)
    }

    /// The same, with a record of what they rest on that other rules share.
    pub(super) fn compile_on(record: &Rc<RefCell<Basis>>, game: &GameRef, cx: &Cx) -> Result<Self> {
        let mut rules = Self::compile_for(Player::Left, record, game, cx)?;
        if rules.is_partizan() {
            let mut right = Self::compile_for(Player::Right, record, game, cx)?;
            rules.largest_constant = rules.largest_constant.max(right.largest_constant.clone());
            right.remarks.retain(|remark| !rules.remarks.contains(remark));
            rules.remarks.append(&mut right.remarks);
            rules.right = Some(right.into());
        }
        Ok(rules)
    }

    fn compile_for(
        mover: Player,
        record: &Rc<RefCell<Basis>>,
        game: &GameRef,
        cx: &Cx,
    ) -> Result<Self> {
        let syntax: &ast::Game = &game.def.syntax;
        let mut scope: Scope = game.def.scope.clone();
        for (name, value) in syntax.parameters.iter().zip(game.arguments.iter()) {
            scope
                .items
                .insert(name.text.clone(), Item::constant(value.clone(), (*game.basis).clone()));
        }
        let (mut rules, mut basis) =
            cx.apart(|| Self::resolve(&game.def, &scope, &[], mover, cx))?;
        if rules.is_partizan() {
            rules.keep_own_clauses(cx);
        }
        rules.arguments = game.arguments.clone();
        let leaves = rules.moves().flat_map(Move::nodes).any(Node::gives_parts);
        rules.leaves = leaves;
        rules.remarks = basis.notes.drain(..).map(|note| note.to_string()).collect();
        for ground in [&basis, &game.basis, &game.def.basis] {
            record.borrow_mut().include(ground);
        }
        rules.record_on(record);

        rules.refuse_unsorted()?;
        cx.unwatched(|| rules.read_between_the_lines(&syntax.span, cx))?;
        let doubts = cx.unwatched(|| rules.doubts(cx))?;
        rules.remarks.extend(doubts);
        Ok(rules)
    }

    /// Makes each part of the rules that asks about a game add to `record`, whoever evaluates it.
    fn record_on(&mut self, record: &Rc<RefCell<Basis>>) {
        let in_clauses = self.clauses.iter_mut().flat_map(|Clause { guard, moves, .. }| {
            guard.iter_mut().chain(moves.iter_mut().flat_map(Move::nodes_mut))
        });
        let in_stops = self.stops.iter_mut().map(|stop| &mut stop.test).chain(&mut self.result);
        for node in self.end.iter_mut().chain(in_clauses).chain(in_stops).filter(|node| node.asks())
        {
            *node = node.beside(Op::Recorded(record.clone(), node.clone().into()));
            self.asks = true;
        }
        self.basis = record.clone();
    }

    /// The rules before their parameters have values. Those take the slots after the position.
    pub fn open(def: &Rc<GameDef>, cx: &Cx) -> Result<Self> {
        Ok(cx.apart(|| Self::resolve(def, &def.scope, &def.syntax.parameters, Player::Left, cx))?.0)
    }

    /// Whether a move names a game to go on in, whose rules call the players so.
    fn leads_to_game_of(&self, naming: Naming, cx: &Cx) -> bool {
        let is_such = |def: &Rc<GameDef>| {
            let has_naming =
                |other: Self| other.is_partizan() && other.manner.naming == Some(naming);
            !def.is_same(&self.def) && Self::open(def, cx).is_ok_and(has_naming)
        };
        self.moves().flat_map(Move::nodes).filter(|node| node.gives_parts()).any(|node| {
            node.any(&|op| match op {
                Op::Heaps(def, ..) => is_such(def),
                Op::Const(Value::Sum(parts)) => {
                    parts.iter().flat_map(|part| &part.game).any(|game| is_such(&game.def))
                }
                _ => false,
            })
        })
    }

    fn resolve(
        def: &Rc<GameDef>,
        scope: &Scope,
        open: &[ast::Name],
        mover: Player,
        cx: &Cx,
    ) -> Result<Self> {
        let syntax = &def.syntax;
        let mut coordinates: Vec<Arc<str>> =
            syntax.coordinates.iter().map(|c| c.text.clone()).collect();
        if coordinates.is_empty() {
            coordinates.push("n".into());
        }
        if let Some(twin) = syntax.parameters.iter().find(|name| coordinates.contains(&name.text)) {
            return Err(Error::new(format!("`{twin}` names both a parameter and the position"))
                .at(&twin.span)
                .help("rename the parameter, or the position with `on x`"));
        }
        let mut resolver = Resolver::for_rule(coordinates.clone(), scope, cx);
        resolver.bind(open);
        (resolver.own_game, resolver.mover) = (Some(def), Some(mover));
        let mut compiler =
            Compiler { resolver, cx, def, arity: coordinates.len(), open: !open.is_empty() };
        let mut read = Reading::default();
        for clause in &syntax.clauses {
            compiler.read(clause, &mut read).map_err(uncovered)?;
        }
        let stay = read.stay.unwrap_or_default();
        let manner = read.manner(compiler.resolver.naming);
        let Lowered { end, clauses, written, stops, result } = read.lower(def);
        let mut rules = Self {
            def: def.clone(),
            arguments: Rc::default(),
            leaves: false,
            mover: None,
            right: None,
            others: RefCell::default(),
            grounds: Default::default(),
            coordinates,
            end,
            clauses,
            stops,
            result,
            manner,
            stay,
            written,
            open_parameters: open.len(),
            remarks: Vec::new(),
            largest_constant: Int::ZERO,
            asks: false,
            basis: Rc::default(),
            shape: Default::default(),
            lookback: Default::default(),
            traps: Default::default(),
        };
        let in_targets = rules.moves().filter_map(|one| match &one.target {
            Target::Edges(edges) => edges.largest_vertex.clone(),
            Target::Octal(code) => Some((code.digits.len() + code.tail.len()).into()),
            _ => None,
        });
        let constants = rules.nodes().map(Node::largest_constant).chain(in_targets);
        rules.largest_constant = constants.max().unwrap_or(Int::ZERO);
        let mut namings = [Naming::LeftRight, Naming::FirstSecond].into_iter();
        let naming = compiler.resolver.naming;
        if let Some(naming) =
            naming.or_else(|| namings.find(|&own| rules.leads_to_game_of(own, cx)))
        {
            rules.mover = Some(mover);
            rules.manner.naming = Some(naming);
        }
        rules.manner.check().map_err(|error| error.at(&syntax.span))?;
        Ok(rules)
    }
}

struct Compiler<'a> {
    resolver: Resolver<'a>,
    cx: &'a Cx<'a>,
    def: &'a Rc<GameDef>,
    /// The number of members of a position.
    arity: usize,
    /// Whether parameters are still without values.
    open: bool,
}

impl Compiler<'_> {
    fn read(&mut self, clause: &ast::Clause, read: &mut Reading) -> Result<()> {
        let def = self.def;
        let after = |word: &str| def.after_word(clause, word);
        let stop = |test: Node, ending: Ending| Stop { test, ending, winner: None };
        match clause {
            _ if let Some(test) = after("won") => {
                read.stops.push(stop(self.end(test)?, Ending::Won))
            }
            _ if let Some(test) = after("draw") => {
                read.stops.push(stop(self.end(test)?, Ending::Tie))
            }
            _ if let Some(result) = after("result") => {
                if read.result.replace(self.resolver.node(result)?).is_some() {
                    let error = Error::new("`result:` is given twice").at(&result.span);
                    return Err(error.help("join them, as in `result: if n == 0 then 1 else -1`"));
                }
            }
            _ if let Some(choice) = after("stay") => self.stay(choice, &mut read.stay)?,
            ast::Clause::End(test) => read.stops.push(stop(self.end(test)?, Ending::Lost)),
            ast::Clause::Wins(player, test) => read.stops.push(self.victory(player, test)?),
            ast::Clause::Moves(ast::Guard::If(guard), _)
                if let Some(word) = guard.as_name().filter(|word| def.is_free(&word.text))
                    && let Some(help) = ending_meant(&word.text) =>
            {
                return Err(Error::new(format!("there is no clause `{word}:`"))
                    .at(&word.span)
                    .help(help));
            }
            ast::Clause::Moves(guard, moves) => {
                let is_else = matches!(guard, ast::Guard::Else);
                read.add(self.clause(guard, moves)?, is_else)?;
            }
        }
        Ok(())
    }

    /// `first wins: C`
    fn victory(&mut self, player: &ast::Name, test: &ast::Expr) -> Result<Stop> {
        let is_mover = self.resolver.is_mover(player)?.ok_or_else(|| {
            Error::new(format!("`{player}` is no player")).at(&player.span).help(
                "write `first wins:` or `second wins:`; if the player to move wins, write `won:`",
            )
        })?;
        Ok(Stop {
            test: self.end(test)?,
            ending: if is_mover { Ending::Won } else { Ending::Lost },
            winner: Naming::of(&player.text).map(|(_, winner)| winner),
        })
    }

    fn stay(&mut self, choice: &ast::Expr, stay: &mut Option<Stay>) -> Result<()> {
        let chosen = match self.resolver.node(choice)?.constant() {
            Some(Value::Truth(true)) => Stay::Move,
            Some(Value::Truth(false)) => Stay::NoMove,
            None if self.open => Stay::Unsaid,
            _ => {
                return Err(Error::new("`stay:` takes `true` or `false`").at(&choice.span).help(
                    "it says for the whole game whether a move may leave the position as it is",
                ));
            }
        };
        match stay.replace(chosen) {
            Some(earlier) if earlier != chosen => Err(Error::new("`stay:` is given twice")
                .at(&choice.span)
                .help("remove one of them")),
            _ => Ok(()),
        }
    }

    /// The condition that the position is the one that `named` gives, or is among those.
    fn matches(&self, slots: Vec<Node>, named: Node) -> Result<Node> {
        let test = match named.constant() {
            Some(value) if !named.is_condition() => {
                let positions =
                    self.def.positions_in(value, self.cx).map_err(|error| error.at(&named.span))?;
                let position = match &slots[..] {
                    [only] => only.clone(),
                    _ => named.beside(Op::Group(Bracket::Tuple, slots)),
                };
                return Ok(position.compared(Relation::In, named.beside(Op::Const(positions))));
            }
            _ => Op::Matches(self.def.clone(), slots, named.clone().into()),
        };
        Ok(named.beside(test))
    }

    /// `end:` takes a condition, a position or a set of them. Each becomes a condition.
    fn end(&mut self, syntax: &ast::Expr) -> Result<Node> {
        let end = self.resolver.node(syntax)?;
        let slots: Vec<_> = (0..self.arity).map(|slot| end.beside(Op::Slot(slot))).collect();
        let members: Vec<_> = match &end.op {
            _ if self.def.is_shaped() && !end.is_condition() => Vec::new(),
            Op::Const(Value::Set(set)) if set.is_empty() => {
                return Ok(end.beside(Op::Const(Value::Truth(false))));
            }
            Op::Const(Value::Tuple(items)) => {
                items.iter().map(|item| end.beside(Op::Const(item.clone().into()))).collect()
            }
            Op::Group(Bracket::Tuple, items) => items.clone(),
            _ => match end.typing().kind {
                Kind::Truth => return Ok(end),
                Kind::Number => vec![end.clone()],
                Kind::Set | Kind::Endless | Kind::List if self.arity == 1 => {
                    return Ok(slots[0].clone().compared(Relation::In, end));
                }
                _ => return self.matches(slots, end),
            },
        };
        if members.len() != self.arity {
            return self.matches(slots, end);
        }
        let equal: Vec<_> = slots
            .into_iter()
            .zip(members)
            .map(|(own, member)| own.compared(Relation::Eq, member))
            .collect();
        Ok(Node::joined(&equal, Op::And).expect("a position has a coordinate"))
    }

    fn clause(&mut self, guard: &ast::Guard, moves: &[ast::Move]) -> Result<Clause> {
        let alone = matches!(guard, ast::Guard::Always) && moves.len() == 1;
        let guard =
            if let ast::Guard::If(test) = guard { Some(self.resolver.node(test)?) } else { None };
        spelling::check_amounts(moves)?;
        let moves = moves.iter().map(|one| self.one_move(one, alone));
        Ok(Clause {
            guard,
            moves: moves.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
            made_up: None,
        })
    }

    /// The move, and the pass if it writes one.
    fn one_move(&mut self, syntax: &ast::Move, alone: bool) -> Result<Vec<Move>> {
        let (cx, open, arity, forms) = (self.cx, self.open, self.arity, &self.def.syntax.forms);
        let def = self.def;
        let is_heap = arity == 1 && !def.is_shaped();
        let mismatch = match &syntax.target {
            ast::Target::Replace(..) if !matches!(forms[..], [Form::String | Form::Board]) => {
                Some((
                    "`replace` works on a string or a board".to_owned(),
                    "define the game with `game g on string s { … }` or `on board b`",
                ))
            }
            ast::Target::Value(_) | ast::Target::Replace(..) => None,
            _ if is_heap => None,
            _ if arity > 1 => Some((
                "this kind of move works on one heap, and the game is on tuples".to_owned(),
                "write the new tuple, as in (a-k, b) for k in 1..a",
            )),
            _ => Some((
                format!(
                    "this kind of move works on one heap, and the game is on a {}",
                    forms[0].word()
                ),
                "write the new position, as in put(a, i, a[i]-k) for i in indices(a), k in 1..a[i]",
            )),
        };
        if let Some((message, help)) = mismatch {
            return Err(Error::new(message).at(&syntax.span).help(help));
        }
        let (target, loops, passes, [gain, again]) = self.resolver.nested(|resolver| {
            if let ast::Target::Split(parts) = &syntax.target {
                resolver.bind(parts);
            }
            let mut loops: Loops = resolver.loops(&syntax.loops)?;
            let gain = syntax.gain.as_ref().map(|gain| resolver.node(gain)).transpose()?;
            let again = syntax.again.as_ref().map(|again| resolver.node(again)).transpose()?;
            // Only a `split` with a filter binds its parts, which a reward may use.
            if let (ast::Target::Split(_), Some(node)) =
                (&syntax.target, gain.iter().chain(&again).next())
            {
                loops.filter.get_or_insert(node.beside(Op::Const(Value::Truth(true))));
            }
            let amounts = match &syntax.target {
                ast::Target::Value(set)
                    if alone && is_heap && loops.is_empty() && set.is_plain_set() =>
                {
                    Some(std::slice::from_ref(set))
                }
                ast::Target::Take(amounts) => Some(&amounts[..]),
                _ => None,
            };
            if let ast::Target::Value(target) = &syntax.target
                && !(is_heap && spelling::is_signed(target, resolver)?)
            {
                negatives::refuse(target, &syntax.loops, def)?;
            }
            let passes = spelling::written_pass(&syntax.target, amounts, arity, resolver)?;
            let target: Target = match &syntax.target {
                ast::Target::Value(expr) if amounts.is_none() => Target::Value(if is_heap {
                    spelling::target(expr, resolver)?
                } else {
                    resolver.node(expr)?
                }),
                ast::Target::Value(_) | ast::Target::Take(_) => {
                    Target::Take(resolver.nodes(amounts.unwrap_or_default())?)
                }
                ast::Target::Split(parts) => Target::Split(parts.len()),
                &ast::Target::Replace([ref from, ref to], any_way) => {
                    let (sides, on_board) =
                        ([resolver.node(from)?, resolver.node(to)?], forms[0] == Form::Board);
                    let replace = Replace { sides, any_way, on_board, fixed: Default::default() };
                    if replace.sides.iter().all(|side| side.constant().is_some()) {
                        replace.rewrites(&mut Default::default(), cx)?;
                    }
                    Target::Replace(replace)
                }
                ast::Target::Octal(code) => Target::Octal(code.clone()),
                ast::Target::Edges(source) => match resolver.node(source)? {
                    _ if open => Target::Edges(Rc::default()),
                    source => Target::Edges(Edges::load(&source, 1 + loops.sets.len(), cx)?),
                },
            };
            Ok((target, loops, passes, [gain, again]))
        })?;
        let made = |target, loops| Move {
            target,
            gain: gain.clone(),
            again: again.clone(),
            loops,
            span: syntax.span.clone(),
            amounts: Default::default(),
        };
        let pass = passes.map(|test| {
            let filter = Node::joined(&[loops.filter.as_slice(), &[test]].concat(), Op::And);
            made(Target::Pass, Loops { sets: loops.sets.clone(), filter })
        });
        let mut one = made(target, loops);
        if is_heap && gain.is_none() && again.is_none() {
            one.drop_last_loop();
        }
        Ok([one].into_iter().chain(pass).collect())
    }
}

impl Move {
    /// Rewrites `n-k for k in a..b` as the range that it is, and `take k for k in S` as `take S`.
    fn drop_last_loop(&mut self) {
        let (Some(set), None) = (self.loops.sets.last(), &self.loops.filter) else { return };
        let slot: usize = self.loops.sets.len();
        let is_variable = |node: &Node| matches!(node.op, Op::Slot(used) if used == slot);
        let node = |op: Op| Node { op, span: self.span.clone() };
        let numbers: bool = matches!(set.op, Op::Range(_) | Op::Const(Value::Set(_)));
        let positive: bool =
            matches!(&set.op, Op::Const(Value::Set(s)) if s.first() >= Some(&Int::ONE));
        self.target = match &self.target {
            Target::Take(amounts) if numbers && amounts.len() == 1 && is_variable(&amounts[0]) => {
                Target::Take(vec![set.clone()])
            }
            Target::Value(target) if numbers && is_variable(target) => Target::Value(set.clone()),
            Target::Value(Node { op: Op::Arith(op @ (Arith::Add | Arith::Sub), pair), .. })
                if is_variable(&pair[1]) && is_plain_sum(&pair[0], slot) =>
            {
                let [low, high] = match &set.op {
                    _ if positive && *op == Arith::Sub && matches!(pair[0].op, Op::Slot(0)) => {
                        self.target = Target::Take(self.loops.sets.pop().into_iter().collect());
                        return;
                    }
                    Op::Range(ends) => (**ends).clone(),
                    Op::Const(Value::Set(set)) if set.runs().len() == 1 => {
                        let (low, high) = set.runs()[0].clone();
                        [node(Op::Const(low.into())), node(Op::Const(high.into()))]
                    }
                    _ => return,
                };
                let ends: [Node; 2] = if *op == Arith::Sub { [high, low] } else { [low, high] };
                let shifted =
                    ends.map(|end| node(Op::Arith(*op, Box::new([pair[0].clone(), end]))));
                Target::Value(node(Op::Range(Box::new(shifted))))
            }
            _ => return,
        };
        self.loops.sets.pop();
    }
}

/// Whether a node only adds and subtracts numbers and the position, and so cannot fail.
fn is_plain_sum(node: &Node, variable: usize) -> bool {
    !node.uses(variable)
        && !node.any(&|op| {
            !matches!(
                op,
                Op::Slot(0) | Op::Const(Value::Int(_)) | Op::Arith(Arith::Add | Arith::Sub, _)
            )
        })
}
