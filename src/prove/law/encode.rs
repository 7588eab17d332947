//! The automaton of a law, which is what a proof is about.

use itertools::Itertools;
use num_traits::{ToPrimitive, Zero};

use super::{Form, Law, Run};
use crate::game::{Budget, Error, Int, Limit, Quantity, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::{Automaton, Numeration, Track};
use crate::prove::kernel::{Compiler, VALUE};

impl Law {
    /// Its automaton, in the numeration that suits it.
    pub(crate) fn encoded(&self) -> Result<Automaton> {
        let numeration = self.form.numeration().unwrap_or(Numeration::BINARY);
        self.form
            .encode(self.quantity, &mut Compiler::new(numeration, &Budget::default().with_memory(256 << 20)))
    }
}

impl Form {
    /// The one numeration in which it is an automaton, if it is not one in binary.
    pub(crate) fn numeration(&self) -> Option<Numeration> {
        match self {
            Self::Sequence(..) | Self::Loss(_) | Self::Grundy(_) | Self::Divided(..) => None,
            Self::Cases { cases, .. } => cases.iter().find_map(|case| case.1.numeration()),
            Self::Drawn(both) => both.iter().find_map(Self::numeration),
            Self::Beatty { gap, .. } => Numeration::new(*gap, 1),
            Self::LeastTerm { .. } => Some(Numeration::FIBONACCI),
            Self::Automaton(automaton) => Some(automaton.numeration()),
        }
    }

    /// The positions to which it gives a value. A table leaves gaps where it has no valid position.
    pub(crate) fn extent(&self, compiler: &mut Compiler<'_>) -> Result<Automaton> {
        let (numeration, budget) = (compiler.numeration(), compiler.budget());
        match self {
            Self::Sequence(field, sequence) => {
                Self::Sequence(*field, sequence.zeroed()).encode(Quantity::Outcome, compiler)
            }
            Self::Cases { fields, cases } => {
                let case = |(values, form): &(Vec<Int>, Self)| {
                    Automaton::point(numeration, fields, values, budget)?.and(&form.extent(compiler)?, budget)
                };
                Automaton::union(numeration, cases.iter().map(case).try_collect()?, budget)
            }
            _ => Automaton::everything(numeration, &[], budget),
        }
    }

    /// The losses, or the positions with their Grundy values.
    pub(crate) fn encode(&self, quantity: Quantity, compiler: &mut Compiler<'_>) -> Result<Automaton> {
        let (numeration, budget) = (compiler.numeration(), compiler.budget());
        if self.numeration().is_some_and(|own| own != numeration) {
            return Err(Error::limit(Limit::Size, format!("the law is no automaton in {numeration}")));
        }
        match self {
            Self::Loss(condition) => compiler.compile(condition),
            Self::Grundy(term) => compiler.compile(&Cond::equal(term, &Term::var(VALUE))),
            Self::Automaton(automaton) => Ok(automaton.clone()),
            Self::Drawn(both) => both[0].encode(quantity, compiler),
            Self::Divided(..) => Err(Error::limit(Limit::Size, "no automaton divides by a field")),
            Self::Sequence(field, sequence) => {
                let runs = sequence.stretches().map(|(run, end)| run.encode(*field, end, quantity, compiler));
                Automaton::union(numeration, runs.try_collect()?, budget)
            }
            Self::Cases { fields, cases } => {
                let case = |(values, form): &(Vec<Int>, Self)| {
                    Automaton::point(numeration, fields, values, budget)?
                        .and(&form.encode(quantity, compiler)?, budget)
                };
                Automaton::union(numeration, cases.iter().map(case).try_collect()?, budget)
            }
            Self::Beatty { fields, origin, .. } => {
                let own = [compiler.fresh(), compiler.fresh()];
                let both = shifted_pairs(numeration, own, budget)?;
                let shifted = |side: usize| {
                    Cond::equal(
                        &Term::var(fields[side]),
                        &(&Term::var(own[side]) + &origin[side].clone().into()),
                    )
                };
                compiler.restrict(&both, &Cond::all([0, 1].map(shifted)))?.exists(&own, budget)
            }
            Self::LeastTerm { heap, limit } => below_lowest_place(numeration, [*heap, *limit], budget),
        }
    }
}

/// The pairs whose first number is 0, or has no digit but 0 at the places that the second one uses.
pub(super) fn below_lowest_place(
    numeration: Numeration,
    tracks: [Track; 2],
    budget: &Budget,
) -> Result<Automaton> {
    let step = |&has_begun: &bool, digits: &[u8]| {
        let has_begun = has_begun || digits[1] > 0;
        (digits[0] == 0 || !has_begun).then_some(has_begun)
    };
    Automaton::explore(numeration, &[0, 1], false, step, |_| true, budget)?
        .renamed(|track| tracks[track], budget)
}

/// The pairs in which one number's numeral is empty or ends in an even number of zeros, and the other's is
/// the same with one more zero. By Fraenkel's theorem, Beatty pairs are these.
pub(super) fn shifted_pairs(
    numeration: Numeration,
    tracks: [Track; 2],
    budget: &Budget,
) -> Result<Automaton> {
    // The digit that the smaller number must have next, and whether its zeros so far are odd.
    let step = |&(due, is_odd): &(u8, Option<bool>), digits: &[u8]| {
        (digits[0] == due).then_some((digits[1], if due > 0 { Some(false) } else { is_odd.map(|odd| !odd) }))
    };
    let accepts = |&(due, is_odd): &(u8, Option<bool>)| due == 0 && is_odd != Some(true);
    let pairs = Automaton::explore(numeration, &tracks, (0, None), step, accepts, budget)?;
    pairs.or(&pairs.renamed(|track| tracks[0] + tracks[1] - track, budget)?, budget)
}

impl Run {
    fn encode(
        &self,
        field: Track,
        end: Option<&Int>,
        quantity: Quantity,
        compiler: &mut Compiler<'_>,
    ) -> Result<Automaton> {
        let (numeration, budget, heap) = (compiler.numeration(), compiler.budget(), Term::var(field));
        let (period, start) = (Int::from(self.values.len()), Term::from(self.start.clone()));
        let is_once = end.is_some_and(|end| end - &self.start <= period);
        let before_end = end.map(|end| Cond::less(&heap, &end.clone().into()));
        let within =
            compiler.compile(&Cond::all([Cond::at_most(&start, &heap)].into_iter().chain(before_end)))?;
        let by_value = (0..)
            .zip(&self.values)
            .filter_map(|(index, value)| Some((value.as_ref()?, index)))
            .into_group_map();
        let mut sets = Vec::new();
        for (value, indices) in
            by_value.into_iter().sorted().filter(|it| quantity == Quantity::Grundy || it.0.is_zero())
        {
            let heaps = self.heaps(field, &indices, is_once, compiler)?.and(&within, budget)?;
            if quantity == Quantity::Outcome {
                return Ok(heaps);
            }
            let rounds = if is_once { Term::default() } else { (&heap - &start).floor_div(&period) };
            let value = &(&rounds * &self.saltus) + &value.clone().into();
            sets.push(compiler.restrict(&heaps, &Cond::equal(&value, &Term::var(VALUE)))?);
        }
        Automaton::union(numeration, sets, budget)
    }

    /// A set that, within the run, holds the heaps with these indices in the period.
    fn heaps(
        &self,
        field: Track,
        indices: &[i64],
        is_once: bool,
        compiler: &Compiler<'_>,
    ) -> Result<Automaton> {
        let (numeration, period) = (compiler.numeration(), self.values.len() as i64);
        let phase = (&self.start % period).to_i64().unwrap_or_default();
        // A run at the very start needs no remainders, whose automaton is the larger one.
        let stops = is_once && self.start.is_zero();
        let step = |&before: &(i64, i64), digits: &[u8]| {
            let (value, shifted) = numeration.append(before, digits[0].into());
            if stops {
                (value < period).then_some((value, shifted))
            } else {
                Some((value.rem_euclid(period), shifted.rem_euclid(period)))
            }
        };
        let accepts =
            |state: &(i64, i64)| indices.binary_search(&(state.0 - phase).rem_euclid(period)).is_ok();
        Automaton::explore(numeration, &[field], (0, 0), step, accepts, compiler.budget())
    }
}
