//! Answers from a theorem: values and best moves in time linear in the digits.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Theorem;
use super::automata::Automaton;
use super::kernel::{Compiler, Step, VALUE, fields, values_of};
use crate::game::{Budget, Int, Move, Oracle, Outcome, Position, Quantity, Result, Value};
use crate::linear::Term;

/// How many times as many rounds as moves are listed at most, where many rounds give the same move.
const REPEATS: [usize; 3] = [1, 8, 64];

/// A theorem as an oracle.
pub(crate) struct LawOracle {
    theorem: Theorem,
    /// Whether a position is an int, and no tuple.
    is_bare: bool,
}

/// One round of one step's loops.
struct Round<'a> {
    index: usize,
    step: &'a Step,
    counters: Vec<Int>,
    /// Whether later rounds of the step were left out.
    is_cut: bool,
}

impl LawOracle {
    pub(crate) fn new(theorem: Theorem, is_bare: bool) -> Self {
        Self { theorem, is_bare }
    }

    /// The coordinates of a position that the theorem is about, and what was taken from each to bring it
    /// into the region of the proof.
    fn covered(&self, position: &Position, budget: &Budget) -> Result<Option<(Vec<Int>, Vec<Int>)>> {
        let Some((point, taken)) = self.folded(position) else { return Ok(None) };
        let whole = point.iter().zip(&taken).map(|(own, taken)| own + taken).collect_vec();
        Ok(self.theorem.encoding.domain.contains_within(&whole, Some(budget))?.then_some((point, taken)))
    }

    fn folded(&self, position: &Position) -> Option<(Vec<Int>, Vec<Int>)> {
        let Theorem { chart, proof, .. } = &self.theorem;
        let ints = position
            .ints()
            .filter(|ints| self.is_bare == position.items().is_none() && ints.len() == chart.0.len())?;
        let terms = chart.coordinates(&ints.into_iter().map(Term::from).collect_vec());
        let mut point = terms.iter().map(|term| term.constant().clone()).collect_vec();
        let mut taken = vec![Int::ZERO; point.len()];
        for fold in proof.folds() {
            taken[fold.field] = fold.excess(&point)?;
            point[fold.field] -= &taken[fold.field];
        }
        proof.region().at(&point)?.then_some((point, taken))
    }

