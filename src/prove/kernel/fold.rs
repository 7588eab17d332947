//! Periods that depend on fields which no move changes, as k + 1 does where up to k may be taken.
//!
//! No automaton holds such a law. But if the moves of a large heap are those of the heap one period lower,
//! shifted, and the values repeat on a window that holds the options, then they repeat for ever.

use itertools::Itertools;
use num_integer::Integer;

use super::termination::after;
use super::{Compiler, Encoding, Proof, Verdict};
use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Cond, Substitution, Term};
use crate::prove::automata::{Automaton, Track};

/// Adding `period` to `field` keeps the value wherever `heap` is at least `start`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fold {
    pub field: usize,
    /// The field plus a term of others.
    pub heap: Term,
    pub start: Term,
    /// From here on the moves repeat, and lead to no heap below `start`.
    pub settled: Term,
    pub period: Term,
}

impl Fold {
    /// The same with terms in the place of some parameters.
    pub(crate) fn substituted(&self, with: &Substitution) -> Self {
        let [heap, start, settled, period] =
            [&self.heap, &self.start, &self.settled, &self.period].map(|term| term.substitute(with));
        Self { field: self.field, heap, start, settled, period }
    }

    /// The positions whose values the induction must give.
    pub(crate) fn region(&self) -> Cond {
        Cond::less(&self.heap, &(&self.settled + &self.period))
    }

    /// The positions up to the end of the first period.
    pub(crate) fn first_period(&self) -> Cond {
        Cond::less(&self.heap, &(&self.start + &self.period))
    }

    /// What to take from the field, in whole periods, to bring a position into the region with the same moves.
    pub(crate) fn excess(&self, position: &[Int]) -> Option<Int> {
        let (beyond, period) = ((&self.heap - &self.settled).at(position)?, self.period.at(position)?);
        Some(if beyond < period || period <= Int::ZERO {
            Int::ZERO
        } else {
            beyond.div_floor(&period) * period
        })
    }

    /// Whether a set, from `low` on and below `high`, is the same one period later. `tracks` hold the field.
    fn repeats(
        &self,
        set: &Automaton,
        tracks: &[Track],
        (low, high): (&Term, Option<&Term>),
        compiler: &mut Compiler<'_>,
    ) -> Result<bool> {
        let window = |heap: &Term| {
            Cond::all([Cond::at_most(low, heap)].into_iter().chain(high.map(|high| Cond::less(heap, high))))
        };
        let (mut shifted, budget) = (compiler.restrict(set, &window(&self.heap))?, compiler.budget());
        for &track in tracks {
            let old = compiler.fresh();
            let before = shifted.renamed(|each| if each == track { old } else { each }, budget)?;
            let is_later = Cond::equal(&Term::var(track), &(&Term::var(old) + &self.period));
            shifted = compiler.restrict(&before, &is_later)?.exists(&[old], budget)?;
        }
        let later = compiler.restrict(set, &window(&(&self.heap - &self.period)))?;
        Ok(shifted.differences(&later, budget)?.is_empty())
    }
}

impl Encoding {
    /// Proves a guess within the regions of some folds, and that the values repeat beyond them.
    pub(crate) fn check_folded(
        &self,
        folds: &[Fold],
        guess: &Automaton,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Option<Proof>> {
        let compiler = &mut Compiler::new(self.numeration(), budget);
        for fold in folds {
            if !self.is_apart(fold, folds) || !self.has_repeating_moves(fold, compiler)? {
                return Ok(None);
            }
        }
        let region = Cond::all(folds.iter().map(Fold::region));
        let Verdict::Proved(mut proof) = self.check_within(&region, guess, quantity, budget)? else {
            return Ok(None);
        };
        for fold in folds {
            if !fold.repeats(proof.values(), &[fold.field], (&fold.start, Some(&fold.settled)), compiler)? {
                return Ok(None);
            }
        }
        proof.folds = folds.to_vec();
        Ok(Some(*proof))
    }

    /// Whether shifting a fold's field moves its heap by as much, and nothing else that a fold speaks of.
    fn is_apart(&self, fold: &Fold, folds: &[Fold]) -> bool {
        let terms = [&(&fold.heap - &Term::var(fold.field)), &fold.start, &fold.settled, &fold.period];
        fold.field < self.width
            && folds.iter().map(|it| it.field).all_unique()
            && terms.iter().all(|term| folds.iter().all(|it| !term.mentions(it.field)))
    }

    fn has_repeating_moves(&self, fold: &Fold, compiler: &mut Compiler<'_>) -> Result<bool> {
        let Fold { field, heap, start, settled, period } = fold;
        let is_disordered = Cond::any([Cond::less(period, &1.into()), Cond::less(settled, start)]);
        let strays = |part: &[Track]| {
            let changes = [start, settled, period].map(|term| !Cond::equal(term, &after(term, part)));
            let falls = Cond::all([Cond::at_most(settled, heap), Cond::less(&after(heap, part), start)]);
            Cond::any(changes.into_iter().chain([Cond::less(heap, &after(heap, part)), falls]))
        };
        let relations = self.relations(compiler.budget())?;
        if !self.always_ends
            || relations.iter().any(|relation| relation.parts.len() > 1)
            || !compiler.restrict(&self.domain, &is_disordered)?.is_empty()
            || self.has_move_with(strays, compiler)?
            || !fold.repeats(&self.domain, &[*field], (start, None), compiler)?
            || !fold.repeats(&self.won, &[*field], (settled, None), compiler)?
        {
            return Ok(false);
        }
        for relation in relations {
            let tracks = relation.parts.iter().map(|part| part[*field]).chain([*field]).dedup().collect_vec();
            if !fold.repeats(&relation.moves, &tracks, (settled, None), compiler)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
