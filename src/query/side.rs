//! What the strategies for one game in one play share, and what that tells without further work.

use std::rc::Rc;

use super::caches::SideCaches;
use super::engine::Engine;
use super::formulas::Formulas;
use super::laws::Laws;
use super::strategies::Acceptance;
use super::{Column, Positions};
use crate::diagnostic::Result;
use crate::eval::{Cx, Position};
use crate::rules::Ruleset;
use crate::solver::{Explorer, Fact, Grid, Play, Table, Want};

pub(super) struct Side {
    pub rules: Rc<Ruleset>,
    pub play: Play,
    pub engine: &'static dyn Engine,
    pub table: Table,
    pub grid: Grid,
    pub explorer: Explorer,
    pub laws: Laws,
    pub acceptance: Acceptance,
    pub caches: SideCaches,
    /// Shared by all the games of one definition.
    pub formulas: Rc<Formulas>,
}

impl Side {
    pub fn new(
        rules: Rc<Ruleset>,
        formulas: Rc<Formulas>,
        play: Play,
        engine: &'static dyn Engine,
        cx: &Cx,
    ) -> Result<Self> {
        let mut laws = Laws::default();
        if let Some(pattern) = engine.law_of_rules(&rules, play, cx)? {
            laws.keep_proved(pattern.into(), 0);
        }
        let (table, explorer) =
            (Table::new(&rules, play, cx)?, Explorer::of_game(rules.clone(), play));
        Ok(Self {
            rules,
            play,
            engine,
            table,
            grid: Grid::default(),
            explorer,
            laws,
            acceptance: Acceptance::default(),
            caches: SideCaches::default(),
            formulas,
        })
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes(self.table.len())
            + self.grid.bytes()
            + self.explorer.bytes()
            + self.laws.bytes()
            + self.caches.bytes()
    }

    /// Whether a longer table could give every heap, as far as it has been seen.
    pub fn descends(&self) -> bool {
        !self.table.is_closed() && !self.table.climbs()
    }

    /// What a table or a search has settled.
    #[inline]
    pub fn computed(&self, position: &Position) -> Fact {
        let listed = match position.index() {
            Some(heap) => self.table.get(heap),
            None => self.grid.get(position),
        };
        let searched = || self.explorer.find(position).map(|key| self.explorer.known(key));
        listed
            .map(Fact::of_value)
            .or_else(|| self.caches.sieve.get(position.index()?).map(Fact::of_outcome))
            .or_else(searched)
            .unwrap_or(Fact::UNKNOWN)
    }

    /// What is known of `positions` without further work. A long run stops where the table does.
    pub fn so_far(&self, positions: &Positions, cx: &Cx) -> Column {
        if let (Some(heaps), false) =
            (positions.heaps().filter(|heaps| heaps.len() > 10_000), self.table.is_closed())
        {
            let end = heaps.end.min(self.table.len());
            let known = heaps.start.min(end)..end;
            if let Some(values) = self.table.stretch(known.clone()) {
                return Column::Dense(values.clone(), known, Want::Value);
            }
        }
        let affordable = (cx.budget.memory() / 128).min(10_000_000);
        Column::Facts(
            positions.iter().take(affordable).map(|position| self.computed(&position)).collect(),
        )
    }
}
