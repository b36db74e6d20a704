//! Finds the places at which a decision in the rules turns, and tries the formula there.
//!
//! A formula that is right on both sides of such a place can still be wrong just at it, as where
//! play ends at `n == 20k`. Every position beyond then has another value, and no test there shows it.

use super::far::BITS;
use super::test::Effort;
use super::{SEED, Trial};
use crate::diagnostic::Result;
use crate::eval::{Position, Site, Trace};
use crate::number::Int;
use crate::pattern::input::{Dice, Draft};

/// A decision that turns more often along a ray, as `even(n)` does, has no one place to try.
const MOST_TURNS: usize = 10;
/// The most places that are tried along one ray, and the steps around each.
const MOST_PLACES: usize = 32;
const AROUND: std::ops::RangeInclusive<i64> = -2..=8;
/// How many small points the general rays start from.
const BASES: usize = 4;
/// The longest list on a general ray.
const LONGEST: usize = 512;

/// A point for each number of steps.
pub(super) type Ray<'r> = &'r dyn Fn(&Int) -> Position;

fn ways(trace: &Trace, site: &Site) -> Option<u16> {
    trace.sites.get(site).map(|ways| ways.taken)
}

impl Trial<'_> {
    /// Scans along each number of some small points, along all at once, and along a list's length.
    pub(super) fn scan_generally(&mut self) -> Result<()> {
        let (input, mut dice) = (self.record.input.clone(), Dice::new(SEED));
        let far = Int::from(1_u64 << BITS);
        if input.arity() == Some(1) {
            return self.scan(
                &|steps| input.point(Draft::of_numbers([steps.clone()])),
                self.record.reach / 2,
                &far,
            );
        }
        for base in 0..BASES {
            let base = dice.draft(&input, 1 + base, 2 + base as u32);
            self.scan_numbers(&base, &base.map(&input, |_| far.clone()))?;
            if !base.open_slots(&input).is_empty() {
                self.scan(
                    &|steps| input.point(base.map(&input, |number| number + steps)),
                    0,
                    &far,
                )?;
            }
            if input.arity().is_none() {
                let repeated = |steps: &Int| {
                    input.point(base.cut(&input, |own| {
                        own.iter().cycle().take(steps.clamped()).cloned().collect()
                    }))
                };
                self.scan(&repeated, 1, &LONGEST.into())?;
            }
        }
        Ok(())
    }

    /// Scans along each number in turn, from 0 to its end, with the others as they are.
    pub(super) fn scan_numbers(&mut self, base: &Draft, ends: &Draft) -> Result<()> {
        let input = self.record.input.clone();
        for slot in base.open_slots(&input) {
            let ray = |steps: &Int| {
                let mut draft = base.clone();
                draft[slot] = steps.clone();
                input.point(draft)
            };
            self.scan(&ray, 0, &ends[slot])?;
        }
        Ok(())
    }

    pub(super) fn scan(&mut self, ray: Ray, first: usize, last: &Int) -> Result<()> {
        let stops = self.stops(ray, first.into(), last)?;
        let mut all = Trace::default();
        stops.iter().for_each(|(_, trace)| all.include(trace));
        let mut places = Vec::new();
        for site in all.sites.keys() {
            let seen = Vec::from_iter(
                stops.iter().filter_map(|(steps, trace)| Some((steps, ways(trace, site)?))),
            );
            let turns = Vec::from_iter(seen.windows(2).filter(|pair| pair[0].1 != pair[1].1));
            for pair in turns.iter().filter(|_| turns.len() <= MOST_TURNS) {
                if places.len() < MOST_PLACES && !self.is_broken() {
                    places.push(self.bisect(ray, site, pair[0], pair[1].0)?);
                }
            }
        }
        places.sort();
        places.dedup();
        for steps in places.iter().flat_map(|place| AROUND.map(move |offset| place + offset)) {
            if !steps.is_negative() && steps <= *last {
                self.probe(&ray(&steps), Effort::QUICK)?;
            }
        }
        Ok(())
    }

    /// The decisions at steps that double, and past 10^18 grow faster still.
    fn stops(&mut self, ray: Ray, first: Int, last: &Int) -> Result<Vec<(Int, Trace)>> {
        let (mut stops, mut steps) = (Vec::new(), first.min(last.clone()));
        while !self.is_broken() {
            let point = ray(&steps);
            let Some(watched) = self.watch(&point, Effort::WATCH.work)? else { break };
            if self.record.is_novel(&watched) {
                self.probe(&point, Effort::QUICK)?;
            }
            if !watched.is_whole {
                self.record.is_blind_afar = true;
                break;
            }
            stops.push((steps.clone(), watched.trace));
            if steps == *last {
                break;
            }
            // The remainders vary, so that a decision behind a guard such as `odd(n)` is met too.
            let doubled = steps.shl(1 + steps.bits().saturating_sub(BITS.into()) as usize / 4);
            steps = doubled.map_or(last.clone(), |doubled| {
                (&doubled + (1 + stops.len() as i64 % 3)).min(last.clone())
            });
        }
        Ok(stops)
    }

    /// A number of steps at which `site` has just stopped going as it does at `low`.
    fn bisect(
        &mut self,
        ray: Ray,
        site: &Site,
        (low, before): (&Int, u16),
        high: &Int,
    ) -> Result<Int> {
        let (mut low, mut high) = (low.clone(), high.clone());
        for _ in 0..4 * BITS {
            let middle = (&low + &high).shr(1);
            // The rules may come to the decision only at every few steps.
            let mut seen = None;
            for steps in
                (0..6).map(|offset| &middle + offset).filter(|steps| low < *steps && *steps < high)
            {
                if seen.is_none() {
                    let watched = self.watch(&ray(&steps), Effort::WATCH.work)?;
                    seen = watched
                        .and_then(|watched| ways(&watched.trace, site))
                        .map(|ways| (steps, ways));
                }
            }
            match seen {
                Some((steps, ways)) if ways == before => low = steps,
                Some((steps, _)) => high = steps,
                None => break,
            }
        }
        Ok(high)
    }
}