    /// The first moves whose value is `grundy`, or without one those that win.
    fn moves(
        &self,
        from: &Position,
        grundy: Option<&Int>,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move<Position>>>> {
        let (steps, encoding) = (&self.theorem.model.steps, &self.theorem.encoding);
        // A few moves are sooner listed by the rules themselves.
        let is_wide = !self.theorem.is_abridged && steps.iter().any(|step| !step.loops.is_empty());
        let Some((point, taken)) = self.covered(from, budget)?.filter(|_| is_wide) else {
            return Ok(None);
        };
        let compiler = &mut Compiler::new(encoding.numeration(), budget);
        let start = Automaton::point(encoding.numeration(), &fields(point.len()), &point, budget)?
            .and(&encoding.playing, budget)?;
        let good: Vec<Automaton> =
            steps.iter().map(|step| self.good_rounds(step, &start, grundy, compiler)).try_collect()?;
        for limit in REPEATS.map(|repeats| most.saturating_mul(repeats).max(1)) {
            let rounds = first_rounds(steps, &good, limit, budget)?;
            let sure = rounds.iter().position(|round| round.is_cut).map(|last| last + 1);
            let moves = rounds[..sure.unwrap_or(rounds.len())]
                .iter()
                .filter_map(|round| self.move_of(round, &point, &taken));
            let mut moves =
                moves.unique_by(|found| found.to.iter().cloned().sorted().collect_vec()).collect_vec();
            if self.theorem.model.ascending {
                moves.sort_by(|a, b| a.to.cmp(&b.to));
            }
            if sure.is_none() || (moves.len() >= most && !self.theorem.model.ascending) {
                moves.truncate(most);
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// The rounds of a step that give a wanted move from `start`.
    fn good_rounds(
        &self,
        step: &Step,
        start: &Automaton,
        grundy: Option<&Int>,
        compiler: &mut Compiler<'_>,
    ) -> Result<Automaton> {
        let (values, budget) = (self.theorem.proof.values(), compiler.budget());
        let (moves, parts) = step.encode(start, compiler)?;
        match (grundy, &parts[..]) {
            (Some(grundy), _) => {
                let wanted =
                    Automaton::point(start.numeration(), &[VALUE], std::slice::from_ref(grundy), budget)?;
                values_of(moves, &parts, values, budget)?.and(&wanted, budget)
            }
            (None, [part]) => moves.and(&values.renamed(|field| part[field], budget)?, budget),
            (None, _) => Ok(if step.wins { moves } else { Automaton::nothing(start.numeration()) }),
        }
    }

    fn move_of(&self, round: &Round<'_>, from: &[Int], taken: &[Int]) -> Option<Move<Position>> {
        let counters =
            round.step.loops.iter().zip(&round.counters).map(|(each, count)| (each.1, count.clone().into()));
        let values = Term::point(from).into_iter().chain(counters).collect_vec();
        let position = |part: &Vec<Term>| {
            let coordinate = |(term, taken): (&Term, &Int)| Some(term.substitute(&values).at(&[])? + taken);
            let point: Vec<Int> = part.iter().zip(taken).map(coordinate).collect::<Option<_>>()?;
            let mut ints: Vec<Int> =
                self.theorem.chart.fields().iter().map(|it| it.at(&point)).collect::<Option<_>>()?;
            if self.is_bare { ints.pop().map(Position::from) } else { Some(Position::tuple(ints)) }
        };
        round.step.parts.iter().map(position).collect::<Option<Vec<_>>>().map(Move::split)
    }
}

/// Up to `limit` good rounds of each step, in the order in which the rules make them.
fn first_rounds<'a>(
    steps: &'a [Step],
    good: &[Automaton],
    limit: usize,
    budget: &Budget,
) -> Result<Vec<Round<'a>>> {
    let mut rounds = Vec::new();
    for (index, (step, good)) in steps.iter().zip(good).enumerate().filter(|it| !it.1.1.is_empty()) {
        let counters = step.loops.iter().map(|each| each.1).collect_vec();
        // Every loop is finite, so there is a longest word.
        let found = good.first(&counters, good.longest().unwrap_or_default(), limit, budget)?;
        rounds.extend((1..).zip(found).map(|(count, counters)| Round {
            index,
            step,
            counters,
            is_cut: count == limit,
        }));
    }
    rounds.sort_by(Round::order);
    Ok(rounds)
}

impl Round<'_> {
    fn order(&self, other: &Self) -> Ordering {
        let shared = self.step.loops.iter().zip(&other.step.loops).take_while(|(a, b)| a == b).count();
        self.counters[..shared].cmp(&other.counters[..shared]).then(self.index.cmp(&other.index))
    }
}

impl Oracle for LawOracle {
    fn method(&self) -> String {
        format!("a law proved by induction in {}", self.theorem.encoding.numeration())
    }

    fn value(&self, at: &Position, quantity: Quantity, budget: &Budget) -> Result<Option<Value>> {
        let (values, has_grundy) =
            (self.theorem.proof.values(), self.theorem.proof.quantity() == Quantity::Grundy);
        let Some((mut point, _)) = self.covered(at, budget)? else { return Ok(None) };
        Ok(match quantity {
            Quantity::Grundy if has_grundy => values.complete(&point).map(Value::Int),
            Quantity::Outcome => {
                let draws = self.theorem.proof.draws();
                if !draws.is_empty() && draws.contains_within(&point, Some(budget))? {
                    return Ok(Some(Value::Outcome(Outcome::Draw)));
                }
                point.extend(has_grundy.then_some(Int::ZERO));
                let is_loss = values.contains_within(&point, Some(budget))?;
                Some(Value::Outcome(if is_loss { Outcome::Loss } else { Outcome::Win }))
            }
            _ => None,
        })
    }

    fn moves_to(
        &self,
        from: &Position,
        grundy: &Int,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move<Position>>>> {
        match self.theorem.proof.quantity() {
            Quantity::Grundy => self.moves(from, Some(grundy), most, budget),
            _ => Ok(None),
        }
    }

    fn winning_moves(
        &self,
        from: &Position,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move<Position>>>> {
        let zero = (self.theorem.proof.quantity() == Quantity::Grundy).then_some(Int::ZERO);
        self.moves(from, zero.as_ref(), most, budget)
    }
}
