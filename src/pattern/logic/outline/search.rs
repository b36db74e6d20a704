//! Finds the ways in which evaluation can come to one condition in the rules, each as an outline.

use super::{Beyond, Outline, Witnesses};
use crate::diagnostic::Result;
use crate::eval::{Builtin, Decides, Loops, Node, Op, Site};
use crate::rules::Target;
use crate::syntax::ast::{Arith, Relation};

/// A search for all the ways in which evaluation can come to one condition.
struct Search {
    site: Site,
    truth: bool,
    /// What holds on the way to the node in hand.
    path: Vec<Node>,
    found: Vec<Node>,
}

impl Outline<'_> {
    /// Where the condition at `site` is evaluated and comes out as `truth`; `None` if these rules do
    /// not have it.
    pub fn witnesses(
        mut self,
        site: Site,
        truth: bool,
        beyond: Option<&Beyond>,
        work: u64,
    ) -> Result<Option<Witnesses>> {
        self.floor = beyond.filter(|_| self.locals.len() == 1).map(|beyond| beyond.size);
        let mut search = Search { site, truth, path: Vec::new(), found: Vec::new() };
        let searched = self.cx.budget.within(work, || self.search_rules(&mut search))?;
        if searched.is_none() {
            return Ok(Some(Witnesses::Perhaps(Vec::new())));
        }
        Node::joined(&search.found, Op::Or).map(|any| self.solve(any, beyond, work)).transpose()
    }

    fn search_rules(&mut self, search: &mut Search) -> Result<()> {
        let rules = self.rules;
        if let Some(end) = &rules.end {
            self.search(end, search)?;
            search.path.push(self.truth(end).negated());
        }
        let (locals, past_end) = (self.locals.len(), search.path.len());
        for clause in &rules.clauses {
            search.path.truncate(past_end);
            if let Some(guard) = &clause.guard {
                self.search(guard, search)?;
                search.path.push(self.truth(guard));
            }
            let past_guard = search.path.len();
            for one in &clause.moves {
                if let Target::Split(parts) = one.target {
                    self.bind_parts(parts, search);
                }
                self.search_loops(&one.loops, search)?;
                one.target.nodes().iter().try_for_each(|node| self.search(node, search))?;
                self.locals.truncate(locals);
                search.path.truncate(past_guard);
            }
        }
        Ok(())
    }

    /// The parts of a `split` are positive, and add up to the heap.
    fn bind_parts(&mut self, parts: usize, search: &mut Search) {
        let mut rest = self.node(Op::Slot(0));
        for _ in 0..parts {
            let part = self.natural();
            search.path.push(part.clone().compared(Relation::Gt, self.node(Op::Const(0.into()))));
            rest = self.node(Op::Arith(Arith::Sub, Box::new([rest, part.clone()])));
            self.bind(Some(part));
        }
        search.path.push(rest.compared(Relation::Eq, self.node(Op::Const(0.into()))));
    }

    /// Leaves the names of the loops bound, and what is known of them on the path.
    fn search_loops(&mut self, loops: &Loops, search: &mut Search) -> Result<()> {
        for set in &loops.sets {
            self.search(set, search)?;
            let number = match self.set(set) {
                Some(range) => {
                    let variable = self.integer();
                    search.path.push(variable.clone().compared(Relation::In, range));
                    Some(variable)
                }
                None if matches!(set.op, Op::Builtin(Builtin::Divisors | Builtin::Factors, _)) => {
                    let pair = Box::new([self.natural(), self.node(Op::Const(1.into()))]);
                    Some(self.node(Op::Arith(Arith::Add, pair)))
                }
                None => self.is_position_list(set).then(|| self.natural()),
            };
            self.bind(number);
        }
        if let Some(filter) = &loops.filter {
            self.search(filter, search)?;
            search.path.push(self.truth(filter));
        }
        Ok(())
    }

    fn search(&mut self, node: &Node, search: &mut Search) -> Result<()> {
        self.cx.budget.spend(500)?;
        let (locals, path) = (self.locals.len(), search.path.len());
        match &node.op {
            Op::And(pair) | Op::Or(pair) => {
                self.search(&pair[0], search)?;
                let first = self.truth(&pair[0]);
                search.path.push(if matches!(node.op, Op::And(_)) {
                    first
                } else {
                    first.negated()
                });
                self.search(&pair[1], search)?;
            }
            Op::If(parts) => {
                self.search(&parts[0], search)?;
                let test = self.truth(&parts[0]);
                for (test, branch) in [(test.clone(), &parts[1]), (test.negated(), &parts[2])] {
                    search.path.push(test);
                    self.search(branch, search)?;
                    search.path.pop();
                }
            }
            Op::Each(_, item, loops) => {
                self.search_loops(loops, search)?;
                self.search(item, search)?;
            }
            _ => node.children().into_iter().try_for_each(|child| self.search(child, search))?,
        }
        self.locals.truncate(locals);
        search.path.truncate(path);
        match &node.op {
            Op::Compare(first, links) if !first.is_condition() => {
                for link in 0..links.len() {
                    let outline = self.link(node, link);
                    if Site::of_link(node, link, Decides::Truth) == search.site {
                        search.add(outline.clone(), self);
                    }
                    search.path.push(outline);
                }
                search.path.truncate(path);
            }
            Op::Builtin(..) | Op::Ask(..) | Op::Matches(..)
                if Site::new(&node.span, 0, Decides::Truth) == search.site =>
            {
                let outline = self.truth(node);
                search.add(outline, self);
            }
            // A call that is not read may come to the condition in any way.
            Op::Call(function, _) => {
                match self.inside(node, |this, body| this.search(body, search)) {
                    Some(searched) => searched?,
                    None if has_site(&function.body, search.site, &mut Vec::new()) => {
                        search.found.push(self.all(&search.path))
                    }
                    None => {}
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether the condition at `site` is in a node, or in a function that it calls and that is not `entered` yet.
fn has_site(node: &Node, site: Site, entered: &mut Vec<usize>) -> bool {
    let is_here = match &node.op {
        Op::Compare(_, links) => {
            (0..links.len()).any(|link| Site::of_link(node, link, Decides::Truth) == site)
        }
        Op::Call(function, _) if !entered.contains(&function.serial) => {
            entered.push(function.serial);
            has_site(&function.body, site, entered)
        }
        _ => Site::new(&node.span, 0, Decides::Truth) == site,
    };
    is_here || node.children().into_iter().any(|child| has_site(child, site, entered))
}

impl Search {
    fn add(&mut self, condition: Node, outline: &Outline) {
        self.path.push(if self.truth { condition } else { condition.negated() });
        self.found.push(outline.all(&self.path));
        self.path.pop();
    }
}
